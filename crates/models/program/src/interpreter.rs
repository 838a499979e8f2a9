//! What expressions mean.

use fusee_core::Span;

use crate::math::UNTRACKED;
use crate::{Address, Expr, Fold, FoldKind, Function, Interval, Loop, Memory, Operator, Store, World};

/// One evaluation may go round its loops this often before it counts as endless.
pub const LOOP_LIMIT: u32 = 20_000_000;

/// What a program does to the world outside its memory.
pub trait Environment {
    fn test_clocks(&mut self, test: Test) -> bool;
    fn set_clock(&mut self, clock: Address, value: i32);
    fn stop_clock(&mut self, clock: Address);
    fn choose(&mut self, range: Interval) -> i32;

    /// Without one, random draws and the real values of clocks are not tracked.
    fn world(&mut self) -> Option<&mut World> {
        None
    }
}

/// An evaluated [`ClockTest`](crate::ClockTest).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Test {
    pub left: Option<Address>,
    pub right: Option<Address>,
    pub bound: i32,
    pub strict: bool,
}

/// Steers a program through each sequence of choices in turn.
#[derive(Clone, Debug, Default)]
pub struct Choices {
    /// Each value chosen, with the last value of its range.
    made: Vec<(i32, i32)>,
    position: usize,
}

impl Choices {
    pub fn choose(&mut self, range: Interval) -> i32 {
        if self.position == self.made.len() {
            self.made.push((range.low, range.high));
        }
        self.position += 1;
        self.made[self.position - 1].0
    }

    /// Prepares the next run. Returns false, ready for another program, when every sequence has been tried.
    #[inline]
    pub fn advance(&mut self) -> bool {
        self.position = 0;
        while let Some((value, last)) = self.made.pop() {
            if value < last {
                self.made.push((value + 1, last));
                return true;
            }
        }
        false
    }

    pub fn values(&self) -> impl Iterator<Item = i32> {
        self.made.iter().map(|&(value, _)| value)
    }
}

/// A run-time error of the model.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub kind: FaultKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FaultKind {
    Range { value: i32, range: Interval, target: Option<Address> },
    Index { index: i32, indices: Interval },
    DivisionByZero,
    Shift(i32),
    NegativePower(i32),
    NegativeClock(i32),
    Rate(i32),
    Assertion,
    NoReturn,
    Endless,
    Unsupported(&'static str),
}

/// Why an evaluation has no value.
#[derive(Clone, Debug, PartialEq)]
pub enum Halt {
    /// An assumption does not hold.
    Blocked,
    Fault(Fault),
}

/// Kept small, since every evaluation passes one back; the details wait in the interpreter.
enum Exit {
    Returned,
    Halted,
}

pub struct Interpreter<'a> {
    functions: &'a [Function],
    memory: &'a mut Memory,
    environment: &'a mut dyn Environment,
    /// How many more rounds loops may make.
    pub(crate) fuel: u32,
    returned: i64,
    halt: Halt,
}

impl<'a> Interpreter<'a> {
    #[inline]
    pub fn new(functions: &'a [Function], memory: &'a mut Memory, environment: &'a mut dyn Environment) -> Self {
        Self { functions, memory, environment, fuel: LOOP_LIMIT, returned: 0, halt: Halt::Blocked }
    }

    /// Yields a word: an integer, an address or the bits of a real.
    pub fn run(&mut self, expr: &Expr) -> Result<i64, Halt> {
        match self.word(expr) {
            Ok(word) => Ok(word),
            Err(Exit::Returned) => Ok(self.returned),
            Err(Exit::Halted) => Err(self.halt.clone()),
        }
    }

    #[cold]
    fn fault(&mut self, kind: FaultKind, span: Span) -> Exit {
        self.halt = Halt::Fault(Fault { kind, span });
        Exit::Halted
    }

    fn require(&mut self, condition: bool, kind: FaultKind, span: Span) -> Result<(), Exit> {
        if condition { Ok(()) } else { Err(self.fault(kind, span)) }
    }

    #[inline]
    fn int(&mut self, expr: &Expr) -> Result<i32, Exit> {
        match *expr {
            Expr::Int(value) | Expr::Address(value) => Ok(value),
            _ => Ok(self.word(expr)? as i32),
        }
    }

