//! Notes what an explorer does, for tracing a path and for observers. A search that needs neither has no journal.

use fusee_timed::{Move, Transition};

use super::{Explorer, Pass};
use crate::tables::Action;
use crate::zone::{Bound, Constraint};

/// Why an edge, or a combination of edges, led nowhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Discard {
    /// The variables make the guard false.
    Guard,
    /// The guard holds for no clock values of the state.
    Clocks,
    NoPartner,
    /// Another process is in a committed location.
    Committed,
    /// Transitions of higher priority block it everywhere.
    Priority,
    /// An assumption in the update does not hold.
    Assumption,
    /// The target state would break an invariant.
    Invariant,
    Fault,
}

/// Something that happens along a path.
#[derive(Clone, Debug)]
pub(crate) enum Event {
    Holds(Constraint),
    /// Time passes, but not for these clocks.
    Waits(Vec<u32>),
    /// With the clocks that it sets.
    Takes(Transition, Vec<(u32, i32)>),
    /// The row of this point is wanted.
    Mark,
}

#[derive(Clone)]
pub(crate) struct Leg {
    pub transition: Transition,
    /// With the zone, this makes the transition possible.
    pub guard: Vec<Constraint>,
    pub resets: Vec<(u32, i32)>,
}

#[derive(Default)]
pub(crate) struct Journal {
    /// Only this transition is taken.
    pub follows: Option<Transition>,
    /// One for each successor.
    pub legs: Vec<Leg>,
    /// Where transitions err.
    pub faults: Vec<Vec<Constraint>>,
    pub discards: Vec<(Vec<Move>, Discard)>,
}

impl<'a, B: Bound> Explorer<'a, B> {
    fn moves(&self) -> Vec<Move> {
        self.parts.iter().map(|part| part.action.as_move(part.instance)).collect()
    }

    #[cold]
    pub(super) fn is_followed(&self) -> bool {
        let followed = self.journal.as_ref().and_then(|journal| journal.follows.as_ref());
        self.pass == Pass::Survey || followed.is_none_or(|followed| followed.moves == self.moves())
    }

    #[cold]
    pub(super) fn leg(&mut self) -> Leg {
        Leg {
            transition: Transition { moves: self.moves(), choices: self.runner.choices().values().collect() },
            guard: self.window.trail().to_vec(),
            resets: self.resets.iter().map(|&clock| (clock, self.reset_to[clock as usize])).collect(),
        }
    }

    pub(super) fn record_fault(&mut self) {
        self.discard(Discard::Fault);
        if let Some(journal) = &mut self.journal {
            journal.faults.push(self.window.trail().to_vec());
        }
    }

    #[inline(always)]
    pub(super) fn discard(&mut self, why: Discard) {
        if self.journal.is_some() {
            self.record_discard(self.moves(), why);
        }
    }

    #[inline(always)]
    pub(super) fn discard_edge(&mut self, action: &'a Action, instance: u64, why: Discard) {
        if self.journal.is_some() {
            self.record_discard(vec![action.as_move(instance)], why);
        }
    }

    #[cold]
    fn record_discard(&mut self, moves: Vec<Move>, why: Discard) {
        if let (Some(journal), Pass::Emit) = (&mut self.journal, self.pass) {
            journal.discards.push((moves, why));
        }
    }
}
