import random
import re

from vibesim.core.seeds import digest


def minutes(time):
    return int(time[:2]) * 60 + int(time[3:])


def keeps_the_statement(prompt, starts):
    """A second checker, which knows only what the model is told."""
    jobs = re.findall(r"- (\w+) takes (\d+) minutes and needs (.*)\.", prompt)
    ends = {name: starts[name] + int(length) for name, length, _ in jobs}
    opens, closes = map(
        minutes, re.search(r"at (\S+) or later and ends by (\S+)\.", prompt).groups()
    )
    worked = [
        (person, minute)
        for name, _, people in jobs
        for person in people.split(" and ")
        for minute in range(starts[name], ends[name])
    ]
    return (
        len(worked) == len(set(worked))
        and opens <= min(starts.values())
        and max(ends.values()) <= closes
        and all(ends[a] <= starts[b] for a, b in re.findall(r"(\w+) must end before (\w+)", prompt))
        and all(ends[a] <= minutes(t) for a, t in re.findall(r"(\w+) must end by (\S+)\.", prompt))
        and all(
            starts[a] >= minutes(t)
            for a, t in re.findall(r"(\w+) cannot start before (\S+)\.", prompt)
        )
    )


def gold(task):
    return {name: minutes(time) for name, time in re.findall(r"(\w+): (\S+)", task.reference)}


def written(starts, form="{name}: {time}"):
    times = {name: f"{start // 60:02}:{start % 60:02}" for name, start in starts.items()}
    return "\n".join(form.format(name=name, time=time) for name, time in times.items())


def in_random_order(task, draw):
    """Each job as soon as its people are free, with no thought for the other rules."""
    jobs, free, starts = task.grading["jobs"], {}, {}
    for name in draw.sample(sorted(jobs), len(jobs)):
        starts[name] = max(free.get(person, 8 * 60) for person in jobs[name]["people"])
        free |= dict.fromkeys(jobs[name]["people"], starts[name] + jobs[name]["minutes"])
    return starts


def test_a_seed_gives_the_same_tasks_whatever_is_chosen(tasks_from):
    tasks = tasks_from("schedules")
    assert len({task.prompt for task in tasks}) == 100
    assert tasks_from("schedules", limit=300)[:100] == tasks
    assert tasks_from("schedules", ids=[tasks[42].id]) == [tasks[42]]
    assert tasks_from("schedules", options={"level": 3}, limit=10) == tasks[2::10]
    assert not {t.prompt for t in tasks_from("schedules", seed=1)} & {t.prompt for t in tasks}
    # Published figures rest on these very tasks.
    assert digest([task.prompt for task in tasks]) == "9021d6c66902880d"


def test_the_tester_agrees_with_the_statement(tasks_from, grade):
    draw, seen = random.Random(0), set()
    for task in tasks_from("schedules"):
        verdict = grade(task, task.reference)
        assert keeps_the_statement(task.prompt, gold(task))
        assert (verdict.passed, verdict.progress, verdict.scores["planning"]) == (True, 1, 1)
        for name in draw.sample(sorted(gold(task)), 3):
            moved = gold(task) | {name: gold(task)[name] + draw.choice([-15, -1, 1, 15])}
            for starts in (moved, in_random_order(task, draw)):
                passed = grade(task, written(starts)).passed
                assert passed == keeps_the_statement(task.prompt, starts)
                seen.add(passed)
    assert seen == {True, False}


def test_higher_levels_are_harder_to_solve_by_luck(tasks_from):
    draw = random.Random(0)

    def luck(level):
        tasks = tasks_from("schedules", options={"level": level}, limit=40) * 5
        return sum(keeps_the_statement(t.prompt, in_random_order(t, draw)) for t in tasks) / 200

    assert luck(1) > 0.3 > luck(5) > luck(10)


def test_the_form_of_a_schedule_does_not_count(tasks_from, grade):
    [task] = tasks_from("schedules", options={"level": 5}, limit=1)
    forms = ["- **{name}**: {time} \u2013 23:00", "| {name} | Ana | {time} |", "{time} - {name}"]
    forms += ["1. {name} (Ana) starts at {time}.", '"{name}": "{time}",', "{name} at {time}"]
    forms += ["{name} \u2192 {time}", "{name} -> {time}", "{name} begins at {time}."]
    for form in forms:
        assert grade(task, written(gold(task), form)).passed, form
    clash = written(dict.fromkeys(gold(task), 8 * 60))
    assert grade(task, f"{task.prompt}\nA first try:\n{clash}\nBetter:\n{task.reference}").passed
    assert not grade(task, f"{task.reference}\nOn second thought:\n{clash}").passed
    first, rest = task.reference.split("\n", 1)
    # A job that is tried out on its own must not be taken for the start of the schedule.
    assert grade(task, f"Say {clash.splitlines()[-1]}\nSo:\n{task.reference}").passed
    partial = grade(task, rest)
    assert not partial.passed and partial.progress < 1 == partial.scores["planning"]
    assert grade.read(task, f"It stands, with {first}.") is grade.read(task, task.prompt) is None


def test_a_start_at_one_is_in_the_afternoon_unless_it_has_a_zero(tasks_from, grade):
    task = next(task for task in tasks_from("schedules") if ": 13:" in task.reference)
    assert grade(task, task.reference.replace(": 13:", ": 1:")).passed
    assert not grade(task, task.reference.replace(": 13:", ": 01:")).passed
