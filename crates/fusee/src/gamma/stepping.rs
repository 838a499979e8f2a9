//! Steps through statecharts, cycle by cycle.

use std::path::Path;

use fusee_core::{Action, Choice, Diagnostic, Rational, Trace, Value};
use fusee_machine::circuit::Environment;
use fusee_machine::model::Timing;
use fusee_machine::{Cycle, Input, Machine, Simulator, lower_with};
use fusee_program::{Halt, Interval};

use super::disabled::{Explainer, guard_parts};
use super::simulation::{STATES_PER_STEP, amended, offers};
use super::{Session, refusal};
use crate::TraceFormat;
use crate::call::Call;
use crate::stepping::{
    self, Cast, Field, Focus, Outlook, Possibility, Stage, Step, User, in_words, locate, parse_delay,
};
use crate::trace_file::Subject;

/// A trace does not say how the machine made its own choices, so they are drawn this often for each row.
const DRAWS: usize = 200;
const BLOCKED: &str = "this cycle breaks an invariant or a constraint";

pub fn step(call: &mut Call, subject: &Subject, user: &dyn User) -> Result<(), Diagnostic> {
    let Some(opened) = super::opening::open(call, subject)? else { return Ok(()) };
    let session = Session { call, subject, opened: &opened };
    let design = session.design()?;
    let lower = |conditions: &[&_]| {
        lower_with(design.library, design.component, design.arguments, design.timing.unit(), conditions)
            .map_err(refusal)
    };
    // Only the machine tells which instances there are.
    let parts = guard_parts(&lower(&[])?.0);
    let (machine, codes) = lower(&parts.iter().map(|(_, part)| part).collect::<Vec<_>>())?;
    let environment = Environment::new(&machine, design.timing).map_err(refusal)?;
    let simulator = Simulator::start(&environment, session.call.request.seed);
    match &simulator.execution.halt {
        Some(Halt::Fault(fault)) => return Err(Diagnostic::error("fault", machine.describe(fault)).at(fault.span)),
        Some(Halt::Blocked) => return Err(Diagnostic::error("simulation", "the reset breaks an invariant")),
        None => {}
    }
    let explainer = Explainer::new(session.call, &machine, &parts, codes);
    let is_free = *design.timing == Timing::Free;
    stepping::converse(
        &mut Charts { session: &session, machine: &machine, simulator, explainer, is_free },
        subject,
        user,
    );
    Ok(())
}

struct Charts<'a> {
    session: &'a Session<'a>,
    machine: &'a Machine<'a>,
    simulator: Simulator<'a>,
    explainer: Explainer<'a>,
    is_free: bool,
}

