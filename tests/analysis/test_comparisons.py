import pytest
from tables import chains, together

from vibesim.analysis.summary import summarise


def test_arms_are_compared_on_the_tasks_they_share():
    table = together(chains(*["1"] * 8, *["0"] * 20), chains(*["0"] * 8, arm="b"))
    (found,) = summarise(table).comparisons
    assert (found.difference.value, found.difference.n) == (1, 8)
    assert found.difference.p == pytest.approx(2 / 2**8)


def test_several_comparisons_are_corrected():
    table = together(chains(*["1"] * 6), chains(*["0"] * 6, arm="b"), chains(*["0"] * 6, arm="c"))
    first = summarise(table).comparisons[0].difference
    assert (first.p, first.significant) == (pytest.approx(3 * 2 / 2**6), False)


def test_an_arm_that_is_behind_is_compared_at_the_round_it_has_reached():
    behind = chains("0", "0", arm="b", chain_state="unfinished", planned_rounds=2)
    (found,) = summarise(together(chains("01", "01"), behind)).comparisons
    assert (found.rounds, found.difference.value) == ((1, 1), 0)


def test_fresh_samples_are_met_at_equal_cost():
    going_on = chains(*["0011"] * 4, parent=[[0, 1, 2, 3]] * 4, tokens=[[10, 20, 40, 80]] * 4)
    fresh = chains("0001", "0001", "0000", "0000", arm="fresh", parent=0, tokens=10)
    (found,) = summarise(together(going_on, fresh)).equal_cost
    assert (found.second, found.budget, found.unit) == ("fresh", 40, "tokens")
    assert (found.rounds, found.difference.value) == ((2.25, 4), -0.25)


def test_a_fork_into_fresh_samples_is_a_baseline_and_an_occasional_restart_is_not():
    def arm(name, parents, actions):
        return chains("0000", "0000", arm=name, parent=[parents] * 2, action=[actions.split()] * 2)

    table = together(
        arm("restart", [0, 1, 2, 0], "go_on go_on restart go_on"),
        arm("fresh", [0, 1, 0, 0], "go_on restart restart restart"),
    )
    assert [(c.first, c.second) for c in summarise(table).equal_cost] == [("restart", "fresh")]


def level(number, *patterns, developer="d", first_task=0):
    columns = {"developer": developer, "user_level": number, "first_task": first_task}
    return chains(*patterns, arm=f"{developer}/{number}", **columns)


def test_crossed_levels_give_each_developers_paired_loss():
    summary = summarise(
        together(
            level(1, *["00"] * 10),
            level(6, *["01"] * 8, "11", "00"),
            level(1, *["11"] * 10, developer="e"),
            level(6, *["11"] * 10, developer="e"),
        )
    )
    weak, sturdy = summary.level_effects
    assert (weak.loss.value, weak.extra_gain.value, sturdy.loss.value) == (0.9, 0.8, 0)
    assert (weak.loss.paired, weak.loss.significant, sturdy.loss.significant) == (True, True, False)
    assert (summary.levels_crossed, summary.warnings) == (True, [])
    assert [(g.level, g.final.value, g.tasks) for g in summary.levels] == [
        (1, 0.5, 10),
        (6, 0.95, 10),
    ]
    assert [g.final.value for g in summary.developer_levels] == [0, 0.9, 1, 1]


def test_drawn_levels_come_with_a_warning_and_an_unpaired_interval():
    summary = summarise(together(level(2, *"1100000000"), level(5, *"1111111110", first_task=10)))
    loss = summary.level_effects[0].loss
    assert (loss.value, loss.paired, loss.n) == (pytest.approx(0.7), False, 20)
    assert 0 < loss.low < 0.35
    assert loss.significant
    assert summary.levels_crossed is False
    assert "different tasks" in summary.warnings[0]


def test_equal_ids_from_different_datasets_come_with_a_warning():
    table = together(chains("1", "0", dataset="sums"), chains("1", "1", arm="b", dataset="plans"))
    (warning,) = summarise(table).warnings
    assert "paired by task id" in warning


def test_a_person_is_compared_with_simulated_users_and_not_pooled_with_them():
    simulated = [
        chains("0", "0", arm=f"{d}/{u}/{p}", developer=d, user=u, policy=p)
        for d in "de"
        for u in "uvw"
        for p in "pq"
    ]
    person = chains("1", "1", arm="d/human", developer="d", user="human", policy="p")
    summary = summarise(together(*simulated, person))
    assert {group.final.value for group in summary.developers} == {0}
    assert [c.first[0] for c in summary.comparisons if c.second == "d/human"] == ["d"] * 6


def test_the_two_sides_of_a_paired_loss_are_of_the_same_tasks():
    (effect,) = summarise(together(level(1, *"00001"), level(6, *"1100"))).level_effects
    assert (effect.high.final.value, effect.low.final.value, effect.loss.value) == (0.5, 0, 0.5)


def test_many_pairs_of_unlike_datasets_get_one_warning():
    table = together(*(chains("1", "0", arm=name, dataset=name) for name in "abc"))
    (warning,) = summarise(table).warnings
    assert warning.startswith("a and b (and 2 more pairs) are paired by task id")
