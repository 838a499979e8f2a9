//! From questions to verdicts.

mod cone;
mod field;
mod shapes;
mod survey;
mod whole;

use std::collections::BTreeSet;

use fusee_circuit::{Atom, Lit, MOST_WINDOW_STEPS, Question, Reduction, Run, System};
use fusee_core::{Budget, Exhausted, Quantity, Scheduler, Stats, Turn, Value, Verdict};
use fusee_diagrams::{Checker, Distance, Strategy};
use fusee_logic::Ltl;

use self::cone::{Cone, Finding};
use self::field::{Diagrams, Field, Share, Subject};
pub use self::survey::{Fate, Survey, survey};
use self::whole::Whole;
use crate::Options;

/// Each question gets a turn of this many seconds, and then ever longer ones, so that a slow one does not keep the
/// later ones waiting.
const FIRST_TURN_SECONDS: f64 = 4.0;
const TURN_GROWTH: f64 = 8.0;
/// The reason for `unknown` once a search has come to its bound.
pub const WITHIN_BOUND: &str = "there is no counterexample within the bound";

#[derive(Clone, Debug)]
pub struct Outcome {
    pub verdict: Verdict,
    pub reason: Option<String>,
    pub value: Option<Quantity>,
    pub notes: Vec<String>,
    /// On the whole system, and confirmed by the reference semantics.
    pub run: Option<Run>,
    /// The engine that found the answer.
    pub engine: Option<&'static str>,
    pub stats: Stats,
}

impl Outcome {
    pub fn new(verdict: Verdict) -> Self {
        Self { verdict, reason: None, value: None, notes: Vec::new(), run: None, engine: None, stats: Stats::default() }
    }

    pub fn because(verdict: Verdict, reason: impl Into<String>) -> Self {
        Self { reason: Some(reason.into()), ..Self::new(verdict) }
    }

    pub fn without_initial_state(question: &Question) -> Self {
        let outcome = match question {
            Question::Distance { longest: true, .. } => Self::measuring(Distance::Undefined),
            Question::Distance { longest: false, .. } => Self::measuring(Distance::Infinite),
            _ => Self::new(Verdict::Holds),
        };
        Self { notes: vec!["this is so for an empty reason: there is no initial state".into()], ..outcome }
    }

    fn measuring(distance: Distance) -> Self {
        let value = match distance {
            Distance::Steps(steps) => Value::Int(steps as i64),
            Distance::Infinite => Value::Text("infinity".into()),
            Distance::Undefined => Value::Text("undefined".into()),
        };
        Self { value: Some(Quantity::One(value)), ..Self::new(Verdict::Value) }
    }
}

/// The seconds for something that only improves an answer.
fn aside(budget: Budget) -> f64 {
    (budget.seconds() / 10.0).max(0.004)
}

struct Task<'a> {
    index: usize,
    asked: &'a Question,
    /// With an invariant as one gate.
    question: Question<Lit>,
    /// The invariant that its premise never holds.
    vacuity: Option<(Question<Lit>, String)>,
    seconds: f64,
}

impl<'a> Task<'a> {
    fn new(index: usize, asked: &'a Question, system: &mut System) -> Self {
        let mut gate = |formula: &Ltl<Atom>| system.condition(&formula.map(&mut |atom| atom.lit));
        let question = match asked {
            Question::Invariant { holds, on_steps } if let Some(holds) = gate(holds) => {
                Question::Invariant { holds: Ltl::Atom(holds), on_steps: *on_steps }
            }
            _ => asked.map(&mut |atom| atom.lit),
        };
        let premise = shapes::premise(asked).and_then(|premise| Some((gate(&premise)?, premise)));
        let vacuity = premise.map(|(lit, premise)| {
            let on_steps = system.reads_inputs(lit);
            let words =
                if let Ltl::Atom(atom) = premise { format!("the premise {}", atom.text) } else { "the premise".into() };
            (
                Question::Invariant { holds: Ltl::Atom(!lit), on_steps },
                format!("this holds for an empty reason: {words} never occurs"),
            )
        });
        Self { index, asked, question, vacuity, seconds: 0.0 }
    }

    fn roots(&self) -> Vec<Lit> {
        let questions = [&self.question].into_iter().chain(self.vacuity.iter().map(|(question, _)| question));
        questions.flat_map(|question| question.lits(|&lit| lit)).chain(self.asked.lits(|atom| atom.lit)).collect()
    }
}

