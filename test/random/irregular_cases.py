"""Cases whose iterations may or may not conflict, depending on values that the compiler cannot see.

Each subscript is known here as C text and as a list of values, so a case knows whether it has a conflict: an
element that one iteration reads and another writes. Plain stores to one element are none, since the last one
wins, and neither are updates that commute. A case without a conflict must run on the device.
"""

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from expressions import BYTE, DOUBLE, FLOAT, INT, LONG, REALS, UNSIGNED, UNSIGNED_LONG, Type
from loop_data import Data
from program import EXIT_STATUSES, Case, Generator, block

SIZES = (1, 2, 31, 100, 257, 1000, 1025, 3000)
ELEMENTS = (UNSIGNED, UNSIGNED, UNSIGNED_LONG, BYTE, Type("unsigned short", 16, signed=False), *REALS)
INDICES = (INT, INT, LONG, UNSIGNED, UNSIGNED_LONG)
PRIME = 100003  # above any size


def scramble(value: int) -> int:
    """As in Inputs/common.h."""
    value = (value + 1) * 0x9E3779B97F4A7C15 % 2**64
    value = (value ^ value >> 29) * 0xD1342543DE82EF95 % 2**64
    return value ^ value >> 32


@dataclass(frozen=True)
class Subscript:
    text: str
    values: list[int]  # by iteration

    def plus(self, text: str, offset: int) -> "Subscript":
        return Subscript(f"{self.text} + {text}", [value + offset for value in self.values])

    @property
    def end(self) -> int:
        return max(self.values) + 1

    def sets(self) -> list[Iterable[int]]:
        return [[value] for value in self.values]


@dataclass(frozen=True)
class Body:
    lines: list[str]
    may_stay: bool = False  # on the host, as it must if there is a conflict


def conflict(reads: Sequence[Iterable[int]], writes: Sequence[Iterable[int]]) -> bool:
    """Both list the elements of one array for each iteration."""
    writers: dict[int, set[int]] = {}
    for iteration, elements in enumerate(writes):
        for element in elements:
            writers.setdefault(element, set()).add(iteration)
    return any(
        writer != iteration
        for iteration, elements in enumerate(reads)
        for element in elements
        for writer in writers.get(element, ())
    )


