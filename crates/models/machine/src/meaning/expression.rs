//! Expressions, with their names turned into fields and locals.

use foldhash::HashMap;

use super::Writer;
use crate::model::{Binary, ComponentId, EventRef, Expression, ExpressionKind, NodeId, TimeUnit, Type, Unary};
use crate::procedural::{Call, Design, Expr, Kind, Local, MethodId, Operator, Role, Signal, Ty};

const REALS: &str = "decimal and rational numbers are not supported";
const NO_SIGNAL: &str = "reading an event of an unbound port, or one that waits in a queue, is not supported";

/// Where the names of an expression are looked up.
#[derive(Clone, Copy)]
pub(super) struct Scope<'s> {
    /// The class that the code is in, and the way from there to the instance whose names these are.
    pub class: ComponentId,
    pub path: &'s [usize],
    pub locals: Option<&'s HashMap<usize, Local>>,
    /// The port that an invariant of an interface is about.
    pub port: Option<usize>,
    /// Whether events are outputs, as a scenario sees them.
    pub is_outside: bool,
    /// Whether variables are those of a scenario.
    pub is_scenario: bool,
}

impl Scope<'_> {
    pub fn of(class: ComponentId) -> Self {
        Self { class, path: &[], locals: None, port: None, is_outside: false, is_scenario: false }
    }
}

impl Writer<'_> {
    /// It may call procedures anywhere, so it must be hoisted unless it is pure.
    pub(super) fn value(&self, expression: &Expression) -> Expr {
        self.design.expression(expression, self.scope())
    }

    pub(super) fn is_active(&self, state: NodeId) -> Expr {
        self.design.is_active(state, self.scope())
    }
}

