//! Runs a program on terms, so that one run stands for all.
//!
//! It goes on after a fault with some value, and notes the condition under which the interpreter would have stopped.

use fusee_core::{Budget, Exhausted, Span, Stats};
use fusee_program::{Address, Expr, FoldKind, FunctionId, Interval, Loop, Operator, Program, Store};

use super::paths::Paths;
use super::terms::{Term, Terms};

/// A loop whose condition is known is followed for this many rounds.
const MOST_PLAIN_ROUNDS: usize = 1 << 20;
const STEPS_BETWEEN_REPORTS: u64 = 1 << 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trouble {
    Assertion,
    /// Any other fault of the model.
    Fault,
    /// A loop goes on for longer than it was followed.
    LongLoop,
    Unsupported(&'static str),
}

pub struct Stop {
    pub trouble: Trouble,
    pub span: Span,
    /// Whether this is the first thing to go wrong.
    pub is_first: Term,
}

pub struct Choice {
    /// The one that it stands in.
    pub function: Option<FunctionId>,
    pub is_made: Term,
    pub value: Term,
}

/// What a run has come across, in the order of execution.
pub struct Log {
    pub choices: Vec<Choice>,
    pub stops: Vec<Stop>,
    /// Whether a stop comes before any broken assumption.
    pub is_stopped: Term,
    /// Whether an assumption is broken, perhaps after a stop.
    pub is_blocked: Term,
}

#[derive(Clone, Copy)]
pub struct Manner<'a> {
    /// Whether each choice gives 0, as in generated code.
    pub takes_first: bool,
    /// How often a loop is followed while its condition is not known.
    pub rounds: usize,
    /// Whether the reset is the first step even if it can go in only one way.
    pub resets_in_a_step: bool,
    pub budget: Budget<'a>,
}

impl<'a> Manner<'a> {
    pub fn new(budget: Budget<'a>) -> Self {
        Self { takes_first: false, rounds: 0, resets_in_a_step: false, budget }
    }
}

pub struct Executor<'a> {
    program: &'a Program,
    manner: Manner<'a>,
    /// The result of the running function, whether it has returned, and then the program's memory.
    pub paths: Paths<'a>,
    origin: usize,
    function: Option<FunctionId>,
    log: Log,
    steps: u64,
    exhausted: Option<Exhausted>,
}

const RESULT: usize = 0;
const HAS_RETURNED: usize = 1;

/// The addresses that something may have, each with its condition.
type Place = Vec<(Term, Address)>;

impl<'a> Executor<'a> {
    /// The state may have more cells than the program knows of.
    pub fn new(program: &'a Program, terms: &'a mut Terms, state: &[Term], manner: Manner<'a>) -> Self {
        let mut cells = vec![Term::FALSE; 2];
        cells.extend((program.memory.addresses().start..0).map(|address| terms.constant(program.memory[address])));
        let (origin, paths) = (cells.len(), Paths::new(terms, [&cells, state].concat()));
        let log = Log { choices: Vec::new(), stops: Vec::new(), is_stopped: Term::FALSE, is_blocked: Term::FALSE };
        Self { program, manner, paths, origin, function: None, log, steps: 0, exhausted: None }
    }

    /// The state at the end.
    pub fn finish(self) -> Result<(Vec<Term>, Log), Exhausted> {
        self.exhausted.map_or_else(|| Ok((self.paths.cells()[self.origin..].to_vec(), self.log)), Err)
    }

    /// Whether anything has gone wrong since this was last asked.
    pub fn take_trouble(&mut self) -> Term {
        let [stopped, blocked] =
            [&mut self.log.is_stopped, &mut self.log.is_blocked].map(|flag| std::mem::replace(flag, Term::FALSE));
        let has_chosen = self.log.choices.drain(..).next().is_some();
        if has_chosen { Term::TRUE } else { self.terms().or(stopped, blocked) }
    }

    pub fn terms(&mut self) -> &mut Terms {
        self.paths.terms
    }

