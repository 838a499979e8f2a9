//! One test, as a statechart that runs all of it when it is reset and keeps the outcome in its variables.

use foldhash::HashMap;
use fusee_core::Span;

use super::mocks::Mocked;
use crate::Chart;
use crate::translate::code::{Code, Package};
use crate::translate::declarations::{Symbol, Type};
use crate::translate::{Style, Translated, Translation};
use crate::tree::{Expression, ExpressionKind, TestClass, TestOperation};

/// How many rounds all the loops of a test, and the cycles that it waits for, may add up to.
const MOST_ROUNDS: usize = 1_000_000;

pub struct Test {
    pub package: Package,
    /// The variable that holds the number of the stop that was reached, counted from 1.
    stopped_at: String,
    stops: Vec<Stop>,
    /// The value that stands for each string.
    texts: Vec<(Option<String>, String)>,
}

pub enum Ending {
    Passed,
    Failed { assertion: Span, message: Option<String>, instead: Vec<String> },
    Undecided { reason: String, span: Span },
}

pub enum Stop {
    Failed { assertion: Span, message: Option<String>, readings: Vec<Reading> },
    Undecided { reason: String, span: Span },
}

/// What a variable of the translation says about something of the user's.
#[derive(PartialEq)]
pub struct Reading {
    pub subject: String,
    pub variable: String,
    pub meaning: Meaning,
}

#[derive(PartialEq)]
pub enum Meaning {
    Value(Type),
    Presence,
    /// With the value for no state.
    State(String),
    Calls,
}

#[derive(Default)]
pub struct Harness<'a> {
    pub class: Option<&'a TestClass>,
    /// Those of the class come first.
    pub locals: Vec<(&'a str, Symbol)>,
    /// The operations that are being translated, each with the variable for its result.
    pub open: Vec<(&'a str, Option<usize>)>,
    /// Those that have been, with their procedures too.
    pub procedures: HashMap<&'a str, (String, Option<usize>)>,
    pub mocked: HashMap<usize, Mocked>,
    pub stops: Vec<Stop>,
    pub stopped_at: String,
    pub is_returning: String,
    pub rounds: String,
}

impl Harness<'_> {
    pub fn is_in_test(&self) -> bool {
        !self.open.is_empty()
    }
}

pub fn test<'a>(chart: &'a Chart, class: &'a TestClass, operation: &'a TestOperation) -> Translated<Test> {
    let (mut this, span) = (Translation::native(chart, Style::Test)?, operation.name.span);
    this.declare_plan()?;
    this.context = None;
    this.plan.harness = Harness {
        class: Some(class),
        stopped_at: this.hidden(span, "stopped_at", Type::Integer),
        is_returning: this.hidden(span, "is_returning", Type::Boolean),
        rounds: this.hidden(span, "rounds", Type::Integer),
        ..Harness::default()
    };
    let (mut start, mut transitions) = (Code::default(), Code::default());
    class.variables.iter().try_for_each(|variable| this.declare_local(variable, &mut start))?;
    this.call_operation(operation, &[], span, &mut start)?;
    this.plan.harness.class = None;
    this.plan.harness.locals.clear();
    this.write_routines()?;
    this.write_mocks();
    let (nodes, _) = this.driver(start, &mut transitions);
    let mut body = this.driver_region(nodes);
    body.paragraph(transitions);
    body.paragraph(std::mem::take(&mut this.plan.written));
    let (Harness { stopped_at, stops, .. }, texts) = (std::mem::take(&mut this.plan.harness), this.texts.clone());
    Ok(Test { package: this.package(&class.name.text, &[], body), stopped_at, stops, texts })
}

