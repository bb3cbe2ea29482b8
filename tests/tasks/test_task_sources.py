import json
from pathlib import Path

import pytest

from vibesim.core.errors import InputError
from vibesim.tasks.load import TaskSource, load_tasks, source_paths

SUMS = [{"question": f"What is {n} + 1?", "answer": n + 1} for n in range(4)]
DOUBLE = {
    "prompt": "Double a number.",
    "entry_point": "double",
    "reference": "def double(n): return n * 2",
    "hidden": [{"args": [2], "expected": 4}],
}


def ids(tasks):
    return [task.id for task in tasks]


def test_rows_with_no_id_are_numbered_and_named_after_their_file(tasks_from):
    assert [(task.id, task.dataset) for task in tasks_from(SUMS, limit=2)] == [
        ("0", "tasks"),
        ("1", "tasks"),
    ]


def test_ids_choose_tasks_before_the_limit_does(tasks_from):
    assert ids(tasks_from(SUMS, ids=[3, 1, 2], limit=2)) == ["1", "2"]


def test_a_file_may_mix_formats(tasks_from):
    assert [task.kind for task in tasks_from([SUMS[0], DOUBLE])] == ["number", "code"]


def test_a_folder_gives_its_task_files_in_order_of_name(tasks_from):
    Path("mine").mkdir()
    Path("mine/b.csv").write_text("Question;Answer\nHalf of 5?;2,5\n")
    Path("mine/a.yaml").write_text("question: Two squared?\nanswer: 4\n")
    Path("mine/README.md").write_text("Notes")
    found = [(task.id, task.reference, task.dataset) for task in tasks_from("mine")]
    assert found == [("0", "4", "mine"), ("1", "2.5", "mine")]


def test_a_name_wins_over_a_folder_of_that_name(tasks_from):
    Path("starter").mkdir()
    assert ids(tasks_from("starter", limit=1)) == ["count-words"]
    with pytest.raises(InputError, match="holds no task"):
        tasks_from("./starter")


def test_sources_with_the_same_ids_need_a_prefix(tasks_from, tmp_path):
    tasks_from(SUMS[:1])
    source = TaskSource(source="tasks.jsonl")
    with pytest.raises(InputError, match=r'the id "0" is also used.*"prefix"'):
        load_tasks([source, source], tmp_path)
    assert ids(load_tasks([source, source.but(prefix="b/")], tmp_path)) == ["0", "b/0"]
    generated = TaskSource(source="schedules")
    assert source_paths([source, generated], tmp_path) == [tmp_path / "tasks.jsonl"]


@pytest.mark.parametrize(
    ("source", "settings", "message"),
    [
        ([], {}, "tasks.jsonl: it holds no task"),
        ([DOUBLE | {"id": "a"}] * 2, {}, 'tasks.jsonl:2: the id "a" is also used at tasks.jsonl:1'),
        ("starter", {"ids": ["slugg"]}, 'no task has the id "slugg". Did you mean "slug"'),
        (SUMS, {"seed": 3}, '"seed" does nothing for these tasks'),
        (SUMS, {"shots": 0}, '"shots" does nothing for these tasks'),
        ("startr", {}, 'Did you mean "starter"'),
        ("nowhere.jsonl", {}, "nowhere.jsonl: no such file"),
        ([{"title": "x"}], {}, "tasks.jsonl:1: no task format has these fields: title"),
        ([SUMS[0], {"question": "?"}], {}, 'tasks.jsonl:2: the field "answer" is missing'),
        ("schedules", {"options": {"level": 11}}, "a level from 1 to 10"),
        ("pathlib:Path", {}, r"no load\(source, base\)"),
    ],
)
def test_a_bad_source_is_refused_with_its_place(tasks_from, source, settings, message):
    with pytest.raises(InputError, match=message):
        tasks_from(source, **settings)


def test_list_shows_the_names_and_the_tasks_of_a_loader(cli):
    names = [line.split()[0] for line in cli("tasks", "list").stdout.splitlines()]
    assert {"starter", "projects", "schedules", "humaneval+", "trip-planning"} <= set(names)
    Path("riddles.py").write_text(
        "from vibesim.core.task import Task\n"
        "class Riddles:\n"
        "    def load(self, source, base):\n"
        "        yield Task(id='one', kind='number', prompt='Legs\\x1b[2J?', reference='4')\n"
    )
    row = cli("tasks", "list", "riddles:Riddles").stdout.splitlines()[1]
    assert row.split() == ["one", "number", "Legs\\x1b[2J?"]


def test_check_names_each_task_that_cannot_be_trusted(cli):
    rows = [
        DOUBLE | {"id": "sound"},
        DOUBLE | {"id": "wrong", "reference": "def double(n): return n"},
        DOUBLE | {"id": "bare", "reference": None},
        SUMS[0],
    ]
    Path("tasks.json").write_text(json.dumps(rows))
    done = cli("tasks", "check", "tasks.json", status=1)
    found = [line.split()[:2] for line in done.stdout.splitlines()]
    assert found == [["wrong", "bad"], ["bare", "unchecked"]]
    assert "4 tasks: 2 ok, 1 bad, 1 unchecked." in done.stderr
