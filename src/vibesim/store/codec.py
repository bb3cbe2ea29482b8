"""Records as JSON, with the files in them as content-addressed blobs."""

import hashlib
import json
import sqlite3
import zlib
from typing import TypeVar

from pydantic import BaseModel
from pydantic_core import PydanticSerializationError

from vibesim.core.text import well_formed

Stored = TypeVar("Stored", bound=BaseModel)


class Codec:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    def dump(self, record: BaseModel) -> str:
        try:
            return record.model_dump_json(context=self)
        except PydanticSerializationError:
            # Half an emoji in a reply must not cost the round.
            plain = record.model_dump(mode="json", context=self)
            return well_formed(json.dumps(plain, ensure_ascii=False))

    def load(self, kind: type[Stored], text: str | bytes) -> Stored:
        return kind.model_validate_json(text, context=self)

    def pack(self, record: BaseModel) -> bytes:
        return zlib.compress(self.dump(record).encode(), 1)

    def unpack(self, kind: type[Stored], packed: bytes) -> Stored:
        return self.load(kind, zlib.decompress(packed))

    def put(self, data: bytes) -> str:
        name = hashlib.sha256(data).hexdigest()
        if not self._db.execute("SELECT 1 FROM blobs WHERE hash = ?", [name]).fetchone():
            self._db.execute("INSERT INTO blobs VALUES (?, ?)", [name, zlib.compress(data, 1)])
        return name

    def get(self, name: str) -> bytes:
        found = self._db.execute("SELECT data FROM blobs WHERE hash = ?", [name]).fetchone()
        return zlib.decompress(found[0])
