//! The NuSMV language.
//!
//! [`open`] preprocesses and parses a file, and lowers its hierarchy of modules to one circuit. The [`Model`] keeps
//! its names, so that properties can be added later.

mod composing;
mod lexer;
mod limits;
mod listing;
mod lower;
mod parser;
mod preprocess;
mod reprinting;
mod service;
mod text;
mod tree;

use std::ops::Range;
use std::path::Path;

use fusee_circuit::{Design, Hazard, Question};
use fusee_core::{Diagnostic, Diagnostics, FileId, Files, Sources, Span};

pub use composing::Composer;
pub use listing::Specifications;
use lower::Lowering;
pub use preprocess::Macros;
use preprocess::Setting;
pub use service::outline;
pub use text::Text;

#[derive(Default)]
pub struct Model {
    pub design: Design,
    properties: Vec<Property>,
    /// It borrows the design while it adds to it.
    lowering: Lowering,
    macros: Macros,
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
    /// On one line, without its keyword, and with `IN instance` if it is not in `main`.
    pub text: String,
    /// As NuSMV prints it.
    pub reprinted: String,
    pub span: Span,
    pub kind: Kind,
    pub name: Option<String>,
    pub meaning: Result<Question, Diagnostic>,
    /// Which of the design's hazards [`Model::parse_properties`] added for it. They concern this property alone.
    pub hazards: Range<usize>,
}

/// A variable, or an element of an array.
#[derive(Clone, Debug)]
pub struct Declared {
    pub name: String,
    pub is_input: bool,
    pub is_frozen: bool,
    /// Its type, as NuSMV prints it.
    pub domain: String,
    pub bits: usize,
    /// How many values it has.
    pub size: f64,
}

/// Arrays count element by element, and what a module declares counts once for each instance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub modules: usize,
    /// With `main`.
    pub instances: usize,
    /// Without `main`.
    pub processes: usize,
    pub state_variables: usize,
    pub input_variables: usize,
    pub defines: usize,
}

/// Loads a model, and gives nothing if there is any error. The design's hazards are still to be decided.
///
/// Each setting is the name of a macro or of a `DEFINE` of `main`, and the text that replaces its body.
pub fn open(
    files: &dyn Files,
    sources: &mut Sources,
    path: &Path,
    settings: &[(String, String)],
    diagnostics: &mut Diagnostics,
) -> Option<Model> {
    let mut model = Model::default();
    model.load(files, sources, path, settings).map_err(|error| diagnostics.push(error)).ok()?;
    model.if_sound(diagnostics)
}

impl Model {
    /// As [`open`], for a text that has been preprocessed.
    pub fn of(text: Text, diagnostics: &mut Diagnostics) -> Option<Self> {
        let (mut model, start) = (Self::default(), Span::new(text.file, 0..0));
        if let Some(modules) = model.parse(text) {
            model.lower(&modules, start);
        }
        model.if_sound(diagnostics)
    }

    fn parse(&mut self, text: Text) -> Option<Vec<tree::Module>> {
        let lowering = &mut self.lowering;
        let modules = parser::modules(&text, &mut lowering.names, &mut lowering.diagnostics);
        lowering.texts.add(text);
        (lowering.diagnostics.errors() == 0).then_some(modules)
    }

    fn lower(&mut self, modules: &[tree::Module], start: Span) {
        self.properties = self.lowering.model(modules, start);
        self.design = std::mem::take(&mut self.lowering.design);
    }

    fn if_sound(mut self, diagnostics: &mut Diagnostics) -> Option<Self> {
        let found = std::mem::take(&mut self.lowering.diagnostics);
        let is_sound = found.errors() == 0;
        diagnostics.extend(found.into_sorted().into_iter().map(|one| self.lowering.texts.relocate(one)));
        is_sound.then_some(self)
    }

