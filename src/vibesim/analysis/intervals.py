"""Means over tasks, with intervals that hold in small samples."""

import math

import numpy as np
from scipy.special import ndtr, ndtri, stdtrit

from vibesim.analysis.panel import Floats
from vibesim.analysis.results import Curve, Estimate

ALPHA = 0.05
Z = float(ndtri(1 - ALPHA / 2))
SEED = 0
_DRAWS = 4000

Bounds = tuple[float, float] | None
"""The least and the most that a value can be, if it has both."""
SHARE = (0.0, 1.0)


def either_way(bounds: Bounds) -> Bounds:
    """The bounds of a difference between two values."""
    return bounds and (bounds[0] - bounds[1], bounds[1] - bounds[0])


def mean(values: Floats, bounds: Bounds = SHARE, z: float = Z) -> Estimate:
    """The mean of one value a task. `z` is the normal quantile that sets the level.

    A bounded sample gets imagined tasks at both bounds, so an all-equal one still has a width. For
    passes and fails that is the interval of Agresti and Coull (1998), and for their paired
    differences that of Bonett and Price (2012). An unbounded one gets Student's interval.
    """
    values = values[~np.isnan(values)]
    n = len(values)
    if n == 0:
        return Estimate()
    value = float(values.mean())
    if n == 1 or (bounds is None and math.isclose(values.min(), values.max())):
        return Estimate(value=value, n=n)
    if bounds is None:
        half = float(stdtrit(n - 1, ndtr(z)) * values.std(ddof=1)) / math.sqrt(n)
        return Estimate(value=value, low=value - half, high=value + half, n=n)
    least, most = bounds
    imagined = z**2 / (4 if least < 0 else 2)
    total = n + 2 * imagined
    centre = (n * value + imagined * (least + most)) / total
    squares = float(((values - centre) ** 2).sum())
    squares += imagined * ((least - centre) ** 2 + (most - centre) ** 2)
    half = z * math.sqrt(squares) / total
    low, high = max(least, centre - half), min(most, centre + half)
    return Estimate(value=value, low=min(low, value), high=max(high, value), n=n)


def amount(values: Floats, z: float = Z) -> Estimate:
    """The mean of something that has no upper bound and cannot be negative, such as a cost."""
    found = mean(values, None, z)
    return found if found.low is None else found.but(low=max(found.low, 0.0))


def curve(values: Floats, bounds: Bounds = SHARE) -> Curve:
    """The mean in each round of a matrix of tasks by rounds, with a simultaneous (sup-t) band."""
    if np.isnan(values).all():
        return []
    z = _band_quantile(values)
    return [mean(column, bounds, z) if bounds else amount(column, z) for column in values.T]


def ratio(events: Floats, chances: Floats) -> Estimate:
    """All events over all chances, where each task has several of both.

    Wilson's interval at the sample size that the spread between tasks is worth (Korn and
    Graubard, 1998).
    """
    n, total = int((chances > 0).sum()), float(chances.sum())
    if n == 0:
        return Estimate()
    rate = float(events.sum()) / total
    if n == 1:
        return Estimate(value=rate, n=n)
    variance = float(((events - rate * chances) ** 2).sum()) / total**2
    size = float(n)
    if variance > 1e-18:
        worth = rate * (1 - rate) / variance * (Z / float(stdtrit(n - 1, 1 - ALPHA / 2))) ** 2
        # At worst a task's chances all go the same way, and then it still counts as one.
        size = min(total, max(worth, total**2 / float((chances**2).sum())))
    centre = (size * rate + Z**2 / 2) / (size + Z**2)
    half = Z * math.sqrt(size * rate * (1 - rate) + Z**2 / 4) / (size + Z**2)
    low, high = max(0.0, centre - half), min(1.0, centre + half)
    return Estimate(value=rate, low=min(low, rate), high=max(high, rate), n=n)


def _band_quantile(values: Floats) -> float:
    """How many standard errors hold all rounds at once, given how the rounds move together."""
    values = values[:, ~np.isnan(values).all(axis=0)]
    if values.shape[1] == 1:
        return Z
    residuals = np.nan_to_num(values - np.nanmean(values, axis=0))
    products = residuals.T @ residuals
    # One task's worth of independent noise: a small sample overstates how alike the rounds are.
    products += np.eye(len(products)) * (float(np.abs(residuals).max()) ** 2 or 1.0)
    scale = np.sqrt(np.diag(products))
    root = np.linalg.cholesky(products / np.outer(scale, scale))
    draws = root @ np.random.default_rng(SEED).standard_normal((len(root), _DRAWS))
    return max(Z, float(np.quantile(np.abs(draws).max(axis=0), 1 - ALPHA)))
