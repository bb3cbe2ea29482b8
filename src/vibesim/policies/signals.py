"""What a policy can tell from the visible side of a chain."""

from itertools import pairwise

from rapidfuzz.distance import Indel

from vibesim.core.round import Exchange
from vibesim.core.seats import View


def looks_right(exchange: Exchange) -> bool:
    """By the public tests where they can be seen, and otherwise by the user's word."""
    if exchange.observation.rate is not None:
        return exchange.observation.rate == 1
    return bool(exchange.reaction and exchange.reaction.would_stop)


def unchanged(view: View, rounds: int, similarity: float) -> bool:
    """Whether each of the last answers is at least this similar to the one before it."""
    texts = [past.answer.text if past.answer else "" for past in view.path[-rounds - 1 :]]
    return len(texts) > rounds and all(
        Indel.normalized_similarity(a, b) >= similarity for a, b in pairwise(texts)
    )
