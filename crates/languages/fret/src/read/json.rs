//! FRET's projects: a list of requirements, or an object with requirements and variables.

use foldhash::{HashMap, HashSet};
use fusee_core::{Diagnostic, Diagnostics, FileId, Sources, Span};
use fusee_requirements::{Definitions, Expr, Requirement, Role, Sort, Variable};
use serde_json::Value;

use super::extract;
use crate::formal::fret_name;
use crate::parse::{self, Dialect, ROLES};
use crate::{Document, Remarks};

pub fn json(sources: &mut Sources, file: FileId, diagnostics: &mut Diagnostics) -> Result<Document, Diagnostic> {
    let mut original = parsed(sources.text(file), file)?;
    let foreign = |reason: &str| {
        Diagnostic::error("format", format!("this is no project of FRET: {reason}")).at(Span::new(file, 0..1))
    };
    let requirements = requirement_records(&mut original);
    let mut document = Document::default();
    for (position, record) in requirements.ok_or_else(|| foreign("it has no list of requirements"))?.iter().enumerate()
    {
        if record.get("fulltext").or(record.get("reqid")).is_none() {
            return Err(foreign(&format!("entry {} has neither `reqid` nor `fulltext`", position + 1)));
        }
        document.project.requirements.push(requirement(sources, file, record, position));
        document.remarks.push(Remarks { comments: field(record, "comments"), status: field(record, "status") });
    }
    let variables = match &original["variables"] {
        Value::Null => &[][..],
        other => other.as_array().ok_or_else(|| foreign("`variables` is no list"))?,
    };
    let mut seen = HashSet::default();
    // The records of `modeldoc` are the ports of a Simulink model.
    for record in variables.iter().filter(|record| record["modeldoc"] != true) {
        let variable = variable(sources, file, record).ok_or_else(|| foreign("a variable has no `variable_name`"))?;
        if seen.insert((variable.project.clone(), variable.component.clone(), variable.name.clone())) {
            document.project.variables.push(variable);
        } else {
            let message =
                format!("`{}` is mapped twice for {}, and the first counts", variable.name, variable.component);
            diagnostics.push(Diagnostic::warning("duplicate", message).at(variable.span));
        }
    }
    restore_names(&mut document.project.variables);
    Ok(Document { original: Some(original), ..document })
}

pub fn requirement_records(whole: &mut Value) -> Option<&mut Vec<Value>> {
    if whole.is_array() { whole.as_array_mut() } else { whole.get_mut("requirements")?.as_array_mut() }
}

/// In Lustre, FRET spells `a.b` as `a_DOT_b`.
fn restore_names(variables: &mut [Variable]) {
    let mut originals: HashMap<(String, String), Definitions> = HashMap::default();
    for Variable { name, project, component, .. } in variables.iter().filter(|one| *fret_name(&one.name) != *one.name) {
        let names = originals.entry((project.clone(), component.clone())).or_default();
        names.insert(fret_name(name).into(), Expr::variable(name));
    }
    for Variable { name, project, component, .. } in &*variables {
        originals.get_mut(&(project.clone(), component.clone())).map(|names| names.remove(name));
    }
    for Variable { definition, project, component, .. } in variables {
        if let (Some(Ok(expr)), Some(names)) = (definition, originals.get(&(project.clone(), component.clone()))) {
            *expr = expr.substituted(names);
        }
    }
}

fn parsed(text: &str, file: FileId) -> Result<Value, Diagnostic> {
    serde_json::from_str(text).map_err(|error| {
        let line: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let offset = (line + error.column().saturating_sub(1)).min(text.trim_end().len());
        let reason = error.to_string().replace(&format!(" at line {} column {}", error.line(), error.column()), "");
        let message = match error.is_eof() {
            true => "the file ends before its JSON is complete".into(),
            false if reason.starts_with("recursion limit") => "this JSON nests more than 127 levels deep".into(),
            false => format!("this is not JSON: {reason}"),
        };
        Diagnostic::error("json", message).at(Span::new(file, offset..offset + 1))
    })
}

/// Ids that came from a spreadsheet can be numbers.
fn field(record: &Value, name: &str) -> String {
    match &record[name] {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

fn requirement(sources: &mut Sources, file: FileId, record: &Value, position: usize) -> Requirement {
    let id = field(record, "reqid");
    let label = if id.is_empty() { format!("requirement {}", position + 1) } else { id.clone() };
    let text = extract(sources, file, &label, &field(record, "fulltext"));
    let [parent, project, rationale] = ["parent_reqid", "project", "rationale"].map(|name| field(record, name));
    Requirement { parent, project, rationale, ..super::requirement(&id, &text, parse::meaning(&text)) }
}

fn variable(sources: &mut Sources, file: FileId, record: &Value) -> Option<Variable> {
    let name = record["variable_name"].as_str()?.trim_matches('"');
    let [project, component, description, role, sort] =
        ["project", "component_name", "description", "idType", "dataType"].map(|name| field(record, name));
    let role = ROLES.into_iter().find(|(word, _)| word.eq_ignore_ascii_case(&role)).and_then(|(_, role)| role);
    let sort = match sort.to_lowercase().as_str() {
        "" => (role == Some(Role::Mode)).then_some(Sort::Boolean),
        "boolean" | "bool" => Some(Sort::Boolean),
        name => Some(if name.contains("int") { Sort::Integer } else { Sort::Real }),
    };
    let lustre = match role {
        Some(Role::Internal) => field(record, "assignment"),
        Some(Role::Mode) => field(record, "modeRequirement"),
        _ => String::new(),
    };
    let is_defined = !lustre.trim().is_empty();
    let text = extract(sources, file, &format!("variable {name}"), if is_defined { &lustre } else { name });
    let definition = is_defined.then(|| parse::expression(&text, Dialect::Lustre));
    let component = component.trim_matches('"').into();
    Some(Variable { name: name.into(), project, component, role, sort, definition, description, span: text.span() })
}
