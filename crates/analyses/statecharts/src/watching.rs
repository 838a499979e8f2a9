//! Lets a caller add monitors to the circuit of a statechart, and decides questions about them.
//!
//! Step 0 is the reset, and each later step a cycle. A signal has its value after the step, and an input that in it.

use fusee_circuit::{Lit, Question, Role, Signal, Sort, System};
use fusee_core::{Scheduler, Span, Value};
use fusee_machine::circuit::{Circuit, Environment, Manner};
use fusee_machine::model::{Direction, Expression, ExpressionKind, Refusal, Type};
use fusee_machine::{Machine, lower_with};
use fusee_program::Expr;
use fusee_symbolic::{Options, Outcome};

use crate::encoding::{Encoding, encode};
use crate::verify::{Task, Verifier};
use crate::{Design, Evidence, Finding, Obstacle};

pub struct Watched<'a> {
    pub signals: Vec<Result<Signal, Refusal>>,
    sources: Vec<Result<Source, Refusal>>,
    circuit: Circuit<'a>,
    gap: Option<(String, Span)>,
    assumes: String,
}

#[derive(Clone)]
enum Source {
    Code(Expr),
    /// A position among the inputs, and that of an argument.
    Input(usize, Option<usize>),
}

/// Has `work` look at a design, with a signal for each of these variables, states, outputs or inputs.
pub fn watch<T>(
    design: &Design,
    observed: &[&Expression],
    scheduler: &Scheduler,
    work: impl FnOnce(Watched) -> T,
) -> Result<T, Obstacle> {
    let Design { library, component, arguments, timing } = *design;
    let is_input = |one: &Expression| match one.root().kind {
        ExpressionKind::Present(event) | ExpressionKind::Argument(event, _) => {
            let port = &library.components[component].ports[event.port];
            port.direction(&port.events(library)[event.event]) == Direction::In
        }
        _ => false,
    };
    let stored: Vec<&Expression> = observed.iter().copied().filter(|one| !is_input(one)).collect();
    let (machine, codes) = lower_with(library, component, arguments, timing.unit(), &stored)?;
    let mut codes = codes.into_iter().map(|code| code.map(Source::Code));
    let source =
        |one: &&Expression| if is_input(one) { input(&machine, one) } else { codes.next().expect("it is stored") };
    let sources: Vec<_> = observed.iter().map(source).collect();
    let environment = Environment::new(&machine, timing)?;
    let manner = Manner { resets_in_a_step: true, ..Manner::new(scheduler.start()) };
    let Encoding { mut circuit, gap } = encode(&environment, &[], manner)?;
    let mut signals = Vec::new();
    for (one, source) in observed.iter().zip(&sources) {
        let (role, mut bits) = match source {
            Ok(Source::Code(code)) => (Role::State, circuit.value_after_step(code)?),
            Ok(Source::Input(position, argument)) => (Role::Input, circuit.input(*position, *argument)),
            Err(refusal) => {
                signals.push(Err(refusal.clone()));
                continue;
            }
        };
        let sort = match one.ty {
            Type::Boolean => Ok(Sort::Boolean),
            Type::Integer => Ok(Sort::Word { signed: true }),
            Type::Enum(id) => {
                Ok(Sort::Enumeration(library.enums[id].literals.iter().map(|one| one.text.clone()).collect()))
            }
            _ => Err(Refusal { reason: "only a boolean, an integer or an enum can be watched".into(), span: one.span }),
        };
        bits.truncate(if one.ty == Type::Boolean { 1 } else { bits.len() });
        signals.push(sort.map(|sort| Signal { name: String::new(), role, sort, bits }));
    }
    Ok(work(Watched { signals, sources, circuit, gap, assumes: environment.describe() }))
}

