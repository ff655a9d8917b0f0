"""Users' text in a form that is safe to print."""

import json
import math
import re
from typing import Any

# Control characters, lone surrogates, and the marks that reorder a line.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=str).encode


def escape_controls(text: str, keep: str = "") -> str:
    """Write what could command a terminal as \\uXXXX, which is also JSON's escape."""
    if text.isprintable():
        return text
    return _UNSAFE.sub(lambda c: c[0] if c[0] in keep else f"\\u{ord(c[0]):04x}", text)


def _without_nan(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nan(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_without_nan(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def to_json(value: Any) -> str:
    """One line of strict JSON that is safe to print. Dates and the like become strings."""
    try:
        return escape_controls(_encode(value))
    except ValueError:
        return to_json(_without_nan(value))
