"""Random launches, as harness/runner.c reads them."""

from math import prod
from random import Random

from .limits import MOST_THREADS

COMMON_BLOCKS = [(32, 1, 1), (64, 1, 1), (128, 1, 1), (256, 1, 1), (16, 16, 1), (8, 8, 1)]
COMMON_BLOCKS += [(32, 4, 1), (64, 2, 2), (4, 4, 4), (1024, 1, 1), (32, 32, 1)]


def make_launch(random: Random, dimensions: int, largest_block: int, common: bool) -> str:
    """A grid has at most 16 blocks."""
    while True:
        block = random.choice(COMMON_BLOCKS)
        if not common:
            width = random.randint(1, random.choice([9, 70, 70, 300]))
            block = (width, random.choice([1, 1, 2, 3, 5, 11]), random.choice([1, 1, 1, 2, 3]))
        grid = (random.randint(1, 4), random.choice([1, 1, 2]), random.choice([1, 1, 1, 2]))
        if dimensions == 1:
            block, grid = (prod(block), 1, 1), (prod(grid), 1, 1)
        most = MOST_THREADS if largest_block > 256 or random.random() < 0.05 else 400
        if prod(block) <= largest_block and prod(block) * prod(grid) <= most:
            break
    n = random.choice([random.randint(0, 40), random.randint(0, min(1100, block[0] * grid[0] + 5))])
    u = (1 << random.choice([7, 8, 15, 16, 31, 31, 32, 32, 32])) - random.randint(1, 70)
    w = (1 << random.choice([31, 32, 32, 63, 64, 64])) - random.randint(1, 70)
    return " ".join(map(str, [*grid, *block, n, random.randint(-9, 9), hex(u), hex(w)]))


def make_launches(random: Random, dimensions: int, largest_block: int) -> list[str]:
    kinds = (True, False, random.random() < 0.5)
    return [make_launch(random, dimensions, largest_block, common) for common in kinds]
