"""Nests with the shapes that get kernels of their own: tiles, teams, shared bins, wavefronts and scans.

Each varies what a recogniser might overlook: the order and direction of loops, the layout of arrays, guards,
and extra statements. Whatever may be regrouped sums small whole numbers, so that the answer is exact.
"""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod

from expressions import BYTE, DOUBLE, INT, LONG, REALS, UNSIGNED, UNSIGNED_LONG, Type
from loop_data import Counter, Data
from program import block

# Around the widths of warps, tiles and blocks, by the number of loops.
AWKWARD = {
    1: (0, 1, 31, 256, 1000, 2049, 5000, 20011),
    2: (1, 2, 15, 32, 33, 64, 100, 129, 259),
    3: (1, 3, 8, 17, 32, 33, 67),
}
SUMMABLE = (INT, LONG, UNSIGNED, *REALS, *REALS)
HALO = 2


@dataclass(frozen=True)
class Grid:
    """An array with any number of subscripts."""

    name: str
    pitches: tuple[str, ...]  # of all dimensions but the first; none if C does the subscripting
    member: str = ""

    def at(self, *subscripts: str) -> str:
        if not self.pitches:
            return self.name + "".join(f"[{subscript}]" for subscript in subscripts) + self.member
        offset = subscripts[0]
        for pitch, subscript in zip(self.pitches, subscripts[1:], strict=True):
            offset = f"({offset}) * {pitch} + {subscript}"
        return f"{self.name}[{offset}]{self.member}"

    def near(self, counters: Sequence[Counter], shifts: Sequence[int]) -> str:
        """In a grid with a halo."""
        return self.at(*(each.shifted(HALO + shift) for each, shift in zip(counters, shifts, strict=True)))


def perfect_nest(counters: Sequence[Counter], *statements: str) -> list[str]:
    lines = list(statements)
    for counter in reversed(counters):
        lines = block(counter.header, lines)
    return lines


