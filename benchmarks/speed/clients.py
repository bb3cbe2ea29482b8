"""CPU time a call of vibesim's client and of the openai SDK: python benchmarks/speed/clients.py"""

import asyncio
import time
from collections.abc import Awaitable, Callable

import openai
from bench import AT_ONCE, scripted_server

from vibesim.core.model import Message, ModelSettings, Request
from vibesim.models.pool import ModelPool

CALLS_IN_A_LANE = 12
MESSAGES = tuple(
    Message(role="assistant" if turn % 2 else "user", content="word " * 100) for turn in range(5)
)


async def measure(name: str, call: Callable[[], Awaitable[object]]) -> None:
    async def lane() -> None:
        for _ in range(CALLS_IN_A_LANE):
            await call()

    await call()
    started = time.process_time()
    await asyncio.gather(*(lane() for _ in range(AT_ONCE)))
    each = (time.process_time() - started) / (AT_ONCE * CALLS_IN_A_LANE)
    print(f"{name:32} {1000 * each:.2f} ms a call")


async def main(url: str) -> None:
    async with ModelPool() as pool:
        model = pool.get(ModelSettings(model="openai/scripted", base_url=url))
        await measure("vibesim", lambda: model.complete(Request(messages=MESSAGES, seed=1)))
    transport = openai.DefaultAioHttpClient()
    async with openai.AsyncOpenAI(base_url=url, api_key="none", http_client=transport) as client:
        body = {"model": "scripted", "messages": [dict(each) for each in MESSAGES], "seed": 1}
        await measure(
            f"openai {openai.__version__} on aiohttp",
            lambda: client.chat.completions.create(**body),
        )


if __name__ == "__main__":
    with scripted_server() as address:
        asyncio.run(main(address))
