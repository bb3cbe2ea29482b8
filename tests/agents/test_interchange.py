import asyncio
import json
import re
import sys
from pathlib import Path

import pytest
from scripted_server import Response
from studies import RIGHT, WRONG, column, playing, study
from workspaces import script

import vibesim
from vibesim.api.export import export
from vibesim.core.model import Ledger
from vibesim.fidelity.agent_player import AgentRolePlayer

GUIDE = (Path(__file__).parents[2] / "docs" / "extending.md").read_text()


@pytest.fixture
def example():
    for name, text in re.findall(r"^`([\w.]+)`:\n\n```\w+\n(.*?)^```", GUIDE, re.M | re.S):
        Path(name).write_text(text)


def test_the_worked_example_runs_as_the_docs_say(example, cli):
    cli(*re.search(r"^vibesim (run .*)", GUIDE, re.M)[1].split())
    assert column("task_id", "guesses") == ["n2", "n4", "n4", "n4"]
    assert column("passed", "guesses") == [True, False, False, True]


def test_an_entry_point_gives_a_seat_a_short_name(example, cli, monkeypatch):
    group, entry = re.search(r'entry-points."(.*)"\]\n(.*)', GUIDE).groups()
    package = Path("site/guessing-1.dist-info")
    package.mkdir(parents=True)
    (package / "METADATA").write_text("Name: guessing\nVersion: 1\n")
    (package / "entry_points.txt").write_text(f"[{group}]\n{entry.replace(chr(34), '')}\n")
    monkeypatch.setenv("PYTHONPATH", "site")
    keys = Path("study.yaml").read_text()
    Path("study.yaml").write_text(keys.replace('"guessing:Terse", name: terse', "terse"))
    cli("run", "study.yaml", "-o", "run")
    assert set(column("arm")) == {"counter/terse/pleased"}


def test_a_chain_is_exported_as_atif(server):
    server.script = playing(Response(WRONG, usage=(10, 1)), Response(RIGHT, usage=(20, 2)))
    vibesim.run(study(server, rounds=2), "run", quiet=True)
    export("run", "out.jsonl", format="atif")
    (found,) = map(json.loads, Path("out.jsonl").read_text().splitlines())
    steps = found["steps"]
    assert [(s["step_id"], s["source"]) for s in steps] == list(enumerate(["user", "agent"] * 2, 1))
    assert [step["message"] for step in steps[1::2]] == [WRONG, RIGHT]
    assert [step["extra"]["passed"] for step in steps[1::2]] == [False, True]
    assert found["agent"] == {"name": "dev", "version": "unknown", "model_name": "openai/dev"}
    # No cost: the price is not known.
    totals = {"total_prompt_tokens": 30, "total_completion_tokens": 3, "total_steps": 4}
    assert found["final_metrics"] == totals


def test_an_agent_plays_a_person_from_a_copy_of_their_folder(tmp_path):
    held_out = tmp_path / "people" / ".held-out"
    held_out.parent.mkdir()
    held_out.write_text("what they really said")
    command = script(f"""
        assert "What next?" in sys.stdin.read()
        try:
            print(open({str(held_out)!r}).read())
        except OSError:
            print(os.listdir(), Path("style.md").read_text())
    """)
    player = AgentRolePlayer({"command": command, "read": ["."]}, private=[held_out.parent])
    ledger = Ledger("simulator", 0)
    written = asyncio.run(player.play({"style.md": "terse"}, "What next?", ledger))
    assert written.text == "['style.md'] terse" and len(ledger.calls) == 1


def test_a_dry_run_names_the_agent_and_does_not_start_it(cli):
    Path("agent.yaml").write_text(json.dumps({"command": [sys.executable, "-c", "exit(1)"]}))
    cli("users", "distill", "sample", "-o", "people")
    flags = ["--model", "openai/judge", "--agent", "agent.yaml", "--turns", "1", "--dry-run"]
    requests = map(json.loads, cli("users", "score", "people", *flags).stdout.splitlines())
    players = {request["model"] for request in requests if "may_read" in request}
    assert [name.partition("-")[0] for name in players] == ["python"]
