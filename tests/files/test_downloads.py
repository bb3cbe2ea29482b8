import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from vibesim.core.errors import InputError
from vibesim.files.download import download, download_path
from vibesim.tasks import catalog
from vibesim.tasks.load import TaskSource, load_tasks, source_paths

ROWS = b'{"question": "What is 2 + 3?", "answer": "#### 5"}\n'


@pytest.fixture
def site(tmp_path, monkeypatch):
    """A loopback server that gives its `answers` in turn: (status, body, stated length)."""
    monkeypatch.setenv("VIBESIM_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, body, length = server.answers.pop(0)
            self.send_response(status)
            self.send_header("Content-Length", str(length or len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.url = f"http://127.0.0.1:{server.server_port}/test.jsonl"
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def test_a_named_dataset_is_fetched_once(site, monkeypatch, tmp_path):
    monkeypatch.setitem(catalog.DATASETS, "sums", catalog.Dataset("Sums", "MIT", (site.url,)))
    site.answers = [(200, ROWS, None), (404, b"", None)]
    sources = [TaskSource(source="sums")]
    for _ in range(2):
        [task] = load_tasks(sources, tmp_path)
        assert (task.id, task.dataset, task.reference) == ("0", "sums", "5")
    assert len(site.answers) == 1
    assert [path.read_bytes() for path in source_paths(sources, tmp_path)] == [ROWS]


def test_a_passing_failure_is_tried_again(site):
    site.answers = [(503, b"", None), (200, ROWS[:9], len(ROWS)), (200, ROWS, None)]
    assert download(site.url, "test.jsonl").read_bytes() == ROWS


@pytest.mark.parametrize(
    ("answers", "cause"),
    [
        ([(404, b"", None)], "404"),
        ([(200, b"<!DOCTYPE html><p>Log in", None)], "a web page"),
        ([(200, ROWS[:9], len(ROWS))] * 3, "closed after 9 of"),
    ],
)
def test_a_failed_download_keeps_nothing_and_says_where_to_put_the_file(site, answers, cause):
    site.answers = answers
    with pytest.raises(InputError, match=cause) as error:
        download(site.url, "test.jsonl")
    path = download_path(site.url, "test.jsonl")
    assert not path.exists()
    assert str(error.value).endswith(str(path))
    path.write_bytes(ROWS)
    assert download(site.url, "test.jsonl") == path
