//! Yakindu's steps, spelled out as procedures over one variable for each region.
//!
//! In a model, a region of its own calls them, and the chart's regions then follow the variables. A test calls them
//! itself.

mod engine;
mod entering;
mod events;
mod mocks;
mod reacting;
mod statements;
mod test;
mod timers;

use foldhash::HashMap;
use fusee_core::Span;

pub use self::test::{Ending, Test, test};
use super::arithmetic::{Level, Value};
use super::code::{Code, Drawing, Firing};
use super::declarations::{Symbol, Type};
use super::names::Names;
use super::{Execution, Translated, Translation};
use crate::chart::{RegionId, Transition, TransitionId, VertexId, VertexKind};

#[derive(Default)]
pub(super) struct Plan<'a> {
    pub execution: Execution,
    regions: Vec<RegionVariables>,
    timers: Vec<timers::TimerVariables<'a>>,
    queue: Option<events::Queue>,
    routines: HashMap<Routine, String>,
    /// Those that are called, but not yet written.
    pending: Vec<Routine>,
    written: Code,
    harness: test::Harness<'a>,
}

struct RegionVariables {
    ty: String,
    /// The value for no state.
    none: String,
    active: String,
    /// Whether this cycle has entered the active state, which then does not react.
    is_new: String,
    history: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Routine {
    Enter,
    Exit,
    Cycle,
    /// One pass over the active states.
    Step,
    React(VertexId),
    LocalReactions(Option<VertexId>),
    Fire(TransitionId),
    /// Enters a state by default, or passes a pseudostate.
    Arrive(VertexId),
    Leave(VertexId),
    RestoreDeep(RegionId),
    Wait,
}

impl Plan<'_> {
    /// A variable of the test that is being translated.
    pub fn local(&self, name: &str) -> Option<Symbol> {
        self.harness.locals.iter().rev().find(|(known, _)| *known == name).map(|&(_, symbol)| symbol)
    }
}

/// What Yakindu leaves undefined is a fault.
fn fault(span: Span, reason: &str) -> Code {
    Code::of(span, format!("assert(false); // {reason}"))
}

