//! Decides many requirements side by side, in ever longer turns, so that a slow case holds up no others.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use fusee_core::{Budget, ScenarioAnswer, Scheduler, Stats, Trace, Verdict, on_threads};
use fusee_symbolic::Outcome;

use crate::plan::Class;
use crate::{Claim, Study};

const FIRST_TURN_SECONDS: f64 = 1.0;
const TURN_GROWTH: f64 = 8.0;
/// Of the time for a requirement, at most this share goes into finding the cases that can be skipped.
const PLANNING_SHARE: f64 = 0.3;

/// What is known of a requirement.
pub struct Finding {
    /// One for each case.
    pub scenarios: Vec<ScenarioAnswer>,
    /// The case that decides the verdict, which is the worst of those that are asked.
    pub decisive: usize,
    /// That of this case, with all its signals.
    pub trace: Option<Trace>,
    pub engine: Option<&'static str>,
    pub stats: Stats,
}

/// Other machines.
pub trait Helpers: Sync {
    /// How many calls they serve at once.
    fn slots(&self) -> usize;

    /// Has [`Study::solve_case`] called for some cases of the requirement at a position.
    fn solve(&self, position: usize, cases: &[usize], budget: Budget) -> Result<Vec<Outcome>, String>;
}

enum Progress {
    /// With why the last attempt has ended.
    Open(Option<Outcome>),
    Decided(Outcome),
    /// By the class at this position, in which the requirement holds.
    Dominated(usize),
}

struct Task<'a> {
    position: usize,
    claim: &'a Claim,
    classes: Vec<(Class, Progress)>,
    turn: f64,
    seconds: f64,
}

impl Task<'_> {
    /// A class that is known to hold, and has all the behaviours of this one.
    fn dominator(&self, class: &Class) -> Option<usize> {
        let holds = |&other: &usize| match &self.classes[other].1 {
            Progress::Decided(outcome) => outcome.verdict == Verdict::Holds,
            other => matches!(other, Progress::Dominated(_)),
        };
        class.dominators.iter().copied().find(holds)
    }
}

/// Findings wait until all earlier requirements have had their first turn.
#[derive(Default)]
struct Order {
    next: usize,
    waiting: BTreeMap<usize, Option<Finding>>,
}

impl Order {
    fn pass(&mut self, position: usize, finding: Option<Finding>, found: &dyn Fn(usize, Finding)) {
        self.waiting.insert(position, finding);
        while let Some(first) = self.waiting.first_entry().filter(|first| *first.key() <= self.next) {
            let (position, finding) = first.remove_entry();
            self.next = self.next.max(position + 1);
            finding.into_iter().for_each(|finding| found(position, finding));
        }
    }
}

fn severity(verdict: Option<Verdict>) -> Option<usize> {
    Verdict::WORST_FIRST.into_iter().position(|known| Some(known) == verdict)
}

