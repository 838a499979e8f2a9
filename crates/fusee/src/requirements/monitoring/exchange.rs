//! Drawn traces from and to the files of LTLSIM, and from logs.

use std::path::Path;

use fusee_core::Diagnostic;
use fusee_exchange::log::{Fault, Log, MISSING_COLUMN, Options};
use fusee_exchange::ltlsim::{self, Story};
use serde::Serialize;

use super::bench::Bench;
use super::sketch::{Sketch, expectation};
use super::{columns, is_same_id, recordings};
use crate::call::Call;

#[derive(Debug, Default, Serialize)]
pub struct Imported {
    pub traces: Vec<Sketch>,
    /// The ids of those that are linked only to the requirements of other projects.
    pub skipped: Vec<String>,
    /// The columns that no requirement reads, and that are not numbers throughout.
    pub dropped: Vec<String>,
}

impl Bench<'_> {
    fn claims(&self) -> Vec<fusee_monitor::Claim> {
        (0..self.project.requirements.len()).filter_map(|position| self.claim(position).ok()).collect()
    }

    /// Fails as a whole, with the line, if any trace cannot be read.
    pub fn import(&self, call: &mut Call, path: &Path) -> Result<Imported, Diagnostic> {
        let (inputs, mut imported) = (Self::inputs(self.claims().iter()), Imported::default());
        let ids: Vec<&str> = self.project.requirements.iter().map(|one| one.id.as_str()).collect();
        for recording in recordings::open(call, path, &inputs) {
            let (about, all) = (recording.about, &self.project.requirements);
            let linked = all.iter().filter(|one| about.requirements.iter().any(|id| is_same_id(id, &one.id, &ids)));
            let requirements: Vec<_> = linked.map(|one| one.id.clone()).collect();
            if requirements.is_empty() && about.requirements.iter().any(|id| !id.is_empty()) {
                imported.skipped.push(about.id);
                continue;
            }
            let placed = |Fault { line, diagnostic }: Fault| {
                let line =
                    line.filter(|_| recording.has_lines).map(|line| format!(", line {line}")).unwrap_or_default();
                Diagnostic::error("trace", format!("{}{line}: {}", recording.name, diagnostic.message))
            };
            let options = Options { reads_all: true, ..Options::default() };
            let mut log = Log::open(recording.source?, &inputs, options).map_err(placed)?;
            while log.read(1 << 16).map_err(placed)? {}
            let is_fatal = |fault: &Fault| fault.diagnostic.is_error() && fault.diagnostic.code != MISSING_COLUMN;
            let mut faults = (0..inputs.len()).filter_map(|input| log.fault(input)).chain(log.time_fault());
            faults.find(is_fatal).map_or(Ok(()), |fault| Err(placed(fault)))?;
            if log.table.loop_start.is_some() {
                return Err(Diagnostic::error(
                    "trace",
                    format!("{} has a loop, and a drawn trace has an end", recording.name),
                ));
            }
            let others = (inputs.len()..log.table.inputs.len())
                .filter(|&input| log.fault(input).is_some_and(|one| is_fatal(&one)));
            imported.dropped.extend(others.map(|input| log.table.inputs[input].name.to_string()));
            let (expect, description) = expectation(&about.description);
            let id = Some(about.id.clone()).filter(|id| !id.is_empty());
            imported.traces.push(Sketch {
                id: id.unwrap_or_else(|| path.file_stem().unwrap_or_default().to_string_lossy().into()),
                description: description.into(),
                requirements,
                expect,
                tick: recording.tick,
                recorded: Some(log.steps),
                ..Sketch::of(&columns::to_save(&log, std::iter::empty()))
            });
        }
        Ok(imported)
    }

    /// As CSV, only the first.
    pub fn export(&self, sketches: &[Sketch], is_csv: bool) -> Result<String, Diagnostic> {
        let (claims, mut traces) = (self.claims(), Vec::new());
        for sketch in sketches {
            let linked = || claims.iter().filter(|claim| sketch.requirements.contains(&claim.requirement.id));
            let log = self.log(sketch, &Self::inputs(linked()), 0..sketch.length, true)?;
            let fault =
                (0..log.table.inputs.len()).filter_map(|input| log.fault(input)).find(|one| one.diagnostic.is_error());
            fault.map_or(Ok(()), |fault| Err(fault.diagnostic))?;
            traces.push(columns::to_save(&log, linked()));
        }
        let story = |(sketch, trace): (&Sketch, _)| {
            let about = sketch.about();
            let project = self.project.requirements.first().map(|one| one.project.clone()).unwrap_or_default();
            Story { id: about.id, description: about.description, requirements: about.requirements, project, trace }
        };
        let written = match traces.first().filter(|_| is_csv) {
            Some(trace) => ltlsim::write_csv(trace),
            None => ltlsim::write_json(&sketches.iter().zip(&traces).map(story).collect::<Vec<_>>()),
        };
        written.map_err(|reason| Diagnostic::error("trace", reason))
    }
}