    pub fn get(&mut self, address: Address) -> Term {
        self.paths.read(self.origin.wrapping_add_signed(address as isize))
    }

    pub fn set(&mut self, address: Address, value: Term) {
        self.set_if(Term::TRUE, address, value);
    }

    fn set_if(&mut self, condition: Term, address: Address, value: Term) {
        let (cell, condition) = (self.origin.wrapping_add_signed(address as isize), self.unless_returned(condition));
        let old = self.paths.cells()[cell];
        let new = self.terms().choose(condition, value, old);
        self.paths.write(cell, new);
    }

    /// An operand may have returned from the function, and then its operation has no effect.
    fn unless_returned(&mut self, condition: Term) -> Term {
        let has_returned = self.paths.read(HAS_RETURNED);
        self.terms().choose(has_returned, Term::FALSE, condition)
    }

    pub fn branch(
        &mut self,
        condition: Term,
        then: impl FnOnce(&mut Self) -> Term,
        otherwise: impl FnOnce(&mut Self) -> Term,
    ) -> Term {
        let condition = self.terms().truth(condition);
        match self.paths.simplified(condition) {
            Term::TRUE => then(self),
            Term::FALSE => otherwise(self),
            condition => {
                let (fork, opposite) = (self.paths.enter(condition), self.terms().not(condition));
                let (one, written) = (then(self), self.paths.leave(fork));
                let fork = self.paths.enter(opposite);
                let (other, other_written) = (otherwise(self), self.paths.leave(fork));
                self.paths.join(condition, written, other_written);
                self.terms().choose(condition, one, other)
            }
        }
    }

    pub fn when(&mut self, condition: Term, then: impl FnOnce(&mut Self) -> Term) -> Term {
        self.branch(condition, then, |_| Term::FALSE)
    }

    /// Whether control is here, and the condition is false.
    fn breach(&mut self, condition: Term) -> Term {
        let broken = self.terms().not(condition);
        let broken = self.paths.simplified(broken);
        let (broken, here) = (self.unless_returned(broken), self.paths.here);
        self.terms().and(broken, here)
    }

    pub fn assume(&mut self, condition: Term) -> Term {
        let broken = self.breach(condition);
        self.log.is_blocked = self.paths.terms.or(self.log.is_blocked, broken);
        Term::TRUE
    }

    fn require(&mut self, condition: Term, trouble: Trouble, span: Span) -> Term {
        let (broken, Log { is_stopped, is_blocked, stops, .. }) = (self.breach(condition), &mut self.log);
        if broken != Term::FALSE {
            let broken = self.paths.terms.choose(*is_blocked, Term::FALSE, broken);
            stops.push(Stop { trouble, span, is_first: self.paths.terms.choose(*is_stopped, Term::FALSE, broken) });
            *is_stopped = self.paths.terms.or(*is_stopped, broken);
        }
        Term::TRUE
    }

    fn checked(&mut self, value: Term, range: Interval, span: Span) -> Term {
        let fits = self.terms().within(value, range);
        self.require(fits, Trouble::Fault, span);
        value
    }

    pub fn call(&mut self, id: FunctionId, arguments: &[Term]) -> Term {
        let function = self.program.function(id);
        function.parameters.iter().zip(arguments).for_each(|(parameter, &value)| self.set(parameter.cell, value));
        let caller = self.function.replace(id);
        self.run(&function.body);
        self.function = caller;
        let result = self.paths.read(RESULT);
        [RESULT, HAS_RETURNED].into_iter().for_each(|cell| self.paths.write(cell, Term::FALSE));
        result
    }

    pub fn run(&mut self, expr: &Expr) -> Term {
        self.steps += 1;
        if self.steps.is_multiple_of(STEPS_BETWEEN_REPORTS) && self.exhausted.is_none() {
            let bytes = self.paths.terms.bytes() as u64;
            self.exhausted = self.manner.budget.report(&Stats { bytes, ..Stats::default() }).err();
        }
        if self.exhausted.is_some() {
            return Term::FALSE;
        }
        let has_returned = self.paths.read(HAS_RETURNED);
        self.branch(has_returned, |_| Term::FALSE, |this| this.operate(expr))
    }

