//! Generator files as they were written.

use fusee_core::Span;
use fusee_machine::model::{Criterion, Name, Refusal};

use crate::tree::{Duration, Expression};

#[derive(Default)]
pub struct Generator {
    pub packages: Vec<Name>,
    /// Yakindu files.
    pub externals: Vec<Name>,
    pub traces: Vec<Name>,
    pub includes: Vec<Name>,
    pub tasks: Vec<Task>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum TaskKind {
    Statechart,
    Interface,
    Analysis,
    Verification,
    Code,
    Test,
    /// It changes only the input of one of Gamma's back ends.
    Tuning,
    #[default]
    Refused,
}

#[derive(Default)]
pub struct Task {
    pub kind: TaskKind,
    pub keyword: Name,
    /// The statechart, component or trace that it is about. A verification has none.
    pub subject: Reference,
    /// The keys whose values are texts or words.
    pub settings: Vec<(Name, Name)>,
    pub mappings: Vec<InterfaceMapping>,
    pub periods: Vec<InstancePeriod>,
    pub coverage: Vec<Coverage>,
    /// Each key with the tokens of its whole entry, by which two tasks can be compared.
    pub wording: Vec<(String, String)>,
    pub refused_criteria: Vec<Refusal>,
}

/// `Name` or `Name(2, true)`
#[derive(Clone, Default)]
pub struct Reference {
    pub name: Name,
    pub arguments: Vec<Expression>,
}

pub struct InterfaceMapping {
    pub yakindu: Name,
    pub gamma: Name,
    pub is_provided: bool,
    /// Yakindu's events, each with Gamma's.
    pub events: Vec<(Name, Name)>,
}

pub struct InstancePeriod {
    /// Empty for the whole component.
    pub instance: Vec<Name>,
    pub bounds: [Duration; 2],
    pub span: Span,
}

pub struct Coverage {
    pub criterion: Criterion,
    pub include: Vec<Part>,
    pub exclude: Vec<Part>,
}

pub struct Part {
    pub kind: PartKind,
    pub instance: Vec<Name>,
    pub member: Vec<Name>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum PartKind {
    Instance,
    Port,
    State,
    Transition,
    Variable,
}

impl Task {
    pub fn all<'t>(&'t self, key: &str) -> impl Iterator<Item = &'t Name> {
        self.settings.iter().filter(move |(known, _)| known.text == key).map(|(_, value)| value)
    }

    pub fn setting(&self, key: &str) -> Option<&Name> {
        self.all(key).next()
    }

    /// Whether both say the same under the keys that end like this.
    pub fn agrees_with(&self, other: &Self, ending: &str) -> bool {
        let is_meant = |(key, _): &&(String, String)| key.ends_with(ending);
        self.wording.iter().filter(is_meant).eq(other.wording.iter().filter(is_meant))
    }
}
