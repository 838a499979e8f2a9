//! The goals that join a `raise` to a transition that it triggers in another instance.

use std::collections::BTreeMap;

use fusee_core::Span;
use fusee_machine::model::*;

use super::rewriting::{Owner, each_action, each_body, when, when_it_is};
use super::{Leaf, Marked};

/// A `raise`.
pub(super) struct Sender {
    /// What its events carry as their last argument.
    pub number: usize,
    pub leaf: Leaf,
    pub owner: Owner,
    pub event: EventRef,
    pub span: Span,
    /// The inputs of other statecharts that it becomes.
    pub arrivals: Vec<(InstancePath, EventRef)>,
}

/// What tells an end of an interaction from the others of its instance and event.
fn identity(grain: Grain, owner: Owner, chart: &Statechart, position: usize) -> (Option<Owner>, usize) {
    match grain {
        Grain::Every => (None, position),
        Grain::StatesAndEvents => (Some(owner.node(chart).map_or(owner, Owner::State)), 0),
        Grain::Events => (None, 0),
    }
}

fn is_triggered_by(trigger: &Trigger, event: EventRef) -> bool {
    match trigger {
        Trigger::Event(named) => *named == event,
        Trigger::Port(port) => *port == event.port,
        Trigger::Any => true,
        Trigger::Binary(_, left, right) => is_triggered_by(left, event) || is_triggered_by(right, event),
        Trigger::Cycle | Trigger::Timeout(_) | Trigger::Clock(_) | Trigger::Not(_) => false,
    }
}

impl<'a> Marked<'a> {
    pub(super) fn number_senders(&mut self) -> Vec<Sender> {
        self.has_senders = true;
        let slot = Slot { name: Name { text: "hiddenSender".into(), span: Span::default() }, ty: Type::Integer };
        self.library
            .interfaces
            .iter_mut()
            .flat_map(|one| &mut one.events)
            .for_each(|event| event.parameters.push(slot.clone()));
        let mut senders = Vec::new();
        for leaf in &self.leaves {
            each_body(&mut self.library, leaf.copy, &mut |owner, body| {
                each_action(body, &mut |action| {
                    if let ActionKind::Raise { event, arguments } = &mut action.kind {
                        let number = senders.len() + 1;
                        arguments.push(Expression::integer(number as i32));
                        senders.push(Sender {
                            number,
                            leaf: leaf.clone(),
                            owner,
                            event: *event,
                            span: action.span,
                            arrivals: Vec::new(),
                        });
                    }
                    Default::default()
                });
            });
        }
        for sender in &mut senders {
            self.leave(&sender.leaf.path, sender.event, &mut sender.arrivals);
            sender.arrivals.retain(|(path, _)| *path != sender.leaf.path);
        }
        senders
    }

