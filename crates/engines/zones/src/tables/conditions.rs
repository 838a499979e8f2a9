//! Takes from guards, invariants and updates the parts that need no routine.

use fusee_program::{Address, Cells, ClockEffect, Expr, Extent, Operator, Test};
use fusee_timed::{Condition, Network};

use super::Tables;
use crate::zone::Constraint;

/// What the routine of a guard yields if the guard is false. No channel has this address.
pub(crate) const DISABLED: i32 = i32::MIN;

/// The number of each clock, from its address.
pub(crate) struct Clocks {
    lowest: Address,
    numbers: Vec<u32>,
    addresses: Vec<Address>,
}

impl Clocks {
    pub(super) fn of(network: &Network) -> Self {
        let mut addresses: Vec<_> = network.clocks.iter().map(|clock| clock.address).collect();
        addresses.sort_unstable();
        let lowest = addresses.first().copied().unwrap_or(0);
        let mut numbers = vec![0; addresses.last().map_or(0, |last| (last - lowest) as usize + 1)];
        (1..).zip(&network.clocks).for_each(|(number, clock)| numbers[(clock.address - lowest) as usize] = number);
        Self { lowest, numbers, addresses }
    }

    /// With clock 0.
    pub fn count(&self) -> usize {
        self.addresses.len() + 1
    }

    /// Nothing for a clock that exact semantics leave out.
    #[inline]
    pub fn number(&self, address: Address) -> Option<u32> {
        self.numbers.get(address.wrapping_sub(self.lowest) as u32 as usize).copied().filter(|&number| number != 0)
    }

    fn between(&self, first: Address, last: Address) -> impl Iterator<Item = u32> {
        let from = self.addresses.partition_point(|&address| address < first);
        self.addresses[from..]
            .iter()
            .take_while(move |&&address| address <= last)
            .filter_map(|&address| self.number(address))
    }

    /// The clocks that an address expression may name.
    pub fn named_by(&self, address: &Expr) -> Vec<u32> {
        match address.contains(|part| matches!(part, Expr::Reference { .. })) {
            true => (1..self.count() as u32).collect(),
            false => self.between(Extent::of(address).first, Extent::of(address).last).collect(),
        }
    }

    pub fn among(&self, cells: &Cells) -> impl Iterator<Item = u32> {
        cells.iter().flat_map(|cells| self.between(cells.start, cells.end - 1))
    }

    #[inline]
    pub fn constraint(&self, test: Test) -> Constraint {
        let number = |side: Option<Address>| {
            side.map_or(0, |clock| self.number(clock).expect("only ordinary clocks are tested"))
        };
        Constraint {
            left: number(test.left),
            right: number(test.right),
            bound: 2 * i64::from(test.bound) + i64::from(!test.strict),
        }
    }

    /// The tests among what a routine did to clocks.
    pub fn tested(&self, effects: &[ClockEffect]) -> impl Iterator<Item = Constraint> {
        effects.iter().filter_map(|effect| match *effect {
            ClockEffect::Test(test) => Some(self.constraint(test)),
            _ => None,
        })
    }

    /// The constraint of a test that is the same in every state.
    pub fn fixed(&self, expr: &Expr) -> Option<Constraint> {
        let Expr::ClockTest(test) = expr else { return None };
        let side = |side: &Option<Expr>| match side {
            None => Some(None),
            Some(Expr::Address(clock)) => Some(Some(*clock)),
            Some(_) => None,
        };
        let Expr::Int(bound) = test.bound else { return None };
        Some(self.constraint(Test { left: side(&test.left)?, right: side(&test.right)?, bound, strict: test.strict }))
    }
}

/// A cell of the state lies in an interval, which may wrap round.
#[derive(Clone, Copy)]
pub(crate) struct Check {
    cell: u32,
    low: i32,
    width: u32,
}

impl Check {
    #[inline(always)]
    pub fn passes(self, cells: &[i32]) -> bool {
        cells[self.cell as usize].wrapping_sub(self.low) as u32 <= self.width
    }

