"""What a call gives."""

from __future__ import annotations

import json
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, overload

from . import _native
from ._traces import Trace

if TYPE_CHECKING:
    import pandas as pd

Verdict = Literal["holds", "fails", "value", "unknown", "error"]
Quantity = int | float | str | list["Quantity"]


class Diagnostic(NamedTuple):
    severity: Literal["error", "warning"]
    code: str
    message: str
    file: str | None = None
    line: int | None = None
    column: int | None = None


class InputError(Exception):
    """Nothing could be answered, since a file or an option is bad."""

    def __init__(self, message: str, diagnostics: Sequence[Diagnostic] = ()) -> None:
        super().__init__(message)
        self.diagnostics = list(diagnostics)


def _quantity(value: Any) -> Any:
    return (
        [_quantity(one) for one in value] if isinstance(value, list) else {"infinity": float("inf")}.get(value, value)
    )


class Result:
    """The answer for one property. It is true if the verdict is `holds`."""

    def __init__(self, data: dict[str, Any], outcome: _native.Outcome, position: int) -> None:
        self.data = data
        """As in the JSON of the command line, which has more."""
        self._outcome, self._position = outcome, position
        self.index: int = data["index"]
        self.property: str = data["property"]
        self.verdict: Verdict = data["verdict"]
        self.expected: Verdict | None = data.get("expected")
        self.reason: str | None = data.get("reason")
        self.value: Quantity | None = _quantity(data.get("value"))
        self.interval: tuple[float, float] | None = tuple(data["interval"]) if "interval" in data else None
        self.notes: list[str] = data.get("notes", [])
        self.conflicts: list[list[str]] = data.get("conflicts", [])
        self.trace: Trace | None = Trace(data["trace"]) if "trace" in data else None

    def curves(self) -> pd.DataFrame:
        """The points of a `simulate` query, by name and run."""
        import pandas as pd

        points = [(one["name"], one["run"], *point) for one in self.data.get("curves", []) for point in one["points"]]
        return pd.DataFrame(points, columns=["name", "run", "time", "value"])

    def __bool__(self) -> bool:
        return self.verdict == "holds"

    def __repr__(self) -> str:
        return self._outcome.text(self._position)

    def _repr_html_(self) -> str:
        return self._outcome.html(self._position)


class Results(Sequence[Result]):
    """The answers of a call. They are true if the command line would exit with 0."""

    def __init__(self, outcome: _native.Outcome, swept: str | None = None) -> None:
        self._outcome, self._swept = outcome, swept
        self.status = outcome.status()
        """The exit status of the command line."""
        if self.status == 2 and not outcome.has_results():
            raise InputError(outcome.diagnostics().strip(), self.diagnostics)

    @cached_property
    def data(self) -> dict[str, Any]:
        """The JSON of the command line."""
        return dict(json.loads(self._outcome.json()))

    @cached_property
    def _all(self) -> list[Result]:
        return [Result(one, self._outcome, position) for position, one in enumerate(self.data["results"])]

    @property
    def diagnostics(self) -> list[Diagnostic]:
        return [Diagnostic(*map(one.get, Diagnostic._fields)) for one in self.data["diagnostics"]]

    @overload
    def __getitem__(self, position: int) -> Result: ...
    @overload
    def __getitem__(self, position: slice) -> list[Result]: ...
    def __getitem__(self, position: int | slice) -> Result | list[Result]:
        return self._all[position]

    def __len__(self) -> int:
        return len(self._all)

    def __bool__(self) -> bool:
        return self.status == 0

    def to_frame(self) -> pd.DataFrame:
        """A row for each answer, and for each scenario of a redundant system."""
        import pandas as pd

        rows = []
        for result in self:
            data, text = result.data, result.property
            row: dict[str, Any] = {key: data[key] for key in ("model", "log") if key in data}
            if "swept" in data:
                row[self._swept or "swept"], text = data["swept"], text.partition(": ")[2]
            low, high = result.interval or (None, None)
            row |= {"index": result.index, "property": text, "verdict": result.verdict, "value": result.value}
            row |= {"low": low, "high": high, "reason": result.reason, "seconds": data["stats"]["seconds"]}
            scenarios = [
                {
                    key: _quantity(one.get(key))
                    for key in ("failing", "viewpoint", "asked", "verdict", "value", "reason")
                }
                for one in data.get("scenarios", [])
            ]
            rows += [row | scenario for scenario in scenarios or [{}]]
        return pd.DataFrame(rows)

    def __repr__(self) -> str:
        return self._outcome.diagnostics() + self._outcome.text(None)

    def _repr_html_(self) -> str:
        return self._outcome.html(None)
