//! Methods `charts.*`.

use std::path::PathBuf;

use fusee::Located;
use fusee::diagrams::{self, Diagrams};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::call::{Call, Outcome};

pub fn dispatch(call: &Call, method: &str, params: &RawValue) -> Outcome<String> {
    match method {
        "charts.draw" => super::apply(draw, call, params),
        _ => Err(super::unknown(method)),
    }
}

#[derive(Deserialize)]
struct Drawn {
    path: PathBuf,
    settings: Vec<(String, String)>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Drawing {
    Diagrams(Diagrams),
    Error(Box<Located>),
}

fn draw(call: &Call, Drawn { path, settings }: Drawn) -> Outcome<Drawing> {
    Ok(
        match diagrams::of(&path, &settings, &call.files, &|file| call.files.name(file).unwrap_or_else(|| file.into()))
        {
            Ok(diagrams) => Drawing::Diagrams(diagrams),
            Err(mut error) => {
                call.files.rename(&mut error);
                Drawing::Error(error)
            }
        },
    )
}
