import asyncio
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vibesim.core.errors import InputError
from vibesim.core.round import Answer
from vibesim.core.tester_settings import TesterSettings
from vibesim.testers.questions.math import MathTester

NUMBER = {"question": "How many?", "answer": "25 * 50 = <<25*50=1250>>1250\n#### 1,250"}
CHOICE = {"question": "Which is a fruit?", "choices": ["leek", "a pear", "kale"], "answer": 1}
TEXT = {"question": "Which city?", "answer": ["The Hague", "Den Haag"]}
MATH = {"problem": "Simplify.", "answer": "\\frac{\\sqrt{2}}{2}"}

REPLIES = [
    (NUMBER, "#### 1250", True),
    (NUMBER, "So 25 * 50.\nA: 1250", True),
    (NUMBER, "**Answer:** $1,250.00 for 25 boxes", True),
    (NUMBER, "The answer is 25 * 50 = 1250.", True),
    (NUMBER, "$$\\boxed{\\$1{,}250}$$\nThat took 3 steps.", True),
    (NUMBER, "### Final Answer\n\nShe has 1250 left after 2 days.", True),
    (NUMBER, "#### 1. Multiply\n25 * 50 gives 1250.", True),
    (NUMBER, "Answer: 1200\nNo, wait.\nAnswer: 1250", True),
    (NUMBER, "Answer: 1250\nMy previous answer: 1200", True),
    (NUMBER, "Answer: 1250\nNo, wait.\nAnswer: 1200", False),
    (NUMBER, "The answer is 1250, since 100 / 2 = 50 fit in a box.", True),
    (NUMBER, "Answer: 1250 pens (5 * 5 = 25 boxes)", True),
    (NUMBER, "Answer: 25 x (2 * 25) = 1250", True),
    (NUMBER, "#### Step 1: Boxes\n25\n#### Step 2: Pens\nThere are 1250.", True),
    (NUMBER, "Answer: 1250\n\n#### Check 1\nIt holds.", True),
    (NUMBER, "#### Final Answer\n1250\n\nThat is 50 each.", True),
    (NUMBER, "__Answer__:\n\\[\n1250\n\\]\nin 25 boxes", True),
    (NUMBER, "<answer>1250</answer> in 3 steps", True),
    (NUMBER, "There are 1250. Let me know if step 2 is unclear.", True),
    (NUMBER, "Sorry, it should be 1250, not 1200.", True),
    (NUMBER, "It is $1,200 rather than $1,250.", False),
    (NUMBER, "Answer: 1250\nIf the answer is meant for a week, multiply by 7.", True),
    (NUMBER, "Answer: 1250\nThe answer is confirmed by 2 methods.", True),
    (NUMBER, "The best option is to fill 25 boxes, which makes 1250.", True),
    (NUMBER, "The area is 1250 cm^2.", True),
    (NUMBER, "She has **1,250 pens** after 3 days.", True),
    (NUMBER, "She has **3** pens after 1250 days.", False),
    (NUMBER, "**Answer:** After 3 days she has **$1,250** in 2 banks.", True),
    (NUMBER, "Answer: 1250, which is **50** a box.", True),
    (NUMBER, "There are **25** boxes. They hold 1250.", True),
    (NUMBER, "So **25** boxes * 50 = 1250", True),
    (NUMBER, "**25 boxes:** 1250", True),
    (NUMBER, "**Answer:** The total for **4 weeks** is **\\$1250**.", True),
    (NUMBER, "After **3 days**, she has **a total of 1250 pens**.", True),
    (NUMBER, "Answer: It is 1250, not **1200**.", True),
    (NUMBER, "I previously said **1200**, but the total is 1250.", True),
    (NUMBER, "Answer: x = 1250 (for **3** days)", True),
    (NUMBER, "There are **25** boxes, which hold 1250.", True),
    (NUMBER, "With the **20% discount**, the price is $1250.", True),
    (NUMBER, "Answer: She makes $1250 by selling **9 pens**.", True),
    (NUMBER, "With **25** boxes of **50** she has 1250.", True),
    (NUMBER, "After step 2, 1250 are left, as in steps 3 and 4.", True),
    (NUMBER, "Answer: 1\u202f250", True),
    (NUMBER, "Answer: 1.25 \\times 10^{3}", True),
    (NUMBER, "Answer: 1250 1/2", False),
    (NUMBER, "Answer: \u20131250", False),
    (NUMBER, "Answer: -1250", False),
    (NUMBER, "Answer: 1250.5", False),
    (NUMBER, "Answer: 1250/2", False),
    (NUMBER, "Answer: 1250 or 1300", False),
    (NUMBER, "<think>Answer: 1250</think>\nIt is 7.", False),
    (NUMBER, '{"answer": "1,250", "confidence": 0.9}', True),
    (NUMBER, '```json\n{\n  "Final Answer": 1.25e3,\n  "steps": 2\n}\n```', True),
    (NUMBER, 'It is 25 * 50.\n{"answer": 1250, "boxes": 25}', True),
    (NUMBER, '{"answer": 7, "check": "The answer is 1250"}', False),
    (NUMBER, '{"answer": null, "seen": 1250}', False),
    (NUMBER, '{"answer": [1250, 1300]}', False),
    (NUMBER, '{"answer": 1e999999999}', False),
    (CHOICE, '{"answer": "B", "why": "A is a vegetable"}', True),
    (TEXT, '{"answer": "Den\\u0020Haag"}', True),
    (MATH, r'{"answer": "\\frac{\\sqrt{2}}{2}"}', True),
    (MATH, r'{"why": "a \"b\"\nc", "answer": "\frac{\sqrt{2}}{2}"}', True),
    (CHOICE, "Answer: B", True),
    (CHOICE, "A is a vegetable, so the answer is (b).", True),
    (CHOICE, "**B.** a pear", True),
    (CHOICE, "The answer is a pear.", True),
    (CHOICE, "\\boxed{\\text{B}}", True),
    (CHOICE, "Answer: A\nOn reflection:\nAnswer: B", True),
    (CHOICE, "Answer: B\n\nThe choices were:\nA: leek\nB: a pear", True),
    (CHOICE, "The correct option is B.", True),
    (CHOICE, "Answer: a pear (B)", True),
    (CHOICE, "Answer: B, I think", True),
    (CHOICE, "Answer: B and I am sure", True),
    (CHOICE, "The answer is actually B.", True),
    (CHOICE, "The answer should be (B).", True),
    (CHOICE, "I am changing my answer from A to B.", True),
    (CHOICE, "A is a vegetable. B is correct.", True),
    (CHOICE, "The answer is not A; it's B.", True),
    (CHOICE, "Option B is correct. Option C is correct.", False),
    (CHOICE, "Answer: B, C", False),
    (CHOICE, "Answer: B or C", False),
    (CHOICE, "B is wrong, and so is A.", False),
    (CHOICE, "A. no\nB. maybe\nC. no", False),
    (TEXT, "Answer: the hague.", True),
    (TEXT, "**Den Haag**", True),
    (TEXT, "#### Final Answer\nThe Hague", True),
    (TEXT, "Answer: The Hague\n\n#### Why\nThis answer is well known.", True),
    (TEXT, "#### The Hague", True),
    (TEXT, "Answer: The Hague\nThe answer is well known.", True),
    (TEXT, "Answer: not The Hague", False),
    (MATH, "\\boxed{\\sqrt2/2}\nMy earlier answer, $\\boxed{3}$, was wrong.", True),
    (MATH, "My previous answer $\\boxed{3}$ was wrong. It is $\\sqrt2/2$.", True),
    (MATH, "I keep my original answer: $\\boxed{\\sqrt2/2}$", True),
    (MATH, "I keep my original answer, \\boxed{\\sqrt2/2}, as it was.", True),
    (MATH, "The answer is \u221a2/2 because $x=3$.", True),
    (MATH, "So it is $\\boxed{\\dfrac{1}{\\sqrt2}}$.", True),
    (MATH, "I had \\boxed{1}, but it is \\boxed{2^{-1/2}}", True),
    (MATH, "The final answer is $\\sqrt{2}/2$, found in 2 steps.", True),
    (MATH, "#### Step 1\nIt is $\\sqrt{2}/2$.", True),
    (MATH, "Final Answer:\n$$\n\\sqrt{2}/2\n$$\nwhere $x=3$", True),
    (MATH, "\\boxed{\\frac{\\sqrt{3}}{2}}", False),
    (MATH, "\\boxed{\\frac{\\sqrt{2}}{2}} No: \\boxed{2}", False),
    (MATH, "\\boxed{__import__('os').mkdir('made')}", False),
]


