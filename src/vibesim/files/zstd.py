"""A zstd stream that fails when cut short. The library's own reader ends there in silence."""

import io
from typing import Any, BinaryIO

from zstandard import ZstdDecompressor, ZstdError

__all__ = ["ZstdError", "ZstdReader"]

# Four bytes can unpack to 128 KiB, so small steps are what bounds the memory.
_STEP = 1024


class ZstdReader(io.RawIOBase):
    def __init__(self, packed: BinaryIO) -> None:
        self._packed = packed
        self._frame = ZstdDecompressor().decompressobj()
        self._ready = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while not self._ready:
            ended = self._frame.eof
            data = (self._frame.unused_data if ended else b"") or self._packed.read(_STEP)
            if not data:
                if ended:
                    return 0
                raise EOFError
            if ended:
                self._frame = ZstdDecompressor().decompressobj()
            self._ready = memoryview(self._frame.decompress(data))
        size = min(len(buffer), len(self._ready))
        buffer[:size], self._ready = self._ready[:size], self._ready[size:]
        return size
