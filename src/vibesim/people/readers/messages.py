"""OpenAI-style conversations: one `{"messages": [...]}` a line, or one message a line."""

from collections.abc import Iterable, Iterator

from vibesim.core.seeds import digest
from vibesim.people.readers import harness
from vibesim.people.readers.fields import identifier, mapping, mappings, string, texts
from vibesim.people.readers.session import REPLAYED, Session
from vibesim.people.records import Json

_MOST_WAITING = 1000


def recognises(record: Json) -> bool:
    return any(_is_message(one) for one in mappings(record.get("messages")) or [record])


def read(records: Iterable[Json]) -> Iterator[Session]:
    loose: list[Json] = []
    # A log of requests repeats a conversation as it grows, so each waits for a longer one.
    waiting: dict[str, Session] = {}
    for record in records:
        if "messages" not in record:
            loose.append(record)
            continue
        session, histories = _session(record, mappings(record["messages"]))
        for history in histories[:-1]:
            if shorter := waiting.pop(history, None):
                session.dropped[REPLAYED] += len(shorter.actions) + shorter.dropped[REPLAYED]
        if twin := waiting.pop(histories[-1], None):
            yield twin
        waiting[histories[-1]] = session
        if len(waiting) > _MOST_WAITING:
            yield waiting.pop(next(iter(waiting)))
    yield from waiting.values()
    if loose:
        yield _session({}, loose)[0]


def _is_message(record: Json) -> bool:
    return "role" in record and ("content" in record or "message" in record)


def _session(record: Json, messages: list[Json]) -> tuple[Session, list[str]]:
    """The session, and a digest of each of its beginnings, from none of it to all."""
    facts = mapping(record.get("metadata")) | record

    def fact(*names: str) -> str:
        return next(filter(None, (identifier(facts.get(name)) for name in names)), "")

    session = Session(flags_lost=True, project=fact("project", "repo_id"))
    session.user = fact("user_id", "user") or None
    session.name = fact("session_id", "conversation_id", "id")
    for name in ("started", "created_at", "created", "timestamp"):
        session.at(facts.get(name))
    session.now = ""
    # A bare id may be a request's, and a bare time too, so neither says that two rows differ.
    histories = [digest(session.user, fact("session_id", "conversation_id"))]
    for message in messages:
        _message(mapping(message.get("message")) | message, session)
        histories.append(digest(histories[-1], message))
    session.id = digest(histories[-1], session.name, session.started)
    return session, histories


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
