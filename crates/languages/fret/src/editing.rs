//! Changes to a project, as changes to its text. What is not changed stays as it is.

use std::ops::Range;

use fusee_core::{Diagnostics, Sources, Span, line_end};
use fusee_requirements::{Meaning, Requirement, Variable};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::parse::{ROLES, SORTS};
use crate::read::requirement_records;
use crate::write::plain::{declaration, entry, word};
use crate::{Document, Format, Remarks};

#[derive(Clone, Debug, Deserialize)]
pub struct Fields {
    pub id: String,
    pub parent: String,
    pub rationale: String,
    pub text: String,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    /// At the end, or after this one and in its project.
    Add {
        after: Option<usize>,
        fields: Fields,
    },
    Set {
        position: usize,
        fields: Fields,
    },
    Remove {
        position: usize,
    },
    /// The role and the type are words of `.fretish`.
    Declare {
        project: String,
        component: String,
        name: String,
        role: String,
        sort: String,
    },
}

const GONE: &str = "this requirement is no longer there";

fn read(name: &str, text: &str) -> Result<Document, String> {
    let (mut sources, mut diagnostics) = (Sources::default(), Diagnostics::default());
    let file = sources.add(name, text);
    let document = crate::open(&mut sources, file, &[], &mut diagnostics);
    let error = diagnostics.into_sorted().into_iter().find(|one| one.is_error());
    document.ok_or_else(|| error.map(|error| error.message).unwrap_or_default())
}

/// The ending of the name tells the format.
pub fn edit(name: &str, text: &str, change: &Change) -> Result<String, String> {
    let mut document = read(name, text)?;
    if name.to_lowercase().ends_with(".csv") {
        return Err("a spreadsheet cannot be edited here; `fusee export fretish` converts it".into());
    }
    let Some(mut original) = document.original.take() else {
        let edited = in_plain(&document, text, change)?;
        return read(name, &edited).map(|_| edited);
    };
    in_json(&mut original, change)?;
    // This gives a changed sentence the formulas that FRET stores with it.
    crate::write(
        &read(name, &original.to_string())?,
        Format::Json,
        fusee_requirements::Clock::Absent,
        &mut Diagnostics::default(),
    )
    .map_err(|error| error.message)
}

/// The lines of the entry in which this place lies.
fn extent(text: &str, inside: Span) -> Range<usize> {
    let is_silent = |line: &str| line.trim().is_empty() || line.trim().starts_with('#');
    let (mut start, mut end, mut offset) = (0, 0, 0);
    for line in text.split_inclusive('\n') {
        let begins = !is_silent(line) && !line.starts_with(char::is_whitespace);
        if begins && offset > inside.start as usize {
            break;
        }
        start = if begins { offset } else { start };
        offset += line.len();
        end = if is_silent(line) { end } else { offset };
    }
    start..end
}

fn in_plain(document: &Document, text: &str, change: &Change) -> Result<String, String> {
    let (requirements, variables) = (&document.project.requirements, &document.project.variables);
    let old = |position: usize| requirements.get(position).ok_or(GONE);
    let written = |Fields { id, parent, rationale, text }: &Fields, remarks: &Remarks| {
        let (id, parent, rationale, text) = (id.clone(), parent.clone(), rationale.clone(), text.clone());
        let (meaning, project, span) =
            (Meaning::Formula(fusee_requirements::Expr::truth(true)), String::new(), Span::default());
        entry(&Requirement { id, parent, rationale, text, project, span, is_assumption: false, meaning }, remarks)
    };
    let at = |offset: usize, new: String| {
        let gap = if text[..offset].ends_with('\n') || offset == 0 { "" } else { "\n" };
        (offset..offset, format!("{gap}{new}"))
    };
    let (bytes, new) = match change {
        Change::Add { after: None, fields } => at(text.len(), written(fields, &Remarks::default())),
        Change::Add { after: Some(position), fields } => {
            at(extent(text, old(*position)?.span).end, written(fields, &Remarks::default()))
        }
        Change::Set { position, fields } => {
            (extent(text, old(*position)?.span), written(fields, &document.remarks[*position]))
        }
        Change::Remove { position } => (extent(text, old(*position)?.span), String::new()),
        Change::Declare { project, component, name, role, sort } => {
            let siblings = || variables.iter().filter(|one| one.project == *project && one.component == *component);
            let (known, (definition, description, span)) =
                (siblings().find(|one| *one.name == **name), Default::default());
            let (name, project, component) = (name.as_str().into(), project.clone(), component.clone());
            let fresh = Variable { name, project, component, role: None, sort: None, definition, description, span };
            let variable = Variable {
                role: ROLES.into_iter().find(|(word, _)| word == role).and_then(|(_, role)| role),
                sort: SORTS.into_iter().find(|(word, _)| word == sort).map(|(_, sort)| sort),
                ..known.cloned().unwrap_or(fresh)
            };
            let line = declaration(&variable).map_err(|error| error.message)?;
            let first = || requirements.iter().find(|one| one.project == variable.project).ok_or(GONE);
            match (known, siblings().next_back()) {
                (Some(known), _) => (extent(text, known.span), line),
                (None, Some(sibling)) => at(extent(text, sibling.span).end, line),
                // At the end, the heading takes no other component's variables.
                (None, None) => {
                    let heading = format!("project {}\n", word(&first()?.project));
                    let is_elsewhere = text.lines().any(|line| line.starts_with("project"));
                    let heading = if is_elsewhere { &*heading } else { "" };
                    at(text.len(), format!("\n{heading}component {}\n{line}", word(&variable.component)))
                }
            }
        }
    };
    let comments = text[bytes.clone()].lines().map(str::trim).filter(|line| line.starts_with('#') && !new.is_empty());
    let new = comments.map(|line| format!("{line}\n")).collect::<String>() + &new;
    Ok([&text[..bytes.start], &new.replace('\n', line_end(text)), &text[bytes.end..]].concat())
}

