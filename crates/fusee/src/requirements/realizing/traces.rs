//! The deadlocking traces of conflicts, to show and to save.

use std::sync::Arc;

use fusee_core::{Column, ColumnKind, Deadlock, Diagnostic, Event, Realizability, Relevance, Trace, Value};
use fusee_exchange::ltlsim::{self, Story};
use fusee_games::{Conflict, Contract};
use fusee_requirements::Expr;
use fusee_requirements::reference::Evaluator;

use super::components::Component;
use crate::TraceFormat;
use crate::call::Call;
use crate::requirements::title;

/// The trace has each variable of the component, so that all its requirements can be tried on it.
pub fn deadlock(
    component: &Component,
    contract: &Contract,
    Conflict { guarantees, run, broken }: &Conflict,
) -> Deadlock {
    let read = contract.variables(contract.assumptions().chain(guarantees.iter().copied()));
    let mut evaluator = Evaluator::new(run, &contract.definitions, &Expr::truth(true));
    let column = |name: &Arc<str>| {
        let kind = if contract.definitions.contains_key(name) { ColumnKind::Define } else { ColumnKind::Variable };
        let relevance = if read.contains(name) { Relevance::Cone } else { Relevance::Aside };
        let (mut column, variable) =
            (Column { relevance, ..Column::new(name.to_string(), kind) }, Expr::variable(name));
        let is_boolean = contract.sorts.is_boolean(&variable);
        for step in 0..run.length {
            let value = evaluator.value(&variable, step)?;
            column.record(step, if is_boolean { Value::Bool(!value.is_zero()) } else { Value::from(&value) });
        }
        Some(column)
    };
    let names = contract.inputs.iter().chain(&contract.outputs).chain(contract.definitions.keys());
    let outputs: Vec<&str> = contract.outputs.iter().filter(|&name| read.contains(name)).map(|name| &**name).collect();
    let (last, broken) = (run.length - 1, component.ids_of(broken.iter().copied()).join(", "));
    let ending = match outputs.join(", ") {
        none if none.is_empty() => format!("stuck at step {last}: these inputs break {broken}, and no output can help"),
        outputs => format!("stuck at step {last}: no values of {outputs} will do; those shown break {broken}"),
    };
    let (times, columns) = ((0..run.length as i64).map(Value::Int).collect(), names.filter_map(column).collect());
    Deadlock {
        requirements: guarantees.iter().map(|&position| title(component.requirements[position])).collect(),
        trace: Trace { times, columns, ending: vec![ending], ..Trace::default() },
    }
}

/// Emits one file with all traces, or one for each if the format holds just one.
pub fn save(call: &Call, answers: &[(&Component, Realizability)]) -> Result<(), Diagnostic> {
    let mut stories = Vec::new();
    for (component, found) in answers {
        for (number, (ids, Deadlock { trace, .. })) in (1..).zip(found.conflicts.iter().zip(&found.deadlocks)) {
            let is_linked = |(id, _): &(&String, _)| ids.contains(id) || found.assumptions.contains(id);
            let linked = component.ids.iter().zip(&component.requirements).filter(is_linked);
            stories.push(Story {
                id: format!("{}-conflict-{number}", component.title),
                description: format!("{} cannot be met; {}", ids.join(", "), trace.ending.concat()),
                requirements: linked.map(|(_, requirement)| requirement.id.clone()).collect(),
                project: component.project.into(),
                trace,
            });
        }
    }
    let files: Vec<_> = match call.request.trace_files {
        Some(TraceFormat::Json) if !stories.is_empty() => vec![(0, ltlsim::write_json(&stories))],
        _ => (1..).zip(stories.iter().map(|story| ltlsim::write_csv(story.trace))).collect(),
    };
    for (index, contents) in files {
        let contents =
            contents.map_err(|reason| Diagnostic::error("trace", format!("cannot write the trace: {reason}")))?;
        (call.emit)(Event::TraceFile { index, contents });
    }
    Ok(())
}