impl Charts<'_> {
    /// The row of a cycle that has gone wrong is no state.
    fn is_state(&self, row: usize) -> bool {
        row < self.simulator.execution.rows()
    }

    fn windows(&self, row: usize) -> Vec<(usize, Interval)> {
        if self.is_state(row) { self.simulator.windows_after(row) } else { Vec::new() }
    }

    /// Those of the command line, after the cycles that wait for the next timeout.
    fn options(&self, row: usize) -> Vec<(Cycle, Choice)> {
        let windows = self.windows(row);
        let timeouts =
            self.machine.instances.iter().flat_map(|instance| &instance.timeouts).filter(|_| self.is_state(row));
        let due =
            timeouts.map(|&cell| self.simulator.execution.state(row)[cell as usize]).filter(|&left| left > 0).min();
        let waits = windows.iter().filter_map(|&(instance, window)| {
            let ticks = due.filter(|&due| due > window.low && window.contains(due))?;
            let (cycle, choice) = offers(self.machine, &[(instance, Interval::new(ticks, ticks))]).swap_remove(0);
            Some((cycle, Choice { window: format!("{}, when a timeout is due", choice.window), ..choice }))
        });
        waits.chain(offers(self.machine, &windows)).collect()
    }

    fn cycle(&self, row: usize, step: &Step) -> Result<Cycle, String> {
        let mut option = self.options(row).into_iter().nth(step.option).ok_or("there is no such step")?;
        option.0.inputs.retain(|(input, _)| {
            let name = self.field(&self.machine.inputs[*input]).name;
            step.values.iter().all(|(given, _)| *given != name)
        });
        let delay = step.delay.as_deref().map(parse_delay).transpose()?;
        self.amend(row, option, delay.as_ref(), &step.values)
    }

    fn amend(
        &self,
        row: usize,
        option: (Cycle, Choice),
        delay: Option<&Rational>,
        values: &[(String, String)],
    ) -> Result<Cycle, String> {
        let windows = self.windows(row);
        amended(self.machine, option, delay.map(Value::from), values, (!self.is_free).then_some(&windows))
            .map_err(in_words)
    }

    fn field(&self, input: &Input) -> Field {
        let (library, top) = (self.machine.library, self.machine.top());
        let parameters = library.event(top, input.event).parameters.iter();
        let hints: Vec<_> =
            parameters.map(|one| format!("{} : {}", one.name.text, library.type_name(&one.ty))).collect();
        Field { name: library.event_name(top, input.event), hint: hints.join(", "), values: Vec::new() }
    }

    /// What the environment does on the way to a row of a trace.
    fn cycle_in(&self, trace: &Trace, row: usize) -> Result<Cycle, String> {
        let action: &Action = trace.actions.get(row).and_then(Option::as_ref).ok_or("it is no cycle")?;
        let mut options = offers(self.machine, &self.windows(row - 1)).into_iter();
        let option = options.find(|(_, choice)| choice.action.participants.first() == action.participants.first());
        let inputs = action.participants.iter().filter(|one| one.process == "in").filter_map(|one| one.sync.as_deref());
        let times = trace.times[row].to_rational().zip(trace.times[row - 1].to_rational());
        let delay = times.map(|(now, before)| now - before).ok_or("its time is not exact")?;
        let values: Vec<_> = inputs.map(plain_input).collect();
        self.amend(row - 1, option.ok_or("it is no cycle that can come here")?, Some(&delay), &values)
    }

    /// Names a value in the last row that is not that in this row of the trace.
    fn difference(&self, trace: &Trace, row: usize) -> Option<String> {
        let state = self.simulator.execution.state(row);
        self.machine.observables.iter().enumerate().find_map(|(position, observable)| {
            let is_named = |column: &&fusee_core::Column| column.name == observable.name;
            let column =
                trace.columns.get(position).filter(is_named).or_else(|| trace.columns.iter().find(is_named))?;
            let (stored, found) = (column.at(row)?, self.machine.observe(observable, state));
            (*stored != found).then(|| format!("{} is {found}, but the trace has {stored}", observable.name))
        })
    }

    fn follow_row(&mut self, trace: &Trace, row: usize, is_loose: bool) -> Result<(), String> {
        let cycle = (row > 0).then(|| self.cycle_in(trace, row)).transpose()?;
        let mut difference = None;
        for _ in 0..DRAWS {
            match &cycle {
                Some(cycle) => self.play(row - 1, cycle.clone())?,
                None => self.restart(&[])?,
            }
            let execution = &self.simulator.execution;
            let choices = execution.stimulus.cycles.last().map_or(&execution.stimulus.reset, |cycle| &cycle.choices);
            difference = match &execution.halt {
                Some(Halt::Fault(fault)) => (row + 1 < trace.times.len()).then(|| self.machine.describe(fault)),
                _ => self.difference(trace, row),
            };
            if difference.is_none() || choices.is_empty() {
                break;
            }
        }
        difference.filter(|_| !is_loose || !self.is_state(row)).map_or(Ok(()), Err)
    }

    fn play(&mut self, row: usize, cycle: Cycle) -> Result<(), String> {
        if self.simulator.trial(row, cycle.clone()).halt == Some(Halt::Blocked) {
            return Err(BLOCKED.into());
        }
        self.simulator.execution.rewind(row);
        self.simulator.take(cycle);
        Ok(())
    }
}

/// From `port.event({a := 1}, [2, 3])` to its name and `1,2,3`.
fn plain_input(text: &str) -> (String, String) {
    let (name, arguments) = text.split_once('(').unwrap_or((text, ""));
    let values = arguments.split(',').flat_map(|part| part.rsplit(":=").next()).flat_map(|value| value.split(".."));
    let values: Vec<_> = values.map(|value| value.trim_matches([' ', '(', ')', '[', ']', '{', '}'])).collect();
    (name.into(), values.join(","))
}

