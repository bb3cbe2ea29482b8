"""When should one stop?"""

from collections import Counter
from collections.abc import Sequence

from vibesim.analysis.results import RULES, Arm
from vibesim.report.figure import Axis, Figure, Point
from vibesim.report.numbers import UNKNOWN, dollars, number
from vibesim.report.overview import Report
from vibesim.report.page import Cell, Finding, Section, Table
from vibesim.report.sections.parts import HOLM, INTERVALS, cell, in_brief, point, tested
from vibesim.report.wording import evidence, spoken

_SHORT = {
    "public_pass": "Public tests pass",
    "user_content": "User is content",
    "unchanged": "Stops changing",
    "best_public": "Best public score",
    "learned": "Learned rule",
}
_RULE, _CHOSEN, _BOUND = "A rule", "Recommended", "Upper bound: it sees the hidden tests"


def findings(report: Report) -> list[Finding]:
    arms = [arm for arm in report.measured if arm.rounds > 1]
    advised = [arm for arm in arms if arm.recommendation.rule]
    if not arms:
        return []
    if not advised:
        reasons = dict.fromkeys(arm.recommendation.reason for arm in arms)
        text = "The evidence supports no stopping rule."
        return [Finding(text, next(iter(reasons)) if len(reasons) == 1 else _NONE, section="stop")]
    rule, times = Counter(arm.recommendation.rule for arm in advised).most_common(1)[0]
    return in_brief(
        {arm.name: _advice(arm) for arm in advised},
        f"A stopping rule pays in {len(advised)} of {len(arms)} arms. "
        f"In {times} of them: {_as_advice(rule or '')}.",
    )


_NONE = "In no arm is a rule shown to beat the last round, or to save rounds at little loss."


def _as_advice(rule: str) -> str:
    return RULES[rule][0].lower() + RULES[rule][1:]


def _advice(arm: Arm) -> Finding:
    rule = arm.recommendation.rule
    assert rule
    why = arm.recommendation.reason.removeprefix(f"{RULES[rule]}: ")
    return Finding(
        f"With {arm.name}, {_as_advice(rule)}.", why[0].upper() + why[1:], "good", "stop"
    )


def section(report: Report) -> Section:
    arms = [arm for arm in report.measured if arm.rounds > 1]
    advice = [_advice(arm) for arm in arms if arm.recommendation.rule]
    return Section(
        "stop",
        "Stopping",
        "When should one stop?",
        [*(advice or findings(report)), _frontier(arms), *(_rules(a, len(arms) > 1) for a in arms)],
        "Each rule is replayed on the stored chains, and reads only what the user could see. "
        "A rule that needs tuning is tuned on other tasks than those it is scored on.",
    )


def _frontier(arms: Sequence[Arm]) -> Figure:
    """Cost is in the best unit that every arm has."""
    replays = [replay for arm in arms for replay in arm.policies.values()]
    unit, axis = "rounds", Axis("Rounds in a chain", "number")
    if all(replay.cost for replay in replays):
        unit, axis = "cost", Axis("Cost of a chain", "dollars")
    elif all(replay.tokens for replay in replays):
        unit, axis = "tokens", Axis("Tokens in a chain", "integer")
    found: list[Point] = []
    for arm in arms:
        for rule, replay in arm.policies.items():
            role = {"oracle": _BOUND, arm.recommendation.rule: _CHOSEN}.get(rule, _RULE)
            label = _SHORT.get(rule, spoken(rule))
            found.append(
                point(getattr(replay, unit), replay.estimates["accuracy"], role, arm.name, label)
            )
    return Figure(
        "stopping",
        "Accuracy against cost, for each stopping rule",
        "scatter",
        found,
        axis,
        Axis("Accuracy", "percent"),
        f"Higher and further left is better. {INTERVALS}",
        series="Role",
        panel="Arm",
        label="Rule",
        colours=[_RULE, _CHOSEN, _BOUND],
        dashed=[_BOUND],
    )


def _rules(arm: Arm, folded: bool) -> Table:
    rows: list[list[str | Cell]] = []
    for rule, replay in arm.policies.items():
        found = replay.estimates
        rows.append(
            [
                Cell(RULES[rule], "Recommended" if rule == arm.recommendation.rule else ""),
                cell(found["accuracy"]),
                tested(replay.against_last),
                cell(found["rounds"], lambda rounds: number(rounds, 1)),
                cell(found["tokens"], lambda n: number(n, 0)) if "tokens" in found else UNKNOWN,
                cell(found["cost"], dollars) if "cost" in found else UNKNOWN,
            ]
        )
    return Table(
        f"Every rule for {arm.name}",
        ["Rule", "Accuracy", "Against the last round", "Rounds", "Tokens", "Cost"],
        rows,
        f"{arm.recommendation.reason} Going on to the end gives {evidence(arm.final)}. {HOLM}",
        folded=folded,
    )
