//! The NuSMV language.

use std::path::Path;

use fusee_circuit::{Design, Question};
use fusee_core::{Diagnostic, Diagnostics, FileId, Files, Sources, Span};

pub struct Model {
    pub design: Design,
    properties: Vec<Property>,
}

/// In the order in which NuSMV numbers them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Ctl,
    Compute,
    Ltl,
    Psl,
    Invariant,
}

#[derive(Clone, Debug)]
pub struct Property {
    pub text: String,
    pub span: Span,
    pub kind: Kind,
    pub name: Option<String>,
    pub meaning: Result<Question, Diagnostic>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub modules: usize,
    pub instances: usize,
    pub processes: usize,
    pub state_variables: usize,
    pub input_variables: usize,
    pub defines: usize,
}

pub fn open(
    _files: &dyn Files,
    _sources: &mut Sources,
    _path: &Path,
    _settings: &[(String, String)],
    diagnostics: &mut Diagnostics,
) -> Option<Model> {
    diagnostics.push(Diagnostic::error("unsupported", "SMV models cannot be read yet"));
    None
}

impl Model {
    pub fn properties(&self) -> &[Property] {
        &self.properties
    }

    pub fn counts(&self) -> Counts {
        Counts::default()
    }

    pub fn parse_properties(&mut self, _sources: &Sources, _file: FileId, _found: &mut Diagnostics) -> Vec<Property> {
        Vec::new()
    }

    pub fn apply_order(&mut self, _sources: &Sources, _file: FileId, _found: &mut Diagnostics) {}
}
