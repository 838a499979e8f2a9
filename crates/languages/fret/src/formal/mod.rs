//! The formulas of requirements in the languages of other tools.

mod logic;
mod lustre;
mod mltl;
mod names;
mod notation;
mod ogma;
mod pctl;
mod smv;
mod streams;

use std::sync::Arc;

use foldhash::HashSet;
use fusee_core::{Diagnostic, Diagnostics};
use fusee_requirements::{Clock, Definitions, Expr, Meaning, Project, Requirement, Sentence, Sort, Sorts, Variable};

pub use self::logic::{with_connectives, with_simple_bounds};
pub use self::lustre::lustre;
pub use self::mltl::{mission_formula, mltl};
pub use self::names::{Names, fret_name};
pub use self::notation::{Notation, Speller};
pub use self::ogma::ogma;
pub use self::pctl::{pctl, probabilistic_formula};
pub use self::smv::smv;

/// Why a requirement is left out.
pub type Reason = String;

/// The requirements of one component that are well formed and agree on their types.
pub struct Component<'a> {
    name: &'a str,
    project: &'a str,
    entries: Vec<Entry<'a>>,
    variables: Vec<&'a Variable>,
    definitions: Definitions,
    sorts: Sorts,
}

#[derive(Clone, Copy)]
pub struct Entry<'a> {
    requirement: &'a Requirement,
    sentence: &'a Sentence,
}

pub struct Export<'a> {
    clock: Clock,
    /// On what a unit of time means.
    note: Option<String>,
    diagnostics: &'a mut Diagnostics,
    left_out: Vec<String>,
    written: usize,
}

/// The declared types of these variables.
pub fn declared<'a>(variables: impl IntoIterator<Item = &'a Variable>) -> Sorts {
    Sorts(variables.into_iter().filter_map(|variable| Some((variable.name.clone(), variable.sort?))).collect())
}

/// Of the variables that a requirement reads, through these definitions too. Fails if it misuses one.
pub fn sorts_of(project: &Project, requirement: &Requirement, definitions: &Definitions) -> Result<Sorts, Diagnostic> {
    let read: HashSet<_> =
        Expr::variables(requirement.expressions(), definitions).into_iter().map(|(name, _)| name).collect();
    let mut sorts = declared(project.variables_of(requirement).filter(|variable| read.contains(&variable.name)));
    sorts.infer(requirement.expressions(), definitions)?;
    Ok(sorts)
}

/// Fails if no requirement can be written.
pub fn export(
    project: &Project,
    clock: Clock,
    diagnostics: &mut Diagnostics,
    write: fn(&mut Export, &[Component]) -> String,
) -> Result<String, Diagnostic> {
    let note = clock.admit(project.requirements.iter().filter_map(Requirement::sentence))?;
    diagnostics.extend(note.iter().map(|note| Diagnostic::warning("units", note)));
    let mut export = Export { clock, note, diagnostics, left_out: Vec::new(), written: 0 };
    let mut components = Vec::new();
    for requirement in &project.requirements {
        if let Err(error) = sort_in(project, requirement, &mut components) {
            export.leave_out(requirement, error);
        }
    }
    let text = write(&mut export, &components);
    if export.written == 0 {
        Err(Diagnostic::error("empty", "no requirement can be written in this format"))
    } else {
        Ok(text)
    }
}

fn sort_in<'a>(
    project: &'a Project,
    requirement: &'a Requirement,
    components: &mut Vec<Component<'a>>,
) -> Result<(), Diagnostic> {
    let sentence = match &requirement.meaning {
        Meaning::Sentence(sentence) => sentence,
        Meaning::Invalid(error) => return Err(error.clone()),
        _ => return Err(Diagnostic::error("unsupported", "it is free-form text")),
    };
    project.definitions_of(requirement)?;
    let is_its = |one: &Component| one.name == sentence.component && one.project == requirement.project;
    let position = components.iter().position(is_its).unwrap_or_else(|| {
        let is_near = |one: &&Variable| one.project == requirement.project && one.component == sentence.component;
        let variables: Vec<_> = project.variables.iter().filter(is_near).collect();
        let definitions =
            variables.iter().filter_map(|one| Some((one.name.clone(), one.definition.clone()?.ok()?))).collect();
        let (name, project, sorts) = (&sentence.component, &requirement.project, declared(variables.iter().copied()));
        components.push(Component { name, project, entries: Vec::new(), variables, definitions, sorts });
        components.len() - 1
    });
    let component = &mut components[position];
    let mut sorts = component.sorts.clone();
    sorts.infer(sentence.expressions(), &component.definitions)?;
    component.sorts = sorts;
    component.entries.push(Entry { requirement, sentence });
    Ok(())
}