/// Gives each question's position and outcome to `answer`, as they come.
pub fn check(
    system: &System,
    questions: &[&Question],
    options: &Options,
    scheduler: &Scheduler,
    answer: &mut dyn FnMut(usize, Outcome),
) {
    let mut system = system.clone();
    let mut tasks: Vec<Task> =
        questions.iter().enumerate().map(|(index, question)| Task::new(index, question, &mut system)).collect();
    let whole = match Whole::new(
        &system,
        &tasks.iter().flat_map(Task::roots).collect::<Vec<_>>(),
        options,
        scheduler.start(),
    ) {
        Ok(Some(whole)) => whole,
        Ok(None) => {
            return tasks.iter().for_each(|task| answer(task.index, Outcome::without_initial_state(task.asked)));
        }
        Err(why) => {
            return tasks
                .iter()
                .for_each(|task| answer(task.index, Outcome::because(Verdict::Unknown, why.to_string())));
        }
    };
    let roots: Vec<Vec<Lit>> =
        tasks.iter().map(|task| task.roots().into_iter().map(|root| whole.lit(root)).collect()).collect();
    let groups = group(&whole.subject.system, &roots);
    let mut parts: Vec<Option<Part>> = groups.iter().map(|_| None).collect();
    let mut turn = FIRST_TURN_SECONDS;
    while !tasks.is_empty() {
        let mut open = vec![0; groups.len()];
        tasks.iter().for_each(|task| open[groups[task.index]] += 1);
        let mut left = tasks.len();
        tasks.retain_mut(|task| {
            let (group, budget) = (groups[task.index], scheduler.start().after(task.seconds));
            let members = roots
                .iter()
                .zip(&groups)
                .filter(|(_, other)| **other == group)
                .flat_map(|(roots, _)| roots.iter().copied());
            let part = parts[group].get_or_insert_with(|| Part::new(&whole, &members.collect::<Vec<_>>(), options));
            let outcome = part.decide(task, if left > 1 { budget.for_now(turn) } else { budget });
            task.seconds = budget.seconds();
            let Some(outcome) = outcome else { return true };
            answer(task.index, Outcome { stats: Stats { seconds: task.seconds, ..part.cone.stats() }, ..outcome });
            (left, open[group]) = (left - 1, open[group] - 1);
            parts[group].take_if(|_| open[group] == 0);
            false
        });
        turn *= TURN_GROWTH;
    }
}

/// Gives each set of roots the number of a group. A set joins one whose cone holds its own and is not much larger.
fn group(system: &System, roots: &[Vec<Lit>]) -> Vec<usize> {
    let cone = |roots: &Vec<Lit>| -> Vec<usize> {
        let inside = system.influence(roots);
        (0..system.latches.len()).filter(|&latch| inside[system.latches[latch].now.node()]).collect()
    };
    let mut cones: Vec<(usize, Vec<usize>)> = roots.iter().map(cone).enumerate().collect();
    cones.sort_by_key(|(_, cone)| std::cmp::Reverse(cone.len()));
    let (mut groups, mut unions) = (vec![0; roots.len()], Vec::<BTreeSet<usize>>::new());
    for (index, cone) in cones {
        let fits = |union: &BTreeSet<usize>| {
            let room = ((cone.len() * 4 / 3).min(union.len() * 9 / 8) + 4).checked_sub(union.len());
            room.is_some_and(|room| cone.iter().filter(|latch| !union.contains(latch)).nth(room).is_none())
        };
        groups[index] = unions.iter().position(fits).unwrap_or(unions.len());
        unions.resize_with(unions.len().max(groups[index] + 1), BTreeSet::new);
        unions[groups[index]].extend(cone);
    }
    groups
}

/// The cone of a group of questions.
struct Part<'a> {
    whole: &'a Whole<'a>,
    options: &'a Options,
    reduction: Reduction,
    cone: Cone<'a>,
    /// Without and with compassion, once it has been asked.
    has_fair_path: [Option<bool>; 2],
}

impl<'a> Part<'a> {
    fn new(whole: &'a Whole, roots: &[Lit], options: &'a Options) -> Self {
        let reduction = whole.subject.reduced(roots, options);
        let subject = Subject {
            system: reduction.system.clone(),
            start: reduction.project(&whole.subject.system, &whole.subject.start),
        };
        Self {
            whole,
            options,
            reduction,
            cone: Cone::new(subject, &whole.subject.system, options),
            has_fair_path: [None; 2],
        }
    }

    fn ask(&mut self, question: &Question<Lit>, budget: Budget) -> cone::Found {
        self.cone.decide(&question.map(&mut |&lit| self.reduction.lit(self.whole.lit(lit))), budget)
    }

