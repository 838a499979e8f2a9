//! Scenarios, as code to run on the machine of their component.

use fusee_core::Span;
use fusee_program::{Expr, Interval};

use super::code::{copy_cells, sequence};
use super::{Lowering, Scope, TOP};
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
    let mut lowering = Lowering::new(library, scenario.component, &scenario.arguments, scenario.time_unit)?;
    let inputs = lowering.inputs();
    let scope = Scope { is_outside: true, is_scenario: true, ..Scope::default() };
    let mut prelude = Vec::new();
    for variable in &scenario.variables {
        let content = Content::Variable(variable.ty.clone());
        let cell = lowering.observable(TOP, &variable.name.text, library.shape(&variable.ty), content);
        lowering.scenario_variables.push(cell);
        prelude.push(lowering.put(cell, &variable.initial, scope));
    }
    let step = |step: &Step| ScriptStep {
        operations: step.acts.iter().map(|act| (lowering.act(act, scenario, &inputs, scope), act.span)).collect(),
        assertions: step.assertions.iter().map(|one| (lowering.value(one, scope), one.span)).collect(),
    };
    let steps = scenario.steps.iter().chain(&scenario.cycle).map(step).collect();
    Ok((lowering.finish(inputs)?, Script { prelude: Operation::Assign(sequence(prelude)), steps }))
}

impl Lowering<'_> {
    fn act(&mut self, act: &Act, scenario: &Scenario, inputs: &[Input], scope: Scope) -> Operation {
        match &act.kind {
            ActKind::Reset => Operation::Reset,
            ActKind::Raise { event, arguments } => {
                let Some(input) = inputs.iter().position(|input| input.event == *event) else {
                    return Operation::Assign(self.refuse("the environment cannot raise this event", act.span));
                };
                let mut parts = Vec::new();
                let packed = self.pack(arguments, scope, &mut parts);
                parts.push(copy_cells(inputs[input].arguments, packed, inputs[input].ranges.len()));
                Operation::Raise { input, fill: sequence(parts) }
            }
            ActKind::Elapse(amount) => {
                let ticks = self.ticks(amount, scenario.time_unit, scope);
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
                Operation::Assign(self.put(self.scenario_variables[*variable], value, scope))
            }
        }
    }
}
