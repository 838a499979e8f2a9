//! Changes to a list of properties, as changes to its text.

use std::ops::Range;
use std::path::Path;

use fusee_core::{Listed, Listing};
use fusee_uppaal::{EmbeddedQueries, SPECIFICATION};
use serde::Deserialize;

use super::{listing, read};
use crate::Spec;

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    Add { formula: String, comment: String },
    Set { position: usize, formula: String, comment: String },
    Remove { position: usize },
    Swap { position: usize, with: usize },
}

fn spliced(text: &str, bytes: Range<usize>, new: &str) -> String {
    [&text[..bytes.start], new, &text[bytes.end..]].concat()
}

const CHANGED: &str = "the list has changed meanwhile, so nothing is done";

/// Fails unless these formulas are still at these positions.
pub fn confirm(file: &Path, text: &str, seen: &[(usize, String)]) -> Result<(), String> {
    let entries = read(file, text)?;
    let is_there =
        |(position, formula): &(usize, String)| entries.get(*position).is_some_and(|entry| entry.formula == *formula);
    if seen.iter().all(is_there) { Ok(()) } else { Err(CHANGED.into()) }
}

/// With the comment that ends its last line.
fn extent(text: &str, entry: &Listed) -> Range<usize> {
    let rest = text[entry.bytes.end..].lines().next().unwrap_or_default();
    let is_comment = ["--", "//"].iter().any(|mark| rest.trim_start().starts_with(mark));
    entry.bytes.start..entry.bytes.end + if is_comment { rest.len() } else { 0 }
}

/// Gives the new text of a file of properties. A change that would spill into other entries is refused.
pub fn edit(file: &Path, text: &str, change: &Change) -> Result<String, String> {
    let (listing, entries) = (listing(file).ok_or("this file has no list of properties")?, read(file, text)?);
    let entry = |position: usize| entries.get(position).ok_or(CHANGED);
    // Nothing stands for any formula.
    let mut wanted: Vec<Option<&str>> = entries.iter().map(|entry| Some(&*entry.formula)).collect();
    let edited = match change {
        Change::Add { formula, comment } => {
            let edited = listing.add(text, &listing.write(text, None, formula.trim(), comment.trim()))?;
            let same = text.bytes().zip(edited.bytes()).take_while(|(old, new)| old == new).count();
            wanted.insert(entries.partition_point(|entry| entry.bytes.end <= same), None);
            edited
        }
        Change::Set { position, formula, comment } => {
            let old = entry(*position)?;
            wanted[*position] = None;
            spliced(text, old.bytes.clone(), &listing.write(text, Some(old), formula.trim(), comment.trim()))
        }
        Change::Remove { position } => {
            let Range { start, end } = extent(text, entry(*position)?);
            wanted.remove(*position);
            let is_last_on_line = text[end..].trim_start_matches([' ', '\t']).starts_with(['\r', '\n']);
            spliced(text, if is_last_on_line { text[..start].trim_end().len() } else { start }..end, "")
        }
        Change::Swap { position, with } => {
            let [first, second] =
                [extent(text, entry(*position.min(with))?), extent(text, entry(*position.max(with))?)];
            if position == with || !listing.are_alike(text, first.end..second.start) {
                return Err("these two cannot change places, since that would change what they are about".into());
            }
            wanted.swap(*position, *with);
            spliced(&spliced(text, second.clone(), &text[first.clone()]), first.clone(), &text[second.clone()])
        }
    };
    let found = listing.read(&edited)?;
    let fits = |(wanted, found): (&Option<&str>, &Listed)| wanted.is_none_or(|formula| formula == found.formula);
    if found.len() == wanted.len() && wanted.iter().zip(&found).all(fits) {
        return Ok(edited);
    }
    Err("this is not one whole formula, so it would run into the others".into())
}

/// The checks that the text of an `.xml` model stores.
pub fn stored_spec(text: &str) -> Result<Spec, String> {
    let entries = EmbeddedQueries.read(text)?;
    let stored = entries.iter().find(|entry| entry.formula == SPECIFICATION && !entry.comment.is_empty());
    let spec = stored.map(|entry| serde_json::from_str(&entry.comment)).transpose();
    Ok(spec
        .map_err(|error| format!("the comment of the query {SPECIFICATION} cannot be read: {error}"))?
        .unwrap_or_default())
}

/// Gives the text of an `.xml` model that stores these checks.
pub fn store_spec(text: &str, spec: &Spec) -> Result<String, String> {
    // What cannot be read must not be replaced.
    stored_spec(text)?;
    let entries = EmbeddedQueries.read(text)?;
    let holders = (0..entries.len()).filter(|&position| entries[position].formula == SPECIFICATION);
    let (formula, comment) = (SPECIFICATION.into(), serde_json::to_string_pretty(spec).expect("it is plain data"));
    let change = match (holders.min_by_key(|&position| entries[position].comment.is_empty()), *spec == Spec::default())
    {
        (None, true) => return Ok(text.into()),
        (None, false) => Change::Add { formula, comment },
        (Some(position), true) => Change::Remove { position },
        (Some(position), false) => Change::Set { position, formula, comment },
    };
    edit(Path::new("model.xml"), text, &change)
}
