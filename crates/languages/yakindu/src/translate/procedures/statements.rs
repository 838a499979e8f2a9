//! The operations of a test class. Their variables are the statechart's, so that loops and mocks can reach them.

use fusee_core::{Diagnostic, Span};

use super::Routine;
use super::test::Stop;
use crate::chart::{RegionId, VertexKind};
use crate::translate::arithmetic::{Level, Value};
use crate::translate::code::Code;
use crate::translate::declarations::{Symbol, Type, Variable};
use crate::translate::{Translated, Translation, unsupported};
use crate::tree::{Claim, Expression, Member, MemberKind, Path, Statement, StatementKind, TestOperation};

/// How deeply the operations of a test may call each other.
const DEEPEST_CALL: usize = 100;

impl<'a> Translation<'a> {
    /// The value of a name that only tests know, if this is one.
    pub(in crate::translate) fn test_reference(
        &mut self,
        path: &Path,
        arguments: &[Expression],
        code: &mut Code,
    ) -> Translated<Option<Value>> {
        let (Some(class), [name]) = (self.plan.harness.class, &path.0[..]) else { return Ok(None) };
        Ok(match class.operations.iter().find(|operation| operation.name.text == name.text) {
            _ if self.plan.local(&name.text).is_some() => None,
            Some(operation) => Some(self.call_operation(operation, arguments, name.span, code)?),
            None if name.text == "is_active" => Some(self.is_running()),
            None if name.text == "is_final" => Some(self.are_final(&self.chart.top_regions)),
            None => None,
        })
    }

    fn are_final(&self, regions: &[RegionId]) -> Value {
        let is_final = |state: usize| match &self.chart.vertices[state] {
            vertex if vertex.kind == VertexKind::Final => Some(self.is_in(state)),
            vertex => (!vertex.regions.is_empty()).then(|| self.are_final(&vertex.regions)),
        };
        Value::all(regions.iter().map(|&region| Value::any(self.chart.states_of(region).filter_map(is_final))))
    }

    fn slot(&mut self, span: Span, wanted: &str, ty: Type) -> usize {
        let name = self.hidden(span, wanted, ty);
        self.variables.push(Variable { name, ty, is_constant: false });
        self.variables.len() - 1
    }

    pub(super) fn declare_local(&mut self, member: &'a Member, code: &mut Code) -> Translated<()> {
        let (span, declared) = (member.name.span, self.ty(member.ty.as_ref())?);
        let value = match &member.kind {
            MemberKind::Variable { initial: Some(initial), .. } if member.ty.is_none() => self.value(initial, code)?,
            MemberKind::Variable { initial: Some(initial), .. } => self.typed(initial, declared, code)?,
            _ => Value::atom(self.default_value(declared), declared),
        };
        if value.ty == Type::Void {
            return Err(Diagnostic::error("type", "a variable cannot be void").at(span));
        }
        let id = self.slot(span, &member.name.text, value.ty);
        code.line(span, format!("{} := {};", self.variables[id].name, value.text));
        self.plan.harness.locals.push((&member.name.text, Symbol::Variable(id)));
        Ok(())
    }

    pub(super) fn call_operation(
        &mut self,
        operation: &'a TestOperation,
        arguments: &[Expression],
        span: Span,
        code: &mut Code,
    ) -> Translated<Value> {
        let (name, open) = (operation.name.text.as_str(), &self.plan.harness.open);
        if open.iter().any(|(caller, _)| *caller == name) || open.len() == DEEPEST_CALL {
            return Err(unsupported(&format!("calls that recurse, or nest more than {DEEPEST_CALL} deep,"), span));
        }
        let types = self.parameter_types(&operation.parameters)?;
        let arguments: Vec<_> =
            self.arguments(arguments, &types, span, code)?.into_iter().map(|value| value.text).collect();
        if !self.plan.harness.procedures.contains_key(name) {
            self.write_operation(operation, &types)?;
        }
        let (procedure, result) = self.plan.harness.procedures[name].clone();
        code.line(span, format!("{procedure}({});", arguments.join(", ")));
        code.line(span, format!("{} := false;", self.plan.harness.is_returning));
        Ok(match result.map(|result| self.variables[result].clone()) {
            Some(Variable { name, ty, .. }) => self.kept(Value::atom(name, ty), span, code),
            None => Value::atom("", Type::Void),
        })
    }

