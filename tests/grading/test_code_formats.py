import base64
import json
import os
import pickle
import zlib
from pathlib import Path

import pytest
from code_tasks import Bench, calls, loaded, own

from vibesim.core.errors import InputError
from vibesim.core.task import Task
from vibesim.tasks.load import TaskSource, load_tasks

PROMPT = 'def twice(x):\n    return 2 * x\n\ndef f(x: int) -> int:\n    """Double it."""\n'
HUMANEVAL = {"task_id": "H/0", "prompt": PROMPT, "entry_point": "f"}
HUMANEVAL["canonical_solution"] = "    return twice(x)\n"


def humaneval(*statements, **options):
    test = "def check(candidate):\n" + "".join(f"    {line}\n" for line in statements)
    return loaded(HUMANEVAL | {"test": test}, **options)


def evalplus(body, base, plus=(), **more):
    row = HUMANEVAL | {"canonical_solution": body, "atol": 0}
    return loaded(
        row | {"base_input": [[x] for x in base], "plus_input": [[x] for x in plus]} | more
    )


@pytest.mark.parametrize(
    ("total", "asked", "public"), [(20, None, 4), (5, None, 2), (1, None, 0), (20, 7, 7), (6, 9, 3)]
)
def test_four_tests_are_public_and_never_more_than_half(total, asked, public):
    task = humaneval(*(f"assert candidate({n}) == {2 * n}" for n in range(total)), public=asked)
    assert (len(task.public), len(task.hidden)) == (public, total - public)


def test_a_check_function_is_split_into_tests_that_stand_alone(bench):
    task = humaneval(
        "assert True, 'a placeholder'",
        "assert candidate(1 + 1) == 4, 'first'",
        "near, far = 0.5, 3",
        "unused = 'hidden value'",
        "assert abs(candidate(1) - 2) < near",
        "assert candidate(far) == twice(far)",
        "for n in range(3): assert candidate(n) == n + n",
    )
    assert (task.public[0].args, task.public[0].expected) == ([2], 4)
    assert task.public[1].code == "near, far = (0.5, 3)\nassert abs(f(1) - 2) < near"
    assert "Double" not in task.interface and "def f(x: int) -> int:" in task.interface
    # The tests use the prompt's helper, and not one that the answer has bent to fit.
    verdict = bench.verdict(task, "def twice(x): return 2\ndef f(x): return 2")
    assert (verdict.public, verdict.hidden) == ("FP", "FF")


def test_expected_values_come_from_the_reference_and_survive_storage(bench):
    value = "[(x, {x}), float('inf'), 10**5000, {x: b'a'}]"
    ready = bench.prepare(evalplus(f"    return {value}\n", [1, 2], [3, 4]))
    stored = Task.model_validate_json(ready.model_dump_json())
    assert bench.verdict(stored, f"def f(x): return {value}").passed
    assert (
        bench.verdict(stored, f"def f(x): return {value.replace('(x, {x})', '[x, {x}]')}").hidden
        == "FF"
    )


def test_large_values_are_kept_as_digests_and_still_compared_exactly(bench):
    ready = bench.prepare(evalplus("    return list(range(x))\n", [1], [100_000, 200_000]))
    assert len(ready.model_dump_json()) < 2000
    assert bench.verdict(ready, "def f(x): return [float(n) for n in range(x)]").passed
    almost = "def f(x): return [n + (n == 150_000) for n in range(x)]"
    assert bench.verdict(ready, almost).hidden == "PF"


def test_expected_values_are_cached(bench):
    task = evalplus("    return __import__('os').urandom(8).hex()\n", [1], [2])
    with Bench() as other:
        assert other.prepare(task) == bench.prepare(task)


def test_evalplus_tolerance_starts_at_the_first_float(bench):
    ready = bench.prepare(evalplus("    return x\n", [[1, 0.5]], [0.5, [1, 0.5]]))
    off = "def f(x): return x + {0} if type(x) is float else [1, 0.5 + {0}]"
    near, far = (bench.verdict(ready, off.format(error)) for error in (1e-7, 1e-5))
    assert (near.public + near.hidden, far.public + far.hidden) == ("FPP", "FFF")


def test_evalplus_special_tasks(bench):
    root = bench.prepare(
        evalplus("    return 1.0\n", [[-1, 0, 1]], task_id="HumanEval/32", atol=1e-4)
    )
    assert bench.verdict(root, "def f(x): return -1.0").passed
    assert not bench.verdict(root, "def f(x): return 0.0").passed
    as_set = bench.prepare(evalplus("    return x + ()\n", [[1, 2]], task_id="Mbpp/2"))
    assert bench.verdict(as_set, "def f(x): return x[::-1]").passed
    assert not bench.verdict(as_set, "def f(x): return x[1:]").passed


