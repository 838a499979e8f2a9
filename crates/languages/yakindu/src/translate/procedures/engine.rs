//! The regions of a model whose steps are procedures: one that calls them, and the chart's own, which show the result.

use super::Routine;
use crate::chart::RegionId;
use crate::translate::code::Code;
use crate::translate::{Translated, Translation};
use crate::tree::Direction;

impl Translation<'_> {
    pub(in crate::translate) fn engine(&mut self) -> Translated<Code> {
        self.declare_plan()?;
        let (span, mut transitions, start) = (self.chart.name.span, Code::default(), self.call(Routine::Enter));
        let (mut code, running) = self.driver(start, &mut transitions);
        // Only a trigger can read a timeout, so a chain of choices copies each to a variable.
        let (mut nodes, mut source, mut trigger) = (Code::default(), running.clone(), " when cycle");
        let mut arms = vec![(String::new(), Code::default())];
        for timer in &self.plan.timers {
            let choice = self.drawn.others.fresh(&format!("Read{}", timer.clock));
            nodes.line(timer.span, format!("choice {choice}"));
            for (condition, effect) in arms {
                transitions.under(
                    timer.span,
                    format!("transition from {source} to {choice}{trigger}{condition}"),
                    effect,
                );
            }
            let note = Code::of(timer.span, format!("{} := true;", timer.is_due));
            arms = vec![(format!(" when timeout {} /", timer.clock), note), (" [else]".into(), Code::default())];
            (source, trigger) = (choice, "");
        }
        let (last, step) = (self.drawn.others.fresh("Stepping"), self.take_step());
        nodes.line(span, format!("merge {last}"));
        for (condition, effect) in arms {
            transitions.under(span, format!("transition from {source} to {last}{trigger}{condition}"), effect);
        }
        transitions.under(span, format!("transition from {last} to {running} /"), step);
        code.append(nodes);
        let mut regions = self.driver_region(code);
        self.chart.top_regions.iter().for_each(|&region| self.mirror(region, &mut regions, &mut transitions));
        self.write_routines()?;
        regions.paragraph(transitions);
        regions.paragraph(std::mem::take(&mut self.plan.written));
        Ok(regions)
    }

    /// The first nodes of the region that calls the procedures, and the name of its state.
    pub(super) fn driver(&mut self, start: Code, transitions: &mut Code) -> (Code, String) {
        let (span, [entry, running]) =
            (self.chart.name.span, ["Starting", "Running"].map(|name| self.drawn.others.fresh(name)));
        transitions.under(span, format!("transition from {entry} to {running} /"), start);
        let mut nodes = Code::of(span, format!("initial {entry}"));
        nodes.line(span, format!("state {running}"));
        (nodes, running)
    }

    pub(super) fn driver_region(&mut self, nodes: Code) -> Code {
        let mut code = Code::default();
        code.block(self.chart.name.span, format!("region {}", self.drawn.others.fresh("yakindu")), nodes);
        code
    }

    /// What happens at one moment: first the timers, then the inputs in the order of their declaration.
    fn take_step(&mut self) -> Code {
        let (chart, mut code) = (self.chart, Code::default());
        for (id, state) in chart.vertices.iter().enumerate().filter(|(_, vertex)| vertex.is_state()) {
            let recall = format!("{} := {};", self.plan.regions[state.region].active, self.literal(id));
            code.line(state.name.span, format!("if (in-state({})) {recall}", self.qualified(id)));
        }
        code.append(self.expire_timers());
        for (id, event) in self.events.clone().into_iter().enumerate() {
            if let (Direction::In, Some(at_port)) = (event.direction, event.at_port) {
                let (span, value) =
                    (event.declaration.name.span, event.parameter.map(|name| format!("{at_port}::{name}")));
                code.when(span, &format!("{at_port}::"), self.deliver(id, value.as_deref(), span));
            }
        }
        if self.plan.execution.period.is_some() {
            code.append(self.call(Routine::Cycle));
        }
        let name = self.names.fresh("take_step");
        self.procedure(chart.name.span, &format!("{name}() : void"), code);
        Code::of(chart.name.span, format!("{name}();"))
    }

    /// A region that goes to whichever state its variable holds.
    fn mirror(&mut self, id: RegionId, code: &mut Code, transitions: &mut Code) {
        let (chart, span) = (self.chart, self.chart.regions[id].name.span);
        let states: Vec<_> = chart.states_of(id).collect();
        let Some(&first) = states.first() else { return };
        let entry = self.drawn.numbered("Entry");
        let choice = (states.len() > 1).then(|| self.drawn.numbered("Choice"));
        let mut nodes = Code::of(span, format!("initial {entry}"));
        choice.iter().for_each(|choice| nodes.line(span, format!("choice {choice}")));
        transitions.line(
            span,
            format!("transition from {entry} to {}", choice.as_ref().unwrap_or(&self.drawn.references[first])),
        );
        for state in states {
            let (vertex, mut inner) = (&chart.vertices[state], Code::default());
            if let Some(choice) = &choice {
                let (name, is_in) = (&self.drawn.references[state], self.is_in(state));
                transitions.line(vertex.name.span, format!("transition from {choice} to {name} [{}]", is_in.text));
                if chart.parent(state).is_some() || vertex.outgoing.len() + vertex.regions.len() > 0 {
                    let leaving = format!("transition from {name} to {choice} when cycle [{}]", is_in.negated().text);
                    transitions.line(vertex.name.span, leaving);
                }
            }
            vertex.regions.iter().for_each(|&region| self.mirror(region, &mut inner, transitions));
            let head = format!("state {}", self.drawn.vertices[state]);
            if inner.is_empty() {
                nodes.line(vertex.name.span, head)
            } else {
                nodes.block(vertex.name.span, head, inner)
            }
        }
        code.block(span, format!("region {}", self.drawn.regions[id]), nodes);
    }
}
