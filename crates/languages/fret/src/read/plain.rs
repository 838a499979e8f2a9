//! `.fretish` files. An entry starts in the first column, and indented lines continue it or give its attributes.

use std::ops::Range;

use foldhash::HashSet;
use fusee_core::{Diagnostic, Diagnostics, FileId, Sources, Span};
use fusee_requirements::{Meaning, Project, Requirement, Variable};
use fusee_syntax::Fragment;

use crate::parse::{self, ROLES};
use crate::{Document, Remarks};

const OF_REQUIREMENTS: [&str; 4] = ["parent", "rationale", "comments", "status"];
const OF_VARIABLES: [&str; 1] = ["description"];

/// The name of the attribute that an indented line starts, and the rest of the line.
pub fn attribute(line: &str) -> Option<(&str, &str)> {
    line.split_once(':').filter(|(name, _)| OF_REQUIREMENTS.contains(name) || OF_VARIABLES.contains(name))
}

/// Indented by mistake, such a line would vanish into an attribute.
pub fn is_requirement(line: &str) -> bool {
    line.split_once(':').is_some_and(|(_, rest)| !crate::fields(rest).is_empty())
}

/// A value that is one string of JSON is read as such, so that any text can be written.
pub fn unquoted(value: &str) -> String {
    serde_json::from_str(value).unwrap_or_else(|_| value.into())
}

/// Its lines have no blanks at their ends.
struct Entry<'a> {
    lines: Vec<&'a str>,
    /// Each with its name.
    attributes: Vec<(&'a str, Vec<&'a str>)>,
}

struct Reader<'a> {
    text: &'a str,
    file: FileId,
    project: String,
    component: Option<String>,
    declared: HashSet<(String, String, String)>,
    document: Document,
}

pub fn plain(sources: &Sources, file: FileId, diagnostics: &mut Diagnostics) -> Document {
    let (project, component, declared, document) = Default::default();
    let mut reader = Reader { text: sources.text(file), file, project, component, declared, document };
    for entry in reader.entries(diagnostics) {
        diagnostics.extend(reader.read(&entry).err());
    }
    diagnostics.extend(strays(&reader.document.project));
    reader.document
}

/// If the name of a component is misspelt, its sentences would silently lose their definitions.
fn strays(project: &Project) -> Vec<Diagnostic> {
    let mut known: HashSet<_> =
        project.requirements.iter().filter_map(|one| Some((&one.project, &one.sentence()?.component))).collect();
    if project.requirements.iter().any(|one| matches!(one.meaning, Meaning::Invalid(_))) {
        return Vec::new();
    }
    let strays = project.variables.iter().filter(|variable| known.insert((&variable.project, &variable.component)));
    let warning = |Variable { component, span, .. }: &Variable| {
        Diagnostic::warning("unused", format!("no sentence is about `{component}`, so its variables are not used"))
            .at(*span)
    };
    strays.map(warning).collect()
}

impl<'a> Reader<'a> {
    /// `part` is a slice of the file's text.
    fn bytes(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        start..start + part.len()
    }

    fn error(&self, part: &str, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error("syntax", message).at(Span::new(self.file, self.bytes(part)))
    }

