"""A 10,000-call study with a fifth of its calls failing, beside the same study with none.

python benchmarks/speed/failing_calls.py
"""

import sys
from pathlib import Path
from typing import Any

from bench import ROUNDS, run_vibesim, scratch, scripted_server, write_questions

from vibesim.store.store import Store
from vibesim.store.table import round_rows

CALLS = 10_000


def rows(run: Path) -> list[dict[str, Any]]:
    """Every column, text included, but for timings."""
    with Store.open(run) as store:
        return [
            {name: value for name, value in row.items() if not name.endswith("_seconds")}
            for row in round_rows(store, text=True)
        ]


def main() -> None:
    tables = []
    with scratch() as folder:
        write_questions(folder, CALLS // ROUNDS)
        for share in (0, 0.2):
            with scripted_server(failing=share) as url:
                used = run_vibesim(folder, url, f"run-{share}")
            tables.append(rows(folder / f"run-{share}"))
            print(
                f"{share:4.0%} failing: {len(tables[-1]):,} rows"
                f"  {used.cpu:5.1f} CPU-s  {used.wall:5.1f} s"
            )
    same = sum(calm == stormy for calm, stormy in zip(*tables, strict=True))
    print(f"{same:,} of {CALLS:,} rows are the same")
    sys.exit(same != CALLS)


if __name__ == "__main__":
    main()
