//! What every part of one call shares.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use fusee_core::{Answer, Diagnostic, Event, Files, Scheduler, Sources};

use crate::Request;

pub struct Call<'a> {
    pub request: &'a Request,
    pub files: &'a dyn Files,
    pub scheduler: &'a Scheduler<'a>,
    pub emit: &'a (dyn Fn(Event) + Sync),
    pub sources: Sources,
}

impl Call<'_> {
    pub fn report(&self, diagnostic: Diagnostic) {
        (self.emit)(Event::Diagnostic(self.sources.locate(diagnostic)));
    }

    pub fn answer(&self, answer: Answer) {
        (self.emit)(Event::Answer(Box::new(answer)));
    }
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
