//! Finds the run that a saved trace describes, filling in what the trace leaves out.

use std::collections::HashMap;
use std::path::Path;

use fusee_circuit::{Atom, Design, Label, Lit, Question, Run};
use fusee_core::{Answer, Column, ColumnKind, Diagnostic, Trace, Value, Verdict};
use fusee_logic::Ltl;

use super::Circuit;
use super::simulation::Walk;

const MOST_NAMES: usize = 5;

/// The value that the trace gives a signal in a row.
struct Wish<'a> {
    signal: usize,
    value: &'a Value,
    is_on_step: bool,
    lits: Vec<Lit>,
}

/// A saved trace, matched with a design by name.
struct Script<'a> {
    design: &'a Design,
    saved: &'a Trace,
    /// The position of a signal, its kind and its values. Inputs come first, since the rest follows from them.
    columns: Vec<(usize, ColumnKind, &'a Column)>,
}

impl<'a> Script<'a> {
    /// What is said of a state, and of the step that leads to it.
    fn wishes(&self, row: usize) -> Vec<Wish<'a>> {
        let wish = |&(signal, kind, column): &(usize, ColumnKind, &'a Column)| {
            let is_on_step = kind.is_on_steps();
            let value = column.at(row.checked_sub(is_on_step.into())?)?;
            let text = Some(value.to_string()).filter(|text| !text.is_empty())?;
            let lits = self.design.signals[signal].having(&text).unwrap_or_else(|| vec![Lit::FALSE]);
            Some(Wish { signal, value, is_on_step, lits })
        };
        self.columns.iter().filter_map(wish).collect()
    }

    /// Whether the rows before this one give every variable a value, so that no other choice could have been made.
    fn is_complete_before(&self, row: usize) -> bool {
        let kinds = self.design.kinds();
        let variables = kinds.iter().filter(|&&kind| kind == ColumnKind::Variable).count();
        let given = |row| self.wishes(row).iter().filter(|wish| kinds[wish.signal] == ColumnKind::Variable).count();
        (0..row).all(|row| given(row) == variables)
    }

    /// Names the first value that the row cannot have, given those before it.
    fn divergence(&self, walk: &mut Walk, row: usize) -> String {
        let wishes = self.wishes(row);
        let mut attempt = |count: usize| {
            let [of_step, of_state] = lits(&wishes[..count]);
            Some(match row {
                0 => Run { initial: walk.stepper.initial(&of_state)?, ..Run::default() },
                _ => {
                    let steps = vec![walk.stepper.step(&walk.state, &of_step, &of_state)?];
                    Run { initial: walk.state.clone(), steps, loop_start: None }
                }
            })
        };
        let possible = Vec::from_iter(0..wishes.len()).partition_point(|&count| attempt(count).is_some());
        let nearest = possible.checked_sub(1).and_then(|count| Some((&wishes[count], attempt(count)?)));
        let Some((wish, nearest)) = nearest else {
            let missing = if row == 0 { "initial state" } else { "step from the state before" };
            return format!("diverges at step {row}: the model has no {missing}");
        };
        let back = usize::from(wish.is_on_step);
        let column = &self.design.trace(&nearest).columns[wish.signal];
        let actual = column.at(nearest.steps.len() - back).map(Value::to_string).unwrap_or_default();
        format!("diverges at step {}: {} is {actual}, but the trace has {}", row - back, column.name, wish.value)
    }
}

/// What the wishes ask of the step, and of the state.
fn lits(wishes: &[Wish]) -> [Vec<Lit>; 2] {
    [true, false].map(|on_step| {
        wishes.iter().filter(|wish| wish.is_on_step == on_step).flat_map(|wish| wish.lits.iter().copied()).collect()
    })
}