    fn entries(&self, diagnostics: &mut Diagnostics) -> Vec<Entry<'a>> {
        let mut entries: Vec<Entry> = Vec::new();
        for whole in self.text.split(['\r', '\n']) {
            let line = whole.trim();
            match (entries.last_mut(), attribute(line)) {
                _ if line.is_empty() || line.starts_with('#') => {}
                _ if !whole.starts_with(char::is_whitespace) => {
                    entries.push(Entry { lines: vec![line], attributes: Vec::new() })
                }
                (None, _) => diagnostics.push(self.error(line, "this line is indented, but continues nothing")),
                (Some(entry), Some((name, value))) => entry.attributes.push((name, vec![value.trim()])),
                (Some(_), None) if is_requirement(line) => {
                    diagnostics.push(self.error(line, "a requirement starts in the first column"))
                }
                (Some(entry), None) => {
                    entry.attributes.last_mut().map_or(&mut entry.lines, |(_, lines)| lines).push(line)
                }
            }
        }
        entries
    }

    fn joined(&self, lines: &[&str]) -> Fragment {
        let lines = &lines[usize::from(lines.len() > 1 && lines[0].is_empty())..];
        let bytes = self.bytes(lines[0]).start..self.bytes(lines[lines.len() - 1]).end;
        let (mut fragment, mut offset) = (Fragment::new(lines.join("\n"), Span::new(self.file, bytes)), 0);
        for line in lines {
            fragment.anchor(offset, self.bytes(line).start);
            offset += line.len() + 1;
        }
        fragment
    }

    fn attributes<const N: usize>(&self, entry: &Entry, names: [&str; N]) -> Result<[String; N], Diagnostic> {
        let mut values = [const { None }; N];
        for (name, lines) in &entry.attributes {
            let position = names.iter().position(|other| other == name);
            let position = position.ok_or_else(|| self.error(name, format!("this entry cannot have `{name}`")))?;
            if values[position].replace(unquoted(self.joined(lines).text())).is_some() {
                return Err(self.error(name, format!("this entry has `{name}` twice")));
            }
        }
        Ok(values.map(Option::unwrap_or_default))
    }

    fn read(&mut self, entry: &Entry) -> Result<(), Diagnostic> {
        let line = entry.lines[0];
        let mut strings = serde_json::Deserializer::from_str(line).into_iter::<String>();
        let (head, rest) = line.split_at(match strings.next() {
            Some(Ok(_)) => strings.byte_offset(),
            _ => line.find(|letter: char| letter == ':' || letter.is_whitespace()).unwrap_or(line.len()),
        });
        match (head, rest.trim_start().strip_prefix(':')) {
            (_, Some(sentence)) => self.requirement(&unquoted(head), sentence.trim_start(), entry),
            ("project" | "component", None) => self.heading(head, unquoted(rest.trim_start()), entry),
            _ if ROLES.iter().any(|&(word, _)| word == head) => self.variable(entry),
            _ => Err(self
                .error(head, "expected `ID: sentence`, a `component`, a `project` or a variable")
                .hint("a variable starts with input, output, internal, mode or function")
                .hint("indent a line that continues the one before, and put an id with blanks in quotes")),
        }
    }

    fn heading(&mut self, word: &str, name: String, entry: &Entry) -> Result<(), Diagnostic> {
        if word == "project" {
            (self.project, self.component) = (name, None);
        } else {
            self.component = Some(name);
        }
        let [] = self.attributes(entry, [])?;
        let continued = |line: &&str| self.error(line, format!("what follows a `{word}` is not indented"));
        entry.lines.get(1).map(continued).map_or(Ok(()), Err)
    }

    fn requirement(&mut self, id: &str, start: &str, entry: &Entry) -> Result<(), Diagnostic> {
        let text = self.joined(&[&[start], &entry.lines[1..]].concat());
        let [parent, rationale, comments, status] = self.attributes(entry, OF_REQUIREMENTS)?;
        let (requirement, project) = (super::requirement(id, &text, parse::meaning(&text)), self.project.clone());
        self.document.project.requirements.push(Requirement { parent, project, rationale, ..requirement });
        self.document.remarks.push(Remarks { comments, status });
        Ok(())
    }

    fn variable(&mut self, entry: &Entry) -> Result<(), Diagnostic> {
        let variable = parse::declaration(&self.joined(&entry.lines))?;
        let [description] = self.attributes(entry, OF_VARIABLES)?;
        let refused =
            |code, problem| Diagnostic::error(code, format!("`{}` {problem}", variable.name)).at(variable.span);
        let Some(component) = self.component.clone() else {
            return Err(refused("syntax", "belongs to no component").hint("write `component NAME` above it"));
        };
        if !self.declared.insert((self.project.clone(), component.clone(), variable.name.to_string())) {
            return Err(refused("duplicate", "is declared twice"));
        }
        let project = self.project.clone();
        self.document.project.variables.push(Variable { project, component, description, ..variable });
        Ok(())
    }
}
