#!/usr/bin/python3
"""Measures how well three long jobs use the cores, and the time in which only one of their threads could run."""

import contextlib
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from bench.options import common_parser, names_from
from bench.system import CACHE, ROOT, hardware, scratch, table

ASSETS = ROOT / "scenes/assets"
GROWTH = f"""frames: 1-16
render: {{size: [3840, 2160]}}
objects: [{{mesh: {ASSETS}/statue.glb, layers: [frost: {{progress: {{keys: {{1: 0, 16: 1}}}}}}]}}]
"""


def turntable(folder: Path) -> list[object]:
    return ["turntable", ASSETS / "statue.glb", "--frames", 300, "--size", "630x500", "-o", folder / "turn.gif"]


def shared(folder: Path) -> list[object]:
    (folder / "growth.yaml").write_text(GROWTH)
    return ["render", folder / "growth.yaml", "-o", folder / "##.png"]


def batch(folder: Path) -> list[object]:
    models = [shutil.copy(ASSETS / "rock.glb", folder / f"rock{number}.glb") for number in range(200)]
    return ["turntable", *models, "--frames", 12, "--size", "256x256", "-o", folder / "out/{name}.gif"]


JOBS = {"turntable": turntable, "4k": shared, "batch": batch}


def running_threads(process: str) -> int:
    """With those of its children, in which a batch tries its models."""
    count = 0
    with contextlib.suppress(OSError):  # it has just ended
        for task in Path("/proc", process, "task").iterdir():
            count += (task / "stat").read_text().rpartition(") ")[2].startswith("R")
            with contextlib.suppress(OSError):
                count += sum(map(running_threads, (task / "children").read_text().split()))
    return count


def watch(command: Sequence[object]) -> list[str]:
    process = subprocess.Popen([*map(str, command), "--progress", "none"], stdout=subprocess.DEVNULL)
    start = last = time.perf_counter()
    serial = 0.0
    while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
        time.sleep(0.02)
        is_serial = running_threads(str(process.pid)) <= 1
        now = time.perf_counter()
        serial += (now - last) * is_serial
        last = now
    _, status, usage = ended
    if status:
        raise SystemExit(f"{command[0]} {command[1]} failed")
    seconds, busy = last - start, usage.ru_utime + usage.ru_stime
    return [f"{seconds:.1f} s", f"{busy / seconds:.1f}", f"{serial / busy:.2%}", f"{usage.ru_maxrss / 976.6:.0f} MB"]


def main() -> None:
    parser = common_parser(__doc__)
    parser.add_argument("--jobs", type=names_from(JOBS), default=",".join(JOBS), help="which to run")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)), help="at most the cores")
    options = parser.parse_args()
    CACHE.mkdir(exist_ok=True)
    rows = []
    for name in options.jobs:
        with scratch() as folder:
            command = [options.program.resolve(), *JOBS[name](Path(folder)), "--threads", options.threads]
            rows.append([name, *watch(command)])
    header = ["Job", "Time", "Cores busy", "Serial time over CPU time", "Peak memory"]
    print(f"{options.threads} threads on {hardware()}\n\n{table(header, rows)}")


if __name__ == "__main__":
    main()
