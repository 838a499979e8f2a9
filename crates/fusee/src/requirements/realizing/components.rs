//! Sorts requirements by their component.

use fusee_core::Diagnostic;
use fusee_requirements::{Meaning, Project, Requirement};

#[derive(Default)]
pub struct Component<'a> {
    /// Counted from 1, in the order of the file.
    pub index: usize,
    pub name: &'a str,
    pub project: &'a str,
    /// With the project, if another has a component of that name.
    pub title: String,
    /// Invalid ones too, if they may be about it.
    pub requirements: Vec<&'a Requirement>,
    /// What each of those is called. No two are called the same.
    pub ids: Vec<String>,
    /// The ids of the free-form requirements that may be about it.
    pub informal: Vec<String>,
}

impl Component<'_> {
    pub fn ids_of(&self, positions: impl IntoIterator<Item = usize>) -> Vec<String> {
        positions.into_iter().map(|position| self.ids[position].clone()).collect()
    }
}

/// All components, or those of a name.
pub fn selected<'a>(project: &'a Project, name: Option<&str>) -> Result<Vec<Component<'a>>, Diagnostic> {
    let mut components = components(project);
    if components.is_empty() {
        let invalid = project.requirements.iter().find_map(|requirement| match &requirement.meaning {
            Meaning::Invalid(fault) if !is_informal(requirement) => Some(fault.clone()),
            _ => None,
        });
        return Err(invalid.unwrap_or(Diagnostic::error("no-property", "there is no sentence of FRETish to check")));
    }
    let Some(name) = name else { return Ok(components) };
    let titles = components.iter().map(|component| component.title.as_str()).collect::<Vec<_>>().join(", ");
    components.retain(|component| component.name == name || component.title == name);
    if components.is_empty() {
        let missing = Diagnostic::error("usage", format!("there is no component `{name}`"));
        return Err(missing.hint(format!("the components are {titles}")));
    }
    Ok(components)
}

fn components(project: &Project) -> Vec<Component<'_>> {
    let valid: Vec<(&str, &str)> =
        project.requirements.iter().filter_map(|one| Some((&*one.project, &*one.sentence()?.component))).collect();
    let (mut keys, mut subjects) = (Vec::new(), Vec::new());
    for requirement in &project.requirements {
        subjects.push(subjects_of(requirement, &valid));
        for key in subjects.last().into_iter().flatten().map(|&name| (&*requirement.project, name)) {
            keys.extend((!keys.contains(&key)).then_some(key));
        }
    }
    let component = |(index, &(owner, name)): (usize, &(_, _))| {
        let is_shared = keys.iter().any(|&(other_owner, other)| other == name && other_owner != owner);
        let title = if is_shared { format!("{name} ({owner})") } else { String::from(name) };
        let is_member = |&position: &usize| {
            project.requirements[position].project == owner
                && (subjects[position].is_empty() || subjects[position].contains(&name))
        };
        let members: Vec<usize> = (0..subjects.len()).filter(is_member).collect();
        let mut component = Component { index, name, project: owner, title, ..Component::default() };
        for &position in &members {
            let requirement = &project.requirements[position];
            let namesakes = members.iter().filter(|&&other| project.requirements[other].id == requirement.id).count();
            let is_clear = namesakes == 1 && !requirement.id.is_empty();
            let id = if is_clear { requirement.id.clone() } else { format!("{}#{}", requirement.id, position + 1) };
            if is_informal(requirement) {
                component.informal.push(id);
            } else {
                component.requirements.push(requirement);
                component.ids.push(id);
            }
        }
        component
    };
    (1..).zip(&keys).map(component).collect()
}

fn is_informal(requirement: &Requirement) -> bool {
    matches!(requirement.meaning, Meaning::FreeForm) || requirement.text.trim().is_empty()
}

/// The components that a requirement may be about. If none is given, it may be any of its project.
fn subjects_of<'a>(requirement: &'a Requirement, valid: &[(&str, &str)]) -> Vec<&'a str> {
    if let Some(sentence) = requirement.sentence() {
        return vec![&sentence.component];
    }
    let is_gap = |letter: char| !letter.is_alphanumeric() && !"_.%".contains(letter);
    let mut words = Vec::new();
    for (position, part) in requirement.text.split('"').enumerate() {
        match position % 2 == 1 && !is_informal(requirement) {
            true => words.push(part),
            false => words.extend(part.split(is_gap).map(|word| word.trim_end_matches('.'))),
        }
    }
    words.retain(|word| !word.is_empty());
    let named: Vec<&str> =
        words.iter().copied().filter(|&word| valid.contains(&(&requirement.project, word))).collect();
    let before_shall = words.windows(2).find(|pair| pair[1].eq_ignore_ascii_case("shall")).map(|pair| pair[0]);
    match before_shall {
        Some(name) if named.contains(&name) => vec![name],
        Some(name) if named.is_empty() && !is_informal(requirement) => vec![name],
        _ => named,
    }
}
