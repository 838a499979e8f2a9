//! Guesses at names that are misspelled.

use crate::Diagnostic;

/// Comparing longer names would take long, and nobody types them.
const LONGEST_NAME: usize = 100;

/// Adds a hint that names the candidate which `name` most likely misspells, if there is one.
pub fn suggest<'a>(diagnostic: Diagnostic, name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Diagnostic {
    match misspelt(name, candidates) {
        Some(candidate) => diagnostic.hint(format!("did you mean `{candidate}`?")),
        None => diagnostic,
    }
}

pub fn misspelt<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let (lower, tolerance) = (name.to_lowercase(), (name.len() + 1) / 3);
    let closest = candidates
        .into_iter()
        .filter(|candidate| candidate.len() <= LONGEST_NAME && candidate.len().abs_diff(name.len()) <= tolerance)
        .map(|candidate| (strsim::osa_distance(&lower, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, candidate)| distance <= tolerance && candidate != name)
        .min();
    closest.map(|(_, candidate)| candidate)
}