fn input(machine: &Machine, observed: &Expression) -> Result<Source, Refusal> {
    let refusal =
        || Refusal { reason: "an input with records or arrays cannot be watched".into(), span: observed.span };
    let (event, argument) = match observed.kind {
        ExpressionKind::Present(event) => (event, None),
        ExpressionKind::Argument(event, index) => (event, Some(index)),
        _ => return Err(refusal()),
    };
    let position = machine.inputs.iter().position(|input| input.event == event);
    let unused = || Refusal { reason: "nothing receives this input".into(), span: observed.span };
    let position = position.ok_or_else(unused)?;
    let earlier = machine.library.event(machine.top(), event).parameters.iter().take(argument.unwrap_or(0));
    let is_plain = earlier.into_iter().all(|one| matches!(one.ty, Type::Boolean | Type::Integer | Type::Enum(_)));
    is_plain.then_some(Source::Input(position, argument)).ok_or_else(refusal)
}

impl Watched<'_> {
    /// It may get latches and constraints, but no inputs.
    pub fn system(&mut self) -> &mut System {
        self.circuit.system_mut()
    }

    /// Gives each question's position and finding to `answer`. They are about infinite runs. The `firm` constraints
    /// hold in a step that goes wrong too.
    pub fn decide(
        &mut self,
        questions: &[&Question],
        firm: &[Lit],
        options: &Options,
        scheduler: &Scheduler,
        answer: &mut dyn FnMut(&Self, usize, Finding),
    ) {
        let engines = |system: &System, questions: &[&Question], answer: &mut dyn FnMut(usize, Outcome)| {
            fusee_symbolic::check(system, questions, options, scheduler, &mut |index, mut outcome| {
                // A finite run may count on its last state for what happens in the step after it.
                if let (Question::Ltl(_), Some(run)) = (questions[index], &mut outcome.run)
                    && run.loop_start.is_none()
                    && questions[index].lits(|atom| atom.lit).into_iter().any(|lit| !system.reads_inputs(lit))
                {
                    run.steps.push(vec![false; system.inputs.len()]);
                }
                answer(index, outcome)
            })
        };
        let mut faults = crate::verify::Faults::of(&mut self.circuit);
        faults.system.step_constraints.extend(firm);
        let verifier = Verifier::new(&self.circuit, faults, self.gap.clone(), &engines, options, scheduler);
        let task = |(position, &question): (usize, &&Question)| Task::plain(position, question.clone());
        verifier.decide(&questions.iter().enumerate().map(task).collect::<Vec<_>>(), &mut |position, finding| {
            answer(self, position, Finding { assumes: Some(self.assumes.clone()), ..finding })
        });
    }

    /// The number of steps of a run, the one that follows the last, and the values of each signal in the interpreter.
    pub fn values(&self, evidence: &Evidence) -> (usize, Option<usize>, Vec<Vec<Value>>) {
        let execution = self.circuit.machine.execute(evidence.stimulus.clone(), &[]);
        let (steps, cycles) = (0..execution.states().len(), &execution.stimulus.cycles);
        let column = |(source, signal): (&Result<Source, _>, &Result<Signal, _>)| {
            let (Ok(source), Ok(signal)) = (source, signal) else { return Vec::new() };
            let numbers = match source {
                Source::Code(code) => {
                    execution.values(steps.clone().map(|step| (step, code))).expect("a name has a value")
                }
                Source::Input(position, argument) => {
                    let raised =
                        |step: usize| cycles[step.checked_sub(1)?].inputs.iter().find(|(one, _)| one == position);
                    steps
                        .clone()
                        .map(|step| raised(step).map_or(0, |(_, cells)| argument.map_or(1, |at| cells[at])))
                        .collect()
                }
            };
            let value = |number: i32| match &signal.sort {
                Sort::Boolean => Value::Bool(number != 0),
                Sort::Enumeration(names) => Value::Text(names[number as usize].clone()),
                _ => Value::Int(number.into()),
            };
            numbers.into_iter().map(value).collect()
        };
        let loop_start = execution.stimulus.loop_start.map(|start| start + 1);
        (steps.len(), loop_start, self.sources.iter().zip(&self.signals).map(column).collect())
    }
}
