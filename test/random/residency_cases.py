"""Cases that interleave marked loops with everything the host can do to their arrays.

All arithmetic is unsigned, no two arrays overlap, and every array is fully initialised between two actions.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass, replace

from program import Case, Generator, block

MAX_DEPTH = 3
STEPS = ("blend", "overwrite", "smooth", "gather", "write_some", "step_with_ends")

# In these templates, a, b and c are different arrays, k is an index, and first and count make a range.
MARKED_LOOPS = (
    "for (int i = 0; i < n; i++) {a}[i] += {b}[i] ^ {c}[i];",
    "for (int i = 0; i < n; i++) {a}[i] = i * {salt}u + seen;",
    "for (int i = {first}; i < {first} + {count}; i++) {a}[i] = {b}[i - {first}] + 1;",
    "for (int i = {first}; i < n; i += {stride}) {a}[i] = {b}[i] + {salt};",
    "for (int i = 0; i < n; i++) {a}[i] += {b}[{k}];",
    "for (int i = 0; i < n; i++) {{ {a}[i] += {b}[i]; {c}[i] -= {a}[i]; }}",
    "for (int i = 0; i < n; i++) seen += {a}[i] ^ i;",
    "for (int i = 0; i < n; i++) {a}[{b}[i] % n] += i;",
    "for (int y = 0; y < rows; y++) {a}[y * columns + {column}] = {b}[y] + y;",
)
CALLS_WITH_LOOPS = (
    "{step}(n, {a}, {b});",
    "{step}(n, {a}, {b});",
    "{step}(n, {a}, {b});",
    "blend({count}, {a}, {b} + {first});",
    "smooth_interior(rows, columns, {a}, {b});",
    "seen += total(n, {a});",
    "{a}[{k}] = total({count}, {b} + {first});",
    "step_table[seen % 3](n, {a}, {b});",
)
HOST_READS = (
    "seen = 31 * seen + {a}[{k}];",
    'printf("%u %u\\n", {a}[{k}], *{b});',
    "seen += peek({a}, {k});",
    "seen += {a}[{b}[{k}] % n];",
    "seen += ((unsigned char *){a})[4 * {k} + 1];",
    "seen += sum_by_halves({count}, {a} + {first});",
    "for (int i = {first}; i < {first} + {count}; i++) seen = 31 * seen + {a}[i];",
    "for (int i = n - 1; i >= 0; i -= {stride}) seen = 31 * seen + {a}[i];",
    "for (int y = 0; y < rows; y++) seen = 31 * seen + {a}[y * columns + {column}];",
    "for (const unsigned *p = {a} + {first}; p != {a} + n; p++) seen = 31 * seen + *p;",
    "{{ int i = 0; while (i < n && {a}[i] % 16 != 3) i++; seen += i; }}",
    "seen += seen & 1 ? {a}[{k}] : {b}[{k}];",
)
HOST_WRITES = (
    "{a}[{k}] = {salt};",
    "{a}[{k}] += {b}[{first}];",
    "{a}[0] = {a}[n - 2]; {a}[n - 1] = {a}[1];",
    "{a}[seen % n]++;",
    "((unsigned char *){a})[4 * {k} + 2] = seen;",
    "*(seen & 2 ? {a} : {b}) = seen;",
    "fill({count}, {a} + {first}, {salt});",
    "for (int i = 0; i < n; i++) {a}[i] = {b}[i] + {salt};",
    "for (int i = {first}; i < n; i += {stride}) {a}[i] = i;",
    "for (int i = 0; i < n; i++) if ({b}[i] % 8 == 1) {a}[i] = i;",
    "for (int i = 0; i < n; i++) {{ if ({b}[i] % 16 == 5) break; {a}[i] = i; }}",
    "for (int i = 1; i < n; i++) {a}[i] += {a}[i - 1];",
    "for (int y = 0; y < rows; y++) {a}[y * columns] = {a}[y * columns + columns - 2];",
    "{{ unsigned *p = {a}; for (int i = 0; i < 4; i++) {{ p[{k}] += i + 1; p = {b}; }} }}",
    "{{ Arrays view = {{{a}, {b}, {c}}}; view.b[{k}] = view.c[{first}]; }}",
)
LIBRARY_CALLS = (
    "memcpy({a}, {b}, n * sizeof(unsigned));",
    "memcpy({a} + {first}, {b}, {count} * sizeof(unsigned) - 1);",
    "memmove({a} + {first}, {a}, {count} * sizeof(unsigned));",
    "memset({a} + {first}, {salt} % 256, {count} * sizeof(unsigned));",
    "seen += memcmp({a} + {first}, {b} + {first}, {count} * sizeof(unsigned)) > 0;",
    "{{ unsigned copy; memcpy(&copy, &{a}[{k}], sizeof copy); seen += copy; }}",
    "qsort({a} + {first}, {count}, sizeof(unsigned), compare);",
    (
        "{{ FILE *file = tmpfile(); fwrite({a}, sizeof(unsigned), {count}, file); rewind(file); "
        "seen += fread({b} + {first}, sizeof(unsigned), n - {first}, file); fclose(file); }}"
    ),
)
OPAQUE_CALLS = (
    "seen += opaque_sum(n, {a});",
    "opaque_stir({count}, {a} + {first});",
    "opaque_remember({a}); {step}(n, {b}, {a}); seen += opaque_poke({k}); {step}(n, {a}, {c});",
    "opaque_call_back({step}, n, {a}, {b});",
    "opaque_on_thread({a} + {k});",
)
# In these, p, q and r are the three pointers to the heap.
POINTER_MOVES = (
    "{{ unsigned *spare = {p}; {p} = {q}; {q} = spare; }}",
    "{{ unsigned *spare = {p}; {p} = {q}; {q} = {r}; {r} = spare; }}",
    "swap(&{p}, &{q});",
)
ALLOCATIONS = (
    "free({p}); {p} = filled(n, {salt});",
    "free({p}); {p} = calloc(n, sizeof(unsigned));",
    "free({p}); {p} = malloc(n * sizeof(unsigned)); overwrite(n, {q}, {p});",
    "{p} = realloc({p}, (n + {salt} * {stride}) * sizeof(unsigned));",
    "{p} = realloc({p}, n * sizeof(unsigned));",
    "{p} = opaque_replace(n, {p});",
    "{{ unsigned *fresh = malloc(n * sizeof *fresh); overwrite(n, {p}, fresh); free({p}); {p} = fresh; }}",
)
CONDITIONS = ("{a}[{k}] % 4 == 1", "seen % 4 == 2", "total(n, {a}) % 4 == 3", "{a}[{k}] / 2 > {b}[{first}]")


@dataclass(frozen=True)
class Scope:
    pointers: tuple[str, ...]
    arrays: tuple[str, ...]  # declared arrays, which cannot be moved or freed
    exits: tuple[str, ...]  # statements that leave early
    depth: int = 0


class Writer:
    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.random = random.Random(seed)
        self.rows = self.random.choice((4, 7, 33, 70))
        self.columns = self.random.choice((4, 9, 32, 61))
        self.n = self.rows * self.columns
        self.has_pragmas = self.random.random() < 0.6  # without them, the case may lie in an unmarked file

    def pick(self, templates: tuple[str, ...], scope: Scope) -> str:
        chance = self.random
        a, b, c = chance.sample(scope.pointers + scope.arrays, 3)
        p, q, r = chance.sample(scope.pointers, 3)
        first = chance.choice((0, 1, chance.randrange(self.n)))
        numbers = {
            "k": chance.choice((0, self.n - 1, chance.randrange(self.n))),
            "first": first,
            "count": chance.choice((self.n - first, chance.randint(1, self.n - first))),
            "column": chance.randrange(self.columns),
            "stride": chance.choice((2, 3, 17)),
            "salt": chance.randrange(1, 5000),
        }
        return chance.choice(templates).format(
            a=a, b=b, c=c, p=p, q=q, r=r, step=chance.choice(STEPS), **numbers
        )

    def time_loop(self, scope: Scope) -> list[str]:
        counter = f"t{scope.depth}"
        inner = replace(scope, exits=(*scope.exits, "break;", "continue;"))
        head = f"for (int {counter} = 0; {counter} < {self.random.randint(2, 5)}; {counter}++)"
        directive = ["#pragma gp resident"] if self.has_pragmas and self.random.random() < 0.15 else []
        return directive + block(head, self.actions(inner, 3, 7))

    def branch(self, scope: Scope) -> list[str]:
        head = f"if ({self.pick(CONDITIONS, scope)})"
        return block(head, self.actions(scope, 1, 3)) + block("else", self.actions(scope, 1, 2))

    def short_lived_array(self, scope: Scope) -> list[str]:
        name = f"brief{scope.depth}"
        start = self.random.choice((f"fill(n, {name}, seen);", f"overwrite(n, {scope.pointers[0]}, {name});"))
        body = self.actions(replace(scope, arrays=(*scope.arrays, name)), 2, 4)
        use = self.random.choice(([], [f"blend(n, {name}, {scope.pointers[1]});"]))
        return block("", [f"unsigned {name}[{self.random.choice(('n', self.n))}];", start, *body, *use])

    def action(self, scope: Scope) -> list[str]:
        chance = self.random
        if scope.depth < MAX_DEPTH and chance.random() < 0.2 / (1 + scope.depth):
            nests: list[Callable[[Scope], list[str]]] = [self.time_loop, self.branch, self.short_lived_array]
            return chance.choice(nests)(replace(scope, depth=scope.depth + 1))
        if scope.depth and chance.random() < 0.05:
            return block(f"if ({self.pick(CONDITIONS, scope)})", [chance.choice(scope.exits)])
        weights = {
            MARKED_LOOPS: 5 if self.has_pragmas else 0,
            CALLS_WITH_LOOPS: 10,
            HOST_READS: 5,
            HOST_WRITES: 5,
            POINTER_MOVES: 2,
            LIBRARY_CALLS: 2,
            ALLOCATIONS: 1.5,
            OPAQUE_CALLS: 1,
        }
        (templates,) = chance.choices(list(weights), list(weights.values()))
        directive = ["#pragma gp offload"] if templates is MARKED_LOOPS else []
        return [*directive, self.pick(templates, scope)]

    def actions(self, scope: Scope, least: int, most: int) -> list[str]:
        return [line for _ in range(self.random.randint(least, most)) for line in self.action(scope)]

    def steps(self, pointers: tuple[str, ...], exits: tuple[str, ...]) -> list[str]:
        """The actions, between the set-up and the report of what is local to them."""
        size = self.random.choice(("{}", "unknown({})"))
        storage = self.random.choice(("static ", ""))
        scope = Scope(pointers, ("fixed",), (*exits, "goto done;"))
        return [
            f"const int rows = {size.format(self.rows)}, columns = {size.format(self.columns)};",
            "const int n = rows * columns;",
            f"{storage}unsigned fixed[{self.n}];",
            "unsigned seen = 0;",
            "fill(n, fixed, 4);",
            self.pick(("{step}(n, {a}, {b});",), scope),
            *self.actions(scope, 1, 4),
            *self.time_loop(replace(scope, depth=1)),
            *self.actions(scope, 1, 4),
            "done:",
            'printf("seen %u\\n", seen);',
            *self.random.choice(([], ['print_bytes("fixed", fixed, sizeof fixed);'])),
        ]

    def case(self) -> Case:
        """The three pointers are locals, members of a caller's struct, or members of a global."""
        holder = self.random.choice(("", "held->", "shared."))
        pointers = tuple(holder + name for name in "abc")
        create = [f"{pointer} = filled({self.n}, {self.random.randrange(10**6)});" for pointer in pointers]
        report = [f"print_and_free({self.n}, {pointer});" for pointer in pointers]
        head = f"static void case_{self.seed}(void)"
        if not holder:
            return Case(block(head, ["unsigned *a, *b, *c;", *create, *self.steps(pointers, ()), *report]))

        if holder == "held->":
            steps = block(f"static void steps_{self.seed}(Arrays *held)", self.steps(pointers, ("return;",)))
            body = ["Arrays arrays, *held = &arrays;", *create, f"steps_{self.seed}(held);", *report]
        else:
            exits = ("return;", "longjmp(way_out, 1);", "if (last_case) exit(0);")
            steps = block(f"static void steps_{self.seed}(void)", self.steps(pointers, exits))
            call = f"if (!setjmp(way_out)) steps_{self.seed}();"
            body = [
                "if (last_case) atexit(print_shared_at_exit);",
                *create,
                call,
                *report,
                "shared.a = NULL;",
            ]
        return Case([*steps, "", *block(head, body)])


GENERATOR = Generator(
    lambda seed: Writer(seed).case(), ("common.h", "steps.h"), opaque_sources=("opaque.c",), is_spread=True
)
