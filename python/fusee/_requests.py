"""From the arguments of a call to a request of the library."""

import json
import math
import operator
import os
import re
from collections.abc import Iterable, Mapping
from typing import Any, TypedDict, get_type_hints

from . import _native
from ._arrays import Column
from ._results import Results

Path = str | os.PathLike[str]
Constant = bool | int | float | str | range

_PROPERTY_FILES = (".q", ".gpd", ".smv", ".txt", ".fretish", ".json", ".csv")


class Options(TypedDict, total=False):
    """They mean what the options of the command line do."""

    constants: Mapping[str, Constant]
    """`--set`. A `range` checks the model for each of its values."""
    timeout: float | None
    memory: int | None
    """In bytes."""
    threads: int | None
    seed: int
    alpha: float | None
    epsilon: float | None
    split: bool
    trace: str
    """`shortest` or `fastest`."""
    engine: str | None
    component: str | None
    period: str | None
    tick: str | None
    map: Mapping[str, str]
    hold: bool
    fail: Mapping[str, str | int]
    viewpoint: int | None


_NAMES = frozenset(get_type_hints(Options))


def _spelled(value: Constant, model: str) -> str:
    if isinstance(value, range):
        if value.step != 1 or not value or model.lower().endswith((".smv", ".conf")):
            raise ValueError("a range has steps of 1 and is not empty, and applies to timed automata and statecharts")
        return f"{value[0]}..{value[-1]}"
    if isinstance(value, bool):
        return str(value).upper() if model.lower().endswith((".smv", ".conf")) else str(value).lower()
    return str(value)


def split(properties: Iterable[Path]) -> tuple[list[str], list[str]]:
    """Into files and texts. A string is a file if it ends like one, and is one or has no operator."""
    files: list[str] = []
    texts: list[str] = []
    for one in properties:
        is_file = not isinstance(one, str) or (
            one.lower().endswith(_PROPERTY_FILES) and (os.path.isfile(one) or not re.search(r"[\s<>\[(]", one))
        )
        (files if is_file else texts).append(os.fspath(one))
    return files, texts


def run(
    model: str | None,
    task: object,
    options: Options,
    *,
    text: str | None = None,
    each: Iterable[str] = (),
    logs: Iterable[tuple[str, list[Column]]] = (),
    executor: object = None,
) -> Results:
    if unknown := options.keys() - _NAMES:
        raise TypeError(f"there is no option {min(unknown)}")
    given: Mapping[str, Any] = options
    for name, most in (("alpha", 1), ("epsilon", 1), ("timeout", math.inf), ("threads", math.inf)):
        if given.get(name) is not None and not 0 < given[name] < most:
            raise ValueError(f"{name} must lie between 0 and {most}")
    if any(operator.index(given.get(name) or 0) < 0 for name in ("seed", "memory", "threads", "viewpoint")):
        raise ValueError("seed, memory, threads and viewpoint cannot be negative")
    each, constants = list(each), options.get("constants", {})
    request = {
        "task": task,
        "model": model,
        "each": each,
        "settings": [(name, _spelled(value, model or "".join(each[:1]))) for name, value in constants.items()],
        "limits": {key: given.get(key) for key in ("timeout", "memory", "threads")},
        "search": {"trace": options.get("trace", "any")},
        "circuits": {"engine": options.get("engine")},
        "requirements": {
            "tick": options.get("tick"),
            "map": list(options.get("map", {}).items()),
            "hold": options.get("hold", False),
        },
        "failures": [(group, str(which)) for group, which in options.get("fail", {}).items()],
        "splits": options.get("split", False),
        **{key: given[key] for key in ("seed", "alpha", "epsilon", "component", "period", "viewpoint") if key in given},
    }
    if executor is not None:
        from ._cluster import Workers, connect

        executor = connect(executor) if isinstance(executor, str) else Workers(executor)
    texts = [(model, text)] if model is not None and text is not None else []
    # NumPy's numbers have `item`.
    outcome = _native.run(json.dumps(request, default=lambda number: number.item()), texts, list(logs), executor)
    return Results(outcome, next((name for name, value in constants.items() if isinstance(value, range)), None))
