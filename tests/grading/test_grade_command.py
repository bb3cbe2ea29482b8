import json
from pathlib import Path

import pytest
from code_tasks import calls, write_rows

from vibesim.api.grade import grade
from vibesim.core.errors import Fault, InputError

TASK = {"prompt": "Double.", "reference": "def f(x):\n    return 2 * x"}
TASK |= {"public": calls((1, 2)), "hidden": calls((2, 4))}


@pytest.fixture
def tasks():
    broken = TASK | {"reference": "import absent\ndef f(x): 0"}
    return write_rows("tasks.jsonl", [TASK, broken, {"question": "6 times 7?", "answer": "42"}])


def test_rows_come_back_in_order_whatever_their_form(cli, tasks):
    rows = [
        {"task_id": 0, "reply": "```python\ndef f(x): return x + x\n```"},
        {"task_id": "2", "reply": "It is 42."},
        {"task_id": "0", "solution": "\ufeffdef f(x): return 2"},
        {"task_id": "1", "solution": "def f(x): return 2 * x"},
        {"task_id": "0", "completion": "    return x * 2"},
        {"task_id": "0", "reply": "Which x?"},
        {"task_id": "0", "solution": f"open({str(tasks.resolve())!r})\ndef f(x): return 2 * x"},
    ]
    done = cli("grade", tasks, write_rows("replies.jsonl", rows), "-o", "out.jsonl")
    graded = [json.loads(line) for line in Path("out.jsonl").read_text().splitlines()]
    assert [(r["task_id"], r["passed"], r["public_passed"], r["status"]) for r in graded] == [
        (0, True, True, "passed"),
        ("2", True, None, "passed"),
        ("0", False, True, "failed"),
        ("1", None, None, "excluded"),
        ("0", True, True, "passed"),
        ("0", False, False, "no_answer"),
        ("0", False, False, "error"),
    ]
    assert "3 of 6 graded answers passed" in done.stderr and '"absent"' in done.stderr


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"task_id": "9", "reply": ""}, 'replies.jsonl:2: tasks.jsonl: no task has the id "9"'),
        ({"task_id": "0", "text": ""}, "replies.jsonl:2: it has no answer"),
        ({"reply": ""}, 'replies.jsonl:2: the field "task_id" is missing'),
    ],
)
def test_a_bad_row_is_named(tasks, row, message):
    with pytest.raises(InputError) as caught:
        grade(tasks, write_rows("replies.jsonl", [{"task_id": "0", "reply": ""}, row]))
    assert message in str(caught.value)


def test_the_output_may_not_replace_an_input(cli, tasks):
    replies = write_rows("replies.jsonl", [{"task_id": "0", "reply": ""}])
    cli("grade", tasks, replies, "-o", replies, status=2)
    assert "reply" in replies.read_text()


def test_a_broken_sandbox_gives_no_verdicts(tasks):
    replies = write_rows("replies.jsonl", [{"task_id": "0", "solution": "x = 1"}])
    with pytest.raises(Fault, match="did not start"):
        grade(tasks, replies, tester={"wrap": ["false"]})


def real(shared, name, every):
    lines = (shared / "replies" / name).read_text().splitlines()[::every]
    return [json.loads(line) for line in lines]


def test_real_answers_get_evalpluss_verdicts(shared):
    rows = real(shared, "humanevalplus-llama-2-70b.jsonl", 41)
    given = [{"task_id": row["task_id"], "solution": row["solution"]} for row in rows]
    graded = grade(shared / "tasks/HumanEvalPlus.jsonl.gz", write_rows("replies.jsonl", given))
    assert [row.passed for row in graded] == [row["evalplus"] for row in rows]
    assert {row.passed for row in graded} == {True, False}


def test_accepted_contest_replies_pass_their_public_tests(shared):
    rows = [row for row in real(shared, "livecodebench-o1-mini.jsonl", 20) if row["official"]]
    graded = grade(shared / "tasks/livecodebench-public.jsonl", write_rows("replies.jsonl", rows))
    assert [row.status for row in graded] == ["passed"] * len(rows)


@pytest.mark.parametrize(
    ("task", "completion"),
    [
        (TASK, "def f(x):\n    return {}"),
        (TASK, "import math\n\ndef f(x):\n    return {}"),
        (TASK | {"prompt": "TWO = 2\ndef f(x):\n"}, "    return TWO // 2 * {}"),
        (TASK | {"prompt": 'def f(x):\n    "Double."', "reference": None}, "    return {}"),
    ],
)
def test_a_completion_follows_the_prompt_of_an_own_task(task, completion):
    tasks = write_rows("tasks.jsonl", [task | {"entry_point": "f"}])
    rows = [{"task_id": 0, "completion": completion.format(value)} for value in ("2 * x", "x")]
    graded = grade(tasks, write_rows("replies.jsonl", rows))
    assert [row.status for row in graded] == ["passed", "failed"]
