//! What a whole search never sees put to use: broadcasts that nobody receives, and ranges that are mostly empty.

use std::collections::{BTreeMap, BTreeSet};

use fusee_core::{Exhausted, Span, Verdict};
use fusee_program::{Address, Cells, Expr, Interval, Shape, Storage, Variable};
use fusee_timed::{Move, Network, Replay, Transition};
use fusee_zones::{Discard, Observer};

use crate::statics::Ends;
use crate::{Linter, Report, Slip, edge_name};

pub const LOST_BROADCASTS: &str = "lost-broadcasts";
pub const RANGES: &str = "ranges";

/// That of a plain `int`.
const DEFAULT_RANGE: Interval = Interval::new(i16::MIN as i32, i16::MAX as i32);
/// A range of at most this many values is never worth a finding.
const SMALL_RANGE: u64 = 16;

/// Passes everything on, and notes whether a transition goes wrong.
struct Wary<O> {
    observer: O,
    errs: bool,
}

impl<O: Observer> Observer for Wary<O> {
    fn reads(&self) -> Cells {
        self.observer.reads()
    }

    fn state(&mut self, cells: &[i32]) {
        self.observer.state(cells);
    }

    fn taken(&mut self, transition: &Transition) {
        self.observer.taken(transition);
    }

    fn discarded(&mut self, _: &[Move], why: Discard) {
        self.errs |= why == Discard::Fault;
    }

    fn restart(&mut self) {
        self.errs = false;
        self.observer.restart();
    }

    fn has_enough(&self) -> bool {
        self.observer.has_enough()
    }
}

struct Broadcasts<'a> {
    network: &'a Network,
    /// The sending edges that are of interest.
    watched: BTreeSet<Span>,
    unheard: BTreeSet<Span>,
    sent: BTreeMap<Span, Move>,
}

impl Observer for Broadcasts<'_> {
    fn reads(&self) -> Cells {
        Cells::new()
    }

    fn state(&mut self, _: &[i32]) {}

    fn taken(&mut self, transition: &Transition) {
        let [sender, receivers @ ..] = transition.moves.as_slice() else { return };
        let span = self.network.processes[sender.process].edges[sender.edge].span;
        if !receivers.is_empty() {
            self.unheard.remove(&span);
        } else if self.unheard.contains(&span) {
            self.sent.entry(span).or_insert_with(|| sender.clone());
        }
    }

    fn discarded(&mut self, _: &[Move], _: Discard) {}

    fn restart(&mut self) {
        (self.unheard, self.sent) = (self.watched.clone(), BTreeMap::new());
    }

    fn has_enough(&self) -> bool {
        self.unheard.is_empty()
    }
}

/// The variables of one declaration, in all processes.
struct Ranged<'a> {
    variables: Vec<&'a Variable>,
    declared: Interval,
    seen: Option<Interval>,
}

impl Ranged<'_> {
    fn is_oversized(&self) -> bool {
        self.seen.is_none_or(|seen| 2 * seen.count() < self.declared.count())
    }
}

struct Ranges<'a>(BTreeMap<Span, Ranged<'a>>);

impl Observer for Ranges<'_> {
    fn reads(&self) -> Cells {
        self.0.values().flat_map(|ranged| &ranged.variables).map(|variable| variable.cells()).collect()
    }

    fn state(&mut self, cells: &[i32]) {
        for Ranged { variables, seen, .. } in self.0.values_mut() {
            let values =
                variables.iter().flat_map(|variable| variable.cells()).map(|cell: Address| cells[cell as usize]);
            *seen = values.map(|value| Interval::new(value, value)).chain(*seen).reduce(Interval::hull);
        }
    }

    fn taken(&mut self, _: &Transition) {}

    fn discarded(&mut self, _: &[Move], _: Discard) {}

    fn restart(&mut self) {
        self.0.values_mut().for_each(|ranged| ranged.seen = None);
    }

    fn has_enough(&self) -> bool {
        !self.0.values().any(Ranged::is_oversized)
    }
}

