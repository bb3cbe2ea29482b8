import json
from pathlib import Path

from scripted_server import arithmetic, failing

from vibesim.api.run import run
from vibesim.models import remote
from vibesim.store.store import Store
from vibesim.store.table import round_rows


def test_a_fifth_of_the_calls_failing_changes_no_row(server, monkeypatch):
    monkeypatch.setattr(remote, "_FIRST_WAIT", 0.002)
    questions = [{"question": f"What is {n} mod 4?", "answer": str(n % 4)} for n in range(60)]
    Path("questions.json").write_text(json.dumps(questions))
    study = {"tasks": "questions.json", "developers": [server.seat()], "users": ["refine"]}
    tables = []
    for name, share in (("calm", 0), ("stormy", 0.2)):
        server.requests.clear()
        server.script = failing(arithmetic, share)
        assert run(study, name, quiet=True).complete
        with Store.open(Path(name)) as store:
            tables.append([row | {"developer_seconds": 0} for row in round_rows(store, text=True)])
    assert len(tables[0]) == 300
    assert len(server.requests) > 350
    assert tables[0] == tables[1]
