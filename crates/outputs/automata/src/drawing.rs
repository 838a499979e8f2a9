//! Templates with their coordinates, and UPPAAL's XML.

use crate::queries::Query;

const HEAD: &str = "<?xml version=\"1.0\" encoding=\"utf-8\"?>
<!DOCTYPE nta PUBLIC '-//Uppaal Team//DTD Flat System 1.1//EN' \
'http://www.it.uu.se/research/group/darts/uppaal/flat-1_2.dtd'>";

const FAINT: &str = " color=\"#c8c8c8\"";

/// The height of a line of text.
const LINE: i32 = 17;

pub type Point = (i32, i32);

#[derive(Default)]
pub struct Template {
    pub name: String,
    pub declarations: String,
    pub locations: Vec<Location>,
    pub initial: usize,
    pub edges: Vec<Edge>,
}

pub struct Location {
    pub name: String,
    pub at: Point,
    pub pace: Pace,
}

pub enum Pace {
    /// For as long as these invariants hold.
    Waiting(Vec<String>),
    Urgent,
    Committed,
}

pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub nails: Vec<Point>,
    /// The lower left corner of its labels. The comments hang below it.
    pub labels_end: Point,
    pub labels: Labels,
}

#[derive(Clone, Default)]
pub struct Labels {
    pub selects: Vec<String>,
    pub guards: Vec<String>,
    pub synchronisation: Option<&'static str>,
    pub updates: Vec<String>,
    pub comments: Vec<String>,
    /// Whether the edge is no part of the design.
    pub is_faint: bool,
}

impl Labels {
    pub fn when(guards: impl IntoIterator<Item = String>) -> Self {
        Self { guards: guards.into_iter().collect(), ..Self::default() }
    }

    pub fn then(mut self, update: impl Into<String>) -> Self {
        self.updates.push(update.into());
        self
    }
}

pub fn document(declarations: &str, templates: &[Template], queries: &[Query]) -> String {
    let mut lines = vec![
        HEAD.into(),
        "<nta>".into(),
        format!("\t<declaration>{}</declaration>", fusee_core::xml_text(declarations)),
    ];
    let mut first_id = 0;
    for template in templates {
        lines.extend(template.lines(first_id));
        first_id += template.locations.len();
    }
    let names: Vec<_> = templates.iter().map(|template| template.name.as_str()).collect();
    lines.extend([format!("\t<system>system {};</system>", names.join(",\n    ")), "\t<queries>".into()]);
    for Query { formula, comment } in queries {
        let (formula, comment) = (fusee_core::xml_text(formula), fusee_core::xml_text(comment));
        lines.push(format!("\t\t<query><formula>{formula}</formula><comment>{comment}</comment></query>"));
    }
    lines.join("\n") + "\n\t</queries>\n</nta>\n"
}

impl Template {
    fn lines(&self, first_id: usize) -> Vec<String> {
        let id = |location: usize| format!("id{}", first_id + location);
        let mut lines = vec!["\t<template>".into(), format!("\t\t<name>{}</name>", self.name)];
        lines.push(format!("\t\t<declaration>{}</declaration>", fusee_core::xml_text(&self.declarations)));
        for (index, Location { name, at: (x, y), pace }) in self.locations.iter().enumerate() {
            let pace = match pace {
                Pace::Waiting(invariants) if invariants.is_empty() => String::new(),
                Pace::Waiting(invariants) => label("invariant", (x + 2 * LINE, y - LINE), &invariants.join(" && ")),
                Pace::Urgent => "<urgent/>".into(),
                Pace::Committed => "<committed/>".into(),
            };
            let name = format!("<name x=\"{}\" y=\"{}\">{name}</name>", x - 4 * name.len() as i32, y - 2 * LINE);
            lines.push(format!("\t\t<location id=\"{}\" x=\"{x}\" y=\"{y}\">{name}{pace}</location>", id(index)));
        }
        lines.push(format!("\t\t<init ref=\"{}\"/>", id(self.initial)));
        for edge in &self.edges {
            let (colour, from, to) = (if edge.labels.is_faint { FAINT } else { "" }, id(edge.from), id(edge.to));
            lines.push(format!("\t\t<transition{colour}><source ref=\"{from}\"/><target ref=\"{to}\"/>"));
            let nails = edge.nails.iter().map(|(x, y)| format!("<nail x=\"{x}\" y=\"{y}\"/>"));
            lines.extend(edge.labels().into_iter().chain(nails).map(|line| format!("\t\t\t{line}")));
            lines.push("\t\t</transition>".into());
        }
        lines.push("\t</template>".into());
        lines
    }
}

impl Edge {
    fn labels(&self) -> Vec<String> {
        let (Labels { selects, guards, synchronisation, updates, comments, .. }, (x, y)) =
            (&self.labels, self.labels_end);
        let mut shown = vec![
            ("select", selects.join(", ")),
            ("guard", guards.join(" && ")),
            ("synchronisation", synchronisation.unwrap_or_default().into()),
            ("assignment", updates.join(", ")),
        ];
        shown.retain(|(_, text)| !text.is_empty());
        let heights = (-(shown.len() as i32)..).map(|line| y + line * LINE);
        shown.extend((!comments.is_empty()).then(|| ("comments", comments.join("\n"))));
        shown.iter().zip(heights).map(|((kind, text), y)| label(kind, (x, y), text)).collect()
    }
}

fn label(kind: &str, (x, y): Point, text: &str) -> String {
    format!("<label kind=\"{kind}\" x=\"{x}\" y=\"{y}\">{}</label>", fusee_core::xml_text(text))
}
