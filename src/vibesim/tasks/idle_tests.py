"""Tests in code that every answer would pass, because their checks never run."""

import ast

from vibesim.core.source import Definition, used

_Setup = Definition | ast.Import | ast.ImportFrom | ast.Assign


def why_idle(tree: ast.Module) -> str | None:
    """The cause and the fix. A test's statements run as they are, with no test runner."""
    for statement in tree.body:
        if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Compare):
            return f'line {statement.lineno} compares and checks nothing. Put "assert" before it.'
        if isinstance(statement, ast.If) and "__name__" in used(statement.test):
            return 'a test does not run as __main__. Remove the "if __name__" line.'
    names = used(tree)
    if names & {"globals", "locals", "vars"}:
        return None
    only_defines = all(isinstance(each, _Setup) or _is_comment(each) for each in tree.body)
    for each in tree.body:
        if not isinstance(each, Definition) or each.name in names:
            continue
        if only_defines or _is_for_a_runner(each):
            return f'"{each.name}" is never run. Call it, or write its assertions alone.'
    return None


def _is_comment(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def _is_for_a_runner(definition: Definition) -> bool:
    bases = definition.bases if isinstance(definition, ast.ClassDef) else []
    is_case = any(ast.unparse(base).endswith("TestCase") for base in bases)
    return is_case or definition.name.lower().startswith("test")
