//! Sorts the cells by which values can flow between them.
//!
//! The values of a sort that are only copied, compared for equality and used as indices are identities: two of them can
//! change places without the program noticing. All other cells are of the one sort [`NUMBERS`].

use foldhash::HashMap;
use fusee_program::{Address, Element, Expr, FoldKind, FunctionId, Operator, Program};
use fusee_timed::Network;

pub(super) type Sort = usize;
pub(super) const NUMBERS: Sort = 0;

/// Where the element with this index lies in an array.
pub(super) fn offset(element: &Element, index: i32) -> i32 {
    (index - element.indices.low) * element.stride
}

pub(super) struct Sorts {
    /// [`NUMBERS`], then one for each cell, and then one for the result of each function.
    leaders: Vec<Sort>,
    addresses: std::ops::Range<Address>,
}

impl Sorts {
    /// Gives nothing if there are reals, or if that takes more steps than `effort`.
    pub fn of(network: &Network, asked: &[Expr], effort: usize) -> Option<Self> {
        let (program, addresses) = (&network.program, network.program.memory.addresses());
        let sorts = Self { leaders: (0..=addresses.len() + program.functions().len()).collect(), addresses };
        let mut flow = Flow { program, sorts, references: HashMap::default(), function: None, effort };
        for process in &network.processes {
            flow.join(flow.sorts.of_cell(process.cell), NUMBERS);
        }
        let conditions = network
            .locations()
            .flat_map(|location| &location.invariant)
            .chain(network.edges().flat_map(|edge| &edge.guard));
        conditions.map(|condition| &condition.expr).chain(asked).try_for_each(|expr| flow.number(expr))?;
        for edge in network.edges() {
            edge.sync.iter().try_for_each(|sync| flow.places(&sync.channel).map(drop))?;
        }
        network
            .edges()
            .map(|edge| &edge.update)
            .chain([&network.before_update, &network.after_update])
            .try_for_each(|update| flow.statement(update))?;
        let mut sorts = flow.sorts;
        (0..sorts.leaders.len()).for_each(|sort| sorts.leaders[sort] = sorts.leaders[sorts.leaders[sort]]);
        Some(sorts)
    }

    /// A leader is never above those that follow it.
    fn leader(&self, mut sort: Sort) -> Sort {
        while self.leaders[sort] != sort {
            sort = self.leaders[sort];
        }
        sort
    }

    pub fn of_cell(&self, cell: Address) -> Sort {
        self.leader(1 + (cell - self.addresses.start) as usize)
    }

    pub fn of_result(&self, function: FunctionId) -> Sort {
        self.leader(1 + self.addresses.len() + function.index())
    }
}

struct Flow<'a> {
    program: &'a Program,
    sorts: Sorts,
    /// What each reference parameter may refer to in the call that is being followed.
    references: HashMap<Address, Vec<Address>>,
    function: Option<FunctionId>,
    effort: usize,
}

