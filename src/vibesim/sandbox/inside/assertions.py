"""Tests written as code: plain assertions, and unittest methods."""

from __future__ import annotations

import ast
import re
import sys
from typing import Any

from vibesim.sandbox.inside.errors import TEST, compiled, remember

_PLAIN = frozenset({int, float, str, bool, bytes, complex, type(None)})
_EQUALITIES = (
    *("assertEqual", "assertAlmostEqual", "assertListEqual", "assertTupleEqual"),
    *("assertDictEqual", "assertSequenceEqual", "assertCountEqual", "assertIn"),
)
_WANTS_ANY = re.compile(r"\bANY\b")
_ODD = "\0no such value"
# One of each kind, since an object may claim to equal any number, or any list.
_UNLIKELY = (object(), _ODD, -7_654_321_987_123, -7.654321e99, [_ODD], (_ODD,), {_ODD: 0}, {_ODD})


class Assertions:
    def __init__(self, module: dict[str, Any], setup: str, entry_point: str | None) -> None:
        self._module = module
        self._setup = setup
        self._entry_point = entry_point
        self._scope: dict[str, Any] | None = None
        self._has_cases = False
        self._seen: dict[str, Any] = {}
        self._unequal: tuple[AssertionError, int, Any, Any] | None = None

    def values(self, error: AssertionError) -> dict[str, Any]:
        """What the failed test `got`, and what it `expected`, as far as they are known."""
        if self._unequal is None or self._unequal[0] is not error:
            return self._seen
        _, line, first, second = self._unequal
        if _expected_comes_first(self._setup, line):
            first, second = second, first
        return {"got": first, "expected": second}

    def run_code(self, source: str) -> None:
        self._seen = {}
        if self._scope is None:
            # A copy, so that a test's variables and the answer's cannot overwrite one another.
            scope = {**self._module, "__returned__": self._returned, "__compared__": _compared}
            exec(compiled(self._setup, "setup.py"), scope)
            self._scope = scope
        remember(source, TEST)
        watch = _Watch(self._entry_point, not _WANTS_ANY.search(source))
        tree = watch.visit(ast.parse(source, TEST))
        scope = dict(self._scope)
        exec(compiled(ast.fix_missing_locations(tree), TEST), scope)

    def _returned(self, value: Any) -> Any:
        self._seen = {"got": value}
        return _compared(value)

    def run_case(self, name: str) -> None:
        import unittest

        self._seen = {}
        if not self._has_cases:
            # These tests patch names in the answer's module, so they must live in it.
            exec(compiled(self._setup, TEST), self._module)
            for method in _EQUALITIES:
                self._watch(unittest.TestCase, method, not _WANTS_ANY.search(self._setup))
            self._has_cases = True
        raised: list[BaseException] = []

        class Result(unittest.TestResult):
            def addError(self, test: Any, err: Any) -> None:
                raised.append(err[1])

            def addFailure(self, test: Any, err: Any) -> None:
                raised.append(err[1])

            def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:
                raised.extend(err[1:2] if err else ())

        owner, _, method = name.partition(".")
        result = Result()
        unittest.TestSuite([self._module[owner](method)]).run(result)
        if raised:
            raise raised[0]
        if result.skipped and "skip" not in self._setup.lower():
            raise AssertionError("the program skipped the test")

    def _watch(self, owner: type, name: str, distrust: bool) -> None:
        original, caller = getattr(owner, name), sys._getframe

        def watched(case: Any, *arguments: Any, **options: Any) -> Any:
            if distrust:
                _compared(arguments[:2])
            try:
                return original(case, *arguments, **options)
            except AssertionError as error:
                if name != "assertIn" and len(arguments) > 1:
                    self._unequal = (error, caller(1).f_lineno, arguments[0], arguments[1])
                raise

        setattr(owner, name, watched)


class _Watch(ast.NodeTransformer):
    """Passes what the entry point returns, and whatever is compared, through a check."""

    def __init__(self, entry_point: str | None, comparisons: bool) -> None:
        self._entry_point = entry_point
        self._comparisons = comparisons

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        is_entry = isinstance(node.func, ast.Name) and node.func.id == self._entry_point
        return _through("__returned__", node) if is_entry else node

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        if self._comparisons:
            node.left = _through("__compared__", node.left)
            node.comparators = [_through("__compared__", each) for each in node.comparators]
        return node


def _through(function: str, node: ast.expr) -> ast.expr:
    return ast.copy_location(ast.Call(ast.Name(function, ast.Load()), [node], []), node)


def _expected_comes_first(source: str, line: int) -> bool:
    """unittest has no rule for the order, though most tests put the result first."""
    for node in ast.walk(ast.parse(source)):
        if (
            isinstance(node, ast.Call)
            and getattr(node.func, "attr", "") in _EQUALITIES
            and node.lineno <= line <= (node.end_lineno or 0)
            and len(node.args) > 1
        ):
            return _looks_expected(node.args[0]) and not _looks_expected(node.args[1])
    return False


def _looks_expected(node: ast.expr) -> bool:
    is_literal = not any(isinstance(each, ast.Name) for each in ast.walk(node))
    return is_literal or "expect" in ast.unparse(node).lower()


def _compared(value: Any) -> Any:
    if _equals_anything(value, 0):
        raise AssertionError("the result claims to equal anything")
    return value


def _equals_anything(value: Any, depth: int) -> bool:
    kind = type(value)
    if kind in _PLAIN or depth > 6:
        return False
    if kind in (list, tuple, set, frozenset, dict):
        items = value.values() if kind is dict else value
        return any(_equals_anything(item, depth + 1) for item in items)
    return any(_equals(value, other) for other in _UNLIKELY)


def _equals(value: Any, other: Any) -> bool:
    try:
        return (value == other) is True
    except Exception:
        return False
