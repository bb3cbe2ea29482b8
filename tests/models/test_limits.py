import asyncio
import time

import pytest
from calling import ask_all, check, in_pool, request
from scripted_server import Response

from vibesim.core.errors import InputError
from vibesim.core.model import ModelSettings


def test_concurrency_settles_at_what_the_endpoint_takes(server):
    async def script(body):
        if server.in_flight > 8:
            return Response(status=429, headers={"retry-after-ms": "1"})
        return Response("Fine", delay=0.03)

    server.script = script
    calls = ask_all(server.seat(), [request()] * 200, at_once=True)
    assert {call.text for call in calls} == {"Fine"}
    # With no adapting, 192 calls would be turned away every few milliseconds.
    assert len(server.requests) < 700


def test_concurrency_recovers_when_the_endpoint_does(server):
    def script(body):
        if len(server.requests) <= 40:
            server.most_in_flight = 0
            return Response(status=429, headers={"retry-after-ms": "1"})
        return Response("Fine", delay=0.05)

    server.script = script
    ask_all(server.seat(), [request()] * 60, at_once=True, limits={"openai": {"concurrency": 20}})
    assert server.most_in_flight >= 6


@pytest.mark.parametrize(("workers", "most"), [(1, 4), (2, 2)])
def test_seats_and_workers_share_an_endpoints_limit(server, workers, most):
    async def work(pool):
        models = [pool.get(ModelSettings(**server.seat(name))) for name in "ab"]
        pool.share(workers)
        await asyncio.gather(*(model.complete(request()) for model in models * 6))

    server.script = lambda body: Response(delay=0.1)
    in_pool(work, {server.url + "/": {"concurrency": 4}})
    assert server.most_in_flight == most


@pytest.mark.parametrize("limit", [{"requests_per_minute": 1200}, {"tokens_per_minute": 2_400_000}])
def test_a_limit_by_the_minute_spaces_calls_out(server, limit):
    server.script = lambda body: Response(usage=(1500, 500))
    started = time.monotonic()
    ask_all(server.seat(), [request()] * 11, limits={"openai/scripted": limit})
    assert time.monotonic() - started >= 0.49


def test_a_limit_that_names_nothing_is_refused(server):
    with pytest.raises(InputError, match='Did you mean "openai"'):
        check(server.seat(), limits={"opnai": {"concurrency": 1}})
