"""Loads a network onto the best device, in the precision that is fastest there."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
import transformers

from tactful.errors import InputError
from tactful.models.embedded.attention import ATTENTION
from tactful.models.embedded.linear import ByteLinear, HalfLinear


def pick_device(wanted: str) -> Any:
    best = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    try:
        device = best if wanted == "auto" else torch.device(wanted)
    except RuntimeError as error:
        raise InputError(f"device: {wanted!r} is not a device. Use auto, cpu, cuda or mps.") from error
    absent = device.type != best.type or (device.index or 0) >= torch.accelerator.device_count()
    if device.type != "cpu" and absent:
        raise InputError(f"device: this machine has no {wanted}. Use auto.")
    return device


def pick_precision(wanted: str, device: Any) -> str:
    bytewise = device.type == "cpu" and _can_pack() and torch.cpu._is_vnni_supported()
    if wanted == "int8" and not bytewise:
        raise InputError("precision: int8 needs a processor with AVX-512 VNNI. Use auto.")
    if wanted != "auto":
        return wanted
    if bytewise:
        return "int8"
    if device.type == "cuda":
        return "bfloat16" if torch.cuda.is_bf16_supported(including_emulation=False) else "float16"
    if device.type != "cpu":
        return "float16"
    return "float16" if _can_pack() else "float32"


def _can_pack() -> bool:
    engine = torch.backends.quantized.engine
    return engine in ("x86", "fbgemm") and hasattr(torch.ops.quantized, "linear_prepack_fp16")


@contextmanager
def loading(name: str) -> Iterator[None]:
    """Turns the many ways in which a name can fail to be a model into one line."""
    try:
        yield
    except InputError:
        raise
    except (OSError, ValueError) as error:
        reason = str(error).strip().splitlines()[0]
        raise InputError(
            f"Cannot load the model {name!r}: {reason.rstrip('.')}. "
            "Give the Hub id or folder of a causal language model."
        ) from error


def load(name: str, device: Any, precision: str) -> tuple[Any, Any]:
    """The network and its tokenizer."""
    packed = (
        device.type == "cpu" and _can_pack() and {"int8": ByteLinear, "float16": HalfLinear}.get(precision)
    )
    if device.type == "cuda":  # cuDNN's attention compiles anew for each length, and every step has a new one
        torch.backends.cuda.enable_cudnn_sdp(False)
    config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
    _check_attention_only(name, config)
    tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    network = transformers.AutoModelForCausalLM.from_pretrained(
        name,
        dtype="auto" if packed else getattr(torch, precision),
        attn_implementation=ATTENTION,
        device_map={"": device},
        trust_remote_code=False,
    )
    if packed:
        for key in [key for key, module in network.named_modules() if type(module) is torch.nn.Linear]:
            network.set_submodule(key, packed(network.get_submodule(key)))
        network.float()
    return network.eval(), tokenizer


def _check_attention_only(name: str, config: Any) -> None:
    """Recurrent layers would mix the dialogues that share one packed batch."""
    kinds = set(getattr(config.get_text_config(), "layer_types", None) or ())
    architecture = transformers.MODEL_FOR_CAUSAL_LM_MAPPING.get(type(config), None)
    if architecture is None:
        raise InputError(f"{name!r} is a {config.model_type} model, not a causal language model.")
    if kinds - {"full_attention", "sliding_attention"} or not architecture._supports_attention_backend:
        raise InputError(f"The embedded engine cannot run {name!r}. Serve it, and give --base-url.")
