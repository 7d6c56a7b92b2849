"""Plans a kernel, and writes its helper functions and its entry."""

from random import Random

from .control_flow import ControlFlow
from .cooperation import Cooperation
from .data_types import bits, choose_aggregates, choose_scalars, make_vector
from .features import choose_features
from .launches import make_launches
from .limits import BLOCK, MOST_THREADS, THREAD, WARP
from .program import Function, Kernel, Statement
from .statements import Place
from .writer import Array, Callee, Index, Plan, Tile, Variable

# `me` numbers the threads of the grid. Each of these gives every thread an element of its own.
ONE_TO_ONE = [
    *["me"] * 10,
    *("(u32)me + n", "me + 3", "2 * (u32)me + 1", "3 * (i32)me", "2047 - (i32)me", "8000 - 2 * me"),
    *("me ^ 5", "((u32)me + u) % 2048", "(u16)(me + u) % 8192", "me % 8 * 512 + me / 8"),
]
CELL_TYPES = ["u8", "i16", "u32", "u64", "f32"]
VECTOR_LAYOUT = "{{0}}[{{1}} / {0}][{{1}} % {0}]"


def choose_ids(
    random: Random, dimensions: int, is_flat: bool
) -> tuple[dict[str, str], list[Index]]:
    """A flat kernel knows only its global id along x, so the CPU may merge its blocks."""

    def linear(what: str, size: str) -> str:
        return (
            f"warpc_{what}_id(0)"
            if dimensions == 1
            else f"LINEAR(warpc_{what}_id, warpc_{size}_size)"
        )

    grid_type, block_type = (
        random.choice(["u64", "u64", "u32", "i32"]),
        random.choice(["u32", "i32"]),
    )
    count = "warpc_block_size(0)" if dimensions == 1 else "VOLUME(warpc_block_size)"
    ids = {
        "t": f"const {block_type} t = {linear('thread', 'block')};",
        "count": f"const {block_type} count = {count};",
        "block": f"const u32 block = {linear('block', 'grid')};",
        "me": f"const {grid_type} me = {linear('global', 'global')};",
    }
    indices = [Index("n", "u32", 0, 1100, BLOCK), Index("s", "i32", -9, 9, BLOCK)]
    indices += [Index("me", grid_type, 0, MOST_THREADS - 1)] * 3
    if is_flat:
        return ids, indices
    if random.random() < 0.3:
        ids["me"] = f"const {grid_type} me = block * count + t;"
    indices += [Index("t", block_type, 0, BLOCK - 1)] * 3
    indices += [Index("warpc_lane_id()", "u32", 0, WARP - 1), Index("block", "u32", 0, 15, BLOCK)]
    indices.append(Index("count", block_type, 1, BLOCK, BLOCK))
    if dimensions > 1:
        indices += [Index(f"warpc_thread_id({d})", "u32", 0, BLOCK - 1) for d in (0, 0, 0, 1, 1, 2)]
        indices += [Index(f"warpc_global_id({d})", "u64", 0, MOST_THREADS - 1) for d in (0, 0, 1)]
        indices.append(Index("warpc_block_id(1)", "u32", 0, 1, BLOCK))
    return ids, indices


def choose_cells(random: Random, features: set[str], scalars: list[str]) -> list[Variable]:
    alike = [type_ for type_ in scalars if type_ in CELL_TYPES]
    types = dict.fromkeys([random.choice(alike), random.choice(alike + CELL_TYPES)])
    cells = [Variable(f"out->cells_{type_}[{random.choice(ONE_TO_ONE)}]", type_) for type_ in types]
    if "vector" in features and random.random() < 0.5:
        index = f"({random.choice(ONE_TO_ONE)})"
        cells.append(Variable(VECTOR_LAYOUT.format(4).format("out->cells_quad", index), "u32"))
    return cells


def make_table(random: Random, plan: Plan) -> Array:
    name, type_ = f"table_{plan.seed}", random.choice(["u8", "i16", "u32", "f32", "u64"])
    values = ", ".join(str(random.randrange(-99, 256)) for _ in range(8))
    kind = random.choice(["static const", "WARPC_CONSTANT", "WARPC_DEVICE"])
    plan.definitions[name] = f"{kind} {type_} {name}[8] = {{{values}}};"
    return Array(name, type_, "8", BLOCK)


def make_tile(random: Random, plan: Plan, largest_block: int) -> Tile:
    """It lies in shared or global memory. Several threads' elements may make up one vector."""
    type_ = stored = random.choice(plan.types)
    layout, is_scalar = "{0}[{1}]", type_ in plan.scalars
    if "vector" in plan.features and is_scalar and bits(type_) <= 32:
        count = random.choice([2, 4])
        vector = make_vector(random, f"packet_{plan.seed}", type_, count)
        plan.definitions[vector.name] = vector.definition
        stored, layout = vector.name, VECTOR_LAYOUT.format(count)
    elif "volatile" in plan.features and is_scalar:
        stored = f"volatile {type_}"
    variable = f"tiles_{plan.seed}"
    plan.definitions[variable] = f"static WARPC_DEVICE {stored} {variable}[16][{largest_block}];"
    declaration = random.choice(
        [
            *[f"{stored} *tile = {variable}[block];"] * (is_scalar and random.random() < 0.3),
            f"WARPC_SHARED {stored} tile[{largest_block}];",
            f"{stored} *tile = ({stored} *)board + block * {largest_block};",
            *[f"{stored} *tile = warpc_dynamic_shared();"] * is_scalar,
        ]
    )
    return Tile(Array("tile", type_, "(u32)count", BLOCK, layout), stored, declaration)


