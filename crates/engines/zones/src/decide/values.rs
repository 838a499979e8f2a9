//! `sup`, `inf` and `bounds`.
//!
//! A clock is exact only up to a limit. The limit is raised until the answer lies below it, or until a run shows that
//! the clock can grow for ever.

use fusee_core::{Budget, Quantity, Value, Verdict};
use fusee_program::{ClockTest, Expr, Operator};
use fusee_timed::{Item, Measure, Predicate, Question, Wanted, pumps};

use super::Outcome;
use super::fastest::ask;
use super::proof::{Failure, Prover};
use super::query::Query;
use crate::Options;
use crate::evidence::Finish;
use crate::plan::Limit;
use crate::search::{Gauge, Lead, Seen, Values};
use crate::tables::Tables;

/// In halves.
const INFINITY: i64 = i64::MAX;
/// How often the limit of an unbounded clock is raised in the hope that all values beyond it occur.
const MOST_HOPES: u32 = 2;

#[derive(Clone, Copy)]
enum Beyond {
    /// Not known to have a value beyond the limit.
    Unseen {
        hopes: u32,
    },
    Unbounded,
    /// Takes every value beyond the limit.
    Everything,
}

/// What is known of each item. An integer has no limit.
pub(super) struct Meter(Vec<(Option<i64>, Beyond)>);

fn items<'a>(query: &Query<'a>) -> &'a [Item] {
    if let Question::Values { items, .. } = query.question { items } else { &[] }
}

impl Meter {
    pub fn new(query: &Query) -> Self {
        Self(
            items(query)
                .iter()
                .map(|item| (matches!(item.measure, Measure::Clock(_)).then_some(1), Beyond::Unseen { hopes: 0 }))
                .collect(),
        )
    }

    pub fn start_at(&mut self, limit: i64) {
        self.0.iter_mut().for_each(|(old, _)| *old = old.map(|_| limit));
    }

    pub fn gauges(&self, query: &Query) -> Vec<Gauge> {
        let gauge = |(&routine, &(limit, beyond)): (_, &(Option<i64>, Beyond))| Gauge {
            routine,
            limit,
            reports_excess: matches!(beyond, Beyond::Unseen { .. }) && query.extent() != Some(Wanted::Infimum),
            keeps_all: query.extent() == Some(Wanted::Bounds),
        };
        query.gauges.iter().zip(&self.0).map(gauge).collect()
    }

    pub fn limits(&self, tables: &Tables, query: &Query) -> Vec<(u32, Limit)> {
        let mut limits = Vec::new();
        for (item, &(limit, beyond)) in items(query).iter().zip(&self.0) {
            let (Measure::Clock(clock), Some(limit)) = (&item.measure, limit) else { continue };
            let limit = match (query.extent(), beyond) {
                (Some(Wanted::Supremum), Beyond::Unseen { .. }) => Limit { lower: limit, upper: -1 },
                (_, Beyond::Unbounded) => Limit { lower: 0, upper: -1 },
                (Some(Wanted::Infimum), _) => Limit { lower: -1, upper: limit },
                _ => Limit { lower: limit, upper: limit },
            };
            limits.extend(tables.clocks.named_by(clock).into_iter().map(|clock| (clock, limit)));
        }
        limits
    }

    /// A clock has gone beyond its limit, so the search must start again.
    pub fn exceeded(&mut self, query: &Query, item: usize, lead: &Lead, prover: &mut Prover) -> Result<(), Failure> {
        let (Some(limit), beyond) = &mut self.0[item] else { return Ok(()) };
        let (run, followed) =
            prover.run(&lead.transitions, None, Finish::Exceeds(query.region(), query.gauges[item], *limit))?;
        let (clock, (least, most)) = followed.excess.expect("the course ends with an excess");
        let among = query.predicate();
        if most != INFINITY && !pumps(prover.network, &run, clock, &among, &query.reads) {
            *limit = (*limit * 4).max(most / 2 + 1);
            return Ok(());
        }
        let initial = prover.network.clocks.iter().map(|clock| i64::from(clock.initial));
        (*limit, *beyond) = match *beyond {
            _ if query.extent() == Some(Wanted::Supremum) => (*limit, Beyond::Unbounded),
            _ if most == INFINITY => ((*limit).max(least / 2 + 1), Beyond::Everything),
            // On its way up from where it was last set, the clock passes every value. It may be measured only now
            // and then, if a variable picks it.
            _ if among == Predicate::TRUE && matches!(items(query)[item].measure, Measure::Clock(Expr::Address(_))) => {
                (initial.chain([*limit, followed.largest_reset()]).max().unwrap_or(0), Beyond::Everything)
            }
            Beyond::Unseen { hopes } if hopes < MOST_HOPES => (*limit * 4, Beyond::Unseen { hopes: hopes + 1 }),
            _ => (*limit, Beyond::Unbounded),
        };
        Ok(())
    }

    /// Returns whether a least value lies beyond its limit, so that the search must start again.
    pub fn widen_for(&mut self, query: &Query, seen: &Seen) -> bool {
        let mut widened = false;
        for ((limit, _), ((least, _), _)) in self.0.iter_mut().zip(&seen.values) {
            if let Some(limit) = limit
                .as_mut()
                .filter(|limit| seen.occurs && query.extent() == Some(Wanted::Infimum) && *least > 2 * **limit)
            {
                (*limit, widened) = (*limit * 4, true);
            }
        }
        widened
    }

