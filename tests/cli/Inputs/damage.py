"""damage.py ROUNDS FILE...: `warpc inspect` must read or refuse seeded mutations of each file."""

import json
import random
import subprocess
import sys
from pathlib import Path


def mutate(data, places, rng):
    data = bytearray(data)
    if rng.random() < 0.1:
        return data[: rng.randrange(len(data))]
    for _ in range(rng.randint(1, 8)):
        at, width = rng.choice(places), rng.choice([1, 1, 2, 4, 8])
        data[at : at + width] = rng.choice([b"\0" * width, b"\xff" * width, rng.randbytes(width)])
    return data


for name in sys.argv[2:]:
    original = Path(name).read_bytes()
    # Most zeros are padding.
    places = [i for i in range(len(original)) if any(original[max(i - 4, 0) : i + 1])]
    refusals = 0
    for seed in range(int(sys.argv[1])):
        damaged = mutate(original, places, random.Random(seed))
        options = ["--json"] if seed % 2 else []
        result = subprocess.run(
            ["warpc", "inspect", "-", *options], input=damaged, capture_output=True, timeout=20
        )
        context = (name, seed, result.returncode, result.stderr)
        if result.returncode == 0:
            assert not result.stderr, context
            assert json.loads(result.stdout)["bundles"] if options else result.stdout, context
        else:
            assert result.returncode == 1 and result.stderr.startswith(b"warpc: error:"), context
            refusals += 1
    assert refusals, name
