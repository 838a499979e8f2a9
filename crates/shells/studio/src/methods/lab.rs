//! Methods `lab.*`: requirements, and the traces that they are tried on.

use std::io;
use std::path::{Path, PathBuf};

use fusee::lab::{Change, Imported, Judgement, Lab, Overview, Sketch};
use fusee::{Files, Trace};
use serde_json::value::RawValue;

use super::apply;
use crate::call::{Call, Outcome};

pub fn dispatch(call: &Call, method: &str, params: &RawValue) -> Outcome<String> {
    match method {
        "lab.overview" => apply(overview, call, params),
        "lab.edit" => apply(edit, call, params),
        "lab.judge" => apply(judge, call, params),
        "lab.explain" => apply(explain, call, params),
        "lab.sample" => apply(sample, call, params),
        "lab.repair" => apply(repair, call, params),
        "lab.sketch" => apply(sketch, call, params),
        "lab.import" => apply(import, call, params),
        "lab.export" => apply(export, call, params),
        _ => Err(super::unknown(method)),
    }
}

fn overview(call: &Call, lab: Lab) -> Outcome<Overview> {
    Ok(lab.overview(&call.files)?)
}

fn edit(_: &Call, (name, text, change): (String, String, Change)) -> Outcome<String> {
    Ok(fusee::lab::edit(&name, &text, &change)?)
}

fn judge(
    call: &Call,
    (lab, sketch, shown, unfolded): (Lab, Sketch, Vec<usize>, Vec<usize>),
) -> Outcome<Vec<Judgement>> {
    Ok(lab.judge(&call.files, &sketch, &shown, &unfolded)?)
}

fn explain(call: &Call, (lab, sketch, position, step): (Lab, Sketch, usize, usize)) -> Outcome<Vec<String>> {
    Ok(lab.explain(&call.files, &sketch, position, step)?)
}

fn sample(call: &Call, (lab, position, holds): (Lab, usize, bool)) -> Outcome<Sketch> {
    Ok(lab.sample(&call.files, &call.cancel, position, holds)?)
}

fn repair(call: &Call, (lab, sketch, position): (Lab, Sketch, usize)) -> Outcome<Vec<(usize, String, fusee::Value)>> {
    Ok(lab.repair(&call.files, &call.cancel, &sketch, position)?)
}

fn sketch(_: &Call, trace: Trace) -> Outcome<Sketch> {
    Ok(Sketch::of(&trace))
}

/// The folder, and one file that the user has handed to the browser.
struct WithUpload<'a> {
    folder: &'a dyn Files,
    name: &'a Path,
    text: &'a str,
}

impl Files for WithUpload<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.folder.read(path)
    }

    fn exists(&self, path: &Path) -> bool {
        self.folder.exists(path)
    }

    /// Traces are streamed and projects are not, so the two may have one name.
    fn stream(&self, path: &Path) -> io::Result<Box<dyn io::Read + '_>> {
        if path == self.name { Ok(Box::new(self.text.as_bytes())) } else { self.folder.stream(path) }
    }
}

fn import(call: &Call, (lab, name, text): (Lab, PathBuf, String)) -> Outcome<Imported> {
    Ok(lab.import(&WithUpload { folder: &call.files, name: &name, text: &text }, &name)?)
}

fn export(call: &Call, (lab, sketches, is_csv): (Lab, Vec<Sketch>, bool)) -> Outcome<String> {
    Ok(lab.export(&call.files, &sketches, is_csv)?)
}