impl Translation<'_> {
    fn declare_plan(&mut self) -> Translated<()> {
        let chart = self.chart;
        let has =
            |region: RegionId, kind| chart.regions[region].vertices.iter().any(|&one| chart.vertices[one].kind == kind);
        for (id, region) in chart.regions.iter().enumerate() {
            let (span, name, mut literals) = (region.name.span, self.drawn.regions[id].clone(), Names::default());
            let states: Vec<_> = chart.states_of(id).map(|state| literals.fresh(&self.drawn.vertices[state])).collect();
            let (ty, none) = (self.names.fresh(&format!("{name}_states")), literals.fresh("none"));
            self.globals
                .line(span, format!("type {ty} : enum {{ {} }}", [vec![none.clone()], states].concat().join(", ")));
            let mut around = region
                .parent
                .into_iter()
                .flat_map(|parent| chart.ancestry(parent))
                .map(|one| chart.vertices[one].region)
                .chain([id]);
            let is_remembered =
                has(id, VertexKind::ShallowHistory) || around.any(|one| has(one, VertexKind::DeepHistory));
            let history = is_remembered.then(|| self.names.fresh(&format!("{name}_history")));
            history.iter().for_each(|history| self.fields.line(span, format!("var {history} : {ty}")));
            let active = self.transient(span, &format!("{name}_state"), &ty);
            let is_new = self.transient(span, &format!("{name}_is_new"), "boolean");
            self.plan.regions.push(RegionVariables { none: format!("{ty}::{none}"), ty, active, is_new, history });
        }
        self.declare_events();
        self.declare_timers()
    }

    /// The value that stands for a state.
    fn literal(&self, state: VertexId) -> String {
        format!("{}::{}", self.plan.regions[self.chart.vertices[state].region].ty, self.drawn.vertices[state])
    }

    fn is_in(&self, state: VertexId) -> Value {
        let active = &self.plan.regions[self.chart.vertices[state].region].active;
        Value::new(format!("{active} = {}", self.literal(state)), Type::Boolean, Level::Comparison)
    }

    /// A composite state counts as active only while a state without regions inside it is.
    pub(super) fn is_active(&self, state: VertexId) -> Value {
        let inner = self.chart.vertices[state].regions.iter().flat_map(|&region| self.chart.states_of(region));
        let inner: Vec<_> = inner.map(|inner| self.is_active(inner)).collect();
        if inner.is_empty() { self.is_in(state) } else { Value::any(inner) }
    }

    /// Runs the code of the state that a variable holds.
    fn switch(
        &mut self,
        region: RegionId,
        variable: &str,
        mut case: impl FnMut(&mut Self, VertexId) -> Translated<Code>,
    ) -> Translated<Code> {
        let (chart, mut cases, mut code) = (self.chart, Code::default(), Code::default());
        for state in chart.states_of(region) {
            let body = case(self, state)?;
            cases.under(chart.vertices[state].name.span, format!("case {} :", self.literal(state)), body);
        }
        if !cases.is_empty() {
            code.block(chart.regions[region].name.span, format!("switch ({variable})"), cases);
        }
        Ok(code)
    }

    fn routine(&mut self, routine: Routine) -> String {
        if let Some(name) = self.plan.routines.get(&routine) {
            return name.clone();
        }
        let (vertices, transitions) = (&self.drawn.vertices, &self.chart.transitions);
        let wanted = match routine {
            Routine::Enter => "enter_statechart".into(),
            Routine::Exit => "exit_statechart".into(),
            Routine::Cycle => "run_cycle".into(),
            Routine::Step => "step".into(),
            Routine::Wait => "wait".into(),
            Routine::React(state) => format!("react_{}", vertices[state]),
            Routine::LocalReactions(owner) => format!("stay_{}", owner.map_or(&self.name, |state| &vertices[state])),
            Routine::Fire(id) => {
                format!("fire_{}_to_{}", vertices[transitions[id].source], vertices[transitions[id].target])
            }
            Routine::Arrive(vertex) => format!("enter_{}", vertices[vertex]),
            Routine::Leave(state) => format!("exit_{}", vertices[state]),
            Routine::RestoreDeep(region) => format!("restore_{}", self.drawn.regions[region]),
        };
        let name = self.names.fresh(&wanted);
        self.plan.routines.insert(routine, name.clone());
        self.plan.pending.push(routine);
        name
    }

    pub(super) fn drawing(&self) -> Drawing {
        let transitions = self.chart.transitions.iter().enumerate();
        let firing = |(id, transition): (usize, &Transition)| {
            let [source, target] = [transition.source, transition.target].map(|end| self.drawn.vertices[end].clone());
            let procedure = |partner| self.plan.routines.get(&Routine::Fire(partner)).cloned();
            Firing {
                source,
                target,
                procedures: self.partners(id).into_iter().filter_map(procedure).collect(),
                span: transition.label.span,
            }
        };
        let exit = |(state, name): (usize, &String)| {
            Some((name.clone(), self.plan.routines.get(&Routine::Leave(state))?.clone()))
        };
        Drawing {
            firings: transitions
                .filter(|(_, transition)| !self.chart.vertices[transition.source].is_entry())
                .map(firing)
                .collect(),
            exits: self.drawn.vertices.iter().enumerate().filter_map(exit).collect(),
        }
    }

    fn call(&mut self, routine: Routine) -> Code {
        Code::of(self.place(routine).1, format!("{}();", self.routine(routine)))
    }

    /// The vertex whose texts a routine holds, and what it stands for.
    fn place(&self, routine: Routine) -> (Option<VertexId>, Span) {
        match routine {
            Routine::React(id) | Routine::LocalReactions(Some(id)) | Routine::Arrive(id) | Routine::Leave(id) => {
                (Some(id), self.chart.vertices[id].name.span)
            }
            Routine::Fire(id) => (Some(self.chart.transitions[id].source), self.chart.transitions[id].label.span),
            Routine::RestoreDeep(region) => (None, self.chart.regions[region].name.span),
            _ => (None, self.chart.name.span),
        }
    }

    fn procedure(&mut self, span: Span, signature: &str, body: Code) {
        let mut code = Code::default();
        code.block(span, format!("procedure {signature}"), body);
        self.plan.written.paragraph(code);
    }

    fn write_routines(&mut self) -> Translated<()> {
        while let Some(routine) = self.plan.pending.pop() {
            let (span, mut signature);
            ((self.context, span), signature) = (self.place(routine), "() : void".to_string());
            let body = match routine {
                Routine::Enter => self.enter(None, |this, region| Ok(this.enter_region(region, None)))?,
                Routine::Exit => self.leave(None)?,
                Routine::Cycle => self.cycle(),
                Routine::Step => self.step()?,
                Routine::React(state) => {
                    signature = "() : boolean".into();
                    self.react(state)?
                }
                Routine::LocalReactions(owner) => self.local_reactions(owner)?,
                Routine::Fire(transition) => self.fire(transition)?,
                Routine::Arrive(vertex) => self.arrive(vertex)?,
                Routine::Leave(state) => self.leave(Some(state))?,
                Routine::RestoreDeep(region) => self.restore(region, true)?,
                Routine::Wait => {
                    let given = self.names.fresh("given");
                    signature = format!("({given} : integer) : void");
                    self.wait(&given)
                }
            };
            let name = self.routine(routine);
            self.procedure(span, &(name + &signature), body);
        }
        Ok(())
    }
}
