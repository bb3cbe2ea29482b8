import numpy as np
import polars as pl
import pytest
from tables import chains, together

from vibesim.analysis.panel import lay_out
from vibesim.analysis.rules import Signals, fixed_rules, tuned_rules
from vibesim.analysis.summary import summarise


def arm(table):
    return summarise(table).arms[0]


def test_each_rule_stops_where_it_says_and_pays_for_what_it_played():
    found = arm(
        chains(
            "00100",
            seen_public_rate=[[0, 0.5, 1, 1, 0]],
            would_stop=[[False, True, False, False, True]],
            rating=[[1, 2, 3, 9, 9]],
            answer_hash=["abcdd"],
            tokens=10,
            cost=0.5,
        )
    )
    assert {name: (r.accuracy, r.rounds) for name, r in found.policies.items()} == {
        "first_round": (0, 1),
        "last_round": (0, 5),
        "public_pass": (1, 3),
        "user_content": (0, 2),
        "unchanged": (0, 5),
        "best_public": (1, 5),
        "best_rating": (0, 5),
        "oracle": (1, 3),
    }
    assert (found.policies["public_pass"].tokens, found.policies["public_pass"].cost) == (30, 1.5)
    assert found.recommendation.rule is None


def test_public_results_that_were_not_shown_are_no_signal():
    table = chains("10", "10", public_passed=[[True, False]] * 2)
    assert "public_pass" in arm(table).policies
    unseen = table.with_columns(seen_public_rate=pl.lit(None, pl.Float64))
    assert "public_pass" not in arm(unseen).policies


def test_an_unknown_price_stays_unknown():
    found = arm(chains("11", "11", cost=[[1.0, None], [1.0, 1.0]]))
    assert (found.policies["first_round"].cost, found.policies["last_round"].cost) == (1, None)
    assert "cost" not in found.spend


def test_the_best_fixed_round_is_chosen_on_other_tasks():
    assert arm(chains("10", "01")).policies["best_fixed_round"].accuracy == 0


def noise(tasks, rounds=6):
    marks = np.random.default_rng(1).random((tasks, rounds)) < 0.4
    return marks, ["".join("01"[int(mark)] for mark in row) for row in marks]


def test_the_learned_rule_uses_a_telling_signal_and_cannot_use_a_blind_one():
    marks, patterns = noise(300)
    telling = arm(chains(*patterns, rating=np.where(marks, 8, 3).tolist()))
    assert telling.policies["learned"].accuracy == telling.policies["oracle"].accuracy
    assert (telling.recommendation.rule, telling.recommendation.basis) == (
        "best_rating",
        "more_accurate",
    )
    ratings = np.random.default_rng(2).integers(1, 11, marks.shape).tolist()
    blind = arm(chains(*patterns, rating=ratings, progress=marks.astype(float).tolist()))
    assert blind.policies["learned"].accuracy == pytest.approx(0.4, abs=0.08)
    assert blind.recommendation.rule is None


@pytest.mark.parametrize(("tasks", "rule"), [(10, None), (200, "first_round")])
def test_a_cheaper_rule_is_recommended_only_once_it_is_shown_to_lose_nothing(tasks, rule):
    assert arm(chains(*["111", "000"] * (tasks // 2))).recommendation.rule == rule


def test_the_learned_rule_is_recommended_where_no_plain_rule_does_as_well():
    marks, patterns = noise(300)
    assert arm(chains(*patterns, rating=np.where(marks, 3, 8).tolist())).recommendation.rule == (
        "learned"
    )


def test_a_recommended_fixed_round_is_named():
    advice = arm(chains(*["0010"] * 20)).recommendation
    assert (advice.rule, advice.round) == ("best_fixed_round", 3)
    assert advice.reason.startswith("Stop after round 3: it beats")


def test_no_rule_changes_its_choice_when_that_tasks_hidden_results_change():
    draw = np.random.default_rng(3)
    marks, patterns = noise(30)
    table = chains(
        *patterns,
        seen_public_rate=draw.choice([0, 0.5, 1], marks.shape).tolist(),
        rating=(draw.integers(1, 7, marks.shape) + 3 * marks).tolist(),
        would_stop=(draw.random(marks.shape) < 0.3).tolist(),
        answer_hash=draw.choice(["a", "b"], marks.shape).tolist(),
    )
    hidden = ("tried_passed", "public_passed", "public_rate", "hidden_rate", "progress", "asked")
    hidden += ("tolerant", "planning", "stability", "regressions", "judge_logic")

    def choices(passed, task):
        truth = table.with_columns(passed=passed)
        panel, _ = lay_out(truth.with_columns(pl.col("passed").alias(name) for name in hidden))
        signals, row = Signals.of(panel), panel.task_ids.index(task)
        rules = fixed_rules(signals) | tuned_rules(panel, signals, np.arange(30) % 5)
        return {name: (rule.stop[row], rule.keep[row]) for name, rule in rules.items()}

    for task in ("t0", "t1", "t2"):
        before = choices(pl.col("passed"), task)
        assert len(before) == 9
        assert choices(pl.col("passed") ^ (pl.col("task_id") == task), task) == before


def test_stopping_after_the_last_round_is_never_the_advice():
    found = arm(chains(*["01111"] * 499, "00001"))
    assert found.policies["best_fixed_round"].rounds < 4.5
    assert found.recommendation.rule is None


def figures(found):
    if isinstance(found, dict | list | tuple):
        parts = found.values() if isinstance(found, dict) else found
        return [figure for part in parts for figure in figures(part)]
    return [found]


@pytest.mark.parametrize("rounds", [2, 6])
def test_no_figure_depends_on_the_names_of_tasks(rounds):
    draw = np.random.default_rng(4)

    def replicate(number):
        marks = draw.random((40, rounds)) < 0.5
        return chains(
            *("".join("01"[int(mark)] for mark in row) for row in marks),
            replicate=number,
            public_passed=(marks | (draw.random(marks.shape) < 0.4)).tolist(),
            tokens=draw.integers(1, 100, marks.shape).tolist(),
        )

    table = together(replicate(0), replicate(1))
    names = {f"t{old}": f"task-{new}" for old, new in enumerate(draw.permutation(40))}
    renamed = table.with_columns(pl.col("task_id").replace(names))
    assert figures(arm(renamed).model_dump()) == pytest.approx(figures(arm(table).model_dump()))
