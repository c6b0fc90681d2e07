"""Attention over a shared pool of keys and values.

The new tokens of all rows are packed into one sequence, so the linear layers read their weights once for
everybody and compute no padding. Only attention tells the rows apart.
"""

from dataclasses import dataclass
from typing import Any

import torch
import transformers

ATTENTION = "tactful_packed"
FEW = 48
"""Up to this many queries, plain products beat torch's fused attention on a CPU."""


class Pool:
    """Keys and values by layer, head and slot. On a CPU, memory is only taken as slots are first used."""

    def __init__(self, config: Any, megabytes: int, dtype: Any, device: Any) -> None:
        heads = getattr(config, "num_key_value_heads", None) or config.num_attention_heads
        width = getattr(config, "head_dim", None) or config.hidden_size // config.num_attention_heads
        token_bytes = config.num_hidden_layers * 2 * heads * width * dtype.itemsize
        self.slots: int = megabytes * 1_000_000 // token_bytes
        self.layers = torch.empty(
            (config.num_hidden_layers, 2, heads * self.slots, width), dtype=dtype, device=device
        )
        self._starts = torch.arange(heads, device=device)[:, None] * self.slots

    def places(self, slots: list[int]) -> Any:
        """For each head, where these slots lie in a layer's keys or values."""
        return self._starts + torch.tensor(slots, device=self._starts.device)


@dataclass
class Batch:
    pool: Pool
    written: Any
    """The places of the packed tokens."""
    contexts: list[Any]
    """For each row, the places of all its tokens, the new ones last."""
    lengths: list[int]
    """For each row, how many tokens are new."""


def _attend(
    module: Any, query: Any, key: Any, value: Any, _mask: Any, *, batch: Batch, **options: Any
) -> tuple[Any, None]:
    keys, values = batch.pool.layers[module.layer_idx]
    # Written before any row reads, so rows can share a prefix that this very step computes.
    keys[batch.written], values[batch.written] = key[0].to(keys.dtype), value[0].to(values.dtype)
    scaled = query[0] * (options.get("scaling") or query.shape[-1] ** -0.5)
    outputs = [
        _attend_row(queries, keys, values, places, options.get("sliding_window"))
        for queries, places in zip(scaled.split(batch.lengths, dim=1), batch.contexts, strict=True)
    ]
    return torch.cat(outputs, dim=1).transpose(0, 1).contiguous()[None], None


def _attend_row(queries: Any, keys: Any, values: Any, places: Any, window: int | None) -> Any:
    (heads, total), (_, new, width) = places.shape, queries.shape
    mask = _causal_mask(new, total, window, queries.device)

    def gathered(store: Any) -> Any:
        return store.index_select(0, places.view(-1)).to(queries.dtype).view(heads, total, width)

    if new > FEW or not queries.is_cpu:
        return torch.nn.functional.scaled_dot_product_attention(
            queries[None], gathered(keys)[None], gathered(values)[None], mask, scale=1.0, enable_gqa=True
        )[0]
    scores = queries.reshape(heads, -1, width) @ gathered(keys).mT
    if mask is not None:
        scores.view(-1, new, total).masked_fill_(~mask, -torch.inf)
    weights = scores.softmax(-1)
    if weights.shape[1] > 1:
        return (weights @ gathered(values)).view(queries.shape)
    # One query a head: its values are summed where they lie, with no copy.
    summed = torch.nn.functional.embedding_bag(
        places, values, mode="sum", per_sample_weights=weights[:, 0].to(values.dtype)
    )
    return summed.to(queries.dtype).view(queries.shape)


def _causal_mask(new: int, total: int, window: int | None, device: Any) -> Any:
    if new == 1 and (window is None or total <= window):
        return None
    mask = torch.ones(new, total, dtype=torch.bool, device=device).tril(total - new)
    return mask if window is None else mask.triu(total - new - window + 1)


transformers.AttentionInterface.register(ATTENTION, _attend)
