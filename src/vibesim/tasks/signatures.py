"""A code task's interface: the names and signatures that its tests call, with no docstring."""

import ast
import copy

from vibesim.core.source import Definition, bound, parse, used

PROGRAM = "Write a whole Python program that reads standard input and prints to standard output."


def header(source: str, name: str | None) -> str:
    """The definition's first line; a class's with its methods'. No name means all public ones."""
    tree = parse(source) or parse(source.rstrip() + " ...")
    definitions = [each for each in tree.body if isinstance(each, Definition)] if tree else []
    chosen = {
        each.name: each
        for each in definitions
        if (each.name == name if name else not each.name.startswith("_"))
    }
    return "\n\n".join(ast.unparse(_hollow(each)) for each in chosen.values())


def _hollow(definition: Definition) -> ast.stmt:
    hollow = copy.copy(definition)
    hollow.body = [ast.Expr(ast.Constant(...))]
    if isinstance(definition, ast.ClassDef):
        methods = [each for each in definition.body if isinstance(each, Definition)]
        public = [each for each in methods if each.name[:1] != "_" or each.name[-2:] == "__"]
        hollow.body = [*map(_hollow, public)] or hollow.body
    else:
        # A cache is the reference's own business; these change how a method is called.
        kept = ("property", "staticmethod", "classmethod")
        hollow.decorator_list = [d for d in definition.decorator_list if ast.unparse(d) in kept]
    return hollow


def stub(source: str, name: str | None) -> str:
    """The header, open for a body, after the imports that its annotations need."""
    text, tree = header(source, name), parse(source)
    if not text or tree is None:
        return ""
    needed = used(ast.parse(text))
    imports = [each for each in tree.body if isinstance(each, ast.Import | ast.ImportFrom)]
    lines = [ast.unparse(each) for each in imports if bound(each) & needed]
    is_function = name and text.startswith("def ")
    return "\n".join([*lines, text.removesuffix("    ...") if is_function else text + "\n"])


def interface(source: str, entry_point: str | None) -> str:
    text = header(source, entry_point and entry_point.partition(".")[0])
    if not text:
        return f"Write it in Python, as a function named `{entry_point}`." if entry_point else ""
    if text.startswith("def ") and "\n\n" not in text:
        signature = text.removesuffix("\n    ...")
        return f"Write it in Python, as this function:\n```python\n{signature}\n```"
    return f"Write it in Python, with these names:\n```python\n{text}\n```"
