"""Invented people with known habits, as labelled turns."""

import json
import random
from pathlib import Path

LINES = {
    "bug_report": "the {} test fails with an error",
    "pushback": "no, that is wrong, revert the {} change",
    "question": "why does the {} need a lock?",
    "approve_proceed": "yes, commit and push",
    "refine_redirect": "also make the {} shorter and rename it",
    "new_work": "new task: build a {} page",
}
THINGS = ("parser", "cache", "login", "export", "search", "upload", "menu", "queue")
HABITS = {
    "asker": {"question": 6, "approve_proceed": 1, "refine_redirect": 2},
    "critic": {"pushback": 4, "bug_report": 4, "refine_redirect": 1, "interrupt": 2},
    "nodder": {"approve_proceed": 7, "refine_redirect": 1, "new_work": 1},
}


def turns_of(user, habits=None, sessions=7, length=4, project="shop"):
    chance, habits = random.Random(user), habits or HABITS[user]
    for session in range(sessions):
        shared = {
            "user": user,
            "session": f"s{session}",
            "started": f"2025-01-{session + 1:02}T10:00:00Z",
            "project": project,
        }
        opener = f"let us work on the {THINGS[session % len(THINGS)]} today"
        yield {
            **shared,
            "id": f"{user}-{session}",
            "index": 0,
            "kind": "opener",
            "text": opener,
            "move": "new_work",
        }
        for index in range(1, length + 1):
            move = chance.choices(list(habits), list(habits.values()))[0]
            thing = chance.choice(THINGS)
            yield {
                **shared,
                "id": f"{user}-{session}-{index}",
                "index": index,
                "kind": "interrupt" if move == "interrupt" else "prompt",
                "agent_said": f"I changed the {thing} (step {index}).",
                "tools": ["Read", "Edit"],
                "steps": 2,
                "text": LINES.get(move, "").format(thing),
                "move": move,
            }


def everyone():
    return [turn for user in HABITS for turn in turns_of(user)]


def is_held_out(turn):
    """Of seven sessions, the last three are."""
    return turn["session"] in ("s4", "s5", "s6")


def write(turns, path="turns.jsonl"):
    Path(path).write_text("".join(json.dumps(turn) + "\n" for turn in turns))
    return path


def files_of(folder):
    paths = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text() for path in paths}


def obedient(body):
    """Writes the move that it is told to, and approves when it is told none."""
    asked = body["messages"][-1]["content"].rpartition("Write the user's next message")[2]
    orders = {
        "Report a bug": "it crashes with an error",
        "Push back": "no, wrong, revert that",
        "one question": "why is that needed?",
        "Order one change": "also make it shorter",
        "different task": "new task: build a blog",
    }
    return next((text for order, text in orders.items() if order in asked), "yes, go ahead")
