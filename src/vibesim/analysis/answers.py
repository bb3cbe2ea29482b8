"""What can be measured of an answer with no model: its size, and how it changed."""

import warnings

from rapidfuzz.distance import Indel

from vibesim.core.results import Verdict
from vibesim.core.round import Answer, Round

# Comparing texts takes time in the product of their lengths; past this, words stand in for letters.
_LONG = 20_000


def measure(
    answer: Answer | None,
    verdict: Verdict,
    previous: Round | None,
    first: Answer | None,
    *,
    is_code: bool,
) -> dict[str, float]:
    """`previous` is the round whose answer stood before this one; `first` is the chain's first."""
    if answer is None:
        return {}
    found: dict[str, float] = {"length": len(answer.text)}
    if is_code and (branches := complexity(answer)) is not None:
        found["complexity"] = branches
    if first is not None:
        found["similarity_first"] = similarity(first.text, answer.text)
    if previous is None or previous.answer is None:
        return found
    found["similarity_previous"] = similarity(previous.answer.text, answer.text)
    if is_code:
        found["churn"] = Indel.distance(previous.answer.text.split("\n"), answer.text.split("\n"))
    before = previous.verdict.public + previous.verdict.hidden
    after = verdict.public + verdict.hidden
    if before and len(before) == len(after):
        broken = sum(old == "P" and new != "P" for old, new in zip(before, after, strict=True))
        found["regressions"] = broken
        if "P" in before:
            found["stability"] = 1 - broken / before.count("P")
    return found


def similarity(a: str, b: str) -> float:
    """Twice the longest common subsequence over the sum of the lengths: 1 for equal texts."""
    if max(len(a), len(b)) > _LONG:
        return Indel.normalized_similarity(a.split(), b.split())
    return Indel.normalized_similarity(a, b)


def complexity(answer: Answer) -> int | None:
    """McCabe's measure over the whole program, by radon; None if it does not parse."""
    from radon.visitors import ComplexityVisitor

    sources: list[str | bytes] = [answer.text]
    if answer.files is not None:
        python = [file.data for path, file in answer.files.items() if path.endswith(".py")]
        sources = [*python]
    try:
        with warnings.catch_warnings(action="ignore"):
            return sum(ComplexityVisitor.from_code(code).total_complexity for code in sources)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