    fn component_at(&self, path: &[usize]) -> &'a Component {
        let components = &self.original.components;
        path.iter()
            .fold(&components[self.original_top], |parent, &child| &components[parent.instances()[child].component])
    }

    fn leave(&self, path: &[usize], event: EventRef, arrivals: &mut Vec<(InstancePath, EventRef)>) {
        let Some((&instance, outer)) = path.split_last() else { return };
        let Body::Composite(composite) = &self.component_at(outer).body else {
            return self.leave(outer, event, arrivals);
        };
        let from = InstancePort { instance, port: event.port };
        for channel in &composite.channels {
            let peers = if channel.provider == from { &channel.requirers[..] } else { &[] };
            for peer in peers.iter().chain(channel.requirers.contains(&from).then_some(&channel.provider)) {
                self.enter(&[outer, &[peer.instance]].concat(), EventRef { port: peer.port, ..event }, arrivals);
            }
        }
        for binding in composite.bindings.iter().filter(|binding| binding.inner == from) {
            self.leave(outer, EventRef { port: binding.port, ..event }, arrivals);
        }
    }

    fn enter(&self, path: &[usize], event: EventRef, arrivals: &mut Vec<(InstancePath, EventRef)>) {
        match &self.component_at(path).body {
            Body::Statechart(_) => arrivals.push((path.to_vec(), event)),
            Body::Composite(composite) => {
                for Binding { inner, .. } in composite.bindings.iter().filter(|binding| binding.port == event.port) {
                    self.enter(&[path, &[inner.instance]].concat(), EventRef { port: inner.port, ..event }, arrivals);
                }
            }
            Body::Adapter(adapter) => {
                let mut messages = adapter.queues.iter().flat_map(|queue| &queue.messages);
                if let Some(target) =
                    messages.find(|one| one.source == MessageSource::Event(event)).and_then(|one| one.target)
                {
                    self.enter(&[path, &[0]].concat(), target, arrivals);
                }
            }
        }
    }

    /// The senders that count, each with the inputs of the leaf that it becomes.
    pub(super) fn senders_to<'s>(&self, leaf: &Leaf, senders: &'s [Sender]) -> Vec<(&'s Sender, EventRef)> {
        let counts = |sender: &&Sender| {
            let members =
                [sender.owner.members(self.chart(&sender.leaf)), vec![Member::Port(sender.event.port)]].concat();
            self.counts(&sender.leaf.path, &members)
        };
        let arrivals = senders
            .iter()
            .filter(counts)
            .flat_map(|sender| sender.arrivals.iter().map(move |arrival| (sender, arrival)));
        arrivals.filter(|(_, (path, _))| *path == leaf.path).map(|(sender, &(_, event))| (sender, event)).collect()
    }

    /// The number of the sender of an input.
    pub(super) fn sender_of(&self, leaf: &Leaf, event: EventRef) -> Expression {
        let last = self.original.event(&self.original.components[leaf.original], event).parameters.len();
        Expression::made(ExpressionKind::Argument(event, last), Type::Integer)
    }

    pub(super) fn event_name(&self, leaf: &Leaf, event: EventRef) -> String {
        self.original.event_name(&self.original.components[leaf.original], event)
    }

    pub(super) fn place_name(&self, leaf: &Leaf, grain: Grain, owner: Owner) -> String {
        let chart = self.chart(leaf);
        match grain {
            Grain::Every => format!("{}{}", leaf.prefix, owner.describe(&self.library, chart)),
            Grain::StatesAndEvents => {
                self.place_name(leaf, Grain::Every, owner.node(chart).map_or(owner, Owner::State))
            }
            Grain::Events => leaf.prefix.trim_end_matches('.').into(),
        }
    }

    /// Those that this leaf receives.
    pub(super) fn add_interactions(&mut self, leaf: &Leaf, senders: &[Sender], [sent, received]: [Grain; 2]) {
        let (chart, mut goals) = (self.chart(leaf), BTreeMap::new());
        for (sender, event) in self.senders_to(leaf, senders) {
            for (id, transition) in chart.transitions.iter().enumerate() {
                let (receiver, is_triggered) =
                    (Owner::Transition(id), transition.trigger.iter().any(|trigger| is_triggered_by(trigger, event)));
                if !is_triggered
                    || !self.counts(&leaf.path, &[receiver.members(chart), vec![Member::Port(event.port)]].concat())
                {
                    continue;
                }
                let origin = (
                    sender.leaf.copy,
                    sender.event,
                    identity(sent, sender.owner, self.chart(&sender.leaf), sender.number),
                );
                let meet = goals.entry((origin, event, identity(received, receiver, chart, id))).or_insert_with(|| {
                    let [from, to] =
                        [self.place_name(&sender.leaf, sent, sender.owner), self.place_name(leaf, received, receiver)];
                    let text = format!("{} from {from} triggers {to}", self.event_name(&sender.leaf, sender.event));
                    self.add_marked_goal(leaf, text, vec![sender.span, transition.span])
                });
                let is_present = Expression::made(ExpressionKind::Present(event), Type::Boolean);
                let note =
                    when(is_present, vec![when_it_is(&self.sender_of(leaf, event), sender.number, meet.clone())]);
                self.copy(leaf).transitions[id].effects.insert(0, note);
            }
        }
    }
}
