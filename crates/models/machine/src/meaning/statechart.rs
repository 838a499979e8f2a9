//! The start and the step of one statechart.

use std::collections::BTreeMap;

use super::configuration::Knowledge;
use super::expression::Scope;
use super::structure::is_passed;
use super::{Helper, SELF, Writer};
use crate::model::{
    Body, Expression, ExpressionKind, NodeId, NodeKind, Orthogonal, RegionId, RunUpon, Statechart, Trigger, Variable,
};
use crate::procedural::{Block, Expr, MethodId, Role, Statement, Ty};

/// A statechart, with the flags that it needs only during a step.
pub(super) struct Chart<'a> {
    pub model: &'a Statechart,
    /// Whether this step has entered a region. Only those have one for which it can matter.
    pub entered: BTreeMap<RegionId, Expr>,
    /// Whether a transition was enabled at the beginning of the step, if guards are sampled.
    pub samples: BTreeMap<usize, Expr>,
    /// Whether something inside a state has fired, if that goes before the state's own transitions.
    pub reacted: BTreeMap<NodeId, Expr>,
}

impl<'a> Writer<'a> {
    pub(super) fn write_statechart(&mut self, model: &'a Statechart) {
        let (library, id) = (self.library, self.id);
        for (index, function) in library.functions.iter().enumerate().filter(|(_, one)| one.owner == Some(id)) {
            let method = self.function(function);
            self.design.class_mut(id).methods.insert(MethodId::Function(index), method);
        }
        let chart = self.declare_flags(model);
        let (start, step) = (self.start_statechart(&chart), self.step_statechart(&chart));
        self.define_synchronous(start, step);
        self.write_inputs(|this, event, arguments| this.raise(&this.class().inputs[&event], arguments));
        for (event, input) in self.class().inputs.clone() {
            if self.is_internal(id, event) {
                let name = format!("withdraw {}", library.event_name(self.component(), event));
                self.define(MethodId::Withdraw(event), name, self.withdraw(&input));
            }
        }
    }

    fn declare_flags(&mut self, model: &'a Statechart) -> Chart<'a> {
        let mut flag = |name| {
            let field = self.declare(name, Ty::Boolean, Role::Scratch);
            self.design.field(self.id, SELF, field)
        };
        let [mut entered, mut samples, mut reacted] = [(); 3].map(|()| BTreeMap::new());
        for id in model.transitions_where(|transition| model.nodes[transition.source].kind.is_state()) {
            let transition = &model.transitions[id];
            for region in watched_regions(model, id) {
                entered.entry(region).or_insert_with(|| flag(format!("entered {}", model.region_name(region))));
            }
            if model.schedule.samples_guards {
                let [source, target] = [transition.source, transition.target].map(|end| model.node_name(end));
                samples.insert(id, flag(format!("{source} to {target} is enabled")));
            }
            if model.schedule.is_bottom_up && !model.state(transition.source).regions.is_empty() {
                let name = format!("fired inside {}", model.node_name(transition.source));
                reacted.entry(transition.source).or_insert_with(|| flag(name));
            }
        }
        Chart { model, entered, samples, reacted }
    }

    fn start_statechart(&mut self, chart: &Chart) -> Block {
        let mut block = Vec::new();
        for (field, variable) in self.variables(chart, |_| true) {
            let initial = self.value(&variable.initial);
            if initial.kind != Expr::default_of(&initial.ty).kind {
                block.extend(self.assign(field, initial));
            }
        }
        block.extend(self.settle_in(chart, &chart.model.top_regions, &mut Knowledge::default()));
        block.extend(self.finish_step(chart));
        block
    }

    fn step_statechart(&mut self, chart: &Chart) -> Block {
        let mut block = self.assume_ports(SELF);
        block.push(self.withdraw_outputs());
        let mut step: Block = chart.entered.values().cloned().map(Statement::clear).collect();
        step.extend(self.clear_variables(chart, |variable| variable.is_resettable));
        step.extend(self.sample_guards(chart));
        step.extend(self.step_regions(chart, &chart.model.top_regions));
        step.push(self.withdraw_inputs());
        step.extend(self.finish_step(chart));
        block.push(Statement::when(self.is_stimulated(chart), step));
        block
    }

    /// What ends both the start and a step.
    fn finish_step(&self, chart: &Chart) -> Block {
        let (class, mut block) = (self.class(), Vec::new());
        for (event, output) in class.outputs.iter().filter(|&(&event, _)| self.is_internal(self.id, event)) {
            block.push(Statement::when(output.is_present(), self.raise(&class.inputs[event], &self.arguments(output))));
        }
        let assume = |invariants: &[Expression]| {
            invariants.iter().map(|one| Statement::Assume(self.value(one))).collect::<Block>()
        };
        block.extend(assume(&chart.model.invariants));
        for (id, node) in chart.model.nodes.iter().enumerate() {
            if let NodeKind::State(state) = &node.kind
                && !state.invariants.is_empty()
            {
                block.push(Statement::when(self.is_active(id), assume(&state.invariants)));
            }
        }
        block.extend(self.clear_variables(chart, |variable| variable.is_transient));
        block
    }

    fn variables<'c>(&self, chart: &Chart<'c>, wanted: fn(&Variable) -> bool) -> Vec<(Expr, &'c Variable)> {
        let fields = self.fields(|role| matches!(role, Role::Variable(_)));
        fields.into_iter().zip(&chart.model.variables).filter(|(_, variable)| wanted(variable)).collect()
    }

