//! What NuSMV keeps from one command to the next.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use fusee::foreign::{Inventory, Specification, SpecificationKind as Kind};
use fusee::{Bundle, Disk, Files, Instruction, Located, Request, Severity, Task, Verdict};

use super::options::Outcome;
use super::traces::Stored;
use crate::{say, warn};

const USUAL_BOUND: usize = 10;

/// Some of the properties.
pub enum Wanted {
    All,
    Kinds(Vec<Kind>),
    /// Counted from 0.
    Number(usize),
    Named(String),
    /// One that is not in the model, with its keyword.
    Text(String),
}

/// The files as they were when they were first read, since each command reads the model again.
#[derive(Clone, Default)]
pub struct Loaded(Arc<Mutex<Bundle>>);

impl Files for Loaded {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let mut kept = self.0.lock().expect("reading does not panic");
        if !kept.exists(path) {
            let bytes = Disk.read(path)?;
            *kept = std::mem::take(&mut *kept).with(path, bytes);
        }
        kept.read(path)
    }

    fn exists(&self, path: &Path) -> bool {
        self.read(path).is_ok()
    }
}

pub struct Session {
    pub files: Loaded,
    pub model: Option<PathBuf>,
    pub order: Option<PathBuf>,
    pub has_traces: bool,
    pub bound: usize,
    pub plugin: u8,
    pub quits_on_failure: bool,
    pub inventory: Option<Inventory>,
    /// By the number of a property, its verdict and the number of its trace.
    pub results: BTreeMap<usize, (Verdict, Option<usize>)>,
    pub traces: Vec<Stored>,
    /// The position of the trace that is being simulated, and the steps that lead to its end.
    pub simulation: Option<(usize, Vec<Instruction>)>,
    /// Where `-o` sends the output of a command.
    pub file: Option<File>,
}

impl Default for Session {
    fn default() -> Self {
        let (files, model, order, inventory, results, traces, simulation, file) = Default::default();
        let (has_traces, bound, plugin, quits_on_failure) = (true, USUAL_BOUND, 0, false);
        Self {
            files,
            model,
            order,
            has_traces,
            bound,
            plugin,
            quits_on_failure,
            inventory,
            results,
            traces,
            simulation,
            file,
        }
    }
}

fn placed(file: &str, line: &str, message: &str) -> String {
    format!("file {file}: line {line}: {message}")
}

pub fn report(found: &Located) {
    let message = match found.severity {
        Severity::Error => found.message.clone(),
        Severity::Warning => format!("WARNING: {}", found.message),
    };
    let line = found.line.unwrap_or(1).to_string();
    warn(&format!("{}\n", found.file.as_ref().map_or(message.clone(), |file| placed(file, &line, &message))));
}

/// From `model.smv:3: message`.
pub fn reworded(error: String) -> String {
    let parts = error.split_once(": ").and_then(|(place, message)| Some((place.rsplit_once(':')?, message)));
    parts.map(|((file, line), message)| placed(file, line, message)).unwrap_or(error)
}

impl Session {
    pub fn print(&mut self, text: &str) -> Outcome {
        match &mut self.file {
            Some(file) => file.write_all(text.as_bytes()).map_err(|error| format!("cannot write the output: {error}")),
            None => {
                say(text);
                Ok(())
            }
        }
    }

    pub fn request(&self, task: Task) -> Outcome<Request> {
        let model = self.model.clone().ok_or("there is no model; name an input file, or use read_model -i FILE")?;
        Ok(Request { ending: Some("smv".into()), order: self.order.clone(), ..Request::new(model, task) })
    }

    pub fn asking(&self, properties: Vec<String>, only: Vec<usize>) -> Outcome<Request> {
        self.request(Task::Check { property_files: Vec::new(), properties, only })
    }

    pub fn inventory(&mut self) -> Outcome<&Inventory> {
        let known = match self.inventory.take() {
            Some(known) => known,
            None => fusee::foreign::inventory(&self.asking(Vec::new(), Vec::new())?, &self.files).map_err(reworded)?,
        };
        Ok(self.inventory.insert(known))
    }

    /// Each with its number, from 0.
    pub fn select(&mut self, wanted: &Wanted) -> Outcome<Vec<(usize, Specification)>> {
        if let Wanted::Text(text) = wanted {
            let given = fusee::foreign::inventory(&self.asking(vec![text.clone()], Vec::new())?, &self.files);
            return Ok(given.map_err(reworded)?.specifications.into_iter().enumerate().collect());
        }
        let is_wanted = |(number, one): &(usize, Specification)| match wanted {
            Wanted::Kinds(kinds) => kinds.contains(&one.kind),
            Wanted::Number(wanted) => wanted == number,
            Wanted::Named(name) => one.name.as_ref() == Some(name),
            Wanted::All | Wanted::Text(_) => true,
        };
        let found: Vec<_> = self.inventory()?.specifications.iter().cloned().enumerate().filter(is_wanted).collect();
        match wanted {
            Wanted::Number(number) if found.is_empty() => Err(format!("there is no property {number}")),
            Wanted::Named(name) if found.is_empty() => Err(format!("there is no property named \"{name}\"")),
            _ => Ok(found),
        }
    }
}
