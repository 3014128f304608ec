"""The surroundings of a generated loop: its counters, its arrays and the subscripts that fit them."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from expressions import INT, LONG, TYPES, UNSIGNED, UNSIGNED_LONG, Type, Value, any_value, integer
from program import block

EXTENTS = {
    1: (0, 1, 2, 31, 33, 100, 257, 1000, 1025),
    2: (1, 3, 17, 33, 40, 65),
    3: (2, 5, 9, 17),
}  # by depth
MAX_SHIFT = 2
MAX_STACK_ELEMENTS = 30000


@dataclass(frozen=True)
class Counter:
    """It stays within [least, extent). The extent's value is 'size'."""

    name: str
    type: Type
    least: int
    extent: str
    size: int
    header: str

    def value(self) -> Value:
        return Value(self.name, self.type, 0, self.size)

    def shifted(self, shift: int) -> str:
        """Within [0, extent + shift)."""
        shift -= self.least
        return f"({self.name} {'+' if shift > 0 else '-'} {abs(shift)})" if shift else self.name


@dataclass(frozen=True)
class Subscript:
    text: str
    size: int  # the array needs this many elements


def linearised(counters: Sequence[Counter], shifts: Sequence[int], padding: int) -> Subscript:
    """Different for each iteration. No shift may exceed the padding."""
    text, size = counters[0].shifted(shifts[0]), counters[0].size + padding
    for counter, shift in zip(counters[1:], shifts[1:], strict=True):
        pitch = f"({counter.extent} + {padding})" if padding else counter.extent
        text = f"({text} * {pitch} + {counter.shifted(shift)})"
        size *= counter.size + padding
    return Subscript(text, size)