    /// For each item, its values as intervals of halves.
    fn intervals(&self, query: &Query, seen: &Seen) -> Vec<Vec<(i64, i64)>> {
        let of_item = |(&(limit, beyond), ((least, most), all)): (&(Option<i64>, Beyond), &Values)| {
            let mut intervals: Vec<(i64, i64)> = match query.extent() {
                Some(Wanted::Bounds) => all.iter().map(|range| (*range.start(), *range.end())).collect(),
                _ => seen.occurs.then_some((*least, *most)).into_iter().collect(),
            };
            // No integer lies between two neighbours.
            intervals
                .dedup_by(|next, last| (limit.is_none() && next.0 == last.1 + 2).then(|| last.1 = next.1).is_some());
            if let Some(last) = intervals.last_mut().filter(|_| !matches!(beyond, Beyond::Unseen { .. })) {
                last.1 = INFINITY;
            }
            intervals
        };
        self.0.iter().zip(&seen.values).map(of_item).collect()
    }

    pub fn outcome(
        &self,
        query: &Query,
        seen: &Seen,
        (tables, options, budget): (&Tables, &Options, Budget),
    ) -> Outcome {
        let extent = query.extent().unwrap_or(Wanted::Bounds);
        if extent == Wanted::Bounds && self.0.iter().any(|(_, beyond)| matches!(beyond, Beyond::Unbounded)) {
            return Outcome::because(
                Verdict::Unknown,
                "the clock has no upper bound, and its values may have endless gaps; `sup` and `inf` give their ends",
            );
        }
        let (mut outcome, mut values) = (Outcome::new(Verdict::Value), Vec::new());
        for (item, intervals) in items(query).iter().zip(self.intervals(query, seen)) {
            let (value, reading) = read(extent, &item.text, &intervals);
            if tables.has_stopwatches
                && !attained(extent, item, &intervals).into_iter().all(|goal| {
                    let question = Question::Possibly(Predicate::All(vec![query.predicate(), goal]));
                    ask(tables.network, &question, options, budget, None).verdict == Verdict::Holds
                })
            {
                return Outcome::because(
                    Verdict::Unknown,
                    format!("with stopwatches only this is proved, which may not be tight: {reading}"),
                );
            }
            values.push(value);
            outcome.readings.push(reading);
        }
        outcome.notes.extend((!seen.occurs).then(|| "no reachable state satisfies the condition".into()));
        Outcome { value: Some(if values.len() == 1 { values.remove(0) } else { Quantity::Several(values) }), ..outcome }
    }
}

/// What must be reachable for an estimate from above to be the answer.
fn attained(extent: Wanted, item: &Item, intervals: &[(i64, i64)]) -> Vec<Predicate> {
    let equal = |halves: i64| match (&item.measure, i32::try_from(halves / 2)) {
        (Measure::Integer(expr), Ok(value)) => {
            Predicate::Data(Expr::binary(Operator::Equal, expr.clone(), Expr::Int(value), item.span))
        }
        (Measure::Clock(clock), Ok(value)) if halves % 2 == 0 => {
            let at_most = |strict| {
                Predicate::Clock(ClockTest {
                    left: Some(clock.clone()),
                    right: None,
                    bound: Expr::Int(value),
                    strict,
                    span: item.span,
                })
            };
            Predicate::All(vec![at_most(false), at_most(true).negated()])
        }
        _ => Predicate::Data(Expr::Int(0)),
    };
    match (extent, &item.measure) {
        (Wanted::Supremum, _) => intervals.iter().map(|&(_, most)| equal(most)).collect(),
        (Wanted::Infimum, _) => intervals.iter().map(|&(least, _)| equal(least)).collect(),
        (Wanted::Bounds, Measure::Integer(_)) => {
            intervals.iter().flat_map(|&(least, most)| (least..=most).step_by(2)).map(equal).collect()
        }
        (Wanted::Bounds, Measure::Clock(_)) => {
            intervals.iter().map(|&(least, most)| equal(if least == most { least } else { 1 })).collect()
        }
    }
}

fn read(extent: Wanted, text: &str, intervals: &[(i64, i64)]) -> (Quantity, String) {
    let word = |word: &str| Quantity::One(Value::Text(word.into()));
    let lower = |halves: i64| Quantity::One(Value::Int(halves.div_euclid(2)));
    let upper = |halves: i64| if halves == INFINITY { word("infinity") } else { lower(halves + 1) };
    let is_open = |halves: i64| halves % 2 != 0;
    match (extent, intervals) {
        (_, []) => (word("undefined"), format!("{text} has no value")),
        (Wanted::Supremum, [(_, INFINITY), ..]) => (upper(INFINITY), format!("{text} is unbounded")),
        (Wanted::Supremum, &[(_, most), ..]) => {
            (upper(most), format!("{text} {} {}", if is_open(most) { "<" } else { "<=" }, (most + 1).div_euclid(2)))
        }
        (Wanted::Infimum, &[(least, _), ..]) => {
            (lower(least), format!("{text} {} {}", if is_open(least) { ">" } else { ">=" }, least.div_euclid(2)))
        }
        (Wanted::Bounds, _) => {
            let spelled = intervals.iter().map(|&(least, most)| {
                let end = if most == INFINITY { "∞".into() } else { (most + 1).div_euclid(2).to_string() };
                format!(
                    "{}{}, {end}{}",
                    if is_open(least) { '(' } else { '[' },
                    least.div_euclid(2),
                    if is_open(most) { ')' } else { ']' }
                )
            });
            let pairs = intervals.iter().map(|&(least, most)| Quantity::Several(vec![lower(least), upper(most)]));
            (Quantity::Several(pairs.collect()), format!("{text} in {}", spelled.collect::<Vec<_>>().join(" or ")))
        }
    }
}
