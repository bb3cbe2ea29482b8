"""Estimates as the parts of a page: points, cells and findings."""

from collections.abc import Iterator, Mapping, Sequence

from vibesim.analysis.results import Arm, Curve, Difference, Estimate
from vibesim.report.figure import Axis, Point
from vibesim.report.numbers import percent, points
from vibesim.report.page import Cell, Finding, Tone
from vibesim.report.wording import Style, span

ROUND = Axis("Round", "integer")
ACCURACY = Axis("Accuracy", "percent", (0, 1))
LEVELS = [f"Level {level}" for level in range(1, 7)]
BANDS = "Bands are 95% intervals that hold for all rounds at once."
INTERVALS = "Lines are 95% intervals over tasks."
HOLM = (
    "Only a difference marked as clear survives the correction for there being several (Holm); "
    "the intervals are not corrected."
)

_FEW = 2
_MOST_DETAILS = 3
_MOST_LINES = 6


def point(
    at: str | float, estimate: Estimate, series: str = "", panel: str = "", label: str = ""
) -> Point:
    return Point(at, estimate.value, estimate.low, estimate.high, estimate.n, series, panel, label)


def along(curve: Curve, series: str = "", panel: str = "") -> Iterator[Point]:
    for number, estimate in enumerate(curve, 1):
        if estimate.value is not None:
            yield point(number, estimate, series, panel)


def cell(estimate: Estimate, style: Style = percent, *, n: bool = False) -> Cell:
    detail = span(estimate, style)
    return Cell(style(estimate.value), f"{detail}, n = {estimate.n:,}" if n and detail else detail)


def tested(difference: Difference | None) -> Cell:
    """A difference, marked only where the test found it."""
    if difference is None:
        return Cell(points(None))
    tone: Tone = "plain"
    if difference.significant:
        tone = "good" if (difference.value or 0) > 0 else "bad"
    text = points(difference.value) + (", clear" if difference.significant else "")
    return Cell(text, span(difference, points), tone)


def places(arms: Sequence[Arm]) -> dict[str, tuple[str, str]]:
    """Each arm's series and panel, such that no panel has more lines than can be told apart."""
    by_developer = {
        arm.name: (arm.name.partition("/")[2], arm.name.partition("/")[0]) for arm in arms
    }
    series = {name for name, _ in by_developer.values()}
    if (
        len(arms) > 4
        and "" not in series
        and len(series) <= _MOST_LINES
        and len(series) < len(arms)
    ):
        return by_developer
    if len(arms) <= _MOST_LINES:
        return {arm.name: (arm.name, "") for arm in arms}
    return {arm.name: ("", arm.name) for arm in arms}


def in_brief(each: Mapping[str, Finding], together: str) -> list[Finding]:
    """A few findings as they are; more as one sentence, with the figures of the first ones."""
    if len(each) <= _FEW:
        return list(each.values())
    details = [f"{name}: {finding.detail}" for name, finding in each.items()]
    if len(details) > _MOST_DETAILS:
        details[_FEW:] = [f"The other {len(details) - _FEW} are further down."]
    first = next(iter(each.values()))
    return [Finding(together, " ".join(details), first.tone, first.section)]
