//! The texts of statecharts and tests as they were written, before any name is looked up.

use fusee_core::Span;

#[derive(Clone, Debug, Default)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

/// Names with dots between them. There is at least one.
#[derive(Clone, Debug)]
pub struct Path(pub Vec<Name>);

#[derive(Debug, Default)]
pub struct Definitions {
    pub namespace: Option<Path>,
    pub annotations: Vec<Annotation>,
    pub scopes: Vec<Scope>,
    pub imports: Vec<Span>,
    pub reactions: Vec<Reaction>,
}

#[derive(Debug)]
pub struct Annotation {
    pub name: Name,
    pub arguments: Vec<Expression>,
}

#[derive(Debug)]
pub struct Scope {
    /// Its text is empty for the unnamed interface and the internal scope.
    pub name: Name,
    pub members: Vec<Member>,
}

#[derive(Debug)]
pub struct Member {
    pub name: Name,
    pub ty: Option<Path>,
    pub kind: MemberKind,
}

#[derive(Debug)]
pub enum MemberKind {
    Variable { is_constant: bool, initial: Option<Expression> },
    Event(Direction),
    Operation(Vec<Parameter>),
    Alias,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    In,
    Out,
    Internal,
}

#[derive(Debug)]
pub struct Parameter {
    pub name: Name,
    pub ty: Path,
    pub is_variadic: bool,
}

/// The label of a transition, or a local reaction.
#[derive(Debug, Default)]
pub struct Reaction {
    pub triggers: Vec<Trigger>,
    pub guard: Option<Expression>,
    /// `else` or `default`
    pub is_default: bool,
    pub effects: Vec<Expression>,
    pub entry_point: Option<Name>,
    pub exit_points: Vec<Name>,
    pub span: Span,
}

#[derive(Debug)]
pub enum Trigger {
    Event(Path),
    Time(Timer),
    Entry,
    Exit,
    Always,
}

#[derive(Debug)]
pub struct Timer {
    pub is_periodic: bool,
    pub duration: Duration,
}

#[derive(Debug)]
pub struct Duration {
    pub amount: Expression,
    pub unit: &'static str,
}

#[derive(Debug)]
pub struct Expression {
    pub kind: ExpressionKind,
    pub span: Span,
}

/// Operators are spelled as in the text. That of an assignment has no `=`, so a plain one has an empty operator.
#[derive(Debug)]
pub enum ExpressionKind {
    Boolean(bool),
    Integer(i64),
    /// Nothing stands for `null`.
    Text(Option<String>),
    /// With the arguments, if it has parentheses.
    Reference(Path, Option<Vec<Expression>>),
    ValueOf(Path),
    Active(Path),
    Raise(Path, Option<Box<Expression>>),
    Unary(&'static str, Box<Expression>),
    Binary(&'static str, Box<[Expression; 2]>),
    Assign(&'static str, Path, Box<Expression>),
    Postfix(&'static str, Path),
    Conditional(Box<[Expression; 3]>),
    Cast(Box<Expression>, Path),
    /// The name of the feature, in the plural.
    Unsupported(&'static str),
}

#[derive(Debug)]
pub struct TestClass {
    pub name: Name,
    pub statechart: Path,
    pub variables: Vec<Member>,
    pub operations: Vec<TestOperation>,
}

#[derive(Debug)]
pub struct TestOperation {
    pub name: Name,
    pub is_test: bool,
    pub is_ignored: bool,
    pub parameters: Vec<Parameter>,
    pub result: Option<Path>,
    pub body: Vec<Statement>,
}

#[derive(Debug)]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum StatementKind {
    Enter,
    Exit,
    Cycles(Expression),
    Wait(Duration),
    Declare(Member),
    Evaluate(Expression),
    /// With the message for when it fails.
    Assert(Claim, Option<String>),
    Mock(Call, Expression),
    If(Expression, Vec<Statement>, Vec<Statement>),
    While(Expression, Vec<Statement>),
    Return(Option<Expression>),
}

#[derive(Debug)]
pub enum Claim {
    Holds(Expression),
    Called { call: Call, times: Option<Expression>, is_negated: bool },
}

/// The calls of an operation with these arguments, or with any if there are none.
#[derive(Debug)]
pub struct Call {
    pub operation: Path,
    pub arguments: Vec<Expression>,
}

impl Path {
    pub fn span(&self) -> Span {
        self.0[0].span.to(self.0[self.0.len() - 1].span)
    }
}

impl std::fmt::Display for Path {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.0.iter().map(|name| name.text.as_str()).collect::<Vec<_>>().join("."))
    }
}

impl Reaction {
    /// A transition without one is taken only from a pseudostate, into a join, or for an exit point.
    pub fn has_condition(&self) -> bool {
        !self.triggers.is_empty() || self.guard.is_some() || self.is_default
    }

    /// Whether a local reaction is tried in each cycle, and not only on entry or exit.
    pub fn is_regular(&self) -> bool {
        self.triggers.is_empty() || self.triggers.iter().any(|one| !matches!(one, Trigger::Entry | Trigger::Exit))
    }

    pub fn timers(&self) -> impl Iterator<Item = &Timer> {
        self.triggers.iter().filter_map(|trigger| if let Trigger::Time(timer) = trigger { Some(timer) } else { None })
    }
}

impl Expression {
    /// Itself, and all that is inside it.
    pub fn parts(&self) -> Vec<&Expression> {
        use ExpressionKind::*;
        let (mut parts, mut next) = (vec![self], 0);
        while let Some(&part) = parts.get(next) {
            match &part.kind {
                Reference(_, Some(arguments)) => parts.extend(arguments),
                Raise(_, Some(one)) | Unary(_, one) | Assign(_, _, one) | Cast(one, _) => parts.push(one),
                Binary(_, operands) => parts.extend(&operands[..]),
                Conditional(operands) => parts.extend(&operands[..]),
                _ => {}
            }
            next += 1;
        }
        parts
    }
}
