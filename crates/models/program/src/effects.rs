//! Which cells an expression reads and writes. Testing a clock reads its cell, and setting it writes that cell.

use std::ops::Range;

use crate::{Address, Expr, FunctionId, Math, Program};

pub type Cells = rangemap::RangeSet<Address>;

#[derive(Clone, Debug, Default)]
pub struct Effects {
    /// The cells whose value from before may matter.
    pub reads: Cells,
    /// The cells that may change.
    pub writes: Cells,
    /// The cells that every completed evaluation sets.
    pub overwrites: Cells,
    pub sets_clocks: bool,
    /// Whether it depends on more than memory: clocks, choices, chance or something that cannot run.
    pub varies: bool,
    /// Whether it writes through a reference parameter of the function that it is part of.
    writes_through_reference: bool,
}

impl Effects {
    /// Whether nothing changes that outlives the evaluation.
    pub fn is_pure(&self) -> bool {
        !self.sets_clocks && !self.writes_through_reference && !self.writes.overlaps(&(0..Address::MAX))
    }
}

/// The values that an address expression can have lie from `first` to `last`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    pub first: Address,
    pub last: Address,
}

impl Extent {
    /// Between the choices of a `?:` this spans whatever lies there, even the locations of processes.
    pub fn of(address: &Expr) -> Self {
        let mut hull = Self { first: Address::MAX, last: Address::MIN };
        Self::each(address, &mut |one| hull = Self { first: hull.first.min(one.first), last: hull.last.max(one.last) });
        hull
    }

    /// Visits one extent for each variable that the address may lie in.
    pub fn each(address: &Expr, visit: &mut dyn FnMut(Self)) {
        match address {
            Expr::Address(address) | Expr::Reference { stand_in: address, .. } => {
                visit(Self { first: *address, last: *address })
            }
            Expr::Field(record, offset) => Self::each(record, &mut |one| visit(one.shifted(*offset, *offset))),
            Expr::Element(element) => {
                let [first, last] = match element.index {
                    Expr::Int(index) if element.indices.contains(index) => [index - element.indices.low; 2],
                    _ => [0, element.indices.count() as i32 - 1],
                };
                Self::each(&element.array, &mut |one| visit(one.shifted(first * element.stride, last * element.stride)))
            }
            Expr::If(parts) => parts[1..].iter().for_each(|choice| Self::each(choice, visit)),
            Expr::Copy(copy) => Self::each(&copy.to, visit),
            Expr::Sequence(parts) if !parts.is_empty() => Self::each(&parts[parts.len() - 1], visit),
            // What cannot run touches nothing.
            _ => visit(Self { first: Address::MIN / 2, last: Address::MIN / 2 }),
        }
    }

    fn shifted(self, first: i32, last: i32) -> Self {
        Self { first: self.first + first, last: self.last + last }
    }

    pub fn is_exact(self) -> bool {
        self.first == self.last
    }

    pub fn contains(self, address: Address) -> bool {
        self.first <= address && address <= self.last
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.first <= other.last && other.first <= self.last
    }

    /// The cells that a value of `size` cells can occupy.
    pub fn cells(self, size: usize) -> Range<Address> {
        self.first..self.last + size.max(1) as Address
    }
}

struct Analysis<'a> {
    program: &'a Program,
    effects: Effects,
    /// Whether the present point is passed by every evaluation that completes.
    certain: bool,
    /// What is sure to be set by the present point.
    set_so_far: Cells,
}

impl Program {
    pub fn effects(&self, expr: &Expr) -> Effects {
        let mut analysis =
            Analysis { program: self, effects: Effects::default(), certain: true, set_so_far: Cells::new() };
        analysis.visit(expr);
        analysis.complete();
        analysis.effects
    }
}

