//! Regions, states and transitions that keep their shape in Gamma.

use fusee_core::{Diagnostic, Span};

use super::arithmetic::{Level, Value};
use super::code::Code;
use super::declarations::Type;
use super::{Style, Translated, Translation, unsupported};
use crate::chart::{RegionId, Transition, TransitionId, VertexId, VertexKind};
use crate::tree::{Direction, Reaction, Trigger};

#[derive(Default)]
struct Shape {
    transitions: Code,
    /// The variable that stops all transitions once a final state is reached.
    end: Option<String>,
}

/// A transition in Gamma, between these references.
struct Arrow<'r> {
    ends: [&'r str; 2],
    label: &'r Reaction,
    leaves_state: bool,
    is_else: bool,
    /// The label of the transition that takes over at an exit node.
    sequel: Option<&'r Reaction>,
}

impl Translation<'_> {
    pub(super) fn structure(&mut self) -> Translated<Code> {
        let (chart, mut shape) = (self.chart, Shape::default());
        if let Some(reaction) = chart.definitions.reactions.first() {
            return Err(unsupported("in Gamma's import, reactions of the statechart itself", reaction.span));
        }
        let first_final = chart.vertices.iter().find(|vertex| vertex.kind == VertexKind::Final);
        shape.end = first_final
            .filter(|_| self.style == Style::Imported)
            .map(|one| self.hidden(one.name.span, "end", Type::Boolean));
        let mut code = self.regions(&chart.top_regions, &mut shape)?;
        code.paragraph(shape.transitions);
        Ok(code)
    }

    fn regions(&mut self, regions: &[RegionId], shape: &mut Shape) -> Translated<Code> {
        let mut code = Code::default();
        for &id in regions {
            let (region, mut nodes) = (&self.chart.regions[id], Code::default());
            region.vertices.iter().try_for_each(|&vertex| self.node(vertex, shape, &mut nodes))?;
            code.block(region.name.span, format!("region {}", self.drawn.regions[id]), nodes);
        }
        Ok(code)
    }

    fn node(&mut self, id: VertexId, shape: &mut Shape, code: &mut Code) -> Translated<()> {
        let (chart, mut timeouts) = (self.chart, Code::default());
        let (vertex, span) = (&chart.vertices[id], chart.vertices[id].name.span);
        self.context = Some(id);
        let order = self.in_order(id);
        order.iter().try_for_each(|&transition| self.transition(transition, &order, shape, &mut timeouts))?;
        let keyword = match (vertex.kind, &vertex.outgoing[..]) {
            (VertexKind::State | VertexKind::Final, _) => "state",
            (VertexKind::Exit, _) => return Ok(()),
            (VertexKind::Initial, _) => "initial",
            (VertexKind::ShallowHistory, _) => "shallow history",
            (VertexKind::DeepHistory, _) => "deep history",
            (VertexKind::Choice, &[only]) if !chart.transitions[only].label.has_condition() => "merge",
            (VertexKind::Choice, _) => "choice",
            (VertexKind::Synchronization, _) if vertex.incoming.len() < 2 => "fork",
            (VertexKind::Synchronization, [_]) => "join",
            (VertexKind::Synchronization, _) => {
                return Err(unsupported("in Gamma's import, synchronizations that both join and fork", span));
            }
        };
        let head = format!("{keyword} {}", self.drawn.vertices[id]);
        match self.contents(id, timeouts, shape)? {
            contents if contents.is_empty() => code.line(span, head),
            contents => code.block(span, head, contents),
        }
        Ok(())
    }

    fn contents(&mut self, id: VertexId, mut entry: Code, shape: &mut Shape) -> Translated<Code> {
        let (vertex, mut code, mut added) = (&self.chart.vertices[id], Code::default(), Code::default());
        if let (VertexKind::Final, Some(end)) = (vertex.kind, &shape.end) {
            entry.line(vertex.name.span, format!("{end} := true;"));
        }
        entry.append(self.boundary_actions(Some(id), true)?);
        for (keyword, actions) in [("entry /", entry), ("exit /", self.boundary_actions(Some(id), false)?)] {
            if !actions.is_empty() {
                code.under(vertex.name.span, keyword, actions);
            }
        }
        for reaction in vertex.reactions.iter().filter(|reaction| reaction.is_regular()) {
            added.append(self.reaction_region(reaction, shape)?);
        }
        code.append(self.regions(&vertex.regions, shape)?);
        code.append(added);
        Ok(code)
    }

    /// What a state, or the statechart, does on entry or on exit.
    pub(super) fn boundary_actions(&mut self, owner: Option<VertexId>, is_entry: bool) -> Translated<Code> {
        let is_meant = |one: &Trigger| matches!((one, is_entry), (Trigger::Entry, true) | (Trigger::Exit, false));
        let mut code = Code::default();
        for reaction in self.chart.reactions_of(owner).iter().filter(|one| one.triggers.iter().any(is_meant)) {
            self.guarded(Value::all([]), reaction, &mut code)?;
        }
        Ok(code)
    }

    /// The transitions of a vertex, in the order in which they are tried. Yakindu tries a choice's default last.
    pub(super) fn in_order(&self, vertex: VertexId) -> Vec<TransitionId> {
        let (chart, mut order) = (self.chart, self.chart.vertices[vertex].outgoing.clone());
        let is_default =
            |&id: &TransitionId| chart.transitions[id].label.is_default || !chart.transitions[id].label.has_condition();
        if self.style != Style::Imported
            && chart.vertices[vertex].kind == VertexKind::Choice
            && let Some(position) = order.iter().position(is_default)
        {
            order[position..].rotate_left(1);
        }
        order
    }

    fn transition(
        &mut self,
        id: TransitionId,
        order: &[TransitionId],
        shape: &mut Shape,
        timeouts: &mut Code,
    ) -> Translated<()> {
        let chart = self.chart;
        let Transition { source, mut target, ref label, .. } = chart.transitions[id];
        let (leaves_state, mut sequel) = (chart.vertices[source].is_state(), None);
        self.innermost_region(&[source], &[target], label.span)?;
        if leaves_state && !label.has_condition() && chart.vertices[target].kind != VertexKind::Synchronization {
            let mut inside = chart.vertices[source].regions.iter().flat_map(|&region| &chart.regions[region].vertices);
            return match inside
                .any(|&one| chart.vertices[one].kind == VertexKind::Exit && chart.exit_transition(one) == Some(id))
            {
                true => Ok(()),
                false => Err(unsupported("in Gamma's import, transitions without a trigger", label.span)),
            };
        }
        if chart.vertices[target].kind == VertexKind::Exit {
            let onward = chart.exit_transition(target).map(|onward| &chart.transitions[onward]);
            let onward = onward.filter(|onward| chart.vertices[onward.target].kind != VertexKind::Exit);
            let onward = onward.ok_or_else(|| no_way_on(chart.vertices[target].name.span))?;
            (target, sequel) = (onward.target, Some(&onward.label));
        }
        if let Some(point) = sequel.unwrap_or(label).entry_point.as_ref() {
            return Err(unsupported("in Gamma's import, entry points", point.span));
        }
        let is_else = label.is_default && (self.style == Style::Imported || order.last() == Some(&id));
        let [from, to] = [source, target].map(|end| self.drawn.references[end].clone());
        self.arrow(Arrow { ends: [&from, &to], label, leaves_state, is_else, sequel }, shape, timeouts)
    }

    /// A local reaction is a region of its own. One with a timer moves to a second state, so that it fires once.
    fn reaction_region(&mut self, reaction: &Reaction, shape: &mut Shape) -> Translated<Code> {
        let (span, mut timeouts) = (reaction.span, Code::default());
        let timer = reaction.timers().next();
        if timer.is_some_and(|timer| timer.is_periodic || reaction.triggers.len() > 1) {
            return Err(unsupported(
                "in Gamma's import, local reactions with `every`, or with more than a timer,",
                span,
            ));
        }
        let [region, entry, state] =
            ["localReactionRegion", "Entry", "LocalReactionState"].map(|stem| self.drawn.numbered(stem));
        let last = timer.map(|_| self.drawn.numbered("LocalReactionState"));
        shape.transitions.line(span, format!("transition from {entry} to {state}"));
        let ends = [&state, last.as_ref().unwrap_or(&state)].map(String::as_str);
        self.arrow(
            Arrow { ends, label: reaction, leaves_state: true, is_else: false, sequel: None },
            shape,
            &mut timeouts,
        )?;
        let (mut nodes, mut on_entry, mut code) =
            (Code::of(span, format!("initial {entry}")), Code::default(), Code::default());
        match last {
            Some(last) => {
                on_entry.under(span, "entry /", timeouts);
                nodes.block(span, format!("state {state}"), on_entry);
                nodes.line(span, format!("state {last}"));
            }
            None => nodes.line(span, format!("state {state}")),
        }
        code.block(span, format!("region {region}"), nodes);
        Ok(code)
    }

    fn arrow(&mut self, arrow: Arrow, shape: &mut Shape, timeouts: &mut Code) -> Translated<()> {
        let Arrow { ends: [from, to], label, leaves_state, is_else, sequel } = arrow;
        let mut triggers = Vec::new();
        for trigger in &label.triggers {
            triggers.extend(self.trigger(trigger, from, timeouts)?);
        }
        let mut head = format!("transition from {from} to {to}");
        if !triggers.is_empty() {
            head += &format!(" when {}", triggers.join(" || "));
        } else if leaves_state && label.triggers.is_empty() && label.has_condition() {
            head += " when cycle";
        }
        let running = shape.end.as_ref().filter(|_| leaves_state).map(|end| Value::atom(end, Type::Boolean).negated());
        let guard = label.guard.as_ref().map(|guard| self.pure(guard, Type::Boolean)).transpose()?;
        if is_else && running.is_none() {
            head += " [else]";
        } else if running.is_some() || guard.is_some() {
            head += &format!(" [{}]", Value::all(running.into_iter().chain(guard)).text);
        }
        let mut effects = self.effects(&label.effects)?;
        effects.append(self.effects(sequel.map_or(&[], |sequel| &sequel.effects))?);
        let slash = if effects.is_empty() { "" } else { " /" };
        shape.transitions.under(label.span, head + slash, effects);
        Ok(())
    }

    /// A timer is set by the entry actions in `timeouts`.
    fn trigger(&mut self, trigger: &Trigger, state: &str, timeouts: &mut Code) -> Translated<Option<String>> {
        Ok(Some(match trigger {
            Trigger::Entry | Trigger::Exit => return Ok(None),
            Trigger::Always => "cycle".into(),
            Trigger::Event(event) => self.at_port(event, Direction::In)?,
            Trigger::Time(timer) => {
                let (duration, span) = (&timer.duration, timer.duration.amount.span);
                let name = self
                    .names
                    .fresh(&self.drawn.numbered(&format!("{}Timeout", state.rsplit('.').next().unwrap_or(state))));
                let (amount, unit) = match duration.unit {
                    "s" => (self.typed(&duration.amount, Type::Integer, timeouts)?, "s"),
                    _ => (self.milliseconds(duration, timeouts)?, "ms"),
                };
                self.fields.line(span, format!("timeout {name}"));
                timeouts.line(span, format!("set {name} := {} {unit};", amount.within(Level::Sum)));
                format!("timeout {name}")
            }
        }))
    }
}

fn no_way_on(exit: Span) -> Diagnostic {
    let error = Diagnostic::error("statechart", "no transition leads on from this exit node to a state");
    error.at(exit).hint("give the state around it a transition without a trigger")
}
