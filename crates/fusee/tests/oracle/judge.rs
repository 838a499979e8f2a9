//! What the region graph says that an answer must be.

use std::collections::BTreeSet;

use fusee::{Answer, Quantity, Trace, TraceKind, Value, Verdict};
use fusee_timed::{Item, Measure, Network, Predicate, Question, Semantics, Wanted};

use crate::regions::{Graph, Grid, grade};

/// A clock whose values are asked for is followed this far. Beyond, any answer that is large enough is accepted.
const FAR: i64 = 12;

/// What a search of the graph comes upon.
struct Findings {
    witness: bool,
    error: bool,
    /// A fault in a part of the query that an engine need not evaluate.
    idle_fault: bool,
}

pub struct Judge {
    pub network: Network,
    pub grid: Grid,
    pub graph: Graph,
}

pub struct Expectation {
    verdicts: Vec<Verdict>,
    values: Option<Values>,
}

/// The values that an item takes, as grades.
struct Values {
    wanted: Wanted,
    grades: BTreeSet<i64>,
    is_clock: bool,
    /// Whether the item may take other values too.
    partial: bool,
}

/// For each node, whether the predicate holds, and whether it faults.
fn truths(network: &Network, graph: &Graph, predicate: &Predicate) -> (Vec<bool>, Vec<bool>) {
    let mut semantics = Semantics::new(network);
    let truths = graph.nodes.iter().map(|node| semantics.satisfies(&node.state, predicate));
    truths.map(|truth| (truth == Ok(true), truth.is_err())).unzip()
}

/// What a witness of a reachability question ends in.
fn goal(question: &Question) -> Option<Predicate> {
    match question {
        Question::Possibly(goal) => Some(goal.clone()),
        Question::Invariantly(safe) => Some(safe.negated()),
        _ => None,
    }
}

impl Judge {
    pub fn expect(&self, question: &Question) -> Expectation {
        let start: Vec<usize> = (0..self.graph.nodes.len()).take(1).collect();
        let (findings, if_found, otherwise) = match question {
            Question::Possibly(goal) => (self.reach(goal), Verdict::Holds, Verdict::Fails),
            Question::Invariantly(safe) => (self.reach(&safe.negated()), Verdict::Fails, Verdict::Holds),
            Question::PotentiallyAlways(within) => (self.stay(&start, within), Verdict::Holds, Verdict::Fails),
            Question::Eventually(goal) => (self.stay(&start, &goal.negated()), Verdict::Fails, Verdict::Holds),
            Question::LeadsTo(premise, goal) => (self.evade(premise, goal), Verdict::Fails, Verdict::Holds),
            Question::Values { extent, among, items } => return self.measure(*extent, among, &items[0]),
        };
        let exact = !self.grid.whole_delays;
        let mut verdicts = match findings {
            _ if !exact && goal(question).is_none() => vec![if_found, otherwise, Verdict::Error],
            Findings { witness: true, .. } => vec![if_found],
            Findings { error: true, .. } => vec![Verdict::Error],
            Findings { idle_fault, .. } if idle_fault || !exact => vec![otherwise, Verdict::Error],
            _ => vec![otherwise],
        };
        if !exact {
            verdicts.extend([if_found, Verdict::Unknown]);
        }
        Expectation { verdicts, values: None }
    }

    fn reach(&self, goal: &Predicate) -> Findings {
        let (holds, faults) = truths(&self.network, &self.graph, goal);
        Findings {
            witness: holds.contains(&true),
            error: self.graph.errs() || faults.contains(&true),
            idle_fault: false,
        }
    }

    /// Looks for a maximal path inside a predicate. Only the errors on paths that have stayed inside count.
    fn stay(&self, starts: &[usize], within: &Predicate) -> Findings {
        let (inside, faults) = truths(&self.network, &self.graph, within);
        let stays = self.graph.can_stay(&inside);
        let errs = |&at: &usize| faults[at] || (inside[at] && self.graph.nodes[at].errs);
        let error = self.graph.errs_at_start || self.graph.reached(starts, &inside).iter().any(errs);
        Findings { witness: starts.iter().any(|&start| stays[start]), error, idle_fault: false }
    }

    fn evade(&self, premise: &Predicate, goal: &Predicate) -> Findings {
        let (holds, faults) = truths(&self.network, &self.graph, premise);
        let starts: Vec<usize> = (0..holds.len()).filter(|&at| holds[at]).collect();
        let Findings { witness, error, .. } = self.stay(&starts, &goal.negated());
        let idle_fault = truths(&self.network, &self.graph, goal).1.contains(&true);
        Findings { witness, error: error || self.graph.errs() || faults.contains(&true), idle_fault }
    }

