"""Spreads the functions of a generated program over several objects.

The text stays one file. Compiled with -DPART=N it gives one object, and with no such flag the whole program.
"""

import random
import re

PARTS = 5
MARKED_PARTS = (0, 3)  # the others have no pragma
ARCHIVED_PARTS = (3, 4)
FUNCTION = re.compile(r"^(?:static )?(\w[^;={}\n]*\))\s\{\n.*?^\}$", re.MULTILINE | re.DOTALL)
VARIABLE = re.compile(r"^static ([^=;\n]*?)( = [^;\n]*)?;$", re.MULTILINE)


def only_in(part: int, text: str) -> str:
    return f"#if !defined PART || PART == {part}\n{text}\n#endif"


def spread(text: str, seed: int) -> str:
    chance = random.Random(seed)

    def place_function(match: re.Match[str]) -> str:
        definition = match[0].removeprefix("static ")
        part = chance.choice(MARKED_PARTS if "#pragma gp" in definition else range(PARTS))
        return f"{match[1]};\n{only_in(part, definition)}"

    def place_variable(match: re.Match[str]) -> str:
        return f"extern {match[1]};\n{only_in(chance.randrange(PARTS), match[0].removeprefix('static '))}"

    return VARIABLE.sub(place_variable, FUNCTION.sub(place_function, text))
