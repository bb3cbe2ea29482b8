import socket
import subprocess
import sys
from pathlib import Path

import pytest
from studies import task, write_tasks

import vibesim

STUDY = """\
tasks: tasks.jsonl
developers:
  - model: openai/dev
    base_url: URL
users:
  - kind: levels
    model: openai/user
    base_url: URL
"""


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("users:", "round: 3\nusers:", 'study.yaml:5: unknown key "round". Did you mean "rounds"?'),
        (
            "kind: levels",
            "kind: level",
            'study.yaml:6: unknown kind "level". Did you mean "levels"?',
        ),
        ("kind: levels", "level: 7", 'study.yaml:6: "level" is 7.'),
        ("kind: levels", "weights: [1, 2]", "study.yaml:6: give six `weights`"),
        ("kind: levels", "rubrics: {1: none.txt}", "none.txt"),
        ("kind: levels", "kind: my_module:User", 'study.yaml:6: cannot load "my_module:User"'),
        ("tasks.jsonl", "missing.jsonl", "missing.jsonl"),
        ("dev\n    base_url: URL", "dev", "OPENAI_API_KEY"),
        (
            "users:",
            "  - {model: openai/dev, base_url: URL}\nusers:",
            'two developers are called "dev"',
        ),
        ("users:", "prompts: {users/level/react: x}\nusers:", 'Did you mean "users/levels/react"?'),
    ],
)
def test_bad_input_is_one_line_before_any_call(server, old, new, said):
    write_tasks([task()])
    Path("study.yaml").write_text(STUDY.replace(old, new).replace("URL", server.url))
    with pytest.raises(vibesim.InputError) as error:
        vibesim.run("study.yaml", "run")
    assert said in str(error.value) and "\n" not in str(error.value)
    assert server.requests == [] and not Path("run").exists()


def test_a_dead_server_is_bad_input(cli):
    write_tasks([task()])
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        Path("study.yaml").write_text(STUDY.replace("URL", f"http://{address}/v1"))
        said = cli("run", "study.yaml", "-o", "run", status=2).stderr
    assert address in said and said.count("\n") == 1


def test_init_writes_a_valid_study_and_overwrites_nothing(cli):
    cli("init")
    assert vibesim.estimate("study.yaml").chains == 8
    assert "exists already" in cli("init", status=2).stderr


@pytest.mark.parametrize(
    "path", sorted(Path(__file__).parents[2].glob("examples/*.yaml")), ids=lambda p: p.name
)
def test_the_example_studies_are_valid(path):
    from vibesim.engine.study import make_plan, read_study

    assert make_plan(*read_study(path)).arms


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "vibesim", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip().split(".")[0] for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"pydantic", "polars", "numpy", "aiohttp", "jinja2", "ray", "scipy"}
