"""When do more rounds help, and when do they trap?"""

from collections.abc import Sequence

from vibesim.analysis.results import Arm, Rates, TrendVerdict
from vibesim.report.figure import Axis, Figure, Point
from vibesim.report.numbers import UNKNOWN, number, percent, points
from vibesim.report.overview import Report
from vibesim.report.page import Block, Cell, Finding, Section, Table
from vibesim.report.sections.parts import (
    ACCURACY,
    BANDS,
    INTERVALS,
    ROUND,
    Layout,
    along,
    cell,
    in_brief,
    point,
)
from vibesim.report.wording import VERDICTS, change, drop, evidence, judged_curve, size, some_of

_TOGETHER: dict[TrendVerdict, str] = {
    "rise_then_fall": "Accuracy rises and then falls in",
    "declining": "Accuracy declines in",
    "improving": "Accuracy improves with more rounds in",
    "rise_then_plateau": "Accuracy improves and then levels off in",
    "no_clear_trend": "There is no clear trend in",
}


def findings(report: Report) -> list[Finding]:
    arms = report.measured
    once = {arm.name: _one_round(arm) for arm in arms if arm.rounds == 1}
    found = in_brief(once, f"With one round there is no trend, in {len(once)} arms.")
    for verdict, opening in _TOGETHER.items():
        each = {a.name: _verdict(a) for a in arms if a.rounds > 1 and a.verdict == verdict}
        found += in_brief(each, f"{opening} {some_of(len(each), len(arms), 'arm')}.")
    return found


def _one_round(arm: Arm) -> Finding:
    text = f"{arm.name} is right on {percent(arm.final.value)} of tasks in its first round."
    return Finding(text, f"Accuracy {evidence(arm.final)}.", section="rounds")


def _verdict(arm: Arm) -> Finding:
    trend, curve = arm.trend, judged_curve(arm)

    def at(round_: int | None) -> str:
        return f"{percent(curve[(round_ or 1) - 1].value)} in round {round_ or 1}"

    ends = f"from {at(1)} to {at(arm.rounds)}"
    detail = f"Change {change(trend.change)}."
    if arm.verdict == "improving":
        text = f"improves, {ends}"
    elif arm.verdict == "rise_then_plateau":
        text = f"improves from {at(1)} to {at(trend.plateau_from)}, then levels off"
        detail += f" After round {trend.plateau_from}: {change(trend.later_gain)}."
    elif arm.verdict == "no_clear_trend":
        text = f"shows no clear trend: {at(1)}, {at(arm.rounds)}"
        if trend.detectable is not None:
            detail += f" A change under {size(trend.detectable)} could be missed."
        else:
            detail += " Even a large change could be missed."
    else:
        how = "peaks at" if arm.verdict == "rise_then_fall" else "declines from"
        then = ", then falls" if arm.verdict == "rise_then_fall" else ""
        text = f"{how} {at(trend.peak_round)}{then} to {at(arm.rounds)}"
        detail = f"Drop from the peak, corrected for luck: {evidence(trend.drop, drop, ' points')}."
    if arm.judged_on == "asked":
        detail += " Judged on what was asked so far."
    return Finding(f"{arm.name} {text}.", detail, VERDICTS[arm.verdict][1], "rounds")


def section(report: Report, about_chains: Sequence[Block]) -> Section:
    arms = report.measured
    several = [arm for arm in arms if arm.rounds > 1]
    blocks = [
        _curves(arms),
        _verdicts(several),
        *about_chains,
        _fixes_by_round(several),
        _fixes(several),
        _past_content(several),
        _datasets(arms),
        _attempts(arms),
    ]
    return Section(
        "rounds",
        "Rounds",
        "When do more rounds help, and when do they trap?",
        blocks,
        "An answer is right when it passes every test, the hidden ones too. A chain that ends "
        "early keeps its last answer. One chain that gets worse is an event; a verdict needs a "
        "trend across tasks.",
    )


def overall(report: Report) -> Figure:
    """The figure that stands beside the findings."""
    arms = report.measured
    layout = Layout.of(arms)
    return Figure(
        "accuracy",
        "Accuracy by round",
        "lines",
        [p for arm in arms for p in along(judged_curve(arm), *layout.places[arm.name])],
        ROUND,
        ACCURACY,
        _note(arms),
        series="Arm",
        colours=layout.colours,
        palette=layout.palette,
    )


def _note(arms: Sequence[Arm]) -> str:
    projects = any(arm.judged_on == "asked" for arm in arms)
    aside = " A project counts as right when it does all that was asked so far." if projects else ""
    return f"The share of tasks with a right answer. {BANDS}{aside}"


