//! Requirements for those who edit them and try them on traces that they draw.

use std::path::{Path, PathBuf};

use fusee_core::{Cancel, Diagnostic, Files, Value};
pub use fusee_fret::{Change, Fields, edit};
use fusee_obligations::Catch;
use serde::Deserialize;

use crate::call::Call;
use crate::requirements::{self, Bench};
pub use crate::requirements::{Imported, Judgement, Overview, Sketch, Strip, Stroke};
use crate::{Reading, Request, Task};

const REPAIR_SECONDS: f64 = 10.0;

#[derive(Clone, Debug, Deserialize)]
pub struct Lab {
    pub project: PathBuf,
    /// The length of a step, such as `10ms`.
    pub tick: Option<String>,
    pub reading: Reading,
}

impl Lab {
    /// Fails with the first error, and its place.
    fn with<T: Send>(
        &self,
        files: &dyn Files,
        cancel: &Cancel,
        work: impl Fn(&mut Call, &Bench) -> Result<T, Diagnostic> + Sync,
    ) -> Result<T, String> {
        let mut request = Request::new(&self.project, Task::Realize);
        request.requirements.tick.clone_from(&self.tick);
        crate::attempt(&request, files, cancel, |call| {
            let Some(document) = requirements::open(call, &self.project)? else { return Ok(None) };
            let bench = Bench { project: &document.project, tick: requirements::clock(call)?, reading: self.reading };
            work(call, &bench).map(Some)
        })
    }

    pub fn overview(&self, files: &dyn Files) -> Result<Overview, String> {
        self.with(files, &Cancel::default(), |_, bench| Ok(requirements::overview(bench.project, bench.tick)))
    }

    /// Requirements go by their positions, from 0.
    pub fn judge(
        &self,
        files: &dyn Files,
        sketch: &Sketch,
        shown: &[usize],
        unfolded: &[usize],
    ) -> Result<Vec<Judgement>, String> {
        self.with(files, &Cancel::default(), |_, bench| bench.judge(sketch, shown, unfolded))
    }

    pub fn explain(
        &self,
        files: &dyn Files,
        sketch: &Sketch,
        position: usize,
        step: usize,
    ) -> Result<Vec<String>, String> {
        self.with(files, &Cancel::default(), |_, bench| bench.explain(sketch, position, step))
    }

    pub fn import(&self, files: &dyn Files, path: &Path) -> Result<Imported, String> {
        self.with(files, &Cancel::default(), |call, bench| bench.import(call, path))
    }

    pub fn export(&self, files: &dyn Files, sketches: &[Sketch], is_csv: bool) -> Result<String, String> {
        self.with(files, &Cancel::default(), |_, bench| bench.export(sketches, is_csv))
    }

    /// The fewest changes that make a requirement hold: steps, variables and their new values.
    pub fn repair(
        &self,
        files: &dyn Files,
        cancel: &Cancel,
        sketch: &Sketch,
        position: usize,
    ) -> Result<Vec<(usize, String, Value)>, String> {
        self.with(files, cancel, |call, bench| {
            bench.repair(sketch, position, call.scheduler.start().by_default(REPAIR_SECONDS))
        })
    }

    /// A short trace that triggers a requirement, meets the assumptions, and has this verdict.
    pub fn sample(&self, files: &dyn Files, cancel: &Cancel, position: usize, holds: bool) -> Result<Sketch, String> {
        self.with(files, cancel, |call, bench| {
            let requirement = &bench.claim(position)?.requirement;
            let none = |why: &str| Diagnostic::error("trace", format!("no such trace was found: {why}"));
            requirement.sentence().ok_or_else(|| none("this is no sentence"))?;
            let samples = requirements::search(call, bench.project, requirement, bench.tick)?;
            let mut caught = samples.aims.iter().filter(|(aim, _)| aim.holds == holds).map(|(_, catch)| catch);
            match caught.next() {
                Some(Catch::Met(found)) => Ok(Sketch::of(&samples.traces[*found].0)),
                Some(Catch::Unknown(why)) => Err(none(why)),
                _ => Err(none("there is none that triggers it and meets the assumptions")),
            }
        })
    }
}