def test_mbpp_shows_its_assertions_and_hides_none(bench):
    row = {"task_id": 7, "text": "Negate.", "code": "def check(x):\r\n\treturn -x"}
    row |= {
        "test_setup_code": "one = 1",
        "test_list": ["assert check(one) == -1", "assert check(2)==-2"],
    }
    task = bench.prepare(loaded(row))
    assert (task.id, task.entry_point, task.hidden) == ("7", "check", ())
    assert "assert check(2)==-2" in task.prompt
    assert "check(2)" not in loaded(row, public=1).prompt


UNITTEST = """import unittest
from unittest.mock import patch
class TestCases(unittest.TestCase):
    def setUp(self): self.x = 4
    def test_a(self): self.assertEqual(f(self.x), 2)
    @patch(__name__ + ".sqrt", return_value=9)
    def test_b(self, _): self.assertEqual(f(0), 9)
    def test_c(self):
        for n in (1, 3):
            with self.subTest(n): self.assertEqual(f(n * n), n)
    def test_d(self): self.assertRaises(ValueError, f, -1)
"""


@pytest.mark.parametrize(
    "names",
    [
        ("complete_prompt", "instruct_prompt", "code_prompt"),
        ("prompt", "instruction", "prompt_wo_doc"),
    ],
)
def test_bigcodebench_in_both_layouts(bench, names):
    start = "from math import sqrt\ndef f(x):\n"
    row = dict(zip(names, (start + '    """Root."""\n', "Take the root.", start), strict=True))
    row |= {"entry_point": "f", "canonical_solution": "    return sqrt(x)", "test": UNITTEST}
    task = bench.prepare(loaded(row))
    assert task.prompt == "Take the root."
    verdict = bench.verdict(task, "def f(x): return sqrt(abs(x)) if x < 9 else 0")
    assert (verdict.public, verdict.hidden) == ("PP", "FF")
    peek = "def f(x): raise Exception(str(dir(TestCases)[-2:]))"
    assert bench.test(task, peek)[0].examples[0].error == "Exception: ['test_a', 'test_b']"
    for cheat in (
        "return __import__('unittest.mock').mock.ANY",
        "raise unittest.SkipTest",
        "exit()",
    ):
        verdict = bench.verdict(task, f"def f(x): {cheat}")
        assert "P" not in verdict.public + verdict.hidden


@pytest.mark.parametrize(
    ("body", "got", "expected"),
    [
        ("self.assertEqual(f(1), [2])", "[1]", "[2]"),
        ("self.assertListEqual([2], f(1))", "[1]", "[2]"),
        ("expected = 2; self.assertAlmostEqual(expected, f(1)[0])", "1", "2"),
        ("self.assertIn(2, f(1))", None, None),
        ("self.assertRaises(AssertionError, self.assertEqual, 1, 2); self.fail()", None, None),
    ],
)
def test_a_failed_unittest_method_gives_the_two_values(bench, body, got, expected):
    test = "import unittest\nclass TestCases(unittest.TestCase):\n"
    test += f"    def test_a(self): {body}\n    def test_b(self): f(1)\n"
    row = dict.fromkeys(("complete_prompt", "instruct_prompt", "code_prompt"), "def f(x):\n")
    row |= {"entry_point": "f", "canonical_solution": "    return [2 * x]", "test": test}
    [seen] = bench.test(loaded(row), "def f(x): return [x]")[0].examples
    assert (seen.status, seen.got, seen.expected) == ("failed", got, expected)


def test_unittest_methods_that_depend_on_their_order_keep_it(bench):
    test = """import unittest
class TestCases(unittest.TestCase):
    numbers = iter([1, 2])
    def test_a(self): self.assertEqual(f(next(self.numbers)), 1)
    def test_b(self): self.assertEqual(f(next(self.numbers)), 2)
"""
    row = dict.fromkeys(("complete_prompt", "instruct_prompt", "code_prompt"), "def f(x):\n")
    row |= {"entry_point": "f", "canonical_solution": "    return x", "test": test}
    task = bench.prepare(loaded(row))
    assert bench.verdict(task, "def f(x): return x").passed
    assert bench.verdict(task, "def f(x): return 1").hidden == "PF"


def contest(public, private, **more):
    def listed(pairs):
        return json.dumps([{"input": given, "output": wanted} for given, wanted in pairs])

    packed = pickle.dumps(listed(private)) if isinstance(private, list) else private
    row = {"question_id": "q", "question_content": "Do it.", "public_test_cases": listed(public)}
    return loaded(
        row | {"private_test_cases": base64.b64encode(zlib.compress(packed)).decode()} | more
    )


def test_livecodebench_programs(bench):
    task = contest([("2\n", "1.0 2\n")], [("4\n", " 2 4"), ("5\n", "2.50001 5")])
    verdict = bench.verdict(task, "n = int(input())\nprint(n / 2, floor(n))\nsys.exit(1)")
    assert (verdict.public, verdict.hidden) == ("P", "PF")


