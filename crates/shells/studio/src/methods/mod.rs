//! What the pages can call. A method is a function of a [`Call`] and its parameters.

mod automata;
mod charts;
mod files;
mod lab;
mod language;
mod library;
mod listing;
mod queries;
mod simulation;
mod starters;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use crate::call::{Call, Outcome, Refusal, json};

/// A page calls it first.
pub const WATCH: &str = "files.watch";

/// These take effect before any later call starts. The others run side by side.
pub fn is_in_order(method: &str) -> bool {
    method.starts_with("files.") && method != WATCH
}

/// Gives the result as JSON.
pub fn dispatch(call: &Call, method: &str, params: &RawValue) -> Outcome<String> {
    match method {
        WATCH => apply(listing::watch, call, params),
        "files.open" => apply(files::open, call, params),
        "files.draft" => apply(files::draft, call, params),
        "files.save" => apply(files::save, call, params),
        "files.rename" => apply(files::rename, call, params),
        "files.delete" => apply(files::delete, call, params),
        "starters.list" => apply(starters::list, call, params),
        "starters.copy" => apply(starters::copy, call, params),
        "library.run" => apply(library::run, call, params),
        "library.blocks" => apply(library::blocks, call, params),
        "library.cause" => apply(library::cause, call, params),
        "library.problems" => apply(library::problems, call, params),
        "queries.list" => apply(queries::list, call, params),
        "queries.check" => apply(queries::check, call, params),
        "queries.edit" => apply(queries::edit, call, params),
        "queries.vocabulary" => apply(queries::vocabulary, call, params),
        "sanity.checks" => apply(queries::checks, call, params),
        "sanity.stored" => apply(queries::stored_spec, call, params),
        "sanity.store" => apply(queries::store_spec, call, params),
        _ => match method.split_once('.') {
            Some(("automata", _)) => automata::dispatch(call, method, params),
            Some(("charts", _)) => charts::dispatch(call, method, params),
            Some(("lab", _)) => lab::dispatch(call, method, params),
            Some(("language", _)) => language::dispatch(call, method, params),
            Some(("simulation", _)) => simulation::dispatch(call, method, params),
            _ => Err(unknown(method)),
        },
    }
}

fn unknown(method: &str) -> Refusal {
    format!("there is no method {method}").into()
}

fn apply<Params: DeserializeOwned, Result: Serialize>(
    method: fn(&Call, Params) -> Outcome<Result>,
    call: &Call,
    params: &RawValue,
) -> Outcome<String> {
    Ok(json(&method(call, serde_json::from_str(params.get())?)?))
}
