"""OpenAI-style conversations: one `{"messages": [...]}` a line, or one message a line."""

from collections.abc import Iterable, Iterator

from vibesim.core.seeds import digest
from vibesim.people.readers import harness
from vibesim.people.readers.fields import identifier, mapping, mappings, string, texts
from vibesim.people.readers.session import NOBODY, Session
from vibesim.people.records import Json


def recognises(record: Json) -> bool:
    return any(_is_message(one) for one in mappings(record.get("messages")) or [record])


def read(records: Iterable[Json]) -> Iterator[Session]:
    loose: list[Json] = []
    for record in records:
        if "messages" in record:
            yield _session(record, mappings(record["messages"]))
        else:
            loose.append(record)
    if loose:
        yield _session({}, loose)


def _is_message(record: Json) -> bool:
    return "role" in record and ("content" in record or "message" in record)


def _session(record: Json, messages: list[Json]) -> Session:
    facts = mapping(record.get("metadata")) | record

    def fact(*names: str) -> str:
        return next(filter(None, (identifier(facts.get(name)) for name in names)), "")

    session = Session(flags_lost=True, project=fact("project", "repo_id"))
    session.user = fact("user_id", "user") or NOBODY
    session.name = fact("session_id", "conversation_id", "id")
    # A log of requests repeats a conversation as it grows, and only its start identifies it.
    start = [one.get("content") for one in messages if one.get("role") in ("user", "assistant")]
    session.id = digest(session.user, session.name, start[:2])
    for name in ("started", "created_at", "created", "timestamp"):
        session.at(facts.get(name))
    session.now = ""
    for message in messages:
        _message(mapping(message.get("message")) | message, session)
    return session


def _message(message: Json, session: Session) -> None:
    role, content = string(message.get("role")), message.get("content")
    session.at(message.get("timestamp"))
    if role == "user":
        results = [block for block in mappings(content) if block.get("type") == "tool_result"]
        for result in results:
            session.tool_returns("\n".join(texts(result.get("content"))))
        if texts(content) or not results:
            session.user_sends("\n".join(texts(content)))
    elif role == "assistant":
        session.agent_says("\n".join(texts(content)))
        calls = [mapping(call.get("function")) for call in mappings(message.get("tool_calls"))]
        calls += mappings([message.get("function_call")])
        calls += [block for block in mappings(content) if block.get("type") == "tool_use"]
        for call in calls:
            session.agent_calls(call.get("name"))
    elif role in ("tool", "function"):
        session.dropped["tool result"] += 1
    elif role in ("system", "developer"):
        session.dropped[harness.DOCUMENT] += 1
    else:
        session.unknown[role] += 1
