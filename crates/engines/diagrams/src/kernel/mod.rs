//! Binary decision diagrams with complement edges.
//!
//! Variables come in pairs that stay on adjacent levels: an even one for the present, and the odd one after it for the
//! next state. An operation can stop at any point, and is then given up or tried again after tidying.

mod boolean;
mod compose;
mod inspect;
mod relational;
mod sift;
mod table;
mod upkeep;

use std::ops::Not;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use fusee_core::{Exhausted, Stats, Turn};

pub use relational::Direction;
use table::{Edge, FALSE, TRUE, Table};
pub use upkeep::Upkeep;

pub type Outcome<T> = Result<T, Exhausted>;
pub type Variable = u32;

/// A function. It stays valid through garbage collection and reordering.
#[derive(Clone, Debug)]
pub struct Bdd {
    root: Option<Arc<AtomicU32>>,
    negated: bool,
}

impl Bdd {
    pub const FALSE: Self = Self { root: None, negated: false };
    pub const TRUE: Self = Self { root: None, negated: true };

    fn edge(&self) -> Edge {
        self.root.as_ref().map_or(FALSE, |root| root.load(Relaxed)) ^ Edge::from(self.negated)
    }

    pub fn is_false(&self) -> bool {
        self.edge() == FALSE
    }

    pub fn is_true(&self) -> bool {
        self.edge() == TRUE
    }

    pub fn negated_if(&self, condition: bool) -> Self {
        Self { root: self.root.clone(), negated: self.negated != condition }
    }
}

impl PartialEq for Bdd {
    fn eq(&self, other: &Self) -> bool {
        self.edge() == other.edge()
    }
}

impl Not for &Bdd {
    type Output = Bdd;

    fn not(self) -> Bdd {
        self.negated_if(true)
    }
}

/// All diagrams, between spells of work.
#[derive(Default)]
pub struct Store {
    table: Table,
    /// One that nobody else holds is garbage.
    roots: Vec<Arc<AtomicU32>>,
    level_of: Vec<u32>,
    variable_at: Vec<Variable>,
    /// For each pair. Neighbours of the same family are sifted together.
    families: Vec<u32>,
    /// For each level, whether the running operation quantifies it.
    is_quantified: Vec<bool>,
    /// The levels from here down are not quantified.
    quantified_end: u32,
    /// For each node, the last traversal that met it.
    visits: Vec<u32>,
    traversal: u32,
    /// The steps of all operations so far. It stands in for time, so that runs are repeatable.
    work: u64,
    schedule: upkeep::Schedule,
}

impl Store {
    /// With a pair of variables for each entry of `families`, in that order.
    pub fn new(families: Vec<u32>, upkeep: Upkeep) -> Self {
        let levels: Vec<u32> = (0..2 * families.len() as u32).collect();
        Self {
            table: Table::new(),
            is_quantified: vec![false; levels.len()],
            level_of: levels.clone(),
            variable_at: levels,
            families,
            schedule: upkeep::Schedule::new(upkeep),
            ..Self::default()
        }
    }

    pub fn stats(&self) -> Stats {
        Stats { bytes: (self.table.bytes() + size_of_val(&self.visits[..])) as u64, ..Stats::default() }
    }
}

/// Why an operation stopped.
#[derive(Clone, Copy)]
enum Stop {
    Exhausted(Exhausted),
    /// It made so many nodes that it is time to tidy up.
    Crowded,
    TooCostly,
}

/// A store at work.
pub struct Kernel<'a> {
    store: Store,
    turn: &'a Turn<'a>,
    /// The work at which to look up from the running operation.
    pause_at: u64,
    give_up_at: u64,
    crowded_at: usize,
    stop: Option<Stop>,
}

impl<'a> Kernel<'a> {
    pub fn new(store: Store, turn: &'a Turn<'a>) -> Self {
        let pause_at = store.work;
        Self { store, turn, pause_at, give_up_at: u64::MAX, crowded_at: usize::MAX, stop: None }
    }

    pub fn into_store(self) -> Store {
        self.store
    }

    /// For long work between operations.
    pub fn proceed(&self) -> Outcome<()> {
        self.turn.proceed()
    }

    pub fn work(&self) -> u64 {
        self.store.work
    }

    pub fn variables(&self) -> usize {
        self.store.level_of.len()
    }

    /// Adds a pair of variables at the bottom, in a family of its own, and gives the first.
    pub fn add_pair(&mut self) -> Variable {
        let (first, store) = (self.variables() as Variable, &mut self.store);
        store.level_of.extend([first, first + 1]);
        store.variable_at.extend([first, first + 1]);
        store.is_quantified.extend([false; 2]);
        store.families.push(u32::MAX - first);
        first
    }

    pub fn level_of(&self, variable: Variable) -> u32 {
        self.store.level_of[variable as usize]
    }

    fn hold(&mut self, edge: Edge) -> Bdd {
        if edge <= TRUE {
            return Bdd::FALSE.negated_if(edge == TRUE);
        }
        let roots = &mut self.store.roots;
        if roots.len() == roots.capacity() {
            roots.retain(|root| Arc::strong_count(root) > 1);
            roots.reserve(roots.len() + 64);
        }
        let root = Arc::new(AtomicU32::new(edge));
        roots.push(root.clone());
        Bdd { root: Some(root), negated: false }
    }

    /// Counts a step, and gives nothing if the operation must stop.
    #[inline(always)]
    fn tick(&mut self) -> Option<()> {
        self.store.work += 1;
        if self.store.work < self.pause_at { Some(()) } else { self.pause() }
    }

    /// Gives nothing if the operation takes more than `allowance` steps.
    fn attempt(&mut self, allowance: u64, operation: impl Fn(&mut Self) -> Option<Edge>) -> Outcome<Option<Bdd>> {
        self.prepare()?;
        loop {
            self.give_up_at = self.store.work.saturating_add(allowance);
            self.pause_at = self.pause_at.min(self.give_up_at);
            let result = self.tick().and_then(|()| operation(self));
            self.give_up_at = u64::MAX;
            match result {
                Some(edge) => return Ok(Some(self.hold(edge))),
                None if self.recover()? => {}
                None => return Ok(None),
            }
        }
    }

    fn run(&mut self, operation: impl Fn(&mut Self) -> Option<Edge>) -> Outcome<Bdd> {
        Ok(self.attempt(u64::MAX, operation)?.expect("the allowance has no end"))
    }
}
