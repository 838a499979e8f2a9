//! Writes trace files.

use std::path::{Path, PathBuf};

use fusee::{Event, Request, Task};

pub struct Saver {
    path: PathBuf,
    /// With links resolved.
    inputs: Vec<PathBuf>,
    numbered: bool,
    /// How many conflicts there are is not known when the first is saved.
    saves_conflicts: bool,
}

impl Saver {
    pub fn new(path: &Path, request: &Request) -> Self {
        let mut inputs: Vec<PathBuf> =
            request.model.iter().flat_map(|model| [model.clone(), model.with_extension("q")]).collect();
        inputs.extend(request.order.clone());
        match &request.task {
            Task::Check { property_files, .. } => inputs.extend_from_slice(property_files),
            Task::Monitor { traces, .. } => inputs.extend_from_slice(traces),
            Task::Replay { trace } => inputs.push(trace.clone()),
            _ => {}
        }
        let inputs = inputs.iter().filter_map(|input| input.canonicalize().ok()).collect();
        // A monitor numbers its files by trace, however many properties there are.
        let numbered = matches!(request.task, Task::Monitor { .. });
        Self { path: path.into(), inputs, numbered, saves_conflicts: request.task == Task::Realize }
    }

    pub fn handle(&mut self, event: &Event) -> Result<(), String> {
        match event {
            Event::Planned(properties) => self.numbered |= properties.len() > 1,
            Event::TraceFile { index, contents } => {
                let path = self.path_of(*index);
                if path.canonicalize().is_ok_and(|target| self.inputs.contains(&target)) {
                    return Err(format!("the trace is not saved, since {} is an input", path.display()));
                }
                if path.is_file()
                    && std::fs::read(&path).is_ok_and(|old| String::from_utf8_lossy(&old).contains("<nta"))
                {
                    return Err(format!("the trace is not saved, since {} is a model", path.display()));
                }
                fusee::writing::replace(&path, contents.as_bytes())
                    .map_err(|error| format!("cannot write {}: {error}", path.display()))?;
            }
            _ => {}
        }
        Ok(())
    }

    /// Such as `run-2.xtr` for `run.xtr`.
    fn path_of(&self, index: usize) -> PathBuf {
        if index == 0 || !self.numbered && !self.saves_conflicts {
            return self.path.clone();
        }
        let mut name = self.path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{index}."));
        name.push(self.path.extension().unwrap_or_default());
        self.path.with_file_name(name)
    }
}
