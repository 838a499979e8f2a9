"""Tells whether a reactive design can go wrong, and shows how.

>>> results = fusee.check("examples/fischer.xml", "A[] not deadlock", constants={"N": 4})
>>> results[0].verdict
'holds'
"""

from ._calls import Model, check, check_each, lint, monitor, open, realize, simulate
from ._native import VERSION
from ._results import Diagnostic, InputError, Result, Results, Verdict
from ._traces import Trace

__version__ = VERSION

__all__ = [
    "Diagnostic",
    "InputError",
    "Model",
    "Result",
    "Results",
    "Trace",
    "Verdict",
    "check",
    "check_each",
    "lint",
    "monitor",
    "open",
    "realize",
    "simulate",
]
