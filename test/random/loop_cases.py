"""Cases of one valid marked nest each, over all arithmetic types, control flow, reductions and dependences.

The answers are exact: sums of reals have small whole terms, so regrouping cannot change them. Dependences
here show in affine subscripts or in addresses; irregular_cases.py has those that depend on data.
"""

import random
from dataclasses import dataclass, replace

from expressions import (
    BYTE,
    DOUBLE,
    INT,
    INTEGERS,
    LONG,
    REALS,
    TYPES,
    UNSIGNED,
    UNSIGNED_LONG,
    Expressions,
    Value,
    any_value,
    cast,
    convertible,
    integer,
    small_integer,
)
from loop_data import EXTENTS, MAX_SHIFT, Counter, Data, linearised
from loop_shapes import Shapes, perfect_nest
from program import Case, Generator, block

MAX_NESTING = 2  # of branches and short loops


@dataclass(frozen=True)
class Scope:
    counters: tuple[Counter, ...] = ()
    leaves: tuple[Value, ...] = ()  # what may be read
    targets: tuple[Value, ...] = ()  # what belongs to this iteration, and may be written
    jumps: tuple[str, ...] = ()
    nesting: int = 0

    def reading(self, *values: Value) -> "Scope":
        return replace(self, leaves=self.leaves + values)

    def owning(self, *values: Value) -> "Scope":
        return replace(self.reading(*values), targets=self.targets + values)

    def inside_loop(self, *jumps: str) -> "Scope":
        """An inner loop leaves outer reals alone: it might be taken for a reduction, and be regrouped."""
        return replace(
            self, targets=tuple(target for target in self.targets if not target.type.real), jumps=jumps
        )


