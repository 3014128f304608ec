"""Random C expressions that are free of undefined behaviour and have one right answer.

Each value carries an interval that holds it. An operand that could overflow, divide by zero or fail to
convert is narrowed first. Reals stay finite, and only the functions that libm rounds exactly are called.
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass

REAL_LIMIT = 10**6  # no stored real is larger


@dataclass(frozen=True)
class Type:
    name: str
    bits: int
    signed: bool = True
    real: bool = False

    @property
    def low(self) -> int:
        return -self.high - (not self.real) if self.signed else 0

    @property
    def high(self) -> int:
        return REAL_LIMIT if self.real else (1 << (self.bits - self.signed)) - 1


BOOL = Type("_Bool", 1, signed=False)
INT, UNSIGNED = Type("int", 32), Type("unsigned", 32, signed=False)
LONG, UNSIGNED_LONG = Type("long", 64), Type("unsigned long", 64, signed=False)
FLOAT, DOUBLE = Type("float", 32, real=True), Type("double", 64, real=True)
BYTE = Type("unsigned char", 8, signed=False)
NARROW = (Type("signed char", 8), BYTE, Type("short", 16), Type("unsigned short", 16, signed=False))
WIDE = (
    INT,
    UNSIGNED,
    LONG,
    UNSIGNED_LONG,
    Type("long long", 64),
    Type("unsigned long long", 64, signed=False),
)
INTEGERS = (*NARROW, *WIDE)
REALS = (FLOAT, DOUBLE)
TYPES = (BOOL, *INTEGERS, INT, *REALS, *REALS)


@dataclass(frozen=True)
class Value:
    text: str
    type: Type
    low: int
    high: int

    @property
    def magnitude(self) -> int:
        return max(-self.low, self.high)


def any_value(text: str, kind: Type) -> Value:
    return Value(text, kind, kind.low, kind.high)


def common_type(one: Type, other: Type) -> Type:
    """The usual arithmetic conversions."""
    if one.real or other.real:
        return DOUBLE if DOUBLE in (one, other) else FLOAT
    promoted = [kind if kind.bits >= INT.bits else INT for kind in (one, other)]
    return max(promoted, key=lambda kind: (kind.bits, not kind.signed))


def result(text: str, kind: Type, low: int, high: int) -> Value:
    """An integer outside its type wraps round. A real may have been rounded away from zero."""
    if kind.real:
        return Value(text, kind, low - abs(low) // 2**20, high + abs(high) // 2**20)
    return Value(text, kind, low, high) if kind.low <= low and high <= kind.high else any_value(text, kind)


def narrowed(value: Value, limit: int) -> Value:
    """Something like the value, and no larger than the limit."""
    if value.magnitude <= limit:
        return value
    low = -limit if value.low < 0 else 0
    if value.type.real:
        return Value(f"fmod({value.text}, {limit})", DOUBLE, low, limit)
    return Value(f"({value.text} % {limit})", common_type(value.type, INT), low, limit)


def convertible(value: Value, kind: Type) -> Value:
    """Something like the value, that may be stored in the type."""
    if kind.real:
        return narrowed(value, REAL_LIMIT)
    if not value.type.real or kind == BOOL:
        return value
    if value.low < 0 and not kind.signed:
        value = Value(f"fabs({value.text})", DOUBLE, 0, value.magnitude)
    return narrowed(value, min(kind.high, REAL_LIMIT))


def cast(value: Value, kind: Type) -> Value:
    if not kind.real or value.type.real:
        value = convertible(value, kind)
    return result(f"(({kind.name}){value.text})", kind, value.low, value.high)


def integer(value: Value) -> Value:
    return cast(value, INT) if value.type.real else value


def small_integer(value: Value, limit: int) -> Value:
    return narrowed(integer(value), limit)


def arithmetic(operator: str, left: Value, right: Value) -> Value:
    kind = common_type(left.type, right.type)
    ends = [(a, b) for a in (left.low, left.high) for b in (right.low, right.high)]
    outcomes = [{"+": a + b, "-": a - b, "*": a * b}[operator] for a, b in ends]
    limit = 10**24 if kind.real else kind.high
    if kind.signed and max(map(abs, outcomes)) > limit:
        return arithmetic(operator, narrowed(left, 30011), narrowed(right, 30011))
    return result(f"({left.text} {operator} {right.text})", kind, min(outcomes), max(outcomes))


def quotient(operator: str, left: Value, right: Value) -> Value:
    """An integer divisor is odd, so never zero; a real one is at least 1."""
    if left.type.real and operator == "/":
        divisor = Value(f"(({left.type.name})fabs({right.text}) + 1)", left.type, 1, right.magnitude + 1)
    else:
        left = integer(left)
        divisor = Value(f"((int)({integer(right).text} & 126) * 2 - 101)", INT, -101, 151)
    kind = common_type(left.type, divisor.type)
    text = f"({left.text} {operator} {divisor.text})"
    if not kind.real and kind.signed and left.low == kind.low:
        return quotient(operator, narrowed(left, 10**9), right)
    return result(text, kind, -left.magnitude, left.magnitude)


def shift(operator: str, left: Value, right: Value) -> Value:
    left = integer(left)
    kind = common_type(left.type, INT)
    if operator == "<<" and kind.signed:
        kind = UNSIGNED if kind == INT else UNSIGNED_LONG
        left = cast(left, kind)
    return any_value(f"({left.text} {operator} ({integer(right).text} & {kind.bits - 1}))", kind)


def bitwise(operator: str, left: Value, right: Value) -> Value:
    left, right = integer(left), integer(right)
    return any_value(f"({left.text} {operator} {right.text})", common_type(left.type, right.type))


def truth(text: str) -> Value:
    return Value(f"({text})", INT, 0, 1)


class Expressions:
    def __init__(self, chance: random.Random) -> None:
        self.random = chance

    def constant(self) -> Value:
        number = self.random.choice((1, 2, 3, 7, 100, 255, self.random.randrange(70000)))
        return self.random.choice(
            (
                Value(f"{number}", INT, number, number),
                Value(f"(-{number})", INT, -number, -number),
                Value(f"{number}u", UNSIGNED, number, number),
                Value(f"{number << 24}l", LONG, number << 24, number << 24),
                Value(f"{number}.3f", FLOAT, number, number + 1),
                Value(f"{number}.7", DOUBLE, number, number + 1),
                Value("'a'", INT, 97, 97),
                Value("sizeof('a')", UNSIGNED_LONG, 4, 4),
            )
        )

    def unary(self, operand: Value) -> Value:
        choice = self.random.randrange(6)
        if choice == 0:
            operand = narrowed(operand, 10**9)
            return result(f"(-{operand.text})", common_type(operand.type, INT), -operand.high, -operand.low)
        if choice == 1:
            operand = integer(operand)
            return any_value(f"(~{operand.text})", common_type(operand.type, INT))
        if choice == 2:
            kind, suffix = self.random.choice(((FLOAT, "f"), (DOUBLE, "")))
            function = self.random.choice(("floor", "ceil", "trunc", "round", "rint", "fabs", "sqrt"))
            argument = f"fabs({operand.text})" if function == "sqrt" else operand.text
            return result(
                f"{function}{suffix}({argument})", kind, -operand.magnitude - 1, operand.magnitude + 1
            )
        if choice == 3:
            operand = small_integer(operand, 10**6)
            return Value(f"abs((int){operand.text})", INT, 0, operand.magnitude)
        return cast(operand, self.random.choice(TYPES))

    def condition(self, leaves: Sequence[Value], depth: int = 2) -> Value:
        chance = self.random
        choice = chance.randrange(6)
        if choice == 0 and depth:
            left, right = self.condition(leaves, depth - 1), self.condition(leaves, depth - 1)
            return truth(f"{left.text} {chance.choice(('&&', '||', '&& !'))} {right.text}")
        if choice < 3:
            return truth(f"{integer(chance.choice(leaves)).text} % {chance.randint(2, 5)} == 0")
        comparison = chance.choice(("<", "<=", ">", ">=", "<", ">", "==", "!="))
        return truth(f"{chance.choice(leaves).text} {comparison} {self.value(leaves, depth - 1).text}")

    def value(self, leaves: Sequence[Value], depth: int = 3) -> Value:
        chance = self.random
        if depth <= 0 or chance.random() < 0.15:
            return chance.choice(leaves) if chance.random() < 0.85 else self.constant()
        left = self.value(leaves, depth - 1)
        operator = chance.choice(
            [
                "+",
                "+",
                "+",
                "-",
                "-",
                "*",
                "*",
                "/",
                "%",
                "<<",
                ">>",
                "&",
                "|",
                "^",
                "?",
                "?",
                "unary",
                "unary",
                "unary",
                "unary",
                "test",
            ]
        )
        if operator == "unary":
            return self.unary(left)
        if operator == "test":
            return self.condition(leaves, depth - 1)
        right = self.value(leaves, depth - 1)
        if operator == "?":
            text = f"({self.condition(leaves, depth - 1).text} ? {left.text} : {right.text})"
            return result(
                text, common_type(left.type, right.type), min(left.low, right.low), max(left.high, right.high)
            )
        combine = {
            "/": quotient,
            "%": quotient,
            "<<": shift,
            ">>": shift,
            "&": bitwise,
            "|": bitwise,
            "^": bitwise,
        }
        return combine.get(operator, arithmetic)(operator, left, right)

    def assignment(self, target: Value, leaves: Sequence[Value]) -> str:
        """A plain or compound assignment that leaves the target within its type's interval."""
        chance = self.random
        value = self.value(leaves)
        kind = target.type
        if chance.random() < 0.6:
            return f"{target.text} = {convertible(value, kind).text};"
        if kind.real:
            return f"{target.text} /= fabs({narrowed(value, 9).text}) + 1;"
        if kind.signed and kind.bits >= INT.bits:
            return f"{target.text} {chance.choice('^|&')}= {integer(value).text};"
        if chance.random() < 0.2:
            return f"{target.text}{chance.choice(('++', '--'))};"
        return f"{target.text} {chance.choice('+-*^')}= {small_integer(value, 1000).text};"
