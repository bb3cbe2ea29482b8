from vibesim.api.run import run
from vibesim.store.store import Store
from vibesim.store.table import rounds_table


def test_a_plan_stands_until_a_reply_changes_it(server, tasks_from, tmp_path):
    [task] = tasks_from("schedules", limit=1)
    replies = [task.reference, "The plan stands.", task.reference.replace("08:00", "07:00")]
    server.script = lambda body: replies[sum(m["role"] == "assistant" for m in body["messages"])]
    study = {
        "tasks": {"source": "schedules", "limit": 1},
        "rounds": 3,
        "developers": [server.seat("planner")],
        "users": [{"kind": "refine"}],
    }
    run(study, "run", quiet=True)
    with Store.open(tmp_path / "run") as store:
        rounds = rounds_table(store)
    assert rounds["passed"].to_list() == [True, True, False]
    assert rounds["tolerant"].to_list() == [1, 1, 0]
    assert rounds["regressions"].to_list()[1:] == [0, 1]
    assert task.prompt in server.requests[0]["messages"][-1]["content"]
