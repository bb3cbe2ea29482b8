"""Splitting tasks, so that a choice is made on some and scored on others."""

import zlib

import numpy as np

from vibesim.analysis.differences import TIE, in_order
from vibesim.analysis.intervals import SEED
from vibesim.analysis.panel import Floats, Ints

FOLDS = 5


def folds(values: Floats, splits: int = 1, ties: Floats | None = None) -> Ints:
    """For each split, a fold for each row of tasks by rounds. `ties` tells equal rows apart.

    The tasks' names play no part. The values seed the draw, since one fixed shuffle of sorted
    rows would favour the same folds in every study.
    """
    order = in_order(values if ties is None else np.hstack([values, ties]))
    # Whole numbers, because equal floats can differ in their bytes.
    rounded = np.rint(np.nan_to_num(values[order]) * 1e6).astype("<i8")
    random = np.random.default_rng([SEED, zlib.crc32(rounded.tobytes())])
    found = np.empty((splits, len(order)), dtype=np.int64)
    found[:, order] = [random.permutation(len(order)) % FOLDS for _ in range(splits)]
    return found


def best_elsewhere(values: Floats, fold: Ints) -> Ints:
    """For each task, the column that is best in the tasks of the other folds."""
    outside = (fold != np.arange(FOLDS)[:, None]).astype(float)
    means = (outside @ np.nan_to_num(values)) / (outside @ ~np.isnan(values)).clip(1)
    return np.array([peak(row) for row in means])[fold]


def peak(means: Floats) -> int:
    return int(np.argmax(means >= means.max() - TIE))
