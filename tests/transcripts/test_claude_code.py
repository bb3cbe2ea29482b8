import pytest
from invented_logs import REJECTED, acts, agent, claude, queued, read, result, save, story, user

OPENING = user("Write a timer."), agent("Working.", "Read", "Edit")
MARKER = user([{"type": "text", "text": "[Request interrupted by user for tool use]"}])
SAID = REJECTED + " To tell you how to proceed, the user said:\n"


def after_opening(*records):
    return acts(save("log.jsonl", claude(*OPENING, *records)))[1:]


@pytest.mark.parametrize(
    "record",
    [
        result("3 files", error=False),
        result(REJECTED, error=False),
        user("Review the diff in three steps.", isMeta=True),
        user("So far we built a timer.", isCompactSummary=True),
        user("This session is being continued from a previous conversation. Timers."),
        user("Find all timers.", isSidechain=True),
        user('<teammate-message teammate_id="a">Ready.</teammate-message>'),
        user("Another Claude session sent a message: ready"),
        user("<local-command-stdout>Bye</local-command-stdout>"),
        user("<bash-stdout>a</bash-stdout><bash-stderr></bash-stderr>"),
        user("Implement the following plan:\n\n# Timer"),
        user("# Timer", planContent="# Timer"),
        user("<task-notification>done</task-notification>\nRead its output."),
        user("The build ended.", origin={"kind": "task-notification"}),
        user("Check the build.", turnOrigin="scheduled"),
        user("Check the build.", promptSource="system"),
        user("Check the build.", entrypoint="sdk-cli"),
        user("<system-reminder>Keep a list.</system-reminder>"),
        user("Stop hook feedback:\nlint failed"),
        user("Tool loaded."),
        user("<next-years-notice>Hello</next-years-notice>"),
        user([{"type": "image"}]),
        queued("enqueue", '{"task_id":"b1","description":"build"}'),
    ],
)
def test_what_nobody_typed_is_dropped_and_counted(record):
    turns, tally = read(save("log.jsonl", claude(*OPENING, record)))
    assert [turn.kind for turn in turns] == ["opener"]
    assert tally.dropped.total() == 1


@pytest.mark.parametrize(
    "text",
    [
        "y",
        "/etc/hosts is wrong",
        "<div>Why is this red?</div>",
        "a\u2028b",
        "word " * 50_000 + "end",
    ],
    ids=lambda text: text[:10],
)
def test_a_genuine_prompt_is_kept_whole(text):
    assert after_opening(user(text)) == [("prompt", text)]


@pytest.mark.parametrize(
    "content",
    [
        "<system_instruction>You run in an app.</system_instruction>\n\nMake it beep.",
        "Make it beep.\n<system-reminder>Keep a list.</system-reminder>",
        [{"text": "<ide_opened_file>timer.py</ide_opened_file>"}, {"text": "Make it beep."}],
        [{"type": "tool_result", "content": "ok"}, {"type": "text", "text": "Make it beep."}],
    ],
)
def test_words_are_taken_out_of_their_wrapping(content):
    assert after_opening(user(content)) == [("prompt", "Make it beep.")]


def test_a_rejection_and_its_marker_are_one_interrupt():
    assert after_opening(result(REJECTED), result(REJECTED), MARKER) == [("interrupt", "")]


def test_interrupts_with_work_between_them_are_two():
    assert after_opening(MARKER, agent("Resuming."), MARKER) == [("interrupt", "")] * 2


def test_words_given_with_a_rejection_are_a_prompt():
    note = "\n\nNote: The user's next message may hold a correction."
    assert after_opening(result(SAID + "Use seconds." + note), MARKER) == [
        ("prompt", "Use seconds.")
    ]
    assert after_opening(result(REJECTED, userFeedback="No.")) == [("prompt", "No.")]


def test_leaving_a_plan_is_an_interrupt_only_if_words_follow():
    leave = agent("", "ExitPlanMode"), result(REJECTED), MARKER
    assert after_opening(*leave) == []
    assert after_opening(*leave, user("Implement the following plan:\nBeep"), agent("Ok")) == []
    assert after_opening(*leave, user("Too long.")) == [("interrupt", ""), ("prompt", "Too long.")]


def test_commands_and_answers_have_kinds_of_their_own():
    assert after_opening(
        user("<command-name>/model</command-name><command-args>small</command-args>"),
        user("<bash-input>ls</bash-input>"),
        user("Run the tests", promptSource="suggestion_accepted"),
        result('User has answered your questions: "Which tone?"="Low". Go on.', error=False),
        result(SAID + "The user wants to clarify these questions."),
    ) == [
        ("command", "/model small"),
        ("command", "!ls"),
        ("answer", "Run the tests"),
        ("answer", "Low"),
        ("answer", "Asked to discuss the questions."),
    ]


