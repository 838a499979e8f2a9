//! What every part of one call shares.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use fusee_core::{
    Answer, Budget, Cancel, Diagnostic, Diagnostics, Event, Exhausted, Files, Limits, OutputFile, Place, Scheduler,
    Sources, Span, Stats, Verdict,
};

use crate::Request;
use crate::cluster::Role;

/// For all the checks of `lint` together, unless the user sets a timeout.
pub const LINT_SECONDS: f64 = 10.0;

pub struct Call<'a> {
    pub request: &'a Request,
    pub files: &'a dyn Files,
    pub cancel: &'a Cancel,
    pub scheduler: &'a Scheduler<'a>,
    pub emit: &'a (dyn Fn(Event) + Sync),
    pub(crate) role: Role<'a>,
    /// Whether a summary comes with the findings of the checks that need no search.
    pub wants_slips: bool,
    pub sources: Sources,
}

impl Call<'_> {
    pub fn report(&self, diagnostic: Diagnostic) {
        (self.emit)(Event::Diagnostic(self.sources.locate(diagnostic)));
    }

    pub fn report_all(&self, diagnostics: Diagnostics) {
        diagnostics.into_sorted().into_iter().for_each(|diagnostic| self.report(diagnostic));
    }

    /// As a file and a line.
    pub fn place(&self, span: Span) -> String {
        let Place { file, line } = self.sources.place(span);
        format!("{file}:{line}")
    }

    /// The answer for a property that is written there. It is an error until an engine gives a verdict.
    pub fn blank(&self, index: usize, text: &str, span: Option<Span>) -> Answer {
        let (place, expected) =
            (span.map(|span| self.sources.place(span)), span.and_then(|span| self.sources.expectation(span)));
        let place = place.filter(|place| !place.file.starts_with('<'));
        Answer { place, expected, ..Answer::new(index, text, Verdict::Error) }
    }

    pub fn answer(&self, answer: Answer) {
        (self.emit)(Event::Answer(Box::new(answer)));
    }

    /// Hands over generated files, whose paths are relative to `folder`.
    pub fn deliver(&self, folder: &Path, files: Vec<OutputFile>) {
        let placed = |file: OutputFile| crate::seal::sealed(OutputFile { path: folder.join(file.path), ..file });
        (self.emit)(Event::Files(files.into_iter().map(placed).collect()));
    }

    /// Does side work under a timeout that is no longer than that of the request.
    pub fn within<T>(&self, seconds: f64, work: impl FnOnce(&Scheduler) -> T) -> T {
        let limits = &self.request.limits;
        let timeout = Some(limits.timeout.map_or(seconds, |timeout| timeout.min(seconds)));
        let report = |progress| (self.emit)(Event::Progress(progress));
        work(&Scheduler::new(Limits { timeout, ..limits.clone() }, self.cancel.clone(), &report))
    }

    /// Gives nothing, and an answer that says why, if the count does not come to its end.
    pub fn count_states(&self, count: impl FnOnce(Budget) -> Result<String, String>) -> Option<String> {
        let budget = self.scheduler.start();
        let (verdict, reason) = match contain_panic(|| count(budget)) {
            Ok(Ok(count)) => return Some(count),
            Ok(Err(reason)) => (Verdict::Unknown, reason),
            Err(reason) => (Verdict::Error, reason),
        };
        let stats = Stats { seconds: budget.seconds(), ..Stats::default() };
        self.answer(Answer { stats, ..Answer::new(1, "reachable states", verdict).because(reason) });
        None
    }
}

/// Takes up to this many steps of a simulation, and tells if the budget stopped it.
pub fn repeat(
    steps: usize,
    row_bytes: usize,
    budget: Budget,
    stats: &mut Stats,
    mut step: impl FnMut() -> Result<bool, Diagnostic>,
) -> Result<Option<Exhausted>, Diagnostic> {
    for _ in 0..steps {
        let stopped = budget.report(stats).err();
        if stopped.is_some() || !step()? {
            return Ok(stopped);
        }
        *stats += &Stats { states: 1, explored: 1, transitions: 1, bytes: row_bytes as u64, ..Stats::default() };
    }
    Ok(None)
}

/// Turns a panic into a reason, so that a bug is reported as one and never as a verdict.
pub fn contain_panic<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        format!("internal error: {}", message.unwrap_or("a panic without a message"))
    })
}

/// In lower case, and empty if there is none.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
