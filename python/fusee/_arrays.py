"""Arrays and data frames as the columns of a log. None is left out, so the log means what its CSV file would."""

import re
from typing import Any

# A name, the code of a type, the bytes of one value, and the values.
Column = tuple[str, str, int, bytes]

_CODES = {"b": "?", "i": "q", "u": "Q"}
_FLOATS = {4: "f", 8: "d"}
_LARGEST_EXACT = 2**53
_LIKE_TIME = re.compile(r"time|elapsed|zeit|^t($|[_ ])", re.IGNORECASE)


def columns(log: Any) -> list[Column]:
    """Of a mapping from names to arrays, a structured array, a data frame, a series or a trace."""
    import numpy as np

    if hasattr(log, "to_frame"):
        log = log.to_frame()
    names = log.dtype.names if isinstance(log, np.ndarray) else getattr(log, "keys", list)()
    if names is None or len(names) == 0:
        raise ValueError('a log needs named columns, as in {"level": levels}')
    named = [(str(name), _array(log[name])) for name in names]
    index = getattr(log, "index", None)
    for level in [] if index is None else map(index.get_level_values, range(index.nlevels)):
        if (array := _array(level)).dtype.kind in "mM" or level.name is not None:
            named.append((str(level.name or "index"), array))
    if any(array.ndim != 1 for _, array in named) or len({len(array) for _, array in named}) > 1:
        shapes = ", ".join(f"{name} {array.shape}" for name, array in named)
        raise ValueError(f"the columns of a log have one dimension and one length, but these are {shapes}")

    clocks = [name for name, _ in named if _LIKE_TIME.search(name)]
    dated = [name for name, array in named if array.dtype.kind in "mM"]
    if len(set(clocks + dated)) > 1 and dated:
        raise ValueError(f"the time of this log could be any of {', '.join(sorted(set(clocks + dated)))}; keep one")
    return [_column(name, array) for name, array in named]


def _array(values: Any) -> Any:
    import numpy as np

    if np.ma.is_masked(values):
        return values.astype(object).filled("nan")
    if hasattr(getattr(values, "array", None), "to_timestamp"):
        values = values.array.to_timestamp()
    if getattr(getattr(values, "dtype", None), "kind", "") == "M":
        return np.asarray(values, dtype="M8[ns]")
    is_listed = isinstance(values, list | tuple)
    is_huge = is_listed and any(isinstance(one, int) and abs(one) > _LARGEST_EXACT for one in values)
    return np.asarray(values, dtype=object if is_huge else None)


def _column(name: str, array: Any) -> Column:
    import numpy as np

    kind = array.dtype.kind
    if kind in "mM":
        if np.isnat(array).any():
            raise ValueError(f"the times in {name} have a gap")
        return _column("time_ns", (array - array[:1]).astype("m8[ns]").astype("q"))
    if code := _FLOATS.get(array.itemsize) if kind == "f" else _CODES.get(kind):
        array = array.astype(code, copy=False)
        return name, code, array.itemsize, array.tobytes()
    # An empty cell could make an empty row, which is no step.
    cells = np.array([('"' + (str(one) or "nan").replace('"', '""') + '"').encode() for one in array], dtype="S")
    return name, "s", cells.itemsize, cells.tobytes()