def make_plan(random: Random, seed: int, dimensions: int, is_flat: bool) -> Plan:
    features = choose_features(random)
    scalars = choose_scalars(random, features)
    aggregates = choose_aggregates(random, features, scalars, seed)
    plan = Plan(
        seed,
        features,
        scalars,
        aggregates,
        *choose_ids(random, dimensions, is_flat),
        cells=choose_cells(random, features, scalars),
        edge=random.choice(["me + 1024 - n", "(u32)me - n", "(i32)n - (i32)me"]),
        uses_old_values=random.random() < 0.5,
        definitions={name: aggregate.definition for name, aggregate in aggregates.items()},
    )
    plan.signature = [*aggregates, *random.choices(plan.types, k=2)][:3]
    random.shuffle(plan.signature)
    if "table" in features:
        plan.tables.append(make_table(random, plan))
    return plan


def make_helper(random: Random, plan: Plan, name: str, level: int, size: int) -> Function:
    """Its `own` word is the thread's alone, and `depth` bounds its recursion."""
    result, *operands = plan.signature
    restrict = "restrict" * ("restrict" in plan.features and random.random() < 0.7)
    parameters = [f"PARAMETERS({restrict})"]
    parameters += [f"{plan.tile.stored_type} *{restrict} tile"] if plan.tile else []
    parameters += [f"u32 *{restrict} own", "u32 depth"]
    parameters += [f"{type_} p{i}" for i, type_ in enumerate(operands)]
    is_direct = not plan.features & {"recursion", "indirect"}
    attribute = random.choice(["", "NOINLINE ", "NOINLINE ", "ALWAYS_INLINE " * is_direct])
    function = Function(name, f"{attribute}static {result} {name}({', '.join(parameters)})")

    writer = (ControlFlow if level == THREAD else Cooperation)(random, plan, function, size)
    writer.variables += [Variable(f"p{i}", type_) for i, type_ in enumerate(operands)]
    writer.declare_locals([])

    def leave() -> str:
        return f"*own += h; return {writer.value(result, THREAD)};"

    function.body = writer.block(Place(level, depth=1, jumps=((f"{{ {leave()} }}", level),)))
    if "recursion" in plan.features:
        function.body.append(Statement(f"if (depth) {writer.call_text(name, '&h', 'depth - 1')}"))
    function.body += writer.final_observations()
    function.ending = leave()
    plan.callees.append(Callee(name, level))
    return function


def make_kernel(seed: int, size: int) -> Kernel:
    random = Random(seed)
    kind = random.choices(["flat", "alone", "together"], [3, 3, 4])[0]
    dimensions = 3 if kind != "flat" and random.random() < 0.25 else 1
    plan = make_plan(random, seed, dimensions, kind == "flat")
    features, levels = plan.features, [THREAD]
    largest_block = 1024 if not plan.aggregates and random.random() < 0.05 else 256
    if kind == "together":
        levels += [WARP, BLOCK]
        features.add(random.choice(["tile", "shuffle", "vote", "combine"]))
        if "tile" in features:
            plan.tile = make_tile(random, plan, largest_block)

    count = ("call" in features) * (2 if "indirect" in features else random.choice([1, 1, 1, 2]))
    helpers = [
        make_helper(random, plan, f"helper_{seed}_{i}", random.choice(levels), size // 3)
        for i in range(count)
    ]

    name, finish = f"kernel_{seed}", "out->digests[me] = h;"
    bounds = f"WARPC_LAUNCH_BOUNDS({largest_block}) " * ("bounds" in features)
    restrict = "restrict" * ("restrict" in features)
    entry = Function(name, f"WARPC_KERNEL {bounds}void {name}(PARAMETERS({restrict}))", finish)
    writer = (Cooperation if kind == "together" else ControlFlow)(random, plan, entry, size - count)
    writer.declare_locals([*plan.aggregates, *random.choices(plan.scalars, k=random.randint(1, 2))])
    if "global locals" in features:
        writer.declare_global_local()
    if isinstance(writer, Cooperation):
        writer.declare_shared()
    place = Place(BLOCK, jumps=((f"{{ {finish} return; }}", THREAD),) * ("return" in features))
    if random.random() < 0.12:
        entry.body.append(Statement("if (me >= n) return;"))
    has_stragglers = kind == "together" and "stragglers" in features
    while writer.budget > 3 * has_stragglers:
        entry.body.append(writer.statement(place))
    if has_stragglers:
        entry.body.append(writer.stragglers(place))
    entry.body += writer.final_observations()
    return Kernel(
        entry, helpers, plan.definitions, make_launches(random, dimensions, largest_block)
    )
