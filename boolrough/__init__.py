"""Exact Boolean reasoning for rough sets.

Names are imported when first used, so that `import boolrough` and `--help` are instant.
"""

import functools
import importlib
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from boolrough.api import *  # noqa: F403


@functools.cache
def _homes() -> dict[str, str]:
    """The module of each public name. To run `api` would import them all, so it is only read."""
    text = Path(__file__).with_name("api.py").read_text(encoding="utf-8")
    imports = re.findall(r"^from (\S+) import (\([^)]*|.*)", text, re.MULTILINE)
    return {name: module for module, names in imports for name in re.findall(r"\w+", names)}


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return importlib.import_module("importlib.metadata").version("boolrough")
    if name == "__all__":
        return sorted(_homes())
    if name not in _homes():
        raise AttributeError(f"module 'boolrough' has no attribute {name!r}")
    return getattr(importlib.import_module(_homes()[name]), name)


def __dir__() -> list[str]:
    return [*_homes(), "__version__"]
