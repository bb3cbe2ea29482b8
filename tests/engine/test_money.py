import json
from pathlib import Path

import pytest
from scripted_server import Response
from studies import REACTION, RIGHT, in_turn, playing, rows, study, timeless

import vibesim
from vibesim.store.store import Store

PRICE = {"price": {"input": 1, "output": 10}}


def spent(measure):
    with Store.open(Path("run")) as store:
        return sum(map(measure, store.spending()))


@pytest.mark.parametrize(
    ("budget", "measure"),
    [
        ({"tokens": 9000}, lambda s: s.input_tokens + s.output_tokens),
        ({"usd": 0.02}, lambda s: s.cost),
    ],
)
def test_a_budget_stops_the_run_within_it_and_a_larger_one_resumes(server, budget, measure):
    server.script = playing(RIGHT)
    keys = study(server, 16, developer=PRICE, user={"level": 3, **PRICE})
    (limit,) = budget.values()
    for _ in range(2):
        result = vibesim.run(keys | {"budget": budget}, "run")
        assert result.stopped and not result.complete and not result.failed
        assert 0.8 * limit < spent(measure) <= limit
    assert vibesim.run(keys | {"budget": {"tokens": 10**7}}, "run").complete
    vibesim.run(keys, "unbroken")
    assert timeless() == timeless("unbroken")


def test_a_money_budget_refuses_a_model_with_no_known_price(server):
    with pytest.raises(vibesim.InputError, match=r"price of .* is not known"):
        vibesim.run(study(server, budget={"usd": 1}), "run")
    assert server.requests == [] and not Path("run").exists()


@pytest.mark.parametrize("sharing", ["own", "per_developer", "shared"])
def test_a_dry_run_foresees_the_calls_and_makes_none(server, sharing):
    server.script = playing(RIGHT)
    developers = [server.seat("a"), server.seat("b", kind="unchanging")]
    keys = study(server, 3, user={"levels": [1, 6]}, developers=developers, first_answer=sharing)
    estimate = vibesim.estimate(keys)
    assert (estimate.chains, estimate.rounds, estimate.cost, server.requests) == (12, 36, None, [])
    vibesim.run(keys, "run")
    assert estimate.calls == len(server.requests)
    assert vibesim.estimate(keys, "run").calls == 0


def test_the_dry_run_prints_a_cost(server, cli):
    keys = study(server, 50, developer=PRICE, user={"level": 3, **PRICE})
    Path("study.yaml").write_text(json.dumps(keys))
    printed = cli("run", "study.yaml", "--dry-run").stdout
    assert "50 chains" in printed and f"${vibesim.estimate(keys).cost:.2f}" in printed


def test_a_change_of_the_serving_model_is_told_across_a_resume(server, caplog):
    served = in_turn(Response(RIGHT, model="dev-01"), Response(RIGHT, model="dev-02"))
    server.script = playing(served, user=REACTION)
    vibesim.run(study(server, rounds=1), "run")
    vibesim.run(study(server, rounds=2), "run")
    assert "now served by dev-02" in caplog.text
    assert len(rows()) == 2


def test_cheap_openings_do_not_let_dear_rounds_overrun_the_budget(server):
    server.script = playing(Response(RIGHT, usage=(100, 10_000), delay=0.5))
    result = vibesim.run(study(server, 16, budget={"tokens": 35_000}), "run")
    assert result.stopped and rows()
    assert spent(lambda s: s.input_tokens + s.output_tokens) <= 35_000
