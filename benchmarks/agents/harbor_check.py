"""Validate exported ATIF with Harbor's own validator.

    uv venv --python 3.12 /tmp/harbor && uv pip install --python /tmp/harbor harbor
    python benchmarks/agents/harbor_check.py /tmp/harbor/bin/python

Harbor needs Python 3.12 and much else, so it has an environment of its own.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from model_server import ModelServer

from vibesim.api.export import export
from vibesim.api.import_ import import_
from vibesim.api.run import run

VALIDATE = """
import json, sys
from importlib.metadata import version
from harbor.utils.trajectory_validator import TrajectoryValidator

chains = [json.loads(line) for line in sys.stdin]
valid = 0
for chain in chains:
    validator = TrajectoryValidator()
    valid += validator.validate(chain)
    print(*validator.errors, sep="\\n", end="")
refused = sum(not TrajectoryValidator().validate(chain | {"passed": True}) for chain in chains)
print(f"harbor {version('harbor')}: {valid} of {len(chains)} valid;", end=" ")
print(f"with an unknown key added, {refused} are refused")
sys.exit(not 0 < valid == refused == len(chains))
"""


def main(harbor_python):
    server = ModelServer({}, {})
    study = {
        "tasks": [{"source": "starter", "limit": 2}, {"source": "projects", "ids": ["stockroom"]}],
        "rounds": 4,
        "developers": [
            {"model": "openai/scripted", "base_url": f"{server.url}/v1"},
            {"command": ["tee", "solution.py"]},
        ],
        "users": [{"kind": "trial_seats:Course", "name": "course", "interrupt": True}],
        "policies": ["go_on", {"kind": "trial_seats:DropRoundTwo", "name": "drop"}],
    }
    assert run(study, "played", quiet=True).complete
    rows = [{"task_id": "a", "round": number, "passed": number > 1} for number in (1, 2)]
    Path("rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    import_("rows.jsonl", "imported")
    lines = ""
    for name in ("played", "imported"):
        export(name, f"{name}.jsonl", format="atif")
        lines += Path(f"{name}.jsonl").read_text()
    return subprocess.run([harbor_python, "-c", VALIDATE], input=lines, text=True).returncode


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    python = Path(sys.argv[1]).absolute()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        sys.exit(main(python))