class Writer:
    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.random = random.Random(seed)
        self.data = Data(seed, self.random)
        self.expressions = Expressions(self.random)

    def value(self, scope: Scope) -> Value:
        return self.expressions.value(scope.leaves, 2)

    def condition(self, scope: Scope) -> str:
        return self.expressions.condition(scope.leaves).text

    # Statements that gather across iterations

    def sum(self, scope: Scope) -> list[str]:
        total = self.data.scalar(self.random.choice((*INTEGERS, *REALS, *REALS)), 3, "sum").text
        term = cast(small_integer(self.value(scope), 20), INT).text
        forms = ("{0} += {1};", "{0} -= {1};", "{0} = {0} + {1};", "{0} = {1} + {0};", "if ({1} > 3) {0}++;")
        return [self.random.choice(forms).format(total, term)]

    def fold(self, scope: Scope) -> list[str]:
        operator = self.random.choice(("*", "^", "|", "&", "&&", "||"))
        kind = self.random.choice((UNSIGNED, UNSIGNED_LONG) if operator == "*" else INTEGERS)
        total = self.data.scalar(kind, 0 if operator in ("|", "||") else 125, "fold").text
        if operator in ("&&", "||"):
            return [f"{total} = {total} {operator} {self.condition(scope)};"]
        term = integer(self.value(scope)).text
        return [f"{total} *= (unsigned){term} | 1;" if operator == "*" else f"{total} {operator}= {term};"]

    def extreme(self, scope: Scope) -> list[str]:
        kind = self.random.choice((*INTEGERS, *REALS, *REALS))
        best, candidate = self.data.scalar(kind, 1, "best").text, self.data.name("candidate")
        order = self.random.choice(("<", ">", "<=", ">="))
        better = f"{candidate} {order} {best}"
        form = self.random.randrange(4)
        if form == 0:
            where = self.data.scalar(LONG, -1, "where").text
            update = f"if ({better}) {{ {best} = {candidate}; {where} = {scope.counters[0].name}; }}"
        elif form == 1 and kind.real:
            # Adding zero removes a negative zero, for which fmin and fmax may give either answer.
            update = f"{best} = {self.random.choice(('fmin', 'fmax'))}({best}, {candidate} + 0.0);"
        elif form == 2:
            update = f"{best} = {better} ? {candidate} : {best};"
        else:
            update = f"if ({better}) {best} = {candidate};"
        return [f"{kind.name} {candidate} = {convertible(self.value(scope), kind).text};", update]

    def histogram(self, scope: Scope) -> list[str]:
        size = self.random.choice((1, 7, 300))
        bins = self.data.array(
            self.random.choice((INT, LONG, UNSIGNED, BYTE, *REALS)), size, "bins", exact=True
        )
        update = self.random.choice(("++", f" += {cast(small_integer(self.value(scope), 20), INT).text}"))
        return [f"{bins}[(unsigned){integer(self.value(scope)).text} % {size}]{update};"]

    # Control flow

    def branch(self, scope: Scope) -> list[str]:
        lines = block(f"if {self.condition(scope)}", self.statements(scope, 1, 2))
        return lines + (block("else", self.statements(scope, 1, 2)) if self.random.random() < 0.5 else [])

    def switch(self, scope: Scope) -> list[str]:
        lines = []
        for label in self.random.sample(("case 0:", "case 1:", "case -2:", "case 3:", "default:"), 3):
            lines += block(
                label, self.statements(scope, 1, 1), self.random.choice(("", " break;", " break;"))
            )
        return block(f"switch ((int)({integer(self.value(scope)).text} % 4))", lines)

    def short_loop(self, scope: Scope) -> list[str]:
        """At most four iterations."""
        step = self.data.name("step")
        bound = f"(int)({integer(self.value(scope)).text} & 3)"
        body = self.statements(scope.inside_loop("break;", "continue;").reading(Value(step, INT, 0, 5)), 1, 2)
        form = self.random.randrange(3)
        if form == 0:
            return block(f"for (int {step} = 0; {step} < {bound}; {step}++)", body)
        if form == 1:
            return [f"int {step} = 0;", *block(f"while ({step}++ < {bound})", body)]
        return [f"int {step} = 0;", *block("do", body, f" while (++{step} < {bound});")]

    # Values that later statements of the same block may use

    def local(self, scope: Scope) -> tuple[list[str], Scope]:
        kind, name = self.random.choice(TYPES), self.data.name("local")
        line = f"{kind.name} {name} = {convertible(self.value(scope), kind).text};"
        return [line], scope.owning(any_value(name, kind))

    def temporary(self, scope: Scope) -> tuple[list[str], Scope]:
        """Declared outside the loop, where its last value is printed."""
        variable = self.data.scalar(self.random.choice(TYPES), 1, "last")
        return [f"{variable.text} = {convertible(self.value(scope), variable.type).text};"], scope.owning(
            variable
        )

    def scratch_array(self, scope: Scope) -> tuple[list[str], Scope]:
        kind = self.random.choice(TYPES)
        if scope.nesting == 0 and self.random.random() < 0.5:
            name, lines = self.data.array(kind, 4, "scratch"), []
        else:
            name = self.data.name("scratch")
            lines = [f"{kind.name} {name}[4];"]
        value = convertible(self.value(scope.reading(Value("slot", INT, 0, 3))), kind)
        lines.append(f"for (int slot = 0; slot < 4; slot++) {name}[slot] = {value.text};")
        return lines, scope.reading(any_value(f"{name}[{scope.counters[-1].name} & 3]", kind))

    def call(self, scope: Scope) -> tuple[list[str], Scope]:
        """A new helper, with a result and an out-parameter."""
        first, second, kind = (self.random.choice(TYPES) for _ in range(3))
        inside = Scope(leaves=(any_value("x", first), any_value("y", second)))
        helper, answer, extra = (
            f"{self.data.name('helper')}_{self.seed}",
            self.data.name("r"),
            self.data.name("r"),
        )
        body = [
            f"*extra = {convertible(self.value(inside), kind).text};",
            f"if {self.condition(inside)} return {convertible(self.value(inside), kind).text};",
            f"return {convertible(self.value(inside), kind).text};",
        ]
        head = f"static {kind.name} {helper}({first.name} x, {second.name} y, {kind.name} *extra)"
        self.data.globals += block(head, body)
        arguments = ", ".join(convertible(self.value(scope), wanted).text for wanted in (first, second))
        line = f"{kind.name} {extra}, {answer} = {helper}({arguments}, &{extra});"
        return [line], scope.reading(any_value(answer, kind), any_value(extra, kind))

    def statement(self, scope: Scope) -> tuple[list[str], Scope]:
        chance = self.random
        roll = chance.random()
        if roll < 0.2 and scope.nesting < MAX_NESTING:
            compound = chance.choice((self.branch, self.branch, self.switch, self.short_loop))
            return compound(replace(scope, nesting=scope.nesting + 1)), scope
        if roll < 0.25 and scope.jumps:
            return [f"if {self.condition(scope)} {chance.choice(scope.jumps)}"], scope
        if 0.25 <= roll < 0.4:
            return chance.choice((self.sum, self.sum, self.fold, self.extreme, self.histogram))(scope), scope
        if roll < 0.65 or not scope.targets:
            return chance.choice((self.local, self.local, self.temporary, self.scratch_array, self.call))(
                scope
            )
        return [self.expressions.assignment(chance.choice(scope.targets), scope.leaves)], scope

    def statements(self, scope: Scope, least: int, most: int) -> list[str]:
        """The last one stores, so that the others are likely to matter."""
        lines = []
        targets = scope.targets
        for _ in range(self.random.randint(least, most)):
            more, scope = self.statement(scope)
            lines += more
        if targets:
            lines.append(self.expressions.assignment(self.random.choice(targets), scope.leaves[-5:]))
        return lines

    # Whole nests

    def counters(self, depth: int, plain: bool = False) -> list[Counter]:
        counters: list[Counter] = []
        for name in "ijk"[:depth]:
            counters.append(
                self.data.counter(name, EXTENTS[depth], counters[-1] if counters else None, plain)
            )
        return counters

    def with_inputs(self, scope: Scope) -> Scope:
        for _ in range(self.random.randint(1, 2)):
            scope = scope.reading(*self.data.inputs(scope.counters, scope.leaves))
        return scope

    def independent_nest(self, scope: Scope, counters: list[Counter]) -> list[str]:
        counter, *inner = counters
        scope = replace(scope.inside_loop("continue;"), counters=(*scope.counters, counter)).reading(
            counter.value()
        )
        if inner and self.random.random() < 0.6:
            return block(counter.header, self.independent_nest(scope, inner))
        scope = self.with_inputs(scope).owning(self.data.output(scope.counters))
        if not inner:
            return block(counter.header, self.statements(scope, 1, 5))
        body, scope = self.local(scope)
        return block(
            counter.header, body + self.independent_nest(scope, inner) + self.statements(scope, 0, 2)
        )

    def independent(self) -> list[str]:
        kind = self.random.choice(TYPES)
        parameter = self.data.scalar(kind, 6.5, "parameter")
        return self.independent_nest(
            Scope(leaves=(parameter,)), self.counters(self.random.choice((1, 1, 1, 2, 2, 3)))
        )

    def dependent(self) -> list[str]:
        """One statement that may read what another iteration writes."""
        chance = self.random
        counters = self.counters(chance.choice((1, 1, 2, 2, 3)), plain=chance.random() < 0.5)
        scope = self.with_inputs(Scope(tuple(counters), tuple(counter.value() for counter in counters)))
        kind = chance.choice((UNSIGNED, UNSIGNED_LONG, BYTE, DOUBLE))
        form = chance.choice(
            ("stencil", "stencil", "distance", "alias", "alias", "halves", "repeated", "scalar", "scan")
        )
        used = counters[1:] if form == "repeated" and len(counters) > 1 else counters
        own, *near = (
            linearised(used, [1 if centre else chance.randint(0, MAX_SHIFT) for _ in used], MAX_SHIFT)
            for centre in (True, False, False)
        )
        array = self.data.array(kind, 2 * own.size + 8, "carried")
        target = first = second = f"{array}[{own.text}]"
        distance = chance.choice((0, 0, 1, 2, 7, own.size))
        term = cast(small_integer(self.value(scope), 20), INT).text
        if form == "stencil":
            first, second = (f"{array}[{point.text}]" for point in near)
        elif form == "distance":
            first = second = f"{array}[{own.text} + {self.data.number(distance, 'distance')}]"
        elif form == "alias":
            self.data.before.append(f"{kind.name} *alias = {array} + unknown({distance});")
            first = second = f"alias[{own.text}]"
        elif form == "halves":
            target = f"{array}[2 * {own.text}]"
            first = second = f"{array}[2 * {near[0].text} + {chance.randint(0, 1)}]"
        elif form == "scalar":
            target = first = second = self.data.scalar(kind, 1, "state").text
        elif form == "scan":
            running = self.data.scalar(LONG, 1, "running").text
            return perfect_nest(counters, f"{running} += {term};", f"{target} = {running};")
        if form in ("distance", "alias") and chance.random() < 0.5:
            target, first, second = first, target, target
        mixed = f"0.25 * {first} + 0.5 * {second}" if kind.real else f"3u * {first} + 2u * {second}"
        return perfect_nest(counters, f"{target} = {mixed} + {term};")

    def case(self) -> Case:
        shapes = Shapes(self.data)
        families = ([self.independent], shapes.parallel(), [self.dependent], shapes.ordered())
        (family,) = self.random.choices(families, (45, 33, 10, 12))
        loop = self.random.choice(family)()
        return Case(self.data.function(["#pragma gp offload", *loop]), parallel=family in families[:2])


GENERATOR = Generator(
    lambda seed: Writer(seed).case(), ("common.h",), may_refuse=True, offloads_parallel=True
)
