"""The API key, in each of the places where clients put it."""

import hashlib
import hmac
from collections.abc import Mapping

from starlette.requests import Request

from .errors import ApiError


def _digest(key: bytes) -> bytes:
    """Digests have one length, so comparing them does not give the key's away."""
    return hashlib.sha256(key.strip()).digest()


def find_keys(query: Mapping[str, str], headers: Mapping[str, str]) -> list[bytes]:
    scheme, _, token = headers.get("authorization", "").partition(" ")
    in_headers = (headers.get("x-goog-api-key", ""), token if scheme.lower() == "bearer" else "")
    # Latin-1 gives a header's bytes back.
    keys = [query.get("key", "").encode(), *(key.encode("latin-1") for key in in_headers)]
    return list(filter(None, keys))


def keys_of(request: Request) -> list[bytes]:
    return find_keys(request.query_params, request.headers)


class Lock:
    """Without a key of its own, it opens to every request."""

    def __init__(self, key: str | None) -> None:
        self._digest = _digest(key.encode(errors="surrogateescape")) if key else None
        self.needs_key = bool(key)

    def opens_to(self, keys: list[bytes]) -> bool:
        own = self._digest
        return own is None or any(hmac.compare_digest(_digest(key), own) for key in keys)

    def check(self, keys: list[bytes]) -> None:
        if not self.opens_to(keys):
            problem = "is wrong" if keys else "is missing. Send it as ?key= or as a bearer token"
            raise ApiError(f"The API key {problem}.", code=401)
