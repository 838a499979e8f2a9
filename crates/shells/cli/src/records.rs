//! Writes the results to files, and never over an input.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use fusee::Recorder;
use fusee_exchange::spreadsheet;
use fusee_report::{Provenance, Transcript};

use crate::arguments::Records;

pub struct Occasion<'a> {
    pub arguments: &'a [OsString],
    pub subject: String,
    pub seed: u64,
    pub recorder: &'a Recorder<'a>,
}

/// Only a file that has one of the marks is replaced. In those, `\0` is its start.
fn save(path: &Path, contents: Result<String, String>, marks: &[&str], inputs: &[PathBuf]) -> Result<(), String> {
    let is_other = |old: Vec<u8>| {
        !old.is_empty() && !marks.iter().any(|mark| format!("\0{}", String::from_utf8_lossy(&old)).contains(mark))
    };
    let written = if path.canonicalize().is_ok_and(|target| inputs.contains(&target)) {
        Err("it is an input".into())
    } else if path.is_file() && fs::read(path).is_ok_and(is_other) {
        Err("a file of another kind has that name".into())
    } else {
        contents
            .and_then(|contents| fusee::writing::replace(path, contents.as_bytes()).map_err(|error| error.to_string()))
    };
    written.map_err(|reason| format!("cannot write {}: {reason}", path.display()))
}

/// Gives what has gone wrong.
pub fn write(records: &Records, transcript: &Transcript, occasion: &Occasion) -> Vec<String> {
    let (hashes, subject) = (occasion.recorder.hashes(), &occasion.subject);
    let inputs: Vec<PathBuf> = hashes.keys().filter_map(|path| path.canonicalize().ok()).collect();
    let page = || {
        let words = occasion.arguments.iter().skip(1).map(|word| word.to_string_lossy());
        let words = words.map(|word| format!(" {}", shlex::try_quote(&word).unwrap_or_default()));
        let inputs = hashes.iter().map(|(path, hash)| (path.display().to_string(), hash.clone())).collect();
        let command = format!("fusee{}", words.collect::<String>());
        transcript.to_html(subject, &Provenance { command, seed: occasion.seed, inputs })
    };
    let outcomes = [
        records.report.as_ref().map(|path| save(path, Ok(page()), &["--holds:"], &inputs)),
        records.junit.as_ref().map(|path| save(path, Ok(transcript.to_junit(subject)), &["<testsuite"], &inputs)),
        records.sarif.as_ref().map(|path| save(path, Ok(transcript.to_sarif(subject)), &["\"runs\""], &inputs)),
        records.table.as_ref().map(|path| {
            let table = transcript.table();
            save(
                path,
                spreadsheet::write_table(&table),
                &["\0model,", "\0property,", &format!("\0{},", table.corner)],
                &inputs,
            )
        }),
    ];
    outcomes.into_iter().flatten().filter_map(Result::err).collect()
}
