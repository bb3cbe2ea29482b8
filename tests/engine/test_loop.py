import asyncio
import json
from pathlib import Path

import pytest
from scripted_server import Response
from studies import (
    CRASHES,
    PUBLIC_ONLY,
    REACTION,
    RIGHT,
    WRONG,
    column,
    in_turn,
    playing,
    rows,
    sent,
    study,
    task,
    text_of,
    write_tasks,
)

import vibesim
from vibesim.store.store import Store


def test_each_round_holds_its_answer_its_results_and_the_rating_of_that_answer(server):
    def rate(body):
        right = "every result was right" in body["messages"][-1]["content"].split("You last")[-1]
        return REACTION | {"rating": 9 if right else 2}

    server.script = playing(WRONG, PUBLIC_ONLY, RIGHT, user=rate)
    assert vibesim.run(study(server), "run").complete
    assert column("round") == [1, 2, 3]
    assert column("public_passed") == [False, True, True]
    assert column("passed") == [False, False, True]
    assert column("hidden_rate") == [0, pytest.approx(2 / 3), 1]
    assert column("rating") == [2, 9, 9]
    assert column("message")[1:] == [REACTION["message"]] * 2


def test_hidden_tests_change_no_request(server):
    def user(body):
        return {"inputs": ["double(-5)"]} if '"inputs"' in text_of(body) else REACTION

    server.script = playing(CRASHES, WRONG, PUBLIC_ONLY, user=user)
    requests = []
    for name, hidden in [("a", (-1, 0, 50)), ("b", (7,)), ("c", ())]:
        server.requests.clear()
        tasks = write_tasks([task("t0", hidden), task("t1", hidden)], f"{name}.jsonl")
        vibesim.run(study(server, tasks=tasks, user={"levels": [1, 4, 6]}), name)
        requests.append(sorted(json.dumps(body) for body in server.requests))
    assert column("passed", "a") != column("passed", "b")
    assert requests[0] == requests[1] == requests[2]
    assert "the reference" not in "".join(requests[0])


def test_two_developers_meet_the_same_users(server):
    server.script = playing(WRONG, user=lambda body: REACTION | {"message": f"no {body['seed']}"})
    both = study(server, 12, user={}, rounds=1, developers=[server.seat("a"), server.seat("b")])
    vibesim.run(both, "run")
    met = {
        name: [
            (r["task_id"], r["user_level"], r["message"]) for r in rows() if r["developer"] == name
        ]
        for name in "ab"
    }
    assert met["a"] == met["b"]
    assert len({level for _, level, _ in met["a"]}) > 2
    assert sum("your first message" in text_of(body) for body in sent(server, "user")) == 12

    vibesim.run(both | {"developers": [server.seat("c")], "concurrency": 1}, "alone")
    assert [(r["task_id"], r["user_level"], r["message"]) for r in rows("alone")] == met["a"]


def test_the_developer_hears_only_the_user_and_each_request_extends_the_last(server):
    server.script = playing(CRASHES, WRONG)
    vibesim.run(study(server), "run")
    first, second, third = (body["messages"] for body in sent(server, "dev"))
    assert second[: len(first)] == first and third[: len(second)] == second
    assert [m["role"] for m in third] == ["system", *["user", "assistant"] * 2, "user"]
    assert first[-1]["content"].startswith(REACTION["message"])
    assert "double(" in first[-1]["content"]
    assert [m["content"] for m in third[2:]] == [
        CRASHES,
        REACTION["message"],
        WRONG,
        REACTION["message"],
    ]


def test_a_short_history_keeps_the_opening_and_the_last_answer(server):
    server.script = playing(in_turn(CRASHES, WRONG, "Which number?", RIGHT))
    vibesim.run(study(server, developer={"history": "last"}, rounds=4), "run")
    first, _, third, fourth = (body["messages"] for body in sent(server, "dev"))
    assert third[:2] == first
    assert [m["content"] for m in third[2:]] == [WRONG, REACTION["message"]]
    assert [m["content"] for m in fourth if m["role"] == "assistant"] == [WRONG, "Which number?"]


def test_a_reply_with_no_code_leaves_the_earlier_code_standing(server):
    server.script = playing("What should it do?", RIGHT, "Do you want anything else?")
    vibesim.run(study(server), "run")
    assert column("outcome") == ["no_answer", "answered", "no_answer"]
    assert column("passed") == [False, True, True]
    assert column("similarity_previous") == [None, None, 1]
    assert "Do you want anything else?" in text_of(sent(server, "user")[-1])


def test_a_cut_reply_and_an_overflow_have_their_own_outcomes(server):
    overflow = Response(status=400, error="maximum context length", code="context_length_exceeded")
    server.script = playing(Response(RIGHT + " And so", finish="length"), overflow)
    assert vibesim.run(study(server), "run").complete
    assert column("outcome") == ["truncated", "overflow"]
    assert column("passed") == [True, True]


def test_regressions_count_the_tests_that_broke(server):
    server.script = playing(RIGHT, PUBLIC_ONLY, RIGHT)
    vibesim.run(study(server), "run")
    assert column("regressions") == [None, 1, 0]
    assert column("stability") == [None, pytest.approx(5 / 6), 1]
    assert column("churn") == [None, 2, 2]


def test_the_exact_requests_and_each_seats_usage_are_stored(server):
    user = Response(json.dumps(REACTION), usage=(10, 1))
    server.script = playing(Response(RIGHT, usage=(100, 20)), user=user)
    vibesim.run(study(server, rounds=2), "run")
    with Store.open(Path("run")) as store:
        assert [call.request for _, call in store.calls()] == server.requests
        assert store.meta("study")["users"][0]["window"] == 2
        assert "users/levels/rubrics/3" in store.meta("prompts")
    assert column("developer_input_tokens") == [100, 100]
    assert column("user_input_tokens") == [20, 10]
    assert column("cost") == [None, None]


@pytest.mark.parametrize(("sharing", "calls"), [("own", 4), ("per_developer", 2), ("shared", 1)])
def test_arms_can_share_their_first_answer(server, sharing, calls):
    server.script = playing(lambda body: RIGHT.replace("n\n```", f"n  # {body['model']}\n```"))
    keys = {
        "rounds": 1,
        "first_answer": sharing,
        "developers": [server.seat("a"), server.seat("b")],
    }
    vibesim.run(study(server, user={"levels": [1, 3]}, **keys), "run")
    assert len(sent(server, "a") + sent(server, "b")) == calls
    assert len(set(column("answer"))) == min(calls, 2)


@pytest.mark.parametrize("first", [WRONG, "Which number?"])
def test_the_control_developer_answers_once(server, first):
    server.script = playing(first, RIGHT)
    vibesim.run(study(server, developer={"kind": "unchanging"}), "run")
    assert column("reply") == [first] * 3
    assert len(sent(server, "dev")) == 1


def test_it_runs_inside_a_notebooks_event_loop(server):
    async def cell():
        return vibesim.run(study(server, rounds=1), "run")

    server.script = playing(RIGHT)
    assert asyncio.run(cell()).finished == 1
