//! Methods `simulation.*`.

use std::path::PathBuf;
use std::sync::Mutex;

use fusee::stepping::{self, Command, Loaded, Reply, User};
use fusee::{Event, Located, Request, Severity, Task};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::call::{Call, Outcome};

pub fn dispatch(call: &Call, method: &str, params: &RawValue) -> Outcome<String> {
    match method {
        "simulation.open" => super::apply(open, call, params),
        "simulation.load" => super::apply(load, call, params),
        _ => Err(super::unknown(method)),
    }
}

#[derive(Deserialize)]
struct Opened {
    path: PathBuf,
    settings: Vec<(String, String)>,
    seed: u64,
}

struct Page<'a>(&'a Call);

impl User for Page<'_> {
    fn command(&self) -> Option<Command> {
        loop {
            match self.0.receive() {
                Ok(command) => return command,
                Err(refusal) => self.reply(Reply { refusal: Some(refusal.to_string()), ..Reply::default() }),
            }
        }
    }

    fn reply(&self, mut reply: Reply) {
        if let Some(outlook) = &mut reply.outlook {
            let places = outlook.disabled.iter_mut().map(|disabled| &mut disabled.place);
            places.chain(&mut outlook.fault).for_each(|located| self.0.files.rename(located));
        }
        self.0.emit(&reply);
    }
}

/// Answers commands until it is cancelled. Gives the errors that keep the model from being run.
fn open(call: &Call, Opened { path, settings, seed }: Opened) -> Outcome<Vec<Located>> {
    let request = Request { settings, seed, ..Request::new(path, Task::Simulate { script: Vec::new() }) };
    let errors = Mutex::new(Vec::new());
    let note = |event| match event {
        Event::Diagnostic(mut located) if located.severity == Severity::Error => {
            call.files.rename(&mut located);
            errors.lock().expect("pushing does not panic").push(located);
        }
        _ => {}
    };
    stepping::simulate(&request, &call.files, &call.cancel, &note, &Page(call));
    Ok(errors.into_inner().expect("pushing does not panic"))
}

#[derive(Deserialize)]
struct Handed {
    path: PathBuf,
    settings: Vec<(String, String)>,
    name: String,
    text: String,
}

fn load(call: &Call, Handed { path, settings, name, text }: Handed) -> Outcome<Loaded> {
    Ok(stepping::load(&path, &settings, &name, &text, &call.files, &call.cancel))
}
