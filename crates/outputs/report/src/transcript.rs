//! All that a call has said, as one JSON object and one exit status.

use fusee_core::{Answer, Choice, Event, Located, Severity, Summary, Trace, Verdict};
use serde::Serialize;

const FORMAT: u32 = 1;

/// The worst thing that happened. Each has the value of its exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Success = 0,
    Failure = 1,
    BadInput = 2,
    Undecided = 3,
}

#[derive(Debug, Serialize)]
pub struct Transcript {
    format: u32,
    /// In the order of their indices.
    results: Vec<Answer>,
    diagnostics: Vec<Located>,
    #[serde(flatten)]
    summary: Option<Summary>,
    #[serde(flatten)]
    run: Option<Run>,
}

#[derive(Debug, Serialize)]
struct Run {
    trace: Trace,
    next: Vec<Choice>,
}

impl Default for Transcript {
    fn default() -> Self {
        Self { format: FORMAT, results: Vec::new(), diagnostics: Vec::new(), summary: None, run: None }
    }
}

impl Transcript {
    pub fn record(&mut self, event: Event) {
        match event {
            Event::Diagnostic(diagnostic) => self.diagnostics.push(diagnostic),
            Event::Answer(answer) => {
                self.results.insert(self.results.partition_point(|other| other.index <= answer.index), *answer);
            }
            Event::Summary(summary) => self.summary = Some(summary),
            Event::Run { trace, next } => self.run = Some(Run { trace, next }),
            Event::Planned(_) | Event::Progress(_) | Event::TraceFile { .. } => {}
        }
    }

    pub fn status(&self) -> Status {
        if self.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error) {
            Status::BadInput
        } else if self.results.iter().any(Answer::is_unwanted) {
            Status::Failure
        } else if self.results.iter().any(|answer| answer.verdict == Verdict::Unknown) {
            Status::Undecided
        } else {
            Status::Success
        }
    }

    /// One line.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("events are plain data") + "\n"
    }
}
