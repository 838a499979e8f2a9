"""Runs of a model."""

from __future__ import annotations

import json
from collections.abc import Iterator
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from . import _native

if TYPE_CHECKING:
    import pandas as pd

Value = bool | int | float | str | Fraction | None


def _exact(value: Any) -> Any:
    return Fraction(value) if isinstance(value, str) else value


class Trace:
    """A run. Row 0 is the initial state, and `trace[name]` has a value for each row."""

    def __init__(self, data: dict[str, Any]) -> None:
        self.data = data
        """As in the JSON of the command line."""
        self._columns = {column["name"]: column for column in data["columns"]}

    def __len__(self) -> int:
        return len(self.data["times"])

    def __getitem__(self, name: str) -> list[Value]:
        """Clocks are exact. An input belongs to the step that leaves a row, so the last row has none."""
        column, values = self._columns[name], list[Value]()
        value: Value = None
        for row, changed in [*column["changes"], (len(self), None)]:
            values += [value] * (row - len(values))
            value = _exact(changed) if column["kind"] == "clock" else changed
        if column["kind"] in ("input", "step_define"):
            values[-1] = None
        return values

    def __contains__(self, name: object) -> bool:
        return name in self._columns

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    @property
    def names(self) -> list[str]:
        return list(self._columns)

    @property
    def times(self) -> list[int | float | Fraction]:
        return [_exact(time) for time in self.data["times"]]

    @property
    def actions(self) -> list[str]:
        """What leads to each row. It is empty for a circuit."""
        parts: list[Any] = [action["participants"] if action else [] for action in self.data["actions"]]
        return ["; ".join(f"{one['process']}: {one['from']} -> {one['to']}" for one in part) for part in parts]

    @property
    def loop(self) -> int | None:
        """The row that the last one repeats, if the run goes on for ever."""
        return self.data.get("loop")

    def to_frame(self) -> pd.DataFrame:
        """A row for each state, with `time` and `action` where the model has them. Fractions become floats."""
        import pandas as pd

        columns: dict[str, list[Any]] = {"time": self.times, "action": self.actions} if self.actions else {}
        columns = {f"_{name}" if name in self._columns else name: values for name, values in columns.items()}
        columns |= {name: self[name] for name in self._columns}
        plain = {
            name: [float(one) if isinstance(one, Fraction) else one for one in all] for name, all in columns.items()
        }
        return pd.DataFrame(plain, index=pd.RangeIndex(len(self), name="step"))

    def __repr__(self) -> str:
        return _native.show_trace(json.dumps(self.data))[0].rstrip()

    def _repr_html_(self) -> str:
        return _native.show_trace(json.dumps(self.data))[1]