impl Circuit<'_> {
    pub(super) fn replay(&self, path: &Path) -> Result<(), Diagnostic> {
        let saved = self.subject.saved.as_ref().filter(|saved| !saved.is_timed());
        let saved = saved.ok_or_else(|| Diagnostic::error("trace", "this is a trace of timed automata"))?;
        let (script, strangers) = self.script(saved)?;
        let budget = self.call.scheduler.start();
        let mut answer = Answer::new(1, path.display().to_string(), Verdict::Holds);
        if !strangers.is_empty() {
            let more = if strangers.len() > MOST_NAMES { ", …" } else { "" };
            let names = strangers[..strangers.len().min(MOST_NAMES)].join(", ");
            answer.notes.push(format!("not compared, since the model lacks them: {names}{more}"));
        }
        let mut walk = Walk::new(self.design, self.call.request.seed);
        let (rows, stop) = self.walk_along(&script, &mut walk);
        if let Some((verdict, reason)) = stop {
            (answer.verdict, answer.reason) = (verdict, Some(reason));
        }
        if rows > 0 {
            let mut run = walk.run;
            let replays = |run: &Run| fusee_circuit::replays(&self.design.system, run);
            replays(&run).map_err(|reason| Diagnostic::error("internal", reason))?;
            run.loop_start = saved.loop_start.filter(|_| answer.reason.is_none());
            if run.loop_start.is_some() && replays(&run).is_err() {
                run.loop_start = None;
                if script.is_complete_before(rows) {
                    (answer.verdict, answer.reason) = (Verdict::Fails, Some("the loop does not close".into()));
                } else {
                    answer.notes.push("the loop does not close with the values that were filled in".into());
                }
            }
            let trace = self.design.trace(&run);
            self.save(0, None, &trace);
            answer.stats.transitions = trace.steps() as u64;
            answer.trace = Some(trace);
        }
        answer.stats.seconds = budget.seconds();
        self.call.answer(answer);
        Ok(())
    }

    /// Takes a fresh walk along a trace. Gives how many rows it has come to, and why not all.
    pub(super) fn follow(&self, saved: &Trace, walk: &mut Walk) -> (usize, Option<String>) {
        match self.script(saved) {
            Ok((script, _)) => {
                let (rows, stop) = self.walk_along(&script, walk);
                (rows, stop.map(|(_, reason)| reason))
            }
            Err(diagnostic) => (0, Some(diagnostic.message)),
        }
    }

    fn walk_along(&self, script: &Script, walk: &mut Walk) -> (usize, Option<(Verdict, String)>) {
        let (budget, mut rows) = (self.call.scheduler.start(), 0);
        while rows < script.saved.times.len() {
            let followed = budget.proceed().map_err(|stop| stop.to_string());
            match followed.and_then(|()| self.extend(script, walk, rows)) {
                Ok(true) => rows = walk.run.steps.len() + 1,
                Ok(false) => return (rows, Some((Verdict::Fails, script.divergence(walk, rows)))),
                Err(reason) => return (rows, Some((Verdict::Unknown, reason))),
            }
        }
        (rows, None)
    }

    /// Also gives the names in the trace that the design does not have.
    fn script<'a>(&'a self, saved: &'a Trace) -> Result<(Script<'a>, Vec<&'a str>), Diagnostic> {
        let kinds = self.design.kinds();
        // A name may stand for several signals, which are then matched in order.
        let mut positions: HashMap<&str, Vec<usize>> = HashMap::new();
        for (position, signal) in self.design.signals.iter().enumerate().rev() {
            positions.entry(&signal.name).or_default().push(position);
        }
        let (mut columns, mut strangers) = (Vec::new(), Vec::new());
        for column in &saved.columns {
            match positions.get_mut(column.name.as_str()).and_then(Vec::pop) {
                Some(signal) => columns.push((signal, kinds[signal], column)),
                None => strangers.push(column.name.as_str()),
            }
        }
        if saved.times.is_empty() {
            return Err(Diagnostic::error("trace", "the trace has no state"));
        }
        if columns.is_empty() && !kinds.is_empty() {
            return Err(Diagnostic::error("trace", "the trace has no variable of this model"));
        }
        columns.sort_by_key(|&(signal, kind, _)| (kind.is_defined(), !kind.is_on_steps(), signal));
        Ok((Script { design: self.design, saved, columns }, strangers))
    }

    /// Takes the walk to a row or beyond, if any run matches the trace that far. Fails if that cannot be told.
    fn extend(&self, script: &Script, walk: &mut Walk, row: usize) -> Result<bool, String> {
        let [of_step, of_state] = lits(&script.wishes(row));
        if row == 0 {
            return Ok(walk.start(&of_state));
        }
        if walk.step(&of_step, &of_state) {
            return Ok(true);
        }
        if script.is_complete_before(row) {
            return Ok(false);
        }
        // What was filled in earlier may be to blame, so all of it is chosen anew, for the whole trace if possible.
        let whole = self.search(script, script.saved.steps())?;
        let found = if whole.is_some() { whole } else { self.search(script, row)? };
        Ok(found.map(|run| walk.resume(run)).is_some())
    }

    /// A run that matches the trace up to a row.
    fn search(&self, script: &Script, last: usize) -> Result<Option<Run>, String> {
        let mut system = self.design.system.clone();
        let latches = system.latches.len();
        // Each row has a latch that is set in that row alone, if all before it matched.
        let mut matched = Lit::FALSE;
        for row in 0..=last {
            let [of_step, of_state] = lits(&script.wishes(row)).map(|lits| system.aig.all(lits));
            let (latch, is_here) = system.add_latch(Some(row == 0), Label::default());
            system.latches[latch].next = system.aig.and(matched, of_step);
            matched = system.aig.and(is_here, of_state);
        }
        let holds = Ltl::Atom(Atom { lit: !matched, text: String::new() });
        let mut found = Err("internal error: the engine gave no answer".into());
        let question = Question::Invariant { holds, on_steps: false };
        fusee_symbolic::check(&system, &[&question], &self.own_options(), self.call.scheduler, &mut |_, outcome| {
            found = match (outcome.verdict, outcome.run) {
                (Verdict::Holds, _) => Ok(None),
                (Verdict::Fails, Some(run)) => Ok(Some(Run { initial: run.initial[..latches].into(), ..run })),
                _ => Err(outcome.reason.unwrap_or_default()),
            };
        });
        found
    }
}
