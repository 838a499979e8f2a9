//! The XML format.

use fusee_core::{Diagnostic, FileId, Verdict};
use fusee_syntax::{Fragment, Parsed, suggest};
use fusee_timed::Urgency;

use super::markup::Element;
use crate::parser::{Globals, Parser, Reading};
use crate::tree::{Automaton, Edge, Item, Labels, Location, Name};
use crate::{QueryText, lexer};

const LOCATION_LABELS: &[&str] = &["invariant", "exponentialrate"];
const EDGE_LABELS: &[&str] = &["select", "guard", "synchronisation", "assignment", "probability"];
pub const REMARKS: &[&str] = &["comments", "testcode", "testcodeEnter", "testcodeExit"];

pub fn root<'a>(tree: &'a roxmltree::Document<'a>, file: FileId) -> Result<Element<'a>, Diagnostic> {
    let root = Element { node: tree.root_element(), file };
    match root.tag() {
        "nta" => Ok(root),
        other => {
            let message = format!("expected an UPPAAL model, which starts with `<nta>`, found `<{other}>`");
            Err(Diagnostic::error("xml", message).at(root.span()))
        }
    }
}

pub fn read(root: Element, reading: &mut Reading) -> (Globals, Vec<QueryText>) {
    let mut reader = Reader { reading, globals: Globals::default() };
    root.children("declaration").for_each(|element| reader.globals(element));
    for element in root.children("template") {
        let template = reader.template(element);
        reader.globals.items.extend(template.map(Item::Template));
    }
    reader.globals.items.extend(root.children("lsc").filter_map(|chart| chart.child("name")?.word()).map(Item::Chart));
    root.children("instantiation").chain(root.children("system")).for_each(|element| reader.globals(element));
    let mut queries = Vec::new();
    for list in root.children("queries") {
        let [alpha, epsilon] = reader.accuracy(list);
        for element in list.children("query") {
            let [own_alpha, own_epsilon] = reader.accuracy(element);
            queries.push(QueryText { alpha: own_alpha.or(alpha), epsilon: own_epsilon.or(epsilon), ..query(element) });
        }
    }
    (reader.globals, queries)
}

fn query(element: Element) -> QueryText {
    let formula = element.child("formula").map_or_else(|| Fragment::new("", element.span()), Element::text);
    let mut query = QueryText::new(formula);
    query.comment = element.child("comment").map(Element::text);
    query.expected = match element.child("expect").and_then(|expect| expect.node.attribute("outcome")) {
        Some("success") => Some(Verdict::Holds),
        Some("failure") => Some(Verdict::Fails),
        _ => query.comment.as_ref().and_then(|comment| fusee_core::expectation(comment.text())),
    };
    query
}

fn is_blank(fragment: &Fragment) -> bool {
    lexer::tokens(fragment).is_empty()
}

struct Reader<'a> {
    reading: &'a mut Reading,
    globals: Globals,
}

