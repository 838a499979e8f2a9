//! The checks that take no parameters and read the model before they search it, if they search at all.

mod table;

use std::collections::BTreeSet;
use std::path::Path;

use fusee_core::{Diagnostic, FileId, Span};
use fusee_sanity::{EDGES, Linter, Report, Slip, VACUITY, statics};
use fusee_timed::{Network, Predicate, Question};
use fusee_uppaal::{Meaning, Model, QueryText, Remark};

pub use self::table::CHECKS;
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
    /// Unless only random runs are of interest, on which most Zeno loops have probability 0.
    Exact,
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

/// What the checks know of a model besides its network.
pub struct Reading {
    queries: Vec<QueryText>,
    /// Those of the checks with a specification. What they read is used.
    pub conditions: Vec<QueryText>,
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
        Ok(Self { queries, conditions: Vec::new(), goals, premises, is_statistical, has_broadcasts })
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
            When::Exact => !reading.is_statistical || !reading.queries.iter().all(QueryText::is_statistical),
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
        match (&self.method, obstacle) {
            (Method::Text(_), _) => Report::of(self.read(model, reading, linter)),
            // The network then lacks a part of the model, such as the processes that are spawned.
            (Method::Network(_), Some(obstacle)) if !model.network.refusals.is_empty() => Report::unknown(obstacle),
            (Method::Network(_), _) => Report::of(once_each(self.read(model, reading, linter))),
            (Method::Zeno, _) => linter.zeno(obstacle),
            (Method::Search(_), Some(obstacle)) => Report::unknown(obstacle),
            (Method::Search(search), None) => search(model, reading, linter),
        }
    }

    /// What it finds without a search, unless that is allowed.
    fn read(&self, model: &Model, reading: &Reading, linter: &Linter) -> Vec<Slip> {
        let mut slips = match self.method {
            Method::Text(find) => {
                find(model, reading).into_iter().map(|Remark { message, span }| Slip { message, span }).collect()
            }
            Method::Network(find) => find(&model.network),
            Method::Search(_) | Method::Zeno => Vec::new(),
        };
        slips.retain(|slip| !(linter.allows)(self.name, slip.span));
        slips
    }
}

/// Pairs of checks of which the first finds the cause of what the second finds in the same place.
const CAUSES: [(&str, &str); 3] = [("channels", EDGES), ("guards", EDGES), ("implications", VACUITY)];

/// Leaves out of the report of a check what one of the `earlier` checks has explained.
pub fn without_repeats(name: &str, mut report: Report, earlier: &[&str], known: (&Model, &Reading, &Linter)) -> Report {
    let (model, reading, linter) = known;
    for cause in CHECKS.iter().filter(|check| CAUSES.contains(&(check.name, name)) && earlier.contains(&check.name)) {
        let explained: BTreeSet<Span> = cause.read(model, reading, linter).iter().map(|slip| slip.span).collect();
        let count = report.slips.len();
        report.slips.retain(|slip| !explained.contains(&slip.span));
        if report.slips.len() < count {
            report.outcome.notes.push(format!("what `{}` has found is not listed again", cause.name));
        }
    }
    report
}

/// Slips with the same place or the same words have the same cause.
fn once_each(mut slips: Vec<Slip>) -> Vec<Slip> {
    let (mut places, mut messages) = (BTreeSet::new(), BTreeSet::new());
    slips.retain(|slip| places.insert(slip.span) && messages.insert(slip.message.clone()));
    slips.sort_by_key(|slip| slip.span);
    slips
}