class Data:
    """Collects the lines that go before the case, before its loop and after it."""

    def __init__(self, seed: int, chance: random.Random) -> None:
        self.seed = seed
        self.random = chance
        self.names = 0
        self.globals: list[str] = []
        self.before: list[str] = []
        self.after: list[str] = []
        self.on_stack: set[str] = set()

    def name(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def function(self, loop: Sequence[str]) -> list[str]:
        """The whole text of the case."""
        return self.globals + block(f"static void case_{self.seed}(void)", [*self.before, *loop, *self.after])

    def scalar(self, kind: Type, start: object, stem: str) -> Value:
        """A local or global that is printed after the loop."""
        name = self.name(stem)
        if self.random.random() < 0.2:
            name += f"_{self.seed}"
            self.globals.append(f"static {kind.name} {name} = {start};")
        else:
            self.before.append(f"{kind.name} {name} = {start};")
        conversion, printed = ("%a", "double") if kind.real else ("%lld", "long long")
        self.after.append(f'printf("{name} {conversion}\\n", ({printed}){name});')
        return any_value(name, kind)

    def number(self, value: int, stem: str) -> str:
        """A constant, or a variable whose value the compiler cannot know."""
        if self.random.random() < 0.25:
            return str(value)
        name = self.name(stem)
        self.before.append(f"int {name} = unknown({value});")
        return name

    def counter(self, name: str, sizes: Sequence[int], outer: Counter | None, plain: bool) -> Counter:
        chance = self.random
        kind = INT if plain else chance.choice((INT, INT, INT, LONG, UNSIGNED, UNSIGNED_LONG))
        if outer and not plain and chance.random() < 0.2:
            kind, extent, size, least = outer.type, outer.extent, outer.size, 0
            forms = [f"0; {name} <= {outer.name}; {name}++", f"{outer.name} + 1; {name} < {extent}; {name}++"]
        else:
            size = chance.choice(sizes)
            extent, least = self.number(size, "n"), min(size, chance.choice((0, 0, 1)))
            forms = [f"{least}; {name} < {extent}; {name}++"] * 4
            if not plain:
                forms += [
                    f"{least}; {extent} > {name}; ++{name}",
                    f"{least}; {name} != {extent}; {name} += 1",
                ]
                forms += [f"{least}; {name} < {extent}; {name} = {name} + {chance.randint(2, 5)}"]
            if not plain and kind.signed:
                forms += [
                    f"{least}; {name} <= {extent} - 1; {name}++",
                    f"{extent} - 1; {name} >= {least}; {name}--",
                ]
                forms += [f"{extent} - 1; {name} > {least}; {name} -= {chance.randint(1, 3)}"]
        declared = f"{kind.name} "
        if chance.random() < 0.25:
            self.before.append(f"{declared}{name} = 77;")
            self.after.append(f'printf("{name} %ld\\n", (long){name});')
            declared = ""
        return Counter(name, kind, least, extent, size, f"for ({declared}{name} = {chance.choice(forms)})")

    def storage(self, element: str, size: int, stem: str) -> str:
        """A zeroed array on the heap, on the stack or in a global, which is printed after the loop."""
        name, size = self.name(stem), max(size, 1)
        place = self.random.choice(("heap", "heap", "stack", "global"))
        if place == "stack" and size > MAX_STACK_ELEMENTS:
            place = "heap"
        if place == "global":
            name += f"_{self.seed}"
            self.globals.append(f"static {element} {name}[{size}];")
        elif place == "stack":
            self.on_stack.add(name)
            self.before += [f"{element} {name}[{size}];", f"memset({name}, 0, sizeof {name});"]
        else:
            self.before.append(f"{element} *{name} = calloc({size}, sizeof *{name});")
        self.after.append(f'print_bytes("{name}", {name}, {size} * sizeof *{name});')
        if place == "heap":
            self.after.append(f"free({name});")
        return name

    def fill(self, element: str, size: int, value: str) -> None:
        """Both texts are in terms of the index e."""
        self.before.append(f"for (int e = 0; e < {size}; e++) {element} = {value};")

    def noise(self, kind: Type, exact: bool = False) -> str:
        """Exact reals are whole numbers, small enough that sums of their products need no rounding."""
        bits = f"scramble(e + {self.random.randrange(10**6)})"
        if exact:
            return f"(int)({bits} % 41) - 20"
        if kind.real:
            return f"((int)({bits} % 2001) - 1000) / 7.0"
        return f"{bits} & 1" if kind.bits == 1 else self.random.choice((bits, f"(int)({bits} % 201) - 100"))

    def array(self, kind: Type, size: int, stem: str, exact: bool = False) -> str:
        name = self.storage(kind.name, size, stem)
        self.fill(f"{name}[e]", size, self.noise(kind, exact))
        return name

    def records(self, kind: Type, size: int, stem: str, exact: bool = False) -> str:
        """An array of structs, whose member 'field' has the type."""
        record = f"struct {self.name('record')}_{self.seed}"
        self.globals.append(f"{record} {{ char tag; {kind.name} field; short rest[2]; }};")
        name = self.storage(record, size, stem)
        self.fill(f"{name}[e].field", size, self.noise(kind, exact))
        return name

    def element(self, subscript: Subscript, stem: str) -> Value:
        """An element of a new array, spelled in one of the ways that C allows."""
        kind = self.random.choice(TYPES)
        form = self.random.randrange(10)
        if form == 0:
            return any_value(f"{self.records(kind, subscript.size, stem)}[{subscript.text}].field", kind)
        name = self.array(kind, subscript.size, stem)
        if form == 1:
            return any_value(f"(*({name} + ({subscript.text})))", kind)
        if form == 2:
            holder = self.name("holder")
            self.before.append(f"struct {{ int count; {kind.name} *data; }} {holder} = {{0, {name}}};")
            return any_value(f"{holder}.data[{subscript.text}]", kind)
        return any_value(f"{name}[{subscript.text}]", kind)

    def matrix_element(self, row: Counter, column: Counter, stem: str) -> Value:
        """Two subscripts, through a variable-length array or through row pointers."""
        kind = self.random.choice(TYPES)
        flat, name = self.array(kind, row.size * column.size, stem), self.name("matrix")
        if self.random.random() < 0.6:
            self.before.append(f"{kind.name} (*{name})[{column.extent}] = (void *){flat};")
        else:
            self.before.append(f"{kind.name} *{name}[{row.size}];")
            self.fill(f"{name}[e]", row.size, f"{flat} + e * {column.size}")
        return any_value(f"{name}[{row.name}][{column.name}]", kind)

    def own_subscript(self, counters: Sequence[Counter]) -> Subscript:
        """No two iterations share an element."""
        chance = self.random
        padding = chance.choice((0, 0, MAX_SHIFT))
        order = chance.sample(counters, len(counters))
        base = linearised(order, [chance.randint(0, padding) for _ in order], padding)
        form = chance.randrange(10)
        if form == 0:
            return Subscript(f"2 * {base.text} + 1", 2 * base.size)
        if form == 1:
            return Subscript(f"{base.size - 1} - {base.text}", base.size)
        if form == 2:
            return Subscript(f"{base.text} * {self.number(3, 'stride')}", 3 * base.size)
        if form == 3 and base.size:
            permutation = self.storage("int", base.size, "order")
            self.fill(
                f"{permutation}[e]", base.size, f"(e * 100003l + 5) % {base.size}"
            )  # a prime above any size
            return Subscript(f"{permutation}[{base.text}]", base.size)
        return base

    def output(self, counters: Sequence[Counter]) -> Value:
        if len(counters) == 2 and self.random.random() < 0.3:
            row, column = self.random.sample(counters, 2)
            return self.matrix_element(row, column, "out")
        return self.element(self.own_subscript(counters), "out")

    def inputs(self, counters: Sequence[Counter], leaves: Sequence[Value]) -> list[Value]:
        """Elements of a new array that the loop only reads."""
        chance = self.random
        one, other = chance.choice(counters), chance.choice(counters)
        form = chance.randrange(8)
        if form < 2:
            kind = chance.choice(TYPES)
            points = [
                linearised(counters, [chance.randint(0, MAX_SHIFT) for _ in counters], MAX_SHIFT)
                for _ in "abc"
            ]
            name = self.array(kind, points[0].size, "stencil")
            return [any_value(f"{name}[{point.text}]", kind) for point in points]
        if form == 2:
            kind = chance.choice(TYPES)
            guarded = (
                f"({one.name} > 0 ? {self.array(kind, one.size, 'guarded')}[{one.name} - 1] : ({kind.name})1)"
            )
            return [any_value(guarded, kind)]
        if form < 5:
            return [
                self.element(
                    self.own_subscript(chance.sample(counters, chance.randint(1, len(counters)))), "in"
                )
            ]
        shapes = (
            Subscript(f"{one.name} + {other.name}", one.size + other.size),
            Subscript(f"{one.name} / 3", one.size // 3 + 1),
            Subscript(f"({one.name} + 1) % {one.extent}", one.size) if one.size else Subscript("0", 1),
            Subscript(f"{one.name} * {other.name} % 53", 53),
            Subscript(f"(unsigned){integer(chance.choice(leaves)).text} % 29", 29),
            Subscript("2", 3),
        )
        return [self.element(chance.choice(shapes), "in")]