    fn clear_variables(&self, chart: &Chart, is_cleared: fn(&Variable) -> bool) -> Block {
        self.variables(chart, is_cleared).into_iter().map(|(field, _)| Statement::clear(field)).collect()
    }

    fn is_stimulated(&self, chart: &Chart) -> Expr {
        let external = self.class().inputs.iter().filter(|&(&event, _)| !self.is_internal(self.id, event));
        let mut stimuli: Vec<_> = external.map(|(_, input)| input.is_present()).collect();
        match chart.model.schedule.run_upon {
            RunUpon::Anything => return Expr::boolean(true),
            RunUpon::ExternalEvent => {}
            // A timeout stays true, so it counts only while an active state waits for it.
            RunUpon::ExternalEventOrTimeout => {
                for transition in
                    chart.model.transitions.iter().filter(|one| chart.model.nodes[one.source].kind.is_state())
                {
                    for timeout in transition.trigger.iter().flat_map(timeouts) {
                        stimuli
                            .push(Expr::all([self.is_active(transition.source), self.timeout(timeout).is_default()]));
                    }
                }
            }
        }
        Expr::any(stimuli)
    }

    /// The invariants of the ports of an instance, and those of their interfaces that are about inputs.
    pub(super) fn assume_ports(&self, path: &[usize]) -> Block {
        let (library, component) = (self.library, self.design.component(self.design.descendant(self.id, path)));
        let assume = |invariant, port| {
            Statement::Assume(self.design.expression(invariant, Scope { path, port, ..Scope::of(self.id) }))
        };
        let mut block = Vec::new();
        for (index, port) in component.ports.iter().enumerate() {
            block.extend(port.invariants.iter().map(|invariant| assume(invariant, None)));
            if matches!(component.body, Body::Statechart(_)) {
                let is_input = |event: usize| port.direction(&port.events(library)[event]).is_input();
                let invariants = library.interfaces[port.interface].invariants.iter();
                block.extend(invariants.filter(|one| reads_event(one, &is_input)).map(|one| assume(one, Some(index))));
            }
        }
        block
    }

    /// Does something in each of some orthogonal regions.
    pub(super) fn in_regions(
        &mut self,
        chart: &Chart,
        regions: &[RegionId],
        mut write: impl FnMut(&mut Self, RegionId) -> Block,
    ) -> Block {
        let blocks: Vec<_> = regions.iter().map(|&region| write(self, region)).collect();
        match (chart.model.schedule.orthogonal, regions.get(1).map(|&second| chart.model.regions[second].name.span)) {
            (Orthogonal::Sequential, _) | (_, None) => blocks.into_iter().flatten().collect(),
            (Orthogonal::Unordered, Some(span)) => vec![Statement::AnyOrder(blocks, span)],
            (Orthogonal::Parallel, Some(span)) => {
                self.refuse("the parallel schedule of orthogonal regions is not supported", span)
            }
        }
    }

    /// A region that this step has entered does not react.
    fn step_regions(&mut self, chart: &Chart, regions: &[RegionId]) -> Block {
        self.in_regions(chart, regions, |this, region| {
            let name = format!("step {}", chart.model.region_name(region));
            let step = this.helper(Helper::StepRegion(region), name, |this| {
                this.in_active_state(chart, region, |this, state| vec![this.step_state(chart, state)])
            });
            vec![Statement::when(chart.is_untouched(region), vec![step])]
        })
    }

    fn step_state(&mut self, chart: &Chart, state: NodeId) -> Statement {
        self.helper(Helper::StepState(state), format!("react in {}", chart.model.node_name(state)), |this| {
            let inner = this.step_regions(chart, &chart.model.state(state).regions);
            let Some(reacted) = chart.reacted.get(&state) else { return this.leave_state(chart, state, inner) };
            let own = Statement::when(reacted.clone().negated(), this.leave_state(chart, state, Vec::new()));
            [vec![Statement::clear(reacted.clone())], inner, vec![own]].concat()
        })
    }
}

impl Chart<'_> {
    pub fn is_untouched(&self, region: RegionId) -> Expr {
        self.entered.get(&region).map_or(Expr::boolean(true), |entered| entered.clone().negated())
    }
}

/// The regions that must know whether the step has entered them, because of a transition that leaves a state: that of a
/// join's source, and those that it may enter anew before their turn has come.
fn watched_regions(model: &Statechart, id: usize) -> Vec<RegionId> {
    let (home, extent) = (model.nodes[model.transitions[id].source].region, model.extent(id, is_passed));
    let mut watched = if model.partners(id).len() > 1 {
        model.regions_that_react_for(model.transitions[id].source)
    } else {
        Vec::new()
    };
    let is_sequential = model.schedule.orthogonal == Orthogonal::Sequential;
    for escaped in model.regions_around(home).take_while(|&region| Some(region) != extent) {
        let siblings = model.regions[escaped].parent.iter().flat_map(|&parent| &model.state(parent).regions);
        watched.extend(siblings.filter(|&&sibling| sibling > escaped || sibling < escaped && !is_sequential));
    }
    watched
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
