//! A configuration with the modules of its units.

use std::path::PathBuf;

use fusee_core::{Diagnostic, Diagnostics, Files, Sources, suggest};
use fusee_smv::{Composer, Macros, Text};

use crate::configuration::{Configuration, FileName};
use crate::lines::error;

pub struct System {
    pub configuration: Configuration,
    /// Each file once, with the basic blocks first.
    modules: Vec<(PathBuf, Text)>,
    /// Those of the module of each unit.
    pub(crate) parameters: Vec<Vec<String>>,
    pub(crate) macros: Macros,
}

impl System {
    /// Gives nothing if there is any error.
    pub fn open(
        files: &dyn Files,
        sources: &mut Sources,
        configuration: Configuration,
        found: &mut Diagnostics,
    ) -> Option<Self> {
        let (mut modules, mut headers, mut macros, errors) =
            (Vec::new(), Vec::new(), Macros::default(), found.errors());
        for name in configuration.basic_blocks.iter().chain(configuration.units.iter().map(|unit| &unit.file)) {
            if modules.iter().all(|(path, _)| *path != name.path) {
                let Ok(text) = load(files, sources, name, &mut macros).map_err(|error| found.push(error)) else {
                    continue;
                };
                headers.extend(text.headers(found));
                modules.push((name.path.clone(), text));
            }
        }
        let mut system = Self { configuration, modules, parameters: Vec::new(), macros };
        if found.errors() == errors {
            let all = (0..system.configuration.units.len()).map(|unit| system.fitting_parameters(unit, &headers));
            system.parameters = all.filter_map(|one| one.map_err(|error| found.push(error)).ok()).collect();
        }
        if found.errors() == errors {
            found.extend(system.configuration.symmetries.iter().filter_map(|symmetry| system.admit(symmetry).err()));
        }
        (found.errors() == errors).then_some(system)
    }

    /// The parameters of a unit's module, if each division has a connection for every three of them.
    fn fitting_parameters(
        &self,
        position: usize,
        headers: &[(String, Vec<String>)],
    ) -> Result<Vec<String>, Diagnostic> {
        let (unit, name) = (&self.configuration.units[position], self.configuration.unit_name(position));
        let (_, parameters) = headers.iter().find(|(module, _)| *module == unit.module).ok_or_else(|| {
            let missing = error(format!("{} has no module `{}`", unit.file.path.display(), unit.module), unit.span);
            suggest(missing, &unit.module, headers.iter().map(|(module, _)| &**module))
        })?;
        if parameters.len() % 3 != 0 {
            let message = format!("the module {} has {} parameters", unit.module, parameters.len());
            return Err(error(message, unit.span).hint("each input X is three of them: X, X_FAULT and X_CONNECTED"));
        }
        let wanted = parameters.len() / 3;
        for (division, connections) in unit.built().map(|division| (division, unit.connections_of(division))) {
            if let Some(extra) = connections.get(wanted) {
                let message = format!(
                    "this is connection {} to division {division} of {name}, whose module takes {wanted}",
                    wanted + 1
                );
                return Err(error(message, extra.span));
            } else if let Some(missing) = parameters.get(3 * connections.len()) {
                let message = format!(
                    "division {division} of {name} has connections for {} of its {wanted} inputs",
                    connections.len()
                );
                return Err(error(message, unit.span)
                    .hint(format!("connections fill the inputs in order, and the next is {missing}")));
            }
        }
        Ok(parameters.clone())
    }

    /// The names of the inputs of a unit's module.
    pub fn inputs_of(&self, unit: usize) -> Vec<&str> {
        self.parameters[unit].iter().step_by(3).map(String::as_str).collect()
    }

    pub(crate) fn has_constraints(&self) -> bool {
        self.modules.iter().any(|(_, text)| text.has_constraints())
    }

    pub(crate) fn add_modules(&self, text: &mut Composer) {
        self.modules.iter().for_each(|(_, modules)| text.append(modules));
    }
}

pub(crate) fn load(
    files: &dyn Files,
    sources: &mut Sources,
    name: &FileName,
    macros: &mut Macros,
) -> Result<Text, Diagnostic> {
    let file = sources.load(files, &name.path).map_err(|error| error.at(name.span))?;
    Text::preprocessed(files, sources, file, macros)
}
