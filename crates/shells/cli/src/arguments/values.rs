//! Reads the values of options.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use fusee::{Optimisation, TraceFormat, TraceKind};

pub const SIMPLIFICATION: &str = "simplification";

pub fn optimisation_names() -> PossibleValuesParser {
    let each = Optimisation::ALL.map(|(_, name, purpose)| PossibleValue::new(name).help(purpose));
    let simplification =
        PossibleValue::new(SIMPLIFICATION).help("SMV and AIGER: simplify, and cut each property's cone");
    let all = PossibleValue::new("all").help("every one of these");
    PossibleValuesParser::new(each.into_iter().chain([simplification, all]))
}

/// Of values that each have a name and a description.
pub fn one_of<T: Copy + Send + Sync + 'static>(
    all: &'static [(T, &'static str, &'static str)],
) -> impl TypedValueParser<Value = T> {
    let each = all.iter().map(|&(_, name, purpose)| PossibleValue::new(name).help(purpose));
    let named =
        |given: String| all.iter().find(|(_, name, _)| *name == given).map(|&(value, ..)| value).ok_or("no such value");
    PossibleValuesParser::new(each).try_map(named)
}

pub fn trace_kind() -> impl TypedValueParser<Value = TraceKind> {
    PossibleValuesParser::new(["any", "shortest", "fastest"]).map(|name| match name.as_str() {
        "shortest" => TraceKind::Shortest,
        "fastest" => TraceKind::Fastest,
        _ => TraceKind::Any,
    })
}

pub fn trace_path(text: &str) -> Result<PathBuf, &'static str> {
    TraceFormat::of(Path::new(text))
        .map(|_| text.into())
        .ok_or("the name must end in .json, .csv, .vcd, .xtr, .xml, .get or .svg")
}

pub fn setting(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write a name, = and a value, such as N=4")?;
    Ok((name.trim().into(), value.trim().into()))
}

pub fn seconds(text: &str) -> Result<f64, &'static str> {
    let seconds = text.parse().ok().or_else(|| Some(humantime::parse_duration(text).ok()?.as_secs_f64()));
    seconds
        .filter(|seconds| *seconds > 0.0 && seconds.is_finite())
        .ok_or("write a positive number of seconds, or such as 5min")
}

pub fn probability(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&chance| 0.0 < chance && chance < 1.0).ok_or("write a number between 0 and 1")
}

/// The ending keeps a slip of the hand from replacing a model.
pub fn ending_in(endings: &'static [&str]) -> impl Fn(&str) -> Result<PathBuf, String> + Clone {
    |text| {
        let fits = |ending: &&str| Path::new(text).extension().is_some_and(|own| own.eq_ignore_ascii_case(ending));
        if endings.iter().any(fits) {
            Ok(text.into())
        } else {
            Err(format!("the name ends in .{}", endings.join(" or .")))
        }
    }
}