/// That of an integer or of the elements of an array, if the user has chosen it and it is not small.
fn large_range(shape: &Shape) -> Option<Interval> {
    match shape {
        Shape::Array(array) => large_range(&array.element),
        Shape::Int(range) => Some(*range).filter(|it| it.count() > SMALL_RANGE && *it != DEFAULT_RANGE),
        _ => None,
    }
}

impl Linter<'_> {
    /// A broadcast on which no other process listens at all is only a way to write an internal edge.
    pub fn lost_broadcasts(&self) -> Report {
        let (network, ends) = (self.network, Ends::of(self.network));
        let mut watched = BTreeSet::new();
        for process in &network.processes {
            let has_listeners = |sync: &&_| ends.has_partner(process, sync);
            let edges = process.edges.iter().filter(|edge| {
                edge.sync.as_ref().filter(has_listeners).is_some_and(|sync| sync.sends && sync.broadcast)
            });
            watched.extend(edges.map(|edge| edge.span).filter(|&span| !(self.allows)(LOST_BROADCASTS, span)));
        }
        let broadcasts = Broadcasts { network, unheard: watched.clone(), watched, sent: BTreeMap::new() };
        self.watch(broadcasts, |Broadcasts { unheard, sent, .. }| {
            let lost = sent.into_iter().filter(|(span, _)| unheard.contains(span));
            let slips = lost.map(|(span, sender)| {
                let process = &network.processes[sender.process];
                let name = edge_name(process, &process.edges[sender.edge]);
                Slip { message: format!("nobody ever receives the broadcast on {name} of {}", process.template), span }
            });
            slips.collect()
        })
    }

    /// `place_of` tells where a variable is declared.
    pub fn oversized_ranges(&self, place_of: impl Fn(&Variable) -> Option<Span>) -> Report {
        let mut ranges = BTreeMap::new();
        for variable in self.network.program.variables().filter(|variable| variable.storage == Storage::State) {
            let Some(declared) = large_range(&variable.shape) else { continue };
            let Some(span) = place_of(variable).filter(|&span| !(self.allows)(RANGES, span)) else { continue };
            let ranged = ranges.entry(span).or_insert(Ranged { variables: Vec::new(), declared, seen: None });
            ranged.variables.push(variable);
            ranged.declared = ranged.declared.hull(declared);
        }
        self.watch(Ranges(ranges), |Ranges(ranges)| {
            let oversized = ranges.into_iter().filter(|(_, ranged)| ranged.is_oversized());
            let slips = oversized.filter_map(|(span, Ranged { variables, declared, seen })| {
                let name = variables.first()?.name.rsplit('.').next()?;
                let message = format!("`{name}` has the range {declared}, but its values in states are only {}", seen?);
                Some(Slip { message, span })
            });
            slips.collect()
        })
    }

    /// Shows an observer the whole search, and then asks what it has missed.
    fn watch<O: Observer>(&self, observer: O, missed: impl FnOnce(O) -> Vec<Slip>) -> Report {
        if observer.has_enough() {
            return Report::of(Vec::new());
        }
        if let Err(reason) = Replay::start(self.network) {
            return Report::unknown(reason);
        }
        let mut wary = Wary { observer, errs: false };
        let stats = match fusee_zones::observe(self.network, self.options, self.budget, &mut wary) {
            Ok(stats) => stats,
            Err(why) => return Report::unknown(if why == Exhausted::Turn { Exhausted::Time } else { why }.to_string()),
        };
        if wary.errs && !wary.has_enough() {
            return Report::unknown("a run may go wrong before it gets everywhere");
        }
        let mut report = Report::of(missed(wary.observer));
        let has_stopwatches =
            self.network.expressions().any(|expr| expr.contains(|it| matches!(it, Expr::SetRate(..))));
        if has_stopwatches && report.outcome.verdict == Verdict::Holds {
            return Report::unknown("with stopwatches the search sees more than can happen");
        }
        report.outcome.stats = stats;
        report
    }
}
