"""Linear layers that are faster on a CPU than torch's own. Decoding is bound by reading the weights."""

import math
from functools import cache
from typing import Any

import torch


class HalfLinear(torch.nn.Module):
    """float16 weights with float32 arithmetic, for processors that have no fast 16-bit arithmetic."""

    def __init__(self, linear: Any) -> None:
        super().__init__()
        bias = None if linear.bias is None else linear.bias.detach().float()
        self.packed = torch.ops.quantized.linear_prepack_fp16(linear.weight.detach().float(), bias)

    def forward(self, inputs: Any) -> Any:
        return torch.ops.quantized.linear_dynamic_fp16(inputs, self.packed)


class ByteLinear(torch.nn.Module):
    """8-bit weights and arithmetic, for processors with VNNI.

    A few huge activations would use up the 256 levels. So inputs and weights are both turned by the same
    orthogonal matrix, which spreads those out and leaves their product as it was. Each token has its own
    scale, so its result does not depend on the rest of the batch.
    """

    def __init__(self, linear: Any) -> None:
        super().__init__()
        self.turn = _hadamard(math.gcd(linear.in_features, 128))
        self.offset = None if linear.bias is None else linear.bias.detach().float()
        # In pieces that fit the processor's cache, which is several times faster.
        levels, scales = zip(*map(self._levels, linear.weight.detach().split(128)), strict=True)
        self.scales = torch.cat(scales)[:, 0]
        self.zeros = torch.zeros(linear.out_features, dtype=torch.long)
        self.packed = torch.ops.onednn.qlinear_prepack(torch.cat(levels), [32, linear.in_features])

    def _levels(self, rows: Any) -> tuple[Any, Any]:
        turned = (rows.float().reshape(-1, len(self.turn)) @ self.turn).view(rows.shape)
        scales = turned.abs().amax(-1, keepdim=True).clamp_(min=1e-12).div_(127)
        return turned.div_(scales).round_().to(torch.int8), scales

    def forward(self, inputs: Any) -> Any:
        levels, scales = self._levels(inputs)
        unsigned = levels.view(torch.uint8).bitwise_xor_(128)  # oneDNN's fast kernels take no signed input
        outputs = torch.ops.onednn.qlinear_pointwise(
            unsigned,
            1.0,
            128,
            self.packed,
            self.scales,
            self.zeros,
            None,
            1.0,
            0,
            torch.float32,
            "none",
            [],
            "",
        ).mul_(scales)
        return outputs if self.offset is None else outputs.add_(self.offset)


@cache
def _hadamard(size: int) -> Any:
    matrix = torch.ones(1, 1)
    while len(matrix) < size:
        matrix = torch.kron(torch.tensor([[1.0, 1.0], [1.0, -1.0]]) / math.sqrt(2), matrix)
    return matrix
