//! Lints timed automata.

mod further;

use fusee_core::{Answer, Diagnostic, Event, Span, Verdict};
use fusee_program::Expr;
use fusee_sanity::{Channels, DEADLOCK, EDGES, INVARIANT_VIOLATION, LOCATIONS, Linter, Report, TIMELOCK};
use fusee_timed::{Predicate, Question};
use fusee_uppaal::{Allowances, Meaning, Model, query_argument};

use self::further::Reading;
use super::queries;
use crate::call::{Call, LINT_SECONDS};
use crate::trace_file::Subject;

const INVARIANT: &str = "invariant";
const SYNC_POST: &str = "sync-post";
const RECEIVES: &str = "receivesyncs";

/// Its name, what it claims, and its parameters. Those without parameters run by default.
type Entry = (&'static str, &'static str, &'static [&'static str]);

const CHECKS: [Entry; 8] = [
    (LOCATIONS, "every location can be reached", &[]),
    (EDGES, "every edge can be taken", &[]),
    (DEADLOCK, "no run gets stuck before every process has finished", &[]),
    (TIMELOCK, "no run gets stuck with time standing still", &[]),
    (INVARIANT_VIOLATION, "no enabled transition would break an invariant", &[]),
    (INVARIANT, "the condition holds in every state", &["condition"]),
    (SYNC_POST, "the condition holds right after every send", &["channel", "condition"]),
    (RECEIVES, "every send is received", &["channel", "template", "ignore-condition"]),
];

enum Check {
    Further(&'static further::Check),
    Locations,
    Edges,
    Deadlock,
    Timelock,
    InvariantViolation,
    Invariant(Predicate),
    SyncPost(Channels, Predicate),
    Receives(Channels, String, Predicate),
}

fn usage(message: String) -> Diagnostic {
    Diagnostic::error("usage", message)
}

fn further_check(name: &str) -> Option<&'static further::Check> {
    further::CHECKS.iter().find(|check| check.name == name)
}

/// In the order in which they run: those that do not search come first.
fn entries() -> impl Iterator<Item = Entry> {
    let further = |searches| further::CHECKS.iter().filter(move |check| check.searches() == searches);
    let entry = |check: &further::Check| -> Entry { (check.name, check.claim, &[]) };
    further(false).map(entry).chain(CHECKS).chain(further(true).map(entry))
}

fn select(names: &[String], params: &[(String, String)], reading: &Reading) -> Result<Vec<Entry>, Diagnostic> {
    if let Some(unknown) = names.iter().find(|&name| entries().all(|(known, ..)| known != name)) {
        let known = entries().map(|(name, ..)| name).collect::<Vec<_>>().join(", ");
        return Err(
            usage(format!("there is no check named {unknown}")).hint(format!("those of timed automata are {known}"))
        );
    }
    let is_wanted = |(name, _, keys): &Entry| {
        let is_default = further_check(name).map_or(keys.is_empty(), |check| check.is_default(reading));
        if names.is_empty() { is_default } else { names.iter().any(|given| given == name) }
    };
    let selected: Vec<Entry> = entries().filter(is_wanted).collect();
    for (position, (key, _)) in params.iter().enumerate() {
        if !selected.iter().any(|(.., keys)| keys.contains(&key.as_str())) {
            return Err(usage(format!("none of the chosen checks has a parameter named {key}")));
        }
        if params[..position].iter().any(|(earlier, _)| earlier == key) {
            return Err(usage(format!("the parameter {key} is given twice")));
        }
    }
    Ok(selected)
}

fn condition(call: &mut Call, model: &mut Model, key: &str, text: &str) -> Result<Predicate, Diagnostic> {
    let file = call.sources.add(format!("--param {key}"), &format!("A[] {text}"));
    match queries::question(model, &query_argument(&call.sources, file), |diagnostic| call.report(diagnostic)) {
        Ok(Meaning::Exact(Question::Invariantly(predicate))) => Ok(predicate),
        _ => Err(usage(format!("the parameter {key} is not a condition that can be checked"))),
    }
}