    fn operate(&mut self, expr: &Expr) -> Term {
        match expr {
            Expr::Int(value) => self.terms().constant(*value),
            Expr::Load(address) => {
                let place = self.place(address);
                self.load(&place, 0)
            }
            Expr::Store(store) => self.store(store),
            // Nothing uses the value of a statement.
            Expr::Address(_) | Expr::Element(_) | Expr::Field(..) | Expr::Copy(_) => {
                self.place(expr);
                Term::FALSE
            }
            Expr::Clear(first, size) => {
                (*first..).take(*size).for_each(|address| self.set(address, Term::FALSE));
                Term::FALSE
            }
            Expr::Same(sides, size) => {
                let sides = sides.each_ref().map(|side| self.place(side));
                (0..*size as Address).fold(Term::TRUE, |so_far, offset| {
                    let [left, right] = sides.each_ref().map(|side| self.load(side, offset));
                    let same = self.terms().binary(Operator::Equal, left, right);
                    self.terms().and(so_far, same)
                })
            }
            Expr::Not(operand) => {
                let operand = self.run(operand);
                self.terms().not(operand)
            }
            Expr::Binary(binary) => {
                let (left, right) = (self.run(&binary.left), self.run(&binary.right));
                self.apply(binary.operator, left, right, binary.span)
            }
            Expr::All(parts) => self.junction(parts, true),
            Expr::Any(parts) => self.junction(parts, false),
            Expr::Checked(value, range, span) => {
                let value = self.run(value);
                self.checked(value, *range, *span)
            }
            Expr::If(parts) => {
                let condition = self.run(&parts[0]);
                self.branch(condition, |this| this.run(&parts[1]), |this| this.run(&parts[2]))
            }
            Expr::Sequence(parts) => parts.iter().fold(Term::FALSE, |_, part| self.run(part)),
            Expr::Fold(fold) if fold.kind == FoldKind::Each => fold.range.values().fold(Term::FALSE, |none, value| {
                let value = self.terms().constant(value);
                self.set(fold.cell, value);
                self.run(&fold.body);
                none
            }),
            Expr::Loop(repeat) => {
                if !repeat.tests_first {
                    self.run(&repeat.body);
                }
                self.repeat(repeat, self.manner.rounds)
            }
            Expr::Call(function, arguments) => {
                let arguments: Vec<Term> = arguments.iter().map(|argument| self.run(argument)).collect();
                self.call(*function, &arguments)
            }
            Expr::Return(value) => {
                let (value, is_due) = (self.run(value), self.unless_returned(Term::TRUE));
                self.when(is_due, |this| {
                    this.paths.write(RESULT, value);
                    this.paths.write(HAS_RETURNED, Term::TRUE);
                    Term::FALSE
                })
            }
            Expr::Assert(condition, span) => {
                let condition = self.run(condition);
                self.require(condition, Trouble::Assertion, *span)
            }
            Expr::NoReturn(span) => self.require(Term::FALSE, Trouble::Fault, *span),
            Expr::Choose(range) => {
                let range = if self.manner.takes_first { Interval::new(0, 0) } else { *range };
                let value = self.terms().free(range);
                self.log.choices.push(Choice { function: self.function, is_made: self.paths.here, value });
                value
            }
            Expr::Assume(condition) => {
                let condition = self.run(condition);
                self.assume(condition)
            }
            Expr::Unsupported(what, span) => self.require(Term::FALSE, Trouble::Unsupported(what), *span),
            other => unreachable!("no machine has {other:?}"),
        }
    }

    fn apply(&mut self, operator: Operator, left: Term, right: Term, span: Span) -> Term {
        if matches!(operator, Operator::Divide | Operator::Remainder) {
            self.require(right, Trouble::Fault, span);
        }
        let result = self.terms().binary(operator, left, right);
        self.paths.simplified(result)
    }

