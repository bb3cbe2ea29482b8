"""Codex's rollouts: one document, bare items, enveloped items, and completed-item events."""

from collections.abc import Iterable, Iterator

from vibesim.people.readers import harness
from vibesim.people.readers.fields import mapping, mappings, string, texts
from vibesim.people.readers.session import SCRIPTED, SUBAGENT, Session
from vibesim.people.records import Json

_ENVELOPES = ("session_meta", "turn_context", "response_item", "event_msg", "compacted")
_QUIET_ITEMS = ("reasoning", "ghost_snapshot", "compaction", "compaction_summary")


def recognises(record: Json) -> bool:
    return (
        (record.get("type") in _ENVELOPES and "payload" in record)
        or {"session", "items"} <= record.keys()
        or {"id", "timestamp", "instructions"} <= record.keys()
        or "record_type" in record
        or (record.get("type") == "message" and "role" in record and "content" in record)
    )


def read(records: Iterable[Json]) -> Iterator[Session]:
    rollout = _Rollout()
    for record in records:
        rollout.record(record)
    rollout.flush()
    yield rollout.session


class _Rollout:
    """A prompt is logged as an item for the model and, in most versions, as a cleaner event."""

    def __init__(self) -> None:
        self.session = Session()
        self._items: list[str] = []
        """The user's items since the agent last acted, which an event may yet replace."""
        self._events: list[str] = []
        self._has_events = False
        self._last_said = ""

    def record(self, record: Json) -> None:
        kind, payload = string(record.get("type")), mapping(record.get("payload"))
        if "items" in record:
            self._header(mapping(record.get("session")))
            for item in mappings(record["items"]):
                self._item(item)
            return
        self.session.at(record.get("timestamp"))
        if kind == "session_meta":
            self._header(payload)
        elif kind == "event_msg":
            self._event(payload)
        elif kind == "response_item":
            self._item(payload)
        elif kind in _ENVELOPES or "record_type" in record:
            return
        elif not kind and "id" in record:
            self._header(record)
        else:
            self._item(record)

    def flush(self) -> None:
        for text in self._items:
            if self._has_events and harness.read_message(text).kind == "words":
                self.session.dropped[harness.DOCUMENT] += 1
            else:
                self.session.user_sends(text)
        self._items, self._events = [], []

    def _header(self, header: Json) -> None:
        # A fork repeats its parent's header after its own.
        if self.session.id:
            if (parent := string(header.get("id"))) != self.session.id:
                self.session.forked_from = self.session.forked_from or parent
            return
        self.session.id = string(header.get("id"))
        self.session.forked_from = string(header.get("forked_from_id"))
        self.session.at(header.get("timestamp"))
        self.session.works_in(header.get("cwd"))
        source = header.get("source")
        if "subagent" in mapping(source) or "internal" in mapping(source):
            self.session.not_human = SUBAGENT
        elif source in ("exec", "mcp") or header.get("originator") == "codex_exec":
            self.session.not_human = SCRIPTED

    def _event(self, event: Json) -> None:
        kind, item = event.get("type"), mapping(event.get("item"))
        if kind == "user_message":
            self._typed(string(event.get("message")))
        elif kind == "item_completed" and item.get("type") == "UserMessage":
            self._typed("\n".join(texts(item.get("content"))))
        elif kind == "agent_message":
            self._said(string(event.get("message")))
        elif kind == "item_completed" and item.get("type") == "AgentMessage":
            self._said("\n".join(texts(item.get("content"))))
        elif kind == "turn_aborted" and event.get("reason", "interrupted") == "interrupted":
            self.flush()
            self.session.interrupt()

    def _typed(self, text: str) -> None:
        reading = harness.read_message(text)
        if text in self._events:
            return
        self._items = [item for item in self._items if harness.read_message(item) != reading]
        # From here on, an item with no event is the harness's.
        self._has_events = True
        self._events.append(text)
        self._last_said = ""
        if text == "Implement the plan.":
            self.session.take(harness.Reading("answer", text))
        else:
            self.session.user_sends(text)

    def _said(self, text: str) -> None:
        self.flush()
        if text != self._last_said:
            self.session.agent_says(text)
        self._last_said = text

    def _item(self, item: Json) -> None:
        kind = string(item.get("type")) or ("message" if "role" in item else "")
        if kind == "message" and item.get("role") == "user":
            self._user_item(texts(item.get("content")))
        elif kind == "message":
            if item.get("role") == "assistant":
                self._said("\n".join(texts(item.get("content"))))
        elif kind.endswith("_call"):
            self.flush()
            self.session.agent_calls(item.get("name") or kind.removesuffix("_call"))
        elif not kind.endswith("_output") and kind not in _QUIET_ITEMS:
            self.session.unknown[kind] += 1

    def _user_item(self, blocks: list[str]) -> None:
        typed = []
        for block in blocks:
            if block.startswith("<turn_aborted>"):
                self.flush()
                self.session.interrupt()
            elif (reading := harness.read_message(block)).kind == "dropped":
                self.session.take(reading)
            elif not block.startswith(("<image", "</image>")):
                typed.append(block)
        text = "\n".join(typed)
        if typed and harness.read_message(text) not in map(harness.read_message, self._events):
            self._items.append(text)
            self._last_said = ""
