//! Says why a run ends as it does, in the user's names.

use fusee_core::Rational;
use fusee_program::{Expr, Fault};

use crate::recurrence::Needs;
use crate::semantics::{Breach, Chooser};
use crate::transitions::{Firing, instances};
use crate::{Condition, Move, Replay, Semantics, State, Transition, Urgency};

/// A list that is longer than this is cut short.
const MOST_NAMED: usize = 4;
/// Only this many combinations of the selects of an edge are explained.
pub(crate) const MOST_INSTANCES: usize = 64;
/// A deadlock whose explanation is longer than this gets a line for each process.
const LINE_WIDTH: usize = 100;

pub(crate) fn listed(mut items: Vec<String>, conjunction: &str) -> String {
    if items.len() > MOST_NAMED + 1 {
        let more = format!("{} more", items.len() - MOST_NAMED);
        items.splice(MOST_NAMED.., [more]);
    }
    match items.as_slice() {
        [most @ .., last] if !most.is_empty() => format!("{} {conjunction} {last}", most.join(", ")),
        _ => items.concat(),
    }
}

pub(crate) fn tests_clocks(condition: &Condition) -> bool {
    condition.expr.contains(|part| matches!(part, Expr::ClockTest(_)))
}

/// Why one move cannot be made.
#[derive(PartialEq)]
pub(crate) enum Hindrance {
    WaitsFor(String),
    NoPartner(String),
    Other(String),
}

