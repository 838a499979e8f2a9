//! Lints timed automata.

mod further;
mod jobs;
mod orders;
mod plan;
mod spec;

use std::collections::BTreeMap;

use fusee_core::{Answer, Budget, Diagnostic, Event, Span, Verdict};
use fusee_sanity::{EDGES, Finding, LOCATIONS, Linter, Method, Report};
use fusee_timed::Obstacle;
use fusee_uppaal::{Allowances, Model};

use self::jobs::{Check, Job};
pub use self::orders::{Entry as CheckEntry, entries as timed_checks};
use self::plan::Batch;
pub use self::spec::{Spec, SpecCheck};
use crate::call::{Call, LINT_SECONDS};
use crate::trace_file::Subject;

pub fn lint(
    call: &mut Call,
    subject: &Subject,
    model: Model,
    names: &[String],
    params: &[(String, String)],
) -> Result<(), Diagnostic> {
    let batches = plan::plan(call, subject, model, names, params)?;
    let jobs = || batches.iter().flat_map(|batch| batch.jobs.iter().map(move |job| (batch, job)));
    let titles: Vec<_> = (1..).zip(jobs().map(|(batch, job)| title(subject, batch, job))).collect();
    (call.emit)(Event::Planned(titles.clone()));

    let (whole, seconds) =
        (call.scheduler.start().by_default(LINT_SECONDS), call.request.limits.timeout.unwrap_or(LINT_SECONDS));
    let mut titles = titles.into_iter();
    for batch in &batches {
        let mut session = Session::new(call, batch);
        for (job, (index, title)) in batch.jobs.iter().zip(&mut titles) {
            // Each search gets an equal share of the time that is left.
            let (started, later) = (whole.seconds(), jobs().skip(index).filter(|(_, job)| job.searches()).count());
            let share = (seconds - started) / (later + 1) as f64;
            let mut finding = session.run(job, whole.for_now(share), share);
            finding.report.outcome.stats.seconds = whole.seconds() - started;
            session.conclude(job, Answer::new(index, title, Verdict::Unknown), finding);
        }
    }
    Ok(())
}

/// Reports what the default checks find by reading alone.
pub fn without_search(call: &mut Call, subject: &Subject, model: Model) {
    let Ok(batches) = plan::plan(call, subject, model, &[], &[]) else { return };
    let (batch, budget) = (&batches[0], call.scheduler.start().by_default(LINT_SECONDS));
    let mut session = Session::new(call, batch);
    for job in batch.jobs.iter().filter(|job| matches!(job.check, Check::Further(_)) && !job.searches()) {
        let slips = session.run(job, budget, LINT_SECONDS).report.slips;
        slips.into_iter().for_each(|slip| call.report(Diagnostic::warning(job.entry.name, slip.message).at(slip.span)));
    }
}

/// With the constants that the command line does not show.
fn title(given: &Subject, batch: &Batch, job: &Job) -> String {
    let constants = batch.subject.settings.iter().filter(|setting| !given.settings.contains(setting));
    let constants: Vec<_> = constants.map(|(name, value)| format!("{name}={value}")).collect();
    if constants.is_empty() { job.title.clone() } else { format!("{} ({})", job.title, constants.join(", ")) }
}

/// What the checks of one batch share.
struct Session<'a> {
    call: &'a Call<'a>,
    batch: &'a Batch,
    allowances: Allowances,
    /// Why exact semantics cannot run the model.
    obstacle: Option<String>,
    /// What the searches for locations have found about edges, by their limits on time.
    edges: BTreeMap<Option<i32>, Report>,
}

fn explained(call: &Call, obstacle: Obstacle) -> String {
    format!("{} ({})", obstacle.reason, call.place(obstacle.span))
}

impl<'a> Session<'a> {
    fn new(call: &'a Call<'a>, batch: &'a Batch) -> Self {
        let obstacle = fusee_sanity::obstacle(&batch.model.network).map(|obstacle| explained(call, obstacle));
        let allowances =
            Allowances::of(&call.sources, batch.model.file()).and_of(&call.sources, batch.reading.query_file());
        Self { call, batch, allowances, obstacle, edges: BTreeMap::new() }
    }

    fn run(&mut self, job: &Job, budget: Budget, seconds: f64) -> Finding {
        let (Batch { subject, model, reading, jobs }, call, horizon) = (self.batch, self.call, job.horizon);
        let allows = |check: &str, place: Span| self.allowances.allows(check, place);
        let options = super::timed(call, subject, model).options();
        let linter = Linter { network: &model.network, options: &options, budget, horizon, allows: &allows };
        let has_locations = jobs.iter().any(|other| other.entry.name == LOCATIONS && other.horizon == horizon);
        let refused = |obstacle| Report::unknown(explained(call, obstacle));
        let report = match (&job.check, &self.obstacle) {
            (Check::Further(check), obstacle) => check.run(model, reading, &linter, obstacle.as_deref()),
            (&Check::Specified { ref demand, is_concrete, runs }, _) => {
                let usual = fusee_stochastic::Options::default();
                let (seed, alpha) = (call.request.seed, call.request.alpha.unwrap_or(usual.alpha));
                let chance = fusee_stochastic::Options { seed, alpha, ..usual };
                let finding = linter.meets(demand, Method { is_concrete, runs, seconds, chance });
                return finding.unwrap_or_else(|obstacle| refused(obstacle).into());
            }
            (Check::Locations, _) => linter.locations_and_edges(true).map_or_else(refused, |[locations, edges]| {
                self.edges.insert(horizon, edges);
                locations
            }),
            (Check::Edges, _) => self
                .edges
                .remove(&horizon)
                .unwrap_or_else(|| linter.locations_and_edges(has_locations).map_or_else(refused, |[_, edges]| edges)),
            (_, Some(obstacle)) => Report::unknown(obstacle),
            (Check::Deadlock, _) => linter.deadlock(),
            (Check::Timelock, _) => linter.timelock(),
            (Check::InvariantViolation, _) => linter.invariant_violations(),
        };
        let earlier = jobs.iter().take_while(|&other| !std::ptr::eq(other, job)).map(|other| other.entry.name);
        further::without_repeats(job.entry.name, report, &Vec::from_iter(earlier), (model, reading, &linter)).into()
    }

    fn conclude(&self, job: &Job, mut answer: Answer, finding: Finding) {
        let Finding { report: Report { mut outcome, slips }, trace, fault, is_simulated } = finding;
        let (Batch { subject, model, .. }, call, name) = (self.batch, self.call, job.entry.name);
        slips.into_iter().for_each(|slip| call.report(Diagnostic::warning(name, slip.message).at(slip.span)));
        let is_allowed = self.allowances.mentions(name) || (name == EDGES && self.allowances.mentions(LOCATIONS));
        if is_allowed && !job.entry.needs_specification() {
            outcome.notes.push("what comments in the model allow is left out".into());
        }
        if let Some(trace) = &trace {
            let refusal = || Err("only an exact run can be saved as .xtr".into());
            subject.save(call, answer.index, Some(&answer.property), trace, refusal);
        }
        let fault = fault.zip(outcome.reason.as_ref());
        answer.fault = fault.map(|(span, reason)| call.sources.locate(Diagnostic::error("fault", reason).at(span)));
        if subject.settings != call.request.settings {
            answer.settings.clone_from(&subject.settings);
        }
        answer.assumes = job.horizon.map(|horizon| format!("up to time {horizon}"));
        answer.engine = is_simulated.then(|| super::statistics::ENGINE.into());
        super::timed(call, subject, model).conclude(&Answer { trace, ..answer }, outcome);
    }
}