impl Study<'_> {
    /// Gives the position of each requirement with what has been found, from several threads.
    /// Unless `explains_all`, only the decisive case gets a trace.
    pub fn decide(
        &self,
        claims: &[&Claim],
        explains_all: bool,
        scheduler: &Scheduler,
        helpers: Option<&dyn Helpers>,
        found: &(dyn Fn(usize, Finding) + Sync),
    ) {
        let task =
            |(position, &claim)| Task { position, claim, classes: Vec::new(), turn: FIRST_TURN_SECONDS, seconds: 0.0 };
        let (queue, open) =
            (Mutex::new(claims.iter().enumerate().map(task).collect::<VecDeque<_>>()), AtomicUsize::new(claims.len()));
        let queue = || queue.lock().expect("no thread has panicked");
        let threads = helpers.map_or_else(|| scheduler.start().threads(), Helpers::slots);
        let order = Mutex::new(Order::default());
        on_threads(0..threads.min(claims.len()), |_| {
            while let Some(mut task) = { queue().pop_front() } {
                let (budget, rivals) = (scheduler.start().after(task.seconds), open.load(Ordering::Relaxed));
                let (position, workers) = (task.position, rivals.min(threads));
                let mut finding = None;
                if task.classes.is_empty() {
                    let classes = self.classes(task.claim, budget.for_now(PLANNING_SHARE * budget.seconds_left()));
                    task.classes = classes.into_iter().map(|class| (class, Progress::Open(None))).collect();
                }
                helpers.into_iter().for_each(|helpers| self.hand_out(&mut task, budget, helpers, threads / workers));
                if self.advance(&mut task, budget, workers, rivals == 1) || budget.proceed().is_err() {
                    finding = Some(self.conclude(task, explains_all, budget, workers));
                    open.fetch_sub(1, Ordering::Relaxed);
                } else {
                    queue().push_back(Task { turn: task.turn * TURN_GROWTH, seconds: budget.seconds(), ..task });
                }
                order.lock().expect("no thread has panicked").pass(position, finding, found);
            }
        });
    }

    /// Settles all classes, in up to this many calls at once. One waits for those that could dominate it.
    fn hand_out(&self, task: &mut Task, budget: Budget, helpers: &dyn Helpers, calls: usize) {
        loop {
            let mut ready = Vec::new();
            for position in 0..task.classes.len() {
                let (class, Progress::Open(_)) = &task.classes[position] else { continue };
                if let Some(dominator) = task.dominator(class) {
                    task.classes[position].1 = Progress::Dominated(dominator);
                } else if class.dominators.iter().all(|&other| !matches!(task.classes[other].1, Progress::Open(_))) {
                    ready.push((position, class.members[0]));
                }
            }
            if ready.is_empty() {
                return;
            }
            let solved = Mutex::new(Vec::new());
            on_threads(ready.chunks(ready.len().div_ceil(calls)), |chunk| {
                let (positions, cases): (Vec<_>, Vec<_>) = chunk.iter().copied().unzip();
                let outcomes = helpers.solve(task.position, &cases, budget).unwrap_or_else(|reason| {
                    let stopped = budget.proceed().err().map(|why| Outcome::because(Verdict::Unknown, why.to_string()));
                    vec![stopped.unwrap_or_else(|| Outcome::because(Verdict::Error, reason)); cases.len()]
                });
                solved.lock().expect("no thread has panicked").extend(positions.into_iter().zip(outcomes));
            });
            for (position, outcome) in solved.into_inner().expect("no thread has panicked") {
                task.classes[position].1 = Progress::Decided(outcome);
            }
        }
    }

    /// Gives each open class a turn, and tells whether none is left.
    fn advance(&self, task: &mut Task, budget: Budget, workers: usize, is_last: bool) -> bool {
        let count_open = |classes: &[(Class, Progress)]| {
            classes.iter().filter(|(_, progress)| matches!(progress, Progress::Open(_))).count()
        };
        for position in 0..task.classes.len() {
            let (class, Progress::Open(_)) = &task.classes[position] else { continue };
            task.classes[position].1 = match task.dominator(class) {
                Some(dominator) => Progress::Dominated(dominator),
                None => {
                    let open = count_open(&task.classes);
                    let seconds = if is_last && open == 1 {
                        f64::INFINITY
                    } else {
                        task.turn.min(budget.seconds_left() / open.min(2) as f64)
                    };
                    let scheduler = budget.share(seconds, workers);
                    let (clock, outcome) = (scheduler.start(), self.solve(&class.cell, self.options, &scheduler));
                    let is_cut_short = outcome.verdict == Verdict::Unknown && clock.proceed().is_err();
                    if is_cut_short { Progress::Open(Some(outcome)) } else { Progress::Decided(outcome) }
                }
            };
        }
        count_open(&task.classes) == 0
    }

    fn conclude(
        &self,
        Task { claim, classes, .. }: Task,
        explains_all: bool,
        budget: Budget,
        workers: usize,
    ) -> Finding {
        let (classes, progress): (Vec<Class>, Vec<Progress>) = classes.into_iter().unzip();
        let (mut scenarios, mut stats) = (self.blank_answers(claim, &classes), Stats::default());
        let mut outcomes = vec![None; claim.len()];
        for (Class { members, .. }, progress) in classes.iter().zip(&progress) {
            let outcome = match progress {
                Progress::Open(outcome) => outcome.clone().expect("each class has had a turn"),
                Progress::Decided(outcome) => outcome.clone(),
                Progress::Dominated(class) => {
                    scenarios[members[0]].dominated_by = Some(classes[*class].members[0]);
                    Outcome::new(Verdict::Holds)
                }
            };
            for &member in members {
                let Outcome { verdict, reason, value, .. } = outcome.clone();
                (scenarios[member].verdict, scenarios[member].reason, scenarios[member].value) =
                    (Some(verdict), reason, value);
            }
            stats += &outcome.stats;
            scenarios[members[0]].notes = outcome.notes.clone();
            outcomes[members[0]] = Some(outcome);
        }
        let asked = (0..claim.len()).filter(|&case| claim[case].0.is_asked && outcomes[case].is_some());
        let decisive = asked.min_by_key(|&case| severity(scenarios[case].verdict)).expect("a case is asked");
        let (engine, mut whole) = (outcomes.iter().flatten().find_map(|outcome| outcome.engine), None);
        let engine = outcomes[decisive].as_ref().and_then(|outcome| outcome.engine).or(engine);
        for (case, outcome) in outcomes.into_iter().enumerate().filter(|&(case, _)| explains_all || case == decisive) {
            let Some(Outcome { run: Some(run), stats, .. }) = outcome else { continue };
            let (case_of_claim, question) = &claim[case];
            let trimmed = self.trimmed(&case_of_claim.scenario, question, run, stats.seconds, budget, workers);
            let (explanation, trace) = self.story(&case_of_claim.scenario, question, &trimmed);
            scenarios[case].explanation = explanation;
            scenarios[case].trace = explains_all.then(|| trace.abridged());
            whole = if case == decisive { Some(trace) } else { whole };
        }
        Finding { scenarios, decisive, trace: whole, engine, stats: Stats { seconds: budget.seconds(), ..stats } }
    }
}