fn in_json(whole: &mut Value, change: &Change) -> Result<(), String> {
    let records = requirement_records(whole).ok_or(GONE)?;
    let fill = |record: &mut Value, Fields { id, parent, rationale, text }: &Fields| {
        if record["fulltext"] != **text {
            record.as_object_mut().map(|fields| fields.remove("semantics"));
        }
        for (key, value) in [("reqid", id), ("parent_reqid", parent), ("rationale", rationale), ("fulltext", text)] {
            record[key] = value.as_str().into();
        }
    };
    match change {
        Change::Add { after, fields } => {
            let neighbour = after.and_then(|after| records.get(after)).or(records.last());
            let project = neighbour.and_then(|one| one["project"].as_str()).unwrap_or_default();
            let is_free = |key: &String| records.iter().all(|other| other["_id"] != **key);
            let key = (records.len() + 1..).map(|number| format!("{number}-{project}-{}", fields.id)).find(is_free);
            let mut record = json!({ "_id": key, "project": project, "comments": "", "status": "" });
            fill(&mut record, fields);
            records.insert(after.map_or(records.len(), |after| records.len().min(after + 1)), record);
        }
        Change::Set { position, fields } => fill(records.get_mut(*position).ok_or(GONE)?, fields),
        Change::Remove { position } => {
            records.get(*position).ok_or(GONE)?;
            records.remove(*position);
        }
        Change::Declare { project, component, name, role, sort } => {
            if whole.is_array() {
                *whole = json!({ "requirements": whole.take() });
            }
            if whole["variables"].is_null() {
                whole["variables"] = json!([]);
            }
            let records = whole["variables"].as_array_mut().ok_or("`variables` is no list")?;
            let wanted = [("project", project), ("component_name", component), ("variable_name", name)];
            let is_it = |record: &Value| {
                let has = |(key, value): &(&str, &String)| {
                    record[key].as_str().unwrap_or_default().trim_matches('"') == *value
                };
                record["modeldoc"] != true && wanted.iter().all(has)
            };
            let position = records.iter().position(is_it).unwrap_or_else(|| {
                let key = format!("{project}{component}{name}");
                records.push(json!({ "_id": key, "project": project, "component_name": component, "variable_name": name, "reqs": [] }));
                records.len() - 1
            });
            let role = ROLES.into_iter().find(|(word, _)| word == role).and_then(|(_, role)| role);
            records[position]["idType"] = role.map_or(String::new(), |role| format!("{role:?}")).into();
            // FRET has several types of numbers, of which one stays as long as it is of the right kind.
            let old = records[position]["dataType"].as_str().unwrap_or_default();
            let is_kept = sort == "integer" && old.contains("int") || sort == "real" && old == "single";
            if !is_kept {
                records[position]["dataType"] = if sort == "real" { "double" } else { sort }.into();
            }
        }
    }
    Ok(())
}
