//! Joins Gamma's files to the meaning of statecharts.

use std::path::Path;

use fusee_core::{Answer, Diagnostic, Diagnostics, Event, Span, Stats, Summary, Trace, Verdict};
use fusee_gamma::Model;
use fusee_machine::model::{Body, Component, ComponentId, Expression, ExpressionKind, Refusal, Slot, Statechart, Type};
use fusee_machine::{Outcome, Replay, Simulator, Stop};

use crate::call::{Call, repeat};
use crate::trace_file::Subject;
use crate::{Instruction, Task};

/// A step of a simulation keeps about this many states.
const STATES_PER_STEP: usize = 4;

pub fn run(call: &mut Call, subject: &Subject) -> Result<(), Diagnostic> {
    let unsupported = |what| Diagnostic::error("unsupported", format!("{what} is not supported yet"));
    let steps = match &call.request.task {
        Task::Info { count_states: false } => None,
        Task::Simulate { script } => match script[..] {
            [Instruction::Random(steps)] => Some(steps),
            _ => return Err(unsupported("simulating statecharts step by step")),
        },
        Task::Info { count_states: true } => return Err(unsupported("counting the states of statecharts")),
        Task::Check { .. } => None,
        Task::Replay { .. } => return Err(Diagnostic::error("usage", "a trace of a Gamma model must be a .get file")),
    };
    let mut diagnostics = Diagnostics::default();
    let model = fusee_gamma::open(call.files, &mut call.sources, &subject.model, &subject.settings, &mut diagnostics);
    call.report_all(diagnostics);
    match (model, steps) {
        (Some(model), Some(steps)) => simulate(call, subject, &model, steps)?,
        // What is wrong with the model has been told all the same.
        (Some(_), None) if matches!(call.request.task, Task::Check { .. }) => {
            return Err(
                unsupported("checking statecharts").hint("use fusee simulate, or fusee replay with a .get file")
            );
        }
        (Some(model), None) => (call.emit)(Event::Summary(summary(&model))),
        (None, _) => {}
    }
    Ok(())
}

/// Runs a `.get` file.
pub fn replay(call: &mut Call, path: &Path) -> Result<(), Diagnostic> {
    let (model, mut diagnostics) = (call.request.model.as_deref(), Diagnostics::default());
    let opened = fusee_gamma::open_trace(call.files, &mut call.sources, path, model, &mut diagnostics);
    call.report_all(diagnostics);
    let Some((library, scenario)) = opened else { return Ok(()) };
    let Replay { outcome, mut trace, stats } =
        fusee_machine::replay(&library, &scenario, call.scheduler.start()).map_err(refusal)?;
    let answer = |verdict| Answer { stats, ..Answer::new(1, path.display().to_string(), verdict) };
    let [agrees, disagrees] = match scenario.is_negative {
        true => [Verdict::Fails, Verdict::Holds],
        false => [Verdict::Holds, Verdict::Fails],
    };
    let mut answer = match outcome {
        Outcome::Agrees if scenario.is_negative => answer(agrees).because("a run agrees with this negative test"),
        Outcome::Agrees => answer(agrees),
        Outcome::Contradicted { step, assertion, instead } => {
            trace.ending.extend((!instead.is_empty()).then(|| format!("instead, {instead}")));
            answer(disagrees).because(format!("step {step} expects {}", quotation(call, assertion)))
        }
        Outcome::Blocked { step, act } => answer(disagrees)
            .because(format!("step {step} breaks an invariant or a constraint in {}", quotation(call, act))),
        Outcome::Faulty { step, message, span } => {
            with_fault(call, answer(Verdict::Error), format!("in step {step}, {message}"), span)
        }
        Outcome::Undecided(reason) => answer(Verdict::Unknown).because(reason),
    };
    if answer.verdict == Verdict::Holds {
        answer
            .notes
            .extend(answer.reason.take().map(|reason| format!("as a negative test should, it fails: {reason}")));
    }
    save(call, &Subject { model: path.into(), settings: Vec::new(), saved: None }, &trace);
    call.answer(Answer { trace: (!trace.times.is_empty()).then_some(trace), ..answer });
    Ok(())
}

