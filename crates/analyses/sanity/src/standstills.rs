//! States from which no transition is possible: deadlocks and time-locks.

use std::ops::Bound;

use fusee_program::{Expr, Extent};
use fusee_timed::{Edge, Location, Predicate, Process, Replay, Run, Semantics, State, Urgency};

use crate::notes::{either, is_at, tests_clocks};
use crate::{DEADLOCK, Linter, Report, Slip, TIMELOCK, does_not_replay, witness};

fn location_in(state: &State, process: &Process) -> usize {
    state.cells[process.cell as usize] as usize
}

/// The guard of an edge on an urgent channel, or something weaker.
fn may_be_ready(process: &Process, edge: &Edge) -> Expr {
    let guard = edge.guard.iter().map(|condition| condition.expr.clone());
    let guard = guard.filter(|condition| edge.selects.is_empty() && !tests_clocks(condition));
    Expr::all([is_at(process, edge.source)].into_iter().chain(guard))
}

impl Linter<'_> {
    /// A deadlock is wanted only if every process has finished.
    pub fn deadlock(&self) -> Report {
        let processes = &self.network.processes;
        let has_finished = |process: &Process| {
            Expr::any((0..process.locations.len()).filter(|&at| self.is_end(process, at)).map(|at| is_at(process, at)))
        };
        self.standstill(Expr::all(processes.iter().map(has_finished)).negated(), |state, is_timelock| {
            let (finished, stuck): (Vec<_>, Vec<_>) =
                processes.iter().partition(|process| self.is_end(process, location_in(state, process)));
            let location = &stuck.first()?.locations[location_in(state, stuck[0])];
            let kind = match finished.len() {
                _ if is_timelock => "a time-lock".into(),
                0 => "a deadlock in which no process has finished".into(),
                some => format!("a deadlock in which {some} of {} processes have finished", processes.len()),
            };
            let message = format!("{} can get stuck in {}, in {kind}", stuck[0].name, location.name);
            Some(Slip { message, span: location.span })
        })
    }

    pub fn timelock(&self) -> Report {
        let mut suspects = Vec::new();
        for process in &self.network.processes {
            let places = process.locations.iter().enumerate().filter(|(_, place)| !(self.allows)(TIMELOCK, place.span));
            suspects.extend(places.map(|(at, place)| (process, place, self.may_stop_time(process, at, place))));
        }
        self.standstill(Expr::any(suspects.iter().map(|(.., stops)| stops.clone())), |state, is_timelock| {
            let mut semantics = Semantics::new(self.network);
            let (process, place, _) =
                suspects.iter().find(|(.., stops)| semantics.value(state, stops).is_ok_and(|value| value != 0))?;
            let message = format!("time can stop for good while {} is in {}", process.name, place.name);
            is_timelock.then_some(Slip { message, span: place.span })
        })
    }

    fn is_end(&self, process: &Process, location: usize) -> bool {
        process.edges.iter().all(|edge| edge.source != location)
            || (self.allows)(DEADLOCK, process.locations[location].span)
    }

    /// Seeks a deadlock `among` some states. `judge` is told whether time stops in it, and may reject it.
    fn standstill(&self, among: Expr, judge: impl FnOnce(&State, bool) -> Option<Slip>) -> Report {
        if among == Expr::Int(0) && Replay::start(self.network).is_ok() {
            return Report::of(Vec::new());
        }
        let outcome =
            self.avoids(self.network, &Predicate::All(vec![Predicate::Data(among), Predicate::Deadlock(true)]));
        let state = match witness(&outcome).map(|run| self.last_state(run)) {
            None => return outcome.into(),
            Some(Err(why)) => return does_not_replay(why),
            Some(Ok(state)) => state,
        };
        let delays = Semantics::new(self.network).scan(&state, None, |_, _| (), |()| false);
        match judge(&state, delays.last().is_none_or(|last| last.window.end != Bound::Unbounded)) {
            Some(slip) => Report { outcome, slips: vec![slip] },
            None => {
                Report::unknown("a deadlock in which time passes could not be told apart from those in which it stops")
            }
        }
    }

    pub(crate) fn last_state(&self, run: &Run) -> Result<State, String> {
        let mut replay = Replay::start(self.network)?;
        run.iter().try_for_each(|step| replay.push(step))?;
        Ok(replay.states()[run.len()].clone())
    }

    /// Holds at least wherever the process is in this location and keeps time from passing for ever.
    fn may_stop_time(&self, process: &Process, at: usize, location: &Location) -> Expr {
        let is_urgent = Expr::Int((location.urgency != Urgency::Ordinary).into());
        let deadlines = location.invariant.iter().map(|condition| self.may_expire(&condition.expr));
        let sends = process.edges.iter().filter(|edge| edge.source == at).map(|edge| self.may_hurry(process, edge));
        match Expr::any([is_urgent].into_iter().chain(deadlines).chain(sends)) {
            Expr::Int(0) => Expr::Int(0),
            stops => Expr::all([is_at(process, at), stops]),
        }
    }

    /// For a part of an invariant that holds now.
    fn may_expire(&self, invariant: &Expr) -> Expr {
        let mut has_deadline = false;
        let find = &mut |part: &Expr| has_deadline |= matches!(part, Expr::ClockTest(_));
        self.network.program.walk([invariant], find);
        match invariant {
            _ if !has_deadline => Expr::Int(0),
            Expr::All(parts) => Expr::any(parts.iter().map(|part| self.may_expire(part))),
            Expr::Any(parts) if let Some((last, excuses)) = parts.split_last() => {
                Expr::all([Expr::any(excuses.iter().cloned()).negated(), self.may_expire(last)])
            }
            Expr::If(parts) => either(parts[0].clone(), self.may_expire(&parts[1]), self.may_expire(&parts[2])),
            _ => Expr::Int(1),
        }
    }

    /// An urgent channel stops time even if an invariant forbids the transition.
    fn may_hurry(&self, sender: &Process, edge: &Edge) -> Expr {
        let Some(sent) = edge.sync.as_ref().filter(|sync| sync.urgent && sync.sends) else { return Expr::Int(0) };
        if sent.broadcast {
            return may_be_ready(sender, edge);
        }
        let hears = |other: &&Edge| {
            other.sync.as_ref().is_some_and(|sync| {
                sync.urgent && !sync.sends && Extent::of(&sync.channel).overlaps(Extent::of(&sent.channel))
            })
        };
        let others = self.network.processes.iter().filter(|process| process.cell != sender.cell);
        let partners =
            others.flat_map(|process| process.edges.iter().filter(hears).map(|other| may_be_ready(process, other)));
        Expr::all([may_be_ready(sender, edge), Expr::any(partners)])
    }
}
