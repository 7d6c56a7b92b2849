"""Turns a seed into a kernel that has no undefined behaviour and no races."""

from . import csmith, kernels
from .program import Kernel

CSMITH_PERIOD = 100


def is_from_csmith(seed: int) -> bool:
    return seed % CSMITH_PERIOD == CSMITH_PERIOD - 1


def make_kernel(seed: int, size: int, only_csmith: bool = False) -> Kernel:
    """`size` is about the number of statements."""
    maker = csmith if only_csmith or is_from_csmith(seed) else kernels
    return maker.make_kernel(seed, size)
