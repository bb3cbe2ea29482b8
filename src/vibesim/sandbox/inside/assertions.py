"""Tests written as code: plain assertions, and unittest methods."""

from __future__ import annotations

import ast
from typing import Any

from vibesim.sandbox.inside.errors import TEST, compiled, remember

_PLAIN = frozenset({int, float, str, bool, bytes, complex, type(None)})
_EQUALITIES = (
    *("assertEqual", "assertAlmostEqual", "assertListEqual", "assertTupleEqual"),
    *("assertDictEqual", "assertSequenceEqual", "assertCountEqual", "assertIn"),
)


class Assertions:
    def __init__(self, module: dict[str, Any], setup: str, entry_point: str | None) -> None:
        self._module = module
        self._setup = setup
        self._entry_point = entry_point
        self._scope: dict[str, Any] | None = None
        self._has_cases = False
        self.seen: list[Any] = []
        """What the latest call of the entry point returned, if there was one."""

    def run_code(self, source: str) -> None:
        self.seen = []
        if self._scope is None:
            # A copy, so that a test's variables and the answer's cannot overwrite one another.
            scope = {**self._module, "__returned__": self._returned, "__compared__": _compared}
            exec(compiled(self._setup, "setup.py"), scope)
            self._scope = scope
        remember(source, TEST)
        tree = _Watch(self._entry_point, "ANY" not in source).visit(ast.parse(source, TEST))
        scope = dict(self._scope)
        exec(compiled(ast.fix_missing_locations(tree), TEST), scope)

    def _returned(self, value: Any) -> Any:
        self.seen = [value]
        return _compared(value)

    def run_case(self, name: str) -> None:
        import unittest

        self.seen = []
        if not self._has_cases:
            # These tests patch names in the answer's module, so they must live in it.
            exec(compiled(self._setup, TEST), self._module)
            if "ANY" not in self._setup:
                for method in _EQUALITIES:
                    _distrust(unittest.TestCase, method)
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


def _distrust(owner: type, name: str) -> None:
    original = getattr(owner, name)

    def checked(self: Any, *arguments: Any, **options: Any) -> Any:
        _compared(arguments[:2])
        return original(self, *arguments, **options)

    setattr(owner, name, checked)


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
    try:
        return bool((value == object()) is True or (value == "\0no such value") is True)
    except Exception:
        return False
