//! Judges a temporal formula on a run, in dense time. The states that last for no time count, in their order.

use fusee_timed::Mitl;

use crate::conditions::{Condition, Moment, slack};
use crate::run::{Run, Trouble};
use crate::walk::Observer;

/// A time, and the number of transitions before a state at that time. The greatest stands for the delay after it.
type Point = (f64, u64);
const AFTER: u64 = u64::MAX;
const START: Point = (0.0, 0);
const END: Point = (f64::INFINITY, AFTER);

/// The points at which it changes, in order. It is false before the first.
#[derive(Clone, Default)]
struct Signal(Vec<Point>);

impl Signal {
    fn stretches(&self) -> impl Iterator<Item = [Point; 2]> {
        self.0.chunks(2).map(|ends| [ends[0], ends.get(1).copied().unwrap_or(END)])
    }

    fn union(mut stretches: Vec<[Point; 2]>) -> Self {
        stretches.retain(|[start, end]| start < end);
        stretches.sort_by(|one, other| one.partial_cmp(other).expect("times are numbers"));
        let mut changes: Vec<Point> = Vec::new();
        for [start, end] in stretches {
            match changes.last_mut() {
                Some(last) if start <= *last => *last = if end > *last { end } else { *last },
                _ => changes.extend([start, end]),
            }
        }
        changes.pop_if(|last| *last == END);
        Self(changes)
    }

    fn negated(mut self) -> Self {
        if self.0.first() == Some(&START) {
            self.0.remove(0);
        } else {
            self.0.insert(0, START);
        }
        self
    }

    fn until(&self, goal: &Self, [near, far]: [f64; 2], instants: &mut Instants) -> Self {
        let (least, most) = (
            |one: Point, other| if one < other { one } else { other },
            |one: Point, other| if one > other { one } else { other },
        );
        let mut found: Vec<[Point; 2]> = goal.stretches().filter(|_| near == 0.0).collect();
        let goals: Vec<[Point; 2]> = goal.stretches().collect();
        for [start, end] in self.stretches() {
            // The goal may come with the very state that ends the stretch.
            let last = (end.0, end.1.saturating_add(1));
            for &[from, to] in
                goals[goals.partition_point(|[_, to]| *to <= start)..].iter().take_while(|[from, _]| *from <= end)
            {
                let (from, to) = (most(from, start), least(to, last));
                let earliest = (instants.before(from.0, far), if from.1 == AFTER { AFTER } else { 0 });
                let latest =
                    if near == 0.0 { to } else { (instants.before(to.0, near), if to.1 == 0 { 0 } else { AFTER }) };
                found.push([most(earliest, start), least(latest, end)]);
            }
        }
        Self::union(found)
    }
}

/// The times at which anything changes, in order.
struct Instants(Vec<f64>);

impl Instants {
    /// One that is known if only rounding parts them, so that a deadline can be met exactly.
    fn before(&mut self, time: f64, distance: f64) -> f64 {
        let (earlier, doubt) = (time - distance, slack(time));
        if earlier < -doubt || time.is_infinite() {
            return earlier;
        }
        let position = self.0.partition_point(|&known| known < earlier - doubt);
        if self.0.get(position).is_none_or(|&known| known > earlier + doubt) {
            self.0.insert(position, earlier);
        }
        self.0[position]
    }
}

pub struct Recorder<'a> {
    atoms: &'a [Condition],
    signals: Vec<Signal>,
    /// The latest time that has been seen, and the number of transitions before its first state.
    instant: Point,
}

impl<'a> Recorder<'a> {
    pub fn new(atoms: &'a [Condition]) -> Self {
        Self { atoms, signals: vec![Signal::default(); atoms.len()], instant: START }
    }

    pub fn meets(&self, formula: &Mitl<usize>) -> bool {
        let mut times: Vec<f64> =
            self.signals.iter().flat_map(|signal| &signal.0).chain([&START]).map(|point| point.0).collect();
        times.sort_by(f64::total_cmp);
        times.dedup();
        self.signal(formula, &mut Instants(times)).0.first() == Some(&START)
    }

    fn signal(&self, formula: &Mitl<usize>, instants: &mut Instants) -> Signal {
        match formula {
            Mitl::Atom(atom) => self.signals[*atom].clone(),
            Mitl::Not(operand) => self.signal(operand, instants).negated(),
            Mitl::All(parts) => Signal::union(
                parts
                    .iter()
                    .flat_map(|part| self.signal(part, instants).negated().stretches().collect::<Vec<_>>())
                    .collect(),
            )
            .negated(),
            Mitl::Until(two, window) => {
                self.signal(&two[0], instants).until(&self.signal(&two[1], instants), *window, instants)
            }
        }
    }
}

impl Observer for Recorder<'_> {
    fn watch(&mut self, run: &mut Run, end: f64) -> Result<bool, Trouble> {
        for (atom, Signal(changes)) in self.atoms.iter().zip(&mut self.signals) {
            let mut from = Moment::at(run.now);
            loop {
                from = run.first(atom, changes.len() % 2 == 0, from)?;
                let is_at_the_end = from.time >= end - slack(end);
                if from.time > end + slack(end) || is_at_the_end && from.is_after {
                    break;
                }
                let position = if from.time == self.instant.0 { run.transitions - self.instant.1 } else { 0 };
                let point = (if is_at_the_end { end } else { from.time }, if from.is_after { AFTER } else { position });
                if changes.pop_if(|last| *last >= point).is_none() {
                    changes.push(point);
                }
            }
        }
        if end > self.instant.0 {
            self.instant = (end, run.transitions);
        }
        Ok(true)
    }
}
