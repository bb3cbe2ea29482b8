"""A scripted model for real agents, in OpenAI's two APIs, Anthropic's and Gemini's.

It is no model: a message that holds TURN-n gets one shell command, `commands[n]`, and then one
sentence. What is on trial is the agent's wiring. Every call counts as 100 tokens in and 10 out.
"""

import json
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

TOKENS_IN, TOKENS_OUT = 100, 10
SHELLS = {
    "bash": "command",
    "Bash": "command",
    "run_shell_command": "command",
    "shell_command": "command",
    "exec_command": "cmd",
}


class ModelServer(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self, commands, edits):
        """`edits[n]` is the reply to an agent that has no tools and reads files out of text."""
        super().__init__(("127.0.0.1", 0), Handler)
        self.commands, self.edits = commands, edits
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.heard = []
        """For each call, the turns that its request mentions."""
        self.broken = False
        self.banned, self.ghosts = None, 0
        """Text that no request should hold, and how many did."""
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def decide(self, body):
        """The text to say, and the tool call to make, if any."""
        sent = json.dumps(body)
        turns = sorted({int(n) for n in re.findall(r"TURN-(\d)", sent)})
        self.heard.append(turns)
        self.ghosts += bool(self.banned and self.banned in sent)
        turn = max(turns, default=0)
        tools = re.findall(r'"name": "(\w+)"', json.dumps(body.get("tools", [])))
        shell = next((name for name in SHELLS if name in tools), None)
        if shell is None:
            return (self.edits.get(turn, "OK") if "listing" in sent else "A title"), None
        if f"RAN-{turn}" not in sent:
            command = f"{self.commands[turn]}\necho RAN-$(({turn}))"
        elif "COMPLETE_TASK_AND_SUBMIT" in sent:
            command = "echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT"
        else:
            return f"Finished part {turn}.", None
        text = f"Finished part {turn}." if command.startswith("echo COMPLETE") else "On it."
        return text, (f"call_{len(self.heard)}", shell, {SHELLS[shell]: command})

    def handle_error(self, request, address):
        """An agent that is stopped leaves its connections half open."""


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        path = self.path.partition("?")[0]
        speak = next((speak for end, speak in APIS.items() if path.endswith(end)), None)
        if speak is None:
            return self.send(404, "application/json", "{}")
        if self.server.broken:
            error = {"type": "authentication_error", "code": 401, "message": "The key is wrong."}
            return self.send(401, "application/json", json.dumps({"type": "error", "error": error}))
        text, call = self.server.decide(body)
        whole, events = speak(body, text, call, f"id_{time.time_ns()}")
        if not (body.get("stream") or "stream" in path):
            return self.send(200, "application/json", json.dumps(whole))
        lines = "".join(
            (f"event: {event['type']}\n" if "type" in event else "")
            + f"data: {json.dumps(event)}\n\n"
            for event in events
        )
        return self.send(200, "text/event-stream", lines + "data: [DONE]\n\n" * (speak is chat))

    def do_GET(self):
        self.send(404, "application/json", "{}")

    def send(self, status, kind, text):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


def chat(body, text, call, name):
    message = {"role": "assistant", "content": text}
    if call:
        function = {"name": call[1], "arguments": json.dumps(call[2])}
        message["tool_calls"] = [
            {"index": 0, "id": call[0], "type": "function", "function": function}
        ]
    usage = {
        "prompt_tokens": TOKENS_IN,
        "completion_tokens": TOKENS_OUT,
        "total_tokens": TOKENS_IN + TOKENS_OUT,
    }
    head = {"id": name, "created": 0, "model": body["model"]}
    end = {"index": 0, "finish_reason": "tool_calls" if call else "stop"}
    chunk = {**head, "object": "chat.completion.chunk"}
    whole = {**head, "object": "chat.completion", "choices": [{**end, "message": message}]}
    return {**whole, "usage": usage}, [
        {**chunk, "choices": [{"index": 0, "delta": message}]},
        {**chunk, "choices": [{**end, "delta": {}}], "usage": usage},
    ]


def responses(body, text, call, name):
    content = [{"type": "output_text", "text": text, "annotations": []}]
    items = [{"type": "message", "id": name, "role": "assistant", "content": content}]
    if call:
        made = {"call_id": call[0], "name": call[1], "arguments": json.dumps(call[2])}
        items.append({"type": "function_call", "id": f"fc_{name}", **made})
    usage = {
        "input_tokens": TOKENS_IN,
        "output_tokens": TOKENS_OUT,
        "total_tokens": TOKENS_IN + TOKENS_OUT,
    }
    whole = {"id": name, "status": "completed", "output": items, "usage": usage}
    return whole, [
        {"type": "response.created", "response": {"id": name}},
        *({"type": "response.output_item.done", "item": item} for item in items),
        {"type": "response.completed", "response": whole},
    ]


def messages(body, text, call, name):
    blocks = [({"type": "text", "text": ""}, {"type": "text_delta", "text": text})]
    content = [{"type": "text", "text": text}]
    if call:
        use = {"type": "tool_use", "id": call[0], "name": call[1]}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call[2])}
        blocks.append(({**use, "input": {}}, delta))
        content.append({**use, "input": call[2]})
    usage = {"input_tokens": TOKENS_IN, "output_tokens": TOKENS_OUT}
    head = {"id": name, "type": "message", "role": "assistant", "model": body["model"]}
    end = {"stop_reason": "tool_use" if call else "end_turn"}
    events = [{"type": "message_start", "message": {**head, "content": [], "usage": usage}}]
    for index, (block, delta) in enumerate(blocks):
        events += [
            {"type": "content_block_start", "index": index, "content_block": block},
            {"type": "content_block_delta", "index": index, "delta": delta},
            {"type": "content_block_stop", "index": index},
        ]
    events += [{"type": "message_delta", "delta": end, "usage": usage}, {"type": "message_stop"}]
    return {**head, **end, "content": content, "usage": usage}, events


def gemini(body, text, call, name):
    parts = [{"text": text}]
    if call:
        parts.append({"functionCall": {"name": call[1], "args": call[2]}})
    whole = {
        "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}],
        "usageMetadata": {
            "promptTokenCount": TOKENS_IN,
            "candidatesTokenCount": TOKENS_OUT,
            "totalTokenCount": TOKENS_IN + TOKENS_OUT,
        },
    }
    return whole, [whole]


APIS = {
    "/chat/completions": chat,
    "/responses": responses,
    "/messages": messages,
    "enerateContent": gemini,
}
