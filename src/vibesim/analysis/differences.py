"""Tests of differences: sign flips by task, and Holm's correction."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.special import bdtr, ndtr

from vibesim.analysis.intervals import ALPHA, SEED, SHARE, Bounds, Z, either_way, mean
from vibesim.analysis.panel import Floats, Ints
from vibesim.analysis.results import Difference

TIE = 1e-9
"""Sums that differ by less are equal, whatever the order in which they were added."""
_FLIPS = 4096
_MOST_TO_FLIP = 500


def in_order(rows: Floats) -> Ints:
    """An order that rests on the rows' values alone, so that no seeded draw depends on names."""
    return np.asarray(np.lexsort(rows.round(9).T), dtype=np.int64)


def flipped(differences: Floats, flips: int = _FLIPS) -> Floats:
    """The scaled sum of each column of tasks by contrasts: as seen (row 0), then with each task's
    sign drawn at random. With few tasks every pattern of signs comes once, so a test is exact.
    """
    differences = np.where(np.abs(differences) > TIE, differences, 0.0)
    moved = differences[differences.any(axis=1)]
    moved = moved[in_order(moved)]
    scale = np.sqrt((moved**2).sum(axis=0))
    moved = moved / np.where(scale > 0, scale, 1)
    n, columns = moved.shape
    random = np.random.default_rng(SEED)
    if n > max(_MOST_TO_FLIP, columns):
        # So many signs sum to a normal with this covariance, which is far quicker to draw.
        sizes, axes = np.linalg.eigh(moved.T @ moved)
        sums: Floats = random.standard_normal((flips, columns)) @ (axes * np.sqrt(sizes.clip(0))).T
        sums[0] = moved.sum(axis=0)
        return sums
    if 2**n <= flips:
        negative = (np.arange(2**n)[:, None] >> np.arange(n) & 1).astype(np.uint8)
    else:
        drawn = random.integers(0, 256, (flips, (n + 7) // 8), dtype=np.uint8)
        negative = np.unpackbits(drawn, axis=1, count=n)
        negative[0] = 0
    return np.asarray(moved.sum(axis=0) - 2 * (negative.astype(float) @ moved))


def p_value(statistics: Floats) -> float:
    """The share of flips that reach what was seen."""
    return float((statistics >= statistics[0] - TIE).mean())


def paired(differences: Floats, bounds: Bounds = SHARE) -> Difference:
    """The mean of one difference a task, between values with these bounds."""
    estimate = mean(differences, either_way(bounds))
    if estimate.n < 2:
        return Difference(**dict(estimate))
    moved = differences[np.abs(differences) > TIE]
    if len(moved) == 0:
        p = 1.0
    elif np.ptp(np.abs(moved)) < TIE:
        rarer = min((moved > 0).sum(), (moved < 0).sum())
        p = min(1.0, 2 * float(bdtr(rarer, len(moved), 0.5)))
    elif len(moved) > _MOST_TO_FLIP:
        p = 2 * float(ndtr(-abs(moved.sum()) / math.sqrt((moved**2).sum())))
    else:
        # The same draws, whichever side is called the first.
        moved = moved if moved.sum() > 0 else -moved
        p = p_value(np.abs(flipped(moved[:, None], 4 * _FLIPS)[:, 0]))
    return Difference(**dict(estimate), p=p, significant=p <= ALPHA)


def unpaired(first: Floats, second: Floats, tasks: int, bounds: Bounds = SHARE) -> Difference:
    """One mean minus another over different tasks, with the interval of Newcombe (1998)."""

    def interval(z: float) -> tuple[float, float] | None:
        a, b = mean(first, bounds, z), mean(second, bounds, z)
        if a.value is None or a.low is None or a.high is None:
            return None
        if b.value is None or b.low is None or b.high is None:
            return None
        below = math.hypot(a.value - a.low, b.high - b.value)
        above = math.hypot(a.high - a.value, b.value - b.low)
        return a.value - b.value - below, a.value - b.value + above

    value = float(first.mean() - second.mean())
    ends = interval(Z)
    if ends is None:
        return Difference(value=value, n=tasks, paired=False)
    # The p-value is the level at which the interval first reaches zero, so the two always agree.
    excluding, including = 0.0, 8.0
    for _ in range(16):
        z = (excluding + including) / 2
        low, high = interval(z) or ends
        excluding, including = (excluding, z) if low <= 0 <= high else (z, including)
    p = 2 * float(ndtr(-excluding))
    return Difference(
        value=value, low=ends[0], high=ends[1], n=tasks, p=p, significant=p <= ALPHA, paired=False
    )


def holm(differences: Sequence[Difference]) -> list[Difference]:
    """The same differences, with p-values corrected for there being several (Holm, 1979)."""
    tested = sorted((d.p, index) for index, d in enumerate(differences) if d.p is not None)
    corrected = list(differences)
    worst = 0.0
    for rank, (p, index) in enumerate(tested):
        worst = min(1.0, max(worst, p * (len(tested) - rank)))
        corrected[index] = differences[index].but(p=worst, significant=worst <= ALPHA)
    return corrected
