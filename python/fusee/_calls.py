"""The calls. Each releases the GIL, and ends at Ctrl-C."""

from __future__ import annotations

import glob
import os
from collections.abc import Iterable, Mapping
from typing import Any, Literal, Unpack

from ._arrays import columns
from ._requests import Constant, Options, Path, run, split
from ._results import InputError, Results
from ._traces import Trace


def _checking(properties: Iterable[Path], only: Iterable[int]) -> object:
    files, texts = split(properties)
    return {"check": {"property_files": files, "properties": texts, "only": list(only)}}


class Model:
    """A file with values for its constants. Each call reads the file again, unless its `text` is given."""

    def __init__(self, path: Path, constants: Mapping[str, Constant] | None = None, text: str | None = None) -> None:
        self.path, self.constants, self.text = os.fspath(path), dict(constants or {}), text

    def set(self, /, **constants: Constant) -> Model:
        """Gives another model, with these values too."""
        return Model(self.path, self.constants | constants, self.text)

    def _run(self, task: object, options: Options, executor: object = None) -> Results:
        constants = self.constants | dict(options.get("constants", {}))
        return run(self.path, task, options | {"constants": constants}, text=self.text, executor=executor)

    def check(
        self, *properties: Path, only: Iterable[int] = (), executor: object = None, **options: Unpack[Options]
    ) -> Results:
        """Decides properties, given as texts or files, or else the model's own. `executor` is a Dask client."""
        return self._run(_checking(properties, only), options, executor)

    def lint(self, *checks: str, params: Mapping[str, str] | None = None, **options: Unpack[Options]) -> Results:
        """Runs the checks with these names, or all. What they find is among the diagnostics."""
        return self._run({"lint": {"checks": checks, "params": list((params or {}).items())}}, options)

    def simulate(self, steps: int = 20, **options: Unpack[Options]) -> Trace:
        """A random run. It is shorter if the model gets stuck or errs, which its last lines say."""
        results = self._run({"simulate": {"script": [{"random": steps}]}}, options)
        if "trace" not in results.data:
            raise InputError(repr(results), results.diagnostics)
        return Trace(results.data["trace"])

    def replay(self, file: Path, **options: Unpack[Options]) -> Results:
        return self._run({"replay": {"trace": os.fspath(file)}}, options)

    def info(self, count_states: bool = False, **options: Unpack[Options]) -> dict[str, Any]:
        """The object of `fusee info --json`."""
        return self._run({"info": {"count_states": count_states}}, options).data

    def __repr__(self) -> str:
        return f"Model({self.path!r}, {self.constants!r})"


def _model(model: Path | Model) -> Model:
    return model if isinstance(model, Model) else Model(model)


def open(path: Path, constants: Mapping[str, Constant] | None = None, *, text: str | None = None) -> Model:
    """Raises `InputError` if the model cannot be read. With a `text`, the path only tells the language and folder."""
    model = Model(path, constants, text)
    model.set(**{name: value[0] for name, value in model.constants.items() if isinstance(value, range)}).info()
    return model


def check(
    model: Path | Model,
    *properties: Path,
    only: Iterable[int] = (),
    executor: object = None,
    **options: Unpack[Options],
) -> Results:
    """As `Model.check`."""
    return _model(model).check(*properties, only=only, executor=executor, **options)


def check_each(
    models: Path | Iterable[Path],
    *properties: Path,
    only: Iterable[int] = (),
    executor: object = None,
    **options: Unpack[Options],
) -> Results:
    """Puts the properties to each of several models, or to each that matches a pattern."""
    paths = (
        glob.glob(os.fspath(models), recursive=True)
        if isinstance(models, str | os.PathLike)
        else [os.fspath(one) for one in models]
    )
    if not paths:
        raise InputError("there is no such model")
    return run(None, _checking(properties, only), options, each=paths, executor=executor)


def lint(
    model: Path | Model, *checks: str, params: Mapping[str, str] | None = None, **options: Unpack[Options]
) -> Results:
    """As `Model.lint`."""
    return _model(model).lint(*checks, params=params, **options)


def simulate(model: Path | Model, steps: int = 20, **options: Unpack[Options]) -> Trace:
    """As `Model.simulate`."""
    return _model(model).simulate(steps, **options)


def monitor(
    requirements: Path | Iterable[Path],
    *logs: Any,
    only: Iterable[int] = (),
    steps: Literal["future", "past"] | None = None,
    **options: Unpack[Options],
) -> Results:
    """Evaluates a file of requirements, sentences or formulas on each log.

    A log is a file, a data frame, a structured array, or a mapping from names to arrays.
    With `steps`, the trace of each result has the value of its requirement at every step.
    """
    files, texts = split([requirements] if isinstance(requirements, str | os.PathLike) else requirements)
    if len(files) > 1 or not logs:
        raise ValueError("give at most one file of requirements, and at least one log")
    names = [os.fspath(log) if isinstance(log, str | os.PathLike) else f"<log {at}>" for at, log in enumerate(logs, 1)]
    arrays = [
        (name, columns(log)) for name, log in zip(names, logs, strict=True) if not isinstance(log, str | os.PathLike)
    ]
    task = {"monitor": {"properties": texts, "traces": names, "only": list(only), "steps": steps}}
    return run(files[0] if files else None, task, options, logs=arrays)


def realize(requirements: Path, **options: Unpack[Options]) -> Results:
    """Tells for each component whether its requirements can be implemented, and else which conflict."""
    return run(os.fspath(requirements), "realize", options)
