"""Blender as a child process. It also measures every model and converts it for the peers."""

import json
import re
import shutil
import subprocess
from dataclasses import asdict
from pathlib import Path
from typing import Any

from bench.shots import FPS, Shot, Subject
from bench.system import CACHE, Finished, file_hash, key_hash, note, run

SCRIPTS = sorted(Path(__file__).parent.glob("blender_*.py"))
OLDEST = (5, 2)


class Blender:
    def __init__(self, program: str) -> None:
        if not shutil.which(program):
            raise SystemExit(f"There is no program '{program}' to run as Blender.")
        self.program = program
        # Not through run(), which would hide that blender.sh is installing it.
        answer = subprocess.run([program, "--version"], stdout=subprocess.PIPE, text=True).stdout
        found = re.search(r"^Blender (\d+)\.(\d+).*", answer, re.MULTILINE)
        if not found or (int(found[1]), int(found[2])) < OLDEST:
            raise SystemExit(f"{program} did not start as Blender {OLDEST[0]}.{OLDEST[1]} or later.")
        self.version = found[0]
        self.identity = key_hash((shutil.which(program), answer, file_hash(*SCRIPTS)))

    def ask(self, folder: Path, request: dict[str, Any]) -> tuple[Any, Finished]:
        file = folder / "request.json"
        file.write_text(json.dumps({"fps": FPS, **request}, default=str))
        script = Path(__file__).with_name("blender_main.py")
        options = ["--background", "--factory-startup", "--python-exit-code", 1]
        finished = run([self.program, *options, "--python", script, "--", file])
        return json.loads((folder / "answer.json").read_text()), finished

    def prepared(self, subject: Subject) -> Path:
        folder = CACHE / "prepared" / key_hash((file_hash(subject.model), subject.animated, self.identity))
        if not (folder / "answer.json").exists():
            note(f"{subject.name}: importing into Blender")
            folder.mkdir(parents=True, exist_ok=True)
            self.ask(folder, {"task": "prepare", "folder": folder, **asdict(subject)})
        return folder

    def staged(self, subject: Subject, hdri: Path, size: int) -> Shot:
        low, high = json.loads((self.prepared(subject) / "answer.json").read_text())
        return Shot(subject, (low[0], low[1], low[2]), (high[0], high[1], high[2]), hdri, (size, size))
