"""Cases in which marked loops follow each other closely, so that many of them can be fused or run ahead.

All arithmetic is unsigned. Pointers may be equal or overlap, and bounds may differ.
"""

import random

from program import Case, Generator, block

# In these templates, a and b are different pointers, s and t different scalars, and {each} a loop's header.
MARKED_LOOPS = (
    "{each} {a}[i] = {b}[i] + {s};",
    "{each} {a}[i] += {b}[i] * {s} + {t};",
    "{each} {a}[i] ^= {b}[i + 1];",
    "{each} {a}[i] += {b}[3];",
    "{each} {s} += {a}[i] ^ {t};",
    "{each} {s} *= {a}[i] | 1;",
    "{each} {s} ^= {a}[i];",
    "{each} if ({a}[i] > {s}) {s} = {a}[i];",
    "{each} if ({a}[i] % 64 >= {s}) {{ {s} = {a}[i] % 64; {t} = i; }}",
    "{each} {{ {s} = {a}[i] * 3; {b}[i] += {s}; }}",
    "{each} if ({a}[i] % 4 == 1) {s} = i;",
    "{each} {{ if ({a}[i] & 1) continue; {b}[i] -= {t}; }}",
    "{each} if ({s} & 2) {a}[i] = i;",
    "{each} {a}[i] = {b}[({s} + i) % 300];",
    "{each} {{ unsigned sum = 0; for (j = 0; j < 40; j++) sum += {b}[j] ^ i; {a}[i] = sum; }}",
    "for (i = 0; i < 9; i++) for (j = 0; j < 33; j++) {a}[i * 34 + j] += {b}[i * 34 + j] + {s};",
    "for (i = 0; i < 9; i++) for (j = 0; j < 33; j++) {a}[i * 34 + j] = {b}[i * 34 + j + 1];",
    "for (i = 0; i < 9; i++) for (j = 0; j < 33; j++) {s} += {a}[i * 34 + j];",
)
HEADERS = (
    *["for (int i = 0; i < n; i++)"] * 5,
    *["for (i = 0; i < n; i++)"] * 3,
    "for (int i = 0; i < m; i++)",
    "for (int i = 1; i < n; i++)",
    "for (int i = 0; i < n; i += 2)",
    "for (int i = 0; i < (int)({t} % 200); i++)",
)
CALLS = (
    "{s} = dot(n, {a}, {b});",
    "{s} += {t} * dot(m, {a}, {a});",
    "{{ unsigned own = dot(n, {a}, {b}), twice = 2 * own; {s} -= twice; }}",
    "add_scaled(n, {s}, {a}, {b});",
    "add_scaled(n, dot(n, {a}, {a}), {a}, {b});",
    "{s} = project(n, {a}, {b});",
    "{s} = {t} & 1 ? dot(n, {a}, {b}) : 5;",
    "{a}[1] = dot(n, {a}, {b});",
)
BETWEEN = (
    "{s} = 0;",
    "{s} = 0;",
    "{s} = {t} / 3 + 1;",
    "{s}++;",
    "{s} += bias;",
    "{s} += i + j;",
    "{s} += {a}[5];",
    "{s} += poke({a});",
    "{{ unsigned *spare = {a}; {a} = {b}; {b} = spare; }}",
    "{{ unsigned {s} = {t} + 1; {t} = {s} * 5; }}",
    "m = n;",
    "if ({s} % 8 == 1) continue;",
)
SIZES = (0, 1, 31, 100, 257, 300)
THIRD_POINTERS = ("third", "third", "third", "third", "first", "first + 1", "second + 50")


def statement(rng: random.Random) -> list[str]:
    templates = rng.choices([MARKED_LOOPS, CALLS, BETWEEN], weights=[6, 2, 2])[0]
    a, b = rng.sample("pqr", 2)
    s, t = rng.sample("uvw", 2)
    text = rng.choice(templates).format(a=a, b=b, s=s, t=t, each=rng.choice(HEADERS).format(t=t))
    return ["#pragma gp offload", text] if templates is MARKED_LOOPS else [text]


def make_case(seed: int) -> Case:
    rng = random.Random(seed)
    size = rng.choice(SIZES)
    steps = [line for _ in range(rng.randint(3, 7)) for line in statement(rng)]
    work = [
        "unsigned u = 1, v = 20, w = 300;",
        "int i = 0, j = 0;",
        *block("for (int step = 0; step < 3; step++)", steps),
        f'printf("%u %u\\n", u, {rng.choice(["v", "v + w", "w + i"])});',
    ]
    case = [
        f"unsigned *first = filled({seed}), *second = filled(1), *third = filled(2);",
        f"work_{seed}({size}, {rng.choice([size, size, 77])}, first, second, {rng.choice(THIRD_POINTERS)});",
        "show(first), show(second), show(third);",
    ]
    head = f"static void work_{seed}(int n, int m, unsigned *p, unsigned *q, unsigned *r)"
    return Case([*block(head, work), "", *block(f"static void case_{seed}(void)", case)], parallel=False)


GENERATOR = Generator(make_case, ("series.h",), may_refuse=True)
