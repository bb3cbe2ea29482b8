"""Fixtures for every suite of this task. A suite starts in the workspace."""

import subprocess
import sys
from pathlib import Path

import pytest

WORKSPACE = Path.cwd()
PROGRAM = "split.py"


@pytest.fixture
def write(tmp_path, monkeypatch, record_property):
    """Moves to an empty folder, and writes lines to files in it."""
    monkeypatch.chdir(tmp_path)

    def write(name, *lines):
        record_property("tried", f"{name} holds: " + "\n".join(lines))
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text("".join(line + "\n" for line in lines))

    return write


@pytest.fixture
def run(write, record_property):
    """Runs the program there, and gives what it printed: its complaint, if it is to refuse."""

    def run(arguments, status=0):
        record_property("tried", f"python {PROGRAM} {arguments}")
        # Python itself would exit with 2, which looks like a refusal.
        if not (WORKSPACE / PROGRAM).is_file():
            raise FileNotFoundError(PROGRAM)
        command = [sys.executable, WORKSPACE / PROGRAM, *arguments.split()]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode and status == 0:
            raise ChildProcessError(done.stderr or f"exit status {done.returncode}")
        if status is not None:
            assert f"exit status {done.returncode}" == f"exit status {status}", done.stderr
        return (done.stderr if status else done.stdout).strip()

    return run
