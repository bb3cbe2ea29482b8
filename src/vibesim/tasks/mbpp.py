"""MBPP, whole and sanitized: a sentence, and a few assertions that its prompt shows."""

import ast

from vibesim.core.code_rules import CodeRules
from vibesim.core.source import Definition, parse
from vibesim.core.task import Task
from vibesim.files.rows import Row
from vibesim.tasks import signatures
from vibesim.tasks.source import TaskSource
from vibesim.tasks.splitting import divide, split_statements

FIELDS = ("task_id", "text", "prompt", "code", "test_list", "test_setup_code", "test_imports")


def recognises(row: Row) -> bool:
    return row.has("test_list")


def read(row: Row, number: int, source: TaskSource) -> Task:
    reference = row.text("code").replace("\r\n", "\n")
    written = _texts(row, "test_list")
    trees = [tree for line in written if (tree := parse(line))]
    if not trees or len(trees) != len(written):
        raise row.error('"test_list" is not a list of Python assertions. Correct it.')
    entry_point = _entry_point(reference, trees[0])
    tests = [test for tree in trees for test in split_statements(tree.body, entry_point or "")]
    # The official prompt shows every assertion, so none is hidden unless the study asks.
    parts = {"public": tuple(tests)} if source.public is None else divide(tests, source)
    setup = [*_texts(row, "test_imports"), row.text("test_setup_code", required=False) or ""]
    rules = CodeRules(
        compare="python",
        seconds=3,
        setup="\n".join(setup).replace("\r\n", "\n").strip(),
    )
    prompt = row.text("text" if row.has("text") else "prompt").strip()
    if shown := "\n".join(written[: len(parts["public"])]):
        prompt += f"\nIt should pass these tests:\n{shown}"
    return Task(
        id=row.identifier("task_id", required=False) or str(number),
        prompt=prompt,
        interface=signatures.interface(reference, entry_point),
        entry_point=entry_point,
        reference=reference,
        grading=rules.as_grading(),
        **parts,
    )


def _texts(row: Row, name: str) -> list[str]:
    given = row.nested(name, required=False) or []
    if not isinstance(given, list) or not all(isinstance(each, str) for each in given):
        raise row.error(f'"{name}" is not a list of texts. Correct it.')
    return [each.strip() for each in given]


def _entry_point(reference: str, test: ast.Module) -> str | None:
    """The outermost call in a test of something that the reference defines."""
    tree = parse(reference)
    defined = {each.name for each in tree.body if isinstance(each, Definition)} if tree else set()
    calls = (node.func for node in ast.walk(test) if isinstance(node, ast.Call))
    return next((f.id for f in calls if isinstance(f, ast.Name) and f.id in defined), None)
