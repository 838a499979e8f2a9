//! Opens the traces of a file, each as a stream of CSV.

use std::io::{self, Cursor, Read};
use std::path::Path;

use fusee_core::{Diagnostic, MAX_FILE_BYTES};
use fusee_exchange::ltlsim::{self, Told};
use fusee_exchange::{log, spreadsheet};

use fusee_signals::Input;

use super::sketch::Sketchbook;
use crate::call::{Call, extension};
use crate::trace_file;

/// Enough to tell JSON from CSV.
const GLIMPSE: u64 = 256;

pub type Source<'a> = Result<Box<dyn Read + 'a>, Diagnostic>;

pub struct Recording<'a> {
    pub name: String,
    /// Without the values.
    pub about: Told,
    pub source: Source<'a>,
    /// Whether the lines of the stream are those of the file.
    pub has_lines: bool,
    /// The length of a step, if the trace says it.
    pub tick: Option<String>,
}

/// A file that cannot be opened gives one recording, which says why.
pub fn open<'a>(call: &mut Call<'a>, path: &Path, wanted: &[Input]) -> Vec<Recording<'a>> {
    let name = if path == Path::new("-") { "<stdin>".into() } else { path.display().to_string() };
    recordings(call, path, &name, wanted).unwrap_or_else(|problem| vec![untold(&name, Err(problem), false)])
}

fn untold<'a>(name: &str, source: Source<'a>, has_lines: bool) -> Recording<'a> {
    Recording {
        name: name.into(),
        about: Told { description: name.into(), ..Told::default() },
        source,
        has_lines,
        tick: None,
    }
}

fn recordings<'a>(
    call: &mut Call<'a>,
    path: &Path,
    name: &str,
    wanted: &[Input],
) -> Result<Vec<Recording<'a>>, Diagnostic> {
    let unreadable = |error: io::Error| Diagnostic::error("unreadable", format!("cannot read {name}: {error}"));
    let (mut stream, mut start) = (log::decoded(call.files.stream(path).map_err(unreadable)?), Vec::new());
    stream.by_ref().take(GLIMPSE).read_to_end(&mut start).map_err(unreadable)?;
    let signs: Vec<u8> = start.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).take(2).collect();
    if extension(path) != "json" && !matches!(&signs[..], b"[{" | b"{\"") {
        return Ok(vec![untold(name, Ok(Box::new(Cursor::new(start).chain(stream))), true)]);
    }
    if stream.take(MAX_FILE_BYTES).read_to_end(&mut start).map_err(unreadable)? as u64 == MAX_FILE_BYTES {
        let message = format!("{name} is larger than {} MB", MAX_FILE_BYTES >> 20);
        return Err(Diagnostic::error("limit", message).hint("a log in CSV can have any length"));
    }
    let file = call.sources.add(name, &String::from_utf8_lossy(&start));
    if signs.starts_with(b"{") && call.sources.text(file).contains("\"fusee_trace\"") {
        let csv = spreadsheet::write(&trace_file::trace_in(&call.sources, file)?);
        let csv = csv.map_err(|reason| Diagnostic::error("trace", reason))?;
        return Ok(vec![untold(name, Ok(Box::new(Cursor::new(csv))), false)]);
    }
    let all = match signs.starts_with(b"{") && call.sources.text(file).contains(Sketchbook::MARK) {
        true => serde_json::from_str::<Sketchbook>(call.sources.text(file))
            .map_err(|error| fusee_exchange::malformed_json(&call.sources, file, "a file of drawn traces", &error))?
            .told(&wanted.iter().map(|input| &*input.name).collect::<Vec<_>>())?,
        false => ltlsim::read_json(&call.sources, file)?.into_iter().map(|told| (told, None)).collect(),
    };
    let count = all.len();
    let recording = |(number, (mut about, tick)): (usize, (Told, _))| {
        let name = match about.id.as_str() {
            "" if count == 1 => name.into(),
            "" => format!("trace {number} of {name}"),
            id => format!("{id} of {name}"),
        };
        let source: Source = Ok(Box::new(Cursor::new(std::mem::take(&mut about.csv))));
        Recording { name, about, source, has_lines: false, tick }
    };
    Ok((1..).zip(all).map(recording).collect())
}
