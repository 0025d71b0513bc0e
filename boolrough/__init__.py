"""Exact Boolean reasoning for rough sets.

Names are imported when first used, so that `import boolrough` and `--help` are instant.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from boolrough.api import *  # noqa: F403


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return importlib.import_module("importlib.metadata").version("boolrough")
    if name == "__all__" or not name.startswith("_"):
        api = importlib.import_module("boolrough.api")
        if name == "__all__" or name in api.__all__:
            return getattr(api, name)
    raise AttributeError(f"module 'boolrough' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__getattr__("__all__"), "__version__"]
