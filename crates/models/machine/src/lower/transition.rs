//! Choosing and firing transitions, through pseudostates too.

use foldhash::HashSet;
use fusee_core::Span;
use fusee_program::{Address, Expr, Interval};

use super::action::NO_BRANCH;
use super::code::{branch, call, give, holds, sequence, set};
use super::configuration::UNTOUCHED;
use super::statechart::Chart;
use super::{Lowering, Routine};
use crate::machine::Tie;
use crate::model::{EventRef, Guard, NodeId, NodeKind, RegionId, Transition, Trigger};

impl<'a> Chart<'a> {
    fn transitions(self, wanted: impl Fn(&Transition) -> bool) -> Vec<(usize, &'a Transition)> {
        self.model.transitions.iter().enumerate().filter(|(_, transition)| wanted(transition)).collect()
    }

    fn outgoing(self, node: NodeId) -> Vec<(usize, &'a Transition)> {
        self.transitions(|transition| transition.source == node)
    }

    /// A transition, with those that must fire together with it.
    fn partners(self, id: usize) -> Vec<(usize, &'a Transition)> {
        let transition = &self.model.transitions[id];
        match self.model.nodes[transition.target].kind {
            NodeKind::Join => self.transitions(|other| other.target == transition.target),
            _ => vec![(id, transition)],
        }
    }

    /// The innermost region around a transition and all that follows it through the nodes that pass the test.
    fn extent(self, id: usize, passes: fn(&NodeKind) -> bool) -> Option<RegionId> {
        let (model, mut pending, mut seen) = (self.model, self.partners(id), HashSet::default());
        let mut around: Vec<_> = model.regions_around(model.nodes[model.transitions[id].source].region).collect();
        while let Some((_, transition)) = pending.pop() {
            for end in [transition.source, transition.target] {
                around.retain(|&outer| model.regions_around(model.nodes[end].region).any(|region| region == outer));
            }
            if passes(&model.nodes[transition.target].kind) && seen.insert(transition.target) {
                pending.extend(self.outgoing(transition.target));
            }
        }
        around.first().copied()
    }
}

/// Whether the way on from a node is known before arriving at it.
fn is_static(kind: &NodeKind) -> bool {
    matches!(kind, NodeKind::Merge | NodeKind::Fork | NodeKind::Join)
}

fn is_passed(kind: &NodeKind) -> bool {
    is_static(kind) || matches!(kind, NodeKind::Choice)
}

