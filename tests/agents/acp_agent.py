"""An agent on the official SDK. It keeps its session in its home, and replies with all of it."""

import asyncio
import json
import sys
from pathlib import Path

import acp
from acp import schema

MODE = sys.argv[1]


class Agent:
    def on_connect(self, client):
        self.client = client
        self.cancelled = asyncio.Event()

    async def initialize(self, protocol_version, **_):
        return acp.InitializeResponse(
            protocol_version=protocol_version,
            agent_capabilities=schema.AgentCapabilities(load_session=True),
            agent_info=schema.Implementation(name="diarist", version="1.2.3"),
        )

    async def new_session(self, cwd, **_):
        self.file, self.diary = Path.home() / cwd.replace("/", "-"), []
        return acp.NewSessionResponse(session_id="s1")

    async def load_session(self, cwd, session_id, **_):
        self.file = Path.home() / cwd.replace("/", "-")
        self.diary = json.loads(self.file.read_text())
        await self.say("played back from the session's history")
        return acp.LoadSessionResponse()

    async def update(self, update):
        await self.client.session_update(session_id="s1", update=update)

    async def say(self, text):
        block = schema.TextContentBlock(type="text", text=text)
        await self.update(
            schema.AgentMessageChunk(session_update="agent_message_chunk", content=block)
        )

    def note(self, entry):
        self.diary.append(entry)
        self.file.write_text(json.dumps(self.diary))

    async def prompt(self, prompt, **_):
        self.note(prompt[0].text)
        if MODE == "edits":
            await self.edit()
        if self.cancelled.is_set():
            self.note("cancelled")
            return acp.PromptResponse(stop_reason="cancelled")
        await self.say(json.dumps(self.diary))
        cost = schema.Cost(amount=0.5 * len(self.diary), currency="USD")
        await self.update(
            schema.UsageUpdate(session_update="usage_update", used=1, size=9, cost=cost)
        )
        return acp.PromptResponse(stop_reason="end_turn")

    async def edit(self):
        options = [
            schema.PermissionOption(option_id=kind, name=kind, kind=kind)
            for kind in ("reject_once", "allow_once")
        ]
        call = schema.ToolCallUpdate(tool_call_id="t")
        asked = await self.client.request_permission(
            session_id="s1", tool_call=call, options=options
        )
        assert asked.outcome.option_id == "allow_once"
        breaks = self.diary[-1] == "turn 2"
        if len(self.diary) <= 2:
            Path("solution.py").write_text(f"def double(n):\n    return n * {3 if breaks else 2}\n")
        await self.update(
            schema.ToolCallStart(
                session_update="tool_call", tool_call_id="t", title="t", kind="edit"
            )
        )
        if breaks:
            await self.cancelled.wait()

    async def cancel(self, **_):
        self.cancelled.set()


if __name__ == "__main__":
    asyncio.run(acp.run_agent(Agent()))
