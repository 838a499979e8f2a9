//! Leaving and entering states.
//!
//! Entering has three parts. The targets are placed, with the states around them; the regions that are still empty are
//! completed from their entry nodes; and only then do the entry actions of all that was placed run.

use fusee_program::{Address, Expr};

use super::code::{clear, holds, sequence, set, switch, when};
use super::statechart::Chart;
use super::{Lowering, Routine};
use crate::machine::RegionCells;
use crate::model::{NodeId, NodeKind, RegionId};

/// The phases of a region within one step.
pub(super) const UNTOUCHED: i32 = 0;
const PLACED: i32 = 1;
const ENTERED: i32 = 2;

impl Chart<'_> {
    pub fn phase(self, region: RegionId) -> Address {
        self.phases + region as Address
    }
}

impl RegionCells {
    /// What the cells hold for this state.
    pub fn number(&self, state: NodeId) -> i32 {
        self.states.iter().position(|&other| other == state).expect("the state lies in the region") as i32 + 1
    }
}

impl Lowering<'_> {
    pub(super) fn cells(&self, chart: Chart, region: RegionId) -> RegionCells {
        self.instances[chart.instance].regions[region].clone()
    }

    pub(super) fn is_active(&self, chart: Chart, state: NodeId) -> Expr {
        let cells = &self.instances[chart.instance].regions[chart.model.nodes[state].region];
        holds(cells.active, cells.number(state))
    }

    /// It spares a state that another branch of the same fork has placed.
    pub(super) fn exit_region(&mut self, chart: Chart, region: RegionId) -> Expr {
        let RegionCells { states, active, history } = self.cells(chart, region);
        let exits = states.iter().map(|&state| self.run(chart.instance, Routine::ExitState(state))).collect();
        let remember = history.map_or(Expr::NOTHING, |history| set(history, Expr::load(active)));
        let is_entered = Expr::all([Expr::load(active), holds(chart.phase(region), PLACED).negated()]);
        when(is_entered, sequence([switch(active, exits), remember, clear(active, 1)]))
    }

    pub(super) fn exit_state(&mut self, chart: Chart, state: NodeId) -> Expr {
        let state = chart.state(state);
        sequence([self.in_regions(chart, &state.regions, Routine::ExitRegion), self.actions(&state.exit, chart.scope)])
    }

    pub(super) fn place_state(&mut self, chart: Chart, state: NodeId) -> Expr {
        let region = chart.model.nodes[state].region;
        let cells = self.cells(chart, region);
        sequence([
            self.place_around(chart, region),
            set(cells.active, Expr::Int(cells.number(state))),
            cells.history.map_or(Expr::NOTHING, |history| clear(history, 1)),
            set(chart.phase(region), Expr::Int(PLACED)),
        ])
    }

    fn place_around(&mut self, chart: Chart, region: RegionId) -> Expr {
        let Some(parent) = chart.model.regions[region].parent else { return Expr::NOTHING };
        when(self.is_active(chart, parent).negated(), self.run(chart.instance, Routine::Arrive(parent)))
    }

    /// Places the state that the region was last in, if there is one.
    pub(super) fn restore(&mut self, chart: Chart, region: RegionId, is_deep: bool) -> Expr {
        let cells = self.cells(chart, region);
        let restore = |&state: &NodeId| {
            let below = if is_deep { chart.state(state).regions.as_slice() } else { &[] };
            let routines = [Routine::Arrive(state)].into_iter().chain(below.iter().copied().map(Routine::RestoreDeep));
            sequence(routines.map(|routine| self.run(chart.instance, routine)))
        };
        switch(cells.history.expect("a history node reads it"), cells.states.iter().map(restore).collect())
    }

    pub(super) fn complete(&mut self, chart: Chart, region: RegionId) -> Expr {
        let preference = |&node: &NodeId| match chart.model.nodes[node].kind {
            NodeKind::Initial => 0,
            NodeKind::DeepHistory => 1,
            NodeKind::ShallowHistory => 2,
            _ => 3,
        };
        let entry = chart.model.regions[region].nodes.iter().copied().min_by_key(preference);
        let by_default = self.run(chart.instance, Routine::Arrive(entry.expect("a region has an entry node")));
        let cells = self.cells(chart, region);
        let below = |&state: &NodeId| self.in_regions(chart, &chart.state(state).regions, Routine::Complete);
        sequence([
            when(holds(cells.active, 0), by_default),
            switch(cells.active, cells.states.iter().map(below).collect()),
        ])
    }

    pub(super) fn enter_region(&mut self, chart: Chart, region: RegionId) -> Expr {
        let cells = self.cells(chart, region);
        let entries = cells.states.iter().map(|&state| self.run(chart.instance, Routine::EnterState(state)));
        switch(cells.active, entries.collect())
    }

    pub(super) fn enter_state(&mut self, chart: Chart, state: NodeId) -> Expr {
        let (phase, state) = (chart.phase(chart.model.nodes[state].region), chart.state(state));
        let entry = sequence([set(phase, Expr::Int(ENTERED)), self.actions(&state.entry, chart.scope)]);
        sequence([when(holds(phase, PLACED), entry), self.in_regions(chart, &state.regions, Routine::EnterRegion)])
    }
}
