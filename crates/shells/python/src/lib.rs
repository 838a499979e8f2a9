//! The module `fusee._native`. Requests and results cross as JSON, and the rest is written in Python.

mod arrays;
mod workers;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Mutex, mpsc};
use std::time::{Duration, Instant};

use fusee::{Cancel, Event, Request, Workers};
use fusee_report::{Detail, Text, Transcript, plain};
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;

use crate::arrays::{Array, Memory};
use crate::workers::Executor;

/// How often Python gets to see a Ctrl-C.
const PATIENCE: Duration = Duration::from_millis(50);

/// Does the work on another thread, without the GIL. An exception from a signal or from `tick` cancels it.
fn supervise<T: Send>(
    py: Python,
    work: impl FnOnce(&Cancel) -> T + Send,
    tick: impl Fn(Python) -> PyResult<()> + Send,
) -> PyResult<T> {
    let (cancel, (finished, result)) = (&Cancel::default(), mpsc::channel());
    py.detach(move || {
        std::thread::scope(|scope| {
            scope.spawn(move || finished.send(work(cancel)).is_ok());
            loop {
                match result.recv_timeout(PATIENCE) {
                    Ok(result) => return Ok(result),
                    Err(mpsc::RecvTimeoutError::Disconnected) => return Err(PyRuntimeError::new_err("internal error")),
                    Err(_) => Python::attach(|py| py.check_signals().and_then(|()| tick(py)))
                        .inspect_err(|_| _ = cancel.cancel())?,
                }
            }
        })
    })
}

fn invalid(error: serde_json::Error) -> PyErr {
    PyValueError::new_err(error.to_string())
}

/// With their table.
fn answers(transcript: &Transcript) -> impl Iterator<Item = Event> {
    let answers = transcript.results().iter().map(|answer| Event::Answer(Box::new(answer.clone())));
    answers.chain(transcript.own_table().cloned().map(Event::Table))
}

/// All that a call has said. It is put into words only when they are asked for.
#[pyclass(frozen, module = "fusee._native")]
#[derive(Default)]
struct Outcome {
    transcript: Transcript,
    planned: Vec<(usize, String)>,
    seconds: f64,
}

#[pymethods]
impl Outcome {
    #[new]
    fn restored(events: &str, seconds: f64) -> PyResult<Self> {
        let mut outcome = Self { seconds, ..Self::default() };
        serde_json::from_str::<Vec<Event>>(events)
            .map_err(invalid)?
            .into_iter()
            .for_each(|event| outcome.record(event));
        Ok(outcome)
    }

    /// For `pickle`.
    fn __getnewargs__(&self) -> PyResult<(String, f64)> {
        let diagnostics = self.transcript.diagnostics().cloned().map(Event::Diagnostic);
        let events = diagnostics.chain([Event::Planned(self.planned.clone())]).chain(answers(&self.transcript));
        Ok((serde_json::to_string(&events.collect::<Vec<_>>()).map_err(invalid)?, self.seconds))
    }

    fn json(&self) -> String {
        self.transcript.to_json()
    }

    fn status(&self) -> u8 {
        self.transcript.status() as u8
    }

    fn has_results(&self) -> bool {
        !self.transcript.results().is_empty()
    }

    fn diagnostics(&self) -> String {
        plain(&self.transcript.diagnostics().map(fusee_report::diagnostic).collect::<String>())
    }

    /// Of one result, or of all.
    fn text(&self, position: Option<usize>) -> String {
        let (mut text, part) = (Text::new(Detail::default()), self.part(position));
        let transcript = part.as_ref().unwrap_or(&self.transcript);
        let planned = position.is_none().then(|| Event::Planned(self.planned.clone()));
        let lines: String = planned.into_iter().chain(answers(transcript)).map(|event| text.render(&event)).collect();
        plain(&(lines + &text.tally(self.seconds))).trim_end().into()
    }

    fn html(&self, position: Option<usize>) -> String {
        self.part(position).as_ref().unwrap_or(&self.transcript).to_html_fragment()
    }
}

impl Outcome {
    fn record(&mut self, event: Event) {
        match event {
            Event::Planned(all) => self.planned = all,
            other => self.transcript.record(other),
        }
    }

    fn part(&self, position: Option<usize>) -> Option<Transcript> {
        let mut part = Transcript::default();
        part.record(Event::Answer(Box::new(self.transcript.results().get(position?)?.clone())));
        Some(part)
    }
}

/// The `texts` and `logs` are read in the place of the files with their names.
#[pyfunction]
fn run(
    py: Python,
    request: &str,
    texts: Vec<(PathBuf, String)>,
    logs: Vec<(PathBuf, Vec<Array>)>,
    executor: Option<Py<PyAny>>,
) -> PyResult<Outcome> {
    let (request, files): (Request, _) = (serde_json::from_str(request).map_err(invalid)?, Memory { texts, logs });
    let workers = executor.map(|executor| Executor::new(py, executor)).transpose()?;
    let (started, outcome) = (Instant::now(), Mutex::new(Outcome::default()));
    let keep = |event| outcome.lock().expect("recording does not panic").record(event);
    let work = |cancel: &Cancel| match &workers {
        Some(workers) => fusee::run_on(workers, &request, &files, cancel, &keep),
        None => fusee::run(&request, &files, cancel, &keep),
    };
    supervise(py, work, |_| Ok(()))?;
    Ok(Outcome { seconds: started.elapsed().as_secs_f64(), ..outcome.into_inner().expect("recording does not panic") })
}

/// Does a job of a cluster. `tick` is called meanwhile, and raises to stop it.
#[pyfunction]
fn work(py: Python, job: &[u8], tick: Py<PyAny>) -> PyResult<Vec<u8>> {
    supervise(py, |cancel| fusee::work(job, cancel), move |py| tick.call0(py).map(drop))?
        .map_err(PyRuntimeError::new_err)
}

/// A trace in JSON, as text and as HTML.
#[pyfunction]
fn show_trace(trace: &str) -> PyResult<(String, String)> {
    let trace = serde_json::from_str(trace).map_err(invalid)?;
    Ok((plain(&fusee_report::illustration(&trace, Detail::default())), fusee_report::trace_html(&trace)))
}

/// The command. `connect` gives the executor at an address.
#[pyfunction]
#[pyo3(name = "main")]
fn command(py: Python, words: Vec<OsString>, connect: Py<PyAny>) -> u8 {
    let connect = |address: &str| -> Result<Box<dyn Workers>, String> {
        let executor = Python::attach(|py| Executor::new(py, connect.call1(py, (address,))?));
        Ok(Box::new(executor.map_err(|error| format!("cannot use the cluster at {address}: {error}"))?))
    };
    py.detach(|| fusee_cli::main(&words, &connect))
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<Outcome>()?;
    module.add_function(wrap_pyfunction!(run, module)?)?;
    module.add_function(wrap_pyfunction!(work, module)?)?;
    module.add_function(wrap_pyfunction!(show_trace, module)?)?;
    module.add_function(wrap_pyfunction!(command, module)?)
}