impl Stage for Charts<'_> {
    fn cast(&self) -> Cast {
        Cast {
            members: self.explainer.members(),
            fields: self.machine.inputs.iter().map(|input| self.field(input)).collect(),
            formats: vec![TraceFormat::Get, TraceFormat::Csv, TraceFormat::Vcd],
        }
    }

    fn last_row(&self) -> usize {
        self.simulator.execution.stimulus.cycles.len()
    }

    fn row_bytes(&self) -> usize {
        STATES_PER_STEP * size_of_val(self.machine.program.memory.state())
    }

    fn rows(&mut self, from: usize) -> Trace {
        let execution = &self.simulator.execution;
        let ticks = execution.stimulus.cycles.iter().scan(0, |ticks, cycle| {
            *ticks += i64::from(cycle.ticks);
            Some(*ticks)
        });
        let times = [0].into_iter().chain(ticks).skip(from).map(|ticks| self.machine.milliseconds(ticks)).collect();
        Trace { times, ..execution.trace_from(from) }
    }

    fn look(&mut self, row: usize, focus: &Focus) -> Result<Outlook, String> {
        let execution = &self.simulator.execution;
        if let (false, Some(Halt::Fault(fault))) = (self.is_state(row), &execution.halt) {
            let fault = locate(self.session.call, self.machine.describe(fault), fault.span);
            let ending = vec![format!("error in cycle {row}: {}", fault.message)];
            return Ok(Outlook { ending, fault: Some(fault), ..Outlook::default() });
        }
        Ok(Outlook {
            options: self.options(row).into_iter().map(|(_, choice)| Possibility::Timed(choice)).collect(),
            disabled: focus.explained.iter().flat_map(|name| self.explainer.explain(execution, row, name)).collect(),
            ..Outlook::default()
        })
    }

    fn take(&mut self, row: usize, step: &Step, _: &Focus) -> Result<usize, String> {
        self.play(row, self.cycle(row, step)?).map(|()| row)
    }

    fn preview(&mut self, row: usize, step: &Step) -> Result<Trace, String> {
        let trial = self.simulator.trial(row, self.cycle(row, step)?);
        if trial.halt == Some(Halt::Blocked) { Err(BLOCKED.into()) } else { Ok(trial.trace()) }
    }

    fn step_at_random(&mut self, row: usize) -> Result<bool, String> {
        if !self.is_state(row) {
            return Ok(false);
        }
        let later = self.simulator.execution.stimulus.cycles.get(row).cloned();
        self.simulator.execution.rewind(row);
        self.simulator.step_at_random();
        match (&self.simulator.execution.halt, later) {
            (Some(Halt::Blocked), None) => Err("no cycle was found that meets the invariants".into()),
            // The cycle that came next is known to meet them.
            (Some(Halt::Blocked), Some(cycle)) => {
                self.simulator.take(cycle);
                Ok(true)
            }
            _ => Ok(true),
        }
    }

    fn restart(&mut self, _: &[(String, String)]) -> Result<(), String> {
        // A reset with choices may go wrong in one way and not in another.
        let reset = self.simulator.execution.stimulus.reset.clone();
        self.simulator.restart();
        if self.simulator.execution.halt.is_some() {
            self.simulator.execution =
                self.machine.execute(fusee_machine::Stimulus { reset, ..Default::default() }, &[]);
        }
        Ok(())
    }

    fn follow(&mut self, trace: Trace, is_loose: bool) -> Result<(), String> {
        self.restart(&[])?;
        for row in 0..trace.times.len() {
            self.session.call.scheduler.start().proceed().map_err(|stop| stop.to_string())?;
            self.follow_row(&trace, row, is_loose).map_err(|reason| format!("at step {row}: {reason}"))?;
        }
        let start = trace.loop_start.filter(|&start| !is_loose && start < self.last_row());
        self.simulator.execution.stimulus.loop_start = start;
        Ok(())
    }

    fn native(&self) -> Result<String, String> {
        let folder = self.session.subject.model.parent().unwrap_or(Path::new(""));
        Ok(self.session.trace_text(&self.simulator.execution.scenario("Simulation"), folder))
    }
}
