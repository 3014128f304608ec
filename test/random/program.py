"""Joins generated cases into one C program, so that many share the cost of a compile."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

INPUTS = Path(__file__).resolve().parent / "Inputs"
EXIT_STATUSES = range(40, 60)  # a case may end its program with one of these


@dataclass(frozen=True)
class Case:
    """C text that follows from a seed alone, and defines case_SEED(void)."""

    lines: list[str]
    parallel: bool = True  # false if iterations may depend on each other, which is a good reason to refuse
    exits: bool = False  # if it is the only case that runs


@dataclass(frozen=True)
class Generator:
    make_case: Callable[[int], Case]
    headers: tuple[str, ...]  # in Inputs/; pasted in
    opaque_sources: tuple[str, ...] = ()  # in Inputs/; always compiled by gcc
    may_refuse: bool = False
    is_spread: bool = False  # whether three programs of four are spread over several objects
    offloads_parallel: bool = False  # whether the loops of a parallel case must all run on the device


@dataclass(frozen=True)
class Program:
    text: str
    cases: dict[int, Case]
    spans: dict[int, range]  # of line numbers

    def seed_at(self, line: int) -> int | None:
        return next((seed for seed, span in self.spans.items() if line in span), None)


def block(head: str, body: Sequence[str], tail: str = "") -> list[str]:
    indented = [line if line.startswith("#") else f"    {line}" for line in body]
    return [f"{head} {{".lstrip(), *indented, f"}}{tail}"]


def assemble(generator: Generator, seeds: Sequence[int]) -> Program:
    """The program runs all its cases, or the one whose seed is its argument."""
    lines = [line for header in generator.headers for line in (INPUTS / header).read_text().splitlines()]
    cases = {seed: generator.make_case(seed) for seed in seeds}
    spans = {}
    main = ["long chosen = argc > 1 ? atol(argv[1]) : -1;", "only_case = chosen >= 0;"]
    for seed, case in cases.items():
        first = len(lines) + 1
        lines += ["", *case.lines]
        spans[seed] = range(first, len(lines) + 1)
        is_last = "1" if seed == seeds[-1] else "chosen >= 0"
        call = [f'puts("case {seed}");', f"last_case = {is_last};", f"case_{seed}();"]
        main += block(f"if (chosen < 0 || chosen == {seed})", call)
    lines += ["", *block("int main(int argc, char **argv)", [*main, "return 0;"])]
    return Program("\n".join(lines) + "\n", cases, spans)
