//! The vocabulary that every other crate shares. Nothing here knows a language or an engine.

mod answer;
mod budget;
mod decimal;
mod diagnostic;
mod event;
mod expectation;
mod files;
mod listing;
mod markup;
mod race;
mod realizability;
mod scenario;
mod source;
mod spelling;
mod table;
mod trace;

pub use answer::{Answer, Curve, Histogram, Quantity, Stats, Verdict};
pub use budget::{Budget, Cancel, Estimate, Exhausted, Limits, Progress, STACK_BYTES, Scheduler, on_threads};
pub use decimal::{digits, exact_decimal};
pub use diagnostic::{Diagnostic, Diagnostics, Excerpt, Located, Severity};
pub use event::{
    Choice, Event, FieldReport, GoalReport, GoalStatus, Offer, OutputFile, RequirementReport, SuiteReport, Summary,
};
pub use expectation::expectation;
pub use files::{Bundle, Disk, Files, MAX_FILE_BYTES};
pub use listing::{Listed, Listing, line_end, lines_above};
pub use markup::{xml_attribute, xml_escaped, xml_text};
pub use race::{Entrant, Pacer, Turn};
pub use realizability::{Deadlock, IndependentPart, Realizability};
pub use scenario::ScenarioAnswer;
pub use source::{FileId, Place, Sources, Span, decode};
pub use spelling::{misspelt, suggest};
pub use table::{Cell, Row, Table};
pub use trace::{Action, Column, ColumnKind, Participant, Relevance, Trace, Value, WordType};

/// An exact number, used for delays and clock values.
pub type Rational = dashu_ratio::RBig;
