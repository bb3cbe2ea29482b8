"""Several runs as one table, so that their arms are compared like any others."""

from collections import Counter
from collections.abc import Mapping

import polars as pl


def combine(tables: Mapping[str, pl.DataFrame]) -> pl.DataFrame:
    """The tables with a column `run`. An arm whose name is in several runs becomes "run: arm"."""
    uses = Counter(arm for table in tables.values() for arm in table["arm"].unique())
    clashing = pl.col("arm").is_in([arm for arm, runs in uses.items() if runs > 1])
    named = [
        table.with_columns(
            run=pl.lit(run),
            arm=pl.when(clashing).then(pl.lit(f"{run}: ") + pl.col("arm")).otherwise("arm"),
        )
        for run, table in tables.items()
    ]
    return pl.concat(named, how="diagonal_relaxed")
