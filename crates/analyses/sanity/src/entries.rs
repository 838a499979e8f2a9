//! Transitions whose guards hold, but that would break an invariant.
//!
//! In a copy of the network each transition has two halves. The first does all the work while the invariants are
//! lifted, and the second only brings them back. A run that is stuck between the halves has broken one.

use std::collections::BTreeSet;

use fusee_core::{Span, Verdict};
use fusee_program::Expr;
use fusee_timed::{Condition, Edge, Evidence, Location, Network, Predicate, Run, Semantics, Step, Urgency};

use crate::notes::{Note, either, prepend};
use crate::{INVARIANT_VIOLATION, Linter, Report, Slip, does_not_replay, edge_name, witness};

const WHOLE: i32 = 0;
const HALFWAY: i32 = 1;
const FINISHING: i32 = 2;

/// Halves the transitions that start with a `suspect` edge. Also gives the states that are stuck halfway.
fn halved(network: &Network, is_suspect: impl Fn(&Edge) -> bool) -> (Network, Predicate) {
    let mut copy = network.clone();
    let phase = Note::new(&mut copy, FINISHING);
    copy.before_update = either(phase.is(WHOLE), network.before_update.clone(), Expr::NOTHING);
    copy.after_update = either(phase.is(FINISHING), phase.set(Expr::Int(WHOLE)), network.after_update.clone());
    for process in &mut copy.processes {
        for condition in process.locations.iter_mut().flat_map(|location| &mut location.invariant) {
            condition.expr = Expr::any([phase.is(HALFWAY), condition.expr.clone()]);
        }
        let mut second_halves = Vec::new();
        for edge in process.edges.iter_mut().filter(|edge| !edge.receives()) {
            edge.guard.insert(0, Condition { expr: phase.is(WHOLE), text: String::new(), span: edge.span });
            if !is_suspect(edge) {
                continue;
            }
            let (source, target) = (process.locations.len(), edge.target);
            let halfway =
                Location { urgency: Urgency::Committed, invariant: Vec::new(), ..process.locations[target].clone() };
            process.locations.push(halfway);
            let (selects, guard, update) = (Vec::new(), Vec::new(), phase.set(Expr::Int(FINISHING)));
            second_halves.push(Edge { source, selects, guard, sync: None, update, ..edge.clone() });
            prepend(phase.set(Expr::Int(HALFWAY)), &mut edge.update);
            edge.target = source;
        }
        process.edges.extend(second_halves);
    }
    (copy, Predicate::All(vec![Predicate::Data(phase.is(HALFWAY)), Predicate::Deadlock(true)]))
}

impl Linter<'_> {
    pub fn invariant_violations(&self) -> Report {
        if let Some((process, condition)) = Semantics::new(self.network).broken_at_start() {
            let name = &self.network.processes[process].name;
            let message =
                format!("the invariant {} of {name} is false at the start, so there is no run", condition.text);
            return Report::of(vec![Slip { message, span: condition.span }]);
        }
        if self.network.locations().all(|location| location.invariant.is_empty()) {
            return Report::of(Vec::new());
        }
        let (mut found, mut reported) = (None::<Report>, BTreeSet::<Span>::new());
        loop {
            let is_suspect =
                |edge: &Edge| !reported.contains(&edge.span) && !(self.allows)(INVARIANT_VIOLATION, edge.span);
            let (copy, stuck) = halved(self.network, is_suspect);
            let outcome = self.avoids(&copy, &stuck);
            let Some(run) = witness(&outcome) else {
                let Some(mut found) = found else { return outcome.into() };
                found.outcome.notes.extend(outcome.reason.map(|reason| format!("there may be more: {reason}")));
                return found;
            };
            let (slip, evidence) = match self.violation(run) {
                Ok(violation) => violation,
                Err(why) => return does_not_replay(why),
            };
            reported.insert(slip.span);
            let first = || fusee_zones::Outcome { verdict: Verdict::Fails, evidence: Some(evidence), ..outcome }.into();
            found.get_or_insert_with(first).slips.push(slip);
        }
    }

    /// Follows a run of the copy on the network itself, up to the moment of its last transition.
    fn violation(&self, halves: &Run) -> Result<(Slip, Evidence), String> {
        let processes = &self.network.processes;
        let is_first_half = |step: &&Step| {
            let first = step.transition.as_ref().and_then(|transition| transition.moves.first());
            first.map_or(!step.delay.is_zero(), |first| first.edge < processes[first.process].edges.len())
        };
        let mut run: Run = halves.iter().filter(is_first_half).cloned().collect();
        let last = run.last_mut().and_then(|step| step.transition.take()).ok_or("it ends with no transition")?;
        run.pop_if(|step| step.delay.is_zero());
        let broken = Semantics::new(self.network).broken_by(&self.last_state(&run)?, &last);
        let (owner, condition) = broken.ok_or("its last transition breaks no invariant")?;
        let process = &processes[last.moves[0].process];
        let edge = &process.edges[last.moves[0].edge];
        let message = format!(
            "{} of {} is enabled, but would break the invariant {} of {}",
            edge_name(process, edge),
            process.name,
            condition.text,
            processes[owner].name
        );
        let mut evidence = self.replayed(&run, &Predicate::TRUE)?;
        evidence.trace.ending.push(message.clone());
        Ok((Slip { message, span: edge.span }, evidence))
    }
}
