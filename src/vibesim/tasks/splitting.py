"""Cutting a dataset's test code into single tests, and choosing the public ones."""

import ast
from collections.abc import Sequence
from typing import Any

from vibesim.core.source import bound, used
from vibesim.core.task import Test
from vibesim.core.values import encode
from vibesim.tasks.source import TaskSource

_PUBLIC = 4
_LITERAL = (
    *(ast.Constant, ast.List, ast.Tuple, ast.Set, ast.Dict, ast.Load, ast.UnaryOp, ast.USub),
    *(ast.UAdd, ast.BinOp, ast.Add, ast.Sub, ast.Mult, ast.Div),
)


def divide(tests: Sequence[Test], source: TaskSource, most: int | None = None) -> dict[str, Any]:
    """The first few are public, and never more than half."""
    wanted = _PUBLIC if source.public is None else source.public
    count = min(wanted, len(tests) // 2, len(tests) if most is None else most)
    return {"public": tuple(tests[:count]), "hidden": tuple(tests[count:])}


def split_statements(statements: Sequence[ast.stmt], entry_point: str) -> list[Test]:
    """A test for each statement that asserts something, with the earlier ones that it needs."""
    tests: list[Test] = []
    context: list[ast.stmt] = []
    for statement in statements:
        asserts = [node for node in ast.walk(statement) if isinstance(node, ast.Assert)]
        if isinstance(statement, ast.Assert) and not used(statement.test):
            continue
        is_call = isinstance(statement, ast.Expr) and entry_point in used(statement)
        is_loop = isinstance(statement, ast.For) and entry_point in used(statement)
        if isinstance(statement, ast.FunctionDef) or not (asserts or is_call or is_loop):
            context.append(statement)
            continue
        if isinstance(statement, ast.Assert):
            # Its message was written for whoever debugged the dataset.
            statement = ast.Assert(statement.test)
        code = "\n".join(map(ast.unparse, [*_needed(statement, context), statement]))
        tests.append(_as_values(statement, entry_point) or Test(code=code))
    return tests


def _needed(statement: ast.stmt, context: Sequence[ast.stmt]) -> list[ast.stmt]:
    names, kept = used(statement), []
    for earlier in reversed(context):
        # One that binds nothing may still change something, as `items.sort()` does.
        if (bound(earlier) or used(earlier)) & names:
            kept.append(earlier)
            names |= used(earlier)
    return kept[::-1]


def _as_values(statement: ast.stmt, entry_point: str) -> Test | None:
    """`assert f(1) == 2` as an input and an output, so that the answer never meets the 2."""
    match statement:
        case ast.Assert(
            ast.Compare(ast.Call(ast.Name(name), args, []), [ast.Eq()], [expected])
        ) if name == entry_point:
            values = ast.Expression(ast.List([*args, expected], ast.Load()))
        case _:
            return None
    if not all(isinstance(node, _LITERAL) for node in ast.walk(values.body)):
        return None
    try:
        *given, wanted = eval(compile(ast.fix_missing_locations(values), "test", "eval"), {})
    except (TypeError, ArithmeticError):
        return None
    return Test(args=encode(given), expected=encode(wanted))
