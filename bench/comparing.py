"""Sets the sides' times against each other, and against the project's targets."""

import math
import statistics

from catalog import SIDES, Figure
from measuring import Results, Row

MIB = 2**20

# The quotients worth a column, as (numerator, denominator).
RATIOS = (
    ("cuda", "gpcc"),
    ("gpcc", "pinned"),
    ("gpcc", "floor"),
    ("gpcc kernels", "baseline kernels"),
    ("auto", "allowance"),
    ("host", "openmp"),
)


def allowance(seconds: dict[str, float], start_up: float) -> float:
    """The longest that a whole process may take under GP_DEVICE=auto."""
    gpu, host = seconds["gpcc"], seconds.get("host", math.inf)
    if "serial" in seconds and seconds["serial"] < min(gpu, host):
        return 1.1 * seconds["serial"] + 0.002
    return 1.25 * gpu + start_up if gpu < host else 1.25 * host


def columns_of(row: Row, results: Results) -> dict[str, float]:
    """The row's times and ratios, by column."""
    found = dict(row.seconds)
    if row.floor:
        found["floor"] = row.floor
    if "gpcc" in row.kernel_seconds:
        found["gpcc kernels"] = row.kernel_seconds["gpcc"]
    if baselines := [time for side, time in row.kernel_seconds.items() if SIDES[side].build == "baseline"]:
        found["baseline kernels"] = min(baselines)
    has_tried_host = "host" in found or "host" in row.too_slow
    if results.whole_process and results.link and "gpcc" in found and has_tried_host:
        found["allowance"] = allowance(row.seconds, results.link["start_up"])
    for above, below in RATIOS:
        if found.get(above) and found.get(below):
            found[f"{above} / {below}"] = found[above] / found[below]
    return found


def memory_targets(rows: list[Row]) -> list[Figure]:
    """A workload's data is what its baseline allocates."""
    pinned = [
        profile["peak_pinned_bytes"]
        for row in rows
        for profile in row.profiles
        if "peak_pinned_bytes" in profile
    ]
    excess = [
        profile["peak_device_bytes"] - 1.1 * row.runs["cuda"][0]["data_bytes"]
        for row in rows
        for profile in row.profiles
        if "cuda" in row.runs
    ]
    measured = {
        "most pinned memory, MiB": pinned,
        "most device memory beyond 1.1 times the data, MiB": excess,
    }
    return [Figure(what, max(sizes) / MIB, at_most=256) for what, sizes in measured.items() if sizes]


def targets(results: Results) -> list[Figure]:
    """The figures that follow from the workloads and sides that were measured."""
    values = {row.name: columns_of(row, results) for row in results.rows}
    averaged = [values[row.name] for row in results.rows if row.in_mean]
    figures = []

    def mean(ratio: str, **target: float) -> None:
        if found := [columns[ratio] for columns in averaged if ratio in columns]:
            figures.append(
                Figure(f"{ratio}, geometric mean of {len(found)}", statistics.geometric_mean(found), **target)
            )

    def worst(ratio: str, **target: float) -> None:
        if found := [columns[ratio] for columns in averaged if ratio in columns]:
            figures.append(
                Figure(f"{ratio}, worst", min(found) if "at_least" in target else max(found), **target)
            )

    def single(name: str, ratio: str, **target: float) -> None:
        if ratio in values.get(name, {}):
            figures.append(Figure(f"{ratio}, {name}", values[name][ratio], **target))

    worst("auto / allowance", at_most=1)
    if results.whole_process or results.size != "full":
        return figures
    mean("cuda / gpcc", at_least=2)
    worst("cuda / gpcc", at_least=0.9)
    single("elementwise-product", "cuda / gpcc", at_least=3)
    for name in ("mandelbrot", "heat-2d", "conjugate-gradients"):
        single(name, "cuda / gpcc", at_least=1)
    mean("gpcc / pinned", at_most=1.1)
    mean("gpcc / floor", at_most=1.5)
    worst("gpcc kernels / baseline kernels", at_most=1.25)
    single("sparse-product", "gpcc kernels / baseline kernels", at_most=1.15)
    worst("host / openmp", at_most=1.1)
    return figures + memory_targets(results.rows)
