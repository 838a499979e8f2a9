//! Which states react in a step, and in which order.

use super::Routine;
use crate::chart::{RegionId, TransitionId, VertexId};
use crate::translate::arithmetic::{Level, Value};
use crate::translate::code::Code;
use crate::translate::declarations::Type;
use crate::translate::{Execution, Translated, Translation};
use crate::tree::{Direction, Reaction, Trigger};

impl Translation<'_> {
    pub(super) fn step(&mut self) -> Translated<Code> {
        let (span, mut code, mut turn) = (self.chart.name.span, Code::default(), Code::default());
        self.plan.regions.iter().for_each(|region| code.line(span, format!("{} := false;", region.is_new)));
        if Execution::is_child_first(self.chart) {
            let passes_on = self.regions_first(None, &mut turn)?;
            turn.when(span, &passes_on.text, self.stay(None));
        } else {
            turn.when(span, &self.is_running().text, self.stay(None));
            turn.append(self.regions_last(None)?);
        }
        code.append(turn);
        code.append(self.withdraw_events(|direction| direction != Direction::Out));
        code.append(self.withdraw_timers());
        Ok(code)
    }

    /// Whether the statechart has been entered, and not left.
    pub(super) fn is_running(&self) -> Value {
        let has_state = |&region: &RegionId| {
            let region = &self.plan.regions[region];
            Value::new(format!("{} != {}", region.active, region.none), Type::Boolean, Level::Comparison)
        };
        Value::any(self.chart.top_regions.iter().map(has_state))
    }

    /// The procedure returns whether the state has stayed, so that the one around it gets its turn.
    pub(super) fn react(&mut self, state: VertexId) -> Translated<Code> {
        let (span, mut code) = (self.chart.vertices[state].name.span, Code::default());
        let is_child_first = Execution::is_child_first(self.chart);
        if is_child_first && !self.chart.vertices[state].regions.is_empty() {
            let passes_on = self.regions_first(Some(state), &mut code)?;
            code.when(span, &passes_on.negated().text, Code::of(span, "return false;"));
        }
        code.append(self.try_transitions(state, "return false;")?);
        code.append(self.stay(Some(state)));
        if !is_child_first {
            code.append(self.regions_last(Some(state))?);
        }
        code.line(span, "return true;");
        Ok(code)
    }

    fn regions_last(&mut self, owner: Option<VertexId>) -> Translated<Code> {
        let mut code = Code::default();
        self.chart.regions_of(owner).iter().try_for_each(|&region| self.react_in(region, "", &mut code))?;
        Ok(code)
    }

    /// Only the last region decides whether its owner reacts too.
    fn regions_first(&mut self, owner: Option<VertexId>, code: &mut Code) -> Translated<Value> {
        let Some((&last, others)) = self.chart.regions_of(owner).split_last() else { return Ok(Value::any([])) };
        others.iter().try_for_each(|&region| self.react_in(region, "", code))?;
        let passes_on = self.names.fresh("has_stayed");
        code.line(self.chart.regions[last].name.span, format!("var {passes_on} : boolean := false;"));
        self.react_in(last, &format!("{passes_on} := "), code)?;
        Ok(Value::atom(passes_on, Type::Boolean))
    }

    fn react_in(&mut self, region: RegionId, assignment: &str, code: &mut Code) -> Translated<()> {
        let (span, variables) = (self.chart.regions[region].name.span, &self.plan.regions[region]);
        let (is_old, active) = (format!("not {}", variables.is_new), variables.active.clone());
        let react = |this: &mut Self, state| {
            Ok(Code::of(span, format!("{assignment}{}();", this.routine(Routine::React(state)))))
        };
        code.when(span, &is_old, self.switch(region, &active, react)?);
        Ok(())
    }

    /// Fires the first transition of a state or a choice that is enabled, and then does `after`.
    pub(super) fn try_transitions(&mut self, vertex: VertexId, after: &str) -> Translated<Code> {
        let (chart, mut code) = (self.chart, Code::default());
        for id in self.in_order(vertex) {
            let (label, partners) = (&chart.transitions[id].label, self.partners(id));
            if label.has_condition() || partners.len() > 1 || !chart.vertices[vertex].is_state() {
                let condition = self.is_enabled(id, &partners, &mut code)?;
                let mut taken = self.call(Routine::Fire(id));
                taken.line(label.span, after);
                code.block(label.span, format!("if ({})", condition.text), taken);
            }
        }
        Ok(code)
    }

    fn is_enabled(&mut self, id: TransitionId, partners: &[TransitionId], code: &mut Code) -> Translated<Value> {
        let mut condition = Value::all([]);
        for other in std::iter::once(id).chain(partners.iter().copied().filter(|&other| other != id)) {
            let transition = &self.chart.transitions[other];
            let is_ready = (other != id).then(|| self.is_active(transition.source));
            condition =
                Value::all([condition].into_iter().chain(is_ready).chain([self.is_triggered(&transition.label)?]));
            condition = self.and_guard(condition, &transition.label, code)?;
        }
        Ok(condition)
    }

    fn is_triggered(&self, reaction: &Reaction) -> Translated<Value> {
        let mut flags = Vec::new();
        for trigger in &reaction.triggers {
            match trigger {
                Trigger::Event(event) => flags.push(self.events[self.event(event)?].flag.as_str()),
                Trigger::Time(timer) => flags.push(self.timer_flag(timer)?),
                Trigger::Always => flags.push("true"),
                Trigger::Entry | Trigger::Exit => {}
            }
        }
        Ok(match reaction.triggers.is_empty() {
            true => Value::all([]),
            false => Value::any(flags.into_iter().map(|flag| Value::atom(flag, Type::Boolean))),
        })
    }

    fn stay(&mut self, owner: Option<VertexId>) -> Code {
        let has_reactions = self.chart.reactions_of(owner).iter().any(Reaction::is_regular);
        if has_reactions { self.call(Routine::LocalReactions(owner)) } else { Code::default() }
    }

    pub(super) fn local_reactions(&mut self, owner: Option<VertexId>) -> Translated<Code> {
        let mut code = Code::default();
        for reaction in self.chart.reactions_of(owner).iter().filter(|reaction| reaction.is_regular()) {
            self.guarded(self.is_triggered(reaction)?, reaction, &mut code)?;
        }
        Ok(code)
    }

    /// Child first, a transition within a region takes the turn of the states that end with that region, but not their
    /// local reactions. For those of the statechart, Yakindu asks only whether it ends with the region's state.
    pub(super) fn reactions_around(&mut self, region: RegionId) -> Code {
        let (chart, mut code) = (self.chart, Code::default());
        if !Execution::is_child_first(chart) {
            return code;
        }
        let is_last = |region: RegionId| chart.regions_of(chart.regions[region].parent).last() == Some(&region);
        let around: Vec<_> = chart.regions[region].parent.into_iter().flat_map(|state| chart.ancestry(state)).collect();
        let regions: Vec<_> =
            [region].into_iter().chain(around.iter().map(|&state| chart.vertices[state].region)).collect();
        for (&state, _) in around.iter().zip(&regions).take_while(|&(_, &inner)| is_last(inner)) {
            code.append(self.stay(Some(state)));
        }
        if regions[usize::from(!around.is_empty())..].iter().all(|&outer| is_last(outer)) {
            code.append(self.stay(None));
        }
        code
    }
}
