"""Marks inside a line."""

import html
import re

MARK = re.compile(r"`([^`]+)`|\*\*((?:`[^`]+`|.)+?)\*\*")


def _tag(found):
    if found[1]:
        return f"<code>{found[1]}</code>"
    return f"<strong>{MARK.sub(_tag, found[2])}</strong>"


def inline(text):
    return MARK.sub(_tag, html.escape(text, quote=False))
