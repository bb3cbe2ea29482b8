"""Writing a run. One process writes, and each `transaction` is stored whole or not at all."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from pydantic import BaseModel

from vibesim.core.errors import Fault, InputError
from vibesim.core.model import Call
from vibesim.core.round import Round
from vibesim.core.task import Excluded, Task
from vibesim.core.text import well_formed
from vibesim.core.usage import Failure
from vibesim.store.records import ChainInfo, Ending
from vibesim.store.schema import connect_to_write
from vibesim.store.store import Store

_CHAIN_COLUMNS = [name for name in ChainInfo.model_fields if name not in ("id", "failed")]


class Writer(Store):
    """Makes the folder if need be. Call the methods that write inside `transaction()`."""

    def __init__(self, folder: Path) -> None:
        self._lock = FileLock(folder / ".lock", thread_local=False)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._lock.acquire(timeout=0)
        except Timeout:
            raise InputError(
                f"{folder}: another process is writing this run. Wait for it, or stop it."
            ) from None
        except OSError as error:
            raise InputError(
                f"{folder}: cannot write a run here: {error.strerror}. Choose another folder."
            ) from error
        try:
            with _storage_faults(folder):
                super().__init__(folder, connect_to_write(folder))
        except BaseException:
            self._lock.release()
            raise

    def close(self) -> None:
        super().close()
        self._lock.release()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Never await inside one: other chains share the connection."""
        with _storage_faults(self.folder), self._db:
            yield

    def set_meta(self, key: str, value: Any) -> None:
        self._db.execute("REPLACE INTO meta VALUES (?, ?)", [key, json.dumps(value)])

    def add_task(self, task: Task | Excluded, source: str = "") -> None:
        """`source` is the digest of the task as it was loaded."""
        if isinstance(task, Task):
            row = [task.id, task.dataset, source, None, self._codec.pack(task)]
        else:
            row = [task.id, "", source, well_formed(task.reason), None]
        self._db.execute("INSERT INTO tasks VALUES (?, ?, ?, ?, ?)", row)

    def plan_chain(self, chain: ChainInfo) -> int:
        """Add a chain, or give one that is there its new planned length. Returns its id."""
        query = f"""
            INSERT INTO chains ({", ".join(_CHAIN_COLUMNS)})
            VALUES ({", ".join("?" * len(_CHAIN_COLUMNS))})
            ON CONFLICT (arm, task_id, replicate) DO UPDATE SET planned = excluded.planned
            RETURNING id
        """
        values = [getattr(chain, name) for name in _CHAIN_COLUMNS]
        return int(self._db.execute(query, values).fetchone()[0])

    def add_round(self, chain: int, played: Round, ending: Ending | None = None) -> None:
        row = [chain, played.number, self._codec.dump(played)]
        self._db.execute("INSERT INTO rounds VALUES (?, ?, ?)", row)
        self._db.execute(
            "UPDATE chains SET played = ?, ending = coalesce(?, ending) WHERE id = ?",
            [played.number, ending, chain],
        )

    def add_calls(self, unit: str, number: int, calls: Iterable[Call]) -> None:
        for call in calls:
            tokens = [call.input_tokens, call.cached_tokens, call.output_tokens]
            row = [unit, number, call.seat, call.model, call.served, *tokens, call.cost]
            self._db.execute(
                "INSERT INTO calls VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                [*row, call.seconds, call.replayed, self._codec.pack(call)],
            )

    def add_failure(self, unit: str, number: int, failure: Failure) -> None:
        row = [unit, number, failure.seat, failure.kind, well_formed(failure.message)]
        self._db.execute("INSERT INTO failures VALUES (?, ?, ?, ?, ?, 0)", row)

    def resolve_failures(self, unit: str) -> None:
        self._db.execute("UPDATE failures SET resolved = 1 WHERE unit = ?", [unit])

    def set_result(self, kind: str, key: str, record: BaseModel) -> None:
        row = [kind, key, self._codec.dump(record)]
        self._db.execute("REPLACE INTO results VALUES (?, ?, ?)", row)

    def set_scores(self, chain: int, number: int, scores: Mapping[str, float | None]) -> None:
        """Store what a later pass measured. It takes the place of a metric of the same name."""
        rows = [(chain, number, name, value) for name, value in scores.items()]
        self._db.executemany("REPLACE INTO scores VALUES (?, ?, ?, ?)", rows)


@contextmanager
def _storage_faults(folder: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        raise Fault(
            "storage",
            f"{folder}: cannot write: {error}. What was stored is safe. "
            "Free some space, then run the same command again.",
        ) from error
