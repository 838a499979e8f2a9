//! Work that is done once, on demand.

use foldhash::HashMap;
use fusee_core::Span;

use super::faults::Fault;
use super::{DefineId, Lowering, Outcome, Place, Stop, Time, VariableId, error};
use crate::limits::{self, with_stack};

/// What an expression mentions, whether or not its value depends on it.
#[derive(Clone, Copy, Default)]
pub struct Reads {
    pub variable: bool,
    pub next: bool,
    pub input: Option<VariableId>,
}

impl Reads {
    pub fn include(&mut self, other: Self) {
        self.variable |= other.variable;
        self.next |= other.next;
        self.input = self.input.or(other.input);
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Task {
    Declaration(usize),
    Define(DefineId, Time),
    Variable(VariableId, Time),
}

#[derive(Clone)]
pub(super) struct Done {
    pub place: Place,
    pub fault: Fault,
    pub reads: Reads,
}

enum Progress {
    /// It was begun while this many equations were on trial.
    Open(usize),
    Closed(Outcome<Done>),
}

#[derive(Default)]
pub struct Memo {
    tasks: HashMap<Task, Progress>,
    pub open: usize,
    /// How many of the open tasks are trying an equation of `TRANS` as a next-state function.
    pub trials: usize,
}

impl Lowering {
    /// `span` is where the result is needed.
    pub(super) fn remembered(
        &mut self,
        task: Task,
        span: Span,
        work: impl FnOnce(&mut Self) -> Outcome<Place>,
    ) -> Outcome<Done> {
        match self.memo.tasks.get(&task) {
            Some(Progress::Closed(outcome)) => return outcome.clone(),
            // A circle through an equation is legal: the equation stays a constraint.
            Some(&Progress::Open(trials)) if trials < self.memo.trials => return Err(Stop::NoFunction),
            Some(Progress::Open(_)) => return Err(self.circular(task, span)),
            None => limits::DEPENDENCY_DEPTH.check(self.memo.open, span)?,
        }
        self.memo.tasks.insert(task, Progress::Open(self.memo.trials));
        self.memo.open += 1;
        let bindings = std::mem::take(&mut self.bindings);
        let outcome = with_stack(|| self.watching(|this| this.apart(work)));
        let outcome = outcome.map(|((place, fault), reads)| Done { place, fault, reads });
        self.bindings = bindings;
        self.memo.open -= 1;
        match outcome {
            Err(Stop::NoFunction) => self.memo.tasks.remove(&task),
            _ => self.memo.tasks.insert(task, Progress::Closed(outcome.clone())),
        };
        outcome
    }

    /// Gives what the work reads, which does not count for the expression around it.
    pub(super) fn watching<T>(&mut self, work: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<(T, Reads)> {
        let outer = std::mem::take(&mut self.reads);
        let result = work(self);
        let reads = std::mem::replace(&mut self.reads, outer);
        Ok((result?, reads))
    }

    #[cold]
    fn circular(&self, task: Task, span: Span) -> Stop {
        let subject = match task {
            Task::Declaration(id) => format!("the type of `{}`", self.declarations[id].name),
            Task::Define(id, _) => format!("`{}`", self.full_name(self.defines[id].owner, self.defines[id].key)),
            Task::Variable(id, Time::Next) => format!("the next value of `{}`", self.variables[id].name),
            Task::Variable(id, Time::Start) => format!("the initial value of `{}`", self.variables[id].name),
            Task::Variable(id, _) => format!("`{}`", self.variables[id].name),
        };
        error("circular", format!("{subject} is defined in terms of itself"), span).into()
    }
}
