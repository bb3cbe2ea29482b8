"""How the time of the whole analysis grows with the size of a run.

    python benchmarks/analysis_speed.py

Beside it stands Polars alone, taking each column's mean by arm and round, with no interval or test.
"""

import time

import numpy as np
import polars as pl

from vibesim.analysis.summary import summarise

LEVELS = (1, 3, 4, 6)


def run_table(tasks: int, developers: int, rounds: int) -> pl.DataFrame:
    """A crossed study with the columns of a coding run, filled at random."""
    random = np.random.default_rng(0)
    developer, level, task, number = np.indices((developers, len(LEVELS), tasks, rounds)).reshape(
        4, -1
    )
    n = len(task)
    passed = random.random(n) < 0.3 + 0.3 * number / rounds
    public = passed | (random.random(n) < 0.3)
    shares = ("progress", "similarity_previous", "similarity_first", "stability", "cost")
    counts = ("length", "complexity", "churn", "regressions", "tokens")
    return pl.DataFrame(
        {
            "developer": developer.astype(str),
            "user_level": np.array(LEVELS)[level],
            "task_id": task.astype(str),
            "round": number + 1,
            "passed": passed,
            "public_passed": public,
            "seen_public_rate": public.astype(float),
            "rating": random.integers(1, 11, n),
            "would_stop": public & (random.random(n) < 0.5),
            "answer_hash": random.integers(0, 4, n).astype(str),
        }
        | {name: random.random(n) for name in shares}
        | {name: random.integers(0, 500, n) for name in counts}
    ).with_columns(
        arm=pl.format("{}/level-{}", "developer", "user_level"),
        user=pl.format("level-{}", "user_level"),
    )


def main() -> None:
    summarise(run_table(20, 1, 3))  # imports are not part of the growth
    print("| Rounds | Arms x tasks x rounds | Analysis, CPU s | Bare means in Polars, CPU s |")
    print("| --- | --- | --- | --- |")
    shapes = [(125, 2, 10), (1250, 2, 10), (12_500, 2, 10), (250, 10, 10), (125, 2, 100)]
    for tasks, developers, rounds in shapes:
        table = run_table(tasks, developers, rounds)
        began = time.process_time()
        summarise(table)
        between = time.process_time()
        table.group_by("arm", "round").agg(pl.selectors.numeric().mean())
        bare = time.process_time() - between
        shape = f"{developers * len(LEVELS)} x {tasks:,} x {rounds}"
        print(f"| {table.height:,} | {shape} | {between - began:.1f} | {bare:.3f} |", flush=True)


if __name__ == "__main__":
    main()
