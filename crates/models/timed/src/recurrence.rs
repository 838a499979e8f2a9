//! When the part of a run between two rows can be repeated for ever.
//!
//! Going backwards, each row gets its [`Needs`]: what the rest of the run depends on. If two rows have the same needs
//! and agree on them, the steps between them can be taken again from the second, with other delays perhaps, and lead
//! to a third such row.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use fusee_core::Rational;
use fusee_program::{Address, Cells, Effects, Expr, Program, Shape};

use crate::semantics::Constraint;
use crate::{Network, Predicate, Replay, State};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Needs {
    cells: Cells,
    /// The largest constant that each clock is compared with before it is set.
    pub ceilings: BTreeMap<usize, i64>,
    diagonals: BTreeSet<Constraint>,
    /// States in one region do not behave alike once a clock stops, so the values themselves must agree.
    exact: bool,
}

/// What a row's needs see of its state.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Region<'a> {
    needs: &'a Needs,
    cells: Vec<i32>,
    /// Nothing for a clock above its ceiling. Otherwise its whole part and the rank of its fraction, or its value.
    clocks: Vec<Option<(Rational, usize)>>,
    /// The truth of each diagonal, or its difference.
    diagonals: Vec<Rational>,
}

impl Needs {
    pub fn test(&mut self, constraint: Constraint) {
        let (clock, constant) = match (constraint.left, constraint.right) {
            (Some(clock), None) => (clock, constraint.bound),
            (None, Some(clock)) => (clock, -constraint.bound),
            (left, right) => return self.diagonals.extend((left != right).then_some(constraint)),
        };
        if constant >= 0 {
            self.ceilings.entry(clock).and_modify(|ceiling| *ceiling = constant.max(*ceiling)).or_insert(constant);
        }
    }

    fn undo_resets(&mut self, resets: &[(usize, i32)]) {
        self.ceilings.retain(|clock, _| resets.iter().all(|(reset, _)| reset != clock));
        std::mem::take(&mut self.diagonals).into_iter().for_each(|diagonal| self.test(diagonal.before(resets)));
    }

    pub fn region(&self, state: &State) -> Region<'_> {
        let below = |(&clock, &ceiling): (&usize, &i64)| Some(&state.clocks[clock]).filter(|&v| *v <= ceiling.into());
        let values: Vec<Option<&Rational>> = self.ceilings.iter().map(below).collect();
        let mut fractions: Vec<Rational> = values.iter().flatten().map(|value| value.fract()).collect();
        fractions.push(Rational::ZERO);
        fractions.sort();
        fractions.dedup();
        let place = |value: &Rational| match self.exact {
            true => (value.clone(), 0),
            false => (value.floor().into(), fractions.partition_point(|fraction| *fraction < value.fract())),
        };
        let diagonal = |constraint: &Constraint| match self.exact {
            true => constraint.difference(state),
            false => u8::from(constraint.holds(state)).into(),
        };
        Region {
            needs: self,
            cells: self.cells.iter().cloned().flatten().map(|cell| state.cells[cell as usize]).collect(),
            clocks: values.into_iter().map(|value| value.map(place)).collect(),
            diagonals: self.diagonals.iter().map(diagonal).collect(),
        }
    }
}

/// Works out the needs of the rows of one run.
pub(crate) struct Dependencies<'a> {
    replay: &'a Replay<'a>,
    network: &'a Network,
    /// Whether updates are tried out that the run does not take.
    tries_updates: bool,
    /// The locations, and what the question reads.
    always_read: Cells,
    /// What is not part of the state or, being real or a tally, steers nothing.
    ignored: Cells,
    read_at: HashMap<(usize, usize), Cells>,
    effects: HashMap<*const Expr, Effects>,
}

