//! The states from which some path gets somewhere, or stays somewhere for ever and is fair.

use fusee_circuit::Lit;

use crate::kernel::Direction::Backward;
use crate::kernel::{Bdd, Outcome};
use crate::model::Model;

const FIXPOINTS_KEPT: usize = 16;

#[derive(PartialEq)]
enum Question {
    Until { within: Bdd, goal: Bdd },
    Always { within: Bdd, with_compassion: bool },
}

struct Fixpoint {
    question: Question,
    states: Bdd,
    is_final: bool,
}

/// The latest ones, finished or interrupted.
#[derive(Default)]
pub struct Fixpoints(Vec<Fixpoint>);

impl Model<'_> {
    /// `iterate` improves the states in place, so that an interruption loses little.
    fn resume(
        &mut self,
        question: Question,
        start: &Bdd,
        iterate: impl FnOnce(&mut Self, &mut Bdd) -> Outcome<()>,
    ) -> Outcome<Bdd> {
        let kept = &mut self.known.fixpoints.0;
        let mut fixpoint = match kept.iter().position(|fixpoint| fixpoint.question == question) {
            Some(position) => kept.remove(position),
            None => Fixpoint { question, states: start.clone(), is_final: false },
        };
        let result = if fixpoint.is_final { Ok(()) } else { iterate(self, &mut fixpoint.states) };
        fixpoint.is_final = result.is_ok();
        let (states, kept) = (fixpoint.states.clone(), &mut self.known.fixpoints.0);
        kept.push(fixpoint);
        kept.drain(..kept.len().saturating_sub(FIXPOINTS_KEPT));
        result.map(|()| states)
    }

    /// The states with a path to the goal that stays in `within` until then.
    pub fn until(&mut self, within: &Bdd, goal: &Bdd) -> Outcome<Bdd> {
        let question = Question::Until { within: within.clone(), goal: goal.clone() };
        self.resume(question, goal, |model, states| model.add_ancestors(states, within))
    }

    fn add_ancestors(&mut self, states: &mut Bdd, within: &Bdd) -> Outcome<()> {
        let within = self.kernel.or(within, states)?;
        let mut frontier = states.clone();
        while !frontier.is_false() {
            if let Some(relation) = self.relation(Lit::TRUE)?.whole().cloned() {
                return self.kernel.saturate(Backward, states, &relation, &within, u64::MAX).map(drop);
            }
            let missing = self.kernel.and(&within, &!&*states)?;
            frontier = self.step(Backward, &frontier, &missing)?;
            *states = self.kernel.or(states, &frontier)?;
        }
        Ok(())
    }

    /// Without compassion, the states with a fair path inside `within`. With it, a set of such states that has every
    /// fair cycle. Either way, the components of the set that cannot be left inside it are fair.
    pub fn always(&mut self, within: &Bdd, with_compassion: bool) -> Outcome<Bdd> {
        let duties = self.duties(with_compassion);
        let with_compassion = duties.len() > self.system.justice.len();
        self.resume(Question::Always { within: within.clone(), with_compassion }, within, |model, states| {
            model.drop_dead_ends(states)?;
            let mut settled = 0;
            for &[premise, duty] in duties.iter().cycle() {
                if settled == duties.len() || states.is_false() {
                    break;
                }
                let mut able = model.step_when(duty, Backward, states, states)?;
                model.add_ancestors(&mut able, states)?;
                let premise = model.function(premise)?;
                let kept = model.kernel.choose(&premise, &able, states)?;
                settled += 1;
                if kept != *states {
                    (*states, settled) = (kept, 0);
                    model.drop_dead_ends(states)?;
                }
            }
            Ok(())
        })
    }

    /// On a fair path the second of each holds infinitely often if the first, which reads only latches, does.
    pub fn duties(&self, with_compassion: bool) -> Vec<[Lit; 2]> {
        let justice = self.system.justice.iter().map(|&duty| [Lit::TRUE, duty]);
        justice.chain(self.system.compassion.iter().copied().filter(|_| with_compassion)).collect()
    }

    fn drop_dead_ends(&mut self, states: &mut Bdd) -> Outcome<()> {
        loop {
            let kept = self.step(Backward, states, states)?;
            if kept == *states {
                return Ok(());
            }
            *states = kept;
        }
    }

    /// Whether it is plain that every state has a path that does justice.
    pub fn is_always_fair(&self) -> bool {
        self.system.is_total() && self.system.justice.is_empty()
    }

    /// The states of the care set that have an infinite path that does justice.
    pub fn fair(&mut self) -> Outcome<Bdd> {
        if let Some(fair) = &self.known.fair {
            return Ok(fair.clone());
        }
        let care = self.care()?;
        let fair = if self.is_always_fair() { care } else { self.always(&care, false)? };
        Ok(self.known.fair.insert(fair).clone())
    }
}
