//! All that a call has said, as one JSON object and one exit status.

use fusee_core::{
    Answer, Cell, Choice, Event, GoalStatus, Located, Offer, Severity, SuiteReport, Summary, Table, Trace, Verdict,
};
use serde::Serialize;
use serde_json::value::RawValue;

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
    /// In the order of their models, and then of their indices.
    pub(crate) results: Vec<Answer>,
    pub(crate) diagnostics: Vec<Illustrated>,
    #[serde(flatten)]
    summary: Option<Summary>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) table: Option<Table>,
    /// A number of any size.
    #[serde(skip_serializing_if = "Option::is_none")]
    reachable_states: Option<Box<RawValue>>,
    #[serde(flatten)]
    run: Option<Run>,
    #[serde(skip_serializing_if = "Option::is_none")]
    suite: Option<SuiteReport>,
    /// Those that have been written.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    files: Vec<String>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Illustrated {
    #[serde(flatten)]
    pub diagnostic: Located,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trace: Option<Trace>,
}

#[derive(Debug, Serialize)]
struct Run {
    trace: Trace,
    next: Vec<Choice>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    offers: Vec<Offer>,
}

impl Default for Transcript {
    fn default() -> Self {
        Self {
            format: FORMAT,
            results: Vec::new(),
            diagnostics: Vec::new(),
            summary: None,
            table: None,
            reachable_states: None,
            run: None,
            suite: None,
            files: Vec::new(),
        }
    }
}

impl Transcript {
    pub fn record(&mut self, event: Event) {
        match event {
            Event::Diagnostic(diagnostic) => self.diagnostics.push(Illustrated { diagnostic, trace: None }),
            Event::Illustration(trace) => {
                if let Some(last) = self.diagnostics.last_mut() {
                    last.trace = Some(trace);
                }
            }
            Event::Answer(answer) => {
                let is_earlier = |other: &Answer| (&other.model, other.index) <= (&answer.model, answer.index);
                self.results.insert(self.results.partition_point(is_earlier), *answer);
            }
            Event::Summary(mut summary) => {
                self.reachable_states =
                    summary.reachable_states.take().and_then(|count| RawValue::from_string(count).ok());
                self.summary = Some(summary);
            }
            Event::Run { trace, next, offers } => self.run = Some(Run { trace, next, offers }),
            Event::Suite(suite) => self.suite = Some(suite),
            Event::Files(files) => self.files.extend(files.iter().map(|file| file.path.display().to_string())),
            Event::Table(table) => self.table = Some(table),
            Event::Planned(_) | Event::Obsolete(_) | Event::Progress(_) | Event::TraceFile { .. } => {}
        }
    }

    pub fn status(&self) -> Status {
        if self.diagnostics.iter().any(|entry| entry.diagnostic.severity == Severity::Error) {
            Status::BadInput
        } else if self.results.iter().any(Answer::is_unwanted) {
            Status::Failure
        } else if self.results.iter().any(|answer| answer.verdict == Verdict::Unknown)
            || self
                .suite
                .iter()
                .flat_map(|suite| &suite.goals)
                .any(|goal| matches!(goal.status, GoalStatus::Unknown { .. }))
        {
            Status::Undecided
        } else {
            Status::Success
        }
    }

    pub fn results(&self) -> &[Answer] {
        &self.results
    }

    pub fn diagnostics(&self) -> impl Iterator<Item = &Located> {
        self.diagnostics.iter().map(|entry| &entry.diagnostic)
    }

    /// That of several models, or of a range of values.
    pub fn own_table(&self) -> Option<&Table> {
        self.table.as_ref()
    }

    /// That one, or else a column of verdicts after any for the scenarios of a redundant system.
    pub fn table(&self) -> Table {
        let answers: Vec<&Answer> = self.results.iter().collect();
        let mut table = crate::matrix::table(&answers);
        table.columns.push("verdict".into());
        for (row, answer) in table.rows.iter_mut().zip(answers) {
            row.heading = format!("{}: {}", answer.index, answer.property);
            for cell in row.cells.iter_mut().flatten() {
                cell.text = format!("{} {}", cell.verdict.word(), cell.text).trim_end().into();
            }
            row.cells.push(Some(Cell { verdict: answer.standing(), text: crate::verdict(answer) }));
        }
        self.table.clone().unwrap_or(Table { corner: "property".into(), ..table })
    }

    /// One line.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("events are plain data") + "\n"
    }
}
