"""Calling async code from plain code, in a script or in a notebook."""

import asyncio
from collections.abc import Coroutine
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

T = TypeVar("T")


def block_on(work: Coroutine[Any, Any, T]) -> T:
    """Run to the end. Ctrl-C cancels the work, lets it clean up, and is raised again."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        return _in_thread(work)
    return asyncio.run(work)


def _in_thread(work: Coroutine[Any, Any, T]) -> T:
    """A notebook's loop is busy running the caller, so the work gets a loop of its own."""
    started: Future[asyncio.Task[T]] = Future()

    async def main() -> T:
        task = asyncio.ensure_future(work)
        started.set_result(task)
        return await task

    with ThreadPoolExecutor(1) as thread:
        done = thread.submit(asyncio.run, main())
        try:
            return done.result()
        except KeyboardInterrupt:
            if not done.done():
                task = started.result()
                task.get_loop().call_soon_threadsafe(task.cancel)
            raise
