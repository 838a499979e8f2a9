//! The checks that take no parameters and read the model before they search it, if they search at all.

use std::collections::BTreeSet;
use std::path::Path;

use fusee_core::{Diagnostic, FileId, Span};
use fusee_sanity::{LOST_BROADCASTS, Linter, RANGES, RUNTIME_ERRORS, Report, Slip, VACUITY, ZENO, statics};
use fusee_timed::{Network, Predicate, Question};
use fusee_uppaal::{Meaning, Model, QueryText, Remark};

use crate::call::Call;
use crate::uppaal::queries;

pub struct Check {
    pub name: &'static str,
    pub claim: &'static str,
    by_default: When,
    method: Method,
}

enum When {
    Always,
    Statistical,
    WithQueries,
    WithPremisesOrGoals,
    WithBroadcasts,
    Never,
}

enum Method {
    Text(fn(&Model, &Reading) -> Vec<Remark>),
    Network(fn(&Network) -> Vec<Slip>),
    Search(fn(&Model, &Reading, &Linter) -> Report),
    /// Reads the network first, and may then need no search.
    Zeno,
}

pub const CHECKS: &[Check] = &[
    Check {
        name: "declarations",
        claim: "everything that is declared is used",
        by_default: When::Always,
        method: Method::Text(|model, reading| model.survey().unused(&reading.queries)),
    },
    Check {
        name: "never-set",
        claim: "each variable and local clock that is read is set somewhere, or passed by reference",
        by_default: When::Always,
        method: Method::Text(|model, _| model.survey().never_set()),
    },
    Check {
        name: "shadowing",
        claim: "no declaration or select hides another name",
        by_default: When::Always,
        method: Method::Text(|model, _| model.survey().shadows()),
    },
    Check {
        name: "channels",
        claim: "no edge of a template waits on a channel whose other end no other process has",
        by_default: When::Always,
        method: Method::Network(statics::unmatched_channels),
    },
    Check {
        name: "guards",
        claim: "the constant bounds in a template's guards contradict neither each other nor its invariants",
        by_default: When::Always,
        method: Method::Network(statics::impossible_guards),
    },
    Check {
        name: "update-order",
        claim: "no receiver plainly writes over an assignment of the same synchronisation",
        by_default: When::Always,
        method: Method::Network(statics::order_dependent_updates),
    },
    Check {
        name: "implications",
        claim: "no query seeks a state where an implication holds, or chains implications without parentheses",
        by_default: When::WithQueries,
        method: Method::Text(|_, reading| {
            reading.queries.iter().flat_map(QueryText::misleading_implications).collect()
        }),
    },
    Check {
        name: "rates",
        claim: "no rate is plainly missing or ignored, and no constant rate or weight is unusable",
        by_default: When::Statistical,
        method: Method::Network(statics::unusable_rates),
    },
    Check {
        name: "arithmetic",
        claim: "no plain division of integers is used as a real number, and `log` is not used",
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
        claim: "no random delay plainly has to meet a single instant or a guard on a differential equation",
        by_default: When::Statistical,
        method: Method::Network(statics::untimeable_guards),
    },
    Check {
        name: "derivatives",
        claim: "no two processes plainly give one clock different rates",
        by_default: When::Statistical,
        method: Method::Network(statics::conflicting_derivatives),
    },
    Check {
        name: RUNTIME_ERRORS,
        claim: "no run meets an error, such as a value out of range",
        by_default: When::Always,
        method: Method::Search(|_, _, linter| linter.runtime_errors()),
    },
    Check {
        name: ZENO,
        claim: "no run takes endless transitions in bounded time",
        by_default: When::Always,
        method: Method::Zeno,
    },
    Check {
        name: LOST_BROADCASTS,
        claim: "each edge that broadcasts to listeners is heard on some run, if it is ever taken",
        by_default: When::WithBroadcasts,
        method: Method::Search(|_, _, linter| linter.lost_broadcasts()),
    },
    Check {
        name: VACUITY,
        claim: "the premises of the queries can be true, and their goals are not met at the start",
        by_default: When::WithPremisesOrGoals,
        method: Method::Search(|_, reading, linter| linter.vacuity(&reading.goals, &reading.premises)),
    },
    Check {
        name: RANGES,
        claim: "each integer with a large declared range spans at least half of it",
        by_default: When::Never,
        method: Method::Search(oversized_ranges),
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

/// What the checks know of a model besides its network.
pub struct Reading {
    queries: Vec<QueryText>,
    /// What the queries ask to be reached.
    goals: Vec<(Predicate, Span)>,
    premises: Vec<(Predicate, Span)>,
    is_statistical: bool,
    has_broadcasts: bool,
}

impl Reading {
    pub fn of(call: &mut Call, model: &mut Model, path: &Path) -> Result<Self, Diagnostic> {
        let mut queries = queries::own(call, model, path)?;
        queries.retain(|query| !query.blank);
        let goal = |query: &QueryText| match model.question(query).meaning {
            Meaning::Exact(Question::Possibly(goal) | Question::Eventually(goal)) => Some((goal, query.span)),
            _ => None,
        };
        let goals = queries.iter().filter_map(goal).collect();
        let premises = queries.iter().flat_map(|query| model.premises(query)).collect();
        let network = &model.network;
        let is_statistical = statics::is_stochastic(network) || queries.iter().any(QueryText::is_statistical);
        let has_broadcasts = network.edges().flat_map(|edge| &edge.sync).any(|sync| sync.broadcast && !sync.sends);
        Ok(Self { queries, goals, premises, is_statistical, has_broadcasts })
    }

    /// That of the model, or one beside it.
    pub fn query_file(&self) -> Option<FileId> {
        self.queries.first().map(|query| query.span.file)
    }
}

impl Check {
    pub fn is_default(&self, reading: &Reading) -> bool {
        match self.by_default {
            When::Always => true,
            When::Statistical => reading.is_statistical,
            When::WithQueries => !reading.queries.is_empty(),
            When::WithPremisesOrGoals => !reading.premises.is_empty() || !reading.goals.is_empty(),
            When::WithBroadcasts => reading.has_broadcasts,
            When::Never => false,
        }
    }

    /// Whether it needs a share of the time.
    pub fn searches(&self) -> bool {
        matches!(self.method, Method::Search(_) | Method::Zeno)
    }

    /// `obstacle` says why exact semantics cannot run the model, if they cannot.
    pub fn run(&self, model: &Model, reading: &Reading, linter: &Linter, obstacle: Option<&str>) -> Report {
        let is_wanted = |slip: &Slip| !(linter.allows)(self.name, slip.span);
        match (&self.method, obstacle) {
            (Method::Text(find), _) => {
                let slips = find(model, reading).into_iter().map(|Remark { message, span }| Slip { message, span });
                Report::of(slips.filter(is_wanted).collect())
            }
            // The network then lacks a part of the model, such as the processes that are spawned.
            (Method::Network(_), Some(obstacle)) if !model.network.refusals.is_empty() => Report::unknown(obstacle),
            (Method::Network(find), _) => Report::of(once_each(find(&model.network).into_iter().filter(is_wanted))),
            (Method::Zeno, _) => linter.zeno(obstacle),
            (Method::Search(_), Some(obstacle)) => Report::unknown(obstacle),
            (Method::Search(search), None) => search(model, reading, linter),
        }
    }
}

/// Slips with the same place or the same words have the same cause.
fn once_each(slips: impl Iterator<Item = Slip>) -> Vec<Slip> {
    let (mut places, mut messages) = (BTreeSet::new(), BTreeSet::new());
    let mut slips: Vec<Slip> = slips.filter(|slip| places.insert(slip.span)).collect();
    slips.retain(|slip| messages.insert(slip.message.clone()));
    slips.sort_by_key(|slip| slip.span);
    slips
}