    fn word(&mut self, expr: &Expr) -> Result<i64, Exit> {
        let value = match expr {
            Expr::Int(value) | Expr::Address(value) => *value,
            Expr::Real(value) => return Ok(value.to_bits() as i64),
            Expr::Reference { cell, .. } => self.memory[*cell],
            Expr::Element(element) => {
                let (array, index, indices) = (self.int(&element.array)?, self.int(&element.index)?, element.indices);
                self.require(indices.contains(index), FaultKind::Index { index, indices }, element.span)?;
                array + (index - indices.low) * element.stride
            }
            Expr::Field(record, offset) => self.int(record)? + offset,
            Expr::Load(address) => {
                let address = self.int(address)?;
                self.memory[address]
            }
            Expr::Store(store) => self.store(store)?,
            Expr::LoadReal(address) => {
                let address = self.int(address)?;
                return Ok(self.memory.real(address).to_bits() as i64);
            }
            Expr::StoreReal(operands) => {
                let (address, word) = (self.int(&operands[0])?, self.word(&operands[1])?);
                self.memory.set_real(address, f64::from_bits(word as u64));
                return Ok(word);
            }
            Expr::Copy(copy) => {
                let (to, from) = (self.int(&copy.to)?, self.int(&copy.from)?);
                for &(offset, range) in &copy.checks {
                    self.within(self.memory[from + offset], range, Some(to + offset), copy.span)?;
                }
                self.memory.copy(from, to, copy.size);
                to
            }
            Expr::Clear(address, size) => {
                self.memory.block_mut(*address, *size).fill(0);
                0
            }
            Expr::Same(operands, size) => {
                let (left, right) = (self.int(&operands[0])?, self.int(&operands[1])?);
                (self.memory.block(left, *size) == self.memory.block(right, *size)).into()
            }
            Expr::Not(operand) => (self.int(operand)? == 0).into(),
            Expr::Binary(binary) => {
                let (left, right) = (self.int(&binary.left)?, self.int(&binary.right)?);
                binary.operator.apply(left, right).map_err(|kind| self.fault(kind, binary.span))?
            }
            Expr::All(parts) => (!self.finds(parts, false)?).into(),
            Expr::Any(parts) => self.finds(parts, true)?.into(),
            Expr::Checked(value, range, span) => {
                let value = self.int(value)?;
                self.within(value, *range, None, *span)?
            }
            Expr::Math(math, operands, _) => {
                let mut words = [0; 3];
                for (word, operand) in words.iter_mut().zip(operands) {
                    *word = self.word(operand)?;
                }
                return Ok(math.apply(words, self.environment.world()));
            }
            Expr::If(parts) => {
                let branch = if self.int(&parts[0])? != 0 { 1 } else { 2 };
                return self.word(&parts[branch]);
            }
            Expr::Sequence(parts) => return parts.iter().try_fold(0, |_, part| self.word(part)),
            Expr::Fold(fold) => self.fold(fold)?,
            Expr::Loop(repeat) => self.repeat(repeat)?,
            Expr::Call(function, arguments) => return self.call(&self.functions[function.index()], arguments),
            Expr::Return(value) => {
                self.returned = self.word(value)?;
                return Err(Exit::Returned);
            }
            Expr::Assert(condition, span) => {
                let holds = self.int(condition)? != 0;
                self.require(holds, FaultKind::Assertion, *span).map(|()| 1)?
            }
            Expr::NoReturn(span) => return Err(self.fault(FaultKind::NoReturn, *span)),
            Expr::Choose(range) => self.environment.choose(*range),
            Expr::Assume(condition) if self.int(condition)? != 0 => 1,
            Expr::Assume(_) => {
                self.halt = Halt::Blocked;
                return Err(Exit::Halted);
            }
            Expr::ClockTest(test) => {
                let left = test.left.as_ref().map(|clock| self.int(clock)).transpose()?;
                let right = test.right.as_ref().map(|clock| self.int(clock)).transpose()?;
                let bound = self.int(&test.bound)?;
                self.environment.test_clocks(Test { left, right, bound, strict: test.strict }).into()
            }
            Expr::SetClock(operands, span) => {
                let (clock, value) = (self.int(&operands[0])?, self.int(&operands[1])?);
                if let Some(world) = self.environment.world() {
                    world.set(clock, value.into());
                    return Ok(value.into());
                }
                self.require(value >= 0, FaultKind::NegativeClock(value), *span)?;
                self.environment.set_clock(clock, value);
                value
            }
            Expr::SetRate(operands, span) => {
                let (clock, rate) = (self.int(&operands[0])?, self.int(&operands[1])?);
                if let Some(world) = self.environment.world() {
                    world.stated.push((clock, rate.into()));
                    return Ok(1);
                }
                self.require(Interval::BOOL.contains(rate), FaultKind::Rate(rate), *span)?;
                if rate == 0 {
                    self.environment.stop_clock(clock);
                }
                1
            }
            Expr::ClockValue(clock) => {
                let clock = self.int(clock)?;
                return Ok(self.environment.world().map_or(UNTRACKED, |world| world.reading(clock)).to_bits() as i64);
            }
            Expr::Flow(flow) => {
                let (clock, value) = (self.int(&flow.clock)?, f64::from_bits(self.word(&flow.value)? as u64));
                match self.environment.world() {
                    Some(world) if flow.is_rate => world.stated.push((clock, value)),
                    Some(world) => world.set(clock, value),
                    None => {}
                }
                1
            }
            Expr::Unsupported(what, span) => return Err(self.fault(FaultKind::Unsupported(what), *span)),
        };
        Ok(value.into())
    }

