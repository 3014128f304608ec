"""Marked loops that are costly to analyse.

costly.py NAME              prints one
costly.py --each GPCC FILE  checks that gpcc takes or clearly declines each, on a twentieth of its effort
"""

import os
import resource
import subprocess
import sys
from pathlib import Path

LOOP = "for (int i = 0; i < n; i++) "
NUMBERS = range(30)
CASES = {
    "deep-nest": "".join(f"for (int i{k} = 0; i{k} < n; i{k}++) " for k in range(100))
    + "a[i0] += a[n + i99];",
    "parentheses": LOOP + "a[i] = " + "(" * 900 + "i" + " + 1)" * 900 + ";",
    "call-tree": LOOP + "a[i] = twice_40(a[i]);",
    "smaller-call-tree": LOOP + "a[i] = twice_12(a[i]);",
    "initialiser": LOOP + "{ int t[] = {" + ", ".join(map(str, range(20000))) + "}; a[i] = t[i]; }",
    "parameters": LOOP + "{" + "".join(f"a[i + p{k}] += a[i + p{k - 1}];" for k in NUMBERS[1:]) + "}",
    "remainders": LOOP
    + "{ int j = i;"
    + "".join(f"j = j % {k + 5} + j / {k + 2};" for k in NUMBERS)
    + "a[j] = i; }",
    "else-if": LOOP + "".join(f"if (i == {k * k}) a[i] = {k}; else " for k in range(2000)) + ";",
}
MOST_KIBIBYTES = 2 << 20


def source(name: str) -> str:
    helpers = "static int twice_0(int x) { return x * x; } "
    for k in range(40):
        helpers += f"static int twice_{k + 1}(int x) {{ return twice_{k}(x) + twice_{k}(x + 1); }} "
    parameters = "".join(f", int p{k}" for k in NUMBERS)
    head = [helpers, f"void f(int n, int *a{parameters})", "{"]
    return "\n".join(
        [*head, "#pragma gp offload", f"    {LOOP}a[i] = 0;", "#pragma gp offload", CASES[name], "}\n"]
    )


def check_each(gpcc: str, path: Path) -> None:
    for name in CASES:
        path.write_text(source(name))
        command = [gpcc, "--emit-cuda", str(path)]
        done = subprocess.run(
            command, env=os.environ | {"GPCC_EFFORT": "0.05"}, capture_output=True, text=True
        )
        is_declined = done.returncode == 1 and ":6:1: error: cannot offload this loop" in done.stderr
        if done.returncode != 0 and not is_declined:
            sys.exit(f"{name}: status {done.returncode}: {done.stderr[:300]}")
        if resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss > MOST_KIBIBYTES:
            sys.exit(f"{name}: more than 2 GiB")


if __name__ == "__main__":
    if sys.argv[1] == "--each":
        check_each(sys.argv[2], Path(sys.argv[3]))
    else:
        print(source(sys.argv[1]))
