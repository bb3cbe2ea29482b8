import asyncio
import json

from code_tasks import Bench, calls, loaded, own, script
from studies import PUBLIC_ONLY, playing, rows, sent, study, task, write_tasks

import vibesim
from vibesim.core.model import Ledger

REFERENCE = """import os
def f(x):
    if x == 13: return os.urandom(8).hex()
    return 12 // x
"""


def prepare(server, *tasks):
    async def each(bench):
        async with bench.resources:
            return [await bench.tester.prepare(task, Ledger("tester", 0)) for task in tasks]

    with Bench(propose=server.seat()) as bench:
        return asyncio.run(each(bench))


def proposing(*inputs):
    return lambda body: json.dumps({"inputs": inputs})


def test_only_sound_new_inputs_are_kept_with_the_references_values(server):
    server.script = proposing(
        "f(4) == 99", "f(4)", "f(1)", "f(0)", "f(13)", "f(open('x'))", "?", [6]
    )
    [ready] = prepare(server, own(calls((1, 12)), calls((2, 6)), reference=REFERENCE))
    assert [(test.args, test.expected, test.proposed) for test in ready.hidden] == [
        ([2], 6, False),
        ([4], 3, True),
        ([6], 2, True),
    ]


def test_swapping_hidden_tests_changes_no_request(server):
    hidden = (calls((2, 6)), calls((3, 4), (12, 1)))
    prepare(server, *(own(calls((1, 12)), each, reference=REFERENCE) for each in hidden))
    first, second = server.requests
    assert first == second
    assert "urandom" not in json.dumps(first)


def test_tasks_with_many_tests_or_no_reference_cost_no_call(server):
    prepare(server, own(calls((1, 12))), own(calls(*[(1, 12)] * 20), reference=REFERENCE))
    assert server.requests == []


def test_inputs_for_a_program(server):
    server.script = proposing("5", "five")
    [ready] = prepare(server, script([("1\n", "2\n")], reference="print(int(input()) * 2)"))
    assert [(test.stdin, test.stdout) for test in ready.hidden] == [("5\n", "10\n")]


def test_a_datasets_contract_sifts_the_inputs(server):
    server.script = proposing("f(-1)", "f(2)")
    row = {"prompt": 'def f(x):\n    """Same."""\n', "entry_point": "f", "base_input": [[1]]}
    row |= {"canonical_solution": "    return x\n", "contract": "\n    assert x > 0\n"}
    [ready] = prepare(server, loaded(row))
    assert [test.args for test in ready.hidden if test.proposed] == [[2]]


def test_a_run_asks_once_and_gives_every_arm_the_same_inputs(server):
    others = playing(PUBLIC_ONLY)
    server.script = lambda body: (
        proposing("double(-7)")(body) if body["model"] == "tester" else others(body)
    )
    plan = study(
        server,
        tasks=write_tasks([task(hidden=(5,))]),
        developers=[server.seat("one"), server.seat("two")],
        tester={"propose": server.seat("tester")},
    )
    vibesim.run(plan | {"rounds": 1}, "run")
    vibesim.run(plan | {"rounds": 2}, "run")
    assert len(sent(server, "tester")) == 1
    assert [(row["public_passed"], row["progress"]) for row in rows()] == [(True, 0.5)] * 4
