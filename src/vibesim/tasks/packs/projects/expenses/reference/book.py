"""Where the expenses are kept."""

import json
from pathlib import Path

FILE = Path("expenses.json")


def load():
    return json.loads(FILE.read_text()) if FILE.exists() else {"last": 0, "expenses": []}


def save(data):
    FILE.write_text(json.dumps(data))
