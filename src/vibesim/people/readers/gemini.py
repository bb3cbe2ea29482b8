"""Gemini CLI's chats: one document, or lines that update it."""

from collections.abc import Iterable, Iterator

from vibesim.people.readers import harness
from vibesim.people.readers.fields import mapping, mappings, string, texts
from vibesim.people.readers.harness import Reading
from vibesim.people.readers.session import SUBAGENT, Session
from vibesim.people.records import Json

_FILES_FOLLOW = "--- Content from referenced files ---"


def recognises(record: Json) -> bool:
    header = "sessionId" in record and ("projectHash" in record or "startTime" in record)
    # Entire splits a long chat into documents that have only the messages.
    messages = mappings(record.get("messages")) or [record]
    return header or "$set" in record or any(one.get("type") == "gemini" for one in messages)


def read(records: Iterable[Json]) -> Iterator[Session]:
    session = Session()
    header, messages = _replay(records, session)
    session.id = string(header.get("sessionId"))
    session.project = string(header.get("projectHash"))[:12]
    session.at(header.get("startTime"))
    if header.get("kind") == "subagent":
        session.not_human = SUBAGENT
    for message in messages:
        kind, key = string(message.get("type")), string(message.get("id"))
        session.at(message.get("timestamp"))
        if kind == "user":
            _user(message, key, session)
        elif kind == "gemini":
            session.agent_says("".join(message["content"]))
            for tool in message["toolCalls"]:
                session.agent_calls(tool)
        elif kind == "info" and message["content"] == ["Request cancelled."]:
            session.interrupt(key)
        elif kind not in ("info", "error", "warning"):
            session.unknown[kind] += 1
    yield session


def _replay(records: Iterable[Json], session: Session) -> tuple[Json, list[Json]]:
    header: Json = {}
    messages: dict[str | int, Json] = {}

    def put(message: Json) -> None:
        # Tool results are most of a log, and are let go at once.
        messages[string(message.get("id")) or len(messages)] = message | {
            "content": texts(message.get("content")),
            "toolCalls": [call.get("name") for call in mappings(message.get("toolCalls"))],
        }

    for record in records:
        if "$rewindTo" in record:
            if (target := string(record["$rewindTo"])) in messages:
                while target in messages:
                    if messages.popitem()[1].get("type") == "user":
                        session.dropped["rewound prompt"] += 1
        elif {"$set", "sessionId", "messages"} & record.keys():
            update = dict(mapping(record.get("$set", record)))
            if "$set" in record and "messages" in update:
                messages.clear()
            for message in mappings(update.pop("messages", None)):
                put(message)
            header |= update
        else:
            put(record)
    return header, list(messages.values())


def _user(message: Json, key: str, session: Session) -> None:
    shown = texts(message.get("displayContent"))
    text = "".join(shown or message["content"]).partition(_FILES_FOLLOW)[0].strip()
    if harness.is_slash_command(text) or text == "?":
        session.take(Reading("command", text), key)
    elif text == "Please continue.":
        session.dropped[harness.NUDGE] += 1
    elif text.startswith("User steering update:"):
        words = text.partition("<user_input>")[2].partition("</user_input>")[0]
        session.user_sends(words, key)
    else:
        session.user_sends(text, key)
