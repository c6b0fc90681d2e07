"""Loads a network onto the best device, in the precision that is fastest there."""

from typing import Any

import torch
import transformers

from tactful.errors import InputError
from tactful.models.embedded.attention import ATTENTION
from tactful.models.settings import ModelSettings


class HalfWeightLinear(torch.nn.Module):
    """float16 weights with float32 arithmetic, for processors that have no fast 16-bit arithmetic.

    Decoding is bound by reading the weights, so this is several times faster than float32 in half the memory.
    """

    def __init__(self, linear: Any) -> None:
        super().__init__()
        bias = None if linear.bias is None else linear.bias.detach().float()
        self.packed = torch.ops.quantized.linear_prepack_fp16(linear.weight.detach().float(), bias)

    def forward(self, inputs: Any) -> Any:
        return torch.ops.quantized.linear_dynamic_fp16(inputs, self.packed)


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
    if wanted != "auto":
        return wanted
    if device.type == "cuda":
        return "bfloat16" if torch.cuda.is_bf16_supported(including_emulation=False) else "float16"
    if device.type != "cpu":
        return "float16"
    if torch.cpu._is_avx512_bf16_supported():
        return "bfloat16"
    return "float16" if _can_pack() else "float32"


def _can_pack() -> bool:
    engine = torch.backends.quantized.engine
    return engine in ("x86", "fbgemm") and hasattr(torch.ops.quantized, "linear_prepack_fp16")


def load(settings: ModelSettings, device: Any, precision: str) -> tuple[Any, Any]:
    """The network and its tokenizer."""
    packed = precision == "float16" and device.type == "cpu" and _can_pack()
    try:
        config = transformers.AutoConfig.from_pretrained(settings.name, trust_remote_code=False)
        _check_attention_only(settings.name, config)
        tokenizer = transformers.AutoTokenizer.from_pretrained(settings.name, trust_remote_code=False)
        network = transformers.AutoModelForCausalLM.from_pretrained(
            settings.name,
            dtype="auto" if packed else getattr(torch, precision),
            attn_implementation=ATTENTION,
            device_map={"": device},
            trust_remote_code=False,
        )
    except InputError:
        raise
    except (OSError, ValueError) as error:
        reason = str(error).strip().splitlines()[0]
        raise InputError(
            f"Cannot load the model {settings.name!r}: {reason.rstrip('.')}. "
            "Give the Hub id or folder of a causal language model."
        ) from error
    if packed:
        for name in [name for name, module in network.named_modules() if type(module) is torch.nn.Linear]:
            network.set_submodule(name, HalfWeightLinear(network.get_submodule(name)))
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
