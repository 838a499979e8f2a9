//! A scenario as the parts of a unit test.

use fusee_machine::model::{self, ActKind, EventRef, Expression, InstancePath, Refusal, Scenario, Type};
use fusee_machine::procedural::{Expr, Kind, Local, MethodId, Statement, Ty};
use heck::ToSnakeCase;

use crate::namer::Namer;
use crate::plan::{Plan, refusal};
use crate::printer::Printer;

/// A part becomes a method, and Java allows that no more than 64 KB.
const MOST_LINES: usize = 300;

pub struct Script {
    /// In lower case with underscores. No other script has it.
    pub title: String,
    pub arguments: Vec<Expr>,
    pub variables: Vec<Local>,
    pub parts: Vec<Part>,
    /// The positions of the parts to run, which repeat if the scenario has a cycle.
    pub order: Vec<usize>,
    pub is_negative: bool,
    /// The least and the most extra cycles that the assertions of a part wait for.
    pub waiting: Option<(u32, u32)>,
}

pub struct Part {
    pub name: String,
    pub acts: Vec<Act>,
    pub assertions: Vec<Expr>,
}

pub enum Act {
    Reset,
    Raise(EventRef, Vec<Expr>),
    /// In ticks.
    Elapse(Expr),
    Schedule(InstancePath),
    Assign(Expr, Expr),
}

impl Act {
    /// In terms of the top class's methods. Time means nothing to a class without timers.
    pub fn code(&self, printer: &Printer) -> String {
        let (method, arguments) = match self {
            Act::Reset => (MethodId::Reset, Vec::new()),
            Act::Raise(event, arguments) => (MethodId::Raise(*event), arguments.clone()),
            Act::Elapse(ticks) => (MethodId::Elapse, vec![ticks.clone()]),
            Act::Schedule(path) => (MethodId::Step(path.clone()), Vec::new()),
            Act::Assign(variable, value) => return printer.assignment(variable, value),
        };
        match printer.plan.has_method(printer.id, method.clone()) {
            true => printer.block(&[Statement::call(&[], method, arguments)]),
            false => String::new(),
        }
    }
}

impl Script {
    pub fn new(plan: &Plan, scenario: &Scenario, titles: &mut Namer) -> Result<Self, Refusal> {
        let variable =
            |(id, one): (usize, &model::Variable)| Local { id, name: one.name.text.clone(), ty: Ty::from(&one.ty) };
        let mut script = Self {
            title: titles.take(str::to_snake_case, &scenario.name.text),
            arguments: plan.literals(&scenario.arguments)?,
            variables: scenario.variables.iter().enumerate().map(variable).collect(),
            parts: Vec::new(),
            order: Vec::new(),
            is_negative: scenario.is_negative,
            waiting: scenario.allowed_waiting,
        };
        let mut prelude = Vec::new();
        for (local, variable) in script.variables.iter().zip(&scenario.variables) {
            prelude.push(Act::Assign(local.read(), value(plan, &variable.initial)?));
        }
        let first = scenario.steps.iter().chain(&scenario.cycle).next().and_then(|step| step.acts.first());
        prelude.extend((!first.is_some_and(|act| matches!(act.kind, ActKind::Reset))).then_some(Act::Reset));
        script.add("begin".into(), prelude, Vec::new());
        let mut cycle_start = None;
        for (index, step) in scenario.steps.iter().chain(&scenario.cycle).enumerate() {
            cycle_start = cycle_start.or((index == scenario.steps.len()).then_some(script.parts.len()));
            let acts = step.acts.iter().map(|act| script.act(plan, scenario, act)).collect::<Result<_, _>>()?;
            let assertions = step.assertions.iter().map(|one| value(plan, one)).collect::<Result<_, _>>()?;
            script.add(format!("step {}", index + 1), acts, assertions);
        }
        let end = script.parts.len();
        script.order = (0..end).chain(cycle_start.unwrap_or(end)..end).collect();
        script.waiting = script.waiting.filter(|_| script.parts.iter().any(|part| !part.assertions.is_empty()));
        Ok(script)
    }

    fn add(&mut self, name: String, mut acts: Vec<Act>, mut assertions: Vec<Expr>) {
        for number in 1.. {
            if acts.is_empty() && assertions.is_empty() {
                return;
            }
            let now: Vec<_> = acts.drain(..acts.len().min(MOST_LINES)).collect();
            // Assertions that wait must all hold in one cycle, so they stay together.
            let room = if self.waiting.is_some() { usize::MAX } else { MOST_LINES };
            let count = if acts.is_empty() { assertions.len().min(room) } else { 0 };
            let name = if number == 1 { name.clone() } else { format!("{name} part {number}") };
            self.parts.push(Part { name, acts: now, assertions: assertions.drain(..count).collect() });
        }
    }

    fn act(&self, plan: &Plan, scenario: &Scenario, act: &model::Act) -> Result<Act, Refusal> {
        Ok(match &act.kind {
            ActKind::Reset => Act::Reset,
            ActKind::Raise { event, arguments } => {
                if !plan.design.is_offered(plan.design.top, &MethodId::Raise(*event)) {
                    return Err(refusal("the environment cannot raise this event", act.span));
                }
                Act::Raise(*event, arguments.iter().map(|argument| value(plan, argument)).collect::<Result<_, _>>()?)
            }
            ActKind::Elapse(amount) => Act::Elapse(ticks(plan, scenario, amount)?),
            ActKind::Schedule(path) => Act::Schedule(path.clone()),
            ActKind::Assign { variable, value: new } => {
                Act::Assign(self.variables[*variable].read(), value(plan, new)?)
            }
        })
    }

    /// All but the arguments.
    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        let of_acts = self.parts.iter().flat_map(|part| &part.acts).flat_map(|act| match act {
            Act::Raise(_, arguments) => arguments.iter().collect(),
            Act::Elapse(ticks) => vec![ticks],
            Act::Assign(variable, value) => vec![variable, value],
            Act::Reset | Act::Schedule(_) => Vec::new(),
        });
        of_acts.chain(self.parts.iter().flat_map(|part| &part.assertions))
    }
}

fn value(plan: &Plan, expression: &Expression) -> Result<Expr, Refusal> {
    let value = plan.design.scenario_value(expression);
    plan.admit_value(&value).map(|()| value)
}

fn ticks(plan: &Plan, scenario: &Scenario, amount: &Expression) -> Result<Expr, Refusal> {
    let (design, given) = (&plan.design, value(plan, amount)?);
    if scenario.time_unit >= design.tick {
        let ticks = design.in_ticks(given, scenario.time_unit);
        return plan.admit_value(&ticks).map(|()| ticks);
    }
    let per_tick = (design.tick.nanoseconds() / scenario.time_unit.nanoseconds()) as i32;
    let is_fixed = !given.contains(|kind| matches!(kind, Kind::Field(..) | Kind::Local(_)));
    match is_fixed.then(|| design.evaluate(&given, &Type::Integer)).transpose()?.map(|fixed| fixed.kind) {
        Some(Kind::Integer(count)) if count % per_tick == 0 => Ok(Expr::integer(count / per_tick)),
        _ => Err(refusal("generated code counts time in the finest unit of its model, and this is finer", amount.span)),
    }
}