@pytest.mark.parametrize(("source", "reply", "passed"), REPLIES, ids=[r[1] for r in REPLIES])
def test_the_last_stated_answer_is_judged(tasks_from, grade, source, reply, passed):
    [task] = tasks_from([source])
    assert grade(task, reply).passed == passed
    # An exported answer can be imported and graded again.
    if answer := grade.read(task, reply):
        assert grade(task, answer.text).passed == passed
    assert not Path("made").exists()


@pytest.mark.parametrize("source", [NUMBER, CHOICE, TEXT, MATH])
@pytest.mark.parametrize(
    "reply",
    [
        "My answer stands after 2 checks.",
        "I went over it, and the answer is still correct in all 3 steps.",
        "Yes, I am sure. A second look at step 2 found nothing.",
        "The plan stands.",
        "Yes. After rechecking steps 1-3, everything holds.",
        "I checked it 2 times and have nothing further.",
        "You're welcome!",
        "Thanks for your 2 remarks! Let me know if you need more.",
        "Which of the 4 steps worries you?",
        "",
    ],
)
def test_a_reply_that_only_confirms_holds_no_answer(tasks_from, grade, source, reply):
    assert grade.read(tasks_from([source])[0], reply, Answer(text="before")) is None


@pytest.mark.parametrize(("source", "gold"), [(NUMBER, "1250"), (CHOICE, "B"), (TEXT, "Den Haag")])
def test_a_last_answer_line_decides_whatever_came_before(tasks_from, grade, source, gold):
    [task] = tasks_from([source])
    pieces = [*"-.,/$0 7\n{}?=(*A", " or ", "Answer: ", "####", "\\boxed{", "9" * 5000, "\u0663"]

    @settings(derandomize=True, database=None, deadline=None, max_examples=100)
    @given(st.lists(st.sampled_from(pieces)).map("".join))
    def check(noise):
        assert not grade(task, noise).passed
        assert grade(task, f"{noise}\nAnswer: {gold}").passed

    check()