impl<'a> Dependencies<'a> {
    pub fn new(replay: &'a Replay<'a>, predicate: &Predicate, also_read: &Cells) -> Self {
        let network = replay.semantics.network;
        let program = &network.program;
        let tries_updates = network.has_priorities() || predicate.has(|leaf| matches!(leaf, Predicate::Deadlock(_)));
        let asked = &reads(program, &predicate.expressions()) | also_read;
        let mut always_read = asked.clone();
        always_read.extend(network.processes.iter().map(|process| process.cell..process.cell + 1));
        if tries_updates {
            always_read.extend(reads(program, [&network.before_update, &network.after_update]));
        }
        let mut ignored = network.tallies();
        asked.into_iter().for_each(|cells| ignored.remove(cells));
        ignored.insert(Address::MIN..0);
        ignored.insert(program.memory.addresses().end..Address::MAX);
        for variable in program.variables().filter(|variable| variable.shape.has(&|leaf| *leaf == Shape::Real)) {
            variable.shape.leaves(0, &mut |offset, leaf| {
                let address = variable.address + offset as Address;
                ignored.extend((*leaf == Shape::Real).then_some(address..address + 2));
            });
        }
        let (read_at, effects) = Default::default();
        Self { replay, network, tries_updates, always_read, ignored, read_at, effects }
    }

    /// The needs of each row from `first` on, given those of the last.
    pub fn needs_from(&mut self, first: usize, mut needs: Needs) -> Vec<Needs> {
        let Replay { run, states, tests, semantics } = self.replay;
        self.observe(&mut needs, self.replay.last());
        let mut rows = vec![needs.clone()];
        for row in (first..run.len()).rev() {
            needs.undo_resets(&states[row + 1].resets);
            if let Some(transition) = &run[row].transition {
                self.undo(&self.network.after_update, &mut needs.cells);
                transition
                    .moves
                    .iter()
                    .rev()
                    .for_each(|step| self.undo(&semantics.edge(step).update, &mut needs.cells));
                self.undo(&self.network.before_update, &mut needs.cells);
            }
            tests[row].iter().for_each(|&constraint| needs.test(constraint));
            self.observe(&mut needs, &states[row]);
            rows.push(needs.clone());
        }
        rows.reverse();
        rows
    }

    /// Adds what may be read while the run is in a state.
    fn observe(&mut self, needs: &mut Needs, state: &State) {
        let (network, semantics) = (self.network, &self.replay.semantics);
        needs.exact |= !state.stopped.is_empty();
        needs.cells.extend(self.always_read.iter().cloned());
        for process in semantics.processes() {
            let read = self.read_at.entry((process, semantics.location_index(state, process))).or_insert_with(|| {
                let mut conditions: Vec<_> = semantics.location(state, process).invariant.iter().collect();
                let mut others = Vec::new();
                for (_, edge) in semantics.edges(state, process) {
                    conditions.extend(&edge.guard);
                    others.extend(edge.sync.iter().map(|sync| &sync.channel));
                    if self.tries_updates {
                        conditions.extend(&network.processes[process].locations[edge.target].invariant);
                        others.push(&edge.update);
                    }
                }
                reads(&network.program, conditions.into_iter().map(|condition| &condition.expr).chain(others))
            });
            needs.cells.extend(read.iter().cloned());
        }
        self.ignored.iter().for_each(|cells| needs.cells.remove(cells.clone()));
    }

    /// Turns the cells that are needed after an update into those that are needed before it.
    fn undo(&mut self, update: &'a Expr, needed: &mut Cells) {
        if let Expr::Sequence(parts) = update {
            return parts.iter().rev().for_each(|part| self.undo(part, needed));
        }
        let program = &self.network.program;
        let effects = self.effects.entry(update).or_insert_with(|| program.effects(update));
        if effects.writes.iter().any(|cells| needed.overlaps(cells)) || !is_harmless(program, update) {
            effects.overwrites.iter().for_each(|cells| needed.remove(cells.clone()));
            needed.extend(effects.reads.iter().cloned());
        }
    }
}

fn reads<'a>(program: &Program, expressions: impl IntoIterator<Item = &'a Expr>) -> Cells {
    expressions.into_iter().flat_map(|expr| program.effects(expr).reads).collect()
}

/// Whether this is an assignment that cannot fault, or a value without effects that cannot.
fn is_harmless(program: &Program, expr: &Expr) -> bool {
    let operands = || {
        let mut harmless = true;
        expr.operands(&mut |operand| harmless &= is_harmless(program, operand));
        harmless
    };
    match expr {
        Expr::Store(store) => {
            let fits = store.boolean || store.range.includes(program.range_of(&store.value));
            operands() && fits && store.operator.is_none()
        }
        Expr::Real(_) | Expr::LoadReal(_) | Expr::StoreReal(_) | Expr::Math(..) => operands(),
        _ => !program.can_fault(expr),
    }
}
