"""Runs with made-up results, written straight to a store, for tests and benchmarks of reports."""

import random

from vibesim.core.model import Call
from vibesim.core.results import Example, Observation, Verdict
from vibesim.core.round import Answer, Identity, Reaction, Reply, Round
from vibesim.core.task import Task
from vibesim.core.usage import Usage
from vibesim.store.records import ChainInfo
from vibesim.store.writer import Writer

PUBLIC, HIDDEN = 4, 12


def played(number, mark, code=None, *, rating=None, content=None, **fields):
    """A round that is right (P), wrong (F), or wrong with the public tests passing (T)."""
    code = code or f"def total(items):\n    return sum(items) + {number}\n"
    public = ["failed" if mark == "F" else "passed"] + ["passed"] * (PUBLIC - 1)
    wrong = {"P": 0, "T": 2, "F": 5}[mark]
    hidden = ["passed"] * (HIDDEN - wrong) + ["failed"] * wrong
    examples = [
        Example(status=status, tried=f"total([{n}, 2])", expected=str(n + 2), got="0")
        for n, status in enumerate(public)
    ]
    seen = "You tried total([0, 2]) and got 0, not 2." if mark == "F" else "All you tried worked."
    notes = (f"total([]) gave {number}, not 0",) if wrong else ()
    parts = {
        "number": number,
        "parent": number - 1,
        "message": f"Message {number}",
        "reply": Reply(text=f"Here is try {number}.\n\n```python\n{code}```\n"),
        "answer": Answer(text=code),
        "observation": Observation.of(examples),
        "reaction": Reaction(
            message=f"Message {number + 1}", rating=rating, would_stop=content, seen=seen
        ),
        "verdict": Verdict.of(public, hidden).but(notes=notes),
    }
    return Round(**parts | fields)


def add_chain(writer, arm, task, rounds, *, planned=None, **fields):
    """`rounds` is a list of rounds, or their marks as a string."""
    if isinstance(rounds, str):
        rounds = [played(number, mark) for number, mark in enumerate(rounds, 1)]
    developer, _, user = arm.partition("/")
    info = {"developer": developer, "user": user or None} | fields
    chain = writer.plan_chain(
        ChainInfo(arm=arm, task_id=task, planned=planned or len(rounds), **info)
    )
    for one in rounds:
        writer.add_round(chain, one)
    return chain


def write_run(folder, arms):
    """`arms` maps an arm's name to its chains, one for each of the tasks t0, t1, ..."""
    with Writer(folder) as writer, writer.transaction():
        for arm, chains in arms.items():
            for index, rounds in enumerate(chains):
                add_chain(writer, arm, f"t{index}", rounds)
    return folder


def write_study(folder, tasks, rounds, levels=(1, 6), lines=30):
    """Two developers crossed with some levels: one that learns from experts, one that collapses."""
    draw = random.Random(0)
    with Writer(folder) as writer, writer.transaction():
        for index in range(tasks):
            task = Task(id=f"task-{index}", prompt="Add up a list.", dataset="scripted")
            writer.add_task(task)
            ease = draw.uniform(0.2, 1.6)
            for developer in ("scripted-steady", "scripted-fickle"):
                for level in levels:
                    chain = list(_chain(draw, developer, level, ease, rounds, lines))
                    arm = f"{developer}/level-{level}"
                    number = add_chain(writer, arm, task.id, chain, level=level, dataset="scripted")
                    for one in chain:
                        writer.add_calls(f"chain:{number}", one.number, _calls(one.number))
    return folder


def _chain(draw, developer, level, ease, rounds, lines):
    code = [f"    step_{n} = combine(items, {draw.random():.6f})" for n in range(lines)]
    mark, first = "F", 1.0
    for number in range(1, rounds + 1):
        fix = (0.4 if number == 1 else 0.03 + 0.05 * level) * ease
        lose = 0.01
        if developer.endswith("fickle") and number > 3:
            fix, lose = 0.03, 0.2
        if draw.random() < (lose if mark == "P" else fix):
            mark = "F" if mark == "P" else "P"
        if mark == "F" and draw.random() < 0.2:
            mark = "T"
        changed = draw.choice([0, 1, 4])
        for line in draw.sample(range(lines), changed):
            code[line] = f"    step_{line} = combine(items, {draw.random():.6f})"
        metrics = {"length": 40.0 * lines + 9 * number, "similarity_first": first}
        if number > 1:
            metrics |= {"similarity_previous": 1 - changed / lines, "churn": 2.0 * changed}
        first *= 1 - changed / lines
        yield played(
            number,
            mark,
            "\n".join(["def total(items):", *code, ""]),
            rating=draw.randint(2, 6) if mark == "F" else draw.randint(6, 10),
            content=mark != "F" and draw.random() < 0.7,
            identity=Identity(level=level),
            metrics=metrics,
            usage={call.seat: Usage.of([call]) for call in _calls(number)},
        )


def _calls(number):
    sizes = {"developer": (400 * number, 350), "user": (600, 60)}
    return [
        Call(seat=seat, model="scripted", input_tokens=i, output_tokens=o, cost=(i + 4 * o) / 1e6)
        for seat, (i, o) in sizes.items()
    ]