    /// A variable or a define, by its full name.
    pub fn signal(&self, name: &str) -> Result<fusee_circuit::Signal, Diagnostic> {
        let signals = &self.design.signals;
        signals.iter().find(|signal| signal.name == name).cloned().ok_or_else(|| {
            let error = Diagnostic::error("unknown-name", format!("the design has no variable or define `{name}`"));
            let is_inside = |full: &&str| full.strip_suffix(name).is_some_and(|path| path.ends_with('.'));
            let names = || signals.iter().map(|signal| signal.name.as_str());
            match names().find(is_inside) {
                Some(full) => error.hint(format!("did you mean `{full}`?")),
                None => fusee_core::suggest(error, name, names()),
            }
        })
    }

    /// Gives an error that ends the reading. The others are collected in the lowering.
    fn load(
        &mut self,
        files: &dyn Files,
        sources: &mut Sources,
        path: &Path,
        settings: &[(String, String)],
    ) -> Result<(), Diagnostic> {
        let file = sources.load(files, path)?;
        let mut given: Vec<Setting> = Vec::new();
        for (name, value) in settings {
            given.retain(|earlier| earlier.name != *name);
            given.push(Setting { name: name.clone(), value: sources.add(format!("--set {name}"), value), used: false });
        }
        let text = preprocess::run(files, sources, file, &mut self.macros, &mut given)?;
        let Some(mut modules) = self.parse(text) else { return Ok(()) };
        let lowering = &mut self.lowering;
        for setting in given.iter().filter(|setting| !setting.used) {
            let text = preprocess::run(files, sources, setting.value, &mut self.macros, &mut [])?;
            if let Err(error) = lowering.replace_define(&mut modules, &setting.name, text) {
                lowering.diagnostics.push(error);
            }
        }
        self.lower(&modules, Span::new(file, 0..0));
        Ok(())
    }

    /// The specifications in the file, as NuSMV numbers them.
    pub fn properties(&self) -> &[Property] {
        &self.properties
    }

    pub fn declared(&self) -> Vec<Declared> {
        self.lowering.inventory()
    }

    pub fn counts(&self) -> Counts {
        self.lowering.counts
    }

    /// Reads properties in the scope of `main`, with the model's macros. This adds gates and hazards to the design.
    ///
    /// The error in a bad property is its meaning, and is not among the diagnostics.
    pub fn parse_properties(
        &mut self,
        files: &dyn Files,
        sources: &mut Sources,
        file: FileId,
        diagnostics: &mut Diagnostics,
    ) -> Vec<Property> {
        let whole = Span::new(file, 0..sources.text(file).len());
        let text = match preprocess::run(files, sources, file, &mut self.macros, &mut []) {
            Ok(text) => text,
            Err(error) => return vec![Property::malformed(sources.name(file).into(), whole, Kind::Invariant, error)],
        };
        let properties = self.add_properties(text);
        if properties.is_empty() {
            diagnostics.push(Diagnostic::warning("no-property", "there is no property here").at(whole));
        }
        properties
    }

    /// The same for a text that has been preprocessed.
    pub fn add_properties(&mut self, text: Text) -> Vec<Property> {
        self.extend(|lowering| lowering.later_properties(text))
    }

    /// Where the [signal](Self::signal) of a define has no meaning. These are not among the hazards of the design.
    pub fn hazards_of(&mut self, signal: &str) -> Vec<Hazard> {
        self.extend(|lowering| lowering.hazards_of(signal))
    }

    fn extend<T>(&mut self, work: impl FnOnce(&mut Lowering) -> T) -> T {
        std::mem::swap(&mut self.design, &mut self.lowering.design);
        let result = work(&mut self.lowering);
        std::mem::swap(&mut self.design, &mut self.lowering.design);
        result
    }

    /// Reads a NuSMV variable order into the ranks of the latches and inputs.
    pub fn apply_order(&mut self, sources: &Sources, file: FileId, diagnostics: &mut Diagnostics) {
        self.lowering.apply_order(&mut self.design.system, sources.text(file), file, diagnostics);
    }
}

impl Property {
    /// Its text, after its name if it has one.
    pub fn title(&self) -> String {
        self.name.as_ref().map(|name| format!("{name} := ")).unwrap_or_default() + &self.text
    }

    fn malformed(text: String, span: Span, kind: Kind, error: Diagnostic) -> Self {
        Self { reprinted: text.clone(), text, span, kind, name: None, meaning: Err(error), hazards: 0..0 }
    }
}
