"""Runs that earlier versions stored. Add a fixture for each new format, and never change one."""

import gzip
import json
from pathlib import Path

import pytest
from studies import RIGHT, playing

import vibesim
from vibesim.store.schema import FORMAT
from vibesim.store.store import Store

RUNS = Path(__file__).parent.parent / "fixtures" / "runs"


@pytest.fixture(params=range(1, FORMAT + 1))
def stored(request):
    """Unpacks a run into ./run, and gives the rows that it exported when it was made."""
    name = f"format-{request.param}"
    Path("run").mkdir()
    Path("run/run.sqlite").write_bytes(gzip.decompress((RUNS / f"{name}.sqlite.gz").read_bytes()))
    return [json.loads(line) for line in (RUNS / f"{name}.jsonl").read_text().splitlines()]


def test_a_stored_run_opens_whole(stored):
    vibesim.export("run", "rows.jsonl")
    rows = [json.loads(line) for line in Path("rows.jsonl").read_text().splitlines()]
    assert [{key: row[key] for key in stored[0]} for row in rows] == stored
    assert [arm.accuracy for arm in vibesim.report("run").arms] == [[0, 0.5, 1], [0, 0.5, 0.5]]
    with Store.open(Path("run")) as store:
        assert (len(list(store.calls())), len(store.failures())) == (28, 2)
        assert [task.id for task in store.excluded()] == ["t2"]
        last = store.rounds(store.find_chain("dev/level-3", "hello", 0).id)[-1]
        assert b'return "hi"' in last.answer.files["hello.py"].data


def test_a_stored_run_can_be_played_on(stored, server):
    server.script = playing(RIGHT)
    seats = {"developers": server.seat("later"), "users": "refine", "policies": "go_on"}
    assert vibesim.fork("run", seats, "fork", round=1, arm="dev/level-3").finished == 3
