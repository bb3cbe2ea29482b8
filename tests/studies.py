"""A small study whose developer and user are scripts."""

import json
from pathlib import Path

from vibesim.store.store import Store
from vibesim.store.table import round_rows

RIGHT = "```python\ndef double(n):\n    return 2 * n\n```"
WRONG = "```python\ndef double(n):\n    return n + 1\n```"
PUBLIC_ONLY = "```python\ndef double(n):\n    return abs(2 * n)\n```"
CRASHES = "Here you go.\n```python\ndef double(n):\n    return n / secret_name\n```"
REACTION = {"rating": 4, "would_stop": False, "message": "it looks off to me"}


def task(name="t0", hidden=(-1, 0, 50)):
    return {
        "id": name,
        "prompt": f"Double a number ({name}).",
        "entry_point": "double",
        "reference": "def double(n):\n    return n + n  # the reference\n",
        "public": [{"args": [n], "expected": 2 * n} for n in (1, 2, 3)],
        "hidden": [{"args": [n], "expected": 2 * n} for n in hidden],
    }


def write_tasks(tasks, path="tasks.jsonl"):
    Path(path).write_text("".join(json.dumps(row) + "\n" for row in tasks))
    return path


def study(server, count=1, user=None, developer=None, **keys):
    return {
        "tasks": keys.pop("tasks", None) or write_tasks(task(f"t{n}") for n in range(count)),
        "rounds": 3,
        "developers": [server.seat("dev", **developer or {})],
        "users": [server.seat("user", kind="levels", **({"level": 3} if user is None else user))],
        "limits": {"openai": {"retries": 0}},
        **keys,
    }


def playing(*replies, user=REACTION):
    """A script whose developer gives these replies as its conversation grows."""

    def script(body):
        if body["model"].startswith("user"):
            return user(body) if callable(user) else user
        turn = sum(message["role"] == "assistant" for message in body["messages"])
        reply = replies[min(turn, len(replies) - 1)]
        return reply(body) if callable(reply) else reply

    return script


def in_turn(*replies):
    """These replies in order of time, whatever is asked; and the last from then on."""
    left = list(replies)
    return lambda body: left.pop(0) if len(left) > 1 else left[0]


def sent(server, model):
    return [body for body in server.requests if body["model"] == model]


def text_of(body):
    return "\n".join(message["content"] for message in body["messages"])


def rows(run="run"):
    with Store.open(Path(run)) as store:
        return list(round_rows(store, text=True))


def column(name, run="run"):
    return [row.get(name) for row in rows(run)]


def timeless(run="run"):
    """The rows in a fixed order, without what differs between two runs of one study."""
    found = [
        {k: v for k, v in row.items() if "seconds" not in k and k != "chain"} for row in rows(run)
    ]
    return sorted(found, key=lambda r: (r["arm"], r["task_id"], r["replicate"], r["round"]))
