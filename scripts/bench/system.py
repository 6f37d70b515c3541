"""Folders, child processes and the cache."""

import functools
import hashlib
import os
import pickle
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar, cast

ROOT = Path(__file__).resolve().parents[2]
CACHE = ROOT / "build-bench"
PROGRAM = ROOT / "build/hoarfrost"
T = TypeVar("T")


@dataclass
class Finished:
    seconds: float
    peak_bytes: int
    stdout: str
    stderr: str


class CommandError(Exception):
    pass


def note(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def install_tools(*packages: str, ospray: bool = False) -> None:
    subprocess.run([ROOT / "scripts/bench/setup.sh", *(["--ospray"] if ospray else []), *packages], check=True)
    CACHE.mkdir(exist_ok=True)


def run(command: Sequence[object], **environment: str) -> Finished:
    words = [str(word) for word in command]
    # GNU time, because a child forked from here would count this process's memory as its own.
    with tempfile.NamedTemporaryFile("r") as peak:
        start = time.perf_counter()
        result = subprocess.run(
            ["/usr/bin/time", "--format=%M", "--output", peak.name, *words],
            env=os.environ | environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
        )
        seconds = time.perf_counter() - start
        if result.returncode:
            raise CommandError(f"{' '.join(words)} failed:\n{result.stdout[-1500:]}{result.stderr[-3000:]}")
        return Finished(seconds, int(peak.read()) * 1024, result.stdout, result.stderr)


def scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(dir=CACHE, prefix="scratch-")


@functools.cache
def file_hash(*files: Path) -> str:
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:12]


def key_hash(key: object) -> str:
    return hashlib.sha256(repr(key).encode()).hexdigest()[:16]


def cached(key: object, compute: Callable[[], T], reuse: bool = True) -> T:
    """The result stored under `key`. Without `reuse` it is computed afresh, and stored for later."""
    file = CACHE / "results" / key_hash(key)
    if reuse and file.exists():
        return cast(T, pickle.loads(file.read_bytes()))
    result = compute()
    file.parent.mkdir(exist_ok=True)
    file.with_suffix(".part").write_bytes(pickle.dumps(result))
    file.with_suffix(".part").replace(file)
    return result


def hardware() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    name = next((line.split(":")[1].strip() for line in lines if line.startswith("model name")), platform.machine())
    return f"{len(os.sched_getaffinity(0))} cores of {name}"


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Markdown that also lines up in a terminal."""
    widths = [max(len(row[column]) for row in [header, *rows]) for column in range(len(header))]
    lines = [header, ["-" * width for width in widths], *rows]
    return "".join(f"| {' | '.join(map(str.ljust, line, widths))} |\n" for line in lines)
