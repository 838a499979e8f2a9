//! Lets time pass inside a predicate, and finds the paths that end there.

use fusee_core::Exhausted;
use fusee_program::Stop;

use super::{Event, Explorer, Truth};
use crate::tables::Test;
use crate::zone::{Bound, Constraint, Zone};

/// How a path can end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rest {
    /// Time passes for ever.
    Idles,
    Stuck,
}

/// Valuations that delays lead to without leaving the predicate.
pub(crate) struct Stay<B> {
    pub zone: Zone<B>,
    /// How they are reached from the valuations on arrival.
    pub events: Vec<Event>,
    piece: usize,
}

pub(crate) struct Stays<B> {
    pub stays: Vec<Stay<B>>,
    /// The valuations from which a delay leaves the predicate.
    pub doomed: Vec<Vec<Constraint>>,
    /// Whether a delay inside the predicate leads to where it faults.
    pub fault: Option<Stop>,
}

impl<B: Bound> Explorer<'_, B> {
    /// The invariants of the state, as events.
    pub fn invariant_events(&self) -> impl Iterator<Item = Event> {
        self.escapes.passage.constraints.iter().map(|&constraint| Event::Holds(constraint))
    }

    /// A delay in the state, as events.
    pub fn delay_events(&self) -> impl Iterator<Item = Event> {
        let passage = &self.escapes.passage;
        passage.allowed.then(|| Event::Waits(passage.stopped.clone())).into_iter().chain(self.invariant_events())
    }

    /// Follows [`Self::apply_invariants`] on the valuations on arrival. Also finds the deadlocks.
    pub fn stays(&mut self, test: &Test, wanted: bool) -> Result<Stays<B>, Exhausted> {
        let arrival = self.window.whole().clone();
        self.close_under_delay();
        self.survey()?;
        let mut pieces = Vec::new();
        self.each_part(test, &mut |this, truth| pieces.push((truth, this.window.trail().to_vec())))?;
        let outside = pieces.iter().filter(|(truth, _)| *truth != Truth::Is(wanted));
        let mut found =
            Stays { stays: Vec::new(), doomed: outside.map(|(_, piece)| self.before(piece)).collect(), fault: None };
        for (piece, (_, constraints)) in pieces.iter().enumerate() {
            self.enter(
                &arrival,
                Vec::new(),
                &[Some(constraints)],
                (piece, pieces[piece].0 == Truth::Is(wanted)),
                &pieces,
                &mut found,
            );
        }

        // A delay goes from one piece into the next through a point that borders on the one and belongs to the other.
        let passage = self.escapes.passage.clone();
        let with_border = |piece: &[Constraint], borders: &dyn Fn(Constraint) -> bool| -> Vec<Constraint> {
            piece
                .iter()
                .map(|&constraint| Constraint {
                    bound: constraint.bound | i64::from(borders(constraint)),
                    ..constraint
                })
                .collect()
        };
        let mut next = 0;
        while passage.allowed && next < found.stays.len() {
            let Stay { zone, events, piece: from } = &found.stays[next];
            let (zone, events, from) = (zone.clone(), events.clone(), *from);
            let left = with_border(&pieces[from].1, &|constraint| passage.runs_into(constraint));
            for (to, (truth, piece)) in
                pieces.iter().enumerate().filter(|&(to, (truth, _))| to != from && *truth != Truth::Is(!wanted))
            {
                let entered = with_border(piece, &|constraint| passage.runs_into(constraint.negated()));
                let target = (to, *truth == Truth::Is(wanted));
                self.enter(&zone, events.clone(), &[Some(&entered), None, Some(piece)], target, &pieces, &mut found);
                self.enter(&zone, events.clone(), &[None, Some(&left), Some(piece)], target, &pieces, &mut found);
            }
            next += 1;
            self.budget.proceed()?;
        }
        Ok(found)
    }

    /// Goes from `zone` through the steps, each a set of constraints or a delay, and then stays in the piece.
    fn enter(
        &mut self,
        zone: &Zone<B>,
        mut events: Vec<Event>,
        steps: &[Option<&Vec<Constraint>>],
        (piece, inside): (usize, bool),
        pieces: &[(Truth, Vec<Constraint>)],
        found: &mut Stays<B>,
    ) {
        self.window.whole_mut().copy_from(zone);
        let staying = [None, Some(&pieces[piece].1)];
        for step in steps.iter().chain(&staying[..if inside { 2 } else { 0 }]) {
            match step {
                Some(constraints) if !self.window.narrow_all(self.window.mark(), constraints) => return,
                Some(constraints) => {
                    self.window.keep();
                    events.extend(constraints.iter().copied().map(Event::Holds));
                }
                None => {
                    self.elapse();
                    events.extend(self.delay_events());
                }
            }
        }
        let zone = self.window.whole();
        if let Truth::Faults(fault) = pieces[piece].0 {
            found.fault = Some(fault);
        } else if inside && !found.stays.iter().any(|stay| stay.piece == piece && stay.zone.includes(zone)) {
            found.stays.push(Stay { zone: zone.clone(), events, piece });
        }
    }

    /// Finds valuations of the window, outside the `doomed` sets, in which a path can end.
    pub fn rest(&mut self, doomed: &[Vec<Constraint>]) -> Result<Option<(Rest, Vec<Constraint>)>, Exhausted> {
        let passage = &self.escapes.passage;
        let idles = passage.allowed && !passage.constraints.iter().any(|&constraint| passage.runs_into(constraint));
        let part = self.find(|this, found| {
            this.avoid_all(doomed, &mut |this| match idles {
                true => found(this),
                false => this.split_by_deadlock(&mut |this, stuck| if stuck { found(this) } else { Ok(()) }),
            })
        })?;
        Ok(part.map(|part| (if idles { Rest::Idles } else { Rest::Stuck }, part)))
    }
}