impl Lowering<'_> {
    /// Fires the best enabled transition of a state or a choice, and yields whether there was one.
    pub(super) fn leave(&mut self, chart: Chart, node: NodeId) -> Expr {
        let option = |(id, transition): (usize, &Transition)| {
            let rank = match transition.guard {
                Guard::Else => i64::MIN,
                _ if chart.model.schedule.is_order_based => -(id as i64),
                _ => transition.priority.into(),
            };
            let is_sampled = chart.model.schedule.samples_guards && chart.model.nodes[node].kind.is_state();
            let mut conditions = self.partners_are_ready(chart, id);
            conditions.push(if is_sampled {
                Expr::load(chart.samples + id as Address)
            } else {
                self.is_enabled(chart, id)
            });
            let function = self.define(chart.instance, "tie", give(Expr::Choose(Interval::BOOL)));
            self.ties.push(Tie { function, instance: chart.instance, transition: id });
            (rank, Expr::all(conditions), call(function), self.run(chart.instance, Routine::Fire(id)))
        };
        let options = chart.outgoing(node).into_iter().map(option).collect();
        self.best_of(options)
    }

    pub(super) fn sample_guards(&mut self, chart: Chart) -> Expr {
        let model = chart.model;
        let sampled = chart.transitions(|one| model.schedule.samples_guards && model.nodes[one.source].kind.is_state());
        sequence(sampled.into_iter().map(|(id, transition)| {
            let mut conditions = self.partners_are_ready(chart, id);
            conditions.extend([self.is_active(chart, transition.source), self.is_enabled(chart, id)]);
            set(chart.samples + id as Address, Expr::all(conditions))
        }))
    }

    /// The sources of a join must all be active, and not since this step.
    fn partners_are_ready(&mut self, chart: Chart, id: usize) -> Vec<Expr> {
        let (partners, mut conditions) = (chart.partners(id), Vec::new());
        for (_, partner) in partners.iter().filter(|_| partners.len() > 1) {
            let source = &chart.model.nodes[partner.source];
            if !source.kind.is_state() || matches!(partner.guard, Guard::Else) {
                self.refuse("a join of transitions from pseudostates, or with else, is not supported", partner.span);
            } else {
                conditions
                    .extend([self.is_active(chart, partner.source), holds(chart.phase(source.region), UNTOUCHED)]);
            }
        }
        conditions
    }

    fn is_enabled(&mut self, chart: Chart, id: usize) -> Expr {
        let mut conditions = Vec::new();
        for (_, transition) in chart.partners(id) {
            conditions.extend(transition.trigger.iter().map(|trigger| self.trigger(chart, trigger, transition.span)));
            if let Guard::When(guard) = &transition.guard {
                conditions.push(self.value(guard, chart.scope));
            }
        }
        Expr::all(conditions)
    }

    fn trigger(&mut self, chart: Chart, trigger: &Trigger, span: Span) -> Expr {
        let layout = &self.instances[chart.instance];
        match trigger {
            Trigger::Event(_) | Trigger::Port(_) | Trigger::Any | Trigger::Clock(_) => {
                let inputs = layout.inputs.iter().filter(|&(&event, _)| trigger.names(event));
                Expr::any(inputs.map(|(_, input)| input.is_present()))
            }
            Trigger::Cycle => Expr::Int(1),
            Trigger::Timeout(timeout) => holds(layout.timeouts[*timeout], 0),
            Trigger::Not(inner) => self.trigger(chart, inner, span).negated(),
            Trigger::Binary(operator, left, right) => {
                let (left, right) = (self.trigger(chart, left, span), self.trigger(chart, right, span));
                self.binary(*operator, left, right, span)
            }
        }
    }

    /// Fires a transition from a state to its end, and one from a choice until its targets are placed.
    pub(super) fn fire(&mut self, chart: Chart, id: usize) -> Expr {
        let transition = &chart.model.transitions[id];
        let (Some(left), Some(affected)) = (chart.extent(id, is_static), chart.extent(id, is_passed)) else {
            return self.refuse("a transition between top regions is not supported", transition.span);
        };
        let mut parts = vec![self.run(chart.instance, Routine::ExitRegion(left))];
        parts.extend(chart.partners(id).into_iter().map(|(_, partner)| self.actions(&partner.effects, chart.scope)));
        parts.push(self.run(chart.instance, Routine::Arrive(transition.target)));
        if chart.model.nodes[transition.source].kind.is_state() {
            parts.push(self.run(chart.instance, Routine::Complete(affected)));
            parts.push(self.run(chart.instance, Routine::EnterRegion(affected)));
        }
        sequence(parts)
    }

    pub(super) fn arrive(&mut self, chart: Chart, id: NodeId) -> Expr {
        let node = &chart.model.nodes[id];
        let restore = match node.kind {
            NodeKind::State(_) => return self.place_state(chart, id),
            NodeKind::Choice => {
                let taken = self.leave(chart, id);
                return self.require(taken, NO_BRANCH, node.name.span);
            }
            NodeKind::ShallowHistory => self.restore(chart, node.region, false),
            NodeKind::DeepHistory => self.run(chart.instance, Routine::RestoreDeep(node.region)),
            NodeKind::Initial | NodeKind::Merge | NodeKind::Fork | NodeKind::Join => return self.follow(chart, id),
        };
        let history = self.cells(chart, node.region).history.expect("a history node reads it");
        branch(Expr::load(history), restore, self.follow(chart, id))
    }

    /// Takes every transition of a pseudostate that decides nothing.
    fn follow(&mut self, chart: Chart, id: NodeId) -> Expr {
        let (node, outgoing, mut parts) = (&chart.model.nodes[id], chart.outgoing(id), Vec::new());
        if outgoing.is_empty() || outgoing.len() > 1 && !matches!(node.kind, NodeKind::Fork) {
            self.refuse(format!("{} needs exactly one outgoing transition", node.name.text), node.name.span);
        }
        for (index, transition) in outgoing {
            if node.kind.is_entry() && chart.extent(index, is_passed) != Some(node.region) {
                return self.refuse("a way from an entry node out of its region is not supported", transition.span);
            }
            let is_conditional = transition.trigger.is_some() || matches!(transition.guard, Guard::When(_));
            if is_conditional || chart.partners(index).len() > 1 {
                return self
                    .refuse("only a choice or a state can lead to a trigger, a guard or a join", transition.span);
            }
            parts.push(self.actions(&transition.effects, chart.scope));
            parts.push(self.run(chart.instance, Routine::Arrive(transition.target)));
        }
        sequence(parts)
    }
}

impl Trigger {
    pub(super) fn names(&self, event: EventRef) -> bool {
        match *self {
            Trigger::Event(named) => named == event,
            Trigger::Port(port) => port == event.port,
            Trigger::Any => true,
            _ => false,
        }
    }
}
