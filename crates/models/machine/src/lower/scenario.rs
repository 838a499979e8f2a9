//! Scenarios, as code to run on the machine of their component.

use fusee_core::Span;
use fusee_program::{Expr, Interval};

use super::code::{copy_cells, sequence};
use super::{Frame, Lowering, TOP, unobserved_design};
use crate::machine::{Content, Input, Machine};
use crate::model::{Act, ActKind, Body, Library, Refusal, Scenario, Step};
use crate::run::Operation;

pub(crate) struct Script {
    /// Gives the variables of the scenario their first values.
    pub prelude: Operation,
    /// The steps, and then those of the cycle.
    pub steps: Vec<ScriptStep>,
}

pub(crate) struct ScriptStep {
    pub operations: Vec<(Operation, Span)>,
    pub assertions: Vec<(Expr, Span)>,
}

pub(crate) fn lower<'a>(library: &'a Library, scenario: &Scenario) -> Result<(Machine<'a>, Script), Refusal> {
    let design = unobserved_design(library, scenario.component, scenario.time_unit)?;
    let mut lowering = Lowering::new(&design, &scenario.arguments)?;
    let (entry_points, mut frame, mut prelude) = (lowering.entry_points()?, Frame::default(), Vec::new());
    for (index, variable) in scenario.variables.iter().enumerate() {
        let (initial, content) = (design.scenario_value(&variable.initial), Content::Variable(variable.ty.clone()));
        let cell = lowering.observable(TOP, &variable.name.text, library.shape(&(&variable.ty).into()), content);
        frame.locals.insert(index, cell);
        prelude.push(lowering.put(cell, &initial, &frame));
    }
    let step = |step: &Step| ScriptStep {
        operations: step
            .acts
            .iter()
            .map(|act| (lowering.act(act, scenario, &entry_points.inputs, &frame), act.span))
            .collect(),
        assertions: step
            .assertions
            .iter()
            .map(|one| (lowering.value(&design.scenario_value(one), &frame), one.span))
            .collect(),
    };
    let steps = scenario.steps.iter().chain(&scenario.cycle).map(step).collect();
    Ok((lowering.finish(entry_points)?, Script { prelude: Operation::Assign(sequence(prelude)), steps }))
}

impl Lowering<'_, '_> {
    fn act(&mut self, act: &Act, scenario: &Scenario, inputs: &[Input], frame: &Frame) -> Operation {
        let design = self.design;
        match &act.kind {
            ActKind::Reset => Operation::Reset,
            ActKind::Raise { event, arguments } => {
                let Some(input) = inputs.iter().position(|input| input.event == *event) else {
                    return Operation::Assign(self.refuse("the environment cannot raise this event", act.span));
                };
                let mut parts = Vec::new();
                let arguments: Vec<_> = arguments.iter().map(|argument| design.scenario_value(argument)).collect();
                let packed = self.pack(&arguments, frame, &mut parts);
                parts.push(copy_cells(inputs[input].arguments, packed, inputs[input].ranges.len()));
                Operation::Raise { input, fill: sequence(parts) }
            }
            ActKind::Elapse(amount) => {
                let ticks = self.value(&design.in_ticks(design.scenario_value(amount), scenario.time_unit), frame);
                Operation::Elapse(Expr::Checked(Box::new(ticks), Interval::new(0, i32::MAX), amount.span))
            }
            ActKind::Schedule(path) => {
                let instance = self.descendant(TOP, path);
                let is_free = |parent| match &self.component(parent).body {
                    Body::Composite(composite) => composite.composition.is_asynchronous(),
                    Body::Adapter(_) | Body::Statechart(_) => false,
                };
                if !self.instances[instance].parent.is_none_or(is_free) {
                    self.refuse("only an instance of an asynchronous composite can be scheduled alone", act.span);
                }
                Operation::Schedule(instance)
            }
            ActKind::Assign { variable, value } => {
                Operation::Assign(self.put(frame.locals[variable], &design.scenario_value(value), frame))
            }
        }
    }
}
