"""The tester of meeting times."""

import re

from vibesim.core.task import Task
from vibesim.tasks.plans.calendar import DAY, Calendar, Slot
from vibesim.tasks.plans.clock import TIME, minutes
from vibesim.testers.plans import official
from vibesim.testers.plans.drafts import is_aside, sentences
from vibesim.testers.plans.tester import Checked, PlanTester

_SPAN = re.compile(rf"({TIME}|\b\d\d?\b) ?(?:-+|to|until|and) ?({TIME})", re.I)
_DAY = re.compile(rf"\b{DAY}\b", re.I)
_PROPOSES = re.compile(
    r"\b(?:propos\w+|solution|answer|suggest\w*|recommend\w*|revised|corrected|final|new time"
    r"|schedul(?:e|ed) (?:it|for|on|the|from)|meeting time|works|let's meet|best time)\b",
    re.I,
)
_RULES_OUT = re.compile(
    r"\b(?:busy|blocked|conflicts?|clash(?:es)?|unavailable|has (?:a )?meetings?|work(?:ing)? hours"
    r"|not (?:work|free|available))\b|n't work",
    re.I,
)
_ALL_CLEAR = re.compile(
    r"\b(?:no|nobody|none|without|avoids?|within|not)\b(?: [\w']+){0,3}? "
    r"(?:busy|conflicts?|clash(?:es)?|hours)\b",
    re.I,
)
_HALF_DAY = 12 * 60
_GRID = 30


class CalendarTester(PlanTester):
    def holds_plan(self, task: Task, text: str) -> bool:
        calendar = Calendar.model_validate(task.grading)
        strict = official.calendar_slot(text)
        if strict and (strict[2] - strict[1]) * 60 == calendar.minutes:
            return True
        return _proposal(calendar, text) is not None

    def check(self, task: Task, text: str) -> Checked:
        calendar = Calendar.model_validate(task.grading)
        slot = _proposal(calendar, text)
        tried = slot or calendar.hours[0]
        needs, wishes = _needs(calendar, tried), _wishes(calendar, tried)
        constraints = needs | wishes
        if calendar.earliest:
            constraints["the earliest time"] = tried == _earliest(calendar)
        strict = official.calendar_slot(text)
        passed = strict is not None and strict == official.calendar_slot(task.reference or "")
        if slot is None:
            return Checked(passed, dict.fromkeys(constraints, False), [])
        return Checked(passed, constraints, [all(needs.values())])


def _needs(calendar: Calendar, slot: Slot) -> dict[str, bool]:
    return {
        f"{calendar.minutes} minutes": slot.end - slot.start == calendar.minutes,
        "within working hours": any(
            hours.day == slot.day and hours.start <= slot.start < slot.end <= hours.end
            for hours in calendar.hours
        ),
        **{
            f"{name} is free": not any(map(slot.overlaps, busy))
            for name, busy in calendar.busy.items()
        },
    }


def _wishes(calendar: Calendar, slot: Slot) -> dict[str, bool]:
    return {
        f"wish {number}, {name}'s about {avoided.day}": not slot.overlaps(avoided)
        for number, (name, avoided) in enumerate(calendar.avoided, 1)
    }


def _earliest(calendar: Calendar) -> Slot | None:
    for hours in calendar.hours:
        for start in range(hours.start, hours.end, _GRID):
            slot = hours.but(start=start, end=start + calendar.minutes)
            if all((_needs(calendar, slot) | _wishes(calendar, slot)).values()):
                return slot
    return None


def _proposal(calendar: Calendar, text: str) -> Slot | None:
    """The last of the slots that are put forward most plainly."""
    best, proposal = (False, False), None
    day = calendar.hours[0].day if len(calendar.hours) == 1 else None
    heading = ""
    for sentence in sentences(text):
        spans = list(_SPAN.finditer(sentence))
        for index, span in enumerate(spans):
            before = sentence[spans[index - 1].end() if index else 0 : span.start()]
            after = re.split("[,;]| but | so ", sentence[span.end() :])[0]
            days = re.findall(rf"(?i)^\)? on ({DAY})", after) or _DAY.findall(before)
            day = days[-1].capitalize() if days else day
            # A slot at the start of its line is introduced by the line above.
            lead_in = f"{heading} {before}" if len(before) < 25 and not index else before
            near = re.split(r"\b(?:but|so|therefore|instead,)", lead_in)[-1] + after
            if day is None or _RULES_OUT.search(_ALL_CLEAR.sub("", near)):
                continue
            slot = _slot(day, span[1], span[2])
            proposed = bool(_PROPOSES.search(lead_in + after))
            rank = (not is_aside(lead_in), proposed)
            if (proposed or slot.end - slot.start == calendar.minutes) and rank >= best:
                best, proposal = rank, slot
        if not spans:
            day = next((name.capitalize() for name in reversed(_DAY.findall(sentence))), day)
        heading = sentence if sentence.endswith(":") else ""
    return proposal


def _slot(day: str, start: str, end: str) -> Slot:
    return Slot(day=day, start=_office_time(start), end=_office_time(end))


def _office_time(time: str) -> int:
    """With no AM or PM, 2:00 is in the afternoon."""
    value = minutes(time)
    return value + _HALF_DAY if value < 7 * 60 and not time.lower().endswith("m") else value
