"""HumanEval+ and MBPP+: many inputs, whose expected values the reference gives."""

import re

from vibesim.core.code_rules import CodeRules, Oracle
from vibesim.core.task import Task, Test
from vibesim.core.values import decode, encode, to_json
from vibesim.files.rows import Row
from vibesim.tasks import signatures
from vibesim.tasks.mbpp_types import restore_types
from vibesim.tasks.source import TaskSource
from vibesim.tasks.splitting import divide

FIELDS = (
    *("task_id", "prompt", "entry_point", "canonical_solution", "contract"),
    *("base_input", "plus_input", "atol"),
)
_ORACLES: dict[str, Oracle] = {
    "HumanEval/32": "root",
    **dict.fromkeys((f"Mbpp/{n}" for n in (2, 7, 111, 140, 232, 249, 579, 769)), "set"),
    "Mbpp/164": "anything",
    "Mbpp/295": "or_zero",
    "Mbpp/558": "padded_digits",
    "Mbpp/581": "pyramid",
}
_NEEDS_ENCODING = re.compile(r'Infinity|NaN|"\$|[\[,:-]\d{19}')
_MATCHERS = ("check_str", "text_match_three", "text_starta_endb")


def recognises(row: Row) -> bool:
    return row.has("base_input")


def read(row: Row, number: int, source: TaskSource) -> Task:
    name = row.identifier("task_id", required=False) or str(number)
    prompt, entry_point = row.text("prompt"), row.identifier("entry_point")
    solution = row.text("canonical_solution")
    base, plus = _inputs(row, "base_input", name), _inputs(row, "plus_input", name)
    # MBPP+ describes a task in a bare docstring; HumanEval+ starts the function.
    signature = prompt if signatures.header(prompt, entry_point) else solution
    rules = CodeRules(
        compare="evalplus",
        tolerance=row.number("atol", required=False) or None,
        oracle=_ORACLES.get(name, "not_none" if entry_point in _MATCHERS else None),
        compute=True,
        seconds=1,
        stub=prompt,
        contract=row.text("contract", required=False) or "",
    )
    return Task(
        id=name,
        prompt=prompt if signature is prompt else prompt.strip().strip('"').strip(),
        interface=signatures.interface(signature, entry_point),
        entry_point=entry_point,
        reference=prompt + solution,
        grading=rules.as_grading(),
        **divide([*base, *plus], source, most=len(base)),
    )


def _inputs(row: Row, field: str, name: str) -> list[Test]:
    given = row.nested(field, required=field == "base_input") or []
    if not isinstance(given, list) or not all(isinstance(args, list) for args in given):
        raise row.error(f'"{field}" is not a list of argument lists. Use the dataset\'s own file.')
    try:
        # One look at the text spares walking most of a hundred thousand inputs.
        text = to_json(given)
        typed = restore_types(name, decode(given) if '{"$int":' in text else given)
        is_plain = typed is given and not _NEEDS_ENCODING.search(text)
        return [Test(args=args if is_plain else encode(args)) for args in typed]
    except (TypeError, ValueError, LookupError, AttributeError) as error:
        raise row.error(f'"{field}" does not fit {name}. Use the dataset\'s own file.') from error
