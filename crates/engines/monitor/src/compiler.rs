//! Turns expressions into a plan.

use std::sync::Arc;

use foldhash::HashMap;
use fusee_core::{Diagnostic, Rational};
use fusee_requirements::{Comparison, Definitions, Expr, Kind, Sorts};
use fusee_signals::{Signal, Table};

use crate::plan::{Node, Op, Plan, Truth};
use crate::windows::Reach;

pub struct Compiler<'a> {
    pub plan: Plan,
    /// The definitions that read themselves, which this plan takes as given.
    pub recurrent: Vec<Expr>,
    /// The atoms that may have no value.
    pub doubtful: Vec<(Expr, Truth)>,
    definitions: &'a Definitions,
    table: &'a Table,
    /// Only in a plan that takes one step at a time, and so can compute what reads itself.
    recalled: Option<Vec<Expr>>,
    open_definitions: Vec<Arc<str>>,
    truths: HashMap<Expr, Truth>,
    numbers: HashMap<Expr, Node>,
}

fn refused(expr: &Expr, message: impl Into<String>) -> Diagnostic {
    Diagnostic { span: expr.span(), ..Diagnostic::error("unsupported", message) }
}

impl<'a> Compiler<'a> {
    pub fn new(definitions: &'a Definitions, table: &'a Table, is_stepwise: bool) -> Self {
        let (plan, recurrent, doubtful, open_definitions, truths, numbers) = Default::default();
        let recalled = is_stepwise.then(Vec::new);
        Self { plan, recurrent, doubtful, definitions, table, recalled, open_definitions, truths, numbers }
    }

    pub fn finish(mut self) -> Result<Plan, Diagnostic> {
        while let Some(expr) = self.recalled.as_ref().and_then(|all| all.get(self.plan.recalled.len())).cloned() {
            let source = self.number(&expr)?;
            self.plan.recalled.push(source);
        }
        Ok(self.plan)
    }

    pub fn truth(&mut self, expr: &Expr) -> Result<Truth, Diagnostic> {
        if let Some(&known) = self.truths.get(expr) {
            return Ok(known);
        }
        let truth = self.new_truth(expr)?;
        if truth.sure != truth.possible && matches!(expr.kind(), Kind::Compare(_) | Kind::Call(_) | Kind::Variable(_)) {
            self.doubtful.push((expr.clone(), truth));
        }
        self.truths.insert(expr.clone(), truth);
        Ok(truth)
    }

    fn new_truth(&mut self, expr: &Expr) -> Result<Truth, Diagnostic> {
        let (kind, operands) = (expr.kind(), expr.operands());
        let is_boolean = |operand| Sorts::default().is_boolean(operand);
        match kind {
            Kind::Variable(name) => match (self.plain_definition(name), self.column(name, true)) {
                (Some(definition), _) => self.through(expr, name, |this| this.truth(definition)),
                (None, Some((column, Signal::Bits(_)))) => Ok(self.plan.certain(Op::BitColumn(column))),
                _ => self.is_not_zero(expr),
            },
            Kind::Compare(Comparison::Equal | Comparison::Unequal) if operands.iter().any(is_boolean) => {
                self.connective(expr)
            }
            Kind::Compare(comparison) => {
                let (left, right) = (self.number(&operands[0])?, self.number(&operands[1])?);
                Ok(self.compare(*comparison, left, right))
            }
            Kind::Previous if self.recalled.is_some() => self.is_not_zero(expr),
            _ if kind.is_arithmetic() || matches!(kind, Kind::Number(..) | Kind::Call(_)) => self.is_not_zero(expr),
            _ => self.connective(expr),
        }
    }

    /// Of booleans only.
    fn connective(&mut self, expr: &Expr) -> Result<Truth, Diagnostic> {
        let operands: Vec<Truth> = expr.operands().iter().map(|one| self.truth(one)).collect::<Result<_, _>>()?;
        let plan = &mut self.plan;
        Ok(match (expr.kind(), &operands[..]) {
            (Kind::Bool(value), _) => plan.certain(Op::Truth(*value)),
            (Kind::Unset, _) => plan.certain(Op::Truth(false)),
            (Kind::Last, _) => plan.certain(Op::Last),
            (Kind::Not, &[operand]) => plan.not(operand),
            (Kind::And, &[one, other]) => plan.and(one, other),
            (Kind::Or, &[one, other]) => plan.or(one, other),
            (Kind::Implies, &[premise, conclusion]) => {
                let is_idle = plan.not(premise);
                plan.or(is_idle, conclusion)
            }
            (Kind::Iff | Kind::Compare(Comparison::Equal), &[one, other]) => {
                let opposite = plan.not(other);
                plan.choose(one, other, opposite)
            }
            (Kind::Xor | Kind::Compare(Comparison::Unequal), &[one, other]) => {
                let opposite = plan.not(other);
                plan.choose(one, opposite, other)
            }
            (Kind::If, &[condition, then, otherwise]) => plan.choose(condition, then, otherwise),
            (Kind::Previous, &[initial, operand]) => {
                let first = plan.certain(Op::First);
                let (initial, later) = (plan.and(first, initial), plan.reach(true, Reach::Shift(1), operand, operand));
                plan.or(initial, later)
            }
            (Kind::Next, &[operand]) => plan.reach(false, Reach::Shift(1), operand, operand),
            (Kind::Since(window), &[way, goal]) => plan.span(true, *window, way, goal),
            (Kind::Until(window), &[way, goal]) => plan.span(false, *window, way, goal),
            _ => return Err(refused(expr, "a temporal predicate can stand only in a sentence")),
        })
    }

