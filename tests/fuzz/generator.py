"""Turns a seed into a kernel, with its helper functions and the launches that exercise it."""

from math import prod
from random import Random

from cooperation import Cooperation, Shared
from expressions import BLOCK, FLOATS, NARROW, THREAD, WARP, WORDS, Index, Variable
from program import Function, Kernel, Statement
from statements import Callee, Place, Plan, Statements

MOST_THREADS = 4096  # as in harness.h

COMMON_BLOCKS = [(32, 1, 1), (64, 1, 1), (128, 1, 1), (256, 1, 1), (16, 16, 1), (8, 8, 1)]
COMMON_BLOCKS += [(32, 4, 1), (64, 2, 2), (4, 4, 4), (1024, 1, 1)]

UNIFORM_INDICES = [Index("n", "u32", 0, 1100, BLOCK), Index("s", "i32", -9, 9, BLOCK)]
GLOBAL_X = Index("warpc_global_id(0)", "u64", 0, MOST_THREADS - 1)
BLOCK_INDICES = [
    *[Index("warpc_thread_id(0)", "u32", 0, 1023)] * 4,
    Index("warpc_thread_id(1)", "u32", 0, 1023),
    Index("warpc_thread_id(2)", "u32", 0, 63),
    Index("warpc_lane_id()", "u32", 0, 31),
    Index("TID", "u32", 0, 1023),
    Index("warpc_global_id(1)", "u64", 0, MOST_THREADS - 1),
    Index("(warpc_block_id(0) * warpc_block_size(0) + warpc_thread_id(0))", "u32", 0, MOST_THREADS),
    Index("warpc_block_id(0)", "u32", 0, 7, BLOCK),
    Index("warpc_block_id(1)", "u32", 0, 7, BLOCK),
    Index("warpc_block_size(0)", "u32", 1, 1024, BLOCK),
]


def make_launch(random: Random, flat: bool, common: bool) -> str:
    while True:
        block = random.choice(COMMON_BLOCKS)
        if not common:
            width = random.choice(
                [random.randint(1, 9), random.randint(1, 70), random.randint(1, 300)]
            )
            block = (width, random.choice([1, 1, 2, 3, 5, 11]), random.choice([1, 1, 1, 2, 3]))
        grid = (random.randint(1, 4), random.choice([1, 1, 2]), random.choice([1, 1, 1, 2]))
        if flat:
            block, grid = (prod(block), 1, 1), (random.randint(1, 8), 1, 1)
        if prod(block) <= BLOCK and prod(block) * prod(grid) <= random.choice([600, MOST_THREADS]):
            break
    n = random.choice([random.randint(0, 40), random.randint(0, min(1100, block[0] * grid[0] + 5))])
    u = (1 << random.choice([7, 8, 15, 16, 31, 31, 32, 32, 32])) - random.randint(1, 70)
    w = (1 << random.choice([31, 32, 32, 63, 64, 64])) - random.randint(1, 70)
    shapes = ", ".join(f"{{{x}, {y}, {z}}}" for x, y, z in (grid, block))
    return f"{{{shapes}, {n}, {random.randint(-9, 9)}, {u:#x}, {w:#x}}}"


def make_plan(random: Random, me: str, flat: bool) -> Plan:
    """`me` numbers the threads of the grid."""
    types = ["u32", "u32", "i32", *random.sample([*WORDS, *NARROW, "f32", "f32", "f64"], 3)]
    if random.random() < 0.08:
        types.append(random.choice(["u128", FLOATS[0]]))
    one_to_one = [
        *(me, f"(i32){me}", f"(u32){me} + n", f"{me} + 3", f"2 * (u32){me} + 1", f"3 * (i32){me}"),
        *(f"4095 - (i32){me}", f"9000 - 2 * {me}", f"{me} ^ 5", f"((u32){me} + u) % 4096"),
        *(f"(u16)({me} + u) % 8192", f"{me} % 8 * 512 + {me} / 8"),
    ]
    cells = [
        Variable(f"out->cells_{type_}[{random.choice(one_to_one)}]", type_)
        for type_ in ("u32", random.choice(["u8", "i16", "u64"]))
    ]
    edge = random.choice([f"{me} + 1024 - n", f"(u32){me} - n", f"(i32)n - (i32){me}"])
    indices = UNIFORM_INDICES + [GLOBAL_X] * 3 + ([] if flat else BLOCK_INDICES)
    indirect, uses_old_values = random.random() < 0.06, random.random() < 0.5
    return Plan(types, indices, cells, edge, [], indirect, uses_old_values)


def make_helper(random: Random, plan: Plan, name: str, level: int) -> Function:
    """Its `own` word is the thread's alone, and `shared` has an element for each thread."""
    attribute = random.choice(["", "NOINLINE "])
    head = f"{attribute}static u32 {name}(PARAMETERS, u32 x, u32 *own, u32 *shared, u32 depth)"
    function = Function(name, head, "return h;")
    writer = (Statements if level == THREAD else Cooperation)(random, plan, function, budget=3)
    writer.scope.variables.append(Variable("x", "u32"))
    writer.declare_locals(1)
    if isinstance(writer, Cooperation):
        writer.writable.append(Shared("shared", "u32"))
    function.body = [Statement("h += (*own)++;")]
    function.body += writer.block(Place(level, depth=1, jumps=(("return h;", level),)))
    if random.random() < 0.12:
        call = f"{name}(ARGUMENTS, h, &x, shared, depth - 1)"
        function.body.append(Statement(f"if (depth) {{ u32 result = {call}; h += h * result; }}"))
    function.body += writer.final_observations()
    plan.callees.append(Callee(name, level))
    return function


def make_kernel(seed: int, size: int) -> Kernel:
    """`size` is about the number of statements."""
    random = Random(seed)
    # A flat kernel knows only its global id along x, so its blocks can be merged.
    kind = random.choices(["flat", "alone", "together"], [2, 3, 5])[0]
    flat, together = kind == "flat", kind == "together"
    me = GLOBAL_X.text if flat else "GID"
    plan = make_plan(random, me, flat)

    levels = [THREAD, WARP, BLOCK, BLOCK] if together else [THREAD]
    helpers = [
        make_helper(random, plan, f"helper_{seed}_{i}", random.choice(levels))
        for i in range(2 if plan.indirect else random.choice([0, 0, 0, 1, 1, 2]))
    ]

    name, finish = f"kernel_{seed}", f"out->digests[{me}] = h;"
    entry = Function(name, f"WARPC_KERNEL static void {name}(PARAMETERS)", finish)
    writer = (Cooperation if together else Statements)(random, plan, entry, budget=size)
    writer.declare_locals(random.randint(1, 4))
    if isinstance(writer, Cooperation):
        writer.declare_shared()
    place = Place(BLOCK, jumps=((f"{{ {finish} return; }}", THREAD),))
    if random.random() < 0.15:
        entry.body.append(Statement(f"if ({random.choice([me, GLOBAL_X.text])} >= n) return;"))
    while writer.budget > 0:
        entry.body.append(writer.statement(place))
    entry.body += writer.final_observations()

    launches = [
        make_launch(random, flat, common) for common in (True, False, random.random() < 0.5)
    ]
    return Kernel(seed, entry, helpers, launches)
