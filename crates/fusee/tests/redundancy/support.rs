//! A small system to vary, and ways to ask about it.

use fusee::{Answer, Bundle, Cancel, Event, Located, Request, Severity, Task, Verdict};

pub const CONFIGURATION: &str = "\
unit_group name=G divisions=3 failing_division=NA
input in=G name=LEVEL nusmv_type=0..3
output in=G name=TRIP
unit in=G name=S filename=units.smv nusmv_module_name=SENSOR max_delay=0 nusmv_outputs=HIGH:boolean single_division_to_retain=NA
unit in=G name=V filename=units.smv nusmv_module_name=VOTER max_delay=0 nusmv_outputs=OUT:boolean single_division_to_retain=NA
parallel_connection from=input.LEVEL to=G.S
all_to_all_connection from=G.S.HIGH to=G.V
parallel_connection from=G.V.OUT to=output.TRIP
";

pub const UNITS: &str = "\
MODULE SENSOR(P, P_FAULT, P_CONNECTED)
DEFINE HIGH := P > 1; HIGH_FAULT := P_FAULT;
MODULE VOTER(A1, A1_FAULT, A1_CONNECTED, A2, A2_FAULT, A2_CONNECTED, A3, A3_FAULT, A3_CONNECTED)
DEFINE OUT := count(A1, A2, A3) >= 2; OUT_FAULT := FALSE;
";

pub const ALL_HIGH: &str = "LEVEL_DIV1 > 1 & LEVEL_DIV2 > 1 & LEVEL_DIV3 > 1";

/// Each change replaces a part of the configuration or of the units.
pub fn files(changes: &[(&str, &str)]) -> Bundle {
    assert!(changes.iter().all(|(old, _)| CONFIGURATION.contains(old) || UNITS.contains(old)));
    let changed = |text: &str| changes.iter().fold(text.to_owned(), |text, (old, new)| text.replacen(old, new, 1));
    Bundle::default().with("s.conf", changed(CONFIGURATION)).with("units.smv", changed(UNITS))
}

pub fn pairs(text: &str) -> Vec<(String, String)> {
    text.split_whitespace()
        .map(|pair| pair.split_once('=').unwrap())
        .map(|(key, value)| (key.into(), value.into()))
        .collect()
}

/// `failures` is such as `G=2 H=all`.
pub fn check(failures: &str, properties: &[&str]) -> Request {
    let properties = properties.iter().map(|&text| text.into()).collect();
    Request {
        failures: pairs(failures),
        ..Request::new("s.conf", Task::Check { property_files: vec![], properties, only: vec![] })
    }
}

#[derive(Debug, Default)]
pub struct Said {
    pub answers: Vec<Answer>,
    pub diagnostics: Vec<Located>,
    pub others: Vec<Event>,
}

pub fn ask(files: &Bundle, request: &Request) -> Said {
    let mut said = Said::default();
    for event in fusee::collect(request, files, &Cancel::default()) {
        match event {
            Event::Answer(answer) => said.answers.push(*answer),
            Event::Diagnostic(diagnostic) => said.diagnostics.push(diagnostic),
            other => said.others.push(other),
        }
    }
    said.answers.sort_by_key(|answer| answer.index);
    said
}

impl Said {
    #[track_caller]
    pub fn verdicts(&self) -> Vec<Verdict> {
        assert!(self.diagnostics.iter().all(|one| one.severity != Severity::Error), "{:#?}", self.diagnostics);
        self.answers.iter().map(|answer| answer.verdict).collect()
    }

    #[track_caller]
    pub fn has_error(&self, file: &str, line: usize, words: &str) {
        let is_it = |one: &Located| {
            (one.severity, one.file.as_deref(), one.line) == (Severity::Error, Some(file), Some(line))
                && one.hints.iter().chain([&one.message]).any(|text| text.contains(words))
        };
        assert!(self.diagnostics.iter().any(is_it), "{words} at {file}:{line} is not among {:#?}", self.diagnostics);
    }

    pub fn written(&self) -> String {
        let file = |event: &Event| if let Event::Files(files) = event { Some(files[0].contents.clone()) } else { None };
        self.others.iter().find_map(file).unwrap_or_else(|| panic!("{self:#?}"))
    }
}
