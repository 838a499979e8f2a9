//! Answers all questions on one trace, which is read once.

use fusee_core::{Answer, Diagnostic, Exhausted, Located, Stats, Trace, Verdict};
use fusee_exchange::log::{Fault, Log, MISSING_COLUMN, Options};
use fusee_monitor::{Claim, Monitor};
use fusee_requirements::Clock;

use super::enumerations::Enumerations;
use super::explanation::Narrator;
use super::recordings::Source;
use super::{Question, columns};
use crate::Reading;
use crate::call::Call;

/// The rows that are read at a time.
const BLOCK: usize = 1 << 13;

pub struct Examination<'a> {
    pub call: &'a Call<'a>,
    pub questions: &'a [Question],
    pub tick: Clock,
    pub steps: Option<Reading>,
    pub name: &'a str,
    /// Of all the requirements of the project.
    pub ids: &'a [&'a str],
    /// The ids of the requirements that the trace says it is about.
    pub links: &'a [String],
    /// The verdict that those should have. The others are then not asked.
    pub expected: Option<Verdict>,
}

#[derive(Default)]
pub struct Findings {
    /// One for each question, except for those about variables that a trace of other requirements lacks.
    pub answers: Vec<Answer>,
    pub problems: Vec<Located>,
    /// If it is to be saved.
    pub trace: Option<Trace>,
}

enum Stop {
    /// With whether it lies in the log, and not in a requirement.
    Problem(Fault, bool),
    Exhausted(Exhausted),
}

/// A log that has been read to its end.
struct Read<'a> {
    log: Log<'a>,
    clock: Clock,
    /// One for each claim, if the log has passed through them, and else its table is whole.
    fed: Option<Vec<Result<Monitor, Diagnostic>>>,
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Self::Problem(fault, true)
    }
}

impl From<Diagnostic> for Stop {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Problem(Fault { line: None, diagnostic }, false)
    }
}

