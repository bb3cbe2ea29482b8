"""Small tables of rounds, written as one string of 1s and 0s a chain."""

import polars as pl


def chains(*patterns, arm="a", first_task=0, **columns):
    """One chain a task. A column is one value for all, or one sequence a chain."""
    rows = []
    for index, pattern in enumerate(patterns):
        for at, mark in enumerate(pattern):
            further = {
                name: value[index][at] if isinstance(value, list) else value
                for name, value in columns.items()
            }
            place = {"arm": arm, "task_id": f"t{first_task + index}", "round": at + 1}
            rows.append(place | {"passed": mark == "1"} | further)
    return pl.DataFrame(rows, infer_schema_length=None)


def together(*tables):
    return pl.concat(tables, how="diagonal_relaxed")
