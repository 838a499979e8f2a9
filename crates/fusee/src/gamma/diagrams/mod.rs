//! What the diagrams of statecharts and composites show, as plain data. Arranging it is left to the viewer.

mod chart;
mod places;
mod wiring;
mod yakindu;

use std::path::Path;
use std::sync::OnceLock;

use fusee_core::{Diagnostic, Diagnostics, Files, Located, Sources, on_threads};
use fusee_machine::model::{Adapter, Body, ComponentId, Composition, Library};
use serde::Serialize;

pub use self::chart::{Activity, Bounds, Chart, Node, NodeKind, Region, Route, Transition};
use self::places::Places;
pub use self::places::{Naming, Place};
pub use self::wiring::{End, Link, Part, PartKind, Port, Wiring};

const MOST_INSTANCES: usize = 200;

#[derive(Debug, Default, Serialize)]
pub struct Diagrams {
    /// Those of the file and of its imports.
    pub components: Vec<Diagram>,
    /// Those of the file itself, in text order.
    pub declared: Vec<usize>,
    /// The statecharts in the outermost component.
    pub instances: Vec<Instance>,
    /// Whether there are too many of those to list them all.
    pub is_cut: bool,
}

#[derive(Debug, Serialize)]
pub struct Diagram {
    pub name: String,
    /// The keyword that declares it.
    pub kind: &'static str,
    pub place: Place,
    #[serde(flatten)]
    pub content: Content,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Content {
    Chart(Chart),
    Wiring(Wiring),
}

#[derive(Debug, Serialize)]
pub struct Instance {
    /// How the names of its columns in a trace begin. It is empty for the outermost component itself.
    pub path: String,
    pub component: usize,
}

/// Of a `.gcd` file or a Yakindu chart, or else its first error. A chart has a diagram even if it cannot be run.
pub fn of(
    path: &Path,
    settings: &[(String, String)],
    files: &dyn Files,
    naming: Naming,
) -> Result<Diagrams, Box<Located>> {
    let outcome = OnceLock::new();
    // Deeply nested models need a deep stack.
    on_threads([()], |()| {
        outcome.get_or_init(|| {
            let (mut sources, mut diagnostics) = (Sources::default(), Diagnostics::default());
            draw(path, settings, files, naming, &mut sources, &mut diagnostics).ok_or_else(|| {
                let error = diagnostics.into_sorted().into_iter().find(Diagnostic::is_error);
                sources.locate(error.unwrap_or_else(|| Diagnostic::error("usage", "there is nothing to draw"))).into()
            })
        });
    });
    outcome.into_inner().expect("the thread has ended")
}

fn draw(
    path: &Path,
    settings: &[(String, String)],
    files: &dyn Files,
    naming: Naming,
    sources: &mut Sources,
    diagnostics: &mut Diagnostics,
) -> Option<Diagrams> {
    let Some(model) = fusee_gamma::open(files, sources, path, settings, diagnostics) else {
        let drawn =
            fusee_gamma::is_chart(path).then(|| fusee_gamma::read_chart(files, sources, path, diagnostics))??;
        let places = Places::new(sources, naming);
        let (place, content) = (places.of(drawn.name.span), Content::Chart(yakindu::draw(&drawn, None, &places)));
        let diagram = Diagram { name: drawn.name.text, kind: "statechart", place, content };
        return Some(Diagrams { components: vec![diagram], declared: vec![0], ..Diagrams::default() });
    };
    let (library, mut drawings) = (&model.library, Vec::new());
    for component in &library.components {
        let file = Path::new(sources.name(component.name.span.file)).to_path_buf();
        let is_drawn = fusee_gamma::is_chart(&file);
        drawings.push(is_drawn.then(|| fusee_gamma::read_chart(files, sources, &file, diagnostics)).flatten());
    }
    let places = Places::new(sources, naming);
    let diagram = |(id, drawn): (ComponentId, &Option<fusee_yakindu::Chart>)| {
        let component = &library.components[id];
        let content = match (&component.body, drawn) {
            (Body::Statechart(chart), Some(drawn)) => Content::Chart(yakindu::draw(drawn, Some(chart), &places)),
            (Body::Statechart(chart), None) => Content::Chart(chart::draw(library, component, chart, &places)),
            (Body::Composite(body), _) => Content::Wiring(wiring::composite(library, component, body, &places)),
            (Body::Adapter(body), _) => Content::Wiring(wiring::adapter(library, component, body, &places)),
        };
        let (name, place) = (component.name.text.clone(), places.of(component.name.span));
        Diagram { name, kind: keyword(&component.body), place, content }
    };
    let mut diagrams = Diagrams {
        components: drawings.iter().enumerate().map(diagram).collect(),
        declared: model.declared.iter().map(|&id| as_written(library, id)).collect(),
        ..Diagrams::default()
    };
    model.top.into_iter().for_each(|top| diagrams.list_instances(library, top, String::new()));
    Some(diagrams)
}

impl Diagrams {
    fn list_instances(&mut self, library: &Library, id: ComponentId, path: String) {
        let component = as_written(library, id);
        self.is_cut = self.instances.len() == MOST_INSTANCES;
        if self.is_cut {
            return;
        }
        for inner in library.components[component].instances() {
            let dot = if path.is_empty() { "" } else { "." };
            self.list_instances(library, inner.component, format!("{path}{dot}{}", inner.name.text));
        }
        if let Body::Statechart(_) = library.components[component].body {
            self.instances.push(Instance { path, component });
        }
    }
}

/// An asynchronous statechart lies in an adapter that the designer never wrote.
fn as_written(library: &Library, id: ComponentId) -> ComponentId {
    match &library.components[id].body {
        Body::Adapter(Adapter { is_implicit: true, wrapped, .. }) => wrapped.component,
        _ => id,
    }
}

fn keyword(body: &Body) -> &'static str {
    match body {
        Body::Statechart(_) => "statechart",
        Body::Adapter(_) => "adapter",
        Body::Composite(composite) => match composite.composition {
            Composition::Sync => "sync",
            Composition::Cascade => "cascade",
            Composition::Async => "async",
            Composition::ScheduledAsync => "scheduled-async",
        },
    }
}
