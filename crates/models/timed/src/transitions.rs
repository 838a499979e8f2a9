//! Which transitions a state has, and where they lead.

use fusee_program::{Address, Choices, Expr, Extent, Fault, Halt};

use crate::semantics::{Breach, Chooser, Progress};
use crate::{Condition, Edge, Move, Semantics, State, Transition, Urgency};

/// A transition that is possible. One that errs has no successor, but is no deadlock and blocks lower priorities.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub transition: Transition,
    pub result: Result<State, Fault>,
}

/// Moves whose guards allow them to be made together.
#[derive(Clone)]
pub(crate) struct Candidate {
    pub moves: Vec<Move>,
    channel: Option<Address>,
    /// What went wrong in a guard or a channel.
    fault: Option<Fault>,
}

impl Candidate {
    fn joined(&self, offer: &Offer) -> Self {
        let moves = self.moves.iter().chain([&offer.step]).cloned().collect();
        Self { moves, channel: self.channel, fault: self.fault.clone().or(offer.fault.clone()) }
    }
}

/// A way in which a process can receive.
struct Offer {
    step: Move,
    fault: Option<Fault>,
}

enum Guard {
    Closed,
    Open(Option<Address>),
    Fault(Fault),
}

pub(crate) enum Firing<'a> {
    Done(State),
    Fault(Fault),
    /// An assumption fails, or this invariant of this process.
    Dropped(Option<(usize, &'a Condition)>),
}

/// That of the channel, and then the highest of the processes.
type Priority = (i32, i32);

/// One move for each combination of the values of the edge's selects.
pub(crate) fn instances(process: usize, index: usize, edge: &Edge) -> impl Iterator<Item = Move> {
    let mut choices = Choices::default();
    let mut more = edge.selects.iter().all(|select| select.range.count() > 0);
    std::iter::from_fn(move || {
        let selected = more.then(|| edge.selects.iter().map(|select| choices.choose(select.range)).collect())?;
        more = choices.advance();
        Some(Move { process, edge: index, selected })
    })
}

fn channels(edge: &Edge) -> Option<Extent> {
    edge.sync.as_ref().map(|sync| Extent::of(&sync.channel))
}

fn broadcasts(edge: &Edge) -> bool {
    edge.sync.as_ref().is_some_and(|sync| sync.broadcast)
}

impl<'a> Semantics<'a> {
    /// The outcomes that no higher priority blocks.
    pub fn outcomes(&mut self, state: &State) -> Vec<Outcome> {
        let mut found = Vec::new();
        for candidate in self.candidates(state, |_, _| true) {
            let priority = self.priority(&candidate);
            found.extend(self.outcomes_of(state, &candidate).into_iter().map(|outcome| (priority, outcome)));
        }
        let highest = found.iter().map(|&(priority, _)| priority).max();
        found.into_iter().filter(|&(priority, _)| Some(priority) == highest).map(|(_, outcome)| outcome).collect()
    }

    pub(crate) fn has_outcome(&mut self, state: &State) -> bool {
        self.candidates(state, |_, _| true).iter().any(|candidate| !self.outcomes_of(state, candidate).is_empty())
    }

    /// Whether there is a candidate that starts on an urgent channel.
    pub(crate) fn must_synchronise(&mut self, state: &State) -> bool {
        let urgent = |_, edge: &Edge| edge.sync.as_ref().is_some_and(|sync| sync.urgent);
        self.initiatives(state, urgent).into_iter().any(|start| {
            // A broadcast needs no receivers, so their guards do not matter.
            broadcasts(self.edge(&start.moves[0])) || !self.completions(state, start).is_empty()
        })
    }

    /// The candidates whose initiator's process and edge are `wanted`.
    pub(crate) fn candidates(&mut self, state: &State, wanted: impl Fn(usize, &Edge) -> bool) -> Vec<Candidate> {
        self.initiatives(state, wanted).into_iter().flat_map(|start| self.completions(state, start)).collect()
    }

    /// The first moves of candidates.
    fn initiatives(&mut self, state: &State, wanted: impl Fn(usize, &Edge) -> bool) -> Vec<Candidate> {
        let committed = self.committed(state);
        let mut found = Vec::new();
        for process in self.processes() {
            for (index, edge) in self.edges(state, process) {
                if edge.receives() || !wanted(process, edge) || self.is_held(state, &committed, process, edge) {
                    continue;
                }
                for step in instances(process, index, edge) {
                    let (channel, fault) = match self.guard(state, &step) {
                        Guard::Closed => continue,
                        Guard::Open(channel) => (channel, None),
                        Guard::Fault(fault) => (None, Some(fault)),
                    };
                    found.push(Candidate { moves: vec![step], channel, fault });
                }
            }
        }
        found
    }

    /// Adds the receivers to a first move, in every way.
    fn completions(&mut self, state: &State, start: Candidate) -> Vec<Candidate> {
        let Some(channel) = start.channel else { return vec![start] };
        let (sender, broadcast) = (start.moves[0].process, broadcasts(self.edge(&start.moves[0])));
        let mut found = if broadcast { vec![start.clone()] } else { Vec::new() };
        for process in self.processes().filter(|&process| process != sender) {
            let offers = self.offers(state, process, channel);
            if !broadcast {
                found.extend(offers.iter().map(|offer| start.joined(offer)));
            } else if !offers.is_empty() {
                found = found.iter().flat_map(|part| offers.iter().map(|offer| part.joined(offer))).collect();
            }
        }
        found.retain(|candidate| self.respects_commitment(state, &candidate.moves));
        found
    }

    fn offers(&mut self, state: &State, process: usize, channel: Address) -> Vec<Offer> {
        let listens = |edge: &Edge| edge.receives() && channels(edge).is_some_and(|extent| extent.contains(channel));
        let edges = self.edges(state, process).filter(|(_, edge)| listens(edge));
        let moves = edges.flat_map(|(index, edge)| instances(process, index, edge));
        moves.filter_map(|step| self.offer(state, step, channel)).collect()
    }

    fn offer(&mut self, state: &State, step: Move, channel: Address) -> Option<Offer> {
        match self.guard(state, &step) {
            Guard::Open(found) if found == Some(channel) => Some(Offer { step, fault: None }),
            Guard::Fault(fault) => Some(Offer { step, fault: Some(fault) }),
            _ => None,
        }
    }

    fn guard(&mut self, state: &State, step: &Move) -> Guard {
        match self.false_conjunct(state, step) {
            Ok(Some(_)) => Guard::Closed,
            Ok(None) => self.channel(state, step).map_or_else(Guard::Fault, Guard::Open),
            Err(fault) => Guard::Fault(fault),
        }
    }

    /// The position of the first part of the move's guard that is false.
    pub(crate) fn false_conjunct(&mut self, state: &State, step: &Move) -> Result<Option<usize>, Fault> {
        self.select(step);
        for (position, condition) in self.edge(step).guard.iter().enumerate() {
            if self.value(state, &condition.expr)? == 0 {
                return Ok(Some(position));
            }
        }
        Ok(None)
    }

    pub(crate) fn channel(&mut self, state: &State, step: &Move) -> Result<Option<Address>, Fault> {
        self.select(step);
        self.edge(step).sync.as_ref().map(|sync| self.value(state, &sync.channel)).transpose()
    }

    pub(crate) fn committed(&self, state: &State) -> Vec<usize> {
        self.processes().filter(|&process| self.location(state, process).urgency == Urgency::Committed).collect()
    }

    /// Whether the `committed` processes rule the edge out before its guard is looked at.
    fn is_held(&self, state: &State, committed: &[usize], process: usize, edge: &Edge) -> bool {
        let hears = |other: &Edge| {
            other.receives() && channels(edge).zip(channels(other)).is_some_and(|(sent, heard)| sent.overlaps(heard))
        };
        !committed.is_empty()
            && !committed.contains(&process)
            && !committed.iter().any(|&other| self.edges(state, other).any(|(_, edge)| hears(edge)))
    }

    fn respects_commitment(&self, state: &State, moves: &[Move]) -> bool {
        let committed = self.committed(state);
        committed.is_empty() || moves.iter().any(|step| committed.contains(&step.process))
    }

    fn priority(&self, candidate: &Candidate) -> Priority {
        let processes = candidate.moves.iter().map(|step| self.network.processes[step.process].priority);
        (self.network.channel_priority(candidate.channel), processes.max().unwrap_or_default())
    }

    pub(crate) fn outcomes_of(&mut self, state: &State, candidate: &Candidate) -> Vec<Outcome> {
        let outcome =
            |choices, result| Outcome { transition: Transition { moves: candidate.moves.clone(), choices }, result };
        if let Some(fault) = &candidate.fault {
            return vec![outcome(Vec::new(), Err(fault.clone()))];
        }
        let (mut found, mut choices) = (Vec::new(), Choices::default());
        loop {
            match self.fire(state, &candidate.moves, Chooser::Each(&mut choices)) {
                (Firing::Done(next), chosen) => found.push(outcome(chosen, Ok(next))),
                (Firing::Fault(fault), chosen) => found.push(outcome(chosen, Err(fault))),
                (Firing::Dropped(_), _) => {}
            }
            if !choices.advance() {
                return found;
            }
        }
    }

    /// Runs the updates of the moves and checks the new invariants. Also gives the values that were chosen.
    pub(crate) fn fire(&mut self, state: &State, moves: &[Move], chooser: Chooser) -> (Firing<'a>, Vec<i32>) {
        let network = self.network;
        let mut progress = Progress { chooser, ..Progress::default() };
        self.load(state);
        moves.iter().for_each(|step| self.select(step));
        let updates: Vec<&Expr> = moves.iter().map(|step| &self.edge(step).update).collect();
        for update in [&network.before_update].into_iter().chain(updates).chain([&network.after_update]) {
            match self.run(update, state, &mut progress) {
                Ok(_) => {}
                Err(Halt::Blocked) => return (Firing::Dropped(None), progress.chosen),
                Err(Halt::Fault(fault)) => return (Firing::Fault(fault), progress.chosen),
            }
        }
        for step in moves {
            self.memory[network.processes[step.process].cell] = self.edge(step).target as i32;
        }
        let invariants = self.invariants_in_memory(state, &mut progress);
        let Progress { resets, stopped, chosen, .. } = progress;
        let firing = match invariants {
            Err(Breach::False { process, condition }) => Firing::Dropped(Some((process, condition))),
            Err(Breach::Fault(fault)) => Firing::Fault(fault),
            Ok(()) => {
                let mut clocks = state.clocks.clone();
                resets.iter().for_each(|&(clock, value)| clocks[clock] = value.into());
                let cells = self.memory.state().to_vec();
                Firing::Done(State { cells, clocks, stopped, resets, time: state.time.clone() })
            }
        };
        (firing, chosen)
    }

    /// Takes one transition, or says why that is not possible. Other edges are looked at only where they can matter.
    pub fn take(&mut self, state: &State, transition: &Transition) -> Result<State, String> {
        let candidate = self.candidate_of(state, &transition.moves)?;
        let (firing, chosen) = self.fire(state, &transition.moves, Chooser::Given(&transition.choices));
        match firing {
            _ if chosen != transition.choices => Err("its updates cannot make these choices".into()),
            Firing::Fault(fault) => Err(self.network.program.describe(fault.kind)),
            Firing::Dropped(None) => Err("an assumption in its updates does not hold".into()),
            Firing::Dropped(Some((process, condition))) => {
                Err(format!("it would break {}", self.invariant_name(process, condition)))
            }
            Firing::Done(_) if self.is_blocked(state, self.priority(&candidate)) => {
                Err("a transition of higher priority is possible".into())
            }
            Firing::Done(next) => Ok(next),
        }
    }

    /// The invariant, with its process, that alone keeps a transition from being taken.
    pub fn broken_by(&mut self, state: &State, transition: &Transition) -> Option<(usize, &'a Condition)> {
        let candidate = self.candidate_of(state, &transition.moves).ok()?;
        match self.fire(state, &transition.moves, Chooser::Given(&transition.choices)).0 {
            Firing::Dropped(broken) if !self.is_blocked(state, self.priority(&candidate)) => broken,
            _ => None,
        }
    }

    fn candidate_of(&mut self, state: &State, moves: &[Move]) -> Result<Candidate, String> {
        let [first, receivers @ ..] = moves else { return Err("no process takes part".into()) };
        let channel = self.open_channel(state, first)?;
        for step in receivers {
            if self.open_channel(state, step)? != channel || !self.edge(step).receives() {
                return Err(format!("{} does not receive what is sent", self.move_name(step)));
            }
        }
        let complete = match channel {
            _ if self.edge(first).receives() => false,
            None => receivers.is_empty(),
            Some(channel) if broadcasts(self.edge(first)) => {
                let others = self.processes().filter(|&process| process != first.process);
                let listeners = others.filter(|&process| !self.offers(state, process, channel).is_empty());
                listeners.eq(receivers.iter().map(|step| step.process))
            }
            Some(_) => matches!(receivers, [one] if one.process != first.process),
        };
        if !complete {
            return Err(format!("{} does not have the partners that it needs", self.move_name(first)));
        }
        if !self.respects_commitment(state, moves) {
            return Err("a process in a committed location must move first".into());
        }
        Ok(Candidate { moves: moves.to_vec(), channel, fault: None })
    }

    /// Checks that a move exists and that its guard holds.
    fn open_channel(&mut self, state: &State, step: &Move) -> Result<Option<Address>, String> {
        let process = self.network.processes.get(step.process).ok_or("there is no such process")?;
        let edge = process.edges.get(step.edge).ok_or_else(|| format!("{} has no such edge", process.name))?;
        if edge.source != self.location_index(state, step.process) {
            return Err(format!("{} is not in {}", process.name, process.locations[edge.source].name));
        }
        let fits = edge.selects.iter().zip(&step.selected).all(|(select, &value)| select.range.contains(value));
        if !fits || edge.selects.len() != step.selected.len() {
            return Err(format!("{} cannot select these values", self.move_name(step)));
        }
        let describe = |fault: Fault| self.network.program.describe(fault.kind);
        match self.false_conjunct(state, step).map_err(describe)? {
            Some(at) => Err(format!("the guard {} of {} is false", edge.guard[at].text, self.move_name(step))),
            None => self.channel(state, step).map_err(describe),
        }
    }

    fn is_blocked(&mut self, state: &State, priority: Priority) -> bool {
        let network = self.network;
        if !network.has_priorities() {
            return false;
        }
        let top = network.processes.iter().map(|process| process.priority).max().unwrap_or_default();
        let may_outrank = |process: usize, edge: &Edge| match channels(edge) {
            None => (0, network.processes[process].priority) > priority,
            Some(Extent { first, last }) => {
                network.channel_priorities.range(first..=last).any(|(_, &level)| (level, top) > priority)
                    || (0, top) > priority
            }
        };
        let rivals = self.candidates(state, may_outrank);
        rivals.iter().any(|rival| self.priority(rival) > priority && !self.outcomes_of(state, rival).is_empty())
    }
}
