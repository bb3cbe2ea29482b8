"""Runs a user's own inputs inside the sandbox, in order, on one copy of the workspace."""

from __future__ import annotations

import json
import math
import resource
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

MOST_CHARACTERS = 20_000
_PYTHON = """
import ast, sys
tree = ast.parse(sys.argv[1])
last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
names = {}
exec(compile(tree, "<input>", "exec"), names)
if last:
    sys.displayhook(eval(compile(ast.Expression(last.value), "<input>", "eval"), names))
"""


def main() -> None:
    job = json.load(sys.stdin)
    workspace = Path(tempfile.mkdtemp()).resolve() / "workspace"
    shutil.copytree(Path(__file__).parent / "workspace", workspace, symlinks=True)
    print(job["mark"] + json.dumps({"ready": True}), flush=True)
    for number, typed in enumerate(job["inputs"]):
        result = json.dumps({"input": number, **attempt(typed, workspace, job)})
        result = result.replace(f"{workspace}/", "").replace(str(workspace), ".")
        print(job["mark"] + result.replace(sys.executable, "python"), flush=True)


def command_for(typed: str) -> list[str]:
    """A line such as `python a.py list` runs that program. Anything else is Python code."""
    try:
        words = shlex.split(typed.strip().removeprefix("$ "))
    except ValueError:
        words = []
    if words[:1] in (["python"], ["python3"]):
        return [sys.executable, *words[1:]]
    if words and words[0].endswith(".py"):
        return [sys.executable, *words]
    return [sys.executable, "-c", _PYTHON, typed]


def attempt(typed: str, workspace: Path, job: dict[str, Any]) -> dict[str, Any]:
    seconds = math.ceil(job["seconds"])
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        try:
            status = subprocess.call(
                command_for(typed.replace("\0", "")),
                cwd=workspace,
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=err,
                timeout=job["wall_seconds"],
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds)),
            )
        except subprocess.TimeoutExpired:
            status = -1
        out.seek(0)
        err.seek(0)
        got, complaint = (f.read(MOST_CHARACTERS).decode(errors="replace") for f in (out, err))
    if status < 0:
        return {"status": "timeout", "error": "It did not finish in time."}
    if "Traceback (most recent call last)" in complaint or "SyntaxError" in complaint:
        last = complaint.strip().splitlines()[-1]
        return {"status": "error", "got": got or None, "error": last, "traceback": complaint}
    return {"status": "passed", "got": (got + complaint).rstrip()}


if __name__ == "__main__":
    main()
