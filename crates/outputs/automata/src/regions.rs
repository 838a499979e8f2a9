//! One template for each region, which follows the region's variable and so shows the design.
//!
//! A cycle may change a region in a way that no single transition does. Then the template goes through `Inactive`,
//! which is why the environment calls twice.

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::TAU;

use fusee_core::Span;
use fusee_machine::model::{ComponentId, NodeId, RegionId, Statechart};
use fusee_machine::procedural::Role;

use crate::caption::caption;
use crate::drawing::{Edge, Labels, Location, Pace, Point, Template};
use crate::environment::STABLE;
use crate::names::Scope;
use crate::printer::Printer;
use crate::queries::Query;

/// The length of the circle for each of its states.
const SPACING: f64 = 520.0;
const LEAST_RADIUS: f64 = 340.0;
/// How far an edge bends from the straight line, which leaves room for the one that comes back.
const BEND: f64 = 45.0;
const LOOP: f64 = 90.0;

impl Printer<'_> {
    /// With a query for each state.
    pub fn region_templates(&mut self, quote: &dyn Fn(Span) -> String) -> (Vec<Template>, Vec<Query>) {
        let (mut templates, mut queries) = (Vec::new(), Vec::new());
        let fields = self.fields_with(|role| matches!(role, Role::Region(_)));
        let variables: Vec<_> = fields.iter().map(|&(instance, field)| self.field(instance, field)).collect();
        let names: Vec<_> = variables.iter().map(|variable| self.names.global(variable)).collect();
        for (((instance, field), variable), name) in fields.into_iter().zip(variables).zip(names) {
            let (declared, class) = (&self.class(instance).fields[field], self.layout(instance).component);
            let (Role::Region(region), Some(chart)) = (&declared.role, self.chart(class)) else { continue };
            let template = Template { name, ..self.region_template(class, *region, &variable, quote) };
            for (&state, location) in self.states(class, *region).iter().zip(&template.locations) {
                let state = format!("{}.{}", chart.regions[*region].name.text, chart.nodes[state].name.text);
                queries.push(Query {
                    formula: format!("E<> {STABLE} && {}.{}", template.name, location.name),
                    comment: format!("might eventually {}", self.layout(instance).name(&state)),
                });
            }
            templates.push(template);
        }
        (templates, queries)
    }

    fn region_template(
        &mut self,
        class: ComponentId,
        region: RegionId,
        variable: &str,
        quote: &dyn Fn(Span) -> String,
    ) -> Template {
        let (chart, states) = (self.chart(class).expect("it has regions"), &self.states(class, region));
        let (mut template, mut scope) = (Template { initial: states.len(), ..Template::default() }, Scope::default());
        let radius = (SPACING * states.len() as f64 / TAU).max(LEAST_RADIUS);
        let on_circle = |index: usize, radius: f64, turn: f64| {
            let angle = TAU * (index as f64 / states.len() as f64 + 0.5) + turn / radius;
            ((radius * angle.cos()).round() as i32, (radius * angle.sin()).round() as i32)
        };
        let names = states.iter().map(|&state| chart.nodes[state].name.text.as_str()).chain(["Inactive"]);
        for (index, name) in names.enumerate() {
            let at = if index < states.len() { on_circle(index, radius, 0.0) } else { (0, 0) };
            let name = self.names.inner(name, &mut scope);
            template.locations.push(Location { name, at, pace: Pace::Waiting(Vec::new()) });
        }
        let mut test = |this: &mut Self, verb: &str, state: usize, condition: String| {
            let name = this.names.inner(&format!("{verb} {}", chart.nodes[states[state]].name.text), &mut scope);
            template.declarations += &format!("bool {name}() {{ return {condition}; }}\n");
            format!("{name}()")
        };
        let is_in = |(index, &state): (usize, &NodeId)| {
            let condition = format!("{variable} == {}", self.state_constant(class, state));
            test(self, "in", index, condition)
        };
        let is_in: Vec<_> = states.iter().enumerate().map(is_in).collect();
        let follows = |guard: &String| Labels { synchronisation: Some("settled?"), ..Labels::when([guard.clone()]) };
        let (moves, places) = (moves(chart, states), template.locations.iter().map(|one| one.at).collect::<Vec<_>>());
        let edge = |from: usize, to: usize, bend: f64, labels| {
            let nails = match from == to {
                true => [-LOOP / 2.0, LOOP / 2.0].map(|turn| on_circle(from, radius + LOOP, turn)).into(),
                false => vec![beside(places[from], places[to], bend)],
            };
            Edge { from, to, labels_end: (nails[0].0 + 8, nails[0].1), nails, labels }
        };
        for (&(from, to), transitions) in &moves {
            let comments = transitions.iter().map(|&id| caption(self.design.library, class, id, quote)).collect();
            template.edges.push(edge(from, to, 2.0 * BEND, Labels { comments, ..follows(&is_in[to]) }));
        }
        for state in 0..states.len() {
            let targets = moves.range((state, 0)..(state + 1, 0)).map(|(&(_, to), _)| to);
            let followed: BTreeSet<_> = targets.chain([state]).collect();
            let others: Vec<_> = followed.iter().map(|&to| format!("!{}", is_in[to])).collect();
            let leaves = test(self, "leaves", state, others.join(" && "));
            for (from, to, guard) in [(state, states.len(), &leaves), (states.len(), state, &is_in[state])] {
                template.edges.push(edge(from, to, BEND, Labels { is_faint: true, ..follows(guard) }));
            }
        }
        template
    }
}

/// The transitions that lead from one of these states to another, from or to any depth, and through pseudostates.
fn moves(chart: &Statechart, states: &[NodeId]) -> BTreeMap<(usize, usize), BTreeSet<usize>> {
    let around = |node| chart.ancestry(node).find_map(|outer| states.iter().position(|&state| state == outer));
    let mut moves = BTreeMap::<_, BTreeSet<_>>::new();
    for (id, transition) in chart.transitions.iter().enumerate() {
        let source = transition.source;
        let Some(from) = around(source).filter(|_| chart.nodes[source].kind.is_state()) else { continue };
        let (mut pending, mut seen) = (vec![transition.target], BTreeSet::new());
        while let Some(node) = pending.pop() {
            let kind = &chart.nodes[node].kind;
            if !kind.is_state() && !kind.is_entry() {
                let onward = chart.transitions.iter().filter(|next| next.source == node);
                pending.extend(onward.map(|next| next.target).filter(|&target| seen.insert(target)));
            } else if let Some(to) = around(node).filter(|&to| to != from || [source, node].contains(&states[to])) {
                moves.entry((from, to)).or_default().insert(id);
            }
        }
    }
    moves
}

/// The point at this distance to the left of the middle of the way.
fn beside(from: Point, to: Point, distance: f64) -> Point {
    let (dx, dy) = (f64::from(to.0 - from.0), f64::from(to.1 - from.1));
    let scale = distance / dx.hypot(dy);
    ((from.0 + to.0) / 2 + (dy * scale) as i32, (from.1 + to.1) / 2 - (dx * scale) as i32)
}
