"""LoRA adapters on a shared network: in one batch, each changes only the tokens of its own rows."""

import itertools
import math
from functools import partial
from typing import Any

import torch
import transformers

from tactful.errors import InputError

_numbers = itertools.count(1)


def adapter_config(name: str) -> Any:
    """The PEFT configuration in a folder or Hub repository; None for a whole model."""
    if not transformers.utils.find_adapter_config_file(name):
        return None
    import peft

    return peft.PeftConfig.from_pretrained(name)


class Adapter:
    def __init__(self, name: str, config: Any, network: Any) -> None:
        import peft

        tensors = peft.load_peft_weights(name, device="cpu")
        plain = all(
            key.endswith((".lora_A.weight", ".lora_B.weight")) and "lm_head" not in key for key in tensors
        )
        if config.peft_type != "LORA" or not plain or config.alpha_pattern:
            raise InputError(
                f"{name!r} is more than a plain LoRA adapter. Merge it into its base model first."
            )
        self.number = next(_numbers)
        self.tokens: Any = None
        """Set by the engine for each step: the packed positions that belong to this adapter's rows."""
        like = network.get_input_embeddings().weight
        for key, down in tensors.items():
            if key.endswith(".lora_A.weight"):
                scale = config.lora_alpha / (math.sqrt(len(down)) if config.use_rslora else len(down))
                up = tensors[key.replace(".lora_A.", ".lora_B.")].float() * scale
                layer = network.get_submodule(
                    key.removeprefix("base_model.model.").removesuffix(".lora_A.weight")
                )
                layer.register_forward_hook(partial(self._add, down.to(like), up.to(like)))

    def _add(self, down: Any, up: Any, _layer: Any, inputs: tuple[Any, ...], outputs: Any) -> None:
        if self.tokens is not None:
            linear = torch.nn.functional.linear
            outputs.index_add_(1, self.tokens, linear(linear(inputs[0][:, self.tokens], down), up))
