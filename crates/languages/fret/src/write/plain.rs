//! `.fretish` files.

use std::collections::BTreeMap;

use fusee_core::Diagnostic;
use fusee_requirements::{Requirement, Variable};
use serde_json::Value;

use super::full_text;
use crate::parse::{ROLES, SORTS};
use crate::read::{attribute, is_requirement, unquoted};
use crate::show::{show, show_name};
use crate::{Document, Remarks};

/// The variables of a component come before its first requirement.
pub fn plain(document: &Document) -> Result<String, Diagnostic> {
    let mut components: BTreeMap<(&str, &str), Vec<&Variable>> = BTreeMap::new();
    for variable in document.project.variables.iter() {
        components.entry((&variable.project, &variable.component)).or_default().push(variable);
    }
    let mut writer = Writer::default();
    for (requirement, remarks) in document.project.requirements.iter().zip(&document.remarks) {
        let key = requirement.sentence().map(|sentence| (&*requirement.project, &*sentence.component));
        if let Some(variables) = key.and_then(|key| components.remove(&key)) {
            writer.component(&variables)?;
        }
        writer.requirement(requirement, remarks);
    }
    components.values().try_for_each(|variables| writer.component(variables))?;
    Ok(writer.paragraphs.join("\n"))
}

#[derive(Default)]
struct Writer<'a> {
    paragraphs: Vec<String>,
    project: &'a str,
}

impl<'a> Writer<'a> {
    fn enter(&mut self, project: &'a str) {
        if std::mem::replace(&mut self.project, project) != project {
            self.paragraphs.push(format!("project {}\n", word(project)));
        }
    }

    fn component(&mut self, variables: &[&'a Variable]) -> Result<(), Diagnostic> {
        self.enter(&variables[0].project);
        let declarations = variables.iter().map(|variable| declaration(variable)).collect::<Result<String, _>>()?;
        self.paragraphs.push(format!("component {}\n{declarations}", word(&variables[0].component)));
        Ok(())
    }

    fn requirement(&mut self, requirement: &'a Requirement, remarks: &Remarks) {
        self.enter(&requirement.project);
        self.paragraphs.push(entry(requirement, remarks));
    }
}

pub fn entry(requirement: &Requirement, remarks: &Remarks) -> String {
    let mut text = format!("{}:", word(&requirement.id));
    let sentence = full_text(requirement);
    for (position, line) in sentence.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty()).enumerate() {
        text += if position > 0 && can_continue(line) { "\n    " } else { " " };
        text += line;
    }
    let attributes = [
        attribute_lines("parent", &requirement.parent),
        attribute_lines("rationale", &requirement.rationale),
        attribute_lines("comments", &remarks.comments),
        attribute_lines("status", &remarks.status),
    ];
    format!("{text}\n{}", attributes.concat())
}

pub fn declaration(variable: &Variable) -> Result<String, Diagnostic> {
    if variable.name.is_empty() || variable.name.contains(['"', '\r', '\n']) {
        return Err(Diagnostic::error("syntax", "no sentence can name this variable").at(variable.span));
    }
    let role: String = ROLES.iter().filter(|(_, role)| *role == variable.role).map(|(word, _)| *word).collect();
    let sort = variable.sort.map_or(String::new(), |sort| format!(": {}", SORTS[sort as usize].0));
    let definition =
        variable.definition.clone().transpose()?.map_or(String::new(), |expr| format!(" = {}", show(&expr)));
    let description = attribute_lines("description", &variable.description);
    Ok(format!("{role} {}{sort}{definition}\n{description}", show_name(&variable.name)))
}

fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

pub fn word(text: &str) -> String {
    let is_odd = |letter: char| letter.is_whitespace() || letter.is_control() || ":#\"\u{feff}".contains(letter);
    if text.is_empty() || text.contains(is_odd) { quoted(text) } else { text.into() }
}

/// Whether an indented line is read back as it is, as a part of what comes before it.
fn can_continue(line: &str) -> bool {
    !line.is_empty()
        && line.trim() == line
        && !line.starts_with('#')
        && attribute(line).is_none()
        && !is_requirement(line)
}

fn attribute_lines(name: &str, value: &str) -> String {
    let is_plain = !value.contains('\r') && value.split('\n').all(can_continue) && unquoted(value) == value;
    match value {
        "" => String::new(),
        _ if is_plain => format!("    {name}: {}\n", value.replace('\n', "\n        ")),
        _ => format!("    {name}: {}\n", quoted(value)),
    }
}
