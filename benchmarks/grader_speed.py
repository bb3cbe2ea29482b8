"""Time `vibesim grade` beside EvalPlus, on the same answers and the same cores.

    python -m venv evalplus-env && evalplus-env/bin/pip install evalplus==0.3.1
    python benchmarks/grader_speed.py HumanEvalPlus.jsonl.gz ANSWERS.jsonl evalplus-env/bin/python

Each row of the answers has `task_id` and `solution`. Both tools first fill their cache of expected
outputs, untimed. Neither keeps a verdict from one run to the next. EvalPlus ends only when a
watchdog that sleeps 20 s at a time wakes, so read the CPU seconds as well as the clock.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from vibesim.sandbox.workers import cores

# EvalPlus runs its references only as part of an evaluation, which would take as long again.
FILL_EVALPLUS = """
from evalplus.data import get_human_eval_plus, get_human_eval_plus_hash
from evalplus.evaluate import get_groundtruth
get_groundtruth(get_human_eval_plus(), get_human_eval_plus_hash(), [])
"""


@dataclass
class Timing:
    wall: float
    cpu: float
    megabytes: float
    """Of the largest process."""
    passed: list[bool]


def timed(command, env):
    with tempfile.TemporaryFile() as log:
        start = time.perf_counter()
        process = subprocess.Popen(command, env=env, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            log.seek(0)
            sys.exit(log.read().decode(errors="replace")[-2000:])
    return wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def run_vibesim(tasks, answers, env):
    out = answers.with_name("graded.jsonl")
    figures = timed([sys.executable, "-m", "vibesim", "grade", tasks, answers, "-o", out], env)
    return Timing(*figures, [json.loads(line)["passed"] for line in out.read_text().splitlines()])


def run_evalplus(python, answers, env):
    out = answers.with_name(f"{answers.stem}_eval_results.json")
    out.unlink(missing_ok=True)
    command = [python, "-m", "evalplus.evaluate", "humaneval", "--samples", answers]
    figures = timed([*command, "--parallel", str(cores())], env)
    results = json.loads(out.read_text())["eval"]
    in_order = [
        results[json.loads(line)["task_id"]].pop(0) for line in answers.read_text().splitlines()
    ]
    return Timing(*figures, [r["base_status"] == r["plus_status"] == "pass" for r in in_order])


def report(name, timings):
    walls = [timing.wall for timing in timings]
    print(
        f"{name:9} {statistics.median(walls):6.1f} s ({min(walls):.1f} to {max(walls):.1f}), "
        f"{statistics.median(timing.cpu for timing in timings):6.1f} CPU s, "
        f"largest process {max(timing.megabytes for timing in timings):5.0f} MB, "
        f"{sum(timings[0].passed)} of {len(timings[0].passed)} pass"
    )
    return statistics.median(walls), statistics.median(timing.cpu for timing in timings)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("tasks", type=Path, help="HumanEval+ or its Mini")
    parser.add_argument("answers", type=Path)
    parser.add_argument("evalplus", help="a Python that has EvalPlus")
    parser.add_argument("--repeats", type=int, default=1)
    parser.add_argument("--cache", type=Path, help="keep the expected outputs here")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        answers = Path(shutil.copyfile(given.answers, folder / "answers.jsonl"))
        cache = (given.cache or folder).absolute()
        env = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder / "home"),
            "XDG_CACHE_HOME": str(cache),
            "HUMANEVAL_OVERRIDE_PATH": str(given.tasks.absolute()),
            "OMP_NUM_THREADS": "1",
        }
        timed([given.evalplus, "-c", FILL_EVALPLUS], env)
        names = {json.loads(line)["task_id"] for line in answers.read_text().splitlines()}
        empty = folder / "empty.jsonl"
        empty.write_text("".join(json.dumps({"task_id": n, "solution": ""}) + "\n" for n in names))
        run_vibesim(given.tasks, empty, env)
        ours, theirs = [], []
        for _ in range(given.repeats):
            ours.append(run_vibesim(given.tasks, answers, env))
            theirs.append(run_evalplus(given.evalplus, answers, env))
    print(f"{given.tasks.name}, {cores()} cores, median of {given.repeats}")
    medians = zip(report("EvalPlus", theirs), report("vibesim", ours), strict=True)
    wall, cpu = (a / b for a, b in medians)
    differing = sum(a != b for a, b in zip(ours[0].passed, theirs[0].passed, strict=True))
    print(f"EvalPlus takes {wall:.1f} times as long and {cpu:.1f} times the CPU")
    print(f"{differing} verdicts differ")


if __name__ == "__main__":
    main()
