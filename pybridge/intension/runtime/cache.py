"""Costly results kept on disk under a hash of what they were made from.

Each entry is written atomically and carries a checksum of its key and content, so a damaged,
half-written or misplaced entry is only ever a miss.
"""

import hashlib
import io
import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path

from intension.errors import InputError
from intension.runtime.disk import write_atomically

__all__ = ["cached_arrays", "content_key", "load", "store"]

type Arrays = Mapping[str, NDArray[Any]]

_CHECKSUM_BYTES = 32


def content_key(description: object, sources: Iterable[Path] = ()) -> str:
    """Return a hash of `repr(description)` and of the content of the `sources`."""
    digest = hashlib.sha256(repr(description).encode())
    for source in sources:
        digest.update(source.read_bytes())
    return digest.hexdigest()


def load(name: str, key: str) -> bytes | None:
    """Return what `store` kept under this name and key, if it is there and whole."""
    try:
        entry = _entry_path(name, key).read_bytes()
    except OSError:
        return None
    checksum, content = entry[:_CHECKSUM_BYTES], entry[_CHECKSUM_BYTES:]
    return content if checksum == _checksum(key, content) else None


def store(name: str, key: str, content: bytes) -> None:
    """Keep `content` for later runs. A cache that cannot be written only costs time."""
    path = _entry_path(name, key)
    with suppress(OSError, InputError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically(path, _checksum(key, content) + content)


def cached_arrays(
    name: str, description: object, compute: Callable[[], Arrays], sources: Iterable[Path] = ()
) -> Arrays:
    """Return `compute()`, from disk if an earlier run has made it.

    `repr(description)` must state every input in full, and `sources` are the files whose code
    decides the result.
    """
    key = content_key(description, sources)
    if (content := load(name, key)) is not None:
        return dict(np.load(io.BytesIO(content)))
    arrays = compute()
    archive = io.BytesIO()
    np.savez(archive, allow_pickle=False, **arrays)
    store(name, key, archive.getvalue())
    return arrays


def _entry_path(name: str, key: str) -> Path:
    folder = os.environ.get("INTENSION_CACHE") or user_cache_path("intension")
    return Path(folder, f"{name}-{key[:32]}")


def _checksum(key: str, content: bytes) -> bytes:
    digest = hashlib.sha256(key.encode())
    digest.update(content)
    return digest.digest()
