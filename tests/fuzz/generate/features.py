"""Swarm testing: each seed enables a random subset of these features.

A small kernel that may use everything rarely uses any two things together. One that may use only a
few uses each of them several times. A feature named after a writer's method enables that method.
"""

from random import Random

# How likely each feature is to be enabled
FEATURES = {
    # Types
    "narrow": 0.3,
    "64 bits": 0.3,
    "128 bits": 0.04,
    "f16": 0.07,
    "f32": 0.3,
    "f64": 0.1,
    "vector": 0.15,
    "struct": 0.12,
    "union": 0.05,
    "complex": 0.02,
    # Qualifiers and attributes
    "restrict": 0.4,
    "volatile": 0.05,
    "bounds": 0.1,
    "unroll": 0.15,
    # Expressions
    "deep": 0.1,
    "load": 0.5,
    "guarded": 0.15,
    "sum": 0.5,
    "product": 0.25,
    "wrap": 0.15,
    "piecewise": 0.15,
    "division": 0.1,
    "builtin": 0.12,
    "idiom": 0.25,
    "bit_precise": 0.04,
    "brain_float": 0.12,
    "select": 0.4,
    "logic": 0.25,
    # Data
    "array": 0.15,
    "table": 0.06,
    "store": 0.5,
    "store_at_edge": 0.07,
    "swap": 0.25,
    "atomic": 0.1,
    "own_atomic": 0.05,
    "fence": 0.03,
    "through_pointer": 0.1,
    "pointer_arithmetic": 0.07,
    "global locals": 0.1,
    "private_bytes": 0.4,
    "short_circuit": 0.07,
    "variadic": 0.02,
    # Control flow
    "guard": 0.4,
    "branch": 0.5,
    "loop": 0.4,
    "switch": 0.2,
    "tangle": 0.17,
    "labelled_block": 0.1,
    "jump": 0.6,
    "return": 0.35,
    "unset": 0.2,
    "call": 0.2,
    "recursion": 0.3,
    "indirect": 0.2,
    # Cooperation, in the kernels that have any
    "barrier": 0.15,
    "tile": 0.4,
    "tally": 0.07,
    "shuffle": 0.45,
    "vote": 0.3,
    "combine": 0.25,
    "stragglers": 0.2,
}


def choose_features(random: Random) -> set[str]:
    return {name for name, probability in FEATURES.items() if random.random() < probability}
