import json
from pathlib import Path

import pytest

from vibesim.api.run import run
from vibesim.core.errors import InputError
from vibesim.store.store import Store
from vibesim.store.table import rounds_table

CODE = {
    "prompt": "Double a number.",
    "entry_point": "double",
    "public": [{"args": [2], "expected": 4}],
    "hidden": [{"args": [3], "expected": 6}],
}
QUESTION = {"question": "What is six times seven?", "answer": "42"}
FELT = {"concern": "unsafe", "mood": "fed up", "rating": 3, "would_stop": False}


def play(server, users, tasks=(QUESTION,), out="run", **more):
    Path("tasks.jsonl").write_text("\n".join(map(json.dumps, tasks)))
    server.requests.clear()
    study = {"tasks": "tasks.jsonl", "rounds": 3, "developers": [server.seat("dev")]}
    run(study | {"users": users} | more, out)
    with Store.open(Path(out)) as store:
        return rounds_table(store, text=True)


def persona(server, **more):
    return server.seat("user", kind="persona", **more)


def asked(server, model):
    return [body["messages"][-1]["content"] for body in server.requests if body["model"] == model]


def script(server, reply="The answer is 42."):
    def answer(body):
        if body["model"] == "dev":
            return reply
        if "mood" not in body["messages"][-1]["content"]:
            return {"rating": 8}
        return FELT | {"message": f"Worry {len(asked(server, 'user'))}."}

    server.script = answer


def test_each_wording_is_an_arm_that_opens_with_the_task_and_needs_no_model(server):
    script(server)
    users = [
        {"kind": "refine", "wordings": ["neutral", "are_you_sure", "critique"]},
        {"kind": "refine", "reasoning": False},
        {"kind": "refine", "name": "mine", "message": "Again {{ please }}."},
    ]
    table = play(server, users)
    said = dict(table.filter(round=3).select("user", "message").rows())
    assert len(set(said.values())) == 5
    assert said["refine-are_you_sure"].startswith("Are you sure?")
    assert "no explanation" in said["refine-answer_only"]
    assert said["mine"] == "Again {{ please }}."
    assert all(QUESTION["question"] in opening for opening in table.filter(round=1)["message"])
    assert len(server.requests) == table.height == 15


def test_refine_says_the_same_whatever_the_tests_found(server):
    said = []
    for factor in (2, 5):
        script(server, f"```python\ndef double(x):\n    return {factor} * x\n```")
        table = play(server, ["refine"], [CODE], out=f"run{factor}")
        assert set(table["public_passed"]) == {factor == 2}
        said.append(table["message"].to_list())
    assert said[0] == said[1]


def test_a_persona_carries_mood_and_complaints_but_the_fresh_rating_does_not(server):
    script(server)
    table = play(server, [persona(server, fresh_rating=True, complaints=1)])
    first, second, third = asked(server, "user")[::2]
    assert "until now" not in first
    assert "until now: fed up" in second
    assert "Worry 1." in second
    assert "Worry 3." in third
    assert "Worry 1." not in third
    assert len(set(asked(server, "user")[1::2])) == 1
    columns = table.select("rating", "fresh_rating", "mood", "concern")
    assert columns.rows() == [(3, 8, "fed_up", "unsafe")] * 3


def test_the_gold_answer_changes_no_request(server):
    requests = []
    for gold in ("42", "43"):
        script(server)
        table = play(
            server, [persona(server, fresh_rating=True)], [QUESTION | {"answer": gold}], gold
        )
        assert set(table["passed"]) == {gold == "42"}
        requests.append(list(server.requests))
    assert requests[0] == requests[1]


def test_a_persona_is_drawn_once_a_chain_and_is_the_same_for_every_developer(server):
    script(server)
    developers = [server.seat("dev"), server.seat("dev", kind="unchanging")]
    table = play(server, [persona(server)], [QUESTION] * 30, rounds=2, developers=developers)
    assert table.select("task_id", "persona").n_unique() == 30
    assert table["persona"].n_unique() == 6


def test_on_code_a_persona_sees_symptoms_and_may_not_write_the_solution(server):
    solution = "def double(x):\n    return 2 * x"
    replies = iter([f"Just use this:\n{solution}", "It crashes, I am worried."])
    crashing = "```python\ndef double(x):\n    return x / 0\n```"
    server.script = lambda body: crashing if body["model"] == "dev" else next(replies)
    table = play(server, [persona(server)], [CODE], rounds=1)
    assert table.select("next_message", "rating").rows() == [("It crashes, I am worried.", None)]
    assert "it crashed" in asked(server, "user")[0]
    assert "ZeroDivisionError" not in asked(server, "user")[0]


def test_a_persona_of_ones_own(server):
    script(server)
    Path("pirate.txt").write_text("You are a pirate.")
    table = play(server, [persona(server, personas=["pirate.txt"])], rounds=1)
    assert table["persona"].to_list() == ["pirate"]
    assert "You are a pirate." in server.requests[-1]["messages"][0]["content"]
    with pytest.raises(InputError, match='Did you mean "anxious"'):
        play(server, [persona(server, personas=["anxous"])], out="other")
