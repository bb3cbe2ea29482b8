"""Real coding agents, each through a chain of five rounds on the task `stockroom`.

    python benchmarks/agents/trial.py FOLDER [AGENT ...]

The agents are installed into FOLDER, from PyPI and npm. They run with an empty home and a clean
environment, in a network namespace that holds only a scripted model server. So this tries each
agent's wiring, and says nothing about any model. It needs Linux, `unshare`, `ip`, uv and npm.

The course: round 1 adds a file; round 2 adds another and is rolled back; the run is stopped and
resumed; round 3 writes the reference; round 4 deletes it, but is interrupted; round 5 changes
nothing. Then the server refuses the key, which must end in a fault and not in a sixth round.
"""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from model_server import TOKENS_IN, TOKENS_OUT, ModelServer

from vibesim.api.run import run
from vibesim.store.store import Store
from vibesim.tasks.catalog import PACKS

KEY = "the-key-of-the-scripted-server"
PYPI = {"mini-swe-agent": "mini-swe-agent", "aider": "aider-chat"}
NPM = {
    "opencode": "opencode-ai",
    "codex": "@openai/codex",
    "gemini-cli": "@google/gemini-cli",
    "claude-code": "@anthropic-ai/claude-code",
}


def install(folder):
    uv = shutil.which("uv") or Path(sys.executable).with_name("uv")
    for package in PYPI.values():
        if not (venv := folder / package).exists():
            subprocess.run([uv, "venv", "-q", "--python", sys.executable, venv], check=True)
            flags = ["-q", "--compile-bytecode", "--python", venv]
            subprocess.run([uv, "pip", "install", *flags, package], check=True)
    for name, package in NPM.items():
        if not (folder / name).exists():
            # An install script would run the agent's code outside the namespace.
            flags = ["--silent", "--ignore-scripts", "--prefix", folder / name]
            subprocess.run(["npm", "install", *flags, f"{package}@latest"], check=True)


def developers(folder, url):
    """Each agent's entry in a study, pointed at the server."""

    def program(pattern):
        return str(min(folder.glob(pattern), key=lambda path: len(str(path))))

    def home(path, text):
        made = Path(tempfile.mkdtemp(dir="."))
        (made / path).parent.mkdir()
        (made / path).write_text(text)
        return str(made)

    litellm = {
        "model": "openai/scripted",
        "env": {"OPENAI_API_BASE": f"{url}/v1", "LITELLM_LOCAL_MODEL_COST_MAP": "True"},
        "pass_env": ["OPENAI_API_KEY"],
    }
    provider = {
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": f"{url}/v1"},
        "models": {
            "scripted": {
                "cost": {"input": 3, "output": 15},
                "limit": {"context": 100_000, "output": 4000},
            }
        },
    }
    config = {"provider": {"own": provider}, "model": "own/scripted"}
    config["agent"] = {"title": {"disable": True}}
    opencode = program("opencode/node_modules/opencode-linux-*/bin/opencode")
    opencode_env = {
        "OPENCODE_CONFIG_CONTENT": json.dumps(config),
        "OPENCODE_DISABLE_MODELS_FETCH": "1",
    }
    gemini = program("gemini-cli/node_modules/.bin/gemini")
    by_key = {"security": {"auth": {"selectedType": "gemini-api-key"}}}
    gemini_keys = {
        "env": {"GOOGLE_GEMINI_BASE_URL": url},
        "pass_env": ["GEMINI_API_KEY"],
        "home": home(".gemini/settings.json", json.dumps(by_key)),
    }
    codex = f'model_provider="own"\n[model_providers.own]\nname="own"\nbase_url="{url}/v1"\n'
    presets = {
        "mini-swe-agent": {"program": program("mini-swe-agent/bin/mini"), **litellm},
        "aider": {"program": program("aider-chat/bin/aider"), **litellm},
        "opencode": {"program": opencode, "env": opencode_env},
        "codex": {
            "program": program("codex/node_modules/.bin/codex"),
            "model": "scripted",
            "home": home(".codex/config.toml", codex + "stream_max_retries=0\n"),
        },
        "gemini-cli": {"program": gemini, "model": "gemini-2.5-pro", **gemini_keys},
        "claude-code": {
            "program": program("claude-code/node_modules/@anthropic-ai/*-linux-*/claude"),
            "model": "claude-sonnet-4-5",
            "env": {"ANTHROPIC_BASE_URL": url, "CLAUDE_CODE_MAX_RETRIES": "0"},
            "pass_env": ["ANTHROPIC_API_KEY"],
        },
    }
    return {name: {"preset": name, **keys} for name, keys in presets.items()} | {
        "opencode-acp": {"acp": [opencode, "acp"], "env": opencode_env},
        "gemini-acp": {"acp": [gemini, "--acp", "--skip-trust", "-m", "gemini-2.5-pro"]}
        | gemini_keys,
    }