fn prepare(call: &mut Call, model: &mut Model, name: &str, params: &[(String, String)]) -> Result<Check, Diagnostic> {
    let param = |key: &str| {
        let given = params.iter().find(|(given, _)| given == key).map(|(_, value)| value.as_str());
        given.ok_or_else(|| usage(format!("the check {name} needs --param {key}=...")))
    };
    let channels = |model: &Model| {
        let channel = param("channel")?;
        Channels::named(&model.network, channel)
            .ok_or_else(|| usage(format!("the model has no channel named {channel}")))
    };
    Ok(match name {
        _ if let Some(check) = further_check(name) => Check::Further(check),
        LOCATIONS => Check::Locations,
        EDGES => Check::Edges,
        DEADLOCK => Check::Deadlock,
        TIMELOCK => Check::Timelock,
        INVARIANT_VIOLATION => Check::InvariantViolation,
        INVARIANT => Check::Invariant(condition(call, model, "condition", param("condition")?)?),
        SYNC_POST => Check::SyncPost(channels(model)?, condition(call, model, "condition", param("condition")?)?),
        _ => {
            let template = param("template")?;
            if model.network.processes.iter().all(|process| process.template != template) {
                return Err(usage(format!("the system has no process of a template named {template}")));
            }
            let ignored = param("ignore-condition").ok().map(|text| condition(call, model, "ignore-condition", text));
            let ignored = ignored.transpose()?.unwrap_or(Predicate::Data(Expr::Int(0)));
            Check::Receives(channels(model)?, template.into(), ignored)
        }
    })
}

pub fn lint(
    call: &mut Call,
    subject: &Subject,
    model: &mut Model,
    names: &[String],
    params: &[(String, String)],
) -> Result<(), Diagnostic> {
    let reading = Reading::of(call, model, &subject.model)?;
    let selected = select(names, params, &reading)?;
    let checks = selected.iter().map(|(name, ..)| prepare(call, model, name, params));
    let checks: Vec<Check> = checks.collect::<Result<_, _>>()?;
    let titles = (1..).zip(&selected).map(|(index, (name, claim, _))| (index, format!("{name}: {claim}")));
    (call.emit)(Event::Planned(titles.clone().collect()));

    let (timed, network) = (super::timed(call, subject, model), &model.network);
    let allowances = Allowances::of(&call.sources, model.file()).and_of(&call.sources, reading.query_file());
    let allows = |check: &str, place: Span| allowances.allows(check, place);
    let (obstacle, options) = (timed.require_runnable().err(), timed.options());
    let obstacle = obstacle.map(|obstacle| {
        let place = obstacle.span.map(|span| format!(" ({})", call.place(span))).unwrap_or_default();
        format!("{}{place}", obstacle.message)
    });
    let (whole, seconds) =
        (call.scheduler.start().by_default(LINT_SECONDS), call.request.limits.timeout.unwrap_or(LINT_SECONDS));
    let has_locations = selected.iter().any(|&(name, ..)| name == LOCATIONS);
    let mut coverage = None;
    for ((index, title), (check, &(name, _, keys))) in titles.zip(checks.into_iter().zip(&selected)) {
        // Each search gets an equal share of the time that is left. That for locations serves the edges too.
        let searches = |name| further_check(name).map_or(name != EDGES, further::Check::searches);
        let later = selected[index..].iter().filter(|&&(name, ..)| searches(name)).count();
        let (started, budget) = (whole.seconds(), whole.for_now((seconds - whole.seconds()) / (later + 1) as f64));
        let linter = Linter { network, options: &options, budget, allows: &allows };
        let report = match (check, &obstacle) {
            (Check::Further(check), _) => check.run(model, &reading, &linter, obstacle.as_deref()),
            (_, Some(obstacle)) => Report::unknown(obstacle),
            (Check::Locations, _) => linter.locations(coverage.get_or_insert_with(|| linter.coverage())),
            (Check::Edges, _) => linter.edges(coverage.get_or_insert_with(|| linter.coverage()), has_locations),
            (Check::Deadlock, _) => linter.deadlock(),
            (Check::Timelock, _) => linter.timelock(),
            (Check::InvariantViolation, _) => linter.invariant_violations(),
            (Check::Invariant(condition), _) => linter.invariant(&condition),
            (Check::SyncPost(channels, condition), _) => linter.sync_post(channels, &condition),
            (Check::Receives(channels, template, ignored), _) => linter.receives(channels, &template, &ignored),
        };
        let earlier: Vec<&str> = selected[..index].iter().map(|&(name, ..)| name).collect();
        let Report { mut outcome, slips } =
            further::without_repeats(name, report, &earlier, (model, &reading, &linter));
        slips.into_iter().for_each(|slip| call.report(Diagnostic::warning(name, slip.message).at(slip.span)));
        if keys.is_empty() && (allowances.mentions(name) || (name == EDGES && allowances.mentions(LOCATIONS))) {
            outcome.notes.push("what comments in the model allow is left out".into());
        }
        outcome.stats.seconds = whole.seconds() - started;
        timed.conclude(&Answer::new(index, title, Verdict::Unknown), outcome);
    }
    Ok(())
}
