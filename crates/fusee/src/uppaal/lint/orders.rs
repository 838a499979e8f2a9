//! Which checks there are, and which of them are asked for with which parameters.

use fusee_core::{Diagnostic, Span};
use fusee_sanity::{DEADLOCK, EDGES, INVARIANT_VIOLATION, LOCATIONS, TIMELOCK};
use fusee_uppaal::Fragment;

use super::further::{self, Reading};
use super::spec::Written;
use crate::call::Call;

pub const INVARIANT: &str = "invariant";
pub const SYNC_POST: &str = "sync-post";
pub const RECEIVES: &str = "receivesyncs";

pub const TIME: &str = "time";
pub const ROUTE: &str = "check_type";
pub const RUNS: &str = "runs";
pub const CONDITION: &str = "condition";
pub const IGNORED: &str = "ignore-condition";

#[derive(Clone, Copy, serde::Serialize)]
pub struct Entry {
    pub name: &'static str,
    pub claim: &'static str,
    /// Of its parameters.
    pub keys: &'static [&'static str],
}

const fn entry(name: &'static str, claim: &'static str, keys: &'static [&'static str]) -> Entry {
    Entry { name, claim, keys }
}

const CHECKS: [Entry; 8] = [
    entry(LOCATIONS, "every location can be reached", &[TIME]),
    entry(EDGES, "every edge can be taken", &[TIME]),
    entry(DEADLOCK, "no run gets stuck before every process has finished", &[TIME]),
    entry(TIMELOCK, "no run gets stuck with time standing still", &[TIME]),
    entry(INVARIANT_VIOLATION, "no enabled transition would break an invariant", &[TIME]),
    entry(INVARIANT, "the condition holds in every state", &[CONDITION, TIME, ROUTE, RUNS]),
    entry(SYNC_POST, "the condition holds right after every send", &["channel", CONDITION, TIME, ROUTE, RUNS]),
    entry(RECEIVES, "every send is received", &["channel", "template", IGNORED, TIME, ROUTE, RUNS]),
];

/// In the order in which they run: those that do not search come first.
pub fn entries() -> impl Iterator<Item = Entry> {
    let further = |searches| further::CHECKS.iter().filter(move |check| check.searches() == searches);
    let listed = |check: &further::Check| entry(check.name, check.claim, &[]);
    further(false).map(listed).chain(CHECKS).chain(further(true).map(listed))
}

fn no_such_check(name: &str) -> Diagnostic {
    let known = entries().map(|entry| entry.name).collect::<Vec<_>>().join(", ");
    usage(format!("there is no check named {name}")).hint(format!("those of timed automata are {known}"))
}

pub fn usage(message: String) -> Diagnostic {
    Diagnostic::error("usage", message)
}

impl Entry {
    pub fn further(&self) -> Option<&'static further::Check> {
        further::CHECKS.iter().find(|check| check.name == self.name)
    }

    pub fn needs_specification(&self) -> bool {
        self.keys.contains(&ROUTE)
    }
}

pub struct Order {
    pub entry: Entry,
    /// Of two with one key, the later counts.
    params: Vec<(String, Fragment)>,
    /// Where a specification asks for it.
    pub place: Option<Span>,
}

impl Order {
    pub fn param(&self, key: &str) -> Option<&Fragment> {
        self.params.iter().rfind(|(given, _)| given == key).map(|(_, value)| value)
    }

    /// A specification may have several checks of one name, so its own are told apart by what they are about.
    pub fn title(&self) -> String {
        let Entry { name, claim, keys } = self.entry;
        let subjects = keys.iter().filter(|&&key| self.place.is_some() && key != TIME && key != RUNS);
        let shown: Vec<_> = subjects.filter_map(|key| Some(format!("{key}={}", self.param(key)?.text()))).collect();
        format!("{name}: {}", if shown.is_empty() { claim.into() } else { shown.join(", ") })
    }
}

/// The checks of these names, or the default ones.
pub fn named(names: &[String], reading: &Reading) -> Result<Vec<Order>, Diagnostic> {
    if let Some(unknown) = names.iter().find(|&name| entries().all(|entry| entry.name != name)) {
        return Err(no_such_check(unknown));
    }
    let is_wanted = |entry: &Entry| match entry.further() {
        _ if !names.is_empty() => names.iter().any(|name| name == entry.name),
        Some(check) => check.is_default(reading),
        None => !entry.needs_specification(),
    };
    Ok(entries().filter(is_wanted).map(|entry| Order { entry, params: Vec::new(), place: None }).collect())
}

/// What is not understood is skipped with a warning. The plugin writes what is left blank as an empty text.
pub fn specified(call: &Call, written: &Written) -> Vec<Order> {
    let mut orders = Vec::new();
    for check in &written.spec.checks {
        let place = written.placed("type", &check.name).span();
        let name = if check.name == "template-locations" { LOCATIONS } else { &check.name };
        let Some(entry) = entries().find(|entry| entry.name == name) else {
            call.report(no_such_check(name).at(place).into_warning());
            continue;
        };
        let mut params = Vec::new();
        for (key, value) in check.params.iter().filter(|(_, value)| !value.trim().is_empty()) {
            let value = written.placed(key, value);
            if entry.keys.contains(&key.as_str()) {
                params.push((key.clone(), value));
            } else if key != ROUTE || value.text() != "symbolic" {
                let message = format!("the check {name} has no parameter named {key}, so this is ignored");
                call.report(Diagnostic::warning("spec", message).at(value.span()));
            }
        }
        orders.push(Order { entry, params, place: Some(place) });
    }
    orders
}

/// Gives the limit of a specification to the checks that have none of their own.
pub fn limit_time(orders: &mut [Order], written: &Written) {
    let Some(time) = written.spec.time.as_ref().filter(|time| !time.trim().is_empty()) else { return };
    for order in orders.iter_mut().filter(|order| order.entry.keys.contains(&TIME)) {
        order.params.insert(0, (TIME.into(), written.placed(TIME, time)));
    }
}

/// Hands out the values of `--param`. A check of a specification takes only those that say how it is run.
pub fn give_params(orders: &mut [&mut Order], params: &[(String, Fragment)]) -> Result<(), Diagnostic> {
    for (position, (key, value)) in params.iter().enumerate() {
        if params[..position].iter().any(|(earlier, _)| earlier == key) {
            return Err(usage(format!("the parameter {key} is given twice")));
        }
        let (is_general, mut is_taken) = ([TIME, ROUTE, RUNS].contains(&key.as_str()), false);
        for order in orders.iter_mut().filter(|order| is_general || order.place.is_none()) {
            if order.entry.keys.contains(&key.as_str()) {
                order.params.push((key.clone(), value.clone()));
                is_taken = true;
            }
        }
        if !is_taken {
            return Err(usage(format!("none of the chosen checks has a parameter named {key}")));
        }
    }
    Ok(())
}
