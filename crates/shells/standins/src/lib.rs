//! Commands with the arguments and the output of `verifyta` and NuSMV. They translate and format, and decide nothing.

mod nusmv;
mod verifyta;

use std::collections::{BTreeMap, VecDeque};
use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::path::Path;
use std::sync::Mutex;

use fusee::{Answer, Cancel, Event, Files, Located, Request, Severity};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Gives the exit status, if the name of the program or its first argument is that of one of the tools.
pub fn main(words: &[OsString]) -> Option<u8> {
    let tool = |name: &OsStr| -> Option<fn(&[OsString]) -> u8> {
        match name.to_str()?.to_lowercase().as_str() {
            "verifyta" => Some(verifyta::main),
            "nusmv" | "nuxmv" => Some(nusmv::main),
            _ => None,
        }
    };
    let linked = tool(Path::new(words.first()?).file_stem()?).map(|tool| tool(words));
    linked.or_else(|| tool(words.get(1)?).map(|tool| tool(&words[1..])))
}

/// The program ends once nobody reads its output.
fn say(text: &str) {
    let mut output = io::stdout().lock();
    if output.write_all(text.as_bytes()).and_then(|()| output.flush()).is_err() {
        std::process::exit(1);
    }
}

fn warn(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

/// A slip of the hand must not replace a model.
fn spare_models(path: &Path) -> Result<(), String> {
    let is_model =
        |bytes: Vec<u8>| ["<nta", "MODULE main"].iter().any(|mark| String::from_utf8_lossy(&bytes).contains(mark));
    match path.is_file() && std::fs::read(path).is_ok_and(is_model) {
        true => Err(format!("cannot write {}: it is a model", path.display())),
        false => Ok(()),
    }
}

fn save(path: &Path, contents: &str) -> Result<(), String> {
    spare_models(path)?;
    fusee::writing::replace(path, contents.as_bytes())
        .map_err(|error| format!("cannot write {}: {error}", path.display()))
}

#[derive(Default)]
struct Queue {
    due: VecDeque<usize>,
    answers: BTreeMap<usize, Answer>,
    files: BTreeMap<usize, String>,
    has_erred: bool,
}

/// Gives each answer with the file of its trace, as soon as all before it have come: in `order`, or else by number.
/// Tells whether the input was sound.
fn check(
    request: &Request,
    files: &dyn Files,
    order: &[usize],
    report: &(dyn Fn(&Located) + Sync),
    take: impl FnMut(Answer, Option<String>) + Send,
) -> bool {
    let state = Mutex::new((Queue { due: order.iter().copied().collect(), ..Queue::default() }, take));
    fusee::run(request, files, &Cancel::default(), &|event| {
        let (queue, take) = &mut *state.lock().expect("no thread has panicked");
        match event {
            Event::Planned(all) if order.is_empty() => queue.due = all.into_iter().map(|(index, _)| index).collect(),
            Event::TraceFile { index, contents } => drop(queue.files.insert(index, contents)),
            Event::Answer(answer) => drop(queue.answers.insert(answer.index, *answer)),
            Event::Diagnostic(found) => {
                queue.has_erred |= found.severity == Severity::Error && found.code != "trace";
                report(&found);
            }
            _ => {}
        }
        while let Some(answer) = queue.due.front().and_then(|index| queue.answers.remove(index)) {
            let file = queue.due.pop_front().and_then(|index| queue.files.remove(&index));
            take(answer, file);
        }
    });
    let (queue, mut take) = state.into_inner().expect("no thread has panicked");
    queue.answers.into_values().for_each(|answer| take(answer, None));
    !queue.has_erred
}

/// As C's `%g` gives it.
fn general(number: f64) -> String {
    let trimmed = |digits: &str| {
        if digits.contains('.') { digits.trim_end_matches('0').trim_end_matches('.') } else { digits }.to_string()
    };
    let scientific = format!("{number:.5e}");
    match scientific.split_once('e').and_then(|(digits, power)| Some((digits, power.parse::<i32>().ok()?))) {
        Some((_, power @ -4..6)) => trimmed(&format!("{number:.*}", (5 - power) as usize)),
        Some((digits, power)) => format!("{}e{power:+03}", trimmed(digits)),
        None => scientific,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_have_six_digits() {
        let printed = [0.0, 96.0, 0.09814461, 999999.7, 1.25e-7, 123456.0].map(super::general);
        assert_eq!(printed, ["0", "96", "0.0981446", "1e+06", "1.25e-07", "123456"]);
    }
}