@pytest.mark.parametrize(
    "delivery",
    [
        [queued("remove")],
        [queued("dequeue"), user("Louder.")],
        [{"type": "attachment", "attachment": {"type": "queued_command", "prompt": "Louder."}}],
    ],
)
def test_a_queued_prompt_counts_once_where_it_was_typed(delivery):
    records = claude(*OPENING, queued("enqueue", "Louder."), agent("Later.", "Bash"), *delivery)
    _, turn = read(save("log.jsonl", records))[0]
    assert (turn.text, turn.agent_said, turn.steps) == ("Louder.", "Working.", 2)


def test_queued_prompts_delivered_together_are_not_a_third():
    records = queued("enqueue", "Louder."), queued("enqueue", "Red."), user("Louder.\nRed.")
    assert after_opening(*records) == [("prompt", "Louder."), ("prompt", "Red.")]


def test_a_queued_prompt_that_was_taken_back_is_no_turn():
    records = queued("enqueue", "Louder."), queued("popAll", "Louder."), user("Softer.")
    _, turn = read(save("log.jsonl", claude(*OPENING, *records)))[0]
    assert (turn.text, turn.tools) == ("Softer.", ("Read", "Edit"))


def test_a_queued_prompt_that_a_schedule_sent_is_no_turn():
    assert after_opening(queued("enqueue", "Check CI."), user("Check CI.", isMeta=True)) == []


@pytest.mark.parametrize(("operation", "times"), [("dequeue", 1), ("remove", 2)])
def test_later_words_are_a_delivery_unless_the_queued_ones_were_absorbed(operation, times):
    later = agent("Ok."), user("Red."), agent("Ok."), user("Louder.")
    found = after_opening(queued("enqueue", "Louder."), queued(operation), *later)
    assert found.count(("prompt", "Louder.")) == times


def test_the_same_words_count_again_only_after_a_reply():
    records = user("yes"), user("yes"), agent("More?"), user("yes")
    assert after_opening(*records) == [("prompt", "yes")] * 2


def test_a_turn_holds_what_the_agent_did_since_the_last():
    notice = {"type": "assistant", "message": {"model": "<synthetic>", "content": "API error"}}
    records = claude(*OPENING, agent("Done."), notice, user("a"), agent("", "Bash"), user("b"))
    turns = read(save("log.jsonl", records))[0]
    assert [(turn.index, turn.agent_said, turn.tools, turn.steps) for turn in turns] == [
        (0, "", (), 0),
        (1, "Working.\n\nDone.", ("Read", "Edit"), 2),
        (2, "Working.\n\nDone.", ("Bash",), 1),
    ]
    assert {(t.session, t.project, t.started) for t in turns} == {
        ("log.jsonl", "kitchen", "2026-03-01T10:00:00Z")
    }


@pytest.mark.parametrize(
    ("flag", "reason"),
    [({"entrypoint": "sdk-cli"}, "scripted session"), ({"isSidechain": True}, "subagent session")],
)
def test_a_session_that_no_person_drove_is_dropped_whole(flag, reason):
    turns, tally = read(save("log.jsonl", [record | flag for record in story()]))
    assert (turns, tally.empty) == ([], {"log.jsonl": reason})


def test_a_fork_keeps_only_its_own_turns_and_starts_with_them():
    replayed = [record | {"sessionId": "s2"} for record in story()]
    save("logs/a-fork.jsonl", replayed + claude(agent("Ok."), user("Blink."), session="s2", day=5))
    save("logs/b-parent.jsonl", story())
    assert [(t.session, t.kind, t.text, t.started[:10]) for t in read("logs")[0]] == [
        ("b-parent.jsonl", "opener", "Write a timer.", "2026-03-01"),
        ("b-parent.jsonl", "prompt", "Make it beep.", "2026-03-01"),
        ("a-fork.jsonl", "prompt", "Blink.", "2026-03-05"),
    ]


def test_records_written_twice_add_no_turn_and_no_step():
    first, second, third = story()
    turns = read(save("log.jsonl", [first, second, first, second, third, third]))[0]
    assert [turn.steps for turn in turns] == [0, 1]


def test_a_new_record_type_is_counted():
    _, tally = read(save("log.jsonl", [*story(), {"type": "hologram"}]))
    assert tally.unknown == {"Claude Code: hologram": 1}