impl Reader<'_> {
    fn globals(&mut self, element: Element) {
        self.reading.parse(&element.text(), |parser| parser.globals(&mut self.globals));
    }

    /// The stored options that change what a statistical answer says.
    fn accuracy(&mut self, owner: Element) -> [Option<f64>; 2] {
        ["--alpha", "--epsilon"].map(|key| {
            let option = owner.children("option").find(|option| option.node.attribute("key") == Some(key))?;
            let value = option.node.attribute("value").and_then(|value| value.trim().parse().ok());
            let value = value.filter(|value| (1e-9..1.0).contains(value));
            let warning =
                || Diagnostic::warning("option", format!("this is ignored, since {key} lies from 1e-9 to below 1"));
            self.reading.diagnostics.extend(value.is_none().then(|| warning().at(option.span())));
            value
        })
    }

    fn complain(&mut self, element: Element, message: String) {
        self.reading.diagnostics.push(Diagnostic::error("xml", message).at(element.span()));
    }

    fn required<T>(&mut self, element: Element, what: &str, part: Option<T>) -> Option<T> {
        if part.is_none() {
            self.complain(element, format!("expected {what} in this `<{}>`", element.tag()));
        }
        part
    }

    /// The child of this kind. Reading one of two would be a guess.
    fn only<'e>(&mut self, element: Element<'e>, tag: &'static str) -> Option<Element<'e>> {
        if let Some(second) = element.children(tag).nth(1) {
            self.complain(second, format!("this `<{}>` already has a `<{tag}>`", element.tag()));
        }
        element.child(tag)
    }

    fn reference(&mut self, element: Element, tag: &'static str) -> Option<Name> {
        let key = self.only(element, tag).and_then(|child| child.attribute("ref"));
        self.required(element, &format!("`<{tag} ref=\"...\"/>`"), key)
    }

    fn id(&mut self, element: Element) -> Option<Name> {
        self.required(element, "an `id` attribute", element.attribute("id"))
    }

    fn template(&mut self, element: Element) -> Option<Automaton> {
        let name = self.required(element, "a `<name>`", element.child("name").and_then(Element::word))?;
        let mut automaton = Automaton::new(name, Vec::new());
        if let Some(text) = self.only(element, "parameter").map(Element::text).filter(|text| !is_blank(text)) {
            let parameters = self.reading.parse(&text, |parser| parser.template_parameters());
            automaton.damaged = parameters.is_none();
            automaton.parameters = parameters.unwrap_or_default();
        }
        for declarations in element.children("declaration") {
            let declarations = self.reading.parse(&declarations.text(), |parser| parser.declarations());
            automaton.declarations.extend(declarations.into_iter().flatten());
        }
        for location in element.children("location") {
            automaton.damaged |= self.location(location, &mut automaton).is_none();
        }
        automaton.branchpoints = element.children("branchpoint").filter_map(|point| self.id(point)).collect();
        automaton.initial = self.only(element, "init").and_then(|init| init.attribute("ref"));
        automaton.edges = element.children("transition").filter_map(|edge| self.edge(edge)).collect();
        Some(automaton)
    }

    fn location(&mut self, element: Element, automaton: &mut Automaton) -> Option<()> {
        let key = self.id(element)?;
        self.check_label_kinds(element, LOCATION_LABELS);
        for (tag, urgency) in [("urgent", Urgency::Urgent), ("committed", Urgency::Committed)] {
            automaton.urgencies.extend(element.child(tag).map(|_| (key.clone(), urgency)));
        }
        automaton.locations.push(Location {
            key,
            name: element.child("name").and_then(Element::word),
            invariant: self.label(element, "invariant", |parser| parser.condition()),
            exit_rate: self.label(element, "exponentialrate", |parser| parser.exit_rate()),
        });
        Some(())
    }

    fn edge(&mut self, element: Element) -> Option<Edge> {
        self.check_label_kinds(element, EDGE_LABELS);
        let labels = Labels {
            selects: self.label(element, "select", |parser| parser.selects()).unwrap_or_default(),
            guard: self.label(element, "guard", |parser| parser.condition()),
            sync: self.label(element, "synchronisation", |parser| parser.sync()),
            update: self.label(element, "assignment", |parser| parser.update()),
            weight: self.label(element, "probability", |parser| parser.term()),
        };
        let (source, target) = (self.reference(element, "source"), self.reference(element, "target"));
        Some(Edge { source: source?, target: target?, labels, span: element.span() })
    }

    fn label<T>(&mut self, owner: Element, kind: &str, rule: fn(&mut Parser) -> Parsed<T>) -> Option<T> {
        let mut found = None;
        for label in owner.children("label").filter(|label| label.node.attribute("kind") == Some(kind)) {
            if let Some(tree) = self.reading.parse(&label.text(), rule)
                && found.replace(tree).is_some()
            {
                self.complain(label, format!("this `<{}>` already has a label of the kind `{kind}`", owner.tag()));
            }
        }
        found
    }

    /// UPPAAL drops labels of other kinds without a word, which hides a misspelling.
    fn check_label_kinds(&mut self, owner: Element, known: &[&str]) {
        for label in owner.children("label") {
            let kind = label.node.attribute("kind").unwrap_or_default();
            if !known.contains(&kind) && !REMARKS.contains(&kind) && !is_blank(&label.text()) {
                let message = format!("a `<{}>` has no label of the kind `{kind}`, so this is ignored", owner.tag());
                let warning = Diagnostic::warning("label", message).at(label.span());
                self.reading.diagnostics.push(suggest(warning, kind, known.iter().copied()));
            }
        }
    }
}