    pub fn number(&mut self, expr: &Expr) -> Result<Node, Diagnostic> {
        if let Some(&known) = self.numbers.get(expr) {
            return Ok(known);
        }
        let node = self.new_number(expr)?;
        self.numbers.insert(expr.clone(), node);
        Ok(node)
    }

    fn new_number(&mut self, expr: &Expr) -> Result<Node, Diagnostic> {
        let op = match (expr.kind(), expr.operands()) {
            (Kind::Number(value, _), _) => Op::Constant(Some(value.clone())),
            (Kind::Call(_), _) => Op::Constant(None),
            (Kind::Variable(name), _) => match (self.plain_definition(name), self.column(name, false)) {
                (Some(definition), _) => return self.through(expr, name, |this| this.number(definition)),
                _ if self.definitions.contains_key(name) => {
                    self.recurrent.push(expr.clone());
                    Op::Recurrent(self.recurrent.len() - 1)
                }
                (_, Some((column, Signal::Numbers(_)))) => Op::NumberColumn(column),
                (_, Some((_, Signal::Bits(_)))) => self.zero_or_one(expr)?,
                (_, None) => return Err(refused(expr, format!("the trace has no `{name}`"))),
            },
            (Kind::If, [condition, then, otherwise]) => {
                Op::Select(self.truth(condition)?, self.number(then)?, self.number(otherwise)?)
            }
            (Kind::Previous, [initial, operand]) => {
                let earlier = match &mut self.recalled {
                    Some(recalled) => {
                        recalled.push(operand.clone());
                        Op::Recall(recalled.len() - 1)
                    }
                    None => Op::Earlier(self.number(operand)?),
                };
                Op::Select(self.plan.certain(Op::First), self.number(initial)?, self.plan.add(earlier))
            }
            (kind, [first @ last] | [first, last]) if kind.is_arithmetic() => {
                Op::Arithmetic(kind.clone(), self.number(first)?, self.number(last)?)
            }
            _ => self.zero_or_one(expr)?,
        };
        Ok(self.plan.add(op))
    }

    fn zero_or_one(&mut self, expr: &Expr) -> Result<Op, Diagnostic> {
        let [zero, one] = [Rational::ZERO, Rational::ONE].map(|value| self.plan.add(Op::Constant(Some(value))));
        Ok(Op::Select(self.truth(expr)?, one, zero))
    }

    fn is_not_zero(&mut self, expr: &Expr) -> Result<Truth, Diagnostic> {
        let (number, zero) = (self.number(expr)?, self.plan.add(Op::Constant(Some(Rational::ZERO))));
        Ok(self.compare(Comparison::Unequal, number, zero))
    }

    fn compare(&mut self, comparison: Comparison, left: Node, right: Node) -> Truth {
        let is_sure = |node: Node| match &self.plan.ops[node] {
            Op::Constant(value) => value.clone().is_some_and(|value| fusee_signals::Number::from(value).is_defined()),
            Op::NumberColumn(_) => !self.table.has_gaps,
            _ => false,
        };
        self.plan.compare(comparison, left, right, !is_sure(left) || !is_sure(right))
    }

    /// One that this plan can write out.
    fn plain_definition(&self, name: &Arc<str>) -> Option<&'a Expr> {
        let reads_itself =
            |definition| Expr::variables([definition], self.definitions).iter().any(|(other, _)| other == name);
        self.definitions.get(name).filter(|definition| self.recalled.is_some() || !reads_itself(definition))
    }

    fn through<T>(
        &mut self,
        variable: &Expr,
        name: &Arc<str>,
        compile: impl FnOnce(&mut Self) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        if self.open_definitions.contains(name) {
            return Err(refused(variable, format!("`{name}` is defined by its own present value")));
        }
        self.open_definitions.push(name.clone());
        let compiled = compile(self);
        self.open_definitions.pop();
        compiled
    }

    /// That which is read in this way, or else in the other. A definition hides a column.
    fn column(&self, name: &Arc<str>, is_boolean: bool) -> Option<(usize, &'a Signal)> {
        let inputs = self.table.inputs.iter().enumerate();
        let named = inputs.filter(|(_, input)| input.name == *name && !self.definitions.contains_key(name));
        let (column, _) = named.min_by_key(|(_, input)| input.is_boolean != is_boolean)?;
        Some((column, &self.table.signals[column]))
    }
}
