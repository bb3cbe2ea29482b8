"""How results depend on the user's level."""

from itertools import combinations

import numpy as np
import polars as pl

from vibesim.analysis.differences import holm, paired, unpaired
from vibesim.analysis.groups import describe
from vibesim.analysis.intervals import SHARE, either_way
from vibesim.analysis.panel import Floats, Panel
from vibesim.analysis.results import Difference, LevelEffect, LevelPair

LOW, HIGH = (1, 2), (5, 6)
_MOSTLY = 0.75
"""The share of tasks that levels must have in common; a few chains may have failed."""


def level_effects(panel: Panel, name_policy: bool) -> list[LevelEffect]:
    """One for each developer and policy that met at least two levels."""
    levelled = panel.where(pl.col("user_level").is_not_null())
    effects = [
        _effect(part.until(part.rounds), developer, policy if name_policy else None)
        for (developer, policy), part in levelled.split("developer", "policy")
        if part.chains["user_level"].n_unique() > 1
    ]
    for field in ("loss", "extra_gain"):
        having = [i for i, effect in enumerate(effects) if getattr(effect, field)]
        corrected = holm([getattr(effects[i], field) for i in having])
        for i, difference in zip(having, corrected, strict=True):
            effects[i] = effects[i].but(**{field: difference})
    return effects


def _effect(panel: Panel, developer: str | None, policy: str | None) -> LevelEffect:
    levels = {level: part for (level,), part in panel.split("user_level")}
    everywhere = set.intersection(*(set(part.task_ids) for part in levels.values()))
    named = list(combinations(levels, 2))
    differences = holm([_difference(levels[higher], levels[lower]) for lower, higher in named])
    low, high = (panel.where(pl.col("user_level").is_in(band)) for band in (LOW, HIGH))
    both = len(low) > 0 and len(high) > 0
    if both and (shared := _to_pair(low, high)):
        low, high = (band.where(pl.col("task_id").is_in(shared)) for band in (low, high))
    return LevelEffect(
        developer=developer,
        policy=policy,
        crossed=len(everywhere) >= _MOSTLY * len(panel.task_ids),
        low=describe(low, developer=developer, policy=policy) if len(low) else None,
        high=describe(high, developer=developer, policy=policy) if len(high) else None,
        loss=_difference(high, low) if both else None,
        extra_gain=_difference(high, low, gains=True) if both and panel.rounds > 1 else None,
        pairs=[
            LevelPair(higher=higher, lower=lower, difference=difference)
            for (lower, higher), difference in zip(named, differences, strict=True)
        ],
    )


def _difference(first: Panel, second: Panel, gains: bool = False) -> Difference:
    def scores(panel: Panel) -> Floats:
        passed = panel.values("passed")
        return panel.by_task(passed[:, -1] - passed[:, 0] if gains else passed[:, -1])

    bounds = either_way(SHARE) if gains else SHARE
    if shared := _to_pair(first, second):
        ours, theirs = (scores(side)[np.isin(side.task_ids, shared)] for side in (first, second))
        return paired(ours - theirs, bounds)
    tasks = len({*first.task_ids, *second.task_ids})
    return unpaired(scores(first), scores(second), tasks, bounds)


def _to_pair(first: Panel, second: Panel) -> list[str]:
    """The tasks that both met, or none if pairing would discard many."""
    ours, theirs = set(first.task_ids), set(second.task_ids)
    return list(ours & theirs) if len(ours & theirs) >= _MOSTLY * len(ours | theirs) else []