impl Test {
    /// `read` gives the text of the value that a variable has after the reset.
    pub fn ending(&self, read: impl Fn(&str) -> String) -> Ending {
        let read = |variable: &str| read(variable.trim_start_matches('^'));
        let is = |value: &str, literal: &str| literal.rsplit([':', '^']).next() == Some(value);
        let describe = |Reading { subject, variable, meaning }: &Reading| match (meaning, read(variable)) {
            (Meaning::Presence, value) => format!("{subject} is {}raised", if value == "true" { "" } else { "not " }),
            (Meaning::State(none), value) if is(&value, none) => format!("{subject} is inactive"),
            (Meaning::State(_), state) => format!("{subject} is in {state}"),
            (Meaning::Calls, count) => format!("the calls of {subject} number {count}"),
            (Meaning::Value(Type::Text), value) => match self.texts.iter().find(|(_, literal)| is(&value, literal)) {
                Some((None, _)) => format!("{subject} is null"),
                text => format!("{subject} is {:?}", text.and_then(|(text, _)| text.as_deref()).unwrap_or_default()),
            },
            (Meaning::Value(_), value) => format!("{subject} is {value}"),
        };
        let number: usize = read(&self.stopped_at).parse().expect("the variable is an integer");
        match number.checked_sub(1).map(|index| &self.stops[index]) {
            None => Ending::Passed,
            Some(Stop::Undecided { reason, span }) => Ending::Undecided { reason: reason.clone(), span: *span },
            Some(Stop::Failed { assertion, message, readings }) => Ending::Failed {
                assertion: *assertion,
                message: message.clone(),
                instead: readings.iter().map(describe).collect(),
            },
        }
    }
}

impl Translation<'_> {
    /// Notes why the test ends here, unless it has ended already.
    pub(super) fn stop(&mut self, span: Span, stop: Stop) -> Code {
        let Harness { stops, stopped_at, .. } = &mut self.plan.harness;
        stops.push(stop);
        Code::of(span, format!("if ({stopped_at} = 0) {stopped_at} := {};", stops.len()))
    }

    /// Leaves the procedure if the test has ended.
    pub(super) fn unwind(&self, span: Span) -> Code {
        Code::of(span, format!("if ({} != 0) return;", self.plan.harness.stopped_at))
    }

    /// Runs the body until it returns.
    pub(super) fn repeat(&mut self, span: Span, body: Code) -> Code {
        let (rounds, mut code) = (self.plan.harness.rounds.clone(), Code::default());
        let mut round = Code::of(span, format!("{rounds} := {rounds} + 1;"));
        let reason = format!("the test did not end within {MOST_ROUNDS} rounds of loops and cycles");
        round.when(span, &format!("{rounds} > {MOST_ROUNDS}"), self.stop(span, Stop::Undecided { reason, span }));
        round.append(self.unwind(span));
        round.append(body);
        code.block(span, format!("for ({} : integer in <+ 0 .. {MOST_ROUNDS} +>)", self.names.fresh("round")), round);
        code
    }

    /// All that an assertion reads.
    pub(super) fn readings(&self, assertion: &Expression) -> Vec<Reading> {
        let (chart, mut readings) = (self.chart, Vec::new());
        let mut note = |subject: String, variable: &str, meaning| {
            let reading = Reading { subject, variable: variable.into(), meaning };
            if !readings.contains(&reading) {
                readings.push(reading);
            }
        };
        for part in assertion.parts() {
            let mut regions = Vec::new();
            match &part.kind {
                ExpressionKind::Reference(path, None) => match self.symbol(path) {
                    Ok(Symbol::Variable(id)) if !self.variables[id].is_constant => {
                        note(path.to_string(), &self.variables[id].name, Meaning::Value(self.variables[id].ty));
                    }
                    Ok(Symbol::Event(id)) => note(path.to_string(), &self.events[id].flag, Meaning::Presence),
                    Err(_) => regions.clone_from(&chart.top_regions),
                    _ => {}
                },
                ExpressionKind::ValueOf(path) => {
                    let event = self.event(path).map(|id| &self.events[id]);
                    event
                        .iter()
                        .for_each(|event| note(format!("valueof({path})"), &event.value, Meaning::Value(event.ty)));
                }
                ExpressionKind::Active(path) => {
                    regions.extend(
                        self.state(path)
                            .into_iter()
                            .flat_map(|state| chart.ancestry(state))
                            .map(|one| chart.vertices[one].region),
                    );
                    regions.reverse();
                }
                _ => {}
            }
            for region in regions {
                let variables = &self.plan.regions[region];
                note(chart.region_name(region), &variables.active, Meaning::State(variables.none.clone()));
            }
        }
        readings
    }
}
