//! Timed automata as they are drawn, and edits that splice the text of their XML.

use std::path::Path;

use fusee_core::{Diagnostic, Diagnostics, Files, Located, Sources, on_threads};
pub use fusee_uppaal::drawing::{
    Automaton, Drawing, Edge, Edit, Extent, Field, Label, Node, Owner, Point, Processes, Template,
};

use crate::call::extension;

/// Fails only if the text is not the XML of a model.
pub fn read(text: &str) -> Result<Drawing, Box<Located>> {
    fusee_uppaal::drawing::read(text).map_err(|error| locate(error, text))
}

/// Gives the text after all the edits. What they do not touch stays byte for byte.
pub fn edit(text: &str, edits: &[Edit]) -> Result<String, Box<Located>> {
    fusee_uppaal::drawing::edit(text, edits).map_err(|error| locate(error, text))
}

fn locate(error: Diagnostic, text: &str) -> Box<Located> {
    let mut sources = Sources::default();
    sources.add("", text);
    Box::new(Located { file: None, ..sources.locate(error) })
}

/// The automata of the processes of an `.xml`, `.xta` or `.ta` file, or the message of its first error.
pub fn processes(path: &Path, settings: &[(String, String)], files: &dyn Files) -> Result<Processes, String> {
    let open = || {
        let (mut sources, mut diagnostics) = (Sources::default(), Diagnostics::default());
        let Some(model) = fusee_uppaal::open(files, &mut sources, path, settings, &mut diagnostics) else {
            let error = diagnostics.into_sorted().into_iter().find(Diagnostic::is_error);
            return Err(error.map(|error| error.message).unwrap_or_default());
        };
        fusee_uppaal::drawing::processes(&model, sources.text(model.file()), extension(path) == "xml")
            .map_err(|error| error.message)
    };
    let mut found = Ok(Processes::default());
    // Deeply nested models need a deep stack.
    on_threads([&mut found], |found| *found = open());
    found
}
