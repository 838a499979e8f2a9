//! A program's variables and functions, and how they are put together.

use std::collections::BTreeMap;
use std::ops::Range;

use fusee_core::Span;

use crate::runner::Log;
use crate::{Address, Cells, Effects, Expr, FaultKind, Halt, Interpreter, Interval, LOOP_LIMIT, Math, Memory, Shape};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// Part of the state of the model.
    State,
    /// Part of the state, but meant only for passing values and for bookkeeping.
    Meta,
    /// Never changes once it is set up: constants, and the identities of clocks and channels.
    Constant,
    /// Lives for one evaluation.
    Scratch,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub address: Address,
    pub shape: Shape,
    pub storage: Storage,
}

impl Variable {
    pub fn cells(&self) -> Range<Address> {
        self.address..self.address + self.shape.size() as Address
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FunctionId(u32);

impl FunctionId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Functions cannot recurse, so each has one frame at a fixed address.
#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub frame: Range<Address>,
    pub body: Expr,
    /// The range of an integer result.
    pub result: Interval,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    /// Receives the argument: an integer, a real or an address.
    pub cell: Address,
    pub real: bool,
    /// For a reference, the cells of the frame that take the place of its target in analyses.
    pub stand_in: Option<Range<Address>>,
}

#[derive(Clone, Debug, Default)]
pub struct Program {
    /// Holds the initial state and the constants.
    pub memory: Memory,
    variables: BTreeMap<Address, Variable>,
    constants: Cells,
    functions: Vec<Function>,
    pub(crate) summaries: Vec<Effects>,
    depths: Vec<usize>,
}

/// A call is worked out ahead of time only if that is quick.
const FOLDING_FUEL: u32 = 1000;

impl Program {
    /// Adds a variable whose cells are all zero.
    pub fn declare(&mut self, name: String, shape: Shape, storage: Storage) -> Address {
        let address = match storage {
            Storage::State | Storage::Meta => self.memory.grow_up(shape.size()),
            Storage::Constant | Storage::Scratch => self.memory.grow_down(shape.size()),
        };
        let variable = Variable { name, address, shape, storage };
        if storage == Storage::Constant && !variable.cells().is_empty() {
            self.constants.insert(variable.cells());
        }
        self.variables.insert(address, variable);
        address
    }

    /// Adds a cell of the state that is no variable of the user's.
    pub fn control_cell(&mut self) -> Address {
        self.memory.grow_up(1)
    }

    /// Adds working cells that have no name.
    pub fn scratch(&mut self, size: usize) -> Address {
        self.memory.grow_down(size)
    }

    pub fn define(&mut self, function: Function) -> FunctionId {
        self.summaries.push(self.effects(&function.body));
        self.depths.push(self.depth(&function.body));
        self.functions.push(function);
        FunctionId(self.functions.len() as u32 - 1)
    }

    pub fn functions(&self) -> &[Function] {
        &self.functions
    }

    /// For changes that keep what each function reads and writes.
    pub fn bodies_mut(&mut self) -> impl Iterator<Item = &mut Expr> {
        self.functions.iter_mut().map(|function| &mut function.body)
    }

    /// Makes the `meta` variables ordinary ones.
    pub fn forget_meta(&mut self) {
        let meta = self.variables.values_mut().filter(|variable| variable.storage == Storage::Meta);
        meta.for_each(|variable| variable.storage = Storage::State);
    }

    pub fn function(&self, id: FunctionId) -> &Function {
        &self.functions[id.index()]
    }

    /// In the order of their addresses.
    pub fn variables(&self) -> impl DoubleEndedIterator<Item = &Variable> {
        self.variables.values()
    }

    pub fn variable_at(&self, address: Address) -> Option<&Variable> {
        let (_, variable) = self.variables.range(..=address).next_back()?;
        variable.cells().contains(&address).then_some(variable)
    }

    /// The user's name for a cell, such as `Train(2).queue[0]`.
    pub fn name_of(&self, address: Address) -> Option<String> {
        let variable = self.variable_at(address)?;
        Some(variable.name.clone() + &variable.shape.path_to((address - variable.address) as usize))
    }

    /// How deeply an evaluation nests, through calls too.
    pub fn depth(&self, expr: &Expr) -> usize {
        let mut deepest = if let Expr::Call(id, _) = expr { self.depths[id.index()] } else { 0 };
        expr.operands(&mut |operand| deepest = deepest.max(self.depth(operand)));
        deepest + 1
    }

