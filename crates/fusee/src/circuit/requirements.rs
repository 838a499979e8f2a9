//! Checks requirements on a circuit.

use fusee_circuit::{Design, Player, Question, Run};
use fusee_core::{Answer, Diagnostic, Relevance, Trace, Value};
use fusee_obligations::Signals;
use fusee_symbolic::Outcome;

use super::{Circuit, LEAST_DEADLOCK_SECONDS, SCREENING};
use crate::properties::{self, Posed};
use crate::requirements::{self, Brief, Case};

impl Circuit<'_> {
    pub fn check_requirements(&self, brief: &Brief, signals: &Signals) -> Result<(), Diagnostic> {
        let (call, options, mut watched) = (self.call, self.options(), self.design.clone());
        if !self.is_sound(SCREENING) {
            return Ok(());
        }
        let docket = brief.pose(call, &mut watched.system, signals, requirements::clock(call)?, &options)?;
        let engine = |cases: &[&Case], answer: &mut dyn FnMut(usize, Outcome)| {
            let questions: Vec<&Question> = cases.iter().map(|case| &case.question).collect();
            fusee_symbolic::check(&watched.system, &questions, &options, call.scheduler, answer);
        };
        let conclude = |Posed { question: case, answer }: &Posed<Case>, outcome| {
            let Outcome { verdict, reason, notes, run, engine, stats, .. } = outcome;
            let (trace, seen) = run.map(|run| evidence(&watched, signals, case, run)).unzip();
            let (notes, engine) = ([answer.notes.clone(), notes].concat(), engine.map(String::from));
            let answer =
                docket.conclude(case, Answer { verdict, reason, notes, engine, stats, trace, ..answer.clone() }, seen);
            answer.trace.iter().for_each(|trace| self.save(answer.index, Some(&answer.property), trace));
            call.answer(answer);
        };
        if !docket.posed.is_empty() {
            properties::decide(call, &docket.posed.iter().collect::<Vec<_>>(), &engine, &conclude);
            self.warn_of_deadlock(LEAST_DEADLOCK_SECONDS);
        }
        Ok(())
    }
}

/// The run in the names of the design, and as the requirement sees it.
fn evidence(design: &Design, signals: &Signals, Case { question, bound, .. }: &Case, mut run: Run) -> (Trace, Trace) {
    let (system, read) = (&design.system, || bound.signals.iter().filter_map(|name| signals[name].as_ref().ok()));
    let (mut player, mut rows) = (Player::new(system, &run.initial), Vec::<Vec<Value>>::new());
    // The last state of a finite run counts, unless it only follows the step that does the harm.
    let is_invariant = matches!(question, Question::Invariant { .. });
    let last = (run.loop_start.is_none() && !is_invariant).then(|| vec![false; system.inputs.len()]);
    for inputs in run.steps.iter().chain(&last) {
        player.apply(inputs);
        rows.push(read().map(|signal| signal.value(|bit| player.value(bit))).collect());
        player.advance();
    }
    let position = |name: &str| bound.signals.iter().position(|one| **one == *name).expect("it is read");
    let seen = bound.trace(rows.len(), run.loop_start, |name, step| rows[step][position(name)].clone());
    let mut trace = design.evidence(&run, question);
    let is_read = |name: &String| bound.signals.iter().any(|one| **one == **name);
    if is_invariant && !trace.columns.iter().any(|column| is_read(&column.name) && column.kind.is_on_steps()) {
        run.steps.pop();
        let relevances = trace.columns.iter().map(|column| column.relevance).collect::<Vec<_>>();
        trace = design.trace(&run);
        trace.columns.iter_mut().zip(relevances).for_each(|(column, relevance)| column.relevance = relevance);
    }
    trace.ending.retain(|line| line.starts_with("loops:"));
    trace
        .columns
        .iter_mut()
        .filter(|column| is_read(&column.name))
        .for_each(|column| column.relevance = Relevance::Named);
    (trace, seen)
}