    fn junction(&mut self, parts: &[Expr], all: bool) -> Term {
        let Some((first, rest)) = parts.split_first() else { return if all { Term::TRUE } else { Term::FALSE } };
        let (first, rest) = (self.run(first), |this: &mut Self| this.junction(rest, all));
        if all { self.when(first, rest) } else { self.branch(first, |_| Term::TRUE, rest) }
    }

    fn repeat(&mut self, repeat: &Loop, rounds: usize) -> Term {
        for _ in 0..MOST_PLAIN_ROUNDS {
            let condition = self.run(&repeat.condition);
            let condition = self.terms().truth(condition);
            let condition = self.unless_returned(condition);
            match self.paths.simplified(condition) {
                Term::FALSE => return Term::FALSE,
                Term::TRUE => self.run(&repeat.body),
                open => {
                    return self.when(open, |this| match rounds.checked_sub(1) {
                        None => this.require(Term::FALSE, Trouble::LongLoop, repeat.span),
                        Some(rounds) => {
                            this.run(&repeat.body);
                            this.repeat(repeat, rounds)
                        }
                    });
                }
            };
        }
        self.require(Term::FALSE, Trouble::Unsupported("a loop of more than a million rounds"), repeat.span)
    }

    fn place(&mut self, expr: &Expr) -> Place {
        match expr {
            Expr::Address(address) => vec![(Term::TRUE, *address)],
            Expr::Field(record, offset) => {
                self.place(record).into_iter().map(|(condition, address)| (condition, address + offset)).collect()
            }
            Expr::Element(element) => {
                let (arrays, index, indices) = (self.place(&element.array), self.run(&element.index), element.indices);
                self.checked(index, indices, element.span);
                let (possible, mut place) = (self.terms().range(index), Place::new());
                for value in possible.low.max(indices.low)..=possible.high.min(indices.high) {
                    let (is_it, offset) = (
                        self.terms().with_constant(Operator::Equal, index, value),
                        (value - indices.low) * element.stride,
                    );
                    let is_it = self.paths.simplified(is_it);
                    place.extend(arrays.iter().map(|&(outer, array)| (self.terms().and(outer, is_it), array + offset)));
                }
                place
            }
            Expr::Copy(copy) => {
                let (to, from) = (self.place(&copy.to), self.place(&copy.from));
                let values: Vec<Term> = (0..copy.size as Address).map(|offset| self.load(&from, offset)).collect();
                for &(offset, range) in &copy.checks {
                    self.checked(values[offset as usize], range, copy.span);
                }
                (0..).zip(values).for_each(|(offset, value)| self.put(&to, offset, value));
                to
            }
            Expr::Sequence(parts) if let Some((last, before)) = parts.split_last() => {
                before.iter().for_each(|part| _ = self.run(part));
                self.place(last)
            }
            other => unreachable!("no machine has the address {other:?}"),
        }
    }

    fn load(&mut self, place: &Place, offset: Address) -> Term {
        let options = place.iter().filter(|(condition, _)| *condition != Term::FALSE);
        let loaded = options.fold(None, |rest, &(condition, address)| {
            let value = self.get(address + offset);
            Some(rest.map_or(value, |rest| self.terms().choose(condition, value, rest)))
        });
        loaded.unwrap_or(Term::FALSE)
    }

    fn put(&mut self, place: &Place, offset: Address, value: Term) {
        place.iter().for_each(|&(condition, address)| self.set_if(condition, address + offset, value));
    }

    fn store(&mut self, store: &Store) -> Term {
        let (place, mut value) = (self.place(&store.address), self.run(&store.value));
        let old = (store.operator.is_some() || store.yields_old).then(|| self.load(&place, 0));
        if let Some((operator, old)) = store.operator.zip(old) {
            value = self.apply(operator, old, value, store.span);
        }
        if store.boolean {
            value = self.terms().truth(value);
        }
        self.checked(value, store.range, store.span);
        self.put(&place, 0, value);
        old.filter(|_| store.yields_old).unwrap_or(value)
    }
}
