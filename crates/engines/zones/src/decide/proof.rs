//! Turns a lead into evidence that the reference semantics has confirmed.

use fusee_core::Exhausted;
use fusee_timed::{Claim, End, Evidence, Mismatch, Network, Run, Transition, confirm};

use super::query::Query;
use crate::evidence::{Course, Finish, Followed, Follower, Inside, Pace, Timeline};
use crate::explorer::Rest;
use crate::search::{Ending, Lead};

/// A cycle is unrolled until it closes, or is this long.
const MOST_UNROLLED_STEPS: usize = 1 << 18;
/// And until this often, in the hope that time can diverge on it.
const MOST_DIVERGING_ROUNDS: usize = 64;

pub(super) enum Failure {
    Exhausted(Exhausted),
    /// The abstraction let the search see something that no run does.
    Spurious(String),
}

impl From<Exhausted> for Failure {
    fn from(why: Exhausted) -> Self {
        Failure::Exhausted(why)
    }
}

impl From<Mismatch> for Failure {
    fn from(mismatch: Mismatch) -> Self {
        Failure::Spurious(mismatch.to_string())
    }
}

pub(super) struct Prover<'a> {
    pub network: &'a Network,
    pub follower: Follower<'a>,
}

impl Prover<'_> {
    fn follow(&mut self, course: Course) -> Result<Followed, Failure> {
        self.follower
            .follow(course)?
            .map_err(|taken| Failure::Spurious(format!("the path cannot go on after {taken} steps")))
    }

    fn time(&self, followed: &Followed, pace: Pace) -> Result<Run, Failure> {
        Timeline::new(self.network, &followed.events)
            .run(pace)
            .ok_or_else(|| Failure::Spurious("no delays fit the path".into()))
    }

    pub fn run(
        &mut self,
        transitions: &[Transition],
        inside: Option<Inside>,
        finish: Finish,
    ) -> Result<(Run, Followed), Failure> {
        let followed = self.follow(Course { transitions, inside, finish })?;
        Ok((self.time(&followed, Pace::Plain)?, followed))
    }

    pub fn model_fault(&mut self, lead: &Lead) -> Result<Evidence, Failure> {
        let (run, _) = self.run(&lead.transitions, None, Finish::Errs)?;
        Ok(confirm(self.network, &run, &Claim::Errs(&[], &[]))?)
    }

    pub fn query_fault(&mut self, query: &Query, lead: &Lead) -> Result<Evidence, Failure> {
        let (run, _) = self.run(&lead.transitions, None, Finish::Faults(&query.tests, &query.gauges))?;
        let expressions = query.question.expressions();
        let items = &expressions[expressions.len() - query.gauges.len()..];
        Ok(confirm(self.network, &run, &Claim::Errs(&query.question.predicates(), items))?)
    }

    pub fn witness(&mut self, query: &Query, lead: &Lead) -> Result<Evidence, Failure> {
        let predicate = &query.predicate();
        let inside =
            |from| Some(Inside { from, premise: query.premise().map(|(_, region)| region), within: query.region() });
        // Waiting for the premise takes a step of its own.
        let shift = usize::from(query.premise().is_some());
        let stays = |from, end| Claim::Stays {
            premise: query.premise().map(|(premise, _)| (from + shift, premise)),
            within: predicate,
            end,
        };
        match lead.ending {
            Ending::Rests { from } => {
                let (run, followed) = self.run(&lead.transitions, inside(from), Finish::Rests)?;
                Ok(confirm(
                    self.network,
                    &run,
                    &stays(from, if followed.rest == Some(Rest::Idles) { End::Idles } else { End::Stuck }),
                )?)
            }
            Ending::Repeats { from, cycle } => {
                let (stem, period) = (&lead.transitions[..cycle], lead.transitions.len() - cycle);
                let claim = stays(from, End::Repeats { first: cycle + shift, period });
                self.close_loop(stem, &lead.transitions[cycle..], inside(from), &claim)
            }
            _ => {
                let (run, _) = self.run(&lead.transitions, None, Finish::Reaches(query.region()))?;
                Ok(confirm(self.network, &run, &Claim::Reaches(predicate))?)
            }
        }
    }

    /// The zones of a cycle repeat, but a run must go round it until its clocks do. It is Zeno only if it has to be.
    fn close_loop(
        &mut self,
        stem: &[Transition],
        cycle: &[Transition],
        inside: Option<Inside>,
        claim: &Claim,
    ) -> Result<Evidence, Failure> {
        for pace in [Pace::Diverges { first: stem.len(), period: cycle.len() }, Pace::Plain] {
            let most = if pace == Pace::Plain { usize::MAX } else { MOST_DIVERGING_ROUNDS };
            let rounds = std::iter::successors(Some(2), |rounds| Some(rounds * 4));
            for rounds in rounds
                .take_while(|&rounds| rounds <= 8 || rounds <= most && rounds * cycle.len() <= MOST_UNROLLED_STEPS)
            {
                let transitions: Vec<_> =
                    stem.iter().chain(cycle.iter().cycle().take(rounds * cycle.len())).cloned().collect();
                let followed = self.follow(Course { transitions: &transitions, inside, finish: Finish::Anywhere })?;
                let Ok(run) = self.time(&followed, pace) else { break };
                match confirm(self.network, &run, claim) {
                    Err(Mismatch::Open) => {}
                    result => return Ok(result?),
                }
            }
        }
        Err(Mismatch::Open.into())
    }
}
