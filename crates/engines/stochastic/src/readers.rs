//! Which racers have to look again when a variable or a clock changes.

use std::ops::Range;

use foldhash::HashMap;
use fusee_program::{Address, Cells, Expr, Operator, Program};
use fusee_timed::Network;

use crate::compiler::Compiler;

/// A racer, and the location in which it reads.
pub type Reader = (u32, i32);

pub struct Readers {
    lowest: Address,
    /// For each cell from `lowest` on, those that any change concerns.
    general: Vec<Vec<Reader>>,
    /// Those that only ask whether a cell has some value. A shared variable often names one process of many.
    particular: HashMap<(Address, i32), Vec<Reader>>,
    /// The variables and clocks that can change.
    changing: Cells,
}

/// The variables that an update may change.
pub fn written(program: &Program, update: &Expr) -> impl Iterator<Item = Range<Address>> {
    program.effects(update).writes.into_iter().filter(|cells| cells.end > 0).map(|cells| cells.start.max(0)..cells.end)
}

impl Readers {
    pub fn new(network: &Network, clocks: impl Iterator<Item = Address>) -> Self {
        let (addresses, mut changing) = (network.program.memory.addresses(), Cells::new());
        for update in network.edges().map(|edge| &edge.update).chain([&network.before_update, &network.after_update]) {
            changing.extend(written(&network.program, update));
        }
        changing.extend(clocks.map(|clock| clock..clock + 1));
        Self {
            lowest: addresses.start,
            general: vec![Vec::new(); addresses.len()],
            particular: HashMap::default(),
            changing,
        }
    }

    pub fn add(&mut self, compiler: &Compiler, expr: &Expr, reader: Reader) {
        let note = |readers: &mut Vec<Reader>| readers.extend((readers.last() != Some(&reader)).then_some(reader));
        if let Some(question) = self.question(compiler, expr) {
            return note(self.particular.entry(question).or_default());
        }
        for cell in (&compiler.reads(expr) & &self.changing).into_iter().flatten() {
            note(&mut self.general[(cell - self.lowest) as usize]);
        }
    }

    /// The cell and the value, if the expression only tests them for equality.
    fn question(&self, compiler: &Compiler, expr: &Expr) -> Option<(Address, i32)> {
        let Expr::Binary(test) = expr else { return None };
        let cell = |side: &Expr| match side {
            Expr::Load(address) if let Expr::Address(cell @ 0..) = **address => Some(cell),
            _ => None,
        };
        let fixed = |side: &Expr| match *side {
            Expr::Int(value) => Some(value),
            _ => cell(side).filter(|cell| !self.changing.contains(cell)).map(|cell| compiler.program.memory[cell]),
        };
        let pair = |one, other| cell(one).zip(fixed(other));
        let is_equality = matches!(test.operator, Operator::Equal | Operator::Unequal);
        pair(&test.left, &test.right).or(pair(&test.right, &test.left)).filter(|_| is_equality)
    }

    #[inline]
    pub fn of(&self, cell: Address) -> &[Reader] {
        &self.general[(cell - self.lowest) as usize]
    }

    #[inline]
    pub fn has_particular(&self) -> bool {
        !self.particular.is_empty()
    }

    #[inline]
    pub fn of_value(&self, cell: Address, value: i32) -> &[Reader] {
        self.particular.get(&(cell, value)).map_or(&[], Vec::as_slice)
    }
}