fn simulate(call: &Call, subject: &Subject, model: &Model, steps: usize) -> Result<(), Diagnostic> {
    let (top, arguments) = chosen_component(model, call.request.component.as_deref())?;
    let machine = fusee_machine::lower(&model.library, top, &arguments).map_err(refusal)?;
    let (mut simulator, budget) = (Simulator::new(&machine, call.request.seed), call.scheduler.start());
    let (mut stop, mut stats) = (simulator.reset().err(), Stats::default());
    let row_bytes = STATES_PER_STEP * size_of_val(machine.program.memory.state());
    let exhausted = repeat(steps, row_bytes, budget, &mut stats, || {
        stop = stop.take().or_else(|| simulator.step().err());
        Ok(stop.is_none())
    })?;
    let trace = simulator.trace();
    save(call, subject, &trace);
    (call.emit)(Event::Run { trace, next: Vec::new(), offers: Vec::new() });
    stats.seconds = budget.seconds();
    let answer = |verdict| Answer { stats, ..Answer::new(1, "simulation", verdict) };
    call.answer(match (stop, exhausted) {
        (Some(Stop::Fault(fault)), _) => with_fault(call, answer(Verdict::Error), machine.describe(&fault), fault.span),
        (Some(Stop::Stuck), _) => answer(Verdict::Unknown).because("no step was found that meets the invariants"),
        (None, Some(exhausted)) => answer(Verdict::Unknown).because(exhausted.to_string()),
        (None, None) => return Ok(()),
    });
    Ok(())
}

/// The component that is asked for, as `Name` or `Name(2, true)`, or else the file's top one.
fn chosen_component(model: &Model, asked: Option<&str>) -> Result<(ComponentId, Vec<Expression>), Diagnostic> {
    let (components, usage) = (&model.library.components, |message| Diagnostic::error("usage", message));
    let (top, texts) = match asked {
        None => (model.top.ok_or_else(|| usage("the file declares no component".into()))?, ""),
        Some(asked) => {
            let (name, texts) = asked.strip_suffix(')').and_then(|call| call.split_once('(')).unwrap_or((asked, ""));
            let mut candidates = model.declared.iter().copied().chain(0..components.len());
            let found = candidates.find(|&id| components[id].name.text == name.trim());
            (found.ok_or_else(|| usage(format!("there is no component named {name}")))?, texts)
        }
    };
    let Component { name, parameters, .. } = &components[top];
    let texts: Vec<_> = texts.split_terminator(',').map(str::trim).collect();
    if texts.len() != parameters.len() {
        let names: Vec<_> = parameters.iter().map(|parameter| parameter.name.text.as_str()).collect();
        let message = format!("{} needs one value for each of its parameters", name.text);
        return Err(usage(message).at(name.span).hint(format!(
            "write --component '{}({})'",
            name.text,
            names.join(", ")
        )));
    }
    let argument = |(Slot { name, ty }, text): (&Slot, &str)| {
        let kind = match ty {
            Type::Integer => text.parse().ok().map(ExpressionKind::Integer),
            Type::Boolean => text.parse().ok().map(ExpressionKind::Boolean),
            Type::Enum(id) => {
                model.library.enums[*id].literals.iter().position(|one| one.text == text).map(ExpressionKind::Literal)
            }
            _ => None,
        };
        let kind =
            kind.ok_or_else(|| usage(format!("cannot read {text} as a value of {}", name.text)).at(name.span))?;
        Ok(Expression { kind, ty: ty.clone(), span: name.span })
    };
    Ok((top, parameters.iter().zip(texts).map(argument).collect::<Result<_, _>>()?))
}

fn save(call: &Call, subject: &Subject, trace: &Trace) {
    subject.save(call, 0, None, trace, || Err("statecharts have no .xtr traces".into()));
}

fn refusal(Refusal { reason, span }: Refusal) -> Diagnostic {
    Diagnostic::error("unsupported", reason).at(span)
}

fn with_fault(call: &Call, answer: Answer, message: String, span: Span) -> Answer {
    Answer {
        fault: Some(call.sources.locate(Diagnostic::error("fault", &message).at(span))),
        ..answer.because(message)
    }
}

/// The text on one line, and where it is.
fn quotation(call: &Call, span: Span) -> String {
    let words: Vec<_> = call.sources.text(span.file)[span.bytes()].split_whitespace().collect();
    let line = call.sources.locate(Diagnostic::error("trace", "").at(span)).line.unwrap_or(1);
    format!("`{}` (line {line})", words.join(" "))
}

fn summary(model: &Model) -> Summary {
    let components = &model.library.components;
    let charts =
        || components.iter().filter_map(|one| if let Body::Statechart(chart) = &one.body { Some(chart) } else { None });
    let sum = |count: fn(&Statechart) -> usize| charts().map(count).sum();
    let parts = [
        ("interfaces", model.library.interfaces.len()),
        ("components", components.len()),
        ("statecharts", charts().count()),
        ("regions", sum(|chart| chart.regions.len())),
        ("states", sum(|chart| chart.nodes.iter().filter(|node| node.kind.is_state()).count())),
        ("transitions", sum(|chart| chart.transitions.len())),
        ("variables", sum(|chart| chart.variables.len())),
        ("timeouts", sum(|chart| chart.timeouts.len())),
    ];
    Summary {
        language: "Gamma".into(),
        counts: parts.map(|(kind, count)| (kind.into(), count)).into(),
        ..Summary::default()
    }
}
