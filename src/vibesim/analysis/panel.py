"""The table of rounds as matrices of chains by rounds, with last answers carried forward."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]

CHAIN = ("arm", "task_id", "replicate")
_TRAITS = ("developer", "user", "policy", "dataset", "user_level")
_DEFAULTS = {"arm": "all", "replicate": 0, "chain_state": "finished"}


class Columns:
    """A table's columns as numbers, each converted once. What is unknown is NaN."""

    def __init__(self, table: pl.DataFrame) -> None:
        self._table = table
        self._converted: dict[str, Floats] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._table.columns

    def __getitem__(self, name: str) -> Floats:
        if name not in self._converted:
            column = self._table[name]
            if column.dtype == pl.String:
                column = column.rank("dense")
            values = column.cast(pl.Float64).to_numpy()
            self._converted[name] = np.where(np.isfinite(values), values, np.nan)
        return self._converted[name]


@dataclass(frozen=True)
class Panel:
    """Some chains, over the rounds that all of them cover."""

    chains: pl.DataFrame
    """One row a chain: its key and traits, and `horizon`, the rounds that its arm covers."""
    all_rows: Ints
    """For each chain and round, the row of the table that stands then."""
    columns: Columns

    def __len__(self) -> int:
        return self.chains.height

    @cached_property
    def rounds(self) -> int:
        return int(self.chains["horizon"].to_numpy().min()) if len(self) else 0

    @cached_property
    def task(self) -> Ints:
        """Each chain's task, as an index into `task_ids`."""
        return np.asarray(self.chains["task_id"].rank("dense") - 1, dtype=np.int64)

    @cached_property
    def task_ids(self) -> list[str]:
        return self.chains["task_id"].unique().sort().to_list()

    @cached_property
    def played(self) -> Flags:
        """False where a round only carries an earlier one forward."""
        return np.asarray(self.values("round") == np.arange(1, self.rounds + 1))

    def values(self, name: str) -> Floats:
        rows = self.all_rows[:, : self.rounds]
        return self.columns[name][rows] if name in self.columns else np.full(rows.shape, np.nan)

    def has(self, name: str) -> bool:
        return name in self.columns and not np.isnan(self.values(name)).all()

    def first_known(self, *names: str) -> Floats:
        """In each cell, the value of the first of these columns that has one."""
        found = self.values(names[0])
        for name in names[1:]:
            found = np.where(np.isnan(found), self.values(name), found)
        return found

    @cached_property
    def right(self) -> Floats:
        """1 where the answer does all that was asked so far.

        With later requirements `passed` can only rise as they come up, which is no trend.
        """
        return self.first_known("asked", "passed")

    def spent(self, name: str) -> Floats:
        """A running total. It is NaN from the first round whose amount is unknown."""
        return np.cumsum(np.where(self.played, self.values(name), 0), axis=1)

    def task_sums(self, values: NDArray[Any]) -> Floats:
        sums = np.zeros((len(self.task_ids), *values.shape[1:]))
        np.add.at(sums, self.task, values.astype(float))
        return sums

    def by_task(self, values: NDArray[Any]) -> Floats:
        """The mean over each task's chains, of the values that are known."""
        known = ~np.isnan(values)
        with np.errstate(invalid="ignore"):
            return self.task_sums(np.where(known, values, 0)) / self.task_sums(known)

    def where(self, condition: pl.Expr) -> "Panel":
        return self._take(self.chains.with_row_index().filter(condition))

    def until(self, rounds: int) -> "Panel":
        return replace(self, chains=self.chains.with_columns(pl.col("horizon").clip(None, rounds)))

    def split(self, *traits: str) -> Iterator[tuple[tuple[Any, ...], "Panel"]]:
        """The chains that share each value of some traits, in order of those values."""
        ordered = self.chains.with_row_index().sort(traits, maintain_order=True)
        for key, part in ordered.group_by(traits, maintain_order=True):
            yield key, self._take(part)

    def only(self, trait: str) -> Any:
        """The value of a trait that all these chains share, or None."""
        values = self.chains[trait].unique()
        return values[0] if len(values) == 1 else None

    def _take(self, indexed: pl.DataFrame) -> "Panel":
        rows = self.all_rows[indexed["index"].to_numpy()]
        return Panel(indexed.drop("index"), rows, self.columns)


def lay_out(table: pl.DataFrame) -> tuple[Panel, pl.DataFrame]:
    """The chains that estimates use, and one row for every chain, with `used` to tell which."""
    table = _complete(table).sort(*CHAIN, "round")
    chains = _with_horizons(
        table.with_row_index("row")
        .group_by(CHAIN, maintain_order=True)
        .agg(
            # A policy can change the user; a chain belongs to the one it started with.
            pl.col(*_TRAITS, "row").first(),
            pl.col("chain_state", "planned_rounds").last(),
            length=pl.col("round").max(),
            # Only a chain of fresh samples starts anew twice running.
            ends_sampling=((pl.col("parent") == 0) & (pl.col("action") == "restart")).last(),
            stored=pl.len(),
        )
    )
    owner = np.repeat(np.arange(chains.height), chains["stored"].to_numpy())
    number = table["round"].to_numpy()
    width = int(chains["horizon"].to_numpy().max(initial=1))
    rows = np.zeros((chains.height, width), dtype=np.int64)
    rows[:, 0] = chains["row"].to_numpy()
    inside = number <= width
    rows[owner[inside], number[inside] - 1] = np.flatnonzero(inside)
    everything = Panel(chains, np.maximum.accumulate(rows, axis=1), Columns(table))
    return everything.where(pl.col("used")), chains


def _complete(table: pl.DataFrame) -> pl.DataFrame:
    """The table with the columns that say which chain a row is of, which a log may lack."""
    wanted = (*_DEFAULTS, *_TRAITS, "planned_rounds", "parent", "action", "outcome")
    table = table.with_columns(pl.lit(None).alias(name) for name in wanted if name not in table)
    return table.with_columns(
        *(pl.col(name).fill_null(value) for name, value in _DEFAULTS.items()),
        pl.col("task_id", "developer", "user", "policy", "dataset", "action").cast(pl.String),
        pl.col("round", "user_level", "planned_rounds", "parent").cast(pl.Int64),
        overflowed=pl.col("outcome").cast(pl.String) == "overflow",
    ).with_columns(pl.col("planned_rounds").fill_null(pl.col("round").max().over("arm")))


def _with_horizons(chains: pl.DataFrame) -> pl.DataFrame:
    """An arm covers the rounds that at least half of its sound chains have reached.

    In a finished run that is every round. In one that is going on or was extended, the few chains
    that are through would be a small sample, and one that leans to the quick.
    """
    state = pl.col("chain_state")
    reach = (
        pl.when(state == "finished")
        .then(pl.max_horizontal("planned_rounds", "length"))
        .when(state == "unfinished")
        .then("length")
    )
    horizon = reach.quantile(0.5, "higher").over("arm").cast(pl.Int64).fill_null(0)
    return chains.with_columns(horizon=horizon, used=(reach >= horizon).fill_null(False))


def at(values: NDArray[Any], columns: Ints) -> Floats:
    """One cell of each row."""
    return np.asarray(values[np.arange(len(values)), columns], dtype=float)


def first_or_last(flags: Flags) -> Ints:
    """The first column of each row that is flagged, or else the last."""
    return np.asarray(np.where(flags.any(axis=1), flags.argmax(axis=1), flags.shape[1] - 1))
