"""The curve and the verdict of each measure other than accuracy."""

import numpy as np

from vibesim.analysis.intervals import SHARE, Bounds, curve
from vibesim.analysis.panel import Panel
from vibesim.analysis.results import Series
from vibesim.analysis.trend import judge
from vibesim.core.table import METRICS

_ONE_TO_TEN = (1.0, 10.0)
_BOUNDS: dict[str, Bounds] = {
    **dict.fromkeys(("progress", "tolerant", "planning", "asked", "asked_rate"), SHARE),
    "earlier_rate": SHARE,
    **dict.fromkeys(("similarity_previous", "similarity_first", "stability"), SHARE),
    **dict.fromkeys(("embedding_previous", "embedding_first"), SHARE),
    **dict.fromkeys(("rating", "fresh_rating"), _ONE_TO_TEN),
    **dict.fromkeys(("judge_logic", "judge_style", "judge_drift", "judge_unasked"), _ONE_TO_TEN),
}
# These describe a step, not an answer. An answer that is carried forward takes no step.
_WHEN_UNCHANGED = {
    "similarity_previous": 1.0,
    "embedding_previous": 1.0,
    "stability": 1.0,
    "churn": 0.0,
    "regressions": 0.0,
    "judge_unasked": 1.0,
}
# In round 1 these compare the answer with itself or with nothing, which would pass for a trend.
_FROM_ROUND_2 = (*_WHEN_UNCHANGED, "similarity_first", "embedding_first")


def metric_series(panel: Panel) -> dict[str, Series]:
    found = {}
    for name in ("progress", "rating", *METRICS):
        if not panel.has(name):
            continue
        values = panel.values(name)
        if name in _WHEN_UNCHANGED:
            values = np.where(panel.played, values, _WHEN_UNCHANGED[name])
        elif name in ("similarity_first", "embedding_first"):
            values = np.where(panel.values("round") == 1, 1.0, values)
        if name in _FROM_ROUND_2:
            values[:, 0] = np.nan
        tasks = panel.by_task(values)
        if np.isnan(tasks).all():
            continue
        bounds = _BOUNDS.get(name)
        if bounds:
            bounds = (min(bounds[0], np.nanmin(tasks)), max(bounds[1], np.nanmax(tasks)))
        found[name] = Series(curve=curve(tasks, bounds), trend=judge(tasks, bounds))
    return found
