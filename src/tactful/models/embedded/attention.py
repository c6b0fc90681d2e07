"""Attention over a shared pool of keys and values.

The new tokens of all rows are packed into one sequence, so the linear layers read their weights once for
everybody and compute no padding. Only attention tells the rows apart.
"""

from dataclasses import dataclass
from typing import Any

import torch
import transformers

ATTENTION = "tactful_packed"


class Pool:
    """Keys and values by layer and slot. On a CPU, memory is only taken as slots are first used."""

    def __init__(self, config: Any, megabytes: int, dtype: Any, device: Any) -> None:
        heads = getattr(config, "num_key_value_heads", None) or config.num_attention_heads
        width = getattr(config, "head_dim", None) or config.hidden_size // config.num_attention_heads
        token_bytes = config.num_hidden_layers * 2 * heads * width * dtype.itemsize
        self.slots: int = megabytes * 1_000_000 // token_bytes
        shape = (config.num_hidden_layers, self.slots, 2, heads, width)
        self.layers = torch.empty(shape, dtype=dtype, device=device)


@dataclass
class Batch:
    pool: Pool
    written: Any
    """The slot of each packed token."""
    contexts: list[Any]
    """For each row, the slots of all its tokens, the new ones last."""
    lengths: list[int]
    """For each row, how many tokens are new."""


def _attend(
    module: Any, query: Any, key: Any, value: Any, _mask: Any, *, batch: Batch, **options: Any
) -> tuple[Any, None]:
    store = batch.pool.layers[module.layer_idx]
    # Written before any row reads, so rows can share a prefix that this very step computes.
    store[batch.written] = torch.stack([key[0], value[0]]).permute(2, 0, 1, 3).to(store.dtype)
    outputs = []
    for queries, context in zip(query.split(batch.lengths, dim=2), batch.contexts, strict=True):
        keys, values = store.index_select(0, context).to(query.dtype).permute(1, 2, 0, 3).split(1)
        mask = _causal_mask(queries.shape[2], len(context), options.get("sliding_window"), query.device)
        outputs.append(
            torch.nn.functional.scaled_dot_product_attention(
                queries, keys, values, attn_mask=mask, scale=options.get("scaling"), enable_gqa=True
            )
        )
    return torch.cat(outputs, dim=2).transpose(1, 2).contiguous(), None


def _causal_mask(new: int, total: int, window: int | None, device: Any) -> Any:
    if new == 1 and (window is None or total <= window):
        return None
    mask = torch.ones(new, total, dtype=torch.bool, device=device).tril(total - new)
    return mask if window is None else mask.triu(total - new - window + 1)


transformers.AttentionInterface.register(ATTENTION, _attend)