impl Analysis<'_> {
    fn read(&mut self, address: &Expr, offsets: Range<i32>) {
        Extent::each(address, &mut |extent| {
            let cells = extent.shifted(offsets.start, offsets.start).cells(offsets.len());
            self.effects.reads.extend(self.set_so_far.gaps(&cells));
        });
    }

    fn write(&mut self, address: &Expr, offsets: Range<i32>, surely: bool) {
        let cells = |extent: Extent| extent.shifted(offsets.start, offsets.start).cells(offsets.len());
        self.effects.writes_through_reference |= address.contains(|part| matches!(part, Expr::Reference { .. }));
        Extent::each(address, &mut |extent| self.effects.writes.insert(cells(extent)));
        // Loops may set a cell one way round and not another, so only a fixed address counts.
        self.set_so_far.extend(Some(Extent::of(address)).filter(|extent| surely && extent.is_exact()).map(cells));
    }

    /// Notes that an evaluation can end at the present point.
    fn complete(&mut self) {
        self.effects.overwrites = match std::mem::take(&mut self.certain) {
            true => self.set_so_far.clone(),
            false => &self.effects.overwrites & &self.set_so_far,
        };
    }

    /// Visits code that may not run, and returns what it would have set.
    fn maybe(&mut self, visit: impl FnOnce(&mut Self)) -> Cells {
        let before = self.set_so_far.clone();
        visit(self);
        std::mem::replace(&mut self.set_so_far, before)
    }

    fn visit(&mut self, expr: &Expr) {
        match expr {
            Expr::If(parts) => {
                self.visit(&parts[0]);
                let one = self.maybe(|this| this.visit(&parts[1]));
                let other = self.maybe(|this| this.visit(&parts[2]));
                self.set_so_far = &one & &other;
            }
            Expr::All(parts) | Expr::Any(parts) => {
                self.maybe(|this| parts.iter().for_each(|part| this.visit(part)));
            }
            Expr::Loop(repeat) => {
                self.maybe(|this| this.visit(&repeat.condition));
                self.maybe(|this| this.visit(&repeat.body));
            }
            Expr::Fold(fold) => {
                self.write(&Expr::Address(fold.cell), 0..1, true);
                self.maybe(|this| this.visit(&fold.body));
            }
            _ => {
                expr.operands(&mut |operand| self.visit(operand));
                self.operation(expr);
            }
        }
    }

    fn operation(&mut self, expr: &Expr) {
        match expr {
            Expr::Reference { cell, .. } => self.read(&Expr::Address(*cell), 0..1),
            Expr::Load(address) => self.read(address, 0..1),
            Expr::LoadReal(address) => self.read(address, 0..2),
            Expr::Same(operands, size) => operands.iter().for_each(|side| self.read(side, 0..*size as i32)),
            Expr::Store(store) => {
                if store.operator.is_some() || store.yields_old {
                    self.read(&store.address, 0..1);
                }
                self.write(&store.address, 0..1, true);
            }
            Expr::StoreReal(operands) => self.write(&operands[0], 0..2, true),
            Expr::Copy(copy) => {
                self.read(&copy.from, 0..copy.size as i32);
                self.write(&copy.to, 0..copy.size as i32, true);
            }
            Expr::Clear(address, size) => self.write(&Expr::Address(*address), 0..*size as i32, true),
            Expr::Call(function, arguments) => self.call(*function, arguments),
            Expr::Return(_) => self.complete(),
            Expr::ClockTest(test) => {
                self.effects.varies = true;
                test.left.iter().chain(&test.right).for_each(|clock| self.read(clock, 0..1));
            }
            Expr::SetClock(operands, _) => {
                self.effects.sets_clocks = true;
                self.write(&operands[0], 0..1, true);
            }
            Expr::SetRate(operands, _) => {
                self.effects.varies = true;
                self.read(&operands[0], 0..1);
            }
            Expr::Flow(flow) => self.effects.sets_clocks |= !flow.is_rate,
            Expr::ClockValue(_) | Expr::Choose(_) | Expr::Math(Math::Random(_), ..) | Expr::Unsupported(..) => {
                self.effects.varies = true;
            }
            _ => {}
        }
    }

    /// Applies the callee's summary, with its stand-ins replaced by the arguments and the rest of its frame left out.
    fn call(&mut self, id: FunctionId, arguments: &[Expr]) {
        let (function, summary) = (self.program.function(id), &self.program.summaries[id.index()]);
        self.effects.sets_clocks |= summary.sets_clocks;
        self.effects.varies |= summary.varies;
        let parts = |cells: &Cells| {
            let mut parts: Vec<(Option<&Expr>, Range<i32>)> = Vec::new();
            let mut outside = cells.clone();
            if !function.frame.is_empty() {
                outside.remove(function.frame.clone());
            }
            parts.extend(outside.into_iter().map(|cells| (None, cells)));
            for (parameter, argument) in function.parameters.iter().zip(arguments) {
                let Some(stand_in) = &parameter.stand_in else { continue };
                let offset = |address: Address| address.clamp(stand_in.start, stand_in.end) - stand_in.start;
                parts.extend(
                    cells.overlapping(stand_in).map(|part| (Some(argument), offset(part.start)..offset(part.end))),
                );
            }
            parts
        };
        let origin = Expr::Address(0);
        for (base, offsets) in parts(&summary.reads) {
            self.read(base.unwrap_or(&origin), offsets);
        }
        for (cells, surely) in [(&summary.writes, false), (&summary.overwrites, true)] {
            parts(cells).into_iter().for_each(|(base, offsets)| self.write(base.unwrap_or(&origin), offsets, surely));
        }
    }
}
