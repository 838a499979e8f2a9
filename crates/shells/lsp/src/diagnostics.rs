//! Finds the problems of the open files on a thread of its own, so that a large model holds up no question.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::thread::Scope;
use std::time::Duration;

use fusee::{Cancel, Located, Severity};
use lsp_server::{Message, Notification};
use serde_json::{Value, json};

use crate::buffers::{Buffer, Buffers, normal};
use crate::positions::{Lines, Position};

const PAUSE_IN_TYPING: Duration = Duration::from_millis(100);

type Round = (Buffers, Cancel);

pub struct Examiner {
    rounds: Sender<Round>,
    latest: Cancel,
}

impl Examiner {
    pub fn start<'scope>(scope: &'scope Scope<'scope, '_>, send: &'scope (impl Fn(Message) + Sync)) -> Self {
        let (rounds, waiting) = channel();
        scope.spawn(move || work(&waiting, send));
        Self { rounds, latest: Cancel::default() }
    }

    /// Gives up on the texts before these.
    pub fn examine(&mut self, buffers: Buffers) {
        let outdated = std::mem::take(&mut self.latest);
        // In this order, whoever was cancelled finds the next round waiting.
        let _ = self.rounds.send((buffers, self.latest.clone()));
        outdated.cancel();
    }
}

impl Drop for Examiner {
    fn drop(&mut self) {
        self.latest.cancel();
    }
}

/// A change can mend or break any file that imports the changed one, so all are examined again.
fn work(waiting: &Receiver<Round>, send: &impl Fn(Message)) {
    let publish = |params| send(Notification::new("textDocument/publishDiagnostics".into(), params).into());
    let (mut shown, mut next) = (BTreeSet::new(), None);
    while let Some(mut round) = next.take().or_else(|| waiting.recv().ok()) {
        while let Ok(later) = waiting.recv_timeout(PAUSE_IN_TYPING) {
            round = later;
        }
        let (buffers, cancel) = round;
        let open: BTreeSet<_> = buffers.0.iter().map(|buffer| buffer.uri.clone()).collect();
        shown.difference(&open).for_each(|uri| publish(json!({"uri": uri, "diagnostics": []})));
        shown = open;
        for buffer in &buffers.0 {
            let found = fusee::problems(&buffer.path, &[], &buffers, &cancel);
            match waiting.try_recv() {
                Err(TryRecvError::Empty) => {}
                later => {
                    next = later.ok();
                    break;
                }
            }
            let lines = Lines::of(&buffer.text);
            let diagnostics: Vec<_> = found.iter().map(|located| diagnostic(located, buffer, &lines)).collect();
            publish(json!({"uri": buffer.uri, "version": buffer.version, "diagnostics": diagnostics}));
        }
    }
}

/// A problem that lies in another file is shown at the start of this one.
fn diagnostic(located: &Located, buffer: &Buffer, lines: &Lines) -> Value {
    let Located { file, line, column, excerpt, message, hints, code, severity } = located;
    let (mut from, mut length, mut origin) = (0, 0, String::new());
    match file.as_ref().zip(*line) {
        Some((file, line)) if normal(Path::new(file)) == buffer.path => {
            let start = lines.offset(Position { line: line - 1, character: 0 });
            let rest = char::decode_utf16(buffer.text.encode_utf16().skip(start)).flatten();
            from = start + rest.take(column.unwrap_or(1) - 1).map(char::len_utf16).sum::<usize>();
            length = excerpt.as_ref().map_or(0, |it| it.text[it.start..it.end].encode_utf16().count());
        }
        Some((file, line)) => origin = format!("{file}:{line}: "),
        None => {}
    }
    let hints: String = hints.iter().flat_map(|hint| ["\n", hint]).collect();
    json!({
        "range": lines.range(from, from + length),
        "severity": if *severity == Severity::Error { 1 } else { 2 },
        "code": code,
        "source": "fusee",
        "message": format!("{origin}{message}{hints}"),
    })
}
