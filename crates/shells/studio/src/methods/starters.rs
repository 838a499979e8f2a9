//! What a new file can start from.

use std::path::Path;

use serde::Serialize;

use super::files::Named;
use crate::EXAMPLE_FILES;
use crate::call::{Call, Outcome};

#[derive(Serialize)]
pub struct Starter {
    title: &'static str,
    about: &'static str,
    path: &'static str,
    /// Empty for an example.
    text: &'static str,
    /// The name and the text of a file that it needs.
    beside: Option<[&'static str; 2]>,
}

macro_rules! blank {
    ($title:literal, $about:literal, $path:literal) => {
        Starter { text: include_str!(concat!("../../blanks/", $path)), ..example($title, $about, $path) }
    };
}

const BLANKS: &[Starter] = &[
    blank!("Timed automata", "Drawn, in UPPAAL's format", "model.xml"),
    blank!("Timed automata as text", "Written, in UPPAAL's format", "model.xta"),
    blank!("Statechart", "In Gamma's language", "Machine.gcd"),
    blank!("SMV model", "In NuSMV's language", "model.smv"),
    Starter {
        beside: Some(["logic.smv", include_str!("../../blanks/logic.smv")]),
        ..blank!("Redundant system", "Units copied over divisions", "system.conf")
    },
    blank!("Requirements", "Sentences in FRETish", "requirements.fretish"),
];

const fn example(title: &'static str, about: &'static str, path: &'static str) -> Starter {
    Starter { title, about, path, text: "", beside: None }
}

const EXAMPLES: &[Starter] = &[
    example("Traffic lights", "Two timed automata that can get stuck", "traffic-lights.xml"),
    example("Fischer's protocol", "Mutual exclusion by timing alone", "fischer.xml"),
    example("Bouncing ball", "Chance and differential equations", "bouncing.xta"),
    example("Crossroads", "Statecharts with a fault to find", "crossroads/Crossroads.gcd"),
    example("Arbiter", "An SMV model that starves a client", "arbiter.smv"),
    example("Two out of three", "A system that must outlast a failure", "voting/voting.conf"),
    example("Tank", "Requirements, a design and a log", "tank/tank.fretish"),
];

#[derive(Serialize)]
pub struct Starters {
    blanks: &'static [Starter],
    examples: &'static [Starter],
}

pub fn list(_: &Call, (): ()) -> Outcome<Starters> {
    Ok(Starters { blanks: BLANKS, examples: EXAMPLES })
}

/// An example is a folder, or the files that differ only in their endings.
fn split(path: &str) -> (&str, &str) {
    path.split_at(path.find(['/', '.']).unwrap_or(path.len()))
}

/// Gives the file to open. The copy gets a number if its name is taken.
pub fn copy(call: &Call, Named { path }: Named) -> Outcome<String> {
    let chosen = EXAMPLES.iter().find(|one| Path::new(one.path) == path).ok_or("there is no such example")?;
    let (stem, rest) = split(chosen.path);
    let parts: Vec<_> = EXAMPLE_FILES.iter().filter(|(name, _)| split(name).0 == stem).collect();
    let root = call.workspace.folder.root();
    let is_free = |stem: &String| {
        let mut names = parts.iter().map(|(name, _)| format!("{stem}{}", split(name).1)).chain([stem.clone()]);
        names.all(|name| root.join(name).symlink_metadata().is_err())
    };
    let numbered = (2..).map(|number| format!("{stem}-{number}"));
    let stem = std::iter::once(stem.to_string()).chain(numbered).find(is_free).expect("there is no last number");
    for (name, contents) in parts {
        let name = format!("{stem}{}", split(name).1);
        fusee::writing::replace(&root.join(&name), contents)
            .map_err(|error| format!("cannot write {name}: {error}"))?;
    }
    Ok(format!("{stem}{rest}"))
}
