"""The tests use the installed wheel, in a folder that has only the examples."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest

PROGRAM = Path(sys.executable).with_name("fusee")
# A shell starts a job in the background with Ctrl-C ignored, and no test could then interrupt a call.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def command():
    def run(*words, program=PROGRAM, **options):
        return subprocess.run([program, *words], capture_output=True, text=True, timeout=120, **options)

    run.program = PROGRAM
    return run


@pytest.fixture(autouse=True)
def examples(tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    assert command("examples", ".").returncode == 0
