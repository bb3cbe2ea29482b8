"""The testers of a number, a choice and a few words."""

import re
import unicodedata
from fractions import Fraction
from string import ascii_uppercase

from vibesim.core.results import Verdict
from vibesim.core.round import Answer, Reply
from vibesim.core.task import Task
from vibesim.testers.questions.final import readable, stated, unmarked
from vibesim.testers.unseen import UnseenTester

_ONE = (
    r"(?:(?<![\w)])-[$€£]?)?(?<![\d.])(?:\d{1,3}(?:,\d{3}){1,20}(?!\d)|\d{1,100}|(?=\.\d))"
    r"(?:\.\d{1,100})?(?:/[1-9]\d{0,20})?"
)
# A hedge is one answer, and a wrong one.
_NUMBER = re.compile(rf"{_ONE}(?: or [$€£]?{_ONE})?", re.ASCII)
# In "18, since 16 - 7 = 9", what follows the number only explains it.
_EXPLAINED = re.compile(
    rf"[$€£]?{_ONE}%?(?: [a-z]{{2,20}}){{0,3}}(?=[,;.] | \(| (?:because|since|as) )", re.ASCII
)
# "A" and "I" are words too, and so is any small letter with more words after it.
_LETTER = re.compile(
    r"(?i:(?:option|choice|letter) )?[(\[]?"
    r"([B-HJ-Z]\b|[AI]\b(?!'| (?!because|since|as\b|or\b)[a-z])|[a-z](?=[)\]]|\.?$))"
    r"(?:[)\]]?(?: or |/| and |, ?(?=\(?[A-Z]\)?(?:\.?$|,)))\(?([A-Z])\b)?"
)
_LATEX_TEXT = re.compile(r"\\(?:text|textbf|mathrm|mathbf)\{([^{}]*)\}")


class NumberTester(UnseenTester):
    """Numbers are equal by value, so 18, 18.0 and $18 are the same answer."""

    def read(self, task: Task, reply: Reply, previous: Answer | None) -> Answer | None:
        text = readable(reply)
        for said in stated(text):
            if explained := _EXPLAINED.match(said):
                said = explained[0]
            # In "Answer: 9 * 2 = 18", the result comes last.
            if numbers := _numbers(said.rpartition("=")[2]) or _numbers(said):
                return Answer(text=numbers[0])
        numbers = _numbers(unmarked(reply, text, previous))
        return Answer(text=numbers[-1]) if numbers else None

    async def judge(self, task: Task, answer: Answer | None) -> Verdict:
        given = re.findall(_ONE, answer.text if answer else "", re.ASCII)
        return _verdict(set(map(_value, given)) == {_value(task.reference or "")})


class ChoiceTester(UnseenTester):
    """A reply that names no choice is never given a guess."""

    def read(self, task: Task, reply: Reply, previous: Answer | None) -> Answer | None:
        text = readable(reply)
        letters = list(ascii_uppercase[: len(task.grading["choices"])])
        by_words = dict(zip(map(_plain, task.grading["choices"]), letters, strict=True))
        # A reply that goes through the choices one by one has several such lines.
        led = re.findall(r"^\(?[A-Z](?:[.):].*)?$", text.replace("*", ""), re.M)
        alone = [text] if len(text) == 1 or _plain(text) in by_words else []
        for said in filter(None, (*stated(text), *alone, *(led if len(led) == 1 else ()))):
            said = _LATEX_TEXT.sub(r"\1", said).strip('$" ')
            words = re.sub(r" \([A-Z]\)\.?$", "", said)
            found = _LETTER.match(said)
            named = by_words.get(_plain(said)) or by_words.get(_plain(words))
            # "B cells" may be the words of another choice, but "(B)" is a letter.
            if found and found[1].upper() in letters and not (named and len(said) > len("(B)")):
                return Answer(text=" or ".join(filter(None, (found[1].upper(), found[2]))))
            if named:
                return Answer(text=named)
        return None

    async def judge(self, task: Task, answer: Answer | None) -> Verdict:
        return _verdict(answer is not None and answer.text == task.reference)


class TextTester(UnseenTester):
    """Case, articles, and the punctuation around words do not count."""

    def read(self, task: Task, reply: Reply, previous: Answer | None) -> Answer | None:
        text = readable(reply)
        last_line = unmarked(reply, text, previous).splitlines()[-1:]
        said = next(filter(None, (*stated(text), *last_line)), None)
        return Answer(text=_LATEX_TEXT.sub(r"\1", said).strip()) if said else None

    async def judge(self, task: Task, answer: Answer | None) -> Verdict:
        accepted = map(_plain, task.grading["accepted"])
        return _verdict(answer is not None and _plain(answer.text) in accepted)


def _numbers(text: str) -> list[str]:
    text = re.sub(r"\\[dt]?frac\{(\d+)\}\{(\d+)\}", r"\1/\2", text.replace("\u2212", "-"))
    text = re.sub(r"\{,\}|,\\!|(?<=\d)\\,", ",", text).replace("\\$", "$")
    return [re.sub("[,$€£]", "", number) for number in _NUMBER.findall(text)]


def _value(number: str) -> Fraction:
    above, _, below = re.sub("[,$€£]", "", number).partition("/")
    return Fraction(above) / int(below or 1)


def _plain(text: str) -> str:
    """Signs inside a word stay, since C, C++ and C# are three answers, and -2 is not 2."""
    text = unicodedata.normalize("NFKC", text).casefold().replace("\u2019", "'")
    words = [word.strip("*\"'\u201c\u201d()").rstrip(".,;:!?*\"')") for word in text.split()]
    kept = [word for word in words if word not in ("", "a", "an", "the")]
    if len(words) > 1 and words[-1] == "a":
        kept.append("a")  # As in "vitamin A".
    return " ".join(kept or words) or text.strip()


def _verdict(passed: bool) -> Verdict:
    return Verdict.of((), ["passed" if passed else "failed"])
