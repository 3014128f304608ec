"""Loops as they stand in solvers written for a CPU: scratch arrays, nested levels and calls in place.

Some have a flaw that makes iterations depend on each other, such as scratch that is read before it is set.
"""

import random
from collections.abc import Callable, Sequence

from expressions import BYTE, DOUBLE, FLOAT, INT, UNSIGNED, UNSIGNED_LONG
from loop_data import Data
from program import Case, Generator, block

PRAGMA = "#pragma gp offload"
ROWS = (1, 2, 7, 33, 130)
WIDTHS = (1, 2, 5, 31, 32, 33, 70, 260)
LONGEST = 300  # a generous declared length


class Writer:
    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.random = random.Random(seed)
        self.data = Data(seed, self.random)
        self.kind = self.random.choice((UNSIGNED, UNSIGNED, UNSIGNED_LONG, BYTE, FLOAT, DOUBLE))
        self.rows, self.width = self.random.choice(ROWS), self.random.choice(WIDTHS)
        self.n, self.m = self.data.number(self.rows, "n"), self.data.number(self.width, "m")
        self.declarations: list[str] = []  # at the top of each iteration
        self.is_flawed = False

    def maybe(self, likelihood: float = 0.3) -> bool:
        return self.random.random() < likelihood

    def flaw(self) -> bool:
        chosen = self.maybe(0.12)
        self.is_flawed |= chosen
        return chosen

    def mixed(self, one: str, other: str) -> str:
        return f"0.25f * {one} + 0.5f * {other} + 1" if self.kind.real else f"3u * {one} + {other} + 1"

    def field(self, stem: str) -> str:
        """With a spare row."""
        return self.data.array(self.kind, (self.rows + 1) * self.width, stem)

    def row(self, stem: str) -> str:
        """The iteration's own row of a new field."""
        return f"({self.field(stem)} + i * {self.m})"

    def across(self, *body: str, first: int = 0, end: str = "") -> list[str]:
        return block(f"for (int j = {first}; j < {end or self.m}; j++)", body)

    def each_row(self, body: Sequence[str]) -> list[str]:
        return [PRAGMA, *block(f"for (int i = 0; i < {self.n}; i++)", [*self.declarations, *body])]

    def helper(self, parameters: str, body: Sequence[str]) -> str:
        name = f"{self.data.name('helper')}_{self.seed}"
        self.data.globals += block(f"static void {name}({parameters})", body)
        return name

    def work_array(self, outside: bool = False) -> str:
        """Of at least m + 1 elements."""
        if outside or self.maybe(0.5):
            return self.data.array(self.kind, self.random.choice((self.width + 1, LONGEST)), "work")
        name = self.data.name("work")
        self.declarations.append(f"{self.kind.name} {name}[{self.random.choice((self.width + 1, LONGEST))}];")
        return name

    def smooth(self, target: str, source: str) -> list[str]:
        """Each element needs others, so all of 'source' must be ready. It may happen in a function."""
        other = self.random.choice(("{m} - 1 - j", "(j + 1) % {m}", "j > 0 ? j - 1 : 0", "j / 2", "0"))
        if self.maybe(0.7):
            value = self.mixed(f"{source}[j]", f"{source}[{other.format(m=self.m)}]")
            return self.across(f"{target}[j] = {value};")
        value = self.mixed("from[j]", f"from[{other.format(m='m')}]")
        body = self.across(f"to[j] = {value};", end="m")
        name = self.helper(f"{self.kind.name} *to, const {self.kind.name} *from, int m", body)
        return [f"{name}({target}, {source}, {self.m});"]

    # Scratch arrays

    def row_buffer(self) -> list[str]:
        is_carried = self.flaw()
        work, source = self.work_array(is_carried), self.row("in")
        store = f"{work}[j] = {source}[j];"
        fill = self.across(store)
        if is_carried:
            some = f"if (scramble(i + j) % {self.random.choice((2, 50))}) {store}"
            fill = self.random.choice((self.across(store, first=1), self.across(some)))
        return self.each_row(fill + self.smooth(self.row("out"), work))

    def varying_extent(self) -> list[str]:
        """A flawed iteration reads one element more than it set."""
        is_carried = self.flaw()
        work, out = self.work_array(is_carried), self.row("out")
        fill = self.across(f"{work}[j] = {self.row('in')}[j];", end="used")
        use = self.across(f"{out}[j] = {work}[used - j - {int(not is_carried)}];", end="used")
        return self.each_row([f"int used = scramble(i) % {self.m} + 1;", *fill, *use])

    def ping_pong(self) -> list[str]:
        one, other = self.work_array(), self.work_array()
        if self.maybe(0.5):
            step = self.smooth(other, one) + self.smooth(one, other)
        else:
            self.declarations.append(f"{self.kind.name} *old = {one}, *new = {other}, *held;")
            step, one = [*self.smooth("new", "old"), "held = old, old = new, new = held;"], "old"
        passes = block(
            f"for (int pass = 0; pass < {self.data.number(self.random.randint(0, 3), 'passes')}; pass++)",
            step,
        )
        return self.each_row(self.smooth(one, self.row("in")) + passes + self.smooth(self.row("out"), one))

    def stack(self) -> list[str]:
        work, source = self.work_array(), self.row("in")
        push = self.across(f"if ({source}[j] > 9) {work}[top++] = {source}[j];")
        pop = f"while (top > 0) folded = {self.mixed('folded', f'{work}[--top]')};"
        start = ["int top = 0;", f"{self.kind.name} folded = 1;"]
        return self.each_row([*start, *push, pop, f"{self.row('out')}[0] = folded;"])

    # Parallel loops inside an iteration

    def phases(self) -> list[str]:
        """Loops over a row, with sums, single statements, recurrences and early ends between them."""
        body, source = [], self.row("in")
        for _ in range(self.random.randint(2, 3)):
            target = self.work_array() if self.maybe() else self.row("phase")
            body += self.smooth(target, source)
            total = self.data.name("total")
            summed = self.across(f"{total} += {target}[j] > 9;")
            between: Sequence[list[str]] = (
                [],
                [f"{target}[{self.m} / 2] = {self.mixed(f'{target}[0]', f'{target}[{self.m} - 1]')};"],
                [f"int {total} = 0;", *summed, *self.across(f"{target}[j] += {total};")],
                self.across(f"{target}[j] = {self.mixed(f'{target}[j - 1]', f'{target}[j]')};", first=1),
                [f"if ({target}[{self.m} - 1] > 20) continue;"],
            )
            body += self.random.choice(between)
            source = target
        return self.each_row(body + self.smooth(self.row("out"), source))

    def butterflies(self) -> list[str]:
        row = self.row("signal")
        low, high = f"{row}[j]", f"{row}[j + span]"
        pair = [f"{self.kind.name} held = {low};", f"{low} = {self.mixed('held', high)};"]
        pair.append(f"{high} = {self.mixed(high, 'held')};")
        if self.maybe(0.5):
            stage = self.across(*block(f"if (!(j & span) && j + span < {self.m})", pair))
        else:
            group = block("for (int j = start; j < start + span; j++)", pair)
            stage = block(f"for (int start = 0; start + 2 * span <= {self.m}; start += 2 * span)", group)
        return self.each_row(block(f"for (int span = 1; span < {self.m}; span *= 2)", stage))

    def bins(self) -> list[str]:
        """Each slot of a bin meets those of the next bin. A flawed bin has one slot too many."""
        counts = self.data.storage(INT.name, self.rows + 1, "counts")
        self.data.fill(f"{counts}[e]", self.rows + 1, f"scramble(e) % {min(self.width, 40) + 1}")
        if self.flaw():
            self.data.before.append(f"{counts}[0] = {self.width + 1};")
        place, force = self.field("place"), f"{self.field('force')}[i * {self.m} + j]"
        step = f"{force} = {self.mixed(force, f'{place}[(i + 1) * {self.m} + k]')};"
        pairs = block(f"for (int k = 0; k < {counts}[i + 1]; k++)", [step])
        return self.each_row(self.across(*pairs, end=f"{counts}[i]"))

    def planes(self) -> list[str]:
        """An unmarked loop around marked ones, with a work array of one plane."""
        field, work = self.field("field"), self.work_array(outside=True)
        here, before = (f"{field}[{row} * {self.m} + {{}}]" for row in ("i", "(i - 1)"))
        near = self.random.choice(("j", f"{self.m} - 1 - j", "j / 2"))
        weigh = self.across(f"{work}[j] = {self.mixed(before.format(near), before.format('j'))};")
        sweep = self.across(f"{here.format('j')} = {self.mixed(here.format('j'), f'{work}[{near}]')};")
        return block(f"for (int i = 1; i <= {self.n}; i++)", [PRAGMA, *weigh, PRAGMA, *sweep])

    # Calls in place

    def in_place(self) -> list[str]:
        """One routine is called on two arrays, on one twice over, and perhaps on two that partly overlap."""
        kind, has_tables = self.kind.name, self.maybe(0.5)
        at = "{0}[i][{1}]" if has_tables else "{0}[i * m + {1}]"
        self.is_flawed = self.maybe(0.2)
        near = self.random.choice(("j", "j", "m - 1 - j", "j / 2"))
        value = self.mixed(at.format("from", near), at.format(self.random.choice(("from", "to")), "j"))
        rows = block(
            "for (int i = 0; i < n; i++)", self.across(f"{at.format('to', 'j')} = {value};", end="m")
        )
        stars = "**" if has_tables else "*"
        routine = self.helper(f"{kind} {stars}to, {kind} {stars}from, int n, int m", [PRAGMA, *rows])
        one, other = self.field("field"), self.field("field")
        same = one
        if has_tables:
            one, same, other = self.table(one), self.table(one), self.table(other)
        pairs = [(other, one), (one, one), (same, one)]
        if self.is_flawed:
            shifted = f"{one} + {1 if has_tables else self.random.choice((1, self.width))}"
            pairs.append(self.random.choice(((one, shifted), (shifted, one))))
        self.random.shuffle(pairs)
        return [f"{routine}({target}, {source}, {self.n}, {self.m});" for target, source in pairs]

    def table(self, field: str) -> str:
        name = self.data.name("table")
        self.data.before.append(f"{self.kind.name} *{name}[{self.rows + 1}];")
        self.data.fill(f"{name}[e]", self.rows + 1, f"{field} + e * {self.width}")
        return name


def generator(*shapes: Callable[[Writer], list[str]]) -> Generator:
    def make_case(seed: int) -> Case:
        writer = Writer(seed)
        lines = writer.random.choice(shapes)(writer)
        return Case(writer.data.function(lines), parallel=not writer.is_flawed)

    return Generator(make_case, ("common.h",), may_refuse=True)


SCRATCH = generator(Writer.row_buffer, Writer.varying_extent, Writer.ping_pong, Writer.stack)
LEVELS = generator(Writer.phases, Writer.phases, Writer.butterflies, Writer.bins, Writer.planes)
IN_PLACE = generator(Writer.in_place)