def _curves(arms: Sequence[Arm]) -> Figure:
    verdicts = {arm.name: VERDICTS[arm.verdict] for arm in arms}
    kinds = {"good": "A rise", "plain": "No clear trend", "bad": "A fall"}
    return Figure(
        "accuracy-by-arm",
        "Each arm's curve",
        "lines",
        [p for a in arms for p in along(judged_curve(a), kinds[verdicts[a.name][1]], a.name)],
        ROUND,
        ACCURACY,
        _note(arms),
        series="Verdict",
        panel="Arm",
        colours=list(kinds.values()),
        palette="emphasis",
    )


def _verdicts(arms: Sequence[Arm]) -> Table:
    def row(arm: Arm) -> list[str | Cell]:
        name, tone = VERDICTS[arm.verdict]
        trend, curve = arm.trend, judged_curve(arm)
        fell = arm.verdict in ("rise_then_fall", "declining")
        return [
            arm.name,
            Cell(name, tone=tone),
            percent(curve[0].value),
            Cell(percent(curve[-1].value), f"round {arm.rounds}"),
            cell(trend.change, points),
            f"{trend.peak_round}" if fell else UNKNOWN,
            cell(trend.drop, drop) if fell else UNKNOWN,
            UNKNOWN if trend.detectable is None else size(trend.detectable),
            f"{arm.tasks:,}",
        ]

    return Table(
        "Verdicts",
        ["Arm", "Verdict", "First", "Last", "Change", "Peak round", "Drop", "Could find", "Tasks"],
        [row(arm) for arm in arms],
        "Changes are in points, over their 95% intervals. A verdict has 5% false alarms in each "
        "arm. The drop is from a peak chosen on other tasks. With no clear trend, “could find” is "
        "the change that this study would find 4 times in 5.",
        text_columns=2,
    )


def _fixes_by_round(arms: Sequence[Arm]) -> Figure:
    found: list[Point] = []
    for arm in arms:
        rounds = arm.transitions.by_round.items()
        found += [point(n, rates.fix_rate, "Wrong answers fixed", arm.name) for n, rates in rounds]
        found += [point(n, r.break_rate, "Right answers broken", arm.name) for n, r in rounds]
    return Figure(
        "fixes-and-breaks",
        "What each round fixes and breaks",
        "lines",
        found,
        ROUND,
        Axis("Rate", "percent"),
        "Of the answers that were wrong before a round, the share that it made right, and the "
        "reverse. Bands are 95% intervals for each round alone.",
        panel="Arm",
        reference=0,
    )


def _rate_cells(rates: Rates) -> list[str | Cell]:
    return [cell(rates.fix_rate, n=True), cell(rates.break_rate, n=True)]


def _fixes(arms: Sequence[Arm]) -> Table:
    rows = [
        [a.name, f"{t.fixes:,}", f"{t.breaks:,}", *_rate_cells(t), cell(t.long_run)]
        for a in arms
        for t in [a.transitions]
    ]
    return Table(
        "Fixes, breaks and where they lead",
        ["Arm", "Fixes", "Breaks", "Fix rate", "Break rate", "Accuracy in the long run"],
        rows,
        "If both rates held, accuracy would settle at fix / (fix + break). n counts tasks.",
        folded=len(arms) > 4,
    )


def _past_content(arms: Sequence[Arm]) -> Table:
    rows = [
        [
            arm.name,
            *_rate_cells(split.before),
            *_rate_cells(split.after),
            cell(split.change_after, points, n=True),
        ]
        for arm in arms
        if (split := arm.stop_split) and split.change_after.n
    ]
    columns = ["Fixed before", "Broken before", "Fixed after", "Broken after", "Going on gained"]
    return Table(
        "Before and after the user first wanted to stop",
        ["Arm", *columns],
        rows,
        "Chains go on when the user is content, which a real user would not. The gain is accuracy "
        "at the end minus accuracy at that moment, in points. n counts tasks.",
        folded=len(rows) > 4,
    )


def _datasets(arms: Sequence[Arm]) -> Figure:
    found = [
        point(arm.name, estimate, series, group.dataset or "Unnamed")
        for arm in arms
        for group in arm.datasets
        for series, estimate in [("First round", group.hidden[0]), ("Last round", group.final)]
    ]
    return Figure(
        "datasets",
        "Accuracy by dataset",
        "dots",
        found,
        Axis("Arm"),
        ACCURACY,
        f"{INTERVALS} The first round's is its part of a band over all rounds, and so wider.",
        series="Round",
        panel="Dataset",
    )


def _attempts(arms: Sequence[Arm]) -> Table:
    rows = [
        [
            arm.name if k == 1 else "",
            str(k),
            cell(some, n=True),
            cell(arm.pass_all[k], n=True),
            cell(arm.mrr, number, n=True) if k == 1 else "",
        ]
        for arm in arms
        for k, some in arm.pass_at.items()
    ]
    return Table(
        "pass@k, pass^k and MRR",
        ["Arm", "k", "pass@k", "pass^k", "MRR"],
        rows,
        "Of k replicates, pass@k needs one to end right and pass^k needs all. MRR is the mean of "
        "1 / (the first right round). n counts tasks.",
        folded=True,
    )