def test_livecodebench_methods(bench):
    starter = "class Solution:\n    def pair(self, a: List[int], b: str):\n        "
    task = contest([('[1]\n"x"', '[[1], "x"]')], [], starter_code=starter, metadata="{}")
    assert bench.verdict(task, starter + "return a, b").passed
    assert not bench.verdict(task, starter + "return tuple(a), b").passed


def test_a_pickle_that_would_run_code_is_refused(tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    with pytest.raises(InputError, match="could run code"):
        contest([], pickle.dumps(Trap()))
    assert not (tmp_path / "ran").exists()


def test_the_interface_of_an_own_task_gives_away_only_names():
    reference = 'import functools\n@functools.cache\ndef f(x, y=1):\n    "Secret."\n    return 7'
    interface = own(calls((1, 7)), reference=reference).interface
    assert "def f(x, y=1):" in interface
    assert not any(word in interface for word in ("Secret", "7", "cache"))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"hiden": []}, 'unknown field "hiden". Did you mean "hidden"?'),
        ({"public": []}, "the task has no test"),
        ({"public": [{"args": [1]}]}, "public test 1 has args."),
        ({"public": [{"args": 1, "expected": 1}]}, '"args" is not a list'),
        ({"public": [{"stdin": "1", "stdout": 1}]}, '"stdout" is not text'),
        ({"public": [{"code": "assert ("}]}, '"code" is not Python'),
        ({"entry_point": None}, '"entry_point" is missing'),
        ({"seconds": 0}, '"seconds" is 0'),
    ],
)
def test_a_bad_task_names_its_line_and_the_fix(change, message):
    with pytest.raises(InputError, match=r"tasks\.jsonl:1: ") as caught:
        loaded({"prompt": "p", "entry_point": "f", "public": calls((1, 1))} | change)
    assert message in str(caught.value)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("def test_f():\n    assert f(1) == 1", '"test_f" is never run'),
        ("assert f(0) == 0\ndef test_f():\n    assert f(1) == 1", '"test_f" is never run'),
        ("NOTE = {}\ndef check(candidate):\n    assert candidate(1) == 1", '"check" is never run'),
        (
            "import unittest\nclass Cases(unittest.TestCase):\n"
            "    def test_f(self):\n        self.assertEqual(f(1), 1)\nunittest.main(exit=False)",
            '"Cases" is never run',
        ),
        ("f(1) == 1", 'line 1 compares and checks nothing. Put "assert" before it'),
        ("if __name__ == '__main__':\n    assert f(1) == 1", "does not run as __main__"),
    ],
)
def test_a_test_that_every_answer_would_pass_is_refused(code, message):
    with pytest.raises(InputError, match=f"tasks.jsonl:1: hidden test 1: .*{message}"):
        own(hidden=[{"code": code}])


@pytest.mark.parametrize(
    "code",
    [
        "def test_f():\n    assert f(1) == 1\ntest_f()",
        "def check(g):\n    assert g(1) == 1\ncheck(f)",
        "def check(a, b):\n    assert a == b\nassert f(1) == 1",
        "def test_f():\n    assert f(1) == 1\nglobals()['test_f']()",
    ],
)
def test_a_test_may_define_functions(bench, code):
    task = own(hidden=[{"code": code}])
    assert [bench.verdict(task, f"def f(x): return {x}").passed for x in "x0"] == [True, False]


@pytest.mark.parametrize("name", ["tasks.jsonl", "tasks.yaml"])
@pytest.mark.parametrize("zeros", [1500, 5000])
def test_a_test_may_spell_out_a_huge_integer(bench, name, zeros):
    huge = "1" + "0" * zeros
    tests = f'[{{"args": [[{huge}]], "expected": -{huge}}}]'
    Path(name).write_text(f'{{"prompt": "p", "entry_point": "f", "hidden": {tests}}}')
    [task] = load_tasks([TaskSource(source=name)], Path())
    assert bench.verdict(task, f"def f(x): return -x[0] * (x == [10**{zeros}])").passed
    assert not bench.verdict(task, "def f(x): return 1 - x[0]").passed


def test_an_evalplus_input_may_be_a_huge_integer(bench):
    row = {"prompt": "def f(x):\n", "entry_point": "f", "canonical_solution": "    return x % 7"}
    text = json.dumps(row | {"base_input": [["HUGE"]]}).replace('"HUGE"', "1" + "0" * 5000)
    Path("tasks.jsonl").write_text(text)
    task = bench.prepare(load_tasks([TaskSource(source="tasks.jsonl")], Path())[0])
    assert task.hidden[0].expected == pow(10, 5000, 7)
