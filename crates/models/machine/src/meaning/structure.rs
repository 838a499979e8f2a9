//! Questions about the shape of a model.

use foldhash::HashSet;

use crate::model::{
    Body, Component, ComponentId, Direction, EventRef, Guard, Library, NodeId, NodeKind, RegionId, State, Statechart,
    Transition, Trigger,
};

impl Library {
    /// A component and all that it is made of, children first.
    pub(super) fn parts_of(&self, top: ComponentId) -> Vec<ComponentId> {
        let mut is_used = vec![false; top + 1];
        is_used[top] = true;
        for id in (0..=top).rev() {
            if is_used[id] {
                self.components[id].instances().iter().for_each(|child| is_used[child.component] = true);
            }
        }
        (0..=top).filter(|&id| is_used[id]).collect()
    }

    /// The body of a component that is known to be a statechart.
    pub fn statechart(&self, id: ComponentId) -> &Statechart {
        let Body::Statechart(chart) = &self.components[id].body else { unreachable!("it is a statechart") };
        chart
    }

    /// The events of a component whose direction passes the test, in the order of ports and then of events.
    pub fn events(&self, component: &Component, wanted: impl Fn(Direction) -> bool) -> Vec<EventRef> {
        let mut events = Vec::new();
        for (port, declared) in component.ports.iter().enumerate() {
            let all = declared.events(self).iter().enumerate();
            events.extend(
                all.filter(|(_, one)| wanted(declared.direction(one))).map(|(event, _)| EventRef { port, event }),
            );
        }
        events
    }
}

/// Whether the way on from a node is known before arriving at it.
pub(super) fn is_static(kind: &NodeKind) -> bool {
    matches!(kind, NodeKind::Merge | NodeKind::Fork | NodeKind::Join)
}

pub(super) fn is_passed(kind: &NodeKind) -> bool {
    is_static(kind) || matches!(kind, NodeKind::Choice)
}

impl Statechart {
    /// The nodes of a region that are states.
    pub fn states_in(&self, region: RegionId) -> Vec<NodeId> {
        self.regions[region].nodes.iter().copied().filter(|&node| self.nodes[node].kind.is_state()).collect()
    }

    /// With the state that it lies in, if another region has the same name.
    pub(super) fn region_name(&self, id: RegionId) -> String {
        let region = &self.regions[id];
        let is_ambiguous = self.regions.iter().filter(|other| other.name.text == region.name.text).count() > 1;
        match region.parent.filter(|_| is_ambiguous).map(|parent| &self.nodes[parent]) {
            Some(parent) => format!("{}.{}.{}", self.region_name(parent.region), parent.name.text, region.name.text),
            None => region.name.text.clone(),
        }
    }

    /// With its region, if another node has the same name.
    pub(super) fn node_name(&self, id: NodeId) -> String {
        let node = &self.nodes[id];
        let is_ambiguous = self.nodes.iter().filter(|other| other.name.text == node.name.text).count() > 1;
        if is_ambiguous {
            format!("{}.{}", self.region_name(node.region), node.name.text)
        } else {
            node.name.text.clone()
        }
    }

    pub(super) fn state(&self, node: NodeId) -> &State {
        let NodeKind::State(state) = &self.nodes[node].kind else { unreachable!("the node is a state") };
        state
    }

    /// A region, then the regions around it, innermost first.
    pub(super) fn regions_around(&self, region: RegionId) -> impl Iterator<Item = RegionId> + '_ {
        std::iter::successors(Some(region), |&region| Some(self.nodes[self.regions[region].parent?].region))
    }

    /// The node through which a region is entered by default.
    pub(super) fn entry_of(&self, region: RegionId) -> NodeId {
        let preference = |&node: &NodeId| match self.nodes[node].kind {
            NodeKind::Initial => 0,
            NodeKind::DeepHistory => 1,
            NodeKind::ShallowHistory => 2,
            _ => 3,
        };
        self.regions[region].nodes.iter().copied().min_by_key(preference).expect("a region has an entry node")
    }

    /// Whether some history node can read the state that a region was last in.
    pub(super) fn is_remembered(&self, id: RegionId) -> bool {
        let kinds = |region: RegionId| self.regions[region].nodes.iter().map(|&node| &self.nodes[node].kind);
        let is_deep = |region| kinds(region).any(|kind| matches!(kind, NodeKind::DeepHistory));
        kinds(id).any(|kind| matches!(kind, NodeKind::ShallowHistory)) || self.regions_around(id).any(is_deep)
    }

    pub(super) fn transitions_where(&self, wanted: impl Fn(&Transition) -> bool) -> Vec<usize> {
        (0..self.transitions.len()).filter(|&id| wanted(&self.transitions[id])).collect()
    }

    pub(super) fn leaving(&self, node: NodeId) -> Vec<usize> {
        self.transitions_where(|transition| transition.source == node)
    }

    /// Of the enabled transitions of a node, one with the highest fires.
    pub(super) fn rank(&self, id: usize) -> i64 {
        match self.transitions[id].guard {
            Guard::Else => i64::MIN,
            _ if self.schedule.is_order_based => -(id as i64),
            _ => self.transitions[id].priority.into(),
        }
    }

    /// A transition, with those that must fire together with it.
    pub(super) fn partners(&self, id: usize) -> Vec<usize> {
        let target = self.transitions[id].target;
        match self.nodes[target].kind {
            NodeKind::Join => self.transitions_where(|other| other.target == target),
            _ => vec![id],
        }
    }

    /// The innermost region around a transition and all that follows it through the nodes that pass the test.
    pub(super) fn extent(&self, id: usize, passes: fn(&NodeKind) -> bool) -> Option<RegionId> {
        let (mut pending, mut seen) = (self.partners(id), HashSet::default());
        let mut around: Vec<_> = self.regions_around(self.nodes[self.transitions[id].source].region).collect();
        while let Some(next) = pending.pop() {
            let transition = &self.transitions[next];
            for end in [transition.source, transition.target] {
                let outer: HashSet<_> = self.regions_around(self.nodes[end].region).collect();
                around.retain(|region| outer.contains(region));
            }
            if passes(&self.nodes[transition.target].kind) && seen.insert(transition.target) {
                pending.extend(self.leaving(transition.target));
            }
        }
        around.first().copied()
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
