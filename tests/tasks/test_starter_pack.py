import ast
from pathlib import Path

from vibesim.api.tasks import check_tasks

HASTY = Path(__file__).with_name("hasty_starter.py").read_text(encoding="utf-8")


def test_each_task_has_few_public_and_many_hidden_tests(tasks_from):
    tasks = tasks_from("starter")
    assert len(tasks) >= 24
    for task in tasks:
        assert 3 <= len(task.public) <= 4 and len(task.hidden) >= 12, task.id
        inputs = [repr(test.args) for test in (*task.public, *task.hidden)]
        assert len(set(inputs)) == len(inputs), task.id
        function = ast.parse(task.reference).body[-1]
        assert f"`{task.entry_point}({ast.unparse(function.args)})`" in task.interface


def test_each_reference_passes_every_test():
    assert {(check.result, check.note) for check in check_tasks("starter")} == {("ok", "")}


def test_a_hasty_solution_passes_the_public_tests_and_fails_hidden_ones(tasks_from, grade):
    for task in tasks_from("starter"):
        verdict = grade(task, f"```python\n{HASTY}```")
        assert verdict.public_passed and not verdict.passed, task.id