def script(server, phase):
    """What the model has the agent do, by the number in the user's message."""
    room = (PACKS / "projects/stockroom/reference/stockroom/room.py").read_text()
    writes = {1: ("one.txt", "1\n"), 2: ("two.txt", "2\n"), 4: ("stockroom/room.py", "gone\n")}
    if phase == "resumed":
        writes[2] = ("stockroom/room.py", room)
    server.commands = {n: f"cat > {path} <<'END'\n{text}END" for n, (path, text) in writes.items()}
    server.edits = {n: f"{path}\n```\n{text}```\n" for n, (path, text) in writes.items()}
    server.commands |= {5: "ls", 6: "ls"}
    server.banned = "two.txt" if phase == "resumed" else None


def trial(name, developer, server):
    study = {
        "tasks": {"source": "projects", "ids": ["stockroom"]},
        "developers": [{"name": name, "seconds": 120, **developer}],
        "users": [{"kind": "trial_seats:Course", "name": "course", "interrupt": True}],
        "policies": [{"kind": "trial_seats:DropRoundTwo", "name": "drop"}],
    }
    started, out = time.monotonic(), Path(name)
    server.heard, server.broken, server.ghosts = [], False, 0
    for phase, rounds in (("begun", 2), ("resumed", 5)):
        script(server, phase)
        run(study | {"rounds": rounds}, out, quiet=True)
    server.broken = True
    refused = run(study | {"rounds": 6}, out, quiet=True)
    with Store.open(out) as store:
        played, failures = store.rounds(1), store.failures()
        sent = [call.request["message"] for number, call in store.calls() if number in (2, 3)]
    if len(played) != 5:
        return f"{name}: FAILED after {len(played)} rounds: {[f.message for f in failures]}"
    kept = [f.data for one in played for f in (one.reply.home | one.reply.files).values()]
    checks = {
        "solved": [one.verdict.passed for one in played] == [False, False, True, True, True],
        "files rolled back": {"one.txt", "two.txt"} & set(played[2].reply.files) == {"one.txt"},
        "remembers": {1, 2, 5} <= set(server.heard[-1]),
        "own session": all(("TURN-1" in text) == (name == "mini-swe-agent") for text in sent),
        "forgot the rolled-back round": not server.ghosts,
        "interrupted": played[3].reply.outcome == "interrupted",
        "replies": all(
            (f"part {turn}." in one.reply.text or name == "aider") and one.reply.text
            for one, turn in zip((*played[:3], played[4]), (1, 2, 2, 5), strict=True)
        ),
        "steps": len({played[n].reply.steps for n in (0, 1, 2, 4)}) == 1,
        "provider's error is a fault": refused.failed == 1 and failures[-1].kind == "agent",
        "no key stored": not any(KEY.encode() in data for data in kept),
    }
    used = [one.usage["developer"] for one in played]
    tokens = [(each.input_tokens, each.output_tokens) for each in used]
    counted = "unknown"
    if all(None not in pair for pair in tokens):
        served = (TOKENS_IN + TOKENS_OUT) * len(server.heard)
        counted = f"{sum(map(sum, tokens))} of {served}"
        checks["tokens"] = sum(map(sum, tokens)) == served
    costs = [each.cost for each in used]
    wrong = [check for check, holds in checks.items() if not holds]
    return (
        f"{name} {played[0].reply.memory['version']}: "
        + (f"FAILED {wrong}" if wrong else f"passed {len(checks)} checks")
        + f"; tokens {counted}; costs {costs}; {time.monotonic() - started:.0f} s"
        + f"\n  reply {played[0].reply.text!r}, steps {played[0].reply.steps}"
        + f"\n  fault: {failures[-1].message[:200] if failures else None}"
    )


def inside(folder, names):
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "the namespace is not empty"
    server = ModelServer({}, {})
    entries = developers(folder, server.url)
    failed = False
    for name in names or entries:
        line = trial(name, entries[name], server)
        failed |= "FAILED" in line
        print(line, flush=True)
    sys.exit(failed)


def main(folder, names):
    folder.mkdir(parents=True, exist_ok=True)
    install(folder)
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as work:
        node = Path(shutil.which("node")).parent
        env = {"HOME": home, "PATH": f"{node}:/usr/bin:/bin:/usr/sbin:/sbin", "TRIAL_INSIDE": "1"}
        env |= {f"{provider}_API_KEY": KEY for provider in ("OPENAI", "ANTHROPIC", "GEMINI")}
        isolated = ["unshare", "--net", "--map-root-user", "sh", "-c", 'ip link set lo up && "$@"']
        again = [sys.executable, Path(__file__).resolve(), folder, *names]
        sys.exit(subprocess.call([*isolated, "sh", *again], env=env, cwd=work))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    (inside if "TRIAL_INSIDE" in os.environ else main)(Path(sys.argv[1]).resolve(), sys.argv[2:])
