"""BigCodeBench, in its present and its older field names: functions tested by a unittest class."""

import ast
import textwrap
from collections.abc import Sequence

from vibesim.core.code_rules import CodeRules
from vibesim.core.source import Definition, first_line, parse, text_of
from vibesim.core.task import Task, Test
from vibesim.files.rows import Row
from vibesim.tasks.source import TaskSource
from vibesim.tasks.splitting import divide

_NEW = ("complete_prompt", "instruct_prompt", "code_prompt")
_OLD = ("prompt", "instruction", "prompt_wo_doc")
FIELDS = ("task_id", "entry_point", "canonical_solution", "test", *_NEW, *_OLD)


def recognises(row: Row) -> bool:
    return row.has("test") and (row.has("code_prompt") or row.has("prompt_wo_doc"))


def read(row: Row, number: int, source: TaskSource) -> Task:
    complete, instruction, start = map(row.text, _NEW if row.has("code_prompt") else _OLD)
    entry_point, code = row.identifier("entry_point"), row.text("test")
    tests = _cases(code)
    if not tests:
        raise row.error('"test" has no class TestCases with tests. Use the dataset\'s own file.')
    parts = divide(tests, source)
    rules = CodeRules(
        compare="python",
        # Some of its tests sleep for a minute, which the clock must allow.
        seconds=60,
        budget=240,
        stub=complete.rstrip() + "\n",
        # The tests rely on these imports, and patch them, whether or not the answer repeats them.
        prelude=start.rstrip() + "\n    pass\ndel " + entry_point,
        setup=_only(parts["public"], code),
        hidden_setup=code,
        module="__test__",
    )
    return Task(
        id=row.identifier("task_id", required=False) or str(number),
        prompt=instruction,
        interface=f"Write it in Python, starting with:\n```python\n{start.strip()}\n```",
        entry_point=entry_point,
        reference=f"{complete.rstrip()}\n{row.text('canonical_solution')}",
        grading=rules.as_grading(),
        **parts,
    )


def _cases(code: str) -> list[Test]:
    tree = parse(code)
    classes = (
        {each.name: each for each in tree.body if isinstance(each, ast.ClassDef)} if tree else {}
    )
    methods = _methods(classes, "TestCases")
    # In unittest's own order, which some of these tests depend on.
    return [
        Test(case=f"TestCases.{name}", code=textwrap.dedent(text_of(methods[name], code)))
        for name in sorted(methods)
    ]


def _only(tests: Sequence[Test], code: str) -> str:
    """The test module without its other test methods."""
    kept = {(test.case or "").partition(".")[2] for test in tests}
    lines, tree = code.split("\n"), parse(code)
    classes = [each for each in tree.body if isinstance(each, ast.ClassDef)] if tree else []
    for each in reversed([method for owner in classes for method in owner.body]):
        if isinstance(each, Definition) and each.name.startswith("test") and each.name not in kept:
            lines[first_line(each) - 1 : each.end_lineno] = [
                lines[each.lineno - 1][: each.col_offset] + "pass"
            ]
    return "\n".join(lines)


def _methods(classes: dict[str, ast.ClassDef], name: str) -> dict[str, ast.stmt]:
    if name not in classes:
        return {}
    others = {key: value for key, value in classes.items() if key != name}
    found: dict[str, ast.stmt] = {}
    for base in reversed(classes[name].bases):
        found |= _methods(others, ast.unparse(base))
    functions = (ast.FunctionDef, ast.AsyncFunctionDef)
    own = [each for each in classes[name].body if isinstance(each, functions)]
    return found | {each.name: each for each in own if each.name.startswith("test")}