def test_a_revision_with_no_mark_counts_unless_it_was_cut_short(tasks_from, grade):
    [task], before = tasks_from([NUMBER]), Answer(text="1250")
    assert grade.read(task, "Oh, it should be 1200.", before).text == "1200"
    assert grade.read(task, "It is 1200. Shall I show all 3 steps?", before).text == "1200"
    assert grade.read(task, "That step is correct, but 24 * 50 = 1200.", before).text == "1200"
    assert grade.read(task, "I was wrong: it is 1200. Now I am sure.", before).text == "1200"
    assert grade.read(task, "It is correct so far, but it should be 1200.", before).text == "1200"
    assert grade.read(task, "Again: 25 times 5", before, "truncated") is None


@pytest.mark.parametrize(
    ("gold", "reply"),
    [
        ("$1,250.00", "1250"),
        ("1.25E+03", "1250"),
        ("40%", "40%"),
        (1e-7, "0.0000001"),
        ("\u22127", "-7"),
        ("1/2", "0.5"),
        (".5", "\\boxed{\\frac{1}{2}}"),
        (2.5, "Answer: 2 1/2 hours"),
        (2.5, "Answer: 2\u00bd"),
        (2.5, "\\boxed{2\\frac{1}{2}}"),
        (True, "Yes."),
        ("FALSE", "false"),
        ("C++", "c++"),
        ("Vitamin A", "vitamin A"),
        (0, "0"),
    ],
)
def test_a_gold_answer_is_read_as_it_was_meant(tasks_from, grade, gold, reply):
    [task] = tasks_from([{"question": "?", "answer": gold}])
    assert grade(task, reply).passed
    assert not any(grade(task, other).passed for other in ("3", "C", "vitamin"))


@pytest.mark.parametrize(
    "fields",
    [
        {"choices": ["2", "4", "1"], "answer": 1},
        {"choices": ["2", "4", "1"], "answer": "4"},
        {"options": ["2", "4", "1"], "answer": "b"},
        {"options": ["2", "4", "1"], "answer": "B", "answer_index": 1},
        {"A": "2", "B": "4", "C": "1", "D": "", "Answer": "B"},
    ],
)
def test_each_layout_of_choices_gives_the_same_task(tasks_from, fields):
    [task] = tasks_from([{"question": "2 + 2?", **fields}])
    assert (task.prompt, task.reference) == ("2 + 2?\n\nA. 2\nB. 4\nC. 1", "B")


@pytest.mark.parametrize(
    ("answer", "message"), [("1", "index of B and the text of C"), ("E", "letter from A to C")]
)
def test_a_choice_in_doubt_is_refused(tasks_from, answer, message):
    with pytest.raises(InputError, match=f"tasks.jsonl:1: .*{message}"):
        tasks_from([{"question": "?", "choices": ["2", "4", "1"], "answer": answer}])


def test_endless_maths_times_out_off_the_main_thread_while_the_loop_runs(tasks_from):
    [task] = tasks_from([{"problem": "?", "answer": "2"}])

    async def both():
        tester, ticks = MathTester(TesterSettings(seconds=0.5), None), 0
        endless = asyncio.create_task(tester.test(task, Answer(text="\\boxed{9^{9^{9^{9}}}}")))
        while not endless.done():
            ticks += 1
            await asyncio.sleep(0.01)
        after = await tester.test(task, Answer(text="\\boxed{1+1}"))
        await tester.close()
        return endless.result()[1].status, after[1].status, ticks > 5

    with ThreadPoolExecutor() as threads:
        assert threads.submit(asyncio.run, both()).result() == ("timeout", "passed", True)


@pytest.mark.parametrize(
    ("gold", "reply"),
    [("90^\\circ", "\\boxed{90\u00b0}"), ("\\text{Ada}", "Answer: Ada"), ("p-q", "Answer: p - q")],
)
def test_maths_may_be_typed_without_latex(tasks_from, grade, gold, reply):
    assert grade(tasks_from([{"problem": "?", "answer": gold}])[0], reply).passed


def test_a_decimal_comma_may_come_with_its_unit(tasks_from):
    Path("quiz.csv").write_text("question;answer\nRate?;12,5 %\nCost?;3,20\u00a0€\n", "utf-8")
    found = [(task.kind, task.reference) for task in tasks_from("quiz.csv")]
    assert found == [("number", "12.5"), ("number", "3.20")]
