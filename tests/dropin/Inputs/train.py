"""Trains a small network and prints its losses, or compares them with those in a file."""

import math
import random
import sys
from pathlib import Path

from tinygrad import Context, Tensor, TinyJit, nn

random.seed(1)


def noise(*shape):
    values = [random.uniform(-0.5, 0.5) for _ in range(math.prod(shape))]
    return Tensor(values).reshape(shape).contiguous().realize()


images, targets = noise(8, 1, 6, 6), noise(8, 2)
filters, weights = noise(2, 1, 3, 3), noise(32, 2)
optimiser = nn.optim.SGD([filters, weights], lr=0.3)


@TinyJit
def step():
    optimiser.zero_grad()
    loss = (images.conv2d(filters).relu().flatten(1) @ weights - targets).square().mean()
    loss.backward()
    return loss.realize(*optimiser.schedule_step())


with Context(TRAINING=1):
    losses = [step().item() for _ in range(10)]
print(*losses)
assert losses[-1] < losses[0] / 2
if len(sys.argv) > 1:
    expected = map(float, Path(sys.argv[1]).read_text().split())
    assert all(math.isclose(a, b, rel_tol=1e-4) for a, b in zip(losses, expected, strict=True))
