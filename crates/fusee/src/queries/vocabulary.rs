//! What the properties of a model can speak of.

use std::path::Path;

use fusee_circuit::{Role, Sort};
use fusee_core::{ColumnKind, Diagnostics, Files, Sources};
use fusee_gamma::{Inquiry, Purpose};
use fusee_machine::model::Type;
use fusee_machine::{Content, lower_with};
use serde::Serialize;

use super::{Dialect, Settings};
use crate::CodeLanguage;
use crate::language::Language;

#[derive(Debug, Serialize)]
pub struct Vocabulary {
    pub dialect: Dialect,
    /// What is true or false by itself, such as being in a state.
    pub conditions: Vec<Group>,
    /// What can be compared with a value.
    pub variables: Vec<String>,
    /// The beginning of a new file of its properties.
    pub head: String,
}

#[derive(Debug, Serialize)]
pub struct Group {
    pub name: String,
    pub conditions: Vec<String>,
}

impl Vocabulary {
    fn new(dialect: Dialect) -> Self {
        Self { dialect, conditions: Vec::new(), variables: Vec::new(), head: String::new() }
    }

    fn add(&mut self, name: &str, conditions: impl IntoIterator<Item = String>) {
        let conditions: Vec<_> = conditions.into_iter().collect();
        self.conditions.extend((!conditions.is_empty()).then(|| Group { name: name.into(), conditions }));
    }
}

/// Fails with the first error of the model.
pub fn vocabulary(model: &Path, settings: &Settings, files: &dyn Files) -> Result<Vocabulary, String> {
    let (mut sources, mut diagnostics) = (Sources::default(), Diagnostics::default());
    let found = match Language::of(model).map_err(|error| error.message)? {
        Language::Uppaal => {
            let opened = fusee_uppaal::open(files, &mut sources, model, settings, &mut diagnostics);
            opened.map(|model| of_network(&model.network, &sources))
        }
        Language::Smv => fusee_smv::open(files, &mut sources, model, settings, &mut diagnostics)
            .map(|model| of_circuit(&model.design)),
        Language::Gamma => {
            let (purpose, component, period) = (Purpose::Run, None, None);
            let inquiry = Inquiry {
                model,
                purpose,
                settings,
                component,
                period,
                property_files: &[],
                properties: &[],
                watched: &[],
            };
            let opened = fusee_gamma::study(files, &mut sources, inquiry, &mut diagnostics);
            opened.map(|study| of_statecharts(&study, model)).transpose()?
        }
        _ => return Err("this kind of model has no patterns".into()),
    };
    let first = diagnostics.into_sorted().into_iter().find(|diagnostic| diagnostic.is_error());
    found.ok_or_else(|| format!("the model has an error: {}", first.map(|error| error.message).unwrap_or_default()))
}

fn of_network(network: &fusee_timed::Network, sources: &Sources) -> Vocabulary {
    let mut found = Vocabulary::new(Dialect::uppaal());
    for process in &network.processes {
        // A location without a name goes by its id, which no query can use.
        let named =
            process.locations.iter().filter(|one| sources.text(one.span.file).get(one.span.bytes()) == Some(&one.name));
        found.add(&process.name, named.map(|location| format!("{}.{}", process.name, location.name)));
    }
    found.add("The whole system", ["deadlock".into()]);
    let columns = fusee_timed::stored_columns(network).into_iter().map(|(column, _)| column);
    found.variables.extend(columns.filter(|column| column.kind == ColumnKind::Variable).map(|column| column.name));
    found.variables.extend(network.clocks.iter().map(|clock| clock.name.clone()));
    found
}

fn of_circuit(design: &fusee_circuit::Design) -> Vocabulary {
    let (mut found, mut flags) = (Vocabulary::new(Dialect::smv()), Vec::new());
    for signal in design.signals.iter().filter(|signal| matches!(signal.role, Role::State | Role::Defined)) {
        match &signal.sort {
            Sort::Boolean => flags.push(signal.name.clone()),
            Sort::Enumeration(values) => {
                found.add(&signal.name, values.iter().map(|value| format!("{} = {value}", signal.name)));
            }
            _ => found.variables.push(signal.name.clone()),
        }
    }
    found.add("Booleans", flags);
    found
}

fn of_statecharts(study: &fusee_gamma::Study<CodeLanguage>, model: &Path) -> Result<Vocabulary, String> {
    let (component, arguments) = study.top.as_ref().map_err(|error| error.message.clone())?;
    let (machine, _) = lower_with(&study.library, *component, arguments, study.timing.unit(), &[])
        .map_err(|refusal| refusal.reason)?;
    let (mut found, mut flags, mut outputs) = (Vocabulary::new(Dialect::gamma()), Vec::new(), Vec::new());
    for one in &machine.observables {
        match &one.content {
            Content::Region(states) => {
                found.add(
                    &one.name,
                    states.iter().filter(|state| !state.is_empty()).map(|state| format!("{}.{state}", one.name)),
                );
            }
            Content::Variable(Type::Boolean) => flags.push(one.name.clone()),
            Content::Variable(_) => found.variables.push(one.name.clone()),
            Content::Output(_) => outputs.push(one.name.clone()),
        }
    }
    found.add("Booleans", flags);
    found.add("Outputs", outputs);
    if !fusee_gamma::is_chart(model) {
        let (file, top) =
            (model.file_stem().unwrap_or_default().display(), &study.library.components[*component].name.text);
        found.head = format!("import \"{file}\"\ncomponent {top}\n");
    }
    Ok(found)
}