    fn words(&mut self, operands: &[Expr]) -> Result<Vec<i64>, Exit> {
        operands.iter().map(|operand| self.word(operand)).collect()
    }

    fn within(&mut self, value: i32, range: Interval, target: Option<Address>, span: Span) -> Result<i32, Exit> {
        self.require(range.contains(value), FaultKind::Range { value, range, target }, span).map(|()| value)
    }

    /// Whether some part has the truth value `wanted`.
    fn finds(&mut self, parts: &[Expr], wanted: bool) -> Result<bool, Exit> {
        for part in parts {
            if (self.int(part)? != 0) == wanted {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn store(&mut self, store: &Store) -> Result<i32, Exit> {
        let (address, mut value) = (self.int(&store.address)?, self.int(&store.value)?);
        let old = self.memory[address];
        if let Some(operator) = store.operator {
            value = operator.apply(old, value).map_err(|kind| self.fault(kind, store.span))?;
        }
        if store.boolean {
            value = (value != 0).into();
        }
        self.memory[address] = self.within(value, store.range, Some(address), store.span)?;
        Ok(if store.yields_old { old } else { value })
    }

    fn burn_fuel(&mut self, span: Span) -> Result<(), Exit> {
        self.require(self.fuel > 0, FaultKind::Endless, span)?;
        self.fuel -= 1;
        Ok(())
    }

    fn fold(&mut self, fold: &Fold) -> Result<i32, Exit> {
        let mut sum = 0i32;
        for value in fold.range.values() {
            self.burn_fuel(fold.span)?;
            self.memory[fold.cell] = value;
            match (fold.kind, self.int(&fold.body)?) {
                (FoldKind::All, 0) => return Ok(0),
                (FoldKind::Any, found) if found != 0 => return Ok(1),
                (FoldKind::Sum, term) => sum = sum.wrapping_add(term),
                _ => {}
            }
        }
        Ok(if fold.kind == FoldKind::All { 1 } else { sum })
    }

    fn repeat(&mut self, repeat: &Loop) -> Result<i32, Exit> {
        let mut first = !repeat.tests_first;
        while std::mem::take(&mut first) || self.int(&repeat.condition)? != 0 {
            self.burn_fuel(repeat.span)?;
            self.word(&repeat.body)?;
        }
        Ok(0)
    }

    fn call(&mut self, function: &Function, arguments: &[Expr]) -> Result<i64, Exit> {
        // Calls can multiply like loops do.
        self.burn_fuel(function.span)?;
        // An argument may call this same function, so none is stored until all are known.
        for (word, parameter) in self.words(arguments)?.into_iter().zip(&function.parameters) {
            if parameter.real {
                self.memory.set_real(parameter.cell, f64::from_bits(word as u64));
            } else {
                self.memory[parameter.cell] = word as i32;
            }
        }
        match self.word(&function.body) {
            Ok(_) => Ok(0),
            Err(Exit::Returned) => Ok(self.returned),
            halted => halted,
        }
    }
}

impl Operator {
    #[inline]
    pub fn apply(self, left: i32, right: i32) -> Result<i32, FaultKind> {
        use Operator::*;
        Ok(match self {
            Add => left.wrapping_add(right),
            Subtract => left.wrapping_sub(right),
            Multiply => left.wrapping_mul(right),
            Divide | Remainder if right == 0 => return Err(FaultKind::DivisionByZero),
            Divide => left.wrapping_div(right),
            Remainder => left.wrapping_rem(right),
            Power => left.wrapping_pow(u32::try_from(right).map_err(|_| FaultKind::NegativePower(right))?),
            Min => left.min(right),
            Max => left.max(right),
            ShiftLeft | ShiftRight if !(0..32).contains(&right) => return Err(FaultKind::Shift(right)),
            ShiftLeft => left << right,
            ShiftRight => left >> right,
            BitAnd => left & right,
            BitOr => left | right,
            BitXor => left ^ right,
            Less => (left < right).into(),
            AtMost => (left <= right).into(),
            Equal => (left == right).into(),
            Unequal => (left != right).into(),
            AtLeast => (left >= right).into(),
            Greater => (left > right).into(),
            SumFits => left.checked_add(right).is_some().into(),
            DifferenceFits => left.checked_sub(right).is_some().into(),
            ProductFits => left.checked_mul(right).is_some().into(),
        })
    }
}
