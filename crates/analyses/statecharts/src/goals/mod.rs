//! The goals of coverage criteria, as conditions on a copy of the model that has hidden variables to observe them.

mod elements;
mod flows;
mod interactions;
mod rewriting;
mod unfolding;

use fusee_core::Span;
use fusee_machine::model::*;

use self::rewriting::{assign, variable};
use crate::Design;

#[derive(Clone, Debug)]
pub struct Goal {
    /// A position among the criteria.
    pub criterion: usize,
    pub text: String,
    pub places: Vec<Span>,
    /// True in the stable state after a cycle that meets it.
    pub(crate) condition: Expression,
    pub(crate) subject: Option<Subject>,
}

/// An element of a statechart as the designer wrote it, whatever the instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Subject {
    State(ComponentId, NodeId),
    Transition(ComponentId, usize),
}

/// An instance of a statechart.
#[derive(Clone)]
struct Leaf {
    path: InstancePath,
    /// Empty, or ending in a dot.
    prefix: String,
    original: ComponentId,
    /// The copy that it has to itself.
    copy: ComponentId,
}

pub(crate) struct Marked<'a> {
    original: &'a Library,
    original_top: ComponentId,
    pub library: Library,
    pub top: ComponentId,
    leaves: Vec<Leaf>,
    pub goals: Vec<Goal>,
    /// The variables that must be cleared before each cycle.
    pub marks: Vec<(InstancePath, usize)>,
    /// Whether each event has a last argument that tells which `raise` it comes from. The environment leaves it 0.
    pub has_senders: bool,
    /// The criterion whose goals are being added, and its position.
    coverage: (Coverage, usize),
}

impl<'a> Marked<'a> {
    pub fn new(design: &Design<'a>, criteria: &[Coverage]) -> Result<Self, Refusal> {
        let (library, top, leaves) = unfolding::unfold(design.library, design.component);
        let (goals, marks, coverage) = (Vec::new(), Vec::new(), (Criterion::State.into(), 0));
        let mut marked = Self {
            original: design.library,
            original_top: design.component,
            library,
            top,
            leaves,
            goals,
            marks,
            has_senders: false,
            coverage,
        };
        let crosses =
            |one: &Coverage| matches!(one.criterion, Criterion::Interaction { .. } | Criterion::InteractionDataFlow(_));
        let senders = if criteria.iter().any(crosses) { marked.number_senders() } else { Vec::new() };
        for (position, coverage) in criteria.iter().enumerate() {
            marked.coverage = (coverage.clone(), position);
            if coverage.criterion == Criterion::OutEvent {
                marked.add_outputs();
            }
            for leaf in &marked.leaves.clone() {
                let needs_shape =
                    matches!(coverage.criterion, Criterion::TransitionPair | Criterion::Interaction { .. });
                if needs_shape && marked.chart(leaf).drawn.is_some() && marked.counts(&leaf.path, &[]) {
                    let reason =
                        "pairs and interactions cannot be covered in a Yakindu chart that runs as procedures".into();
                    return Err(Refusal { reason, span: design.library.components[leaf.original].name.span });
                }
                match coverage.criterion {
                    Criterion::State => marked.add_states(leaf),
                    Criterion::Transition => marked.add_transitions(leaf),
                    Criterion::TransitionPair => marked.add_pairs(leaf),
                    Criterion::OutEvent => {}
                    Criterion::Interaction { sender, receiver } => {
                        marked.add_interactions(leaf, &senders, [sender, receiver])
                    }
                    Criterion::DataFlow(flow) => marked.add_variable_flows(leaf, flow),
                    Criterion::InteractionDataFlow(flow) => marked.add_argument_flows(leaf, &senders, flow),
                }
            }
        }
        Ok(marked)
    }

    /// As the designer wrote it.
    fn chart(&self, leaf: &Leaf) -> &'a Statechart {
        let Body::Statechart(chart) = &self.original.components[leaf.original].body else {
            unreachable!("a leaf is a chart")
        };
        chart
    }

    fn copy(&mut self, leaf: &Leaf) -> &mut Statechart {
        let Body::Statechart(chart) = &mut self.library.components[leaf.copy].body else {
            unreachable!("a leaf is a chart")
        };
        chart
    }

    /// Whether the criterion is about something at this path that belongs to these members.
    fn counts(&self, path: &[usize], members: &[Member]) -> bool {
        let has = |part: &Part| match part.member {
            None => path.starts_with(&part.instance),
            Some(member) => path == part.instance && members.contains(&member),
        };
        let Coverage { include, exclude, .. } = &self.coverage.0;
        (include.is_empty() || include.iter().any(has)) && !exclude.iter().any(has)
    }

    fn hidden(&mut self, leaf: &Leaf, ty: Type) -> usize {
        let variables = &mut self.copy(leaf).variables;
        let name = Name { text: format!("hidden{}", variables.len()), span: Span::default() };
        let initial = Expression::made(ExpressionKind::Default, ty.clone());
        variables.push(Variable { name, ty, initial, is_resettable: false, is_transient: false, is_mark: false });
        variables.len() - 1
    }

    /// A variable that keeps its value for one cycle.
    fn mark(&mut self, leaf: &Leaf, ty: Type) -> usize {
        let index = self.hidden(leaf, ty);
        self.copy(leaf).variables[index].is_mark = true;
        self.marks.push((leaf.path.clone(), index));
        index
    }

    fn add_goal(&mut self, text: String, places: Vec<Span>, condition: Expression) -> &mut Goal {
        self.goals.push_mut(Goal { criterion: self.coverage.1, text, places, condition, subject: None })
    }

    /// Gives the action that meets the goal.
    fn add_marked_goal(&mut self, leaf: &Leaf, text: String, places: Vec<Span>) -> Action {
        let mark = variable(self.mark(leaf, Type::Boolean), Type::Boolean);
        self.add_goal(text, places, mark.clone().within(&leaf.path));
        assign(mark, Expression::made(ExpressionKind::Boolean(true), Type::Boolean))
    }
}