    fn measure(&self, wanted: Wanted, among: &Predicate, item: &Item) -> Expectation {
        let mut semantics = Semantics::new(&self.network);
        let (Measure::Integer(expr) | Measure::Clock(expr)) = &item.measure;
        let clock = match (&item.measure, self.graph.nodes.first()) {
            (Measure::Clock(_), Some(start)) => {
                semantics.value(&start.state, expr).ok().and_then(|at| semantics.clock_at(at))
            }
            _ => None,
        };
        let mut grid = self.grid.clone();
        clock.into_iter().for_each(|clock| grid.ceilings[clock] = FAR);
        let finer = clock.map(|_| Graph::explore(&self.network, &grid));
        let graph = finer.as_ref().and_then(Option::as_ref).unwrap_or(&self.graph);
        let (holds, faults) = truths(&self.network, graph, among);
        let (mut grades, mut error) = (BTreeSet::new(), graph.errs() || faults.contains(&true));
        for (node, _) in graph.nodes.iter().zip(holds).filter(|(_, holds)| *holds) {
            match (clock, semantics.value(&node.state, expr)) {
                (Some(clock), _) => grades.extend([grade(&node.state.clocks[clock]).min(2 * FAR + 1)]),
                (None, Ok(value)) => grades.extend([2 * i64::from(value)]),
                (None, Err(_)) => error = true,
            }
        }
        let mut verdicts = vec![if error { Verdict::Error } else { Verdict::Value }];
        if grid.whole_delays {
            verdicts.extend([Verdict::Error, Verdict::Unknown]);
        }
        let partial = grid.whole_delays || matches!(finer, Some(None));
        // The values of a clock without an upper bound need not be a finite union of intervals.
        if wanted == Wanted::Bounds && !error && (partial || grades.contains(&(2 * FAR + 1))) {
            verdicts.push(Verdict::Unknown);
        }
        Expectation { verdicts, values: Some(Values { wanted, grades, is_clock: clock.is_some(), partial }) }
    }

    /// Checks that the witness of a reachability question is as short or as fast as was asked.
    pub fn check_trace(&self, question: &Question, kind: TraceKind, trace: &Trace) -> Result<(), String> {
        let Some(goal) = goal(question).filter(|_| !self.grid.whole_delays) else { return Ok(()) };
        match kind {
            TraceKind::Any => Ok(()),
            TraceKind::Shortest => match self.graph.distance(&truths(&self.network, &self.graph, &goal).0) {
                Some(fewest) if fewest != trace.steps() => {
                    Err(format!("{} steps, but {fewest} will do", trace.steps()))
                }
                _ => Ok(()),
            },
            TraceKind::Fastest => {
                let taken = trace.times.last().and_then(Value::to_rational).ok_or("the trace has no last time")?;
                let grid = Grid { horizon: Some(grade(&taken) / 2), ..self.grid.clone() };
                let Some(graph) = Graph::explore(&self.network, &grid) else { return Ok(()) };
                let goals = graph.nodes.iter().zip(truths(&self.network, &graph, &goal).0).filter(|(_, holds)| *holds);
                match goals.map(|(node, _)| &node.state.time).min() {
                    Some(least) if grade(least) < grade(&taken) => {
                        Err(format!("it takes {taken}, but {least} will do"))
                    }
                    _ => Ok(()),
                }
            }
        }
    }
}

impl Expectation {
    pub fn check(&self, answer: &Answer) -> Result<(), String> {
        let reason = answer.reason.as_deref().unwrap_or_default();
        // An error of the model comes with its fault. Any other is the engine's own.
        if !self.verdicts.contains(&answer.verdict) || (answer.verdict == Verdict::Error && answer.fault.is_none()) {
            return Err(format!("expected {:?}, got {:?} {reason}", self.verdicts, answer.verdict));
        }
        match &self.values {
            Some(values) if answer.verdict == Verdict::Value && !values.agree_with(answer) => {
                Err(format!("expected the ranges {:?}, got {:?}", values.ranges(), answer.readings))
            }
            _ => Ok(()),
        }
    }
}

/// The numbers in a value, in order. There are none in `undefined`.
fn numbers(quantity: &Quantity) -> Vec<i64> {
    match quantity {
        Quantity::Several(parts) => parts.iter().flat_map(numbers).collect(),
        Quantity::One(Value::Int(number)) => vec![*number],
        Quantity::One(other) => (other.to_string() == "infinity").then_some(i64::MAX).into_iter().collect(),
    }
}

impl Values {
    /// The two ends of each stretch of values without a gap.
    fn ranges(&self) -> Vec<[i64; 2]> {
        let mut ranges: Vec<[i64; 2]> = Vec::new();
        for &grade in &self.grades {
            match ranges.last_mut() {
                Some([_, high]) if grade - *high == if self.is_clock { 1 } else { 2 } => *high = grade,
                _ => ranges.push([grade, grade]),
            }
        }
        ranges.into_iter().map(|[low, high]| [low.div_euclid(2), (high + 1).div_euclid(2)]).collect()
    }

    fn agree_with(&self, answer: &Answer) -> bool {
        let (found, ends) = (answer.value.as_ref().map(numbers).unwrap_or_default(), self.ranges().concat());
        let (Some(&low), Some(&high)) = (ends.first(), ends.last()) else { return self.partial || found.is_empty() };
        let (Some(&lowest), Some(&highest)) = (found.first(), found.last()) else { return false };
        let near = |ends: &[i64]| ends.iter().copied().filter(|&end| end < FAR).collect::<Vec<_>>();
        let is_strict = answer.readings.concat().split(' ').rev().nth(1).is_some_and(|sign| ["<", ">"].contains(&sign));
        let end = if self.wanted == Wanted::Supremum { self.grades.last() } else { self.grades.first() };
        let is_known = self.is_clock && !self.partial && self.wanted != Wanted::Bounds;
        if end.is_some_and(|&grade| is_known && grade <= 2 * FAR && is_strict != (grade % 2 == 1)) {
            return false;
        }
        match self.wanted {
            Wanted::Supremum => highest == high || (highest > high && (self.partial || high > FAR)),
            Wanted::Infimum => lowest == low || (lowest < low && self.partial) || lowest.min(low) >= FAR,
            Wanted::Bounds if self.partial => (lowest <= low || low >= FAR) && highest >= high,
            Wanted::Bounds => near(&found) == near(&ends) && (highest == high || (highest > high && high > FAR)),
        }
    }
}
