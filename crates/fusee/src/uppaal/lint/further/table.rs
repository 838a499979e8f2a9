//! The checks, in the order in which they run.

use fusee_sanity::{LOST_BROADCASTS, Linter, RANGES, RUNTIME_ERRORS, Report, VACUITY, ZENO, statics};
use fusee_uppaal::{Model, QueryText};

use super::{Check, Method, Reading, When};

pub const CHECKS: &[Check] = &[
    Check {
        name: "declarations",
        claim: "everything that is declared is used",
        by_default: When::Always,
        method: Method::Text(|model, reading| {
            model.survey().unused(&[&reading.queries[..], &reading.conditions].concat())
        }),
    },
    Check {
        name: "never-set",
        claim: "something can set each variable that the model reads",
        by_default: When::Always,
        method: Method::Text(|model, _| model.survey().unset_variables()),
    },
    Check {
        name: "never-reset",
        claim: "something can set each clock that the model reads",
        by_default: When::Never,
        method: Method::Text(|model, _| model.survey().unset_clocks()),
    },
    Check {
        name: "shadowing",
        claim: "no declaration outside a function hides a name",
        by_default: When::Always,
        method: Method::Text(|model, _| model.survey().shadows()),
    },
    Check {
        name: "channels",
        claim: "no edge plainly waits on a channel in vain",
        by_default: When::Always,
        method: Method::Network(statics::unmatched_channels),
    },
    Check {
        name: "guards",
        claim: "no guard plainly contradicts itself or its invariant",
        by_default: When::Always,
        method: Method::Network(statics::impossible_guards),
    },
    Check {
        name: "update-order",
        claim: "no receiver plainly undoes an assignment",
        by_default: When::Always,
        method: Method::Network(statics::order_dependent_updates),
    },
    Check {
        name: "implications",
        claim: "no `imply` is plainly a goal, or in a chain",
        by_default: When::WithQueries,
        method: Method::Text(|_, reading| {
            reading.queries.iter().flat_map(QueryText::misleading_implications).collect()
        }),
    },
    Check {
        name: "rates",
        claim: "no rate or weight is plainly missing, ignored or unusable",
        by_default: When::Statistical,
        method: Method::Network(statics::unusable_rates),
    },
    Check {
        name: "arithmetic",
        claim: "no plain integer division is used as a real, and no `log`",
        by_default: When::Statistical,
        method: Method::Text(|model, _| model.survey().surprising_arithmetic()),
    },
    Check {
        name: "blocking-sends",
        claim: "every send is a broadcast, and no edge has a priority",
        by_default: When::Statistical,
        method: Method::Network(statics::blocking_sends),
    },
    Check {
        name: "input-choices",
        claim: "no location plainly has two edges for one message",
        by_default: When::Statistical,
        method: Method::Network(statics::input_choices),
    },
    Check {
        name: "guard-timing",
        claim: "no guard is plainly missed by random delays",
        by_default: When::Statistical,
        method: Method::Network(statics::untimeable_guards),
    },
    Check {
        name: "derivatives",
        claim: "no two processes plainly give a clock different rates",
        by_default: When::Statistical,
        method: Method::Network(statics::conflicting_derivatives),
    },
    Check {
        name: ZENO,
        claim: "no run takes endless transitions in bounded time",
        by_default: When::Exact,
        method: Method::Zeno,
    },
    Check {
        name: LOST_BROADCASTS,
        claim: "each broadcast made to listeners is sometimes heard",
        by_default: When::WithBroadcasts,
        method: Method::Search(|_, _, linter| linter.lost_broadcasts()),
    },
    Check {
        name: VACUITY,
        claim: "each outer premise can be true; no goal holds at the start",
        by_default: When::WithPremisesOrGoals,
        method: Method::Search(|_, reading, linter| linter.vacuity(&reading.goals, &reading.premises)),
    },
    Check {
        name: RANGES,
        claim: "each plain integer with a large range spans half of it",
        by_default: When::Never,
        method: Method::Search(oversized_ranges),
    },
    // The last, since it uses up the time.
    Check {
        name: RUNTIME_ERRORS,
        claim: "no run meets an error, such as an overflow",
        by_default: When::Always,
        method: Method::Search(|_, _, linter| linter.runtime_errors()),
    },
];

fn oversized_ranges(model: &Model, _: &Reading, linter: &Linter) -> Report {
    let survey = model.survey();
    linter.oversized_ranges(|variable| match variable.name.rsplit_once('.') {
        None => survey.place_of(None, &variable.name),
        Some((owner, name)) => {
            let owner = model.network.processes.iter().find(|process| process.name == owner)?;
            survey.place_of(Some(&owner.template), name)
        }
    })
}
