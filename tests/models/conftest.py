import dataclasses

import pytest

from vibesim.models import providers, remote


@pytest.fixture(autouse=True)
def short_backoff(monkeypatch):
    monkeypatch.setattr(remote, "_FIRST_WAIT", 0.002)


@pytest.fixture
def hosted(server, monkeypatch):
    """The scripted server at each provider's own address, so that no test leaves loopback."""
    for name, provider in providers.PROVIDERS.items():
        moved = dataclasses.replace(provider, address=server.url)
        monkeypatch.setitem(providers.PROVIDERS, name, moved)
        if provider.key_env:
            monkeypatch.setenv(provider.key_env, f"secret-of-{name}")
    return server