impl Examination<'_> {
    fn claims(&self) -> impl Iterator<Item = &Claim> {
        self.questions.iter().filter_map(|question| question.claim.as_ref())
    }

    pub fn run(&self, source: Source, has_lines: bool) -> Findings {
        let (budget, mut findings) = (self.call.scheduler.start(), Findings::default());
        let read = self.read(source);
        let mut stopped = |answer: &Answer, stop: &Stop| match stop {
            Stop::Exhausted(why) => Answer { verdict: Verdict::Unknown, ..answer.clone().because(why.to_string()) },
            Stop::Problem(Fault { line, diagnostic }, is_in_log) => {
                let mut located = self.call.sources.locate(diagnostic.clone());
                if *is_in_log {
                    (located.file, located.line) = (Some(self.name.into()), line.filter(|_| has_lines));
                }
                findings.problems.push(located);
                answer.clone().because(&diagnostic.message)
            }
        };
        let is_linked =
            |claim: &Claim| self.links.iter().any(|id| super::is_same_id(id, &claim.requirement.id, self.ids));
        let mut position = 0;
        for Question { answer, claim } in self.questions {
            findings.answers.push(match (claim, &read) {
                (None, _) => answer.clone(),
                (Some(_), Err(stop)) => stopped(answer, stop),
                (Some(claim), Ok(read)) => {
                    position += 1;
                    let answered = self.answer(answer.clone(), claim, position - 1, read);
                    let lacks_column =
                        matches!(&answered, Err(Stop::Problem(fault, _)) if fault.diagnostic.code == MISSING_COLUMN);
                    let is_aside = lacks_column && self.claims().any(is_linked)
                        || self.expected.is_some() && !self.links.is_empty();
                    if is_aside && !is_linked(claim) {
                        continue;
                    }
                    let stats = Stats { seconds: budget.seconds(), states: read.log.steps as u64, ..Stats::default() };
                    let answer = answered.unwrap_or_else(|stop| stopped(answer, &stop));
                    Answer { stats, expected: self.expected.or(answer.expected), ..answer }
                }
            });
        }
        let project_has = |id: &&String| self.ids.iter().any(|known| super::is_same_id(id, known, self.ids));
        for id in self.links.iter().filter(|id| self.expected.is_some() && !project_has(id)) {
            let message = format!("{} expects a verdict of `{id}`, and there is no such requirement", self.name);
            findings.problems.push(self.call.sources.locate(Diagnostic::error("trace", message)));
        }
        let is_saved = self.call.request.trace_files.is_some();
        findings.trace = read.ok().filter(|_| is_saved).map(|read| columns::to_save(&read.log, self.claims()));
        findings
    }

    fn read<'a>(&self, source: Source<'a>) -> Result<Read<'a>, Stop> {
        let (request, budget, inputs) =
            (self.call.request, self.call.scheduler.start(), super::Bench::inputs(self.claims()));
        let (hold, reads_all) = (request.requirements.hold, request.trace_files.is_some());
        let mut log =
            Log::open(source?, &inputs, Options { hold, reads_all, ignores_time: self.tick != Clock::Absent })?;
        let clock = if log.times.is_some() { Clock::Stamps } else { self.tick };
        let can_stream = |monitors: &Vec<Result<Monitor, _>>| !monitors.iter().flatten().any(Monitor::needs_whole_run);
        let mut fed = (!reads_all && self.steps.is_none() && !log.may_loop())
            .then(|| self.claims().map(|claim| Monitor::new(claim, clock, &log.table)).collect())
            .filter(can_stream);
        let mut goes_on = true;
        while goes_on {
            goes_on = log.read(BLOCK)?;
            if let Some(monitors) = fed.as_mut().filter(|_| log.table.rows > 0) {
                monitors.iter_mut().flatten().for_each(|monitor| monitor.feed(&log.table, 0..log.table.rows));
                log.table.truncate(0);
            }
            let (states, bytes) = (log.steps as u64, log.table.bytes() as u64);
            budget.report(&Stats { states, explored: states, bytes, ..Stats::default() }).map_err(Stop::Exhausted)?;
        }
        Ok(Read { log, clock, fed })
    }

    fn answer(&self, mut answer: Answer, claim: &Claim, position: usize, read: &Read) -> Result<Answer, Stop> {
        let Read { log, clock, fed } = read;
        let enumerations = Enumerations::of(claim, log);
        answer.notes = self.caveats(claim, log, *clock, &enumerations)?;
        let outcome = match fed {
            Some(monitors) => monitors[position].as_ref().map_err(Clone::clone)?.outcome()?,
            None => Monitor::new(claim, *clock, &log.table)?.judge(&log.table)?,
        };
        let narrator = Narrator::new(claim, *clock, log).spelling(&enumerations);
        match outcome.verdict {
            Some(holds) => answer.verdict = if holds { Verdict::Holds } else { Verdict::Fails },
            None => answer.reason = Some(narrator.doubt(&outcome).unwrap_or("a value is undefined".into())),
        }
        answer.explanation = outcome.violation.iter().flat_map(|violation| narrator.violation(violation)).collect();
        answer.notes.extend(narrator.notes(&outcome));
        let trace = self.steps.map(|reading| columns::by_step(claim, reading, *clock, log)).transpose()?;
        answer.trace = trace.map(|trace| enumerations.spell(trace));
        Ok(Answer { engine: Some("monitor".into()), ..answer })
    }

    /// What was assumed about the columns and the time that a claim reads. Fails if they are of no use.
    fn caveats(
        &self,
        claim: &Claim,
        log: &Log,
        clock: Clock,
        enumerations: &Enumerations,
    ) -> Result<Vec<String>, Stop> {
        let inputs = claim.inputs().filter(|input| !enumerations.has(&input.name));
        let inputs = inputs.filter_map(|input| log.table.inputs.iter().position(|other| other == input));
        let time_fault = log.time_fault().filter(|_| claim.reads_time());
        let mut notes = Vec::from_iter(enumerations.notes.iter().cloned());
        for fault in inputs.filter_map(|input| log.fault(input)).chain(time_fault) {
            if fault.diagnostic.is_error() {
                return Err(fault.into());
            }
            notes.push(fault.diagnostic.message);
        }
        if claim.requirement.sentence().is_some_and(|sentence| sentence.duration().is_some()) {
            notes.extend(clock.admit(self.claims().filter_map(|claim| claim.requirement.sentence()))?);
        }
        notes.extend(log.times.as_ref().filter(|_| claim.reads_time()).map(|times| times.reading()));
        notes.extend(log.skipped());
        Ok(notes)
    }
}
