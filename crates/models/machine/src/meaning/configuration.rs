//! Leaving and entering states.
//!
//! Entering has three parts. The targets are placed, with the states around them; the regions that are still empty are
//! completed from their entry nodes; and only then do the entry actions of all that was placed run. Most of this is
//! known when a transition is written, so its code asks only about the rest.

use std::collections::BTreeMap;

use super::statechart::Chart;
use super::{Helper, Writer};
use crate::model::{NodeId, NodeKind, Orthogonal, RegionId, Statechart};
use crate::procedural::{Block, Expr, Kind, Role, Statement, Ty, walk, walk_expressions};

/// What is known about the regions at some point of a transition. Those that it does not list are empty.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Knowledge {
    facts: BTreeMap<RegionId, Fact>,
    /// The states that have been left, but whose regions' fields do not say so yet. Often they never need to.
    unrecorded: BTreeMap<RegionId, NodeId>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Fact {
    /// It is in this state since before the transition.
    Active(NodeId),
    /// It is in some state since before the transition.
    Untouched,
    /// It has been given this state, whose entry actions have yet to run.
    Placed(NodeId),
    /// It has been given some state, and the regions of that are empty.
    Restored,
    /// It has been given some state, and so have all regions below.
    Completed,
}

impl Knowledge {
    /// What follows from these states being active.
    pub fn of_active(model: &Statechart, states: impl IntoIterator<Item = NodeId>) -> Self {
        let mut facts = BTreeMap::new();
        for state in states.into_iter().flat_map(|state| model.ancestry(state)) {
            facts.insert(model.nodes[state].region, Fact::Active(state));
            for &region in &model.state(state).regions {
                facts.entry(region).or_insert(Fact::Untouched);
            }
        }
        Self { facts, unrecorded: BTreeMap::new() }
    }

    /// All that matters inside a region that is empty, though its parent is active.
    pub fn around(model: &Statechart, region: RegionId) -> Self {
        let parent = model.regions[region].parent.map(|parent| (model.nodes[parent].region, Fact::Active(parent)));
        Self { facts: parent.into_iter().collect(), unrecorded: BTreeMap::new() }
    }
}

