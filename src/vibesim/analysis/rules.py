"""Stopping rules. They are given the visible signals, and nothing else of the chains they stop."""

from dataclasses import dataclass

import numpy as np

from vibesim.analysis.differences import in_order
from vibesim.analysis.folds import FOLDS, best_elsewhere, folds
from vibesim.analysis.intervals import SEED
from vibesim.analysis.panel import Flags, Floats, Ints, Panel, at, first_or_last
from vibesim.analysis.shapes import unchanged

_FEWEST_TO_LEARN = 10
_MOST_EXAMPLES = 20_000
_THRESHOLDS = np.linspace(0, 1, 21)
_PRICE_OF_ALL_ROUNDS = 0.01
"""The accuracy that the learned rule gives up to save a whole chain's rounds."""


@dataclass(frozen=True)
class Signals:
    """What a policy could see, as chains by rounds. What it could not see is NaN."""

    public: Floats
    rating: Floats
    content: Floats
    similarity: Floats
    unchanged: Flags | None

    @classmethod
    def of(cls, panel: Panel) -> "Signals":
        # A log with no record of what was shown is taken to have shown its public results.
        recorded = "seen_public_rate" in panel.columns
        public = ("seen_public_rate",) if recorded else ("public_rate", "public_passed")
        comparable = panel.has("answer_hash") or panel.has("similarity_previous")
        return cls(
            public=panel.first_known(*public),
            rating=panel.values("rating"),
            content=panel.values("would_stop"),
            similarity=panel.values("similarity_previous"),
            unchanged=unchanged(panel) if comparable else None,
        )


@dataclass(frozen=True)
class Choice:
    """For each chain, the round after which it stops and the one whose answer stands, from 0."""

    stop: Ints
    keep: Ints
    tuned: bool = False


def fixed_rules(signals: Signals) -> dict[str, Choice]:
    """The rules that need no tuning, as far as their signals exist."""
    chains, rounds = signals.public.shape
    first, last = np.zeros(chains, dtype=np.int64), np.full(chains, rounds - 1)
    rules = {"first_round": Choice(first, first), "last_round": Choice(last, last)}
    if _known(signals.public):
        rules["public_pass"] = _stop_when(signals.public == 1)
        rules["best_public"] = Choice(last, _best(signals.public))
    if _known(signals.content):
        rules["user_content"] = _stop_when(signals.content == 1)
    if signals.unchanged is not None:
        rules["unchanged"] = _stop_when(signals.unchanged)
    if _known(signals.rating):
        rules["best_rating"] = Choice(last, _best(signals.rating))
    return rules


def task_folds(panel: Panel, signals: Signals) -> Ints:
    """Tasks with the same results are told apart by all else that a rule is tuned or scored on."""
    passed = panel.values("passed") == 1
    ties = [panel.values("round"), panel.spent("tokens"), panel.spent("cost")]
    if (features := _features(signals)) is not None:
        ties += [part for each in features.T for part in (each.T, each.T * passed)]
    fold: Ints = folds(panel.by_task(passed), ties=panel.task_sums(np.hstack(ties)))[0]
    return fold


def tuned_rules(panel: Panel, signals: Signals, fold: Ints) -> dict[str, Choice]:
    """The rules that learn from hidden results: those of other folds, never a chain's own."""
    tasks = len(panel.task_ids)
    if tasks < 2:
        return {}
    passed = panel.values("passed") == 1
    best = best_elsewhere(panel.by_task(passed), fold)[panel.task]
    rules = {"best_fixed_round": Choice(best, best, tuned=True)}
    features = _features(signals)
    if tasks >= _FEWEST_TO_LEARN and panel.rounds > 1 and features is not None:
        rules["learned"] = _learned(features, passed, panel.played, fold[panel.task])
    return rules


def _known(signal: Floats) -> bool:
    return not np.isnan(signal).all()


def _stop_when(flags: Flags) -> Choice:
    stop = first_or_last(flags)
    return Choice(stop, stop)


def _best(scores: Floats) -> Ints:
    """The earliest of the best, as a change must earn its place. With no score, the last."""
    return first_or_last(scores == np.nan_to_num(scores, nan=-np.inf).max(axis=1, keepdims=True))


def _features(signals: Signals) -> Floats | None:
    """Chains by rounds by features, each from that round and earlier ones. None with no signal."""
    chains, rounds = signals.public.shape
    seen = [signals.public, signals.rating / 10, signals.content, signals.similarity]
    if signals.unchanged is not None:
        seen.append(signals.unchanged.astype(float))
    seen = [signal for signal in seen if _known(signal)]
    if not seen:
        return None
    elapsed = np.tile(np.arange(rounds) / rounds, (chains, 1))
    features = [elapsed, elapsed**2, signals.public == 1]
    features += [part for signal in seen for part in (np.nan_to_num(signal), np.isnan(signal))]
    return np.stack(features, axis=-1).astype(float)


def _learned(features: Floats, passed: Flags, played: Flags, fold: Ints) -> Choice:
    """Stop once the chance of being right reaches a threshold; else keep the likeliest answer."""
    stop, keep = np.zeros((2, len(fold)), dtype=np.int64)
    for held_out in (fold == number for number in range(FOLDS)):
        rest = ~held_out
        examples = played & rest[:, None]
        chance = np.where(played, _chances(features[examples], passed[examples], features), -1)
        tried = [_trusting(chance[rest], threshold) for threshold in _THRESHOLDS]
        worth = [
            at(passed[rest], choice.keep).mean()
            - _PRICE_OF_ALL_ROUNDS * choice.stop.mean() / passed.shape[1]
            for choice in tried
        ]
        chosen = _trusting(chance[held_out], _THRESHOLDS[np.argmax(worth)])
        stop[held_out], keep[held_out] = chosen.stop, chosen.keep
    return Choice(stop, keep, tuned=True)


def _trusting(chance: Floats, threshold: float) -> Choice:
    trusted = chance >= threshold
    stop = first_or_last(trusted)
    return Choice(stop, np.where(trusted.any(axis=1), stop, chance.argmax(axis=1)))


def _chances(examples: Floats, outcomes: Flags, features: Floats) -> Floats:
    if outcomes.all() or not outcomes.any():
        return np.full(features.shape[:2], float(outcomes.mean()))
    from sklearn.linear_model import LogisticRegression

    order = in_order(np.column_stack([examples, outcomes]))
    some = np.random.default_rng(SEED).permutation(order)[:_MOST_EXAMPLES]
    model = LogisticRegression(solver="liblinear", random_state=SEED)
    model.fit(examples[some], outcomes[some])
    chances: Floats = model.predict_proba(features.reshape(-1, features.shape[-1]))[:, 1]
    return chances.reshape(features.shape[:2])
