"""Arrays and data frames as the columns of a log."""

from typing import Any

Column = tuple[str, str, bytes]

_CODES = {"b": "?", "i": "q", "u": "Q", "f": "d"}


def columns(log: Any) -> list[Column]:
    """Of a mapping from names to arrays, a structured array or a data frame. Times and dates become `time_ns`."""
    import numpy as np

    names = log.dtype.names if isinstance(log, np.ndarray) else log.keys()
    if names is None or len(names) == 0:
        raise ValueError('a log needs named columns, as in {"level": levels}')
    arrays = {str(name): _plain(np.asarray(log[name]), log[name]) for name in names}
    index = getattr(log, "index", None)
    if index is not None and (index.dtype.kind in "mM" or index.name is not None):
        arrays.setdefault(str(index.name), _plain(np.asarray(index), index))
    if any(array.ndim != 1 for array in arrays.values()) or len({len(array) for array in arrays.values()}) > 1:
        shapes = ", ".join(f"{name} {array.shape}" for name, array in arrays.items())
        raise ValueError(f"the columns of a log have one dimension and one length, but these are {shapes}")
    if sum(array.dtype.kind in "mM" for array in arrays.values()) > 1:
        raise ValueError("this log has several columns of times; keep one")

    found = []
    for name, array in arrays.items():
        if array.dtype.kind in "mM":
            if np.isnat(array).any():
                raise ValueError(f"the times in {name} have a gap")
            name, array = "time_ns", (array - array[:1]).astype("m8[ns]").astype("q")
        # A column of text can be there as long as no requirement reads it.
        if array.dtype.kind in _CODES:
            code = "f" if array.dtype == np.float32 else _CODES[array.dtype.kind]
            found.append((name, code, array.astype(code, copy=False).tobytes()))
    return found


def _plain(array: Any, original: Any) -> Any:
    """What is masked or missing becomes NaN, which is refused if it is read."""
    import numpy as np

    if np.ma.is_masked(original):
        return original.astype(float).filled(np.nan)
    if array.dtype.kind != "O":
        return array
    if getattr(original, "dtype", array.dtype).kind == "M":
        return np.asarray(original, dtype="M8[ns]")
    return np.array(array.tolist())
