//! When a join may fire. It takes the turn of all its sources, so none of them may have anything better to do.

use super::Writer;
use super::statechart::Chart;
use crate::model::{Guard, NodeId, Orthogonal, RegionId, Statechart};
use crate::procedural::{Alternative, Block, Expr, Statement};

impl Writer<'_> {
    /// The other sources must all be active, and not since this step. What outranks the join there goes first.
    pub(super) fn partners_are_ready(&mut self, chart: &Chart, id: usize) -> Expr {
        let (model, mut conditions) = (chart.model, Vec::new());
        let partners = model.partners(id);
        for &other in partners.iter().filter(|_| partners.len() > 1) {
            let partner = &model.transitions[other];
            if !model.nodes[partner.source].kind.is_state() || matches!(partner.guard, Guard::Else) {
                self.refuse("a join of transitions from pseudostates, or with else, is not supported", partner.span);
                return Expr::boolean(false);
            }
        }
        for other in partners.into_iter().filter(|&other| other != id) {
            let source = model.transitions[other].source;
            conditions.push(self.is_active(source));
            conditions
                .extend(model.regions_that_react_for(source).into_iter().map(|region| chart.is_untouched(region)));
        }
        for other in model.partners_to_come(id) {
            conditions.extend(model.betters(other, id).into_iter().map(|rival| self.can_fire(chart, rival).negated()));
        }
        Expr::all(conditions)
    }

    /// A join that ties with a transition of another source either fires, or leaves this source to do without it.
    pub(super) fn fire_or_yield(
        &mut self,
        chart: &Chart,
        id: usize,
        fire: Block,
        without: impl FnOnce(&mut Self) -> Block,
    ) -> Block {
        let model = chart.model;
        let [mut earlier, mut later] = [Vec::new(), Vec::new()];
        for other in model.partners_to_come(id) {
            let rivals = model.leaving(model.transitions[other].source).into_iter();
            for rival in rivals.filter(|&rival| rival != other && model.rank(rival) == model.rank(other)) {
                (if rival < other { &mut earlier } else { &mut later }).push(self.can_fire(chart, rival));
            }
        }
        if earlier.is_empty() && later.is_empty() {
            return fire;
        }
        let without = without(self);
        let ways = [(Expr::any(earlier), without.clone()), (Expr::boolean(true), fire), (Expr::any(later), without)];
        let alternative = |(guard, body)| Alternative { guard, body, transition: Some(id) };
        vec![Statement::Choose(ways.map(alternative).into(), Vec::new())]
    }

    fn can_fire(&self, chart: &Chart, id: usize) -> Expr {
        let sources = chart.model.partners(id).into_iter().map(|one| chart.model.transitions[one].source);
        let is_ready = |source: NodeId| [self.is_active(source), chart.is_untouched(chart.model.nodes[source].region)];
        Expr::all(sources.flat_map(is_ready).chain([self.is_enabled(chart, id)]))
    }
}

impl Statechart {
    /// If anything has fired in one of these, the state has had its turn.
    pub(super) fn regions_that_react_for(&self, state: NodeId) -> Vec<RegionId> {
        let is_inside = |region: &RegionId| {
            self.regions[*region].parent.is_some_and(|parent| self.ancestry(parent).any(|outer| outer == state))
        };
        let inner = (0..self.regions.len()).filter(|region| self.schedule.is_bottom_up && is_inside(region));
        [self.nodes[state].region].into_iter().chain(inner).collect()
    }

    /// The other transitions of a join whose sources may not have had their turn yet.
    fn partners_to_come(&self, id: usize) -> Vec<usize> {
        let path = |id: usize| {
            let mut regions: Vec<_> = self.regions_around(self.nodes[self.transitions[id].source].region).collect();
            regions.reverse();
            regions
        };
        let is_sequential = self.schedule.orthogonal == Orthogonal::Sequential;
        self.partners(id)
            .into_iter()
            .filter(|&other| other != id && (!is_sequential || path(other) > path(id)))
            .collect()
    }

    /// The transitions that go before one of a join, except those that go before its partner `current` too.
    fn betters(&self, id: usize, current: usize) -> Vec<usize> {
        let source = self.transitions[id].source;
        let lies_in = |inner: NodeId, outer: NodeId| self.ancestry(inner).any(|node| node == outer);
        let is_better = |&rival: &usize| match self.transitions[rival].source {
            from if from == source => self.rank(rival) > self.rank(id),
            from if !self.nodes[from].kind.is_state() => false,
            from if self.schedule.is_bottom_up => lies_in(from, source),
            from => lies_in(source, from) && !lies_in(self.transitions[current].source, from),
        };
        (0..self.transitions.len()).filter(is_better).collect()
    }
}