class Writer:
    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.random = random.Random(seed)
        self.data = Data(seed, self.random)
        self.size = self.random.choice(SIZES)
        self.count = self.data.number(self.size, "n")
        self.kind = self.random.choice(ELEMENTS)
        self.own = Subscript("i", list(range(self.size)))
        self.repeats = self.maybe()
        # If the loop repeats, these may come between its runs, so that an earlier verdict no longer holds.
        self.changes: list[str] = []
        self.exits = False

    def maybe(self, likelihood: float = 0.3) -> bool:
        return self.random.random() < likelihood

    # Subscripts

    def formula(self, distinct: bool) -> tuple[str, list[int]]:
        """In terms of {0}. If 'distinct', no value comes twice."""
        n, count, half, salt = self.size, self.count, (self.size + 1) // 2, self.random.randrange(1000)
        few = self.random.choice((1, 7, half))
        one_to_one: list[tuple[str, Callable[[int], int]]] = [
            (f"({{0}} * {PRIME}l + {salt}) % {count}", lambda i: (i * PRIME + salt) % n),
            (f"({{0}} + {salt}) % {count}", lambda i: (i + salt) % n),
            (f"{count} - 1 - {{0}}", lambda i: n - 1 - i),
            ("({0} ^ 5)", lambda i: i ^ 5),
            ("({0} ^ {0} >> 1)", lambda i: i ^ i >> 1),
            (f"({{0}} & 7) * ({count} / 8 + 1) + ({{0}} >> 3)", lambda i: (i & 7) * (n // 8 + 1) + (i >> 3)),
            ("3 * {0} + {0} * {0} % 3", lambda i: 3 * i + i * i % 3),
            (f"{{0}} + {{0}} * {{0}} / {count}", lambda i: i + i * i // n),
        ]
        many_to_one: list[tuple[str, Callable[[int], int]]] = [
            (f"(int)(scramble({{0}} + {salt}) % {few})", lambda i: scramble(i + salt) % few),
            (f"{{0}} * {{0}} % {count}", lambda i: i * i % n),
            (f"{{0}} * {{0}} / {count}", lambda i: i * i // n),
            ("({0} & ({0} - 1))", lambda i: i & (i - 1)),
            ("({0} | 1)", lambda i: i | 1),
        ]
        text, function = self.random.choice(one_to_one if distinct else many_to_one)
        return text, [function(i) for i in range(n)]

    def table(self, text: str, values: list[int], stem: str) -> str:
        """A new array, in which 'text' gives element {0} its value."""
        name = self.data.storage(self.random.choice(INDICES).name, len(values), stem)
        self.data.fill(f"{name}[e]", len(values), text.format("e"))
        return name

    def two_iterations(self) -> tuple[int, int]:
        """Neighbours, at the ends, or anywhere."""
        last, one = self.size - 1, self.random.randrange(self.size)
        pairs = (
            (0, last),
            (last, max(last - 1, 0)),
            (one, min(one + 1, last)),
            (one, self.random.randint(0, last)),
        )
        return self.random.choice(pairs)

    def subscript(self) -> Subscript:
        """Of an index array, a chain of two, or a formula. It has the values of the last run."""
        flaw = self.random.choices(("none", "one", "many"), (5, 2, 3))[0]
        text, values = self.formula(distinct=flaw != "many")
        if flaw != "one" and self.maybe():
            return Subscript(text.format("i"), values)
        name = self.table(text, values, "index")
        if flaw == "one":
            one, other = self.two_iterations()
            values[one] = values[other]
            self.plant(f"{name}[{one}] = {name}[{other}];")
        if not self.maybe(0.15):
            return Subscript(f"{name}[i]", values)
        order = [(i * PRIME + 1) % self.size for i in range(self.size)]
        inner = self.table(f"({{0}} * {PRIME}l + 1) % {self.size}", order, "order")
        return Subscript(f"{name}[{inner}[i]]", [values[i] for i in order])

    def plant(self, line: str) -> None:
        (self.changes if self.repeats else self.data.before).append(line)

    # Values

    def array(self, size: int, stem: str, exact: bool = False) -> str:
        """With room for whatever a subscript was before a change."""
        return self.data.array(self.kind, max(size, 3 * self.size + 8), stem, exact)

    def term(self) -> str:
        """A small whole number that differs between iterations."""
        if self.maybe(0.5):
            return f"i % {self.random.choice((7, 19, 41))}"
        return f"{self.data.array(INT, self.size, 'term', exact=True)}[i]"

    def mixed(self, old: str) -> str:
        """Neither commutes nor grows without bound."""
        return f"{'0.5f' if self.kind.real else '3u'} * {old} + {self.term()}"

    def guard(self) -> str:
        return f"if ({self.term()} > 2) " if self.maybe(0.2) else ""

    # Bodies with computed subscripts

    def store(self) -> Body:
        places = [self.subscript() for _ in range(self.random.choice((1, 1, 1, 2)))]
        array = self.array(0, "stored")
        return Body([f"{self.guard()}{array}[{place.text}] = {self.term()} + i;" for place in places])

    def add_to_other_half(self) -> Body:
        place, half = self.subscript(), 3 * self.size + 8
        array, side = self.array(2 * half, "halves", exact=True), self.data.name("side")
        self.data.before.append(f"int {side} = unknown({self.random.randrange(2)});")
        return Body([f"{array}[!{side} * {half} + {place.text}] += {array}[{side} * {half} + i];"])

    def modify(self) -> Body:
        place = self.subscript()
        element = f"{self.array(0, 'modified', exact=True)}[{place.text}]"
        out = f"{self.array(0, 'out')}[i]"
        candidate = f"{self.array(0, 'candidate')}[i]"
        owner = f"{self.data.array(INT, 3 * self.size + 8, 'owner')}[{place.text}]"
        forms = (
            [f"{self.guard()}{element} = {self.mixed(element)};"],
            [f"{out} = {element};", f"{element} = i % 200;"],
            [f"{element} = i % 200;", f"{out} = {element} + {owner} % 2 + 1;"],
            [f"if ({candidate} < {element}) {{ {element} = {candidate}; {owner} = i; }}"],
        )
        if self.maybe(0.15):  # gpcc takes a counter that hands out numbers to be meant for duplicates
            return Body([f"{out} = {element}++;"], may_stay=True)
        return Body(self.random.choice(forms), conflict(place.sets(), place.sets()))

    def read_elsewhere(self) -> Body:
        """Perhaps what an earlier or a later iteration writes."""
        target, source = self.own if self.maybe(0.5) else self.subscript(), self.subscript()
        if self.maybe(0.6):
            gap = target.end - self.random.choice((0, 0, 0, 1))
            source = source.plus(self.data.number(gap, "gap"), gap)
        array = self.array(6 * self.size + 16, "chained")
        line = f"{array}[{target.text}] = {self.mixed(f'{array}[{source.text}]')};"
        # What the subscripts were before a change is not kept.
        return Body([line], bool(self.changes) or conflict(source.sets(), target.sets()))

    def swap(self) -> Body:
        one, other = self.subscript(), self.subscript()
        if self.maybe(0.7):
            other = other.plus(self.data.number(one.end, "gap"), one.end)
        array = self.array(6 * self.size + 16, "swapped")
        first, second = f"{array}[{one.text}]", f"{array}[{other.text}]"
        touched = list(zip(one.values, other.values, strict=True))
        lines = [f"{self.kind.name} held = {first};", f"{first} = {second};", f"{second} = held;"]
        return Body(lines, bool(self.changes) or conflict(touched, touched))

    def jump(self) -> Body:
        """The loop writes its own index array. The second half holds roots, which point to themselves."""
        n = self.size
        parents = [n + i // 2 if i < n else i for i in range(2 * n)]
        name = self.table(f"{{0}} < {n} ? {n} + {{0}} / 2 : {{0}}", parents, "parent")
        one, other = self.two_iterations()
        is_chained = self.maybe(0.5) and one != other
        if is_chained:
            self.plant(f"{name}[{one}] = {other};")
        return Body([f"{name}[i] = {name}[{name}[i]];"], is_chained)

    # Ragged rows

    def stored_offsets(self) -> tuple[str, str, list[range]]:
        """Each row ends where the next begins. Where the offsets fall, later rows overlap earlier ones."""
        longest = self.random.choice((2, 5, 40))
        offsets = [0]
        for i in range(self.size):
            offsets.append(offsets[-1] + scramble(i) % longest)
        name = self.data.storage(self.random.choice(INDICES).name, self.size + 1, "offsets")
        self.data.fill(f"{name}[e + 1]", self.size, f"{name}[e] + scramble(e) % {longest}")
        if self.maybe(0.4):
            at = self.two_iterations()[0]
            offsets[at] = max(offsets[at] - self.random.choice((1, 3, 100)), 0)
            self.plant(f"{name}[{at}] = {offsets[at]};")
        return f"{name}[i]", f"{name}[i + 1]", [range(*offsets[i : i + 2]) for i in range(self.size)]

    def scattered_rows(self) -> tuple[str, str, list[range]]:
        """In any order. A row that is longer than the pitch runs into another."""
        pitch = self.random.choice((1, 4, 9))
        text, slots = self.formula(distinct=True)
        begins = [slot * pitch for slot in slots]
        lengths = [scramble(i) % (pitch + 1) for i in range(self.size)]
        begin = self.table(f"({text}) * {pitch}", begins, "begin")
        length = self.table(f"scramble({{0}}) % {pitch + 1}", lengths, "length")
        if self.maybe(0.4):
            at = self.two_iterations()[0]
            lengths[at] = pitch + self.random.choice((1, 2, 20))
            self.plant(f"{length}[{at}] = {lengths[at]};")
        rows = [range(first, first + count) for first, count in zip(begins, lengths, strict=True)]
        return f"{begin}[i]", f"{begin}[i] + {length}[i]", rows

    def ragged(self) -> Body:
        begin, end, rows = self.random.choice((self.stored_offsets, self.scattered_rows))()
        array = self.array(max(max(row.start, row.stop) for row in rows) + 100, "ragged")
        overlaps = conflict(rows, rows)
        if not self.changes and self.maybe():
            # A row of unknown length on the stack might reach any of its neighbours there.
            overlaps |= array in self.data.on_stack
            pointers = self.data.name("rows")
            self.data.before.append(f"{self.kind.name} *{pointers}[{self.size}];")
            self.data.before.append(
                f"for (int i = 0; i < {self.size}; i++) {pointers}[i] = {array} + {begin};"
            )
            header, element = f"for (int k = 0; k < (long)({end}) - (long){begin}; k++)", f"{pointers}[i][k]"
        else:
            header, element = f"for (long k = {begin}; k < (long)({end}); k++)", f"{array}[k]"
            if self.maybe():
                return Body(block(header, [f"{element} = {self.term()} + k % 5;"]))
        return Body(block(header, [f"{element} = {self.mixed(element)};"]), overlaps)

    def relax(self) -> Body:
        """A sparse Gauss-Seidel sweep of the first half; parallel if all neighbours are in the second."""
        n, degree = self.size, self.random.choice((1, 3, 8))
        first = self.random.choice((n, n, 0))
        columns = [first + scramble(k) % n for k in range(n * degree)]
        name = self.table(f"{first} + scramble({{0}}) % {n}", columns, "columns")
        if first and self.maybe(0.4):
            one, other = self.two_iterations()
            columns[one * degree] = other
            self.plant(f"{name}[{one * degree}] = {other};")
        array = self.array(2 * n, "relaxed")
        neighbour = f"{array}[{name}[i * {degree} + k]]"
        step = f"0.5f * mean + 0.25f * {neighbour}" if self.kind.real else f"3u * mean + {neighbour}"
        lines = [
            f"{self.kind.name} mean = 1;",
            f"for (int k = 0; k < {degree}; k++) mean = {step};",
            f"{array}[i] = mean;",
        ]
        return Body(
            lines, conflict([columns[i * degree : (i + 1) * degree] for i in range(n)], self.own.sets())
        )

    # Order that shows in other ways

    def running_real(self) -> Body:
        """The loop uses each partial result, so their rounding must be gcc's."""
        kind = self.random.choice((FLOAT, DOUBLE))
        running = self.data.scalar(kind, 0.3, "running").text
        step = self.data.scalar(kind, self.random.choice((0.1, 0.001, 0.999)), "step").text
        out, term = (f"{self.data.array(kind, self.size + 1, stem)}" for stem in ("out", "term"))
        if self.maybe(0.2):
            return Body([f"{out}[i + 1] = {out}[i] + {term}[i];"], may_stay=True)
        change = self.random.choice((f"+= {step}", f"-= {step}", f"*= {step}", f"+= {term}[i]"))
        use = self.random.choice((running, f"{running} * {term}[i]", f"floor({running} * 10)"))
        return Body(self.random.sample([f"{self.guard()}{running} {change};", f"{out}[i] = {use};"], 2), True)

    def output(self) -> list[str]:
        value = f"{self.data.array(DOUBLE, self.size, 'shown')}[i]"
        forms = (
            f'printf("%d %a\\n", i, {value});',
            f'printf("%5d|%-8.3f|%s\\n", i, {value}, i % 2 ? "odd" : "even");',
            "{ for (int k = 0; k < i % 5; k++) putchar('a' + (i + k) % 26); puts(\"\"); }",
        )
        return [
            f"if (!(scramble(i + {self.random.randrange(99)}) % {self.random.choice((1, 10, 300))})) {form}"
            for form in self.random.sample(forms, self.random.randint(1, 2))
        ]

    def exit(self) -> str:
        """Many iterations would exit. The first decides the status, and where the output ends."""
        self.exits = True
        status = f"{EXIT_STATUSES.start} + i % {len(EXIT_STATUSES)}"
        return f"if (only_case && i >= {self.random.randrange(self.size)} && i % 3 != 1) exit({status});"

    def printing(self) -> Body:
        lines = [*self.output(), f"{self.array(0, 'out')}[i] += {self.term()};"]
        if self.maybe(0.5):
            lines.insert(self.random.randint(0, len(lines)), self.exit())
        return Body(lines)

    # Whole cases

    def bystanders(self) -> list[str]:
        """Effects that would show twice, if a run that met a conflict were not wholly undone."""
        lines = []
        if self.maybe():
            lines.append(f"{self.data.array(UNSIGNED, self.size, 'visits')}[i] += 3;")
        if self.maybe(0.2):
            lines.append(f"{self.data.scalar(LONG, 5, 'total').text} += {self.term()};")
        return lines + (self.output() if self.maybe(0.05) else [])

    def case(self) -> Case:
        weights = {
            self.store: 4,
            self.add_to_other_half: 1,
            self.modify: 5,
            self.read_elsewhere: 4,
            self.swap: 1,
            self.jump: 1,
            self.ragged: 5,
            self.relax: 2,
            self.running_real: 2,
            self.printing: 2,
        }
        body = self.random.choices(list(weights), list(weights.values()))[0]()
        up, down = f"int i = 0; i < {self.count}; i++", f"int i = {self.count} - 1; i >= 0; i--"
        header = f"for ({down if self.maybe(0.15) else up})"
        lines = ["#pragma gp offload", *block(header, body.lines + self.bystanders())]
        if self.repeats:
            changes = block("if (run == 1)", self.changes) if self.changes else []
            lines = block("for (int run = 0; run < 3; run++)", lines + changes)
        # Two iterations may miss each other by luck, where the compiler sees that longer loops conflict.
        return Case(self.data.function(lines), parallel=self.size > 2 and not body.may_stay, exits=self.exits)


GENERATOR = Generator(
    lambda seed: Writer(seed).case(), ("common.h",), may_refuse=True, offloads_parallel=True
)
