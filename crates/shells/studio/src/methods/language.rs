//! Methods `language.*`.

use fusee::service::{self, Colour, Completions, Declaration, Subject};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::apply;
use crate::call::{Call, Outcome};

pub fn dispatch(call: &Call, method: &str, params: &RawValue) -> Outcome<String> {
    match method {
        "language.highlight" => apply(highlight, call, params),
        "language.complete" => apply(complete, call, params),
        "language.declaration" => apply(declaration, call, params),
        _ => Err(super::unknown(method)),
    }
}

#[derive(Deserialize)]
struct Stretch {
    subject: Subject,
    from: usize,
    to: usize,
}

#[derive(Deserialize)]
struct Point {
    subject: Subject,
    offset: usize,
}

fn highlight(call: &Call, Stretch { subject, from, to }: Stretch) -> Outcome<Vec<Colour>> {
    Ok(service::highlight(&subject, from..to, &call.files))
}

fn complete(call: &Call, Point { subject, offset }: Point) -> Outcome<Completions> {
    Ok(service::complete(&subject, offset, &call.files))
}

fn declaration(call: &Call, Point { subject, offset }: Point) -> Outcome<Option<Declaration>> {
    let mut found = service::declaration(&subject, offset, &call.files);
    if let Some(path) = found.as_mut().and_then(|found| found.place.path.as_mut()) {
        *path = call.files.name(&path).ok_or("it is declared outside the opened folder")?.into();
    }
    Ok(found)
}
