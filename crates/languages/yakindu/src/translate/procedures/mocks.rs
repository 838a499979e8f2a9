//! The chart's operations in a test: what they return, and how often they are called.

use fusee_core::{Diagnostic, Span};

use super::test::{Meaning, Reading, Stop};
use crate::translate::arithmetic::{Level, Value};
use crate::translate::code::Code;
use crate::translate::declarations::{Symbol, Type};
use crate::translate::expression::integer;
use crate::translate::{Translated, Translation, unsupported};
use crate::tree::{Call, Expression, ExpressionKind, Parameter};

#[derive(Clone)]
pub struct Mocked {
    procedure: String,
    parameters: Vec<Value>,
    result: Type,
    /// The variable that counts the `mock` statements that have run.
    mocks_run: String,
    /// What counts the calls that assertions ask about.
    counting: Code,
    mocks: Vec<Mock>,
    /// The first call in the text.
    span: Span,
}

#[derive(Clone)]
struct Mock {
    /// Later ones win. It is 0 until the statement runs.
    rank: String,
    matches: Value,
    body: Code,
}

impl Translation<'_> {
    pub(super) fn parameter_types(&self, parameters: &[Parameter]) -> Translated<Vec<Type>> {
        let ty = |parameter: &Parameter| match self.ty(Some(&parameter.ty))? {
            _ if parameter.is_variadic => Err(unsupported("variable numbers of arguments", parameter.name.span)),
            Type::Void => Err(Diagnostic::error("type", "a parameter cannot be void").at(parameter.name.span)),
            ty => Ok(ty),
        };
        parameters.iter().map(ty).collect()
    }

    fn mocked(&mut self, id: usize, span: Span) -> Translated<&mut Mocked> {
        if !self.plan.harness.mocked.contains_key(&id) {
            let (declaration, types) =
                (self.operations[id].declaration, self.parameter_types(self.operations[id].parameters)?);
            let mocked = Mocked {
                procedure: self.names.fresh(&declaration.name.text),
                parameters: types.into_iter().map(|ty| Value::atom(self.names.fresh("given"), ty)).collect(),
                result: self.ty(declaration.ty.as_ref())?,
                mocks_run: self.hidden(span, "mocks_run", Type::Integer),
                counting: Code::default(),
                mocks: Vec::new(),
                span,
            };
            self.plan.harness.mocked.insert(id, mocked);
        }
        Ok(self.plan.harness.mocked.get_mut(&id).expect("it has been inserted"))
    }

    pub(in crate::translate) fn call_mocked(
        &mut self,
        id: usize,
        arguments: &[Expression],
        span: Span,
        code: &mut Code,
    ) -> Translated<Value> {
        let Mocked { procedure, parameters, result, .. } = self.mocked(id, span)?.clone();
        let types: Vec<_> = parameters.iter().map(|parameter| parameter.ty).collect();
        let arguments: Vec<_> =
            self.arguments(arguments, &types, span, code)?.into_iter().map(|value| value.text).collect();
        let call = Value::atom(format!("{procedure}({})", arguments.join(", ")), result);
        if result == Type::Void {
            code.line(span, format!("{};", call.text));
            return Ok(call);
        }
        Ok(self.kept(call, span, code))
    }

    /// The operation, and the condition within its procedure for a call to be meant.
    fn pattern(&mut self, Call { operation, arguments }: &Call) -> Translated<(usize, Value)> {
        let span = operation.span();
        let Symbol::Operation(id) = self.symbol(operation)? else {
            return Err(Diagnostic::error("type", format!("`{operation}` is not an operation")).at(span));
        };
        let is_fixed = |part: &Expression| match &part.kind {
            ExpressionKind::Reference(path, _) => {
                matches!(self.symbol(path), Ok(Symbol::Variable(id)) if self.variables[id].is_constant)
            }
            kind => !matches!(
                kind,
                ExpressionKind::Active(_)
                    | ExpressionKind::ValueOf(_)
                    | ExpressionKind::Assign(..)
                    | ExpressionKind::Postfix(..)
            ),
        };
        if let Some(part) = arguments.iter().flat_map(Expression::parts).find(|part| !is_fixed(part)) {
            return Err(unsupported("arguments of `mock` and `called` that are not constant", part.span));
        }
        let parameters = self.mocked(id, span)?.parameters.clone();
        let types: Vec<_> = parameters.iter().map(|parameter| parameter.ty).filter(|_| !arguments.is_empty()).collect();
        let wanted = self.arguments(arguments, &types, span, &mut Code::default())?;
        Ok((
            id,
            Value::all(
                parameters.iter().zip(&wanted).map(|(given, wanted)| given.join("=", Level::Comparison, wanted)),
            ),
        ))
    }

    /// The result is computed anew at each call.
    pub(super) fn mock(&mut self, call: &Call, result: &Expression, span: Span, code: &mut Code) -> Translated<()> {
        let ((id, matches), mut body) = (self.pattern(call)?, Code::default());
        let Mocked { result: ty, mocks_run, .. } = self.mocked(id, span)?.clone();
        let value = self.typed(result, ty, &mut body)?;
        body.line(result.span, if ty == Type::Void { "return;".into() } else { format!("return {};", value.text) });
        let rank = self.hidden(span, "mock_rank", Type::Integer);
        code.line(span, format!("{mocks_run} := {mocks_run} + 1;"));
        code.line(span, format!("{rank} := {mocks_run};"));
        self.mocked(id, span)?.mocks.push(Mock { rank, matches, body });
        Ok(())
    }

    /// `times` is the least number of calls.
    pub(super) fn was_called(
        &mut self,
        call: &Call,
        times: Option<&Expression>,
        is_negated: bool,
        code: &mut Code,
    ) -> Translated<(Value, Vec<Reading>)> {
        let ((id, matches), span) = (self.pattern(call)?, call.operation.span());
        let count = self.hidden(span, "calls", Type::Integer);
        self.mocked(id, span)?.counting.when(span, &matches.text, Code::of(span, format!("{count} := {count} + 1;")));
        let least = times.map_or(Ok(integer(1)), |times| self.typed(times, Type::Integer, code))?;
        let holds =
            Value::atom(&count, Type::Integer).join(if is_negated { "<" } else { ">=" }, Level::Comparison, &least);
        Ok((holds, vec![Reading { subject: call.operation.to_string(), variable: count, meaning: Meaning::Calls }]))
    }

    pub(super) fn write_mocks(&mut self) {
        for id in 0..self.operations.len() {
            let Some(mocked) = self.plan.harness.mocked.remove(&id) else { continue };
            let Mocked { procedure, parameters, result, counting: mut body, mocks, span, .. } = mocked;
            let best = self.names.fresh("best_rank");
            body.line(span, format!("var {best} : integer := 0;"));
            for Mock { rank, matches, .. } in &mocks {
                let is_better = format!("{rank} > {best} and {}", matches.within(Level::And));
                body.when(span, &is_better, Code::of(span, format!("{best} := {rank};")));
            }
            mocks
                .into_iter()
                .for_each(|mock| body.when(span, &format!("{best} > 0 and {best} = {}", mock.rank), mock.body));
            if result != Type::Void {
                let name = &self.operations[id].declaration.name.text;
                let reason =
                    format!("operations without a mock are not supported, and the result of `{name}` is needed");
                body.append(self.stop(span, Stop::Undecided { reason, span }));
                body.line(span, format!("return {};", self.default_value(result)));
            }
            let slots: Vec<_> =
                parameters.iter().map(|one| format!("{} : {}", one.text, self.type_name(one.ty))).collect();
            let signature = format!("{procedure}({}) : {}", slots.join(", "), self.type_name(result));
            self.procedure(span, &signature, body);
        }
    }
}
