//! Requests to the library.

use std::collections::BTreeSet;
use std::path::PathBuf;

use fusee::{Answer, Event, Located, OutputFile, Request, Trace, writing};
use serde::{Deserialize, Serialize};

use crate::call::{Call, Outcome};

#[derive(Serialize)]
struct Answered<'a> {
    answer: Worded<'a>,
}

/// An answer with the words that the command line has for it.
#[derive(Serialize)]
struct Worded<'a> {
    #[serde(flatten)]
    answer: &'a Answer,
    wording: String,
    is_unwanted: bool,
}

pub fn run(call: &Call, request: Request) -> Outcome<()> {
    fusee::run(&request, &call.files, &call.cancel, &|mut event| {
        match &mut event {
            Event::Diagnostic(located) => call.files.rename(located),
            Event::Answer(answer) => {
                answer.fault.iter_mut().for_each(|located| call.files.rename(located));
                let (wording, is_unwanted) = (fusee_report::verdict(answer), answer.is_unwanted());
                return call.emit(&Answered { answer: Worded { answer, wording, is_unwanted } });
            }
            Event::Files(files) => {
                if let Err(obstacles) = write(call, files) {
                    let complaint = |message| Located { code: "unwritable".into(), message, ..Located::default() };
                    return obstacles.into_iter().for_each(|one| call.emit(&Event::Diagnostic(complaint(one))));
                }
            }
            Event::Obsolete(paths) => {
                paths.retain(|path| call.workspace.folder.entry(path).is_ok_and(|path| writing::remove(&path)));
            }
            _ => {}
        }
        call.emit(&event);
    });
    Ok(())
}

/// Gives the files the names by which the pages know them.
fn write(call: &Call, files: &mut [OutputFile]) -> Result<(), Vec<String>> {
    let mut placed = Vec::new();
    for OutputFile { path, contents } in files {
        let outside = || vec![format!("nothing is written, since {} lies outside the opened folder", path.display())];
        *path = call.files.name(&path).ok_or_else(outside)?.into();
        placed.push(OutputFile { path: call.workspace.folder.root().join(path), contents: contents.clone() });
    }
    writing::write_all(&placed)
}

#[derive(Deserialize)]
pub struct Examined {
    pub path: PathBuf,
    pub settings: Vec<(String, String)>,
}

#[derive(Serialize)]
pub struct Problems {
    pub problems: Vec<Located>,
    /// They stay the same for as long as these files do.
    pub read: BTreeSet<String>,
}

pub fn blocks(call: &Call, Examined { path, settings }: Examined) -> Outcome<Vec<fusee::Block>> {
    Ok(fusee::blocks(&path, &settings, &call.files)?)
}

pub fn cause(call: &Call, (system, trace, signal, step): (Examined, Trace, String, usize)) -> Outcome<fusee::Cause> {
    Ok(fusee::cause(&system.path, &system.settings, &call.files, &trace, (&signal, step))?)
}

pub fn problems(call: &Call, Examined { path, settings }: Examined) -> Outcome<Problems> {
    let mut problems = fusee::problems(&path, &settings, &call.files, &call.cancel);
    problems.iter_mut().for_each(|located| call.files.rename(located));
    Ok(Problems { problems, read: call.files.asked() })
}
