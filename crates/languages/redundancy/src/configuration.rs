//! What a `.conf` file declares.

use std::path::PathBuf;

use fusee_core::{Diagnostic, Span};
use fusee_divisions::{Division, Group};

use crate::types::Type;

#[derive(Default)]
pub struct Configuration {
    pub basic_blocks: Option<FileName>,
    /// Where the file says that its model is to be written.
    pub output_file: Option<PathBuf>,
    pub(crate) vanishing: Stated<bool>,
    pub(crate) requirement_files: Vec<Result<FileName, Diagnostic>>,
    pub groups: Vec<Group>,
    /// For each group, the numbers of its failing divisions.
    pub(crate) failing: Vec<Stated<Vec<u32>>>,
    pub inputs: Vec<Input>,
    pub outputs: Vec<Output>,
    pub units: Vec<Unit>,
    pub symmetries: Vec<Symmetry>,
    /// The start of the file.
    pub start: Span,
}

/// A part of a scenario.
#[derive(Clone)]
pub(crate) enum Stated<T> {
    /// In the file, for the requirements that have no annotation.
    Written(T),
    /// From outside, for all.
    Pinned(T),
    /// A placeholder without a value, which is this error unless something else decides the matter.
    Open(Diagnostic),
}

impl<T: Default> Default for Stated<T> {
    fn default() -> Self {
        Self::Written(T::default())
    }
}

#[derive(Clone)]
pub struct FileName {
    pub path: PathBuf,
    pub span: Span,
}

pub struct Input {
    pub name: String,
    /// One without a group fails only with its receiver.
    pub group: Option<usize>,
    pub divisions: u32,
    pub kind: Type,
    pub span: Span,
}

pub struct Output {
    pub name: String,
    pub group: Option<usize>,
    /// For each division.
    pub sources: Vec<Option<Connection>>,
    pub span: Span,
}

pub struct Unit {
    pub name: String,
    pub group: usize,
    pub module: String,
    pub file: FileName,
    pub max_delay: u32,
    pub outputs: Vec<(String, Type)>,
    /// The one division that is built, if the others are dropped.
    pub retained: Option<u32>,
    /// For each division, in the order of the module's parameters.
    pub connections: Vec<Vec<Connection>>,
    pub span: Span,
}

#[derive(Clone)]
pub struct Connection {
    pub source: Source,
    /// That of its line.
    pub span: Span,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Source {
    /// As SMV writes it.
    Constant(String),
    Input {
        input: usize,
        division: u32,
    },
    Unit {
        unit: usize,
        output: usize,
        division: u32,
    },
}

#[derive(Clone, PartialEq)]
pub struct Symmetry {
    pub unit: usize,
    /// Counted from 1.
    pub inputs: Vec<usize>,
    pub span: Span,
}

impl Unit {
    /// The divisions that are built.
    pub fn built(&self) -> impl Iterator<Item = u32> + Clone + use<> {
        self.retained.map_or(1..=self.connections.len() as u32, |kept| kept..=kept)
    }

    pub fn connections_of(&self, division: u32) -> &[Connection] {
        &self.connections[division as usize - 1]
    }

    pub fn instance(&self, division: u32) -> String {
        divided(&self.module, division)
    }
}

pub(crate) fn divided(stem: &str, division: u32) -> String {
    format!("{stem}_DIV{division}")
}

impl Configuration {
    /// Such as `PS.ALU`.
    pub fn unit_name(&self, unit: usize) -> String {
        format!("{}.{}", self.groups[self.units[unit].group].name, self.units[unit].name)
    }

    /// Those of all inputs and of the outputs of all units.
    pub(crate) fn types(&self) -> impl Iterator<Item = &Type> {
        let outputs = self.units.iter().flat_map(|unit| &unit.outputs).map(|(_, kind)| kind);
        self.inputs.iter().map(|input| &input.kind).chain(outputs)
    }

    pub(crate) fn type_of(&self, source: &Source) -> Type {
        match *source {
            Source::Constant(ref text) => Type::of_constant(text),
            Source::Input { input, .. } => self.inputs[input].kind.clone(),
            Source::Unit { unit, output, .. } => self.units[unit].outputs[output].1.clone(),
        }
    }

    pub(crate) fn division_of(&self, source: &Source) -> Option<Division> {
        match *source {
            Source::Constant(_) => None,
            Source::Input { input, division } => Some(Division { group: self.inputs[input].group?, number: division }),
            Source::Unit { unit, division, .. } => Some(Division { group: self.units[unit].group, number: division }),
        }
    }

    /// Its name in `main`.
    pub(crate) fn name_of(&self, source: &Source) -> String {
        match *source {
            Source::Constant(ref text) => text.clone(),
            Source::Input { input, division } => divided(&self.inputs[input].name, division),
            Source::Unit { unit, output, division } => {
                format!("{}.{}", self.units[unit].instance(division), self.units[unit].outputs[output].0)
            }
        }
    }
}