class Shapes:
    def __init__(self, data: Data) -> None:
        self.data = data
        self.random: random.Random = data.random

    def maybe(self, likelihood: float = 0.3) -> bool:
        return self.random.random() < likelihood

    def counters(self, depth: int, may_lean: bool = True) -> list[Counter]:
        """With 'may_lean', a loop's bounds may follow the loop before it."""
        plain = self.maybe(0.6)
        counters: list[Counter] = []
        for name in "ijk"[:depth]:
            outer = counters[-1] if counters and may_lean else None
            counters.append(self.data.counter(name, AWKWARD[depth], outer, plain))
        return counters

    def grid(self, kind: Type, counters: Sequence[Counter], halo: int = 0, exact: bool = True) -> Grid:
        padding = 2 * halo + self.random.choice((0, 0, 0, 1))
        sizes = [counter.size + padding for counter in counters]
        pitches = tuple(f"({each.extent} + {padding})" if padding else each.extent for each in counters[1:])
        layout = self.random.choice(("flat", "flat", "flat", "records", "variable", "fixed", "pointers"))
        if layout == "records":
            return Grid(self.data.records(kind, prod(sizes), "grid", exact), pitches, ".field")
        flat = self.data.array(kind, prod(sizes), "grid", exact)
        if layout == "flat" or not pitches:
            return Grid(flat, pitches)
        name = self.data.name("rows")
        if layout == "pointers" and len(sizes) == 2:
            self.data.before.append(f"{kind.name} *{name}[{sizes[0]}];")
            self.data.fill(f"{name}[e]", sizes[0], f"{flat} + e * {sizes[1]}")
        else:
            lengths = "".join(f"[{length}]" for length in (pitches if layout == "variable" else sizes[1:]))
            self.data.before.append(f"{kind.name} (*{name}){lengths} = (void *){flat};")
        return Grid(name, ())

    def element(self, kind: Type, *counters: Counter, shuffled: bool = False) -> str:
        """Of a new array, which these counters index."""
        order = self.random.sample(counters, len(counters)) if shuffled else counters
        return self.grid(kind, order).at(*(counter.name for counter in order))

    def gathered(self, kind: Type, value: str, where: str) -> list[str]:
        """Sometimes, a reduction over the whole nest."""
        if not self.maybe():
            return []
        if self.maybe(0.5):
            return [f"{self.data.scalar(LONG, 0, 'total').text} += (long){value} % 100;"]
        best, place = self.data.scalar(kind, 0, "best").text, self.data.scalar(LONG, -1, "where").text
        order = self.random.choice((">", ">=", "<"))
        return [f"if ({value} {order} {best}) {{ {best} = {value}; {place} = {where}; }}"]

    def accumulate(self, kind: Type, target: str, term: str) -> str:
        forms = ["{0} += {1};"] * 4 + ["{0} -= {1};", "{0} = {1} + {0};", "if ({1} < {0}) {0} = {1};"]
        if not kind.signed:
            forms += ["{0} ^= {1};", "{0} = {0} * 3 + {1};"]  # the last holds its loop to its order
        return self.random.choice(forms).format(target, f"({term})")

    def matrix_product(self) -> list[str]:
        counters = self.counters(3)
        kind = self.random.choice(SUMMABLE)
        form = self.random.choice(("any order", "any order", "scalar", "hoisted"))
        row, column, inner = counters
        if form == "any order":
            row, column, inner = self.random.sample(counters, 3)
        elif form == "hoisted":
            row, inner, column = counters
        target, left, right = (
            self.element(kind, *pair, shuffled=self.maybe())
            for pair in ((row, column), (row, inner), (inner, column))
        )
        guard = f"if ({left} != 3) " if self.maybe(0.15) else ""
        if form == "any order":
            return perfect_nest(counters, guard + self.accumulate(kind, target, f"{left} * {right}"))
        if form == "hoisted":
            update = block(column.header, [f"{guard}{target} += held * {right};"])
            steps = block(inner.header, [f"{kind.name} held = {left};", *update])
            scaling = block(f"for (int k = 0; k < {column.extent}; k++)", [f"{target} *= 2;"])
            return block(row.header, (scaling if self.maybe(0.5) else []) + steps)
        steps = block(inner.header, [guard + self.accumulate(kind, "sum", f"{left} * {right}")])
        finish = self.random.choice((f"{target} = sum;", f"{target} = 2 * sum + 3 * {target};"))
        body = [f"{kind.name} sum = 0;", *steps, finish, *self.gathered(kind, "sum", column.name)]
        return perfect_nest((row, column), *body)

    def all_pairs(self) -> list[str]:
        own, other = self.counters(2)
        kind = self.random.choice(SUMMABLE)
        places = Grid(self.data.array(kind, max(own.size, other.size), "place", exact=True), ())
        here = self.random.choice(("here", places.at(own.name)))
        step = [f"{kind.name} gap = {places.at(other.name)} - {here};"]
        if self.maybe(0.5):
            step.append(
                self.random.choice(
                    ("if (i == j) continue;", "if (gap > 9) continue;", "if (gap == 17) break;")
                )
            )
        step.append(self.accumulate(kind, "force", f"gap * {self.element(kind, other)}"))
        step.append(self.accumulate(kind, "energy", "gap * gap"))
        stores = [
            f"{self.element(kind, own)} {self.random.choice(('=', '+='))} {name};"
            for name in ("force", "energy")
        ]
        start = f"{kind.name} here = {places.at(own.name)}, force = 0, energy = 1;"
        body = [start, *block(other.header, step), *stores, *self.gathered(kind, "force", own.name)]
        return block(own.header, body)

    def transpose(self) -> list[str]:
        counters = self.counters(self.random.choice((2, 2, 3)))
        kind = self.random.choice((BYTE, *SUMMABLE))
        target, source = (
            self.element(kind, *counters[::-1]),
            self.element(kind, *counters, shuffled=self.maybe()),
        )
        return perfect_nest(counters, f"{target} {self.random.choice(('=', '=', '+='))} {source};")

    def blend(self, kind: Type, grid: Grid, counters: Sequence[Counter]) -> str:
        """Of some neighbours. The weights of reals add up to less than 1."""
        radius = self.random.choice((1, 1, HALO))
        shifts = list(product(range(-radius, radius + 1), repeat=len(counters)))
        if self.maybe(0.5):
            shifts = [shift for shift in shifts if sum(map(bool, shift)) == 1]
        chosen = self.random.sample(shifts, min(len(shifts), self.random.randint(2, 8)))
        weights = ("0.1f", "0.125") if kind.real else ("3u", "5u")
        return " + ".join(f"{self.random.choice(weights)} * {grid.near(counters, shift)}" for shift in chosen)

    def in_time(self, lines: list[str]) -> list[str]:
        return block(
            f"for (int t = 0; t < {self.data.number(self.random.choice((1, 2, 5)), 'steps')}; t++)", lines
        )

    def stencil(self) -> list[str]:
        counters = self.counters(self.random.choice((1, 2, 2, 3)))
        kind = self.random.choice((UNSIGNED, BYTE, *REALS, *REALS))
        old, new = (self.grid(kind, counters, HALO, exact=False) for _ in range(2))
        centre = [0] * len(counters)
        guard = f"if ({counters[-1].name} % 7 != 3) " if self.maybe(0.15) else ""
        target = new.near(counters, centre)
        update = f"{guard}{target} = {self.blend(kind, old, counters)};"
        sweep = perfect_nest(counters, update, *self.gathered(kind, target, counters[0].name))
        if not self.maybe():
            return sweep
        back = f"{old.near(counters, centre)} = {self.blend(kind, new, counters)};"
        return self.in_time(sweep + perfect_nest(counters, back))

    def dense_rows(self) -> list[str]:
        row, column = self.counters(2)
        kind = self.random.choice(SUMMABLE)
        entry, result = self.element(kind, row, column, shuffled=self.maybe(0.2)), self.element(kind, row)
        total = self.random.choice(("total", "total", result))
        step = [self.accumulate(kind, total, f"{entry} * {self.element(kind, column)}")]
        before, after = [f"{kind.name} total = 0;"], [f"{result} += total;"]
        if self.maybe():
            before += [f"{kind.name} most = 0;", "int at = -1;"]
            step.append(f"if ({entry} {self.random.choice(('>', '>='))} most) {{ most = {entry}; at = j; }}")
            after.append(f"{self.element(INT, row)} = at;")
        if self.maybe():
            step.append(f"{self.element(kind, row, column)} = {entry} + 1;")
        if self.maybe():
            after += block(column.header, [f"{entry} -= {total};"])
        body = [*before, *block(column.header, step), *after, *self.gathered(kind, total, row.name)]
        return block(row.header, body)

    def sparse_rows(self) -> list[str]:
        """Compressed rows, of which some are empty and a few are long."""
        data = self.data
        row = data.counter("i", AWKWARD[2], None, self.maybe(0.7))
        kind, index = self.random.choice(SUMMABLE), self.random.choice((INT, INT, LONG, UNSIGNED))
        longest, width = self.random.choice((3, 9, 40, 150)), self.random.choice((1, 50, 3000))
        starts = data.storage(index.name, row.size + 1, "starts")
        data.fill(f"{starts}[e + 1]", row.size, f"{starts}[e] + scramble(e) % (e % 5 ? 4 : {longest + 1})")
        columns = data.storage(index.name, row.size * longest, "columns")
        data.fill(f"{columns}[e]", row.size * longest, f"scramble(e + 7) % {width}")
        value = f"{data.array(kind, row.size * longest, 'values', exact=True)}[k]"
        far, result = (
            f"{data.array(kind, width, 'vector', exact=True)}[{columns}[k]]",
            self.element(kind, row),
        )
        header = f"for ({index.name} k = {starts}[i]; k < {starts}[i + 1]; k++)"
        if self.maybe(0.2):
            return block(row.header, block(header, [f"{far} += {value} * {result};"]))
        total = self.random.choice(("total", "total", result))
        step = block(header, [self.accumulate(kind, total, f"{value} * {far}")])
        body = [f"{kind.name} total = 0;", *step, f"{result} += total;", *self.gathered(kind, result, "i")]
        return block(row.header, body)

    def histogram(self) -> list[str]:
        counters = self.counters(self.random.choice((1, 1, 2)))
        key = self.element(self.random.choice((BYTE, UNSIGNED)), *counters)
        body = [f"if ({key} % 3 == 0) continue;"] if self.maybe() else []
        for _ in range(self.random.choice((1, 1, 2))):
            kind = self.random.choice((BYTE, UNSIGNED_LONG, *SUMMABLE))
            size = self.random.choice((1, 10, 256, 5000, 70000))
            bins = self.data.array(kind, size, "bins", exact=True)
            place = f"{bins}[({key} * 2654435761u + {self.random.choice(('0u', '(unsigned)i'))}) % {size}]"
            weight = self.element(kind, *counters)
            updates = [f"{place}++;", f"{place} += {weight};", f"{place} -= 2;"]
            updates.append(
                f"if ({weight} > {place}) {place} = {weight};" if kind.real else f"{place} |= {weight};"
            )
            body.append(self.random.choice(updates))
        return perfect_nest(counters, *body)

    def wavefront(self) -> list[str]:
        """Updates in place, where every order but the original one gives another answer."""
        counters = self.counters(self.random.choice((2, 2, 2, 3)))
        kind = self.random.choice((UNSIGNED, BYTE, INT, *REALS, DOUBLE))
        table = self.grid(kind, counters, HALO, exact=kind == INT)
        rest = [0] * (len(counters) - 2)
        own, left, up, diagonal = (
            table.near(counters, (*rest, *pair)) for pair in product((0, -1), repeat=2)
        )
        if kind == INT:
            one, other = (self.element(BYTE, counter) for counter in counters[-2:])
            body = [
                f"int cost = {diagonal} + ({one} % 4 == {other} % 4 ? 2 : -1);",
                f"if ({up} - 1 > cost) cost = {up} - 1;",
                f"{own} = {left} - 1 > cost ? {left} - 1 : cost;",
            ]
        else:
            body = [f"{own} = {self.blend(kind, table, counters)} + {self.element(kind, counters[0])};"]
        sweep = perfect_nest(counters, *body, *self.gathered(kind, own, counters[-1].name))
        return self.in_time(sweep) if self.maybe() else sweep

    def prefix_sum(self) -> list[str]:
        (counter,) = self.counters(1)
        kind = self.random.choice((BYTE, UNSIGNED_LONG, *SUMMABLE))
        term = self.element(kind, counter)
        form = self.random.choice(("scalar", "scalar", "array", "in place", "compaction"))
        if form == "compaction":
            count = self.data.scalar(self.random.choice((INT, LONG, UNSIGNED)), 0, "count").text
            kept = self.data.array(kind, counter.size, "kept")
            return block(counter.header, [f"if ({term} > 3) {kept}[{count}++] = {term};"])
        if form == "scalar":
            running = self.data.scalar(kind, 2, "running").text
            guard = "if (i % 3) " if self.maybe(0.2) else ""
            body = [
                guard + self.accumulate(kind, running, term),
                f"{self.element(kind, counter)} = {running};",
            ]
            return block(counter.header, self.random.sample(body, 2))
        sums = self.grid(kind, [counter], HALO)
        own, before = (
            sums.near([counter], [shift]) for shift in (0, self.random.choice((-1, -1, -1, 1, -2)))
        )
        return block(
            counter.header, [f"{own} = {before} + {term};" if form == "array" else f"{own} += {before};"]
        )

    def parallel(self) -> list[Callable[[], list[str]]]:
        reusing = [self.matrix_product, self.matrix_product, self.all_pairs, self.transpose, self.stencil]
        return [*reusing, self.dense_rows, self.sparse_rows, self.histogram]

    def ordered(self) -> list[Callable[[], list[str]]]:
        return [self.wavefront, self.prefix_sum]
