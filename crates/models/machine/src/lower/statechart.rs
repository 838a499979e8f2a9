//! The start and the step of one statechart.

use fusee_program::{Address, Expr};

use super::code::{assume, clear, give, holds, sequence, set, switch, when};
use super::configuration::UNTOUCHED;
use super::layout::region_name;
use super::{Lowering, Routine, Scope};
use crate::model::{
    Body, Expression, ExpressionKind, NodeId, NodeKind, Orthogonal, RegionId, RunUpon, State, Statechart, Trigger,
    Variable,
};

/// An instance of a statechart.
#[derive(Clone, Copy)]
pub(super) struct Chart<'a> {
    pub instance: usize,
    pub model: &'a Statechart,
    pub scope: Scope<'a>,
    pub phases: Address,
    pub samples: Address,
}

impl<'a> Chart<'a> {
    pub fn state(self, node: NodeId) -> &'a State {
        let NodeKind::State(state) = &self.model.nodes[node].kind else { unreachable!("the node is a state") };
        state
    }
}

impl<'a> Lowering<'a> {
    pub(super) fn chart(&self, instance: usize) -> Chart<'a> {
        let Body::Statechart(model) = &self.component(instance).body else { unreachable!("only charts have states") };
        let workspace = self.workspaces[&instance];
        let scope = Scope { instance, locals: &model.locals, frame: workspace.locals, ..Scope::default() };
        Chart { instance, model, scope, phases: workspace.phases, samples: workspace.samples }
    }

    pub(super) fn statechart_routine(&mut self, chart: Chart, routine: Routine) -> (String, Expr) {
        let of_region = |verb, region| format!("{verb} {}", region_name(chart.model, region));
        let of_node = |verb, id: NodeId| {
            let node = &chart.model.nodes[id];
            format!("{}.{}", of_region(verb, node.region), node.name.text)
        };
        match routine {
            Routine::Start => ("start".into(), self.start_statechart(chart)),
            Routine::Step => ("step".into(), self.step_statechart(chart)),
            Routine::StepRegion(region) => (of_region("step", region), self.step_region(chart, region)),
            Routine::StepState(state) => (of_node("step", state), self.step_state(chart, state)),
            Routine::ExitRegion(region) => (of_region("exit", region), self.exit_region(chart, region)),
            Routine::ExitState(state) => (of_node("exit", state), self.exit_state(chart, state)),
            Routine::Arrive(node) => (of_node("arrive at", node), self.arrive(chart, node)),
            Routine::RestoreDeep(region) => (of_region("restore", region), self.restore(chart, region, true)),
            Routine::Complete(region) => (of_region("complete", region), self.complete(chart, region)),
            Routine::EnterRegion(region) => (of_region("enter", region), self.enter_region(chart, region)),
            Routine::EnterState(state) => (of_node("enter", state), self.enter_state(chart, state)),
            Routine::Fire(transition) => (format!("fire {transition}"), self.fire(chart, transition)),
            Routine::Forward | Routine::Send | Routine::Push(_) | Routine::Pop(_) => unreachable!("not a chart's"),
        }
    }

    fn start_statechart(&mut self, chart: Chart) -> Expr {
        let Chart { instance, model, .. } = chart;
        let mut parts = vec![clear(chart.phases, model.regions.len())];
        for (variable, cell) in model.variables.iter().zip(self.instances[instance].variables.clone()) {
            parts.push(self.put(cell, &variable.initial, chart.scope));
        }
        parts.push(self.in_regions(chart, &model.top_regions, Routine::Complete));
        parts.push(self.in_regions(chart, &model.top_regions, Routine::EnterRegion));
        parts.push(self.settle(chart));
        sequence(parts)
    }

    fn step_statechart(&mut self, chart: Chart) -> Expr {
        let Chart { instance, model, .. } = chart;
        let mut parts = vec![self.assume_ports(instance), self.withdraw_outputs(instance)];
        parts.push(clear(chart.phases, model.regions.len()));
        let mut step = vec![self.clear_variables(chart, |variable| variable.is_resettable), self.sample_guards(chart)];
        step.push(self.in_regions(chart, &model.top_regions, Routine::StepRegion));
        step.extend(self.instances[instance].inputs.values().map(|input| input.withdraw()));
        step.push(self.settle(chart));
        parts.push(when(self.is_stimulated(chart), sequence(step)));
        sequence(parts)
    }

    /// What ends both the start and a step.
    fn settle(&mut self, chart: Chart) -> Expr {
        let layout = &self.instances[chart.instance];
        let internal = layout.outputs.iter().filter(|&(&event, _)| self.is_internal(chart.instance, event));
        let mut parts: Vec<_> = internal
            .map(|(event, output)| when(output.is_present(), layout.inputs[event].raise(output.arguments())))
            .collect();
        parts.extend(chart.model.invariants.iter().map(|invariant| assume(self.value(invariant, chart.scope))));
        for (id, node) in chart.model.nodes.iter().enumerate() {
            let NodeKind::State(state) = &node.kind else { continue };
            for invariant in &state.invariants {
                parts.push(when(self.is_active(chart, id), assume(self.value(invariant, chart.scope))));
            }
        }
        parts.push(self.clear_variables(chart, |variable| variable.is_transient));
        sequence(parts)
    }

    fn clear_variables(&self, chart: Chart, is_cleared: fn(&Variable) -> bool) -> Expr {
        let variables = chart.model.variables.iter().zip(&self.instances[chart.instance].variables);
        let cleared = variables.filter(|(variable, _)| is_cleared(variable));
        sequence(cleared.map(|(variable, &cell)| clear(cell, self.library.size(&variable.ty))))
    }

    fn is_stimulated(&self, chart: Chart) -> Expr {
        let layout = &self.instances[chart.instance];
        let external = layout.inputs.iter().filter(|&(&event, _)| !self.is_internal(chart.instance, event));
        let mut stimuli: Vec<_> = external.map(|(_, input)| input.is_present()).collect();
        match chart.model.schedule.run_upon {
            RunUpon::Anything => return Expr::Int(1),
            RunUpon::ExternalEvent => {}
            // A timeout stays true, so it counts only while an active state waits for it.
            RunUpon::ExternalEventOrTimeout => {
                for transition in &chart.model.transitions {
                    for timeout in transition.trigger.iter().flat_map(timeouts) {
                        let has_expired = holds(layout.timeouts[timeout], 0);
                        stimuli.push(Expr::all([self.is_active(chart, transition.source), has_expired]));
                    }
                }
            }
        }
        Expr::any(stimuli)
    }

    /// The invariants of the ports, and those of their interfaces that are about inputs.
    pub(super) fn assume_ports(&mut self, instance: usize) -> Expr {
        let (library, component) = (self.library, self.component(instance));
        let mut parts = Vec::new();
        for (index, port) in component.ports.iter().enumerate() {
            let scope = Scope { instance, ..Scope::default() };
            parts.extend(port.invariants.iter().map(|invariant| assume(self.value(invariant, scope))));
            if matches!(component.body, Body::Statechart(_)) {
                let is_input = |event: usize| port.direction(&port.events(library)[event]).is_input();
                let invariants = library.interfaces[port.interface].invariants.iter();
                for invariant in invariants.filter(|invariant| reads_event(invariant, &is_input)) {
                    parts.push(assume(self.value(invariant, Scope { port: Some(index), ..scope })));
                }
            }
        }
        sequence(parts)
    }

    /// Runs a routine of each of some orthogonal regions.
    pub(super) fn in_regions(&mut self, chart: Chart, regions: &[RegionId], routine: fn(RegionId) -> Routine) -> Expr {
        let bodies = regions.iter().map(|&region| self.run(chart.instance, routine(region))).collect();
        self.in_schedule(chart, regions, bodies)
    }

    fn in_schedule(&mut self, chart: Chart, regions: &[RegionId], bodies: Vec<Expr>) -> Expr {
        let Some(span) = regions.get(1).map(|&second| chart.model.regions[second].name.span) else {
            return sequence(bodies);
        };
        match chart.model.schedule.orthogonal {
            Orthogonal::Sequential => sequence(bodies),
            Orthogonal::Unordered => self.in_any_order(bodies, span),
            Orthogonal::Parallel => self.refuse("the parallel schedule of orthogonal regions is not supported", span),
        }
    }

    /// Returns whether anything fired. A region that this step has entered does not react.
    fn step_region(&mut self, chart: Chart, region: RegionId) -> Expr {
        let cells = self.cells(chart, region);
        let steps = cells.states.iter().map(|&state| give(self.run(chart.instance, Routine::StepState(state))));
        when(holds(chart.phase(region), UNTOUCHED), switch(cells.active, steps.collect()))
    }

    /// Returns whether anything fired.
    fn step_state(&mut self, chart: Chart, state: NodeId) -> Expr {
        let (own, regions) = (self.leave(chart, state), &chart.state(state).regions);
        if regions.is_empty() {
            return give(own);
        }
        let fired = self.scratch(1);
        let step = |&region| when(self.run(chart.instance, Routine::StepRegion(region)), set(fired, Expr::Int(1)));
        let steps = regions.iter().map(step).collect();
        let inner = sequence([set(fired, Expr::Int(0)), self.in_schedule(chart, regions, steps), Expr::load(fired)]);
        give(Expr::any(if chart.model.schedule.is_bottom_up { [inner, own] } else { [own, inner] }))
    }
}

fn timeouts(trigger: &Trigger) -> Vec<usize> {
    match trigger {
        Trigger::Timeout(timeout) => vec![*timeout],
        Trigger::Binary(_, left, right) => [timeouts(left), timeouts(right)].concat(),
        _ => Vec::new(),
    }
}

fn reads_event(expression: &Expression, wanted: &impl Fn(usize) -> bool) -> bool {
    match expression.kind {
        ExpressionKind::Present(event) | ExpressionKind::Argument(event, _) => wanted(event.event),
        _ => expression.operands().into_iter().any(|operand| reads_event(operand, wanted)),
    }
}
