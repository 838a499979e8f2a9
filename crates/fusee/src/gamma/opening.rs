//! Loads a model, with what the request and its generator file say about it.

use std::path::PathBuf;

use fusee_core::{Diagnostic, Diagnostics};
use fusee_gamma::Model;
use fusee_machine::model::{
    Component, ComponentId, Coverage, Expression, ExpressionKind, Formula, Library, Slot, Timing, Type,
};

use crate::CodeLanguage;
use crate::call::Call;
use crate::trace_file::Subject;

/// What the request says has replaced what a `.ggen` file says.
pub struct Opened {
    pub library: Library,
    /// The component in question with its arguments, or why there is none.
    pub top: Result<(ComponentId, Vec<Expression>), Diagnostic>,
    /// The file that a trace imports to get that component.
    pub file: PathBuf,
    pub timing: Timing,
    /// Those of the request, or else the model's own.
    pub properties: Vec<Property>,
    pub coverage: Vec<Coverage>,
    pub outputs: Outputs,
}

pub struct Property {
    pub text: String,
    pub formula: Result<Formula, Diagnostic>,
}

/// What the tasks of a `.ggen` file say about generated files.
#[derive(Default)]
pub struct Outputs {
    pub code_folder: Option<PathBuf>,
    pub test_folder: Option<PathBuf>,
    pub trace_folder: Option<PathBuf>,
    pub package: Option<String>,
    pub test_language: Option<CodeLanguage>,
    /// The `.get` files that its `test` tasks name.
    pub traces: Vec<PathBuf>,
}

/// Gives nothing if the model has errors, which have then been reported.
pub fn open(call: &mut Call, subject: &Subject) -> Result<Option<Opened>, Diagnostic> {
    let mut diagnostics = Diagnostics::default();
    let model = fusee_gamma::open(call.files, &mut call.sources, &subject.model, &subject.settings, &mut diagnostics);
    call.report_all(diagnostics);
    let Some(model) = model else { return Ok(None) };
    let top = chosen_component(&model, call.request.component.as_deref());
    let (timing, properties, coverage, outputs) = Default::default();
    Ok(Some(Opened { library: model.library, top, file: subject.model.clone(), timing, properties, coverage, outputs }))
}

/// The component that is asked for, as `Name` or `Name(2, true)`, or else the file's top one.
fn chosen_component(model: &Model, asked: Option<&str>) -> Result<(ComponentId, Vec<Expression>), Diagnostic> {
    let (components, usage) = (&model.library.components, |message| Diagnostic::error("usage", message));
    let (top, texts) = match asked {
        None => (model.top.ok_or_else(|| usage("the file declares no component".into()))?, ""),
        Some(asked) => {
            let (name, texts) = asked.strip_suffix(')').and_then(|call| call.split_once('(')).unwrap_or((asked, ""));
            let mut candidates = model.declared.iter().copied().chain(0..components.len());
            let found = candidates.find(|&id| components[id].name.text == name.trim());
            (found.ok_or_else(|| usage(format!("there is no component named {name}")))?, texts)
        }
    };
    let Component { name, parameters, .. } = &components[top];
    let texts: Vec<_> = texts.split_terminator(',').map(str::trim).collect();
    if texts.len() != parameters.len() {
        let names: Vec<_> = parameters.iter().map(|parameter| parameter.name.text.as_str()).collect();
        let message = format!("{} needs one value for each of its parameters", name.text);
        return Err(usage(message).at(name.span).hint(format!(
            "write --component '{}({})'",
            name.text,
            names.join(", ")
        )));
    }
    let argument = |(Slot { name, ty }, text): (&Slot, &str)| {
        let kind = match ty {
            Type::Integer => text.parse().ok().map(ExpressionKind::Integer),
            Type::Boolean => text.parse().ok().map(ExpressionKind::Boolean),
            Type::Enum(id) => {
                model.library.enums[*id].literals.iter().position(|one| one.text == text).map(ExpressionKind::Literal)
            }
            _ => None,
        };
        let kind =
            kind.ok_or_else(|| usage(format!("cannot read {text} as a value of {}", name.text)).at(name.span))?;
        Ok(Expression { kind, ty: ty.clone(), span: name.span })
    };
    Ok((top, parameters.iter().zip(texts).map(argument).collect::<Result<_, _>>()?))
}