    /// Visits the expressions, and once each the bodies of the functions that they can call.
    pub fn walk<'a>(&'a self, roots: impl IntoIterator<Item = &'a Expr>, visit: &mut dyn FnMut(&'a Expr)) {
        let mut entered = foldhash::HashSet::default();
        let mut pending: Vec<&Expr> = roots.into_iter().collect();
        pending.reverse();
        while let Some(root) = pending.pop() {
            root.walk(&mut |expr| {
                visit(expr);
                if let Expr::Call(id, _) = expr
                    && entered.insert(*id)
                {
                    pending.push(&self.function(*id).body);
                }
            });
        }
    }

    /// Whether `expr` has the same value in every state, and changes nothing.
    pub fn is_constant(&self, expr: &Expr) -> bool {
        let effects = self.effects(expr);
        !effects.varies && effects.is_pure() && effects.reads.iter().all(|cells| self.holds_constants(cells))
    }

    pub(crate) fn holds_constants(&self, cells: &Range<Address>) -> bool {
        self.constants.gaps(cells).next().is_none()
    }

    /// Runs `expr` on the initial memory.
    pub fn evaluate(&mut self, expr: &Expr) -> Result<i64, Halt> {
        self.evaluate_with(expr, LOOP_LIMIT)
    }

    fn evaluate_with(&mut self, expr: &Expr, fuel: u32) -> Result<i64, Halt> {
        let mut log = Log::default();
        let mut interpreter = Interpreter::new(&self.functions, &mut self.memory, &mut log);
        interpreter.fuel = fuel;
        interpreter.run(expr)
    }

    /// Replaces an integer, real or address operation on literals by its value. One that is a fault stays as it is,
    /// since it may never be reached.
    pub fn simplify(&mut self, expr: Expr, real: bool) -> Expr {
        let mut literal_operands = true;
        expr.operands(&mut |operand| literal_operands &= operand.is_literal());
        let foldable = literal_operands
            && match &expr {
                Expr::Math(math, ..) => !matches!(math, Math::Random(_)),
                Expr::Element(_) | Expr::Field(..) | Expr::Binary(_) | Expr::Checked(..) => true,
                Expr::Load(_) | Expr::LoadReal(_) | Expr::Same(..) => self.is_constant(&expr),
                // A call that is pure as a whole may still set a local variable of its caller.
                Expr::Call(..) => self.is_constant(&expr) && self.effects(&expr).writes.is_empty(),
                _ => false,
            };
        match foldable.then(|| self.evaluate_with(&expr, FOLDING_FUEL)) {
            Some(Ok(word)) if matches!(expr, Expr::Element(_) | Expr::Field(..)) => Expr::Address(word as Address),
            Some(Ok(word)) if real => Expr::Real(f64::from_bits(word as u64)),
            Some(Ok(word)) => Expr::Int(word as i32),
            _ => expr,
        }
    }

    /// Says what went wrong, in the user's names.
    pub fn describe(&self, fault: FaultKind) -> String {
        match fault {
            FaultKind::Range { value, range, target } => match target.and_then(|address| self.name_of(address)) {
                Some(name) => format!("{name} would become {value}, outside its range {range}"),
                None => format!("the value {value} is outside the range {range}"),
            },
            FaultKind::Index { index, indices } => format!("the index {index} is outside the array's range {indices}"),
            FaultKind::DivisionByZero => "division by zero".into(),
            FaultKind::Shift(amount) => format!("a shift by {amount} bits is outside the range 0 to 31"),
            FaultKind::NegativePower(exponent) => format!("an integer is raised to the negative power {exponent}"),
            FaultKind::NegativeClock(value) => format!("a clock would become negative ({value})"),
            FaultKind::Rate(rate) => format!("a clock's rate is {rate}, but a stopwatch runs at 0 or 1"),
            FaultKind::Assertion => "an assertion does not hold".into(),
            FaultKind::NoReturn => "the function ends without returning a value".into(),
            FaultKind::Endless => {
                format!("this seems to loop for ever: it has not ended after {} million rounds", LOOP_LIMIT / 1_000_000)
            }
            FaultKind::Unsupported(what) => format!("{what} cannot be run"),
        }
    }
}
