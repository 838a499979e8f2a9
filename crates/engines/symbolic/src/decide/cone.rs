//! Decides questions on the part of a system that they need.

use fusee_circuit::{Lit, Question, Run, System, Tableau, invariant_body, states};
use fusee_core::{Budget, Exhausted, Stats};
use fusee_diagrams::{Checker, Distance};
use fusee_logic::{Ctl, Ltl};

use super::field::{Danger, Diagrams, Field, Recurrence, Share, Subject};
use super::shapes::on_all_paths;
use crate::homing::{find_lost_state, starting_at};
use crate::liveness::without_extras;
use crate::resetting::decide_by_reset;
use crate::{Engine, Options};

pub(super) enum Finding {
    Holds,
    /// With a run, where there is one to show.
    Fails(Option<Run>),
    Measures(Distance),
    /// A window is too long for a tableau.
    TooLong,
}

/// A finding, with the name of the engine that made it.
pub(super) type Found = Result<(&'static str, Finding), Exhausted>;

/// What a race for a temporal formula may give.
enum Lead {
    Final(Finding),
    /// The formula is false on every fair path that starts with this run, if there is such a path.
    Prefix(Run),
}

/// Serves the questions that need about the same latches, so that they share their diagrams.
pub(super) struct Cone<'a> {
    pub subject: Subject,
    options: &'a Options,
    diagrams: Diagrams,
    /// Whether the whole system plainly has no deadlock and no fairness, so that a finite run is evidence for LTL.
    is_whole_plain: bool,
    /// For the last question: no counterexample has fewer states than this.
    pub cleared: usize,
}

/// How many laps of a loop it can take until the past operators repeat. Nothing if there is no temporal operator.
fn lag(formula: &Ltl<Lit>) -> Option<usize> {
    let inner = formula.operands().iter().map(lag).max().flatten();
    match formula {
        Ltl::Since(_, window) => Some(inner.unwrap_or(0) + window.last.unwrap_or(window.first + 1) as usize),
        Ltl::Until(..) => inner.or(Some(0)),
        _ => inner,
    }
}

fn refuted_by(run: Option<Run>) -> Finding {
    if run.is_some() { Finding::Fails(run) } else { Finding::Holds }
}

impl<'a> Cone<'a> {
    pub fn new(subject: Subject, whole: &System, options: &'a Options) -> Self {
        Self {
            diagrams: Diagrams::new(&subject.system),
            subject,
            options,
            is_whole_plain: whole.is_total() && !whole.has_fairness(),
            cleared: 0,
        }
    }

    pub fn stats(&self) -> Stats {
        let mut stats = Stats::default();
        self.diagrams.checkers.iter().for_each(|checker| stats += &checker.stats());
        stats
    }

    /// The formula of an invariant must be a single atom.
    pub fn decide(&mut self, question: &Question<Lit>, budget: Budget) -> Found {
        self.cleared = 0;
        match question {
            Question::Invariant { holds: Ltl::Atom(holds), on_steps } => self.invariant(!*holds, *on_steps, budget),
            Question::Invariant { .. } => unreachable!("it has been made one gate"),
            Question::Ltl(formula) => self.temporal(formula, None, budget),
            Question::Ctl(formula) => match on_all_paths(formula, true) {
                Some(linear) => self.temporal(&linear, Some(formula), budget),
                None => self.branching(formula, budget),
            },
            Question::Distance { longest, from, to } => {
                let mut field = Field::new(self.options, budget);
                field.add_diagrams(&mut self.diagrams, Share(1.0, 0.0), |checker, turn| {
                    checker.distance(*longest, from, to, turn).map(Finding::Measures)
                });
                field.race()
            }
        }
    }

    fn invariant(&mut self, bad: Lit, on_steps: bool, budget: Budget) -> Found {
        let danger = Danger::new(&self.subject, self.options, bad, on_steps);
        let mut field = Field::new(self.options, budget);
        field.add_diagrams(&mut self.diagrams, Share(0.5, 0.002), move |checker, turn| {
            checker.invariant(bad, on_steps, turn)
        });
        danger.enter(&mut field, 1.0, |run| run);
        let result = field.race();
        self.cleared = danger.cleared();
        let (engine, run) = result?;
        Ok((
            engine,
            refuted_by(run.map(|run| if engine == Engine::Bdd.name() { run } else { danger.shortened(run, budget) })),
        ))
    }