impl Writer<'_> {
    fn active(&self, region: RegionId) -> Expr {
        self.field(Role::Region(region)).expect("each region has a field")
    }

    fn literal(&self, region: RegionId, state: NodeId) -> Expr {
        Expr::new(Kind::State(state), Ty::State(self.id, region))
    }

    pub(super) fn has_history(&self, region: RegionId) -> Expr {
        self.field(Role::History(region)).expect("a history node reads it").is_default().negated()
    }

    pub(super) fn in_active_state(
        &mut self,
        chart: &Chart,
        region: RegionId,
        mut write: impl FnMut(&mut Self, NodeId) -> Block,
    ) -> Block {
        let states = chart.model.states_in(region).into_iter();
        let cases = states.map(|state| (self.literal(region, state), write(self, state))).collect();
        vec![Statement::Switch(self.active(region), cases)]
    }

    /// Makes the fields tell what has been left.
    pub(super) fn record(&self, known: &mut Knowledge) -> Block {
        let unrecorded = std::mem::take(&mut known.unrecorded).into_iter();
        unrecorded.flat_map(|(region, state)| self.vacate(region, self.literal(region, state))).collect()
    }

    fn vacate(&self, region: RegionId, state: Expr) -> Block {
        let remember = self.field(Role::History(region)).map(|history| Statement::Assign(history, state));
        remember.into_iter().chain([Statement::clear(self.active(region))]).collect()
    }

    /// The designer's actions, before which the fields must be true if they can ask about states.
    pub(super) fn perform(&self, actions: Block, known: &mut Knowledge) -> Block {
        if self.can_see_states(&actions) { [self.record(known), actions].concat() } else { actions }
    }

    fn can_see_states(&self, block: &Block) -> bool {
        let (mut pending, mut seen, mut sees) = (vec![block], Vec::new(), false);
        while let Some(block) = pending.pop() {
            walk_expressions(block, &mut |expr| sees |= matches!(expr.kind, Kind::State(_)));
            walk(block, &mut |statement| {
                for call in statement.calls().into_iter().filter(|call| call.receiver.is_some()) {
                    if !seen.contains(&&call.method) {
                        seen.push(&call.method);
                        pending.extend(self.design.callee(self.id, call).map(|method| &method.body));
                    }
                }
            });
        }
        sees
    }

    /// It spares what another branch of the same fork has placed.
    pub(super) fn exit(&mut self, chart: &Chart, region: RegionId, known: &mut Knowledge) -> Block {
        let block = match known.facts.get(&region) {
            Some(&Fact::Active(state)) => {
                let mut block = self.exit_state(chart, state, known);
                known.unrecorded.insert(region, state);
                if chart.model.schedule.orthogonal != Orthogonal::Sequential {
                    block.extend(self.record(known));
                }
                block
            }
            Some(Fact::Untouched) => {
                let name = format!("exit {}", chart.model.region_name(region));
                let exit = self.helper(Helper::ExitRegion(region), name, |this| {
                    let exits = this.in_active_state(chart, region, |this, state| {
                        this.exit_state(chart, state, &mut Knowledge::of_active(chart.model, [state]))
                    });
                    [exits, this.vacate(region, this.active(region))].concat()
                });
                self.perform(vec![exit], known)
            }
            _ => return Vec::new(),
        };
        known.facts.remove(&region);
        block
    }

    fn exit_state(&mut self, chart: &Chart, id: NodeId, known: &mut Knowledge) -> Block {
        let (state, name) = (chart.model.state(id), format!("exit {}", chart.model.node_name(id)));
        let inner = self.in_regions(chart, &state.regions, |this, region| this.exit(chart, region, known));
        let actions = self.helper(Helper::Exit(id), name, |this| this.chart_actions(&state.exit));
        [inner, self.perform(vec![actions], known)].concat()
    }

    /// Makes a state active, with the states around it.
    pub(super) fn place(&self, chart: &Chart, state: NodeId, known: &mut Knowledge) -> Block {
        let region = chart.model.nodes[state].region;
        let mut block = self.place_around(chart, region, known);
        let left = known.unrecorded.remove(&region);
        block
            .extend((left != Some(state)).then(|| Statement::Assign(self.active(region), self.literal(region, state))));
        block.extend(self.field(Role::History(region)).filter(|_| left.is_none()).map(Statement::clear));
        block.extend(chart.mark_entered(region));
        known.facts.insert(region, Fact::Placed(state));
        block
    }

    fn place_around(&self, chart: &Chart, region: RegionId, known: &mut Knowledge) -> Block {
        let Some(parent) = chart.model.regions[region].parent else { return Vec::new() };
        match known.facts.get(&chart.model.nodes[parent].region) {
            Some(&(Fact::Active(state) | Fact::Placed(state))) if state == parent => Vec::new(),
            _ => self.place(chart, parent, known),
        }
    }

    /// Places the state that the region of a history node was last in. There is one, and it has been recorded.
    pub(super) fn restore(&mut self, chart: &Chart, history: NodeId, known: &mut Knowledge) -> Block {
        let node = &chart.model.nodes[history];
        let (restoration, fact) = match node.kind {
            NodeKind::DeepHistory => (vec![self.restore_deep(chart, node.region)], Fact::Completed),
            _ => (self.restore_shallow(chart, node.region), Fact::Restored),
        };
        let around = self.place_around(chart, node.region, known);
        known.facts.insert(node.region, fact);
        [around, restoration].concat()
    }

    fn restore_shallow(&self, chart: &Chart, region: RegionId) -> Block {
        let history = self.field(Role::History(region)).expect("a history node reads it");
        let restoration = [Statement::Assign(self.active(region), history.clone()), Statement::clear(history)];
        restoration.into_iter().chain(chart.mark_entered(region)).collect()
    }

    /// The regions of a remembered state were left with it, so each has a history too.
    fn restore_deep(&mut self, chart: &Chart, region: RegionId) -> Statement {
        self.helper(Helper::RestoreDeep(region), format!("restore {}", chart.model.region_name(region)), |this| {
            let below = this.in_active_state(chart, region, |this, state| {
                chart.model.state(state).regions.iter().map(|&inner| this.restore_deep(chart, inner)).collect()
            });
            [this.restore_shallow(chart, region), below].concat()
        })
    }

    /// Gives a state to each region, from these down, that should be active and is not.
    pub(super) fn complete(&mut self, chart: &Chart, regions: &[RegionId], known: &mut Knowledge) -> Block {
        self.in_regions(chart, regions, |this, region| match known.facts.get(&region) {
            Some(&(Fact::Active(state) | Fact::Placed(state))) => {
                this.complete(chart, &chart.model.state(state).regions, known)
            }
            Some(Fact::Untouched | Fact::Completed) => Vec::new(),
            Some(Fact::Restored) => {
                known.facts.insert(region, Fact::Completed);
                let below = this.in_active_state(chart, region, |this, state| {
                    this.in_regions(chart, &chart.model.state(state).regions, |this, inner| {
                        vec![this.initialise(chart, inner)]
                    })
                });
                [this.record(known), below].concat()
            }
            None => this.complete_empty(chart, region, known),
        })
    }

    fn complete_empty(&mut self, chart: &Chart, region: RegionId, known: &mut Knowledge) -> Block {
        let entry = chart.model.entry_of(region);
        if matches!(chart.model.nodes[entry].kind, NodeKind::Initial)
            && let Some(placement) = self.go_straight_in(chart, entry, known)
        {
            return [placement, self.complete(chart, &[region], known)].concat();
        }
        known.facts.insert(region, Fact::Completed);
        [self.record(known), vec![self.initialise(chart, region)]].concat()
    }

    /// Completes some regions, and runs the entry actions of all that has been placed in them.
    pub(super) fn settle_in(&mut self, chart: &Chart, regions: &[RegionId], known: &mut Knowledge) -> Block {
        [self.complete(chart, regions, known), self.record(known), self.enter(chart, regions, known)].concat()
    }

    fn enter(&mut self, chart: &Chart, regions: &[RegionId], known: &Knowledge) -> Block {
        self.in_regions(chart, regions, |this, region| match known.facts.get(&region) {
            Some(&Fact::Active(state)) => this.enter(chart, &chart.model.state(state).regions, known),
            Some(&Fact::Placed(state)) => {
                [vec![this.entry_actions(chart, state)], this.enter(chart, &chart.model.state(state).regions, known)]
                    .concat()
            }
            Some(Fact::Restored | Fact::Completed) => vec![this.enter_completed(chart, region)],
            Some(Fact::Untouched) | None => Vec::new(),
        })
    }

    fn enter_completed(&mut self, chart: &Chart, region: RegionId) -> Statement {
        self.helper(Helper::EnterRegion(region), format!("enter {}", chart.model.region_name(region)), |this| {
            this.in_active_state(chart, region, |this, state| {
                let (actions, regions) = (this.entry_actions(chart, state), &chart.model.state(state).regions);
                [vec![actions], this.in_regions(chart, regions, |this, inner| vec![this.enter_completed(chart, inner)])]
                    .concat()
            })
        })
    }

    fn entry_actions(&mut self, chart: &Chart, state: NodeId) -> Statement {
        let name = format!("enter {}", chart.model.node_name(state));
        self.helper(Helper::Entry(state), name, |this| this.chart_actions(&chart.model.state(state).entry))
    }
}

impl Chart<'_> {
    fn mark_entered(&self, region: RegionId) -> Option<Statement> {
        self.entered.get(&region).map(|entered| Statement::Assign(entered.clone(), Expr::boolean(true)))
    }
}