    fn of(expr: &Expr) -> Option<Self> {
        let (loaded, operator, value) = match expr {
            Expr::Binary(binary) if let Expr::Int(value) = binary.right => (&binary.left, binary.operator, value),
            Expr::Not(operand) => (&**operand, Operator::Equal, 0),
            _ => (expr, Operator::Unequal, 0),
        };
        let Expr::Load(address) = loaded else { return None };
        let Expr::Address(cell) = **address else { return None };
        let (low, high) = match operator {
            Operator::Equal => (value, value),
            Operator::Unequal => (value.wrapping_add(1), value.wrapping_sub(1)),
            Operator::Less => (i32::MIN, value.checked_sub(1)?),
            Operator::AtMost => (i32::MIN, value),
            Operator::AtLeast => (value, i32::MAX),
            Operator::Greater => (value.checked_add(1)?, i32::MAX),
            _ => return None,
        };
        Some(Self { cell: cell.try_into().ok()?, low, width: high.wrapping_sub(low) as u32 })
    }
}

#[derive(Default)]
pub(super) struct Conditions {
    pub checks: Vec<Check>,
    pub constraints: Vec<Constraint>,
    pub rest: Vec<Expr>,
}

impl Conditions {
    pub fn of_guard(tables: &Tables, guard: &[Condition]) -> Self {
        Self::sort(tables, guard, true)
    }

    pub fn of_invariant(tables: &Tables, invariant: &[Condition]) -> Self {
        Self::sort(tables, invariant, false)
    }

    fn sort(tables: &Tables, conditions: &[Condition], is_guard: bool) -> Self {
        let conjuncts = match Expr::all(conditions.iter().map(|condition| condition.expr.clone())) {
            Expr::All(conjuncts) => conjuncts,
            Expr::Int(1) => Vec::new(),
            other => vec![other],
        };
        // A part that moved ahead of one that can fault would hide the fault.
        let (mut sorted, mut may_move) = (Self::default(), true);
        for conjunct in conjuncts {
            let constraint = tables
                .clocks
                .fixed(&conjunct)
                .filter(|constraint| is_guard || constraint.left != 0 && constraint.right == 0);
            match (constraint, Check::of(&conjunct)) {
                (Some(constraint), _) if may_move => sorted.constraints.push(constraint),
                (_, Some(check)) if may_move && is_guard => sorted.checks.push(check),
                _ => {
                    may_move &= !tables.network.program.can_fault(&conjunct);
                    sorted.rest.push(conjunct);
                }
            }
        }
        sorted
    }
}

/// The stores come before the rest, and the resets may come at any time.
#[derive(Default)]
pub(super) struct Updates {
    pub stores: Vec<(usize, i32)>,
    pub resets: Vec<(u32, i32)>,
    pub rest: Option<Expr>,
}

impl Updates {
    pub fn of(tables: &Tables, update: &Expr) -> Self {
        let (mut sorted, mut rest, mut pending, mut resets_may_move) =
            (Self::default(), Vec::new(), vec![update], true);
        while let Some(statement) = pending.pop() {
            match statement {
                Expr::Sequence(parts) => pending.extend(parts.iter().rev()),
                Expr::SetClock(operands, _)
                    if resets_may_move && let [Expr::Address(clock), Expr::Int(value @ 0..)] = **operands =>
                {
                    sorted.resets.extend(tables.clocks.number(clock).map(|clock| (clock, value)));
                }
                Expr::Store(store)
                    if rest.is_empty()
                        && let (Expr::Address(cell @ 0..), Expr::Int(value), None) =
                            (&store.address, &store.value, store.operator)
                        && store.range.contains(*value) =>
                {
                    sorted.stores.push((*cell as usize, *value));
                }
                _ => {
                    resets_may_move &= !tables.network.program.effects(statement).sets_clocks;
                    rest.push(statement.clone());
                }
            }
        }
        Self { rest: (!rest.is_empty()).then_some(Expr::Sequence(rest)), ..sorted }
    }
}