    /// Gives nothing if the turn ends first.
    fn decide(&mut self, task: &Task, budget: Budget) -> Option<Outcome> {
        let (engine, finding) = match self.ask(&task.question, budget) {
            Ok(found) => found,
            Err(Exhausted::Turn) => return None,
            Err(why) => return Some(self.undecided(why)),
        };
        let outcome = match finding {
            Finding::Holds => Outcome {
                notes: self.emptiness(task, budget.to_the_end()).into_iter().collect(),
                ..Outcome::new(Verdict::Holds)
            },
            Finding::Fails(None) => Outcome::new(Verdict::Fails),
            Finding::Fails(Some(run)) => {
                let Subject { system, start } = &self.whole.subject;
                let (run, question) = (self.reduction.lift(system, &run, start), task.asked.map(&mut |atom| atom.lit));
                let earlier =
                    run.loop_start.and_then(|start| start.checked_sub(1)).filter(|_| self.options.bound.is_some());
                let shorter = earlier.and_then(|start| {
                    let steps = run.steps[..run.steps.len() - 1].to_vec();
                    let tight = Run { initial: run.initial.clone(), steps, loop_start: Some(start) };
                    self.whole.confirmed(&tight, &question).ok().filter(|found| found.steps.len() < run.steps.len())
                });
                match shorter.map_or_else(|| self.whole.confirmed(&run, &question), Ok) {
                    Ok(run) => Outcome { run: Some(run), ..Outcome::new(Verdict::Fails) },
                    Err(why) => {
                        Outcome::because(Verdict::Error, format!("internal error: a trace does not replay ({why})"))
                    }
                }
            }
            Finding::Measures(distance) => Outcome::measuring(distance),
            Finding::TooLong => {
                return Some(Outcome::because(
                    Verdict::Unknown,
                    format!("a bounded operator spans more than {MOST_WINDOW_STEPS} steps"),
                ));
            }
        };
        Some(Outcome { engine: Some(engine), ..outcome })
    }

    fn undecided(&self, why: Exhausted) -> Outcome {
        if why == Exhausted::Memory && self.options.bound.is_some_and(|steps| self.cone.cleared > steps) {
            return Outcome::because(Verdict::Unknown, WITHIN_BOUND);
        }
        let mut reason = match self.options.engine {
            Some(engine) if why == Exhausted::Memory => {
                format!("the engine {} cannot decide this, or ran out of memory", engine.name())
            }
            _ => why.to_string(),
        };
        if let Some(steps) = self.cone.cleared.checked_sub(1) {
            reason += &format!("; there is no counterexample up to depth {steps}");
        }
        Outcome::because(Verdict::Unknown, reason)
    }

    /// Why a proof is empty, if that can be seen quickly.
    fn emptiness(&mut self, task: &Task, budget: Budget) -> Option<String> {
        let is_linear = matches!(task.question, Question::Ltl(_));
        if !matches!(task.question, Question::Invariant { .. }) {
            // An answer that rests on no path at all is worth a longer look.
            let budget = budget.for_now(budget.seconds().max(0.05));
            let known = &mut self.has_fair_path[usize::from(is_linear)];
            if !*known.get_or_insert_with(|| self.cone.has_fair_path(is_linear, budget).unwrap_or(true)) {
                return Some("this holds for an empty reason: no path is infinite and fair".into());
            }
        }
        let (question, note) = task.vacuity.as_ref()?;
        matches!(self.ask(question, budget.for_now(aside(budget).max(0.02))), Ok((_, Finding::Holds)))
            .then(|| note.clone())
    }
}

/// A run to a state without a successor, if there is one.
pub fn find_deadlock(system: &System, options: &Options, budget: Budget) -> Result<Option<Run>, Exhausted> {
    let options = &Options { engine: None, ..options.clone() };
    let Some(whole) = Whole::new(system, &[], options, budget)?.filter(|whole| !whole.subject.system.is_total()) else {
        return Ok(None);
    };
    let unfair = Subject {
        system: System { justice: Vec::new(), compassion: Vec::new(), ..whole.subject.system.clone() },
        start: whole.subject.start.clone(),
    };
    let reduction = unfair.reduced(&[], options);
    let (mut diagrams, mut field) = (Diagrams::new(&reduction.system), Field::new(options, budget));
    field.add_diagrams(&mut diagrams, Share(1.0, 0.0), |checker, turn| checker.deadlock(turn));
    let run = field.race()?.1.map(|run| reduction.lift(&unfair.system, &run, &unfair.start));
    Ok(run.map(|run| whole.replayed(&run).expect("a run to a deadlock replays")))
}

pub struct Census {
    /// In decimal.
    pub reachable: String,
    /// The layers of a breadth-first search, with the initial one.
    pub diameter: usize,
}

pub fn census(system: &System, budget: Budget) -> Result<Census, Exhausted> {
    let (mut checker, turn) = (Checker::new(system.clone(), Strategy::Forward), Turn::alone(budget));
    Ok(Census { diameter: checker.diameter(&turn)?, reachable: checker.count_states(&turn)? })
}

/// The number of reachable states, in decimal.
pub fn count_states(system: &System, budget: Budget) -> Result<String, Exhausted> {
    Checker::new(system.clone(), Strategy::Forward).count_states(&Turn::alone(budget))
}