    fn branching(&mut self, formula: &Ctl<Lit>, budget: Budget) -> Found {
        let (system, mut field) = (&self.subject.system, Field::new(self.options, budget));
        field.add_diagrams(&mut self.diagrams, Share(1.0, 0.0), |checker, turn| ctl(checker, formula, turn));
        if let Some(goal) = formula.always_reachable().filter(|_| system.is_total() && system.justice.is_empty()) {
            let (subject, options) = (&self.subject, self.options);
            let prepared = move || {
                let mut subject = subject.clone();
                let goal = subject.system.condition(&goal).expect("it has no temporal operator");
                subject.system.compassion.clear();
                let reduction = subject.reduced(&[goal], options);
                (reduction.lit(goal), reduction, subject)
            };
            let again = prepared.clone();
            field.add(Engine::Ic3, Share(1.0, 0.002), move |turn| {
                let (goal, reduction, subject) = prepared();
                let run = find_lost_state(&reduction.system, goal, turn)?;
                Ok(refuted_by(run.map(|run| reduction.lift(&subject.system, &run, &subject.start))))
            });
            field.enter("reset", Share(3.0, 0.0005), move |turn| {
                let (goal, reduction, Subject { system, start }) = again();
                let found =
                    decide_by_reset(&reduction.system, reduction.project(&system, &start), goal, options.seed, turn)?;
                Ok(found.map(|run| refuted_by(run.map(|run| reduction.lift(&system, &run, &start)))))
            });
        }
        field.race()
    }

    /// If the formula stands for one of CTL, the diagrams take that instead, and compassion does not count.
    fn temporal(&mut self, formula: &Ltl<Lit>, branching: Option<&Ctl<Lit>>, budget: Budget) -> Found {
        let mut base = self.subject.clone();
        base.system.compassion.retain(|_| branching.is_none());
        let Some(Tableau { product, refuted, is_safety }) = Tableau::new(&base.system, formula) else {
            return branching.map_or(Ok(("", Finding::TooLong)), |formula| self.branching(formula, budget));
        };
        let size = (base.system.latches.len(), base.system.inputs.len());
        let product = Subject {
            start: [&base.start[..], &vec![false; product.latches.len() - size.0]].concat(),
            system: product,
        };
        let always_goes_on =
            self.is_whole_plain || branching.is_some() && base.system.is_total() && !base.system.has_fairness();
        let danger = Danger::new(&product, self.options, refuted, true);
        let is_plain = invariant_body(formula).is_some_and(|(body, _)| lag(body).is_none());
        let laps = 1 + lag(formula).map_or(0, |lag| lag + usize::from(lag > 0 || is_plain));
        // The latches of the tableau repeat a step later than the run does, and later still if they look back.

        let for_lassos = Options {
            bound: self.options.bound.map(|steps| steps.saturating_mul(laps).saturating_add(1)),
            ..self.options.clone()
        };
        // A safety formula is first taken as an invariant. That is the whole answer unless a bad run leads nowhere.
        // Within a bound, any formula may have such a run and no lasso.
        for as_invariant in [true, false].into_iter().skip(usize::from(!is_safety && self.options.bound.is_none())) {
            let reduction =
                product.reduced(if as_invariant { std::slice::from_ref(&refuted) } else { &[] }, self.options);
            let lifted = |run: Run| reduction.lift(&product.system, &run, &product.start);
            let (recurrence, mut own_diagrams) = (Recurrence::new(&reduction.system), None);
            let options = if as_invariant { self.options } else { &for_lassos };
            let (mut field, weight) = (Field::new(options, budget), if branching.is_some() { 0.3 } else { 1.0 });
            let prefix = |run: Option<Run>| run.map_or(Lead::Final(Finding::Holds), Lead::Prefix);
            let lasso = |run: Option<Run>| Lead::Final(refuted_by(run.map(|run| without_extras(lifted(run), size))));
            if let Some(formula) = branching {
                field.add_diagrams(&mut self.diagrams, Share(2.0, 0.0), move |checker, turn| {
                    ctl(checker, formula, turn).map(Lead::Final)
                });
            } else {
                field.add_diagrams(
                    own_diagrams.insert(Diagrams::new(&reduction.system)),
                    Share(1.5, 0.0),
                    |checker, turn| match as_invariant {
                        true => {
                            checker.invariant(reduction.lit(refuted), true, turn).map(|run| prefix(run.map(lifted)))
                        }
                        false => checker.fair_path(turn).map(lasso),
                    },
                );
            }
            if as_invariant {
                danger.enter(&mut field, weight, prefix);
            } else {
                recurrence.enter(&mut field, weight, lasso);
            }
            let result = field.race();
            self.cleared = if as_invariant { danger.cleared() } else { recurrence.cleared() };
            // A lasso within the bound may go round several times before it shows the failure.
            if as_invariant && !is_plain && self.options.bound.is_some() && matches!(result, Err(Exhausted::Memory)) {
                continue;
            }
            let (engine, run) = match result? {
                (engine, Lead::Final(Finding::Fails(Some(run)))) if !as_invariant && run.loop_start.is_some() => {
                    let shorter = recurrence
                        .shorter_than(run.steps.len(), self.options.shortening, budget)
                        .map(|run| without_extras(lifted(run), size));
                    return Ok((engine, Finding::Fails(shorter.or(Some(run)))));
                }
                (engine, Lead::Final(finding)) => return Ok((engine, finding)),
                (engine, Lead::Prefix(run)) if engine == Engine::Bdd.name() => (engine, without_extras(run, size)),
                (engine, Lead::Prefix(run)) => (engine, without_extras(danger.shortened(run, budget), size)),
            };
            if always_goes_on {
                return Ok((engine, Finding::Fails(Some(run))));
            }
            if let Some(lasso) = continued(&base.system, &run, self.options, budget)? {
                return Ok((engine, Finding::Fails(Some(if branching.is_some() { run } else { lasso }))));
            }
        }
        unreachable!("the last race gives no prefix")
    }

