"""Writes the results as a Markdown table, as JSON and as a plot."""

import dataclasses
import importlib.util
import json
import sys
from pathlib import Path

from catalog import SIDES, Figure
from comparing import RATIOS, columns_of, targets
from measuring import Results

TIME_COLUMNS = (*SIDES, "floor", "gpcc kernels", "baseline kernels")


def markdown(header: list[str], rows: list[list[str]]) -> list[str]:
    cells = [header, ["---"] * len(header), *rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["| " + " | ".join(map(str.ljust, line, widths)) + " |" for line in cells]


def workload_table(results: Results) -> list[str]:
    values = [columns_of(row, results) for row in results.rows]
    ratios = [f"{above} / {below}" for above, below in RATIOS]
    columns = [name for name in (*TIME_COLUMNS, *ratios) if any(name in found for found in values)]
    rows = []
    for row, found in zip(results.rows, values, strict=True):
        cells = {side: "timed out" for side in row.too_slow}
        cells |= {
            column: format(value, ".2f" if column in ratios else ".4f") for column, value in found.items()
        }
        rows.append([row.name, *(cells.get(column, "") for column in columns)])
    return markdown(["workload", *columns], rows)


def verdict(figure: Figure) -> list[str]:
    if figure.at_least is not None:
        return [f"at least {figure.at_least:g}", "met" if figure.value >= figure.at_least else "MISSED"]
    if figure.at_most is not None:
        return [f"at most {figure.at_most:g}", "met" if figure.value <= figure.at_most else "MISSED"]
    return ["", ""]


def describe(results: Results) -> str:
    timed = "whole processes" if results.whole_process else "from host memory to host memory"
    lines = [f"Median seconds at {results.size} size, {timed}, with {results.cores} host cores."]
    if link := results.link:
        lines.append(
            f"{link['card']}; pinned copies {link['up'] / 1e9:.1f} GB/s up, {link['down'] / 1e9:.1f} down."
        )
    if results.rows:
        lines += ["", *workload_table(results)]
    if figures := targets(results) + results.figures:
        rows = [[figure.what, f"{figure.value:.4g}", *verdict(figure)] for figure in figures]
        lines += ["", *markdown(["figure", "value", "target", ""], rows)]
    lines += [f"\nFAILED {failure}" for failure in results.failures]
    return "\n".join(lines) + "\n"


def plot(results: Results, path: Path) -> None:
    import matplotlib.figure  # only the plot needs it

    values = [columns_of(row, results) for row in results.rows]
    series = [name for name in (*SIDES, "floor") if any(name in found for found in values)]
    figure = matplotlib.figure.Figure(
        figsize=(9, 1.5 + 0.16 * len(values) * (len(series) + 1)), layout="constrained"
    )
    axes = figure.subplots()
    thickness = 1 / (len(series) + 1)
    for place, name in enumerate(series):
        offset = (place - (len(series) - 1) / 2) * thickness
        bars = {index + offset: found[name] for index, found in enumerate(values) if name in found}
        axes.barh(list(bars), list(bars.values()), thickness, label=name, log=True)
    axes.set_yticks(range(len(values)), [row.name for row in results.rows])
    axes.invert_yaxis()
    axes.set_xlabel("seconds (shorter is better)")
    axes.set_title(results.link["card"] if results.link else f"{results.cores} host cores")
    figure.legend(loc="outside right upper")
    figure.savefig(path, dpi=120)


def write_report(results: Results, folder: Path) -> None:
    text = describe(results)
    print(text, end="", flush=True)
    folder.mkdir(parents=True, exist_ok=True)
    stem = f"{results.size}-processes" if results.whole_process else results.size
    (folder / f"{stem}.md").write_text(text)
    (folder / f"{stem}.json").write_text(json.dumps(dataclasses.asdict(results), indent=1))
    if not importlib.util.find_spec("matplotlib"):
        print("bench/run: no plot, because matplotlib is not installed", file=sys.stderr)
    elif any(row.seconds for row in results.rows):
        plot(results, folder / f"{stem}.png")
