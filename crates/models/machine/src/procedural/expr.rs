//! Typed expressions.

use fusee_core::Span;

use super::{FieldId, MethodId};
use crate::model::{ComponentId, ConstantId, EnumId, InstancePath, NodeId, RecordId, RegionId, Type};

/// Records and arrays are values.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Ty {
    Boolean,
    /// Signed, 32 bits.
    Integer,
    Enum(EnumId),
    Record(RecordId),
    Array(Box<Ty>, usize),
    /// A state of a region of a statechart, or by default none.
    State(ComponentId, RegionId),
}

/// It has no effect but a fault, so its operands can be evaluated in any order. The one exception is a call of an
/// impure method, which is never an operand, and is stored only in a whole field or local.
#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    pub kind: Kind,
    pub ty: Ty,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Boolean(bool),
    Integer(i32),
    /// Of the enum that is the type.
    Literal(usize),
    State(NodeId),
    /// Zero, false, the first literal or no state, element by element.
    Default,
    /// All fields of a record, or all elements of an array.
    Parts(Vec<Expr>),
    Constant(ConstantId),
    /// Of the instance at this path. Only the fields of the empty path are ever assigned.
    Field(InstancePath, FieldId),
    Local(usize),
    /// The number of messages in a queue.
    Length(usize),
    Member(Box<Expr>, usize),
    /// An index outside the array is a fault.
    Index(Box<Expr>, Box<Expr>),
    Call(Call),
    Not(Box<Expr>),
    /// It stops at the first that is false.
    All(Vec<Expr>),
    /// It stops at the first that is true.
    Any(Vec<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
    Conditional(Box<[Expr; 3]>),
    /// Whoever meets it must refuse the design, for this reason.
    Unsupported(&'static str),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    /// `None` for one of [`Design::functions`](super::Design::functions).
    pub receiver: Option<InstancePath>,
    pub method: MethodId,
    pub arguments: Vec<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    /// Of any type.
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
    /// For these five, overflow and division by zero are faults. Division rounds towards zero.
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    /// A sum that is known to fit.
    Plus,
    /// A difference that is known to fit.
    Minus,
    Min,
    Max,
}

impl From<&Type> for Ty {
    /// Nothing that computes with reals is lowered, so they need no more than a place.
    fn from(ty: &Type) -> Self {
        match ty {
            Type::Void | Type::Boolean => Ty::Boolean,
            Type::Integer | Type::Real => Ty::Integer,
            Type::Range => Ty::Array(Box::new(Ty::Integer), 2),
            Type::Enum(id) => Ty::Enum(*id),
            Type::Record(id) => Ty::Record(*id),
            Type::Array(element, length) => Ty::Array(Box::new(Ty::from(&**element)), *length),
        }
    }
}

impl Ty {
    pub fn is_aggregate(&self) -> bool {
        matches!(self, Ty::Record(_) | Ty::Array(..))
    }
}

impl Operator {
    pub fn can_fault(self) -> bool {
        matches!(self, Self::Add | Self::Subtract | Self::Multiply | Self::Divide | Self::Remainder)
    }

    /// The opposite comparison, if this is one.
    pub fn opposite(self) -> Option<Self> {
        use Operator::*;
        let pairs = [(Equal, NotEqual), (Less, AtLeast), (Greater, AtMost)];
        pairs
            .into_iter()
            .flat_map(|(one, other)| [(one, other), (other, one)])
            .find(|pair| pair.0 == self)
            .map(|pair| pair.1)
    }

    fn fold(self, left: i32, right: i32) -> Option<i32> {
        match self {
            Self::Add | Self::Plus => left.checked_add(right),
            Self::Subtract | Self::Minus => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            Self::Divide => left.checked_div(right),
            Self::Remainder => left.checked_rem(right),
            Self::Min => Some(left.min(right)),
            Self::Max => Some(left.max(right)),
            _ => None,
        }
    }
}

/// The direct operands of a kind, by shared or by mutable reference.
macro_rules! operands {
    ($kind:expr, $iter:ident) => {
        match $kind {
            Kind::Parts(many) | Kind::All(many) | Kind::Any(many) | Kind::Call(Call { arguments: many, .. }) => {
                many.$iter().collect()
            }
            Kind::Member(one, _) | Kind::Not(one) => vec![one],
            Kind::Index(left, right) | Kind::Binary(_, left, right) => vec![left, right],
            Kind::Conditional(three) => three.$iter().collect(),
            _ => Vec::new(),
        }
    };
}

impl Expr {
    pub fn new(kind: Kind, ty: Ty) -> Self {
        Self { kind, ty, span: Span::default() }
    }

    pub fn boolean(value: bool) -> Self {
        Self::new(Kind::Boolean(value), Ty::Boolean)
    }

    pub fn integer(value: i32) -> Self {
        Self::new(Kind::Integer(value), Ty::Integer)
    }

    pub fn default_of(ty: &Ty) -> Self {
        match ty {
            Ty::Boolean => Self::boolean(false),
            Ty::Integer => Self::integer(0),
            Ty::Enum(_) => Self::new(Kind::Literal(0), ty.clone()),
            _ => Self::new(Kind::Default, ty.clone()),
        }
    }

    pub fn at(self, span: Span) -> Self {
        Self { span, ..self }
    }

    pub fn negated(self) -> Self {
        let kind = match self.kind {
            Kind::Boolean(value) => Kind::Boolean(!value),
            Kind::Not(inner) => return *inner,
            Kind::Binary(operator, left, right) => {
                Kind::Binary(operator.opposite().expect("only comparisons yield booleans"), left, right)
            }
            kind => Kind::Not(Box::new(Self { kind, ..self })),
        };
        Self::new(kind, Ty::Boolean)
    }

    /// Works out what can be worked out without a fault.
    pub fn apply(self, operator: Operator, right: Expr) -> Self {
        let keeps = |constant: bool| constant == (operator == Operator::Equal);
        match (&self.kind, &right.kind) {
            (&Kind::Integer(left), &Kind::Integer(right)) if let Some(value) = operator.fold(left, right) => {
                Self::integer(value)
            }
            (_, &Kind::Boolean(constant)) if keeps(constant) => self,
            (_, Kind::Boolean(_)) => self.negated(),
            (Kind::Boolean(_), _) => right.apply(operator, self),
            _ => {
                let ty = if operator.opposite().is_some() { Ty::Boolean } else { Ty::Integer };
                Self::new(Kind::Binary(operator, Box::new(self), Box::new(right)), ty)
            }
        }
    }

    pub fn equals(self, other: Expr) -> Self {
        self.apply(Operator::Equal, other)
    }

    pub fn is_default(self) -> Self {
        let default = Self::default_of(&self.ty);
        self.equals(default)
    }

    pub fn all(parts: impl IntoIterator<Item = Expr>) -> Self {
        Self::junction(parts, true)
    }

    pub fn any(parts: impl IntoIterator<Item = Expr>) -> Self {
        Self::junction(parts, false)
    }

    fn junction(parts: impl IntoIterator<Item = Expr>, is_all: bool) -> Self {
        let mut kept: Vec<Expr> = Vec::new();
        for part in parts {
            match part.kind {
                Kind::Boolean(value) if value == is_all => {}
                Kind::Boolean(_) if !kept.iter().any(Expr::can_fault) => return part,
                Kind::All(inner) if is_all => kept.extend(inner),
                Kind::Any(inner) if !is_all => kept.extend(inner),
                _ => kept.push(part),
            }
        }
        match kept.len() {
            0 => Self::boolean(is_all),
            1 => kept.remove(0),
            _ => Self::new(if is_all { Kind::All(kept) } else { Kind::Any(kept) }, Ty::Boolean),
        }
    }

    pub fn operands(&self) -> Vec<&Expr> {
        operands!(&self.kind, iter)
    }

    pub fn operands_mut(&mut self) -> Vec<&mut Expr> {
        operands!(&mut self.kind, iter_mut)
    }

    /// Visits this expression and all inside it.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        visit(self);
        self.operands().into_iter().for_each(|operand| operand.walk(visit));
    }

    pub fn contains(&self, test: impl Fn(&Kind) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |expr| found |= test(&expr.kind));
        found
    }

    /// Whether it matters that it is evaluated, even if its value does not.
    pub fn can_fault(&self) -> bool {
        self.contains(|kind| match kind {
            Kind::Binary(operator, ..) => operator.can_fault(),
            _ => matches!(kind, Kind::Index(..) | Kind::Call(_) | Kind::Unsupported(_)),
        })
    }

    /// The whole that this is a member or an element of, or else itself.
    pub fn root(&self) -> &Expr {
        match &self.kind {
            Kind::Member(whole, _) | Kind::Index(whole, _) => whole.root(),
            _ => self,
        }
    }

    /// Whether it names something that is stored.
    pub fn is_place(&self) -> bool {
        matches!(self.root().kind, Kind::Constant(_) | Kind::Field(..) | Kind::Local(_))
    }
}
