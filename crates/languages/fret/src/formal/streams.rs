//! Past operators as streams that read only the step before.

use foldhash::HashMap;
use fusee_requirements::{Comparison, Expr, Kind, Sort, Sorts, Window};

use super::{Names, Reason};

/// A window that has both a start and an end needs a variable for each step up to its start.
const LONGEST_DELAY: u64 = 10_000;

pub struct Streams {
    pub names: Names,
    /// Of the component's variables and of the streams.
    pub sorts: Sorts,
    /// Those that are new. Each reads only earlier ones, and itself.
    pub added: Vec<(String, Sort, Expr)>,
    known: HashMap<Expr, Expr>,
}

fn of<const N: usize>(kind: Kind, operands: [Expr; N]) -> Expr {
    Expr::new(kind, operands.into(), None)
}

fn whole(value: u64) -> Expr {
    of(Kind::Number(value.into(), false), [])
}

fn exceeds(count: &Expr, bound: u64) -> Expr {
    of(Kind::Compare(Comparison::Greater), [count.clone(), whole(bound)])
}

impl Streams {
    pub fn new(names: Names, sorts: Sorts) -> Self {
        Self { names, sorts, added: Vec::new(), known: HashMap::default() }
    }

    pub fn lower(&mut self, formula: &Expr) -> Result<Expr, Reason> {
        if formula.contains(
            |kind| matches!(kind, Kind::Since(window) if window.last.is_some() && window.first > LONGEST_DELAY),
        ) {
            return Err(format!("it needs a memory of more than {LONGEST_DELAY} steps"));
        }
        Ok(formula.rewrite(&mut |part| {
            let (&Kind::Since(window), [way, goal]) = (part.kind(), part.operands()) else { return part };
            let stream =
                self.known.get(&part).cloned().unwrap_or_else(|| self.since(way.clone(), goal.clone(), window));
            self.known.insert(part, stream.clone());
            stream
        }))
    }

    /// Later formulas share the new streams only if they have been written.
    pub fn settle(&mut self, are_written: bool) {
        self.added.clear();
        if !are_written {
            self.known.clear();
        }
    }

    /// `definition` is given the stream itself.
    fn add(&mut self, like: &str, sort: Sort, definition: impl FnOnce(Expr) -> Expr) -> Expr {
        let name = self.names.invent(like);
        let stream = Expr::variable(&name);
        self.sorts.0.insert(name.as_str().into(), sort);
        self.added.push((name, sort, definition(stream.clone())));
        stream
    }

    fn since(&mut self, way: Expr, goal: Expr, window: Window) -> Expr {
        let choice = |condition, then, other| of(Kind::If, [condition, then, other]);
        let before = |count| of(Kind::Previous, [whole(0), count]);
        match (window.first, window.last) {
            (0, None) => self.add("since", Sort::Boolean, |itself| goal | (way & itself.yesterday())),
            // It counts the steps for which the latest goal is still near enough.
            (0, Some(last)) => {
                let left = self.add("left", Sort::Integer, |itself| {
                    let goes_on = way & exceeds(&before(itself.clone()), 0);
                    let less = of(Kind::Subtract, [before(itself), whole(1)]);
                    choice(goal, whole(last + 1), choice(goes_on, less, whole(0)))
                });
                exceeds(&left, 0)
            }
            // It counts the steps from the earliest goal on, until that is far enough.
            (first, None) => {
                let age = self.add("age", Sort::Integer, |itself| {
                    let earlier = before(itself);
                    let more = of(Kind::Add, [earlier.clone(), whole(1)]);
                    let later = choice(exceeds(&earlier, first), earlier.clone(), more);
                    choice(way & exceeds(&earlier, 0), later, choice(goal, whole(1), whole(0)))
                });
                exceeds(&age, first)
            }
            (first, Some(last)) => {
                let near = self.since(way.clone(), goal, Window::steps(0, last - first));
                let way = if way.operands().is_empty() { way } else { self.add("kept", Sort::Boolean, |_| way) };
                (0..first).fold(near, |then, _| self.add("delayed", Sort::Boolean, |_| way.clone() & then.yesterday()))
            }
        }
    }
}
