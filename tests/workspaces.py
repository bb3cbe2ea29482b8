"""A small workspace task, and agents that are short scripts."""

import sys
from pathlib import Path
from textwrap import dedent

from studies import task, write_tasks

from vibesim.core.round import Decision, Identity, Reaction
from vibesim.core.seats import SeatSettings
from vibesim.store.store import Store

FIRST = "def total(prices):\n    return sum(prices)\n"
LATER = "def dearest(prices):\n    return max(prices)\n"
PUBLIC_ONLY = "def total(prices):\n    return 3\n"
SECRET = "only_the_hidden_suite_says_this"

TASK = {
    "task.md": "Add up prices.",
    "interface.md": "`till.total(prices)`",
    "start/till.py": "def total(prices):\n    return 0\n",
    "reference/till.py": FIRST + LATER,
    "public/test_total.py": "import till\ndef test_two():\n    assert 3 == till.total([1, 2])\n",
    "hidden/test_total.py": f"""
        import json, till
        def test_{SECRET}():
            assert json.dumps(till.total([5, 5])) == "10"
        def test_one():
            assert till.total([7]) == 7
    """,
    "later/1/task.md": "Also `dearest(prices)`.",
    "later/1/public/test_it.py": """
        import till
        def test_dearest():
            assert till.dearest([1, 2]) == 2
    """,
}


def write_task(folder="till", changes=()):
    for name, text in (TASK | dict(changes)).items():
        if text is not None:
            path = Path(folder, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(dedent(text))
    return str(folder)


def script(source, name="agent.py"):
    Path(name).write_text("import json, os, sys\nfrom pathlib import Path\n" + dedent(source))
    return [sys.executable, name]


class Says:
    """A user who says "turn 1", "turn 2" and so on, and may interrupt one round."""

    class Settings(SeatSettings):
        opening: str = "turn 1"
        interrupts: dict[int, int] = {}

    def __init__(self, settings, resources):
        self.settings = settings

    def draw(self, seed):
        return Identity()

    async def open(self, brief, identity, ledger):
        return Reaction(message=self.settings.opening)

    async def react(self, view, program, ledger):
        number = view.current.number + 1
        cut = self.settings.interrupts.get(number)
        return Reaction(message=f"turn {number}", interrupt_after=cut)


class DropsRoundThree:
    def __init__(self, settings, resources):
        pass

    async def decide(self, view, ledger):
        return Decision(action="roll_back", keep=1) if view.current.number == 3 else Decision()


def agent_study(developer, rounds=1, user=(), **keys):
    return {
        "tasks": keys.pop("tasks", None) or write_tasks([task()]),
        "rounds": rounds,
        "developers": [developer],
        "users": [{"kind": "workspaces:Says", "name": "says", **dict(user)}],
        **keys,
    }


def played(run="run", chain=1):
    with Store.open(Path(run)) as store:
        return store.rounds(chain)


def failures(run="run"):
    with Store.open(Path(run)) as store:
        return store.failures()
