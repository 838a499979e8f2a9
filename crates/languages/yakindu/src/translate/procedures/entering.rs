//! Leaving and entering states, in Yakindu's order: each action runs at the moment when it is reached.

use fusee_core::Span;

use super::{Routine, fault};
use crate::chart::{DEFAULT_POINT, RegionId, TransitionId, VertexId, VertexKind};
use crate::translate::code::Code;
use crate::translate::{Translated, Translation, unsupported};

/// A vertex, and the entry point that is asked for.
type Target<'a> = (VertexId, Option<&'a str>);

impl<'a> Translation<'a> {
    pub(super) fn leave(&mut self, owner: Option<VertexId>) -> Translated<Code> {
        let (chart, mut code) = (self.chart, Code::default());
        for &region in chart.regions_of(owner) {
            let active = self.plan.regions[region].active.clone();
            code.append(self.switch(region, &active, |this, state| Ok(this.call(Routine::Leave(state))))?);
        }
        if let Some(vertex) = owner.map(|state| &chart.vertices[state]) {
            let region = &self.plan.regions[vertex.region];
            code.line(vertex.name.span, format!("{} := {};", region.active, region.none));
        }
        code.append(self.stop_timers(owner));
        code.append(self.boundary_actions(owner, false)?);
        Ok(code)
    }

    /// Enters a state, or the statechart, and then each of its regions as `inside` says.
    pub(super) fn enter(
        &mut self,
        owner: Option<VertexId>,
        mut inside: impl FnMut(&mut Self, RegionId) -> Translated<Code>,
    ) -> Translated<Code> {
        let (chart, outer) = (self.chart, std::mem::replace(&mut self.context, owner));
        let mut code = self.start_timers(owner)?;
        code.append(self.boundary_actions(owner, true)?);
        if let Some(state) = owner {
            let (vertex, region) = (&chart.vertices[state], &self.plan.regions[chart.vertices[state].region]);
            code.line(vertex.name.span, format!("{} := {};", region.active, self.literal(state)));
            code.line(vertex.name.span, format!("{} := true;", region.is_new));
            if let (Some(history), VertexKind::State) = (&region.history, vertex.kind) {
                code.line(vertex.name.span, format!("{history} := {};", region.active));
            }
        }
        for (position, &region) in chart.regions_of(owner).iter().enumerate() {
            if let Some(state) = owner.filter(|_| position > 0) {
                let check = format!("assert({}); // An earlier region has not left the state.", self.is_in(state).text);
                code.line(chart.regions[region].name.span, check);
            }
            code.append(inside(self, region)?);
        }
        self.context = outer;
        Ok(code)
    }

    pub(super) fn enter_region(&mut self, region: RegionId, point: Option<&str>) -> Code {
        match point.and_then(|point| self.chart.entry(region, point)).or(self.chart.entry(region, DEFAULT_POINT)) {
            Some(entry) => self.call(Routine::Arrive(entry)),
            None => fault(self.chart.regions[region].name.span, "The region has no default entry."),
        }
    }

    pub(super) fn arrive(&mut self, id: VertexId) -> Translated<Code> {
        let (chart, vertex) = (self.chart, &self.chart.vertices[id]);
        let (span, first) = (vertex.name.span, vertex.outgoing.first().copied());
        let fire = |this: &mut Self, transition: Option<TransitionId>| {
            transition.map_or(fault(span, "No transition leads on."), |transition| this.call(Routine::Fire(transition)))
        };
        Ok(match vertex.kind {
            VertexKind::State | VertexKind::Final => {
                self.enter(Some(id), |this, region| Ok(this.enter_region(region, None)))?
            }
            VertexKind::Initial | VertexKind::Synchronization => fire(self, first),
            VertexKind::Exit => fire(self, chart.exit_transition(id)),
            VertexKind::Choice => {
                let mut code = self.try_transitions(id, "return;")?;
                code.append(fault(span, "No branch is enabled."));
                code
            }
            VertexKind::ShallowHistory | VertexKind::DeepHistory => {
                let (region, mut code) = (&self.plan.regions[vertex.region], Code::default());
                let remembers = format!("if ({} != {})", region.history.as_deref().unwrap_or_default(), region.none);
                code.block(span, remembers, self.restore(vertex.region, vertex.kind == VertexKind::DeepHistory)?);
                let default = chart
                    .entry(vertex.region, DEFAULT_POINT)
                    .and_then(|entry| chart.vertices[entry].outgoing.first().copied());
                code.otherwise(span, fire(self, first.or(default)));
                code
            }
        })
    }

