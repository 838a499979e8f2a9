//! Projects for FRET.

use std::sync::Arc;

use foldhash::HashMap;
use fusee_core::Diagnostic;
use fusee_requirements::{Definitions, Expr, Project, Role, Variable};
use serde_json::{Value, json};

use super::full_text;
use super::semantics::semantics;
use crate::Document;
use crate::formal::{Notation, Speller, declared, fret_name};
use crate::read::requirement_records;
use crate::show::show_name;

/// What came from FRET is kept as it is, and only gains the `semantics` that it lacks.
pub fn json(document: &Document) -> Result<String, Diagnostic> {
    let mut whole = document.original.clone().map_or_else(|| records(document), Ok)?;
    for (record, requirement) in
        requirement_records(&mut whole).into_iter().flatten().zip(&document.project.requirements)
    {
        if record.get("semantics").is_none() {
            record["semantics"] = semantics(requirement, &document.project);
        }
    }
    Ok(format!("{whole:#}\n"))
}

fn records(Document { project, remarks, .. }: &Document) -> Result<Value, Diagnostic> {
    let requirements = project.requirements.iter().zip(remarks).enumerate().map(|(position, (one, remarks))| {
        json!({
            "_id": key(project, position), "reqid": one.id, "parent_reqid": one.parent, "project": one.project,
            "fulltext": full_text(one), "rationale": one.rationale, "comments": remarks.comments,
            "status": remarks.status,
        })
    });
    let users = users(project);
    let variables = project.variables.iter().map(|one| variable(one, project, &users)).collect::<Result<Value, _>>()?;
    Ok(json!({ "requirements": requirements.collect::<Value>(), "variables": variables }))
}

/// It differs for each requirement in FRET's database, whose keys cannot start with `_`.
fn key(project: &Project, position: usize) -> String {
    let requirement = &project.requirements[position];
    format!("{}-{}-{}", position + 1, requirement.project, requirement.id)
}

/// For a project, a component and a name, the keys of the requirements that use it.
type Users<'a> = HashMap<(&'a str, &'a str, Arc<str>), Vec<String>>;

fn users(project: &Project) -> Users<'_> {
    let mut users = Users::default();
    for (position, requirement) in project.requirements.iter().enumerate() {
        let Some(sentence) = requirement.sentence() else { continue };
        for (name, _) in Expr::variables(sentence.expressions(), &Definitions::new()) {
            users.entry((&requirement.project, &sentence.component, name)).or_default().push(key(project, position));
        }
    }
    users
}

fn variable(variable: &Variable, project: &Project, users: &Users) -> Result<Value, Diagnostic> {
    let Variable { name, component, role, sort, .. } = variable;
    let definition =
        variable.definition.clone().transpose()?.map(|expr| lustre(&expr, variable, project)).transpose()?;
    let defined_as = |wanted| definition.as_deref().filter(|_| *role == Some(wanted)).unwrap_or_default();
    let is_completed = match role {
        Some(Role::Input | Role::Output) => sort.is_some(),
        Some(Role::Internal | Role::Mode) => sort.is_some() && definition.is_some(),
        Some(Role::Function) | None => false,
    };
    Ok(json!({
        "_id": format!("{}{component}{name}", variable.project), "project": variable.project,
        "component_name": show_name(component), "variable_name": show_name(name), "description": variable.description,
        "idType": role.map_or(String::new(), |role| format!("{role:?}")),
        "dataType": sort.map_or("", |sort| ["boolean", "integer", "double"][sort as usize]),
        "assignment": defined_as(Role::Internal), "modeRequirement": defined_as(Role::Mode),
        "reqs": users.get(&(&variable.project, component, name.clone())).unwrap_or(&Vec::new()), "completed": is_completed,
        "copilotAssignment": "", "moduleName": "", "modeldoc": false, "modeldoc_id": "", "modelComponent": "",
    }))
}

fn lustre(definition: &Expr, variable: &Variable, project: &Project) -> Result<String, Diagnostic> {
    let is_beside = |other: &&Variable| other.project == variable.project && other.component == variable.component;
    let sorts = declared(project.variables.iter().filter(is_beside));
    Speller { notation: Notation::Lustre, sorts: &sorts, name: &fret_name }.spell_as(definition, variable.sort).map_err(
        |reason| {
            Diagnostic::error("unsupported", format!("FRET keeps definitions in Lustre, and {reason}"))
                .at(variable.span)
        },
    )
}
