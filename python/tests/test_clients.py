"""Other people's programs and formats, on the wheel's command."""

import json
import subprocess
import urllib.request
from http.cookiejar import CookieJar
from pathlib import Path
from xml.etree import ElementTree

import jsonschema
import pytest
import pyuppaal

ROOT = Path(__file__).parents[2]
SARIF = ROOT / "web/node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"
MODEL = """<nta><declaration>chan go; int n;</declaration>
<template><name>Sender</name><declaration>clock x;</declaration>
<location id="id0" x="0" y="0"><name x="0" y="0">idle</name></location>
<location id="id1" x="0" y="0"><name x="0" y="0">sent</name></location><init ref="id0"/>
<transition><source ref="id0"/><target ref="id1"/><label kind="guard" x="0" y="0">x &gt; 2</label>
<label kind="synchronisation" x="0" y="0">go!</label><label kind="assignment" x="0" y="0">n = 7</label></transition>
</template><template><name>Receiver</name><location id="id2" x="0" y="0"><name x="0" y="0">ready</name></location>
<init ref="id2"/><transition><source ref="id2"/><target ref="id2"/>
<label kind="synchronisation" x="0" y="0">go?</label></transition></template>
<system>system Sender, Receiver;</system>
<queries><query><formula>A[] n == 0</formula><comment/></query></queries></nta>"""


@pytest.mark.parametrize("version", ["4", "5"])
def test_pyuppaal_reads_a_counterexample(command, monkeypatch, version):
    monkeypatch.setenv("FUSEE_VERIFYTA", version)
    # The package forgets to mark its decoder of traces as a program.
    Path(pyuppaal.utap.TRACEER_FILE).chmod(0o755)
    Path("verifyta").symlink_to(command.program)
    Path("model.xml").write_text(MODEL)
    pyuppaal.set_verifyta_path(str(Path("verifyta").absolute()))
    model = pyuppaal.UModel("model.xml")
    assert "Formula is NOT satisfied" in model.verify()
    trace = model.easy_verify()
    assert trace.states[-1] == ["Sender.sent", "Receiver.ready"]
    assert trace.untime_pattern == ["go"]
    assert "n=7" in trace.raw and "t(0)-Sender.x<-2" in trace.raw
    model.queries = ["E<> Sender.sent"]
    assert "Formula is satisfied" in model.verify()
    assert model.easy_verify().untime_pattern == ["go"]


def test_sarif_and_junit(command):
    Path("a b.smv").write_text("MODULE main VAR x: {a, b};\nINVARSPEC x in {a}\nINVARSPEC x = a -- expect: fails\n")
    runs = [["check", "a b.smv"], ["lint", "traffic-lights.xml"], ["check", "fischer.xml", "-q", "A[] <&"]]
    found = []
    for words in runs:
        command(*words, "--sarif", "out.sarif", "--junit", "out.xml")
        found.append((json.loads(Path("out.sarif").read_text()), ElementTree.parse("out.xml").getroot()))
        jsonschema.validate(found[-1][0], json.loads(SARIF.read_text()))
    (result,) = found[0][0]["runs"][0]["results"]
    place = result["locations"][0]["physicalLocation"]
    assert (place["artifactLocation"]["uri"], place["region"]["startLine"]) == ("a%20b.smv", 2)
    assert (found[0][1].get("tests"), found[0][1].get("failures")) == ("2", "1")
    assert found[2][1].get("errors") != "0"


def test_the_wheel_serves_the_studio(command):
    words = [command.program, "studio", "--no-browser", "--port", "0"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as server:
        try:
            handlers = urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor(CookieJar())
            assert b"<script" in urllib.request.build_opener(*handlers).open(server.stdout.readline().strip()).read()
        finally:
            server.kill()