    fn write_operation(&mut self, operation: &'a TestOperation, types: &[Type]) -> Translated<()> {
        let (name, span, ty) = (operation.name.text.as_str(), operation.name.span, self.ty(operation.result.as_ref())?);
        let result = (ty != Type::Void).then(|| self.slot(span, &format!("{name}_result"), ty));
        let shared =
            self.plan.harness.class.map_or(0, |class| class.variables.len()).min(self.plan.harness.locals.len());
        let (callers_locals, mut body, mut slots) =
            (self.plan.harness.locals.split_off(shared), Code::default(), Vec::new());
        for (parameter, &ty) in operation.parameters.iter().zip(types) {
            let (id, given) = (self.slot(span, &parameter.name.text, ty), self.names.fresh("given"));
            body.line(span, format!("{} := {given};", self.variables[id].name));
            slots.push(format!("{given} : {}", self.type_name(ty)));
            self.plan.harness.locals.push((&parameter.name.text, Symbol::Variable(id)));
        }
        self.plan.harness.open.push((name, result));
        body.append(self.statements(&operation.body)?);
        self.plan.harness.open.pop();
        self.plan.harness.locals.splice(shared.., callers_locals);
        let procedure = self.names.fresh(name);
        self.procedure(span, &format!("{procedure}({}) : void", slots.join(", ")), body);
        self.plan.harness.procedures.insert(name, (procedure, result));
        Ok(())
    }

    fn statements(&mut self, statements: &'a [Statement]) -> Translated<Code> {
        let (outer, mut code) = (self.plan.harness.locals.len(), Code::default());
        for statement in statements {
            code.append(self.unwind(statement.span));
            self.statement(statement, &mut code)?;
        }
        self.plan.harness.locals.truncate(outer);
        Ok(code)
    }

    fn statement(&mut self, Statement { kind, span }: &'a Statement, code: &mut Code) -> Translated<()> {
        let span = *span;
        match kind {
            StatementKind::Enter => code.append(self.call(Routine::Enter)),
            StatementKind::Exit => code.append(self.call(Routine::Exit)),
            StatementKind::Cycles(count) => self.proceed(count, span, code)?,
            StatementKind::Wait(duration) => {
                let time = self.milliseconds(duration, code)?;
                code.line(span, format!("{}({});", self.routine(Routine::Wait), time.text));
            }
            StatementKind::Declare(member) => self.declare_local(member, code)?,
            StatementKind::Evaluate(effect) => code.append(self.effects(std::slice::from_ref(effect))?),
            StatementKind::Assert(claim, message) => {
                let (holds, readings) = match claim {
                    Claim::Holds(claim) => (self.typed(claim, Type::Boolean, code)?, self.readings(claim)),
                    Claim::Called { call, times, is_negated } => {
                        self.was_called(call, times.as_ref(), *is_negated, code)?
                    }
                };
                let failure = self.stop(span, Stop::Failed { assertion: span, message: message.clone(), readings });
                code.when(span, &holds.negated().text, failure);
            }
            StatementKind::Mock(call, result) => self.mock(call, result, span, code)?,
            StatementKind::If(condition, then, otherwise) => {
                let condition = self.typed(condition, Type::Boolean, code)?;
                code.block(span, format!("if ({})", condition.text), self.statements(then)?);
                code.otherwise(span, self.statements(otherwise)?);
            }
            StatementKind::While(condition, statements) => {
                let mut body = Code::default();
                let condition = self.typed(condition, Type::Boolean, &mut body)?;
                let statements = self.statements(statements)?;
                self.run_while(span, body, condition, statements, code);
            }
            StatementKind::Return(value) => {
                let result = self.plan.harness.open.last().and_then(|&(_, result)| result);
                match (result.map(|result| self.variables[result].clone()), value) {
                    (Some(Variable { name, ty, .. }), Some(value)) => {
                        let value = self.typed(value, ty, code)?;
                        code.line(span, format!("{name} := {};", value.text));
                    }
                    (None, None) => {}
                    _ => return Err(Diagnostic::error("type", "this does not fit the operation's type").at(span)),
                }
                code.line(span, format!("{} := true;", self.plan.harness.is_returning));
                code.line(span, "return;");
            }
        }
        Ok(())
    }

    /// Gamma has no `break`, so a loop is a procedure that returns. `round` holds what its condition needs.
    fn run_while(&mut self, span: Span, mut round: Code, condition: Value, body: Code, code: &mut Code) {
        round.when(span, &condition.negated().text, Code::of(span, "return;"));
        round.append(body);
        let (name, repetition) = (self.names.fresh("loop"), self.repeat(span, round));
        self.procedure(span, &format!("{name}() : void"), repetition);
        code.line(span, format!("{name}();"));
        code.line(span, format!("if ({}) return;", self.plan.harness.is_returning));
    }

    /// A cycle of a cycle-based chart takes its period.
    fn proceed(&mut self, count: &Expression, span: Span, code: &mut Code) -> Translated<()> {
        let count = self.typed(count, Type::Integer, code)?;
        if let Some(period) = self.plan.execution.period {
            code.line(span, format!("{}({} * {period});", self.routine(Routine::Wait), count.within(Level::Product)));
            return Ok(());
        }
        let left = self.hidden(span, "cycles_left", Type::Integer);
        code.line(span, format!("{left} := {};", count.text));
        let mut body = Code::of(span, format!("{left} := {left} - 1;"));
        body.append(self.call(Routine::Cycle));
        self.run_while(
            span,
            Code::default(),
            Value::new(format!("{left} > 0"), Type::Boolean, Level::Comparison),
            body,
            code,
        );
        Ok(())
    }
}