impl Export<'_> {
    fn leave_out(&mut self, requirement: &Requirement, why: Diagnostic) {
        let message = format!("`{}` is left out: {}", requirement.id, why.message);
        self.left_out.push(message.clone());
        // At the requirement, since several can rest on one faulty definition.
        let span = why.span.filter(|span| {
            span.file == requirement.span.file && requirement.span.bytes().contains(&span.bytes().start)
        });
        self.diagnostics.push(Diagnostic { message, ..why }.at(span.unwrap_or(requirement.span)).into_warning());
    }

    /// Translates each requirement that can be, and reports the others.
    fn each<'a, T>(
        &mut self,
        entries: &[Entry<'a>],
        mut translate: impl FnMut(Entry<'a>, Clock) -> Result<T, Reason>,
    ) -> Vec<(Entry<'a>, T)> {
        let mut translated = Vec::new();
        for &entry in entries {
            match translate(entry, self.clock) {
                Ok(result) => translated.push((entry, result)),
                Err(reason) => self.leave_out(entry.requirement, Diagnostic::error("unsupported", reason)),
            }
        }
        self.written += translated.len();
        translated
    }

    /// Comments that say what the file holds and lacks.
    fn heading(&self, mark: &str, title: &str) -> String {
        let lines = [title].into_iter().chain(self.note.iter().chain(&self.left_out).map(String::as_str));
        lines.map(|line| comment(mark, line)).collect()
    }
}

impl Component<'_> {
    /// The variables that these requirements read, through definitions too.
    fn reads(&self, entries: &[Entry]) -> Vec<Arc<str>> {
        let roots = entries.iter().flat_map(|entry| entry.sentence.expressions());
        Expr::variables(roots, &self.definitions).into_iter().map(|(name, _)| name).collect()
    }

    fn names(&self) -> Names {
        Names::of(self.reads(&self.entries).iter().map(|name| &**name))
    }

    /// As Lustre and Ogma write it.
    fn type_of(&self, name: &str) -> &'static str {
        type_name(self.sorts.0.get(name).copied())
    }
}

fn type_name(sort: Option<Sort>) -> &'static str {
    ["bool", "int", "real"][sort.unwrap_or(Sort::Real) as usize]
}

impl Entry<'_> {
    fn certain(&self) -> Result<&Sentence, Reason> {
        let reason = "it is probabilistic, which only `export pctl` can say";
        if self.sentence.probability.is_some() { Err(reason.into()) } else { Ok(self.sentence) }
    }

    /// Of an infinite run.
    fn future(&self, clock: Clock) -> Result<Expr, Reason> {
        let formula = self.certain()?.future(clock, false).map_err(|error| error.message)?;
        if formula.as_truth() == Some(true) { Err("it asks nothing of an infinite run".into()) } else { Ok(formula) }
    }

    fn past(&self, clock: Clock) -> Result<Expr, Reason> {
        let formula = self.certain()?.past(clock).map_err(|error| error.message)?.formula();
        if formula.looks_ahead() { Err("it has a predicate that looks ahead".into()) } else { Ok(formula) }
    }

    fn comment(&self, mark: &str) -> String {
        comment(mark, &format!("{}: {}", self.requirement.id, self.requirement.text))
    }
}

/// Some tools end a comment that is very long, or read on after a control character.
const LONGEST_COMMENT: usize = 2000;

fn one_line(text: &str) -> String {
    let words = text.split(|letter: char| letter.is_whitespace() || letter.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// One line, which does not end a block comment around it.
fn comment(mark: &str, text: &str) -> String {
    let line = one_line(text).replace("*)", "* )").replace("(*", "( *");
    let shown = &line[..line.floor_char_boundary(LONGEST_COMMENT)];
    format!("{mark} {shown}{}\n", if shown.len() < line.len() { "..." } else { "" })
}
