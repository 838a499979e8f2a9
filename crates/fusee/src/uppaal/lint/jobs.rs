//! A check whose parameters have been understood.

use std::ops::RangeInclusive;

use fusee_core::Diagnostic;
use fusee_sanity::{Channels, DEADLOCK, Demand, EDGES, INVARIANT_VIOLATION, LOCATIONS, TIMELOCK};
use fusee_timed::{Predicate, Question};
use fusee_uppaal::{Asked, Fragment, Meaning, Model, QueryText};

use super::further;
use super::orders::{CONDITION, Entry, IGNORED, INVARIANT, Order, ROUTE, RUNS, SYNC_POST, TIME, usage};
use crate::call::Call;

const USUAL_RUNS: i32 = 1000;
/// Zones have room for this bound.
const MOST_TIME: i32 = 100_000_000;

pub enum Check {
    Further(&'static further::Check),
    Locations,
    Edges,
    Deadlock,
    Timelock,
    InvariantViolation,
    Specified { demand: Box<Demand>, is_concrete: bool, runs: u64 },
}

pub struct Job {
    pub entry: Entry,
    pub title: String,
    pub check: Check,
    pub horizon: Option<i32>,
}

impl Job {
    pub fn of(call: &Call, model: &mut Model, order: &Order) -> Result<Self, Diagnostic> {
        let check = match order.entry.name {
            _ if let Some(check) = order.entry.further() => Check::Further(check),
            LOCATIONS => Check::Locations,
            EDGES => Check::Edges,
            DEADLOCK => Check::Deadlock,
            TIMELOCK => Check::Timelock,
            INVARIANT_VIOLATION => Check::InvariantViolation,
            _ => Check::Specified {
                demand: demand(call, model, order)?.into(),
                is_concrete: is_concrete(order)?,
                runs: number(order, RUNS, 1..=i32::MAX)?.unwrap_or(USUAL_RUNS) as u64,
            },
        };
        Ok(Self { entry: order.entry, title: order.title(), check, horizon: number(order, TIME, 0..=MOST_TIME)? })
    }

    /// Whether it needs a share of the time. The search for locations serves the edges too.
    pub fn searches(&self) -> bool {
        match self.check {
            Check::Further(check) => check.searches(),
            Check::Edges => false,
            _ => true,
        }
    }
}

fn number(order: &Order, key: &str, range: RangeInclusive<i32>) -> Result<Option<i32>, Diagnostic> {
    let parse = |value: &Fragment| {
        value.text().trim().parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
            usage(format!("{key} must be a whole number from {} to {}", range.start(), range.end())).at(value.span())
        })
    };
    order.param(key).map(parse).transpose()
}

fn is_concrete(order: &Order) -> Result<bool, Diagnostic> {
    let Some(route) = order.param(ROUTE) else { return Ok(false) };
    match route.text() {
        "concrete" => Ok(true),
        "symbolic" | "concolic" => Ok(false),
        _ => Err(usage(format!("{ROUTE} must be symbolic, concrete or concolic")).at(route.span())),
    }
}

fn condition(call: &Call, model: &mut Model, text: &Fragment) -> Result<Predicate, Diagnostic> {
    let Asked { meaning, diagnostics } = model.question(&QueryText::always(text));
    diagnostics.into_iter().for_each(|diagnostic| call.report(diagnostic));
    match meaning {
        Meaning::Exact(Question::Invariantly(predicate)) => Ok(predicate),
        _ => Err(usage("this is not a condition that can be checked".into()).at(text.span())),
    }
}

fn demand(call: &Call, model: &mut Model, order: &Order) -> Result<Demand, Diagnostic> {
    let name = order.entry.name;
    let required = |key: &str| {
        order.param(key).ok_or_else(|| match order.place {
            Some(place) => usage(format!("the check {name} needs the parameter {key}")).at(place),
            None => usage(format!("the check {name} needs --param {key}=...")),
        })
    };
    if name == INVARIANT {
        return Ok(Demand::Invariant(condition(call, model, required(CONDITION)?)?));
    }
    let channel = required("channel")?;
    let channels = Channels::named(&model.network, channel.text())
        .ok_or_else(|| usage(format!("the model has no channel named {}", channel.text())).at(channel.span()))?;
    if name == SYNC_POST {
        return Ok(Demand::SyncPost(channels, condition(call, model, required(CONDITION)?)?));
    }
    let template = required("template")?;
    if model.network.processes.iter().all(|process| process.template != template.text()) {
        let message = format!("the system has no process of a template named {}", template.text());
        return Err(usage(message).at(template.span()));
    }
    let ignored = order.param(IGNORED).map_or(Ok(Predicate::TRUE.negated()), |text| condition(call, model, text))?;
    Ok(Demand::Receives(channels, template.text().into(), ignored))
}
