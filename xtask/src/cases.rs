//! The commands that are timed and fuzzed.

use crate::inputs::{self, Texts};

pub struct Family {
    pub inputs: fn(usize) -> Texts,
    /// The size of the small input.
    pub size: usize,
    /// `{n}` is the size. Those that save a trace come before those that read it.
    pub commands: &'static [&'static str],
}

/// This one is the studio's alone.
pub const LAYOUT: &str = "layout ";

pub const FAMILIES: [Family; 6] = [
    Family {
        inputs: inputs::timed,
        size: 50,
        commands: &[
            "info ring.xta",
            "info ring.xml",
            "info ring.xta --count-states",
            "check ring.xml",
            "check ring.xta reach.q --save-trace ring.json",
            "check ring.xta reach.q --trace fastest --save-trace ring.xtr",
            "check ring.xta deadlock.q",
            "check ring.xta live.q",
            "check ring.xta sup.q",
            "check ring.xta many.q",
            "check relay.xta",
            "simulate ring.xta --steps {n}",
            "replay ring.json ring.xta",
            "replay ring.xtr ring.xta",
            "lint ring.xta",
            "layout ring.xml",
        ],
    },
    Family {
        inputs: inputs::statistical,
        size: 200,
        commands: &[
            "check spring.xta runs.q",
            "check spring.xta ode.q",
            "check spring.xta mitl.q",
            "check spring.xta curves.q",
        ],
    },
    Family {
        inputs: inputs::circuit,
        size: 30,
        commands: &[
            "info register.smv",
            "info counter.smv --count-states",
            "check counter.smv deep.txt --order counter.ord --save-trace counter.xml",
            "check counter.smv ltl.txt",
            "check counter.smv ctl.txt",
            "check lanes.smv",
            "check delay.aag",
            "check delay.aig",
            "simulate register.smv --steps 100 --save-trace register.csv",
            "simulate counter.smv --steps {n}",
            "replay counter.xml counter.smv",
            "replay register.csv register.smv",
        ],
    },
    Family {
        inputs: inputs::statechart,
        size: 8,
        commands: &[
            "info Ring.gcd",
            "info Chart.sct",
            "check Ring.gcd --save-trace round.get",
            "lint Ring.gcd",
            "simulate Ring.gcd --steps {n}",
            "replay round.get",
            "replay Chart.sctunit",
            "generate c Ring.gcd --out c",
            "generate java Ring.gcd --out java",
            "generate rust Ring.gcd --out rust",
            "generate tests Ring.gcd --cover transition --out tests",
            "generate tests Ring.ggen --out tests",
            "export uppaal Ring.gcd --out exported.xml",
            "export gcd Chart.sct --out Exported.gcd",
            "layout Ring.gcd",
        ],
    },
    Family {
        inputs: inputs::redundant,
        size: 2,
        commands: &[
            "info votes.conf",
            "check votes.conf",
            "lint votes.conf",
            "export smv votes.conf --out exported.smv",
        ],
    },
    Family {
        inputs: inputs::requirements,
        size: 10,
        commands: &[
            "info sound.fretish",
            "info project.json",
            "info sheet.csv",
            "export smv sound.fretish --out formulas.smv",
            "monitor one.fretish --trace long.csv",
            "monitor sound.fretish --trace wide.csv --save-trace told.json",
            "monitor sound.fretish --trace told.json",
            "realize sound.fretish",
            "realize clashing.fretish",
            "check design.smv sound.fretish",
            "generate tests sound.fretish --out samples",
        ],
    },
];

pub fn words(command: &str, size: usize) -> Vec<String> {
    command.replace("{n}", &size.to_string()).split(' ').map(String::from).collect()
}