    pub(super) fn restore(&mut self, region: RegionId, is_deep: bool) -> Translated<Code> {
        let (variables, span) = (&self.plan.regions[region], self.chart.regions[region].name.span);
        let (history, mut code) = (variables.history.clone().unwrap_or_default(), Code::default());
        if is_deep {
            code.line(span, format!("assert({history} != {}); // The region remembers a state.", variables.none));
        }
        code.append(self.switch(region, &history, |this, state| {
            match is_deep && !this.chart.vertices[state].regions.is_empty() {
                true => this.enter(Some(state), |this, inner| Ok(this.call(Routine::RestoreDeep(inner)))),
                false => Ok(this.call(Routine::Arrive(state))),
            }
        })?);
        Ok(code)
    }

    /// The transitions that fire as one with this: all that enter a join, or all that leave a fork.
    pub(super) fn partners(&self, id: TransitionId) -> Vec<TransitionId> {
        let (chart, transition) = (self.chart, &self.chart.transitions[id]);
        let (source, target) = (&chart.vertices[transition.source], &chart.vertices[transition.target]);
        if source.kind == VertexKind::Synchronization {
            source.outgoing.clone()
        } else if source.is_state() && target.kind == VertexKind::Synchronization {
            let mut joined = target.incoming.clone();
            joined.retain(|&other| chart.vertices[chart.transitions[other].source].is_state());
            joined
        } else {
            vec![id]
        }
    }

    /// The region in which a compound transition leaves one vertex, and enters one.
    pub(in crate::translate) fn innermost_region(
        &self,
        sources: &[VertexId],
        targets: &[VertexId],
        span: Span,
    ) -> Translated<RegionId> {
        let (chart, ends) = (self.chart, || sources.iter().chain(targets));
        let mut around = chart.ancestry(sources[0]).map(|vertex| chart.vertices[vertex].region);
        let region = around.find(|&region| ends().all(|&end| chart.holder(region, end).is_some()));
        let is_sound = |&region: &RegionId| {
            let [left, entered] = [sources[0], targets[0]].map(|end| chart.holder(region, end));
            sources.iter().all(|&source| chart.holder(region, source) == left)
                && (left != entered || ends().any(|&end| Some(end) == left))
        };
        region.filter(is_sound).ok_or_else(|| unsupported("transitions between orthogonal regions", span))
    }

    pub(super) fn fire(&mut self, id: TransitionId) -> Translated<Code> {
        let (chart, mut code) = (self.chart, Code::default());
        let transitions: Vec<_> = self.partners(id).into_iter().map(|partner| &chart.transitions[partner]).collect();
        let (sources, ends): (Vec<_>, Vec<_>) = transitions.iter().map(|one| (one.source, one.target)).unzip();
        let (source, span) = (&chart.vertices[sources[0]], chart.transitions[id].label.span);
        let region = self.innermost_region(&sources, &ends, span)?;
        if source.is_entry() && region != source.region {
            return Err(unsupported("transitions from an entry node out of its region", span));
        }
        let [left, entered] =
            [sources[0], ends[0]].map(|end| chart.holder(region, end).filter(|&one| chart.vertices[one].is_state()));
        code.append(left.map(|left| self.call(Routine::Leave(left))).unwrap_or_default());
        for transition in &transitions {
            self.context = Some(transition.source);
            code.append(self.effects(&transition.label.effects)?);
        }
        let targets: Vec<_> = transitions
            .iter()
            .map(|one| (one.target, one.label.entry_point.as_ref().map(|point| point.text.as_str())))
            .collect();
        code.append(self.enter_towards(region, &targets, span)?);
        if left.is_some() && entered.is_some() {
            code.append(self.reactions_around(region));
        }
        Ok(code)
    }

    fn enter_towards(&mut self, region: RegionId, targets: &[Target<'a>], span: Span) -> Translated<Code> {
        let holders =
            targets.iter().filter_map(|&(target, point)| Some((self.chart.holder(region, target)?, target, point)));
        let inside: Vec<_> = holders.collect();
        let Some(&(holder, target, point)) = inside.first() else { return Ok(self.enter_region(region, None)) };
        if inside.iter().any(|&(other, its_target, _)| other != holder || (its_target == holder) != (target == holder))
        {
            return Err(unsupported("forks whose targets are not in orthogonal regions", span));
        }
        match point.filter(|_| self.chart.vertices[holder].is_state()) {
            _ if holder != target => self.enter(Some(holder), |this, inner| this.enter_towards(inner, targets, span)),
            Some(_) => self.enter(Some(holder), |this, inner| Ok(this.enter_region(inner, point))),
            None => Ok(self.call(Routine::Arrive(holder))),
        }
    }
}
