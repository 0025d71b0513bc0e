"""Named columns of cells from DataFrames, dictionaries and arrays."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from boolrough.errors import InputError, some


def columns_of(data: Any) -> dict[str, Any]:
    """The columns of anything that `Table` takes, by name."""
    if isinstance(data, str) or hasattr(data, "__fspath__"):
        raise InputError("a table is needed here, not a path; use read_table for a file")
    try:
        frame = data if isinstance(data, pd.DataFrame) else _frame_of(data)
    except (ValueError, TypeError) as error:
        raise InputError(f"cannot make a table of this {type(data).__name__}: {error}") from error
    names = [str(name).strip() for name in frame.columns]
    if not names:
        raise InputError("the table has no columns")
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"more than one column is called {some(repeated)}")
    return {name: column.array for name, (_, column) in zip(names, frame.items(), strict=True)}


def numbered_names(count: int) -> list[str]:
    """The names of columns that have none."""
    return [f"a{number}" for number in range(1, count + 1)]


def _frame_of(data: Any) -> pd.DataFrame:
    if isinstance(data, dict):
        # As objects, so that pandas does not round large integers to fit a gap in.
        return pd.DataFrame(data, dtype=object)
    if isinstance(data, list) and data and isinstance(data[0], dict):
        return pd.DataFrame(data, dtype=object)
    array = data if isinstance(data, np.ndarray) else np.array(data, dtype=object)
    if array.ndim != 2:
        raise ValueError("it must have rows of equal length")
    return pd.DataFrame(array, columns=numbered_names(array.shape[1]))
