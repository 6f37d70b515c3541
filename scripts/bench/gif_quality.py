#!/usr/bin/python3
"""Compare the error of hoarfrost's GIF with ffmpeg's palettegen and paletteuse under one byte limit.

    scripts/bench/gif_quality.py 'out/crate/crate.####.png' 3000000 build/hoarfrost

ffmpeg gets the most colours that fit, with each kind of dither. Errors are root mean squares in 8-bit sRGB levels
over the whole film: pixel by pixel, and after a 3x3 blur, which forgives dither as the eye does.
Exits with 1 unless hoarfrost's errors are the lowest.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import numpy.typing as npt

Film = npt.NDArray[np.uint8]
DITHERS = ("sierra2_4a", "bayer", "none")  # the first is ffmpeg's default
FFMPEG = ("ffmpeg", "-v", "error", "-y")


@dataclass
class Result:
    name: str
    size: int
    seconds: float
    error: float
    blurred_error: float


def frame_files(pattern: Path) -> list[Path]:
    before, after = re.split(r"#+|%\d*d|\$F\d*", pattern.name)
    name = re.compile(re.escape(before) + r"(-?\d+)" + re.escape(after))
    numbered = [(int(match[1]), file) for file in pattern.parent.iterdir() if (match := name.fullmatch(file.name))]
    if not numbered:
        sys.exit(f"no frames match {pattern}")
    return [file for _, file in sorted(numbered)]


def read_source(files: list[Path]) -> Film:
    probe = ["ffprobe", "-v", "error", "-of", "json", "-show_streams", f"file:{files[0].resolve()}"]
    stream = json.loads(subprocess.check_output(probe))["streams"][0]
    command = [*FFMPEG, "-f", "png_pipe", "-i", "-", "-pix_fmt", "rgb24", "-f", "rawvideo", "-"]
    raw = subprocess.check_output(command, input=b"".join(file.read_bytes() for file in files))
    return np.frombuffer(raw, np.uint8).reshape(len(files), stream["height"], stream["width"], 3)


def score(name: str, gif: Path, seconds: float, source: Film, fps: float) -> Result:
    """Play the GIF at the source's size and rate, so that shrinking it or dropping frames counts as error."""
    count, height, width, _ = source.shape
    play = f"fps={fps},format=rgb24,scale={width}:{height},tpad=stop=-1:stop_mode=clone"
    command = [*FFMPEG, "-i", str(gif), "-vf", play, "-frames:v", str(count), "-f", "rawvideo", "-"]
    shown = np.frombuffer(subprocess.check_output(command), np.uint8).reshape(source.shape)
    plain = blurred = 0.0
    for wanted, seen in zip(source, shown, strict=True):
        miss = seen.astype(np.float32) - wanted
        plain += float(np.mean(miss**2))
        miss = (miss[:-2] + 2 * miss[1:-1] + miss[2:]) / 4
        miss = (miss[:, :-2] + 2 * miss[:, 1:-1] + miss[:, 2:]) / 4
        blurred += float(np.mean(miss**2))
    return Result(name, gif.stat().st_size, seconds, (plain / count) ** 0.5, (blurred / count) ** 0.5)


def fit_ffmpeg(source: Film, fps: float, dither: str, limit: int, gif: Path) -> Result | None:
    """Bisect for the most colours that fit. The time is that of the one encoding that is kept."""
    _, height, width, _ = source.shape
    raw = ["-f", "rawvideo", "-pix_fmt", "rgb24", "-s", f"{width}x{height}", "-r", str(fps), "-i", "-"]
    trial = gif.with_name("trial.gif")
    best = None
    low, high = 4, 256
    while low <= high:
        colors = (low + high) // 2
        graph = f"split[a][b];[a]palettegen=max_colors={colors}[p];[b][p]paletteuse=dither={dither}"
        start = time.monotonic()
        subprocess.run([*FFMPEG, *raw, "-lavfi", graph, str(trial)], input=source.tobytes(), check=True)
        if trial.stat().st_size <= limit:
            best = (colors, time.monotonic() - start)
            trial.replace(gif)
            low = colors + 1
        else:
            high = colors - 1
    return score(f"ffmpeg, {best[0]} colours, dither {dither}", gif, best[1], source, fps) if best else None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pattern", type=Path, help="opaque PNG frames, such as 'frames/f.####.png'")
    parser.add_argument("limit", type=int, help="in bytes")
    parser.add_argument("program", type=Path, help="the hoarfrost program")
    parser.add_argument("--fps", type=float, default=25)
    args = parser.parse_args()

    source = read_source(frame_files(args.pattern))
    with tempfile.TemporaryDirectory() as folder:
        gif = Path(folder) / "film.gif"
        command = [args.program.resolve(), "encode", args.pattern.absolute(), "-o", gif]
        start = time.monotonic()
        subprocess.run([*command, "--max-size", str(args.limit), "--fps", str(args.fps)], check=True, stdout=sys.stderr)
        ours = score("hoarfrost", gif, time.monotonic() - start, source, args.fps)
        theirs = [result for dither in DITHERS if (result := fit_ffmpeg(source, args.fps, dither, args.limit, gif))]

    print(f"{'encoder':42}{'bytes':>10}{'seconds':>9}{'error':>8}{'blurred':>9}")
    for row in (ours, *theirs):
        print(f"{row.name:42}{row.size:10}{row.seconds:9.1f}{row.error:8.2f}{row.blurred_error:9.2f}")
    return 0 if all(ours.error < row.error and ours.blurred_error < row.blurred_error for row in theirs) else 1


if __name__ == "__main__":
    sys.exit(main())
