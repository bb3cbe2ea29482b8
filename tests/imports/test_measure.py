import json
from pathlib import Path

import pytest
from scripted_server import Response

from vibesim.api.import_ import import_
from vibesim.api.measure import measure
from vibesim.core.errors import InputError
from vibesim.store.store import Store
from vibesim.store.table import rounds_table

SCORES = {"logic": 7, "style": 8, "drift": 2, "unasked": 3}


def stored(*answers, folder="run", passed=False, **more):
    rows = [
        {"task_id": "t", "round": n, "passed": passed, "message": f"ask {n}", "answer": answer}
        for n, answer in enumerate(answers, 1)
    ]
    Path("log.jsonl").write_text("\n".join(json.dumps(row | more) for row in rows))
    import_("log.jsonl", folder)


def column(name):
    with Store.open(Path("run")) as store:
        return rounds_table(store)[name].to_list()


def test_the_metrics_are_computed_again():
    stored("abcd", "abxy", length=99)
    assert column("length") == [99, 99]
    assert measure("run").rounds == 2
    assert (column("length"), column("similarity_previous")) == ([4, 4], [None, 0.5])


def test_a_judge_scores_each_round_once(server):
    stored("one", "two")
    server.script = lambda body: SCORES
    judge = server.seat(price={"input": 1, "output": 1})
    assert measure("run", judge=judge).judged == 2
    done = measure("run", judge=judge)
    assert (column("judge_logic"), column("judge_unasked")) == ([7, 7], [None, 3])
    assert len(server.requests) == done.spending[0].calls == 2
    assert done.spending[0].cost > 0


def test_a_judge_is_not_told_the_verdict_or_the_rating(server):
    server.script = lambda body: SCORES
    for folder, passed, rating in (("a", True, 9), ("b", False, 2)):
        stored("one", folder=folder, passed=passed, rating=rating)
        measure(folder, judge=server.seat())
    first, second = server.requests
    assert first == second


@pytest.mark.parametrize("bad", ["Looks fine.", SCORES | {"logic": 70}, Response(status=400)])
def test_a_failed_judgement_is_missing_and_only_it_is_retried(server, bad):
    stored("one", "two")
    server.script = lambda body: bad if "ask 2" in body["messages"][0]["content"] else SCORES
    done = measure("run", judge=server.seat())
    assert (done.failed, done.complete, column("judge_logic")) == (1, False, [7, None])
    assert set(column("chain_state")) == {"finished"}
    server.script = lambda body: SCORES | {"logic": 1}
    assert measure("run", judge=server.seat()).complete
    assert column("judge_logic") == [7, 1]


def test_a_second_judge_cut_short_by_its_budget_leaves_no_mixture(server):
    stored("one", "two", "three")
    server.script = lambda body: Response(json.dumps(SCORES), usage=(90, 10))
    measure("run", judge=server.seat("first"))
    server.script = lambda body: Response(json.dumps(SCORES | {"logic": 1}), usage=(90, 10))
    done = measure("run", judge=server.seat("second", budget={"tokens": 450}))
    assert done.stopped
    assert column("judge_logic") == [1, None, None]
    measure("run", judge=server.seat("first"))
    assert (column("judge_logic"), len(server.requests)) == ([7, 7, 7], 4)


def test_the_command_takes_a_judge_from_a_file(server, cli):
    stored("one")
    server.script = lambda body: SCORES
    Path("mine.txt").write_text("Score this: {{ answer }}")
    Path("judge.yaml").write_text("model: openai/judge\nprompt: mine.txt")
    assert (
        "judged 1"
        in cli("measure", "run", "--judge", "judge.yaml", "--base-url", server.url).stderr
    )
    assert server.requests[0]["messages"][0]["content"] == "Score this: one"


def test_a_mistyped_folder_is_not_made():
    with pytest.raises(InputError, match="no run is stored here"):
        measure("nowhere")
    assert not Path("nowhere").exists()


@pytest.mark.real_model
def test_embeddings_follow_meaning_and_reach_the_end_of_a_long_answer():
    long = "Take the morning train to the coast and walk to the hotel.\n" * 40
    stored(
        "Meet on Monday at nine.", "We meet Monday, 9:00.", "Boil the pasta.", long, long + "No!"
    )
    measure("run", embeddings=True)
    first, reworded, other, _, extended = column("embedding_previous")
    assert first is None
    assert reworded > 0.7 > 0.3 > other
    assert 0.9 < extended < 1


def test_a_judge_reads_the_working_of_a_sum(server):
    Path("tasks.jsonl").write_text('{"id": "t", "question": "Six sevens?", "answer": "42"}')
    row = {"task_id": "t", "round": 1, "reply": "Five sevens and one more. The answer is 42."}
    Path("log.jsonl").write_text(json.dumps(row))
    import_("log.jsonl", "run", tasks="tasks.jsonl")
    server.script = lambda body: SCORES
    measure("run", judge=server.seat())
    question = server.requests[0]["messages"][0]["content"]
    assert "Six sevens?" in question
    assert row["reply"] in question
