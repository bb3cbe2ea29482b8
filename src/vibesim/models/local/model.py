"""One seat's use of a local server."""

from functools import cached_property

from vibesim.core.model import Call, ModelSettings, Request
from vibesim.models.local import weights
from vibesim.models.local.server import LocalServer
from vibesim.models.remote import RemoteModel

DEFAULT_MAX_TOKENS = 1024
"""A small model that repeats itself would go on until its context is full."""


class LocalModel:
    def __init__(self, settings: ModelSettings, server: LocalServer, warned: set[str]) -> None:
        self._settings = settings.but(max_tokens=settings.max_tokens or DEFAULT_MAX_TOKENS)
        self._server = server
        self._warned = warned
        self._client: RemoteModel | None = None

    @cached_property
    def version(self) -> str:
        return weights.version(self._server.name, self._server.base)

    async def check(self) -> None:
        await self._server.start()

    async def complete(self, request: Request) -> Call:
        target, gate = await self._server.start()
        if self._client is None:
            base = self._server.base
            self._client = RemoteModel(self._settings, target, gate, base, self._warned)
        return await self._client.complete(request)

    async def close(self) -> None:
        if self._client is not None:
            await self._client.close()
            self._client = None
