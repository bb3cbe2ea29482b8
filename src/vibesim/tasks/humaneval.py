"""HumanEval: a function's header and docstring, and a `check` function of assertions."""

import ast

from vibesim.core.code_rules import CodeRules
from vibesim.core.source import bound, parse
from vibesim.core.task import Task
from vibesim.files.rows import Row
from vibesim.tasks import signatures
from vibesim.tasks.source import TaskSource
from vibesim.tasks.splitting import divide, split_statements

FIELDS = ("task_id", "prompt", "entry_point", "canonical_solution", "test")


def recognises(row: Row) -> bool:
    return row.has("prompt", "entry_point", "test")


def read(row: Row, number: int, source: TaskSource) -> Task:
    prompt, entry_point = row.text("prompt"), row.identifier("entry_point")
    module = parse(row.text("test"))
    checks = [each for each in module.body if "check" in bound(each)] if module else []
    check = checks[-1] if checks else None
    if module is None or not isinstance(check, ast.FunctionDef) or not check.args.args:
        raise row.error('"test" defines no check(candidate). Use the dataset\'s own file.')
    for node in ast.walk(check):
        if isinstance(node, ast.Name) and node.id == check.args.args[0].arg:
            node.id = entry_point
    # The tests may call the prompt's helpers, whatever the answer has made of them.
    given = parse(prompt)
    setup = [each for each in given.body if entry_point not in bound(each)] if given else []
    setup += [each for each in module.body if bound(each) - {"check", "METADATA"}]
    rules = CodeRules(
        compare="python", seconds=3, stub=prompt, setup="\n".join(map(ast.unparse, setup))
    )
    solution = row.text("canonical_solution", required=False)
    return Task(
        id=row.identifier("task_id", required=False) or str(number),
        prompt=prompt,
        interface=signatures.interface(prompt, entry_point),
        entry_point=entry_point,
        reference=prompt + solution if solution else None,
        grading=rules.as_grading(),
        **divide(split_statements(check.body, entry_point), source),
    )
