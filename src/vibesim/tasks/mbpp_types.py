"""The types of MBPP+'s inputs, which its JSON file has lost."""

from collections.abc import Callable
from typing import Any

Arguments = list[Any]


def _tuples(items: Any) -> list[Any]:
    return [tuple(item) for item in items]


def _inner(items: Any) -> tuple[Any, ...]:
    return tuple(tuple(item) if isinstance(item, list) else item for item in items)


def _deep(value: Any) -> Any:
    return tuple(map(_deep, value)) if isinstance(value, list) else value


_RULES: dict[tuple[int, ...], Callable[[Arguments], Arguments]] = {
    (2, 116, 132, 143, 222, 261, 273, 394, 399, 421, 424): _tuples,
    (429, 470, 560, 579, 596, 616, 630, 726, 740, 744, 809): _tuples,
    (63, 64, 70, 94, 120, 237, 272, 299, 400, 409, 417, 438, 473, 614, 780): lambda args: [
        _tuples(each) for each in args
    ],
    (75, 413, 444, 753): lambda args: [_tuples(args[0]), *args[1:]],
    (250, 307, 405, 446, 617, 720, 763, 808): lambda args: [tuple(args[0]), *args[1:]],
    (106, 750): lambda args: [args[0], tuple(args[1])],
    (259, 401, 445): lambda args: [tuple(_tuples(each)) for each in args],
    (278,): lambda args: [_inner(each) for each in args],
    (580, 615, 791): lambda args: [_deep(each) for each in args],
    (115,): lambda args: [
        [set(item) if isinstance(item, list) and item else {} for item in args[0]]
    ],
    (124,): lambda args: [float(args[0]), complex(args[1])],
    (252,): lambda args: [complex(args[0])],
    (722,): lambda args: [{key: tuple(value) for key, value in args[0].items()}, *args[1:]],
}
_BY_TASK = {f"Mbpp/{number}": rule for numbers, rule in _RULES.items() for number in numbers}


def restore_types(task_id: str, inputs: list[Arguments]) -> list[Arguments]:
    rule = _BY_TASK.get(task_id)
    return [rule(args) for args in inputs] if rule else inputs
