"""The proxy is on loopback and passes nothing on, so the server's name is never looked up."""

import os
import socketserver
import threading

import pytest
from calling import check

from vibesim.core.errors import InputError
from vibesim.models.connection import _proxy

SEAT = {"model": "anthropic/m", "base_url": "https://llm.invalid:8443", "api_key_env": "MY_KEY"}


@pytest.fixture
def proxy(monkeypatch):
    class Refusing(socketserver.BaseRequestHandler):
        def handle(self):
            self.server.heard += self.request.recv(65536).decode()
            self.request.sendall(b"HTTP/1.1 407 Who are you\r\nContent-Length: 0\r\n\r\n")

    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("MY_KEY", "secret-key")
    with socketserver.TCPServer(("127.0.0.1", 0), Refusing) as running:
        running.heard, running.address = "", f"127.0.0.1:{running.server_address[1]}"
        threading.Thread(target=running.serve_forever, args=(0.01,)).start()
        yield running
        running.shutdown()


def test_a_proxy_is_not_told_the_key(proxy, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", f"http://me:word@{proxy.address}")
    with pytest.raises(InputError, match="the proxy said HTTP 407"):
        check(SEAT)
    assert "secret-key" not in proxy.heard
    assert "Proxy-Authorization: Basic bWU6d29yZA==" in proxy.heard


@pytest.mark.parametrize("variable", ["https_proxy", "ALL_PROXY"])
def test_a_proxy_needs_no_scheme(proxy, monkeypatch, variable):
    monkeypatch.setenv(variable, proxy.address)
    with pytest.raises(InputError, match="Check HTTPS_PROXY"):
        check(SEAT)
    assert proxy.heard.startswith("CONNECT llm.invalid:8443")


def test_a_socks_proxy_is_refused_and_not_bypassed(proxy, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", f"socks5://{proxy.address}")
    with pytest.raises(InputError, match="ALL_PROXY: only an HTTP proxy"):
        check(SEAT)


def test_this_machine_and_exempt_servers_are_reached_directly(proxy, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", proxy.address)
    monkeypatch.setenv("NO_PROXY", "gpu:8000")
    hosts = ["localhost:1", "[::1]:1", "0.0.0.0:1", "gpu:8000", "gpu:9000"]
    assert [host for host in hosts if _proxy(f"http://{host}/v1")] == ["gpu:9000"]
