//! Names in Gamma that are as near as they can be to the user's.

use foldhash::{HashMap, HashSet};

use crate::Chart;
use crate::chart::{VertexId, VertexKind, identifier};

const KEYWORDS: &str = "adapter and any array assert async bind boolean branch break capacity cascade case channel \
    choice clock component const constraint cycle decimal deep default discard div else elseif entry enum event \
    execute exists exit extends false for forall fork from h havoc history if imply import in initial inout integer \
    interface internal invariant join lambda merge mod ms natural no not ns of operation or out package persistent \
    port priority procedure provides queue raise range rate rational real record region requires reset return run s \
    set shallow state statechart switch sync then time timeout to transient transition true type us var void when xor";

/// A word that Gamma reads as a name.
pub fn escaped(name: &str) -> String {
    let word = identifier(&name.replace('^', ""));
    if KEYWORDS.split(' ').any(|keyword| keyword == word) { format!("^{word}") } else { word }
}

/// The names of one scope, each with the last number that was put after it.
#[derive(Default)]
pub struct Names(HashMap<String, usize>);

impl Names {
    pub fn fresh(&mut self, wanted: &str) -> String {
        let (wanted, mut name) = (escaped(wanted), escaped(wanted));
        while self.0.contains_key(&name) {
            let number = self.0.entry(wanted.clone()).and_modify(|number| *number += 1).or_default();
            name = escaped(&format!("{wanted}_{number}"));
        }
        self.0.insert(name.clone(), 1);
        name
    }

    /// Those who want this name are numbered from 1.
    fn skip(&mut self, name: &str) {
        self.0.entry(escaped(name)).or_insert(0);
    }

    pub fn reserve(&mut self, name: &str) {
        self.0.entry(escaped(name)).or_insert(1);
    }
}

/// The names of regions and vertices. Together, they tell each vertex from all others.
pub struct Drawn {
    pub regions: Vec<String>,
    pub vertices: Vec<String>,
    /// The shortest reference to each vertex.
    pub references: Vec<String>,
    /// For the regions and nodes that a translation adds.
    pub others: Names,
    count: usize,
}

impl Drawn {
    pub fn of(chart: &Chart) -> Self {
        let (regions, references, others) = Default::default();
        let mut drawn =
            Self { regions, vertices: vec![String::new(); chart.vertices.len()], references, others, count: 0 };
        chart.vertices.iter().for_each(|vertex| drawn.others.reserve(&vertex.name.text));
        (0..chart.regions.len()).for_each(|region| drawn.others.reserve(&chart.region_name(region)));
        let (mut siblings, mut pairs, mut uses) = (HashSet::default(), HashSet::default(), HashMap::default());
        // The first of two namesakes is renamed too, or a property would take it for the one that is meant.
        let (mut homes, states) =
            (HashMap::<_, Vec<_>>::default(), chart.vertices.iter().filter(|one| !one.name.text.is_empty()));
        let key =
            |vertex: &crate::chart::Vertex| (escaped(&chart.region_name(vertex.region)), escaped(&vertex.name.text));
        states
            .filter(|one| matches!(one.kind, VertexKind::State))
            .for_each(|one| homes.entry(key(one)).or_default().push(one.region));
        let homes_of = |vertex: VertexId| homes.get(&key(&chart.vertices[vertex])).into_iter().flatten();
        for (id, region) in chart.regions.iter().enumerate() {
            let mut names = Names::default();
            for &vertex in &region.vertices {
                let wanted = drawn.wanted(chart, vertex);
                if homes_of(vertex).filter(|&&home| home == id).nth(1).is_some() {
                    names.skip(&wanted);
                }
                drawn.vertices[vertex] = names.fresh(&wanted);
                *uses.entry(drawn.vertices[vertex].clone()).or_insert(0) += 1;
            }
            let mut name = escaped(&chart.region_name(id));
            let mut is_new = siblings.insert((region.parent, name.clone()));
            region.vertices.iter().for_each(|&one| is_new &= pairs.insert((name.clone(), drawn.vertices[one].clone())));
            if region.vertices.iter().any(|&one| homes_of(one).any(|&home| home != id)) {
                name = drawn.others.fresh(&format!(
                    "{}_{name}",
                    region.parent.map_or("top", |state| &chart.vertices[state].name.text)
                ));
            } else if !is_new {
                name = drawn.others.fresh(&name);
            }
            drawn.regions.push(name);
        }
        let reference = |(name, vertex): (&String, &crate::chart::Vertex)| match uses[name] {
            1 => name.clone(),
            _ => format!("{}.{name}", drawn.regions[vertex.region]),
        };
        drawn.references = drawn.vertices.iter().zip(&chart.vertices).map(reference).collect();
        drawn
    }

    fn wanted(&mut self, chart: &Chart, vertex: VertexId) -> String {
        let vertex = &chart.vertices[vertex];
        match vertex.kind {
            _ if !vertex.name.text.is_empty() => vertex.name.text.clone(),
            VertexKind::State => self.numbered("State"),
            VertexKind::Final => self.numbered("FinalState"),
            VertexKind::Choice => self.numbered("Choice"),
            VertexKind::Synchronization => self.numbered(if vertex.incoming.len() > 1 { "Join" } else { "Fork" }),
            VertexKind::Exit => self.numbered("Exit"),
            VertexKind::Initial | VertexKind::ShallowHistory | VertexKind::DeepHistory => self.numbered("Entry"),
        }
    }

    pub fn numbered(&mut self, stem: &str) -> String {
        self.count += 1;
        self.others.fresh(&format!("{stem}{}", self.count - 1))
    }
}
