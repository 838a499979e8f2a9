//! Methods `automata.*`: drawings of timed automata.

use std::path::PathBuf;

use fusee::Located;
use fusee::drawing::{self, Drawing, Edit, Processes};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::apply;
use crate::call::{Call, Outcome};

pub fn dispatch(call: &Call, method: &str, params: &RawValue) -> Outcome<String> {
    match method {
        "automata.read" => apply(read, call, params),
        "automata.edit" => apply(edit, call, params),
        "automata.processes" => apply(processes, call, params),
        _ => Err(super::unknown(method)),
    }
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Reading {
    Drawing(Box<Drawing>),
    Error(Box<Located>),
}

fn read(_: &Call, text: String) -> Outcome<Reading> {
    Ok(drawing::read(&text).map(Box::new).map_or_else(Reading::Error, Reading::Drawing))
}

#[derive(Deserialize)]
struct Editing {
    text: String,
    edits: Vec<Edit>,
}

#[derive(Serialize)]
struct Edited {
    text: String,
    drawing: Drawing,
}

fn edit(_: &Call, Editing { text, edits }: Editing) -> Outcome<Edited> {
    let text = drawing::edit(&text, &edits).map_err(|error| error.message)?;
    Ok(Edited { drawing: drawing::read(&text).map_err(|error| error.message)?, text })
}

#[derive(Deserialize)]
struct Model {
    path: PathBuf,
    settings: Vec<(String, String)>,
}

fn processes(call: &Call, Model { path, settings }: Model) -> Outcome<Processes> {
    Ok(drawing::processes(&path, &settings, &call.files)?)
}
