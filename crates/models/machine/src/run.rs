//! What the environment does to a machine, and the trace that comes of it.

use fusee_core::{Action, Column, ColumnKind, Participant, Rational, Trace, Value};
use fusee_program::{Address, Environment, Expr, Halt, Interpreter, Interval, Memory, Test};

use crate::execution::Cycle;
use crate::machine::{Content, Machine};
use crate::model::TimeUnit;

pub(crate) enum Operation {
    Reset,
    /// `fill` computes the arguments.
    Raise {
        input: usize,
        fill: Expr,
    },
    /// Yields the ticks.
    Elapse(Expr),
    /// A cycle of this instance.
    Schedule(usize),
    /// Changes only the variables of a scenario.
    Assign(Expr),
}

/// An operation that has been carried out.
pub(crate) enum Cause {
    Reset,
    Raised { input: usize, arguments: Vec<i32> },
    Elapsed(i32),
    Scheduled(usize),
    Assigned,
}

pub(crate) struct Moment {
    pub cause: Cause,
    pub state: Box<[i32]>,
}

/// Makes the choices of a program that has no clocks.
struct Chooser<'a>(&'a mut dyn FnMut(Interval) -> i32);

impl Environment for Chooser<'_> {
    fn test_clocks(&mut self, _: Test) -> bool {
        unreachable!("machines count time in variables")
    }

    fn set_clock(&mut self, _: Address, _: i32) {}

    fn stop_clock(&mut self, _: Address) {}

    fn choose(&mut self, range: Interval) -> i32 {
        self.0(range)
    }
}

pub(crate) struct Player<'a> {
    pub machine: &'a Machine<'a>,
    memory: Memory,
}

impl<'a> Player<'a> {
    pub fn new(machine: &'a Machine<'a>) -> Self {
        Self { machine, memory: machine.program.memory.clone() }
    }

    pub fn evaluate(
        &mut self,
        state: &[i32],
        code: &Expr,
        choose: &mut dyn FnMut(Interval) -> i32,
    ) -> Result<i32, Halt> {
        self.memory.state_mut().copy_from_slice(state);
        self.run(code, choose)
    }

    fn run(&mut self, code: &Expr, choose: &mut dyn FnMut(Interval) -> i32) -> Result<i32, Halt> {
        let word =
            Interpreter::new(self.machine.program.functions(), &mut self.memory, &mut Chooser(choose)).run(code)?;
        Ok(word as i32)
    }

    pub fn perform(
        &mut self,
        state: &[i32],
        operation: &Operation,
        choose: &mut dyn FnMut(Interval) -> i32,
    ) -> Result<Moment, Halt> {
        let (machine, call) = (self.machine, |function| Expr::Call(function, Vec::new()));
        self.memory.state_mut().copy_from_slice(state);
        let (cause, code) = match *operation {
            Operation::Reset => (Cause::Reset, call(machine.reset)),
            Operation::Raise { input, ref fill } => {
                self.run(fill, choose)?;
                let raised = &machine.inputs[input];
                let arguments = self.memory.block(raised.arguments, raised.ranges.len()).to_vec();
                (Cause::Raised { input, arguments }, call(raised.raise))
            }
            Operation::Elapse(ref ticks) => {
                let ticks = self.run(ticks, choose)?;
                (Cause::Elapsed(ticks), Expr::Call(machine.elapse, vec![Expr::Int(ticks)]))
            }
            Operation::Schedule(instance) => (Cause::Scheduled(instance), call(machine.steps[instance])),
            Operation::Assign(ref code) => (Cause::Assigned, code.clone()),
        };
        self.run(&code, choose)?;
        Ok(Moment { cause, state: self.memory.state().into() })
    }
}

