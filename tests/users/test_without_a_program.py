"""Users who ask in their own words for a plan or an answer."""

import json
from pathlib import Path

import pytest

from vibesim.api.run import run

CHOICE = {"question": "Which is a fruit?", "choices": ["leek", "pear"], "answer": 1}
OWN = "my own words"


def play(server, user, tasks, replies=("Answer: A",)):
    """The developer's requests and the user's."""
    left = iter(replies)
    server.script = lambda body: next(left) if body["model"] == "dev" else {"message": OWN}
    users = [server.seat("user", opening="own", **user)]
    study = {"tasks": tasks, "rounds": len(replies), "developers": [server.seat("dev")]}
    run(study | {"users": users}, "run")
    return (
        [body["messages"] for body in server.requests if body["model"] == model]
        for model in ("dev", "user")
    )


@pytest.fixture
def quiz():
    Path("quiz.jsonl").write_text(json.dumps(CHOICE))
    return "quiz.jsonl"


each_user = pytest.mark.parametrize("user", [{"kind": "levels", "level": 1}, {"kind": "persona"}])


@each_user
def test_the_developer_learns_the_letters_that_it_is_graded_on(server, quiz, user):
    developer, _ = play(server, user, quiz)
    assert developer[-1][-1]["content"].startswith(f"{OWN}\n\nA. leek\nB. pear\n")


@each_user
def test_the_developer_learns_how_to_write_a_schedule(server, user):
    developer, _ = play(server, user, {"source": "schedules", "limit": 1})
    assert developer[-1][-1]["content"].startswith(f"{OWN}\n\nEnd with the whole schedule")


@each_user
@pytest.mark.parametrize("name", ["trip_planning", "meeting_planning", "calendar_scheduling"])
def test_worked_examples_reach_the_developer_and_not_the_user(server, shared, user, name):
    source = {"source": str(shared / "tasks" / f"{name}.json"), "limit": 1}
    developer, asked = play(server, user, source)
    shots, cue = developer[-1][-1]["content"].split(OWN)
    assert (shots.count("SOLUTION:"), cue.count("SOLUTION:")) == (5, 1)
    wish = asked[0][0]["content"].partition("What you want")[2].partition("\n")[2]
    row = next(iter(json.loads(Path(source["source"]).read_text()).values()))
    assert (shots + wish + cue).split() == row["prompt_5shot"].split()
    assert not any(shots[:100] in request[-1]["content"] for request in asked)


@pytest.mark.parametrize("level", [1, 3, 6])
def test_a_level_user_is_not_told_to_order_or_review_a_program(server, quiz, level):
    _, asked = play(server, {"kind": "levels", "level": level}, quiz, ["Answer: A", "It stands."])
    said = " ".join(request[-1]["content"] for request in asked)
    for order in ("make me a thing", "give one example", "Implement ...", "your examples"):
        assert order not in said
    assert "It stands.\n\nThe answer as it stands:\nA" in asked[-1][-1]["content"]
