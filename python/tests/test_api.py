import _thread
import pickle
import threading
import time
from pathlib import Path

import fusee
import numpy as np
import pandas as pd
import pytest

ENDLESS = "Pr[<=20; 2000000000](<> false)"


def test_a_failure_is_false_and_has_its_trace():
    results = fusee.check("traffic-lights.xml")
    assert [result.verdict for result in results] == ["holds", "fails"]
    assert results[0] and not results[1] and not results
    frame = results[1].trace.to_frame()
    assert list(frame["request_1"] + frame["request_2"]) == [0, 1, 2]
    assert "Red_idle -> Red_requested" in frame["action"][1]
    assert "stuck: TL1 waits" in repr(pickle.loads(pickle.dumps(results)))
    assert "A[] not deadlock" in results[1]._repr_html_()


def test_constants_can_be_set_and_swept():
    model = fusee.open("model.xta", text="const int N = 1; int n = N; process P() { state a; init a; } system P;")
    assert model.set(N=7).check("sup: n")[0].value == 7
    frame = model.set(N=range(2, 5)).check("A[] n < 4").to_frame()
    assert list(zip(frame["N"], frame["verdict"], strict=True)) == [(2, "holds"), (3, "holds"), (4, "fails")]
    assert set(frame["property"]) == {"A[] n < 4"}


def test_bad_input_raises_with_its_place():
    with pytest.raises(fusee.InputError) as raised:
        fusee.open("bad.smv", text="MODULE main\nVAR x: bool;")
    assert raised.value.diagnostics[0].line == 2
    with pytest.raises(TypeError, match="timeuot"):
        fusee.check("fischer.xml", timeuot=1)
    with pytest.raises(ValueError, match="alpha"):
        fusee.check("bouncing.xta", alpha=2)


def test_the_other_verbs():
    assert any(found.code == "deadlock" for found in fusee.lint("traffic-lights.xml").diagnostics)
    assert fusee.simulate("arbiter.smv", 5, seed=1).to_frame().shape[0] == 6
    assert fusee.realize("tank/tank.fretish")
    assert list(fusee.check_each("traffic-*.xml", "A[] not deadlock").to_frame()["verdict"]) == ["holds", "fails"]
    assert fusee.check("bouncing.xta", Path("bouncing.q"), only=[1])[0].index == 1


def test_statistics_draw_themselves_and_markup_stays_text():
    text = "clock x; process P() { state a { x <= 1 }; init a; trans a -> a { assign x = 0; }; } system P;"
    (result,) = fusee.open("m.xta", text=text).check("simulate [<=3; 2] { x, x<2 }")
    assert set(result.curves()["run"]) == {1, 2}
    assert "<svg" in result._repr_html_() and "x<2" not in result._repr_html_()


def test_the_monitor_takes_arrays_and_frames():
    sentence = "when level > 0.1 the tank shall within 2 seconds satisfy alarm"
    level, alarm = np.array([0.1, 0.2, 0.2, 0.2], dtype="f"), np.array([False, False, False, True])
    assert fusee.monitor(sentence, {"level": level, "alarm": alarm})
    frame = pd.DataFrame({"level": level, "alarm": alarm, "note": list("abcd")})
    assert fusee.monitor(sentence, frame.to_records(index=False))
    frame.index = pd.date_range("2020-01-01", periods=4, freq="3s", tz="UTC")
    assert fusee.monitor(sentence, frame)[0].verdict == "fails"
    assert fusee.monitor("G level < 1", {"level": np.ma.masked_equal([0, 5, 0], 5)})[0].verdict == "error"
    late = {"level": level, "alarm": pd.array(alarm, dtype="boolean")}
    for times in (
        ["0", "3", "6", "9"],
        [f"2020-01-01 00:00:0{3 * at}" for at in range(4)],
        frame.index.to_pydatetime(),
    ):
        assert fusee.monitor(sentence, late | {"time": times})[0].verdict == "fails"
    with pytest.raises(ValueError, match="could be any of due, time"):
        fusee.monitor(sentence, late | {"time": [0, 3, 6, 9], "due": frame.index})
    assert not fusee.monitor("G x = y", {"x": [2**63 + 1, -1], "y": [2**63 + 2, -1]})
    with pytest.raises(ValueError, match="one length"):
        fusee.monitor(sentence, {"level": level, "alarm": alarm[1:]})


def test_other_threads_run_during_a_call_and_can_interrupt_it():
    threading.Timer(0.3, _thread.interrupt_main).start()
    started = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        fusee.check("bouncing.xta", ENDLESS, timeout=60)
    assert time.monotonic() - started < 50


def test_the_example_in_the_manual(command):
    command("examples")
    page = (Path(__file__).parents[2] / "docs/python.md").read_text()
    names = {}
    exec(page.split("```python")[1].split("```")[0], names)
    assert names["stuck"].verdict == "fails" and len(names["sweep"]) == 12
