//! Runs the binary in a folder of its own.

use std::fs;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

/// A working folder that holds the examples.
pub struct Desk(pub TempDir);

pub struct Done {
    pub status: i32,
    pub out: String,
    pub err: String,
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().flatten() {
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &to.join(entry.file_name()));
        } else {
            fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}

impl Desk {
    pub fn new() -> Self {
        let desk = Self(TempDir::new().unwrap());
        copy_folder(Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../../examples")), desk.0.path());
        desk
    }

    pub fn with(self, name: &str, text: &str) -> Self {
        fs::write(self.0.path().join(name), text).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    pub fn start(&self, words: &str, queries: &[&str]) -> Child {
        let mut command = Command::new(env!("CARGO_BIN_EXE_fusee"));
        command.current_dir(self.0.path()).env_remove("CLICOLOR_FORCE").args(words.split_whitespace());
        command.args(queries.iter().flat_map(|query| ["-q", query]));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    pub fn run(&self, words: &str, queries: &[&str]) -> Done {
        finish(self.start(words, queries))
    }

    /// Checks the exit status, and that the output is one object.
    pub fn json(&self, words: &str, queries: &[&str], status: i32) -> Value {
        let done = self.run(&format!("{words} --json"), queries);
        assert_eq!(done.status, status, "{}{}", done.out, done.err);
        let report: Value = serde_json::from_str(&done.out).unwrap();
        assert_eq!(report["format"], 1);
        report
    }
}

pub fn finish(child: Child) -> Done {
    let output = child.wait_with_output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(!err.contains("panicked"), "{err}");
    Done { status: output.status.code().unwrap(), out, err }
}

pub fn column(report: &Value, field: &str) -> Value {
    report["results"].as_array().unwrap().iter().map(|result| result[field].clone()).collect()
}

#[track_caller]
pub fn assert_has(text: impl ToString, part: &str) {
    let text = text.to_string();
    assert!(text.contains(part), "{part:?} is missing from:\n{text}");
}
