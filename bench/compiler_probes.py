"""Measurements of the compiler, taken while building: the machine with the GPU may have no gpcc."""

import dataclasses
import json
import os
import shlex
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from building import Tools
from catalog import BENCH, COMPILER_PROBES, Failure, Figure

RUNS = 3
GROWTH = 10


def compile_once(command: list[str]) -> tuple[float, float]:
    """Returns the seconds, and the MiB of the largest process."""
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ), 0)
    if status:
        raise Failure(f"{shlex.join(command)} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def cost(compiler: list[str], source: Path, scratch: Path) -> tuple[float, float]:
    runs = [
        compile_once([*compiler, "-O2", "-c", str(source), "-o", str(scratch / "timed.o")])
        for _ in range(RUNS)
    ]
    return statistics.median(run[0] for run in runs), statistics.median(run[1] for run in runs)


def gpcc_command(tools: Tools) -> list[str]:
    return [tools.gpcc, f"--offload-arch={tools.gpu_arch}"]


def compile_time(tools: Tools, scratch: Path) -> list[Figure]:
    gpcc, _ = cost(gpcc_command(tools), BENCH / "probes/shallow_water.c", scratch)
    nvcc, _ = cost([tools.nvcc, f"-arch={tools.gpu_arch}"], BENCH / "probes/shallow_water.cu", scratch)
    return [
        Figure("compiling 200 lines with three marked loops: seconds", gpcc),
        Figure("the same, as a share of nvcc's time", gpcc / nvcc, at_most=0.5),
    ]


def marked_function(name: str, statements: list[str]) -> str:
    body = "".join(f"        {statement}\n" for statement in statements)
    return (
        f"void {name}(int n, const double *a, double *b)\n{{\n#pragma gp offload\n"
        f"    for (int i = 0; i < n; i++) {{\n{body}    }}\n}}\n"
    )


def many_loops(count: int) -> str:
    return "".join(marked_function(f"loop_{k}", [f"b[i] = a[i] + {k} * a[i + 1];"]) for k in range(count))


def many_statements(count: int) -> str:
    """The value passes through a local, because gcc's own time is not linear in stores that may alias."""
    steps = [f"value = 0.5 * value + {k} * a[i + {k % 17}];" for k in range(count)]
    return marked_function("loop", ["double value = 0;", *steps, "b[i] = value;"])


def compile_growth(tools: Tools, scratch: Path) -> list[Figure]:
    shapes: list[tuple[str, Callable[[int], str], int]] = [
        ("marked loops", many_loops, 50),
        ("statements in a loop", many_statements, 200),
    ]
    source = scratch / "grown.c"
    figures = []
    for what, write, least in shapes:
        costs = []
        for count in (least, GROWTH * least):
            source.write_text(write(count))
            seconds, memory = cost(gpcc_command(tools), source, scratch)
            costs.append((seconds, memory))
            figures.append(Figure(f"compiling {count} {what}: seconds", seconds))
            figures.append(Figure(f"compiling {count} {what}: MiB", memory))
        for measure, small, large in zip(("time", "memory"), *costs, strict=True):
            figures.append(
                Figure(f"growth of {measure} with {GROWTH} times the {what}", large / small, at_most=GROWTH)
            )
    return figures


PROBES = {"compile-time": compile_time, "compile-growth": compile_growth}


def run_compiler_probes(tools: Tools, folder: Path, names: list[str]) -> list[str]:
    """Leaves the figures in the folder, and returns the failures."""
    failures = []
    for name, probe in PROBES.items():
        if name not in names:
            continue
        saved = folder / f"{name}.json"
        saved.unlink(missing_ok=True)
        try:
            with tempfile.TemporaryDirectory() as scratch:
                figures = probe(tools, Path(scratch))
            saved.write_text(json.dumps([dataclasses.asdict(figure) for figure in figures]))
        except (Failure, OSError) as failure:
            failures.append(f"{name}: {failure}")
    return failures


def saved_figures(folder: Path, names: list[str]) -> list[Figure]:
    paths = [folder / f"{name}.json" for name in COMPILER_PROBES if name in names]
    return [Figure(**fields) for path in paths if path.exists() for fields in json.loads(path.read_text())]
