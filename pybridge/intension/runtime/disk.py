"""Reading users' files, and writing files so that a failure loses nothing."""

import os
import shutil
from pathlib import Path

import webencodings

from intension.errors import InputError, LimitError
from intension.runtime.paths import FilePath

__all__ = ["MAX_FILE_BYTES", "read_bytes", "read_text", "write_atomically"]

MAX_FILE_BYTES = 256 * 2**20


def read_bytes(path: FilePath) -> bytes:
    """Return a file's content, or raise `InputError` if it is unreadable or too large."""
    try:
        with open(path, "rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", path=path) from None
    if len(content) > MAX_FILE_BYTES:
        raise LimitError(f"the file is over the limit of {MAX_FILE_BYTES >> 20} MB", path=path)
    return content


def read_text(path: FilePath) -> str:
    """Return the text of a UTF-8 or UTF-16 file, with every line ending as a line feed."""
    mend = "save it as UTF-8 text"
    try:
        text: str = webencodings.decode(read_bytes(path), "utf-8", errors="strict")[0]
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError("the text is not UTF-8", path=path, line=line, mend=mend) from None
    if "\0" in text:
        raise InputError("this is not a text file", path=path, mend=mend)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def write_atomically(path: FilePath, content: str | bytes) -> None:
    """Replace a file in one step: readers, and a crash, meet the old content or the new."""
    data = content.encode() if isinstance(content, str) else content
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            Path(path).write_bytes(data)  # A device or a pipe must not be replaced.
        else:
            _replace(Path(path).resolve(), data)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", path=path) from None


def _replace(target: Path, data: bytes) -> None:
    draft = target.with_name(f".{os.urandom(8).hex()}.part")
    try:
        with open(draft, "xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    finally:
        draft.unlink(missing_ok=True)
