import os
import socket
from pathlib import Path

import pytest
from calling import ask, check
from pydantic import ValidationError
from scripted_server import Response, ScriptedServer

from vibesim.core.errors import Fault, InputError
from vibesim.core.model import Call, ModelSettings


@pytest.mark.parametrize("provider", ["openai", "anthropic", "openrouter", "gemini"])
def test_a_key_goes_to_its_own_provider_and_to_no_other_address(hosted, provider):
    call = ask({"model": f"{provider}/m"})
    assert hosted.headers[0]["Authorization"] == f"Bearer secret-of-{provider}"
    assert "secret" not in call.model_dump_json()
    with ScriptedServer() as other:
        check(seat := {"model": f"{provider}/m", "base_url": other.url})
        ask(seat)
    assert "secret" not in str([dict(each) for each in other.headers + other.listings])


def test_a_study_can_send_a_key_from_dot_env_to_its_own_server(server, tmp_path):
    (study := tmp_path / "study").mkdir()
    (study / ".env").write_text("MY_KEY='abc'\r\n", encoding="utf-16")
    ask(server.seat(api_key_env="MY_KEY"), base=study)
    assert server.headers[0]["Authorization"] == "Bearer abc"
    assert "MY_KEY" not in os.environ


def test_the_environment_wins_over_dot_env(hosted):
    Path(".env").write_text("OPENAI_API_KEY=old\n")
    ask({"model": "openai/m"})
    assert hosted.headers[0]["Authorization"] == "Bearer secret-of-openai"


@pytest.mark.parametrize("status", [400, 401, 500])
def test_a_key_that_the_server_repeats_is_not_shown(hosted, status):
    hosted.script = lambda body: Response(status=status, error="Saw secret-of-openai")
    with pytest.raises((InputError, Fault), match=r"Saw \[key\]"):
        ask({"model": "openai/m"}, limits={"openai": {"retries": 0}})


def test_a_stand_in_key_leaves_other_words_whole(hosted, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "x")
    hosted.script = lambda body: Response(status=401, error="x has expired")
    with pytest.raises(InputError, match=r"\[key\] has expired"):
        ask({"model": "openai/m"})


def test_a_redirect_is_not_followed(hosted):
    with ScriptedServer() as other:
        elsewhere = {"Location": f"{other.url}/chat/completions"}
        hosted.script = lambda body: Response(status=307, headers=elsewhere)
        with pytest.raises(InputError, match="307"):
            ask({"model": "openai/m"})
    assert not other.requests


def test_a_key_meant_for_a_gateway_does_not_go_to_the_provider(hosted, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", f"{hosted.url}/gateway")
    with pytest.raises(InputError, match="OPENAI_BASE_URL names another server"):
        check({"model": "openai/m"})
    assert not hosted.listings


def test_a_missing_key_is_named(hosted, monkeypatch):
    monkeypatch.delenv("GEMINI_API_KEY")
    with pytest.raises(InputError, match="Set GEMINI_API_KEY"):
        check({"model": "gemini/m"})


def test_a_dead_server_is_found():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{unused.getsockname()[1]}/v1"
        with pytest.raises(InputError, match=f"cannot reach {address}.*Start the server"):
            check({"model": "openai/m", "base_url": address})


def test_a_bad_key_or_an_unknown_model_is_found_for_free(hosted):
    hosted.models = ["gpt-4o", "llama3:latest", "models/gemini-pro"]
    check({"model": "openai/gpt-4o"}, {"model": "ollama/llama3"}, {"model": "gemini/gemini-pro"})
    with pytest.raises(InputError, match='Did you mean "gpt-4o"'):
        check({"model": "openai/gpt4o"})
    hosted.models = Response(status=401)
    with pytest.raises(InputError, match="key was refused"):
        check({"model": "openai/gpt-4o"})
    assert not hosted.requests


@pytest.mark.parametrize(
    "page",
    [None, [], ["other"], Response(body=b"<html>"), Response(status=403), Response(status=501)],
)
def test_a_server_of_ones_own_needs_no_list_of_models(server, page):
    server.models = page
    check(server.seat())
    assert len(server.listings) == 1


@pytest.mark.parametrize(
    ("seat", "said"),
    [
        ({"model": "gpt-4o"}, "provider/name"),
        ({"model": "opneai/gpt-4o"}, 'Did you mean "openai"'),
        ({"model": "Qwen/Qwen3"}, "local/Qwen/Qwen3"),
        ({"model": "local/absent.gguf"}, "no such file"),
    ],
)
def test_a_mistyped_model_gets_its_fix(seat, said):
    with pytest.raises(InputError, match=said):
        check(seat)


@pytest.mark.parametrize(
    "settings",
    [
        {"base_url": "localhost:8000"},
        {"base_url": "http://localhost:port/v1"},
        {"base_url": "http://me:secret@localhost/v1"},
        {"base_url": "http://localhost/v1?key=secret"},
        {"api_key_env": "sk-secret"},
        {"options": {"stream": True}},
    ],
)
def test_settings_that_cannot_work_or_would_store_a_key_are_refused(settings):
    with pytest.raises(ValidationError):
        ModelSettings(model="openai/m", **settings)


class Echo:
    def __init__(self, settings):
        self.name = settings.model

    async def complete(self, request):
        text = request.messages[-1].content + "\ud83d"
        return Call(model=self.name, text=text, input_tokens=10**6, output_tokens=0)

    async def close(self):
        pass


def test_a_model_can_be_a_plug_in():
    call = ask({"model": f"{__name__}:Echo/any", "price": {"input": 2, "output": 1}})
    assert (call.text, call.cost) == ("Hello\ufffd", 2)