    /// CTL does not heed compassion.
    pub fn has_fair_path(&mut self, with_compassion: bool, budget: Budget) -> Result<bool, Exhausted> {
        let mut system = self.subject.system.clone();
        system.compassion.retain(|_| with_compassion);
        if system.is_total() && !system.has_fairness() {
            return Ok(true);
        }
        let (recurrence, mut field) = (Recurrence::new(&system), Field::new(self.options, budget));
        let has_compassion = !system.compassion.is_empty();
        field.add_diagrams(&mut self.diagrams, Share(2.0, 0.0), move |checker, turn| match has_compassion {
            true => checker.fair_path(turn).map(|run| run.is_some()),
            false => checker.ctl(&Ctl::TRUE, turn).map(|answer| answer.has_fair_start),
        });
        recurrence.enter(&mut field, 0.5, |run| run.is_some());
        field.race().map(|(_, found)| found)
    }
}

fn ctl(checker: &mut Checker, formula: &Ctl<Lit>, turn: &fusee_core::Turn) -> Result<Finding, Exhausted> {
    checker.ctl(formula, turn).map(|answer| if answer.holds { Finding::Holds } else { Finding::Fails(answer.run) })
}

/// A fair lasso that starts with this run, if there is one.
fn continued(system: &System, run: &Run, options: &Options, budget: Budget) -> Result<Option<Run>, Exhausted> {
    let start = states(system, run).pop().expect("a run has a state");
    // A forced engine may be unable to tell that there is none.
    let options = &Options { engine: None, bound: None, ..options.clone() };
    let rest = Subject { system: starting_at(system, &start), start };
    let reduction = rest.reduced(&[], options);
    let (recurrence, mut diagrams, mut field) =
        (Recurrence::new(&reduction.system), Diagrams::new(&reduction.system), Field::new(options, budget));
    field.add_diagrams(&mut diagrams, Share(1.0, 0.001), |checker, turn| checker.fair_path(turn));
    recurrence.enter(&mut field, 1.0, |run| run);
    Ok(field.race()?.1.map(|lasso| {
        let lasso = reduction.lift(&rest.system, &lasso, &rest.start);
        Run {
            initial: run.initial.clone(),
            steps: [&run.steps[..], &lasso.steps].concat(),
            loop_start: lasso.loop_start.map(|start| start + run.steps.len()),
        }
    }))
}
