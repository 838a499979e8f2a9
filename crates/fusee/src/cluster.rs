//! Checks whose slow parts are done on other machines.
//!
//! The leader reads the model as usual. Where it would start an engine, it sends its request instead, with the files
//! that it has read and the part that is wanted. A worker comes to the same place, and does only that part.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock};

use fusee_core::{Answer, Cancel, Diagnostic, Event, Files, Limits, Located, Severity, Verdict, on_threads};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::call::Call;
use crate::recording::{Recorder, Recording};
use crate::{Request, Task};

const VERSION: &str = concat!("fusee ", env!("CARGO_PKG_VERSION"), "\n");
/// Each job that is under way has a thread that waits for it.
const MOST_SLOTS: usize = 256;

/// Something that has [`work`] called elsewhere.
pub trait Workers: Sync {
    /// How many jobs they do at once.
    fn slots(&self) -> usize;

    /// Waits for the result of a job. It asks `is_needless` now and then, and fails if that is so.
    fn submit(&self, job: Vec<u8>, is_needless: &dyn Fn() -> bool) -> Result<Vec<u8>, String>;
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Part {
    Properties,
    /// Of the one property of the request.
    Runs(Range<u64>),
    Scenarios(Vec<usize>),
}

#[derive(Serialize, Deserialize)]
struct Job {
    request: Request,
    files: Recording,
    part: Part,
}

pub(crate) struct Cluster<'a> {
    pub workers: &'a dyn Workers,
    pub recorder: &'a Recorder<'a>,
    /// Each worker finds again what the leader has found in the files.
    reported: &'a Mutex<Vec<Located>>,
    has_failed: AtomicBool,
}

#[derive(Clone, Copy)]
pub(crate) enum Role<'a> {
    Alone,
    Leader(&'a Cluster<'a>),
    /// With the place for the result of a part that gives no events.
    Worker(&'a Part, &'a OnceLock<Vec<u8>>),
}

pub(crate) fn encode(value: &impl Serialize) -> Result<Vec<u8>, String> {
    rmp_serde::to_vec_named(value).map_err(|error| error.to_string())
}

pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    rmp_serde::from_slice(bytes).map_err(|error| error.to_string())
}

/// Like [`run`](crate::run), with the same answers. What is no check is done here.
pub fn run_on(
    workers: &dyn Workers,
    request: &Request,
    files: &dyn Files,
    cancel: &Cancel,
    emit: &(dyn Fn(Event) + Sync),
) {
    if !matches!(request.task, Task::Check { .. }) {
        return crate::run(request, files, cancel, emit);
    }
    let (recorder, reported) = (Recorder::new(files), Mutex::new(Vec::new()));
    let noting = |event: Event| {
        if let Event::Diagnostic(found) = &event {
            reported.lock().expect("storing does not panic").push(found.clone());
        }
        emit(event);
    };
    let cluster = Cluster { workers, recorder: &recorder, reported: &reported, has_failed: AtomicBool::new(false) };
    crate::with_role(Role::Leader(&cluster), request, &recorder, cancel, &noting, &crate::dispatch);
}

/// Does a job of [`Workers::submit`]. It reads nothing but the job.
pub fn work(job: &[u8], cancel: &Cancel) -> Result<Vec<u8>, String> {
    let job = job.strip_prefix(VERSION.as_bytes());
    let job = job.ok_or_else(|| format!("a worker has {}, which is not the version that asks", VERSION.trim()))?;
    let Job { request, files, part } = decode(job)?;
    let (events, result) = (Mutex::new(Vec::new()), OnceLock::new());
    let keep = |event| match event {
        Event::Progress(_) | Event::Planned(_) => {}
        other => events.lock().expect("pushing does not panic").push(other),
    };
    crate::with_role(Role::Worker(&part, &result), &request, &files, cancel, &keep, &crate::dispatch);
    let events = events.into_inner().expect("pushing does not panic");
    if let Part::Properties = part {
        return encode(&events);
    }
    let complaint = |event| match event {
        Event::Diagnostic(found) if found.severity == Severity::Error => Some(found.message),
        Event::Answer(answer) => answer.reason,
        _ => None,
    };
    result.into_inner().ok_or_else(|| events.into_iter().find_map(complaint).unwrap_or_default())
}

impl Cluster<'_> {
    pub fn slots(&self) -> usize {
        self.workers.slots().clamp(1, MOST_SLOTS)
    }

    /// Has a part of the properties with these numbers done.
    pub fn submit(
        &self,
        call: &Call,
        (only, part): (Vec<usize>, Part),
        timeout: Option<f64>,
        is_needless: &dyn Fn() -> bool,
    ) -> Result<Vec<u8>, String> {
        let Task::Check { property_files, properties, .. } = call.request.task.clone() else {
            unreachable!("only a check has a leader")
        };
        // A worker takes as many jobs at once as it has threads.
        let limits = Limits { timeout, threads: call.request.limits.threads.or(Some(1)), ..call.request.limits };
        let request =
            Request { task: Task::Check { property_files, properties, only }, limits, ..call.request.clone() };
        let job = encode(&Job { request, files: self.recorder.recording(), part })?;
        let is_needless = || call.cancel.is_cancelled() || is_needless();
        let result = self.workers.submit([VERSION.as_bytes(), &job].concat(), &is_needless);
        result.map_err(|reason| {
            let reason = format!("the cluster has failed: {reason}");
            // The exit status must tell this from a property that fails.
            if !is_needless() && !self.has_failed.swap(true, Ordering::Relaxed) {
                call.report(Diagnostic::error("cluster", &reason));
            }
            reason
        })
    }

    /// Sees that each gets its answer. Those in one job share their searches, as they would here.
    pub fn decide(&self, call: &Call, blanks: &[&Answer]) {
        let (jobs, turn) = (self.slots().min(blanks.len()), Mutex::new(()));
        on_threads(0..jobs, |job| {
            let mut open: Vec<&Answer> = blanks.iter().copied().skip(job).step_by(jobs).collect();
            let wanted = (open.iter().map(|blank| blank.index).collect(), Part::Properties);
            let events = self.submit(call, wanted, call.request.limits.timeout, &|| false);
            let (events, reason) = match events.and_then(|bytes| decode::<Vec<Event>>(&bytes)) {
                Ok(events) => (events, "internal error: a worker gave no answer".into()),
                Err(reason) => (Vec::new(), reason),
            };
            let (_turn, mut is_repeated) = (turn.lock(), false);
            for event in events {
                is_repeated = match &event {
                    Event::Diagnostic(found) => self.reported.lock().expect("storing does not panic").contains(found),
                    Event::Illustration(_) => is_repeated,
                    Event::Answer(answer) => open.extract_if(.., |blank| blank.index == answer.index).count() == 0,
                    _ => false,
                };
                if !is_repeated {
                    (call.emit)(event);
                }
            }
            for blank in open {
                call.answer(match call.cancel.is_cancelled() {
                    true => Answer { verdict: Verdict::Unknown, ..blank.clone().because("interrupted") },
                    false => blank.clone().because(&reason),
                });
            }
        });
    }
}