impl Semantics<'_> {
    pub(crate) fn move_name(&self, step: &Move) -> String {
        let (process, edge) = (&self.network.processes[step.process], self.edge(step));
        format!("{} {} → {}", process.name, process.locations[edge.source].name, process.locations[edge.target].name)
    }

    pub(crate) fn transition_name(&self, transition: &Transition) -> String {
        let moves = transition.moves.iter().map(|step| {
            let values = self.edge(step).selects.iter().zip(&step.selected);
            let values: Vec<_> = values.map(|(select, value)| format!("{} = {value}", select.name)).collect();
            self.move_name(step) + &if values.is_empty() { String::new() } else { format!(" ({})", values.join(", ")) }
        });
        listed(moves.collect(), "with")
    }

    fn location_name(&self, state: &State, process: usize) -> String {
        format!("{}.{}", self.network.processes[process].name, self.location(state, process).name)
    }

    pub(crate) fn invariant_name(&self, process: usize, condition: &Condition) -> String {
        format!("the invariant {} of {}", condition.text, self.network.processes[process].name)
    }

    /// Such as `go[2]!`.
    pub(crate) fn message_name(&mut self, state: &State, step: &Move) -> Option<String> {
        let channel = self.channel(state, step).ok()??;
        Some(self.network.program.name_of(channel)? + if self.edge(step).receives() { "?" } else { "!" })
    }

    pub(crate) fn fault_in(&self, place: &str, fault: &Fault) -> String {
        format!("error in {place}: {}", self.network.program.describe(fault.kind))
    }

    pub(crate) fn why_urgent(&self, state: &State) -> String {
        let reason = self.processes().find_map(|process| match self.location(state, process).urgency {
            Urgency::Ordinary => None,
            Urgency::Urgent => Some(format!("{} is urgent", self.location_name(state, process))),
            Urgency::Committed => Some(format!("{} is committed", self.location_name(state, process))),
        });
        format!("time cannot pass, since {}", reason.as_deref().unwrap_or("an urgent channel is ready"))
    }

    /// One state for each stretch of delays in which the guards and invariants do not change.
    pub(crate) fn moments(&mut self, state: &State) -> Vec<State> {
        let probe = |this: &mut Self, later: &State| {
            for step in this.processes().flat_map(|process| this.moves(later, process)).collect::<Vec<_>>() {
                // Evaluated only so that the scan learns of its clock tests.
                let _ = this.false_conjunct(later, &step);
            }
            later.clone()
        };
        self.scan(state, None, probe, |_| false).into_iter().map(|stretch| stretch.value).collect()
    }

    fn moves(&self, state: &State, process: usize) -> Vec<Move> {
        let edges = self.edges(state, process);
        edges.flat_map(|(index, edge)| instances(process, index, edge).take(MOST_INSTANCES)).collect()
    }

    fn hindrance(&mut self, moments: &[State], step: &Move) -> Hindrance {
        let edge = self.edge(step);
        let mut furthest = 0;
        for state in moments {
            match self.false_conjunct(state, step) {
                Ok(Some(position)) => furthest = furthest.max(position),
                _ => return self.hindrance_beyond_guard(state, step),
            }
        }
        let condition = &edge.guard[furthest];
        let from_below = |part: &Expr| matches!(part, Expr::ClockTest(test) if test.left.is_none());
        self.tested.clear();
        let _ = self.value(&moments[0], &condition.expr);
        let missed = self.tested.iter().any(|test| test.left.is_some() && !test.holds(&moments[0]));
        match tests_clocks(condition) && (missed || !condition.expr.contains(from_below)) {
            true => Hindrance::Other(format!("can no longer meet {}", condition.text)),
            false => Hindrance::WaitsFor(condition.text.clone()),
        }
    }

    pub(crate) fn hindrance_beyond_guard(&mut self, state: &State, step: &Move) -> Hindrance {
        let candidates = self.candidates(state, |_, _| true);
        if let Some(candidate) = candidates.iter().find(|candidate| candidate.moves.contains(step)) {
            let target = &self.network.processes[step.process].locations[self.edge(step).target].name;
            return Hindrance::Other(match self.fire(state, &candidate.moves, Chooser::Nowhere).0 {
                Firing::Dropped(Some((process, condition))) => {
                    format!("cannot go to {target} without breaking {}", self.invariant_name(process, condition))
                }
                _ => format!("cannot complete the update on the way to {target}"),
            });
        }
        match (self.committed(state), self.message_name(state, step)) {
            (committed, _) if !committed.is_empty() && !committed.contains(&step.process) => {
                Hindrance::Other(format!("is held while {} is committed", self.location_name(state, committed[0])))
            }
            (_, message) => Hindrance::NoPartner(message.unwrap_or_else(|| "a message".into())),
        }
    }

    fn why_process_is_stuck(&mut self, moments: &[State], process: usize) -> String {
        let mut hindrances = Vec::new();
        for step in self.moves(&moments[0], process) {
            let hindrance = self.hindrance(moments, &step);
            if !hindrances.contains(&hindrance) {
                hindrances.push(hindrance);
            }
        }
        let (mut awaited, mut messages, mut clauses) = (Vec::new(), Vec::new(), Vec::new());
        for hindrance in hindrances {
            match hindrance {
                Hindrance::WaitsFor(text) => awaited.push(text),
                Hindrance::NoPartner(message) => messages.push(message),
                Hindrance::Other(text) => clauses.push(text),
            }
        }
        if !messages.is_empty() {
            awaited.push(format!("a partner for {}", listed(messages, "or")));
        }
        if !awaited.is_empty() {
            clauses.insert(0, format!("waits for {}", listed(awaited, "or")));
        }
        if clauses.is_empty() {
            clauses.push(format!("has no edge out of {}", self.location(&moments[0], process).name));
        }
        format!("{} {}", self.network.processes[process].name, listed(clauses, "and"))
    }

    pub(crate) fn why_time_stops(&mut self, state: &State) -> Option<String> {
        if !self.can_wait(state) {
            return Some(self.why_urgent(state));
        }
        let allowed = self.scan(state, None, |_, _| (), |()| false);
        let (std::ops::Bound::Included(end) | std::ops::Bound::Excluded(end)) = &allowed.last()?.window.end else {
            return None;
        };
        // Halving the overshoot leaves only the invariant that expires first.
        let overshoots = std::iter::successors(Some(Rational::ONE), |over| Some(over / Rational::from(2))).take(16);
        match overshoots.filter_map(|over| self.invariants(&state.delayed(&(end + over))).err()).last()? {
            Breach::False { process, condition } => {
                Some(format!("time is stopped by {}", self.invariant_name(process, condition)))
            }
            Breach::Fault(_) => None,
        }
    }
}