impl Flow<'_> {
    fn join(&mut self, one: Sort, other: Sort) -> Sort {
        let leaders = [one, other].map(|sort| self.sorts.leader(sort));
        let least = leaders[0].min(leaders[1]);
        [one, other, leaders[0], leaders[1]].into_iter().for_each(|sort| self.sorts.leaders[sort] = least);
        least
    }

    fn spend(&mut self, steps: usize) -> Option<()> {
        self.effort = self.effort.checked_sub(steps)?;
        Some(())
    }

    fn number(&mut self, expr: &Expr) -> Option<()> {
        self.flow_into(expr, NUMBERS)
    }

    fn flow_into(&mut self, expr: &Expr, sort: Sort) -> Option<()> {
        self.value(expr)?.map(|other| self.join(sort, other));
        Some(())
    }

    /// The value of a statement goes nowhere.
    fn statement(&mut self, expr: &Expr) -> Option<()> {
        match expr {
            Expr::Sequence(parts) => parts.iter().try_for_each(|part| self.statement(part)),
            Expr::If(parts) => {
                self.number(&parts[0]).and_then(|()| parts[1..].iter().try_for_each(|part| self.statement(part)))
            }
            Expr::Copy(_) => self.places(expr).map(drop),
            _ => self.value(expr).map(drop),
        }
    }

    /// The sort of the cells at an offset from these places.
    fn cells(&mut self, places: &[Address], offset: usize) -> Option<Sort> {
        self.spend(places.len())?;
        let sorts: Vec<Sort> = places.iter().map(|place| self.sorts.of_cell(place + offset as Address)).collect();
        sorts.into_iter().reduce(|one, other| self.join(one, other))
    }

    fn blocks(&mut self, one: &Expr, other: &Expr, size: usize) -> Option<Vec<Address>> {
        let (first, second) = (self.places(one)?, self.places(other)?);
        (0..size).try_for_each(|offset| self.cells(&[&first[..], &second].concat(), offset).map(drop))?;
        Some(first)
    }

    fn places(&mut self, address: &Expr) -> Option<Vec<Address>> {
        Some(match address {
            Expr::Address(address) => vec![*address],
            Expr::Reference { cell, .. } => self.references.get(cell)?.clone(),
            Expr::Field(record, offset) => self.places(record)?.into_iter().map(|place| place + offset).collect(),
            Expr::Element(element) => {
                let arrays = self.places(&element.array)?;
                self.value(&element.index)?;
                self.spend(arrays.len().saturating_mul(element.indices.count() as usize))?;
                arrays
                    .into_iter()
                    .flat_map(|array| element.indices.values().map(move |index| array + offset(element, index)))
                    .collect()
            }
            Expr::Copy(copy) if copy.checks.is_empty() => self.blocks(&copy.to, &copy.from, copy.size)?,
            _ => return None,
        })
    }

    /// A literal has no sort of its own.
    fn value(&mut self, expr: &Expr) -> Option<Option<Sort>> {
        self.spend(1)?;
        let either = |this: &mut Self, one: &Expr, other: &Expr| {
            let sorts = [this.value(one)?, this.value(other)?];
            Some(sorts.into_iter().flatten().reduce(|one, other| this.join(one, other)))
        };
        match expr {
            Expr::Int(_) => return Some(None),
            Expr::Load(address) => return self.places(address).and_then(|places| self.cells(&places, 0)).map(Some),
            Expr::Store(store) => {
                let sort = self.places(&store.address).and_then(|places| self.cells(&places, 0))?;
                if store.operator.is_some() || store.boolean {
                    self.join(sort, NUMBERS);
                }
                return self.flow_into(&store.value, sort).map(|()| Some(sort));
            }
            Expr::Checked(value, ..) => return self.value(value),
            Expr::If(parts) => return self.number(&parts[0]).and_then(|()| either(self, &parts[1], &parts[2])),
            Expr::Call(id, arguments) => return self.call(*id, arguments).map(Some),
            Expr::Return(value) => self.flow_into(value, self.sorts.of_result(self.function?))?,
            Expr::Binary(binary) if matches!(binary.operator, Operator::Equal | Operator::Unequal) => {
                _ = either(self, &binary.left, &binary.right)?
            }
            Expr::Same(sides, size) => _ = self.blocks(&sides[0], &sides[1], *size)?,
            Expr::Fold(fold) => {
                // Otherwise the order of the rounds can show.
                if fold.kind == FoldKind::Each || self.program.can_fault(&fold.body) {
                    self.join(self.sorts.of_cell(fold.cell), NUMBERS);
                }
                if fold.kind == FoldKind::Each { self.statement(&fold.body)? } else { self.number(&fold.body)? }
            }
            Expr::Loop(repeat) => self.number(&repeat.condition).and_then(|()| self.statement(&repeat.body))?,
            Expr::ClockTest(test) => test
                .left
                .iter()
                .chain(&test.right)
                .try_for_each(|clock| self.places(clock).map(drop))
                .and_then(|()| self.number(&test.bound))?,
            Expr::SetClock(operands, _) | Expr::SetRate(operands, _) => {
                self.places(&operands[0]).and_then(|_| self.number(&operands[1]))?
            }
            Expr::Not(_)
            | Expr::Binary(_)
            | Expr::All(_)
            | Expr::Any(_)
            | Expr::Sequence(_)
            | Expr::Assert(..)
            | Expr::Assume(_) => {
                let mut operands = Vec::new();
                expr.operands(&mut |operand| operands.push(operand));
                operands.into_iter().try_for_each(|operand| self.number(operand))?;
            }
            Expr::Clear(..) | Expr::NoReturn(_) => {}
            _ => return None,
        }
        Some(Some(NUMBERS))
    }

    fn call(&mut self, id: FunctionId, arguments: &[Expr]) -> Option<Sort> {
        let (function, mut references) = (self.program.function(id), Vec::new());
        for (parameter, argument) in function.parameters.iter().zip(arguments) {
            match parameter.stand_in {
                Some(_) => references.push((parameter.cell, self.places(argument)?)),
                None => self.flow_into(argument, self.sorts.of_cell(parameter.cell))?,
            }
        }
        self.references.extend(references);
        let caller = self.function.replace(id);
        self.statement(&function.body)?;
        self.function = caller;
        Some(self.sorts.of_result(id))
    }
}
