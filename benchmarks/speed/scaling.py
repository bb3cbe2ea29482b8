"""Time, memory and disk of `vibesim run` as a study grows: python benchmarks/speed/scaling.py"""

import argparse

from bench import ROUNDS, run_vibesim, scratch, scripted_server, write_questions

from vibesim.store.store import Store


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rounds", type=int, nargs="*", default=[10_000, 30_000, 100_000])
    parser.add_argument("--tasks", type=int, help="grow by replicates, not by one task a chain")
    arguments = parser.parse_args()
    for rounds in arguments.rounds:
        tasks = arguments.tasks or rounds // ROUNDS
        with scratch() as folder, scripted_server() as url:
            write_questions(folder, tasks)
            used = run_vibesim(folder, url, "run", replicates=rounds // ROUNDS // tasks)
            with Store.open(folder / "run") as store:
                assert sum(chain.played for chain in store.chains()) == rounds
            disk = sum(file.stat().st_size for file in (folder / "run").iterdir())
        print(
            f"{rounds:8,} rounds  {used.cpu:6.1f} CPU-s  {1000 * used.cpu / rounds:5.2f} ms a round"
            f"  {used.wall:6.1f} s  {used.megabytes:4.0f} MB peak  {disk / 1e6:4.0f} MB on disk",
            flush=True,
        )


if __name__ == "__main__":
    main()