impl Machine<'_> {
    /// One row for each reset and each cycle. Times are in milliseconds.
    pub(crate) fn trace<'m>(&self, moments: impl IntoIterator<Item = &'m Moment>) -> Trace {
        let column = |content: &Content| match content {
            Content::Region(_) => ColumnKind::Location,
            Content::Variable(_) => ColumnKind::Variable,
            Content::Output(_) => ColumnKind::Define,
        };
        let columns = self.observables.iter().map(|one| Column::new(one.name.clone(), column(&one.content))).collect();
        let mut trace = Trace { columns, ..Trace::default() };
        let (mut ticks, mut inputs) = (0i64, Vec::new());
        for Moment { cause, state } in moments {
            let heading = match *cause {
                Cause::Raised { input, ref arguments } => {
                    inputs.push(self.arrival(input, arguments));
                    continue;
                }
                Cause::Elapsed(more) => {
                    ticks += i64::from(more);
                    continue;
                }
                Cause::Assigned => continue,
                Cause::Reset => remark("reset", self.top().name.text.clone()),
                Cause::Scheduled(instance) => self.heading(instance),
            };
            let mut participants = vec![heading];
            participants.append(&mut inputs);
            let row = trace.times.len();
            participants.extend(self.record(&mut trace.columns, row, state));
            if row == 0 {
                let outputs = participants.iter().filter(|one| one.process == "out").flat_map(|one| &one.sync);
                let lines = self.active_states(state).chain(outputs.map(|output| format!("{output} is raised")));
                trace.beginning = lines.map(|line| format!("start: {line}")).collect();
            }
            trace.actions.push((row > 0).then_some(Action { participants, choices: Vec::new() }));
            trace.times.push(self.milliseconds(ticks));
        }
        trace
    }

    pub fn milliseconds(&self, ticks: i64) -> Value {
        let per_millisecond = TimeUnit::Millisecond.nanoseconds() / self.tick.nanoseconds();
        (&(Rational::from(ticks) / Rational::from(per_millisecond))).into()
    }

    /// What the environment does in a cycle.
    pub fn action(&self, cycle: &Cycle) -> Action {
        let inputs = cycle.inputs.iter().map(|(input, arguments)| self.arrival(*input, arguments));
        Action { participants: [self.heading(cycle.instance)].into_iter().chain(inputs).collect(), choices: Vec::new() }
    }

    fn heading(&self, instance: usize) -> Participant {
        remark("cycle", if instance == 0 { &self.top().name.text } else { &self.instances[instance].path }.clone())
    }

    fn arrival(&self, input: usize, arguments: &[i32]) -> Participant {
        let event = self.inputs[input].event;
        message("in", &self.library.event_name(self.top(), event), &self.occurrence(event, arguments))
    }

    /// Adds a row, and tells which regions have changed their state and which outputs are raised.
    fn record(&self, columns: &mut [Column], row: usize, state: &[i32]) -> Vec<Participant> {
        let mut participants = Vec::new();
        for (observable, column) in self.observables.iter().zip(columns) {
            let value = self.observe(observable, state);
            match (&observable.content, column.changes.last()) {
                (Content::Region(_), Some((_, before))) if *before != value => {
                    let [from, to] = [before, &value].map(Value::to_string);
                    let [from, to] = [from, to].map(|name| if name.is_empty() { "(inactive)".into() } else { name });
                    participants.push(Participant { from, to, sync: None, ..remark(&observable.name, String::new()) });
                }
                (Content::Output(_), _) if value != Value::Bool(false) => {
                    participants.push(message("out", &observable.name, &value));
                }
                _ => {}
            }
            column.record(row, value);
        }
        participants
    }
}

fn message(direction: &str, event: &str, occurrence: &Value) -> Participant {
    let arguments = if let Value::Text(arguments) = occurrence { arguments.as_str() } else { "" };
    remark(direction, format!("{event}{arguments}"))
}

/// A line of a step that is no change of state.
fn remark(subject: &str, text: String) -> Participant {
    let (from, to, selected) = Default::default();
    Participant { process: subject.into(), from, to, edge: 0, sync: Some(text), selected }
}
