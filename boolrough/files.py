"""Reading and writing whole files: text, JSON, and the versioned documents that users keep."""

import gzip
import io
import json
import math
import os
import re
import secrets
import shutil
import sys
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import charset_normalizer

from boolrough.errors import InputError, UnsupportedError

ENCODINGS = ["utf_8", "utf_16", "cp1252", "gb18030"]
MOST_BYTES, PIECE = 1 << 31, 1 << 24


def read_bytes(path: str | os.PathLike[str]) -> bytes:
    """A file's bytes, unpacked if its name ends in `.gz`."""
    name = os.fspath(path)
    try:
        if name == "-":
            return _at_most(sys.stdin.buffer, name)
        with Path(name).open("rb") as file:
            if name.lower().endswith(".gz"):
                return _at_most(gzip.GzipFile(fileobj=file), name)
            size = os.fstat(file.fileno()).st_size  # 0 for a pipe or a device
            _check_length(size, name)
            return file.read() if size else _at_most(file, name)
    except (OSError, EOFError, ValueError, zlib.error) as error:
        reason = getattr(error, "strerror", 0) or error
        raise InputError(f"cannot read {name!r}: {reason}") from error


def _at_most(stream: Any, name: str) -> bytes:
    """A stream of unknown length. A long one that can be wound on is measured before it is held."""
    content = io.BytesIO()
    while piece := stream.read(PIECE):
        content.write(piece)
        _check_length(content.tell(), name)
        if content.tell() == 8 * PIECE and stream.seekable():
            position = stream.tell()
            stream.seek(MOST_BYTES)
            _check_length(stream.tell() + MOST_BYTES * len(stream.read(1)), name)
            stream.seek(position)
    return content.getvalue()


def _check_length(size: int, name: str) -> None:
    if size > MOST_BYTES:
        raise UnsupportedError(f"{name!r} holds over {MOST_BYTES:,} bytes, which is the limit")


def read_text(path: str | os.PathLike[str], encoding: str | None = None) -> tuple[str, str]:
    """A file's text, and the encoding that it was read in."""
    return decode(read_bytes(path), os.fspath(path), encoding)


def decode(raw: bytes, name: str, encoding: str | None) -> tuple[str, str]:
    """The same, from the bytes of the file with this name."""
    if encoding is None:
        # Any text that is valid UTF-8 is taken as that, however odd it looks to the detector.
        matches = charset_normalizer.from_bytes(raw, cp_isolation=ENCODINGS, threshold=math.inf)
        match = min(matches, key=lambda each: each.encoding != "utf_8", default=None)
        if match is None:
            raise InputError(f"{name!r} is not text in a common encoding; name one with --encoding")
        text, encoding = str(match), match.encoding
    else:
        try:
            text = raw.decode(encoding)
        except (LookupError, UnicodeError) as error:
            raise InputError(f"cannot read {name!r} as {encoding}: {error}") from error
    if "\0" in text:
        raise InputError(f"{name!r} is not a text file in {encoding}: it holds zero bytes")
    return text.removeprefix("\ufeff"), encoding


def parse_json(content: str | bytes, path: str | os.PathLike[str]) -> Any:
    """The value in a JSON file's content."""
    try:
        return json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{os.fspath(path)!r} is not a whole JSON file: {error}") from error


def lines_of(text: str) -> Iterator[str]:
    """A text's lines with their ends, lazily. No character but CR and LF ends one."""
    return (line[0] for line in re.finditer(r"[^\r\n]*+(?:\r\n|[\r\n])|[^\r\n]+", text))


def labelled_lines(text: str) -> dict[str, str]:
    """A text's lines without the space around them, as `line 1`, `line 2`, ..."""
    lines = enumerate(lines_of(text), start=1)
    return {f"line {number}": line.strip() for number, line in lines}


def write_whole(
    path: str | os.PathLike[str], lines: Iterable[str], *, make_folder: bool = False
) -> None:
    """Write lines in UTF-8, as `whole_file` does."""
    with whole_file(path, make_folder=make_folder) as file:
        text = io.TextIOWrapper(file, "utf-8", "backslashreplace", newline="")
        try:
            text.writelines(line + "\n" for line in lines)
        finally:
            text.detach()


@contextmanager
def whole_file(path: str | os.PathLike[str], *, make_folder: bool = False) -> Iterator[BinaryIO]:
    """A file to write to. It appears whole or not at all, and an old one stays till then."""
    target = Path(os.path.realpath(path))
    is_device = Path(path).exists() and not Path(path).is_file()
    draft = Path(path) if is_device else target.with_name(f".boolrough-{secrets.token_hex(6)}")
    try:
        if make_folder:
            target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            if not is_device and target.exists():
                shutil.copymode(target, draft)
            yield file
        if not is_device:
            draft.replace(target)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot write {os.fspath(path)!r}: {error.strerror}") from error
    finally:
        if not is_device and draft.exists():
            draft.unlink()


class Encoded(str):
    """Items of a list that are in JSON already."""


def json_lines(fields: Mapping[str, Any]) -> Iterator[str]:
    """A JSON object with a field on each line, written as it comes.

    An iterator becomes a list with an item on each line. A function is called when its turn comes.
    """
    encode = json.JSONEncoder(default=str, allow_nan=False).encode
    yield "{"
    for number, (key, field) in enumerate(fields.items(), start=1):
        value, comma = field() if callable(field) else field, "," * (number < len(fields))
        if not isinstance(value, Iterator):
            yield f"  {encode(key)}: {encode(value)}{comma}"
            continue
        line = f"  {encode(key)}: ["
        for place, item in enumerate(value):
            yield line + "," * (place > 0)
            line = f"    {item if isinstance(item, Encoded) else encode(item)}"
        yield line
        yield f"  ]{comma}"
    yield "}"


def load_document(
    path: str | os.PathLike[str],
    format: str,
    version: int,
    shape: Mapping[str, Any],
    added: Mapping[int, Mapping[str, Any]] | None = None,
) -> dict[str, Any]:
    """The fields of a JSON file that boolrough wrote, if they have the right types.

    `added` has, for each version after the first, the fields that it added as they stand in a file
    of an earlier one.
    """
    name, fields = os.fspath(path), parse_json(read_bytes(path), path)
    if not isinstance(fields, dict) or fields.get("format") != format:
        raise InputError(f"{name!r} is not a {format} file")
    if fields.get("version") not in range(1, version + 1):
        raise InputError(
            f"{name!r} is of version {fields.get('version')!r}, and this boolrough reads up to "
            f"version {version}; a newer boolrough may read it"
        )
    for later, defaults in (added or {}).items():
        fields |= defaults if fields["version"] < later else {}
    checked: dict[str, Any] = _of_shape(fields, shape, f"{name!r} is damaged: its ")
    return checked


def dimacs_line(literals: Iterable[int]) -> str:
    """A clause as DIMACS writes it."""
    return " ".join(map(str, [*literals, 0]))


def _of_shape(value: Any, shape: Any, where: str) -> Any:
    """`[shape]` is a list, `{str: shape}` a mapping, any other dictionary a record."""
    expected: Any = type(shape) if isinstance(shape, list | dict) else shape
    if not isinstance(value, expected):
        raise InputError(f"{where}is missing or of the wrong type")
    if isinstance(shape, list):
        return [_of_shape(item, shape[0], where) for item in value]
    if isinstance(shape, dict):
        shapes = dict.fromkeys(value, shape[str]) if str in shape else shape
        return {key: _of_shape(value.get(key), shapes[key], f"{where}{key!r} ") for key in shapes}
    return value
