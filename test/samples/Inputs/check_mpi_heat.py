"""Compares two builds of the MPI sample, and bounds the bytes that each rank moves in a step."""

import argparse
import json
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

AGREE = runpy.run_path(str(Path(__file__).resolve().parents[2] / "tools/agree"))
MPIRUN = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--mca", "btl", "self,vader"]
MPIRUN += ["--mca", "oob_tcp_if_include", "lo"]
SIZE = 258
HALO_BYTES = 2 * SIZE * 8  # a strip sends two rows and receives two
# Both runs report once, so all that differs between them is the number of steps.
FEW_STEPS, MORE_STEPS = 10, 40


def run(program: Path, ranks: int, steps: int, device: str, folder: Path) -> str:
    """Each rank's profile goes to a folder of its own."""
    contexts = []
    for rank in range(ranks):
        (folder / str(rank)).mkdir(parents=True)
        settings = [f"GP_DEVICE={device}", f"GP_PROFILE={folder / str(rank) / 'profile.json'}"]
        contexts += [":", "-n", "1", "env", *settings, str(program), str(SIZE), str(steps)]
    return subprocess.run(
        [*MPIRUN, *contexts[1:]], stdout=subprocess.PIPE, text=True, check=True, timeout=600
    ).stdout


def bytes_moved(folder: Path) -> dict[str, int]:
    (path,) = folder.iterdir()
    profile = json.loads(path.read_text())
    if not profile["loops"] or any(loop["host_runs"] for loop in profile["loops"]):
        sys.exit(f"rank {folder.name} did not run its loops on the device")
    return {key: profile[key] for key in ("bytes_to_device", "bytes_to_host")}


def check(arguments: argparse.Namespace, ranks: int, scratch: Path) -> None:
    for steps in (FEW_STEPS, MORE_STEPS):
        expected = run(arguments.gcc_build, ranks, steps, arguments.device, scratch / f"gcc-{steps}")
        actual = run(arguments.gpcc_build, ranks, steps, arguments.device, scratch / str(steps))
        if not expected:
            sys.exit("the sample prints nothing")
        AGREE["compare_outputs"](expected, actual, exact=False)
    for rank in range(ranks):
        few, more = (bytes_moved(scratch / str(steps) / str(rank)) for steps in (FEW_STEPS, MORE_STEPS))
        for key in few:
            per_step = (more[key] - few[key]) / (MORE_STEPS - FEW_STEPS)
            print(f"rank {rank} of {ranks}: {key} grows by {per_step:.0f} a step")
            if per_step > 2 * HALO_BYTES:
                sys.exit(f"that is more than twice the halo's {HALO_BYTES} bytes")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gcc_build", type=Path)
    parser.add_argument("gpcc_build", type=Path)
    parser.add_argument("--device", required=True)
    parser.add_argument("--ranks", type=int, nargs="+", required=True)
    arguments = parser.parse_args()
    for ranks in arguments.ranks:
        with tempfile.TemporaryDirectory() as scratch:
            check(arguments, ranks, Path(scratch))


if __name__ == "__main__":
    main()
