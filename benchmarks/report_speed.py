"""The time and memory that a report takes as a run grows.

    python benchmarks/report_speed.py [ROUNDS...]

The runs are scripted: 4 arms of 10 rounds, with answers of 30 lines. Beside the report stands the
least that one could do by hand: Polars reads the same rounds from JSONL and takes mean accuracy.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ARMS, ROUNDS = 4, 10
TESTS = Path(__file__).parent.parent / "tests"
# In a process of its own: a child's peak memory starts from that of its parent.
WRITE = """
import pathlib, sys
sys.path.insert(0, sys.argv[1])
from scripted_run import write_study
write_study(pathlib.Path(sys.argv[2]), int(sys.argv[3]), int(sys.argv[4]))
"""
BY_HAND = """
import sys, polars as pl
rounds = pl.read_ndjson(sys.argv[1], infer_schema_length=None)
rounds.group_by("arm", "round").agg(pl.mean("passed"))
"""


def measure(*arguments: object) -> str:
    start = time.perf_counter()
    child = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, used = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{arguments} failed")
    megabytes = used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    wall, cpu = time.perf_counter() - start, used.ru_utime + used.ru_stime
    return f"{wall:6.1f} s {cpu:6.1f} CPU-s {megabytes:6.0f} MB"


def main() -> None:
    for size in map(int, sys.argv[1:] or [10_000, 100_000]):
        with tempfile.TemporaryDirectory() as folder:
            run, rows = Path(folder, "run"), Path(folder, "rounds.jsonl")
            measure("-c", WRITE, TESTS, run, size // (ARMS * ROUNDS), ROUNDS)
            print(f"{size:,} rounds")
            reported = measure("-m", "vibesim", "report", run)
            page = (run / "report.html").stat().st_size / 2**20
            print(f"  vibesim report  {reported}, a page of {page:.1f} MB")
            print(f"  vibesim export  {measure('-m', 'vibesim', 'export', run, '-o', rows)}")
            print(f"  Polars by hand  {measure('-c', BY_HAND, rows)}", flush=True)


if __name__ == "__main__":
    main()