impl Replay<'_> {
    /// Who waits for what in the last state, which is deadlocked.
    pub(crate) fn why_stuck(&mut self) -> Vec<String> {
        self.why_stuck_in(self.run.len())
    }

    pub(crate) fn why_stuck_in(&mut self, row: usize) -> Vec<String> {
        let (state, semantics) = (&self.states[row], &mut self.semantics);
        let moments = semantics.moments(state);
        let reasons: Vec<_> =
            semantics.processes().map(|process| semantics.why_process_is_stuck(&moments, process)).collect();
        let mut lines = vec![format!("stuck: {}", reasons.join(", "))];
        if lines[0].len() > LINE_WIDTH && reasons.len() > 1 {
            lines = ["stuck:".into()].into_iter().chain(reasons.iter().map(|reason| format!("  {reason}"))).collect();
        }
        lines.extend(semantics.why_time_stops(state));
        lines
    }

    /// Explains a transition that is known to be impossible from the last state, whatever the delays.
    pub fn why_never(&mut self, transition: &Transition) -> String {
        let probe = |semantics: &mut Semantics, later: &State| semantics.take(later, transition).err();
        let stretches = self.semantics.scan(&self.states[self.run.len()], None, probe, |_| false);
        let reason = stretches.into_iter().filter_map(|stretch| stretch.value).next_back();
        reason.unwrap_or_else(|| "the transition is not possible".into())
    }

    pub(crate) fn why_idle(&self) -> String {
        let (state, semantics) = (self.last(), &self.semantics);
        let could_leave = |&process: &usize| semantics.edges(state, process).next().is_some();
        let free = |&process: &usize| !semantics.location(state, process).invariant.iter().any(tests_clocks);
        let idle = semantics.processes().filter(free).filter(could_leave);
        let idle: Vec<_> = idle.map(|process| semantics.location_name(state, process)).collect();
        match idle.len() {
            0 => "idles: time passes for ever here".into(),
            1 => format!("idles: time passes for ever, since {} has no invariant to force a move", idle[0]),
            _ => {
                format!("idles: time passes for ever, since {} have no invariant to force a move", listed(idle, "and"))
            }
        }
    }

    /// Describes the loop from `row` to the end.
    pub(crate) fn why_endless(&self, row: usize, needs: &Needs) -> Vec<String> {
        let repeats = match (self.steps_before(row) + 1, self.steps_before(self.run.len())) {
            (first, last) if first == last => format!("loops: step {last} repeats for ever"),
            (first, last) => format!("loops: steps {first} to {last} repeat for ever"),
        };
        let (start, end) = (&self.states[row], self.last());
        let is_set =
            |clock| self.states[row + 1..].iter().flat_map(|state| &state.resets).any(|&(set, _)| set == clock);
        let creeps = |&(&clock, &ceiling): &(&usize, &i64)| {
            !is_set(clock) && start.clocks[clock] < end.clocks[clock] && end.clocks[clock] <= ceiling.into()
        };
        let zeno = match needs.ceilings.iter().find(creeps) {
            _ if start.time == end.time => Some("the loop is Zeno: no time passes in it".into()),
            Some((&clock, _)) => Some(format!(
                "the loop is Zeno: its delays must shrink, so that {} never reaches {}",
                self.semantics.network.clocks[clock].name,
                end.clocks[clock].ceil()
            )),
            None => None,
        };
        [repeats].into_iter().chain(zeno).collect()
    }

    /// Names the last row.
    pub(crate) fn where_premise_holds(&self) -> String {
        let time = &self.last().time;
        match self.steps_before(self.run.len()) {
            0 if time.is_zero() => "the premise holds at the start".into(),
            0 => format!("the premise holds at time {time}"),
            steps => format!("the premise holds after step {steps}, at time {time}"),
        }
    }

    fn steps_before(&self, row: usize) -> usize {
        self.run[..row].iter().filter(|step| step.transition.is_some()).count()
    }
}