impl Design<'_> {
    /// A condition on a stable state, as seen from the top class.
    pub fn condition(&self, expression: &Expression) -> Expr {
        self.expression(expression, Scope { is_outside: true, ..Scope::of(self.top) })
    }

    /// An expression of a scenario. Each of the scenario's variables is the local whose id is its index.
    pub fn scenario_value(&self, expression: &Expression) -> Expr {
        self.expression(expression, Scope { is_outside: true, is_scenario: true, ..Scope::of(self.top) })
    }

    /// Converts an amount of a unit that is no finer than a tick.
    pub fn in_ticks(&self, amount: Expr, unit: TimeUnit) -> Expr {
        let span = amount.span;
        let too_long = "this duration is too long for the finest unit of time in the model";
        match i32::try_from(unit.nanoseconds() / self.tick.nanoseconds()) {
            Ok(1) => amount,
            Ok(factor) => amount.apply(Operator::Multiply, Expr::integer(factor)).at(span),
            Err(_) => Expr::new(Kind::Unsupported(too_long), Ty::Integer).at(span),
        }
    }

    pub(super) fn expression(&self, expression: &Expression, scope: Scope) -> Expr {
        use ExpressionKind as Source;
        let (ty, span) = (Ty::from(&expression.ty), expression.span);
        let inner = |operand: &Expression| self.expression(operand, scope);
        let operands = || expression.operands().into_iter().map(inner).collect::<Vec<_>>();
        let kind = match &expression.kind {
            _ if expression.ty == Type::Real => Kind::Unsupported(REALS),
            Source::Real(_) | Source::Unary(Unary::ToReal, _) => Kind::Unsupported(REALS),
            Source::Boolean(value) => Kind::Boolean(*value),
            Source::Integer(value) => Kind::Integer(*value),
            Source::Literal(index) => Kind::Literal(*index),
            Source::Default => Expr::default_of(&ty).kind,
            Source::Record(_) | Source::Array(_) | Source::Range(..) => Kind::Parts(operands()),
            Source::Constant(id) => Kind::Constant(*id),
            Source::Parameter(index) => Kind::Field(scope.path.to_vec(), *index),
            Source::Variable(index) if scope.is_scenario => Kind::Local(*index),
            Source::Variable(index) => self.field_with(Role::Variable(*index), scope).kind,
            Source::Local(index) => Kind::Local(scope.locals.expect("only actions have locals")[index].id),
            Source::Present(event) => {
                self.signal(*event, scope).map_or(Kind::Unsupported(NO_SIGNAL), |signal| signal.is_present().kind)
            }
            Source::Argument(event, index) => self
                .signal(*event, scope)
                .map_or(Kind::Unsupported(NO_SIGNAL), |signal| Kind::Field(signal.owner, signal.flag + 1 + index)),
            Source::InState(state) => self.is_active(*state, scope).kind,
            Source::Elapsed(_) => Kind::Unsupported("time-elapsed is not supported"),
            Source::Within(path, inner) => {
                return self
                    .expression(inner, Scope { path: &[scope.path, path].concat(), is_scenario: false, ..scope });
            }
            Source::Field(record, index) => Kind::Member(inner(record).into(), *index),
            Source::Index(array, index) => Kind::Index(inner(array).into(), inner(index).into()),
            Source::Call(id, _) => {
                let receiver = self.library.functions[*id].owner.map(|_| scope.path.to_vec());
                Kind::Call(Call { receiver, method: MethodId::Function(*id), arguments: operands() })
            }
            Source::Unary(Unary::Not, operand) => return located(inner(operand).negated(), expression),
            Source::Unary(Unary::Negate, operand) => Expr::integer(0).apply(Operator::Subtract, inner(operand)).kind,
            Source::Binary(operator, left, right) => {
                return located(binary(*operator, inner(left), inner(right)), expression);
            }
            Source::Conditional(condition, then, otherwise) => {
                Kind::Conditional(Box::new([inner(condition), inner(then), inner(otherwise)]))
            }
        };
        Expr { kind, ty, span }
    }

    fn field_with(&self, role: Role, scope: Scope) -> Expr {
        let class = &self.classes[&self.descendant(scope.class, scope.path)];
        self.field(scope.class, scope.path, class.field_with(&role).expect("the statechart has this field"))
    }

    fn is_active(&self, state: NodeId, scope: Scope) -> Expr {
        let chart = self.library.statechart(self.descendant(scope.class, scope.path));
        let active = self.field_with(Role::Region(chart.nodes[state].region), scope);
        let literal = Expr::new(Kind::State(state), active.ty.clone());
        active.equals(literal)
    }

    fn signal(&self, event: EventRef, scope: Scope) -> Option<Signal> {
        let class = &self.classes[&self.descendant(scope.class, scope.path)];
        let event = EventRef { port: scope.port.unwrap_or(event.port), ..event };
        let (input, output) = (class.inputs.get(&event), class.outputs.get(&event));
        if scope.is_outside { output.or(input) } else { input.or(output) }.map(|signal| signal.through(scope.path))
    }
}

/// An operand that is all that folding has left keeps its own place.
fn located(result: Expr, source: &Expression) -> Expr {
    if result.span == Default::default() { result.at(source.span) } else { result }
}

pub(super) fn binary(operator: Binary, left: Expr, right: Expr) -> Expr {
    let operator = match operator {
        Binary::Imply => return Expr::any([left.negated(), right]),
        Binary::Or => return Expr::any([left, right]),
        Binary::And => return Expr::all([left, right]),
        Binary::Add => Operator::Add,
        Binary::Subtract => Operator::Subtract,
        Binary::Multiply => Operator::Multiply,
        Binary::Divide => Operator::Divide,
        Binary::Remainder => Operator::Remainder,
        Binary::Equal => Operator::Equal,
        Binary::NotEqual | Binary::Xor => Operator::NotEqual,
        Binary::Less => Operator::Less,
        Binary::LessOrEqual => Operator::AtMost,
        Binary::Greater => Operator::Greater,
        Binary::GreaterOrEqual => Operator::AtLeast,
    };
    left.apply(operator, right)
}
