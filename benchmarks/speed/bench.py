"""What the speed benchmarks share: a scripted server, a refinement study, and a stopwatch."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

SERVER = Path(__file__).parents[2] / "tests" / "scripted_server.py"
ROUNDS = 5
AT_ONCE = 256
REQUEST = "Check your answer, and improve it if you can."


@dataclass(frozen=True)
class Used:
    cpu: float
    wall: float
    megabytes: float


@contextmanager
def scripted_server(delay: float = 0.05, failing: float = 0) -> Iterator[str]:
    """In its own process, so that its CPU is counted for nobody."""
    command = [sys.executable, str(SERVER), f"--delay={delay}", f"--failing={failing}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            yield process.stdout.readline().strip()
        finally:
            process.kill()


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


def write_questions(folder: Path, chains: int) -> None:
    with (folder / "questions.jsonl").open("w") as file:
        for number in range(chains):
            question = f"A baker packs {number + 40} rolls in bags of 4. How many are left over?"
            row = {"id": f"q{number}", "question": question, "answer": str(number % 4)}
            print(json.dumps(row), file=file)


def run_vibesim(folder: Path, url: str, out: str, replicates: int = 1) -> Used:
    """The whole command, start-up and storage included."""
    study = {
        "tasks": "questions.jsonl",
        "rounds": ROUNDS,
        "replicates": replicates,
        "concurrency": AT_ONCE,
        "developers": [{"model": "openai/scripted", "base_url": url}],
        "users": [{"kind": "refine", "message": REQUEST}],
    }
    (folder / "study.yaml").write_text(json.dumps(study))
    command = [sys.executable, "-m", "vibesim", "run", "study.yaml", "-o", out]
    return timed(command, folder)


def timed(command: Sequence[str], folder: Path) -> Used:
    """With an empty home and no provider variables."""
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "LANG": "C.UTF-8"}
    started = time.monotonic()
    with (folder / "output.txt").open("w") as output:
        process = subprocess.Popen(
            command, cwd=folder, env=environment, stdout=output, stderr=output
        )
        _, status, used = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command[0]} failed:\n{(folder / 'output.txt').read_text()[-3000:]}")
    megabytes = used.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return Used(used.ru_utime + used.ru_stime, time.monotonic() - started, megabytes)
