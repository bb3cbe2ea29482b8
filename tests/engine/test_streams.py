import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from studies import RIGHT, playing, rows, study

import vibesim

needs_full = pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")


def shell(words, **options):
    command = ["sh", "-c", f'exec "$0" -m vibesim {words}', sys.executable]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.run(command, text=True, timeout=120, **streams | options)


@pytest.fixture
def keys(server):
    server.script = playing(RIGHT)
    keys = study(server, rounds=2)
    Path("study.yaml").write_text(json.dumps(keys))
    Path("replies.jsonl").write_text(json.dumps({"task_id": "t0", "reply": RIGHT}))
    return keys


@pytest.fixture
def unread():
    """A pipe whose reader has left."""
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


@pytest.mark.parametrize(
    "ending", ["2>&-", "<&- >&- 2>&-", pytest.param("2>/dev/full", marks=needs_full)]
)
def test_a_run_needs_no_place_for_its_progress(keys, ending):
    done = shell(f"run study.yaml -o run {ending}")
    assert (done.returncode, done.stdout, len(rows())) == (0, "", 2)


def test_a_reader_of_progress_that_leaves_changes_no_status(keys, unread):
    assert shell("run study.yaml -o run", stderr=unread).returncode == 0
    assert len(rows()) == 2
    assert shell("run absent.yaml -o run", stderr=unread).returncode == 2


def test_the_python_api_needs_no_standard_error(keys, monkeypatch, capsys):
    monkeypatch.setattr(sys, "stderr", None)
    assert vibesim.run(keys, "run").complete
    assert capsys.readouterr().out == ""


@needs_full
def test_data_that_cannot_be_written_gets_one_line(keys):
    done = shell("tasks list >/dev/full")
    assert done.returncode == 1
    assert done.stderr.startswith("standard output: cannot write") and done.stderr.count("\n") == 1


def test_a_reader_of_data_that_leaves_ends_the_command_quietly(unread):
    done = shell("tasks list", stdout=unread)
    assert (done.returncode, done.stderr) == (1, "")


def test_a_terminal_that_lacks_a_character_gets_it_spelled_out():
    Path("tasks.jsonl").write_text(json.dumps({"question": "Caf\u00e9?", "answer": "yes"}))
    done = shell("tasks list tasks.jsonl", env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert done.returncode == 0 and "Caf\\xe9?" in done.stdout


def test_a_dash_is_standard_output_to_grade(keys):
    done = shell("grade tasks.jsonl replies.jsonl -o -")
    assert json.loads(done.stdout)["passed"] and not Path("-").exists()


def test_ctrl_c_leaves_any_command_incomplete():
    os.mkfifo("replies")
    command = [sys.executable, "-m", "vibesim", "grade", "starter", "replies"]
    with subprocess.Popen(command) as process, Path("replies").open("w"):
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 1
