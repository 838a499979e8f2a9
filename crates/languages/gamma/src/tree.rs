//! Files as they were written, before any name is looked up.

use fusee_core::Span;
use fusee_machine::model::{
    Binary, Composition, ControlFunction, Direction, Name, NodeKind, Refusal, Schedule, TimeUnit, Unary,
};

#[derive(Default)]
pub struct Package {
    pub name: Name,
    pub imports: Vec<Name>,
    pub declarations: Vec<Declaration>,
}

pub struct Declaration {
    pub name: Name,
    pub kind: DeclarationKind,
}

pub enum DeclarationKind {
    Type(Type),
    Constant(Type, Option<Expression>),
    Function(Function),
    Interface(Interface),
    Component(Box<Component>),
}

pub enum Type {
    Named(Name),
    Range,
    Enum(Vec<Name>),
    Record(Vec<Slot>),
    Array(Box<Type>, Expression),
}

pub struct Slot {
    pub name: Name,
    pub ty: Type,
}

pub struct Variable {
    pub slot: Slot,
    pub initial: Option<Expression>,
    pub is_constant: bool,
    pub is_resettable: bool,
    pub is_transient: bool,
}

pub struct Function {
    pub is_lambda: bool,
    pub parameters: Vec<Slot>,
    pub result: Type,
    pub body: Vec<Action>,
}

#[derive(Clone)]
pub struct Expression {
    pub kind: ExpressionKind,
    pub span: Span,
}

#[derive(Clone)]
pub enum ExpressionKind {
    Boolean(bool),
    Integer(i64),
    Real(f64),
    Name(Name),
    Else,
    /// `::LITERAL`
    Literal(Name),
    /// `Type::LITERAL`, `port.event::parameter` or `port.event::`
    Scoped(Box<Expression>, Option<Name>),
    Record(Option<Name>, Vec<(Name, Expression)>),
    Array(Vec<Expression>),
    Range(Box<[RangeEnd; 2]>),
    InState(Vec<Name>),
    Elapsed(Name),
    Time(Box<Duration>),
    Field(Box<Expression>, Name),
    Index(Box<Expression>, Box<Expression>),
    Call(Name, Vec<Expression>),
    Unary(Unary, Box<Expression>),
    Binary(Binary, Box<Expression>, Box<Expression>),
    Conditional(Box<[Expression; 3]>),
    Raised(Raise),
    /// `state a -> b.region.State`: the instances, and the names after them.
    StateOf(Vec<Name>, Vec<Name>),
    VariableOf(Vec<Name>, Name),
    /// A path of names in a property.
    Observed(Observed, Vec<Name>),
    Temporal(Temporal, Vec<Expression>),
}

/// What the keyword before a path says that it leads to.
#[derive(Clone, Copy, PartialEq)]
pub enum Observed {
    Anything,
    State,
    Variable,
    Event,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Temporal {
    ForAll,
    Exists,
    Always,
    Eventually,
    Next,
    Until,
    WeakUntil,
    Release,
    StrongRelease,
    Before,
    LeadsTo,
}

#[derive(Clone)]
pub struct RangeEnd {
    pub value: Expression,
    pub is_included: bool,
}

#[derive(Clone)]
pub struct Duration {
    pub amount: Expression,
    pub unit: TimeUnit,
}

/// `owner.member`: an event of a port, or a port of an instance.
#[derive(Clone)]
pub struct Dotted {
    pub owner: Name,
    pub member: Name,
}

#[derive(Clone)]
pub struct Raise {
    pub event: Dotted,
    pub arguments: Vec<Expression>,
}

pub struct Action {
    pub kind: ActionKind,
    pub span: Span,
}

pub enum ActionKind {
    Declare(Variable),
    Assign(Expression, Expression),
    Raise(Raise),
    Set(Name, Duration),
    Evaluate(Expression),
    Block(Vec<Action>),
    If(Vec<Branch>),
    Switch(Expression, Vec<Branch>),
    Choice(Vec<Branch>),
    For(Slot, Expression, Vec<Action>),
    Havoc(Expression, Option<Expression>),
    Return(Option<Expression>),
    Assert(Expression),
}

/// The guard of an `else` or a `default` is [`ExpressionKind::Else`].
pub struct Branch {
    pub guard: Expression,
    pub body: Vec<Action>,
}

#[derive(Default)]
pub struct Interface {
    pub parents: Vec<Name>,
    pub events: Vec<Event>,
    pub invariants: Vec<Expression>,
}

pub struct Event {
    pub name: Name,
    pub direction: Direction,
    pub is_persistent: bool,
    pub parameters: Vec<Slot>,
    pub priority: Option<Expression>,
}

pub struct Component {
    pub parameters: Vec<Slot>,
    pub ports: Vec<Port>,
    pub body: Body,
    pub refusals: Vec<Refusal>,
}

pub enum Body {
    Statechart(Statechart),
    Composite(Composite),
    Adapter(Adapter),
}

pub struct Port {
    pub name: Name,
    pub is_provided: bool,
    pub interface: Name,
    pub invariants: Vec<Expression>,
}

#[derive(Default)]
pub struct Statechart {
    pub schedule: Schedule,
    pub is_asynchronous: bool,
    pub capacity: Option<Expression>,
    pub variables: Vec<Variable>,
    pub timeouts: Vec<Name>,
    pub invariants: Vec<Expression>,
    pub regions: Vec<Region>,
    pub transitions: Vec<Transition>,
    pub functions: Vec<(Name, Function)>,
    /// Only in the translation of a chart whose steps are procedures.
    pub drawing: Option<fusee_yakindu::translate::Drawing>,
}

pub struct Region {
    pub name: Name,
    pub nodes: Vec<Node>,
}

pub struct Node {
    pub name: Name,
    /// A state is still empty here.
    pub kind: NodeKind,
    pub invariants: Vec<Expression>,
    pub entry: Vec<Action>,
    pub exit: Vec<Action>,
    pub regions: Vec<Region>,
}

pub struct Transition {
    pub id: Option<Name>,
    pub span: Span,
    pub priority: Option<Expression>,
    pub source: Vec<Name>,
    pub target: Vec<Name>,
    pub trigger: Option<Trigger>,
    pub guard: Option<Expression>,
    pub effects: Vec<Action>,
}

pub enum Trigger {
    Event(Dotted),
    Port(Name),
    Any,
    Cycle,
    Timeout(Name),
    Clock(Name),
    Not(Box<Trigger>),
    Binary(Binary, Box<Trigger>, Box<Trigger>),
}

pub struct Instance {
    pub name: Name,
    pub component: Name,
    pub arguments: Vec<Expression>,
}

pub struct Composite {
    pub composition: Composition,
    pub instances: Vec<Instance>,
    pub bindings: Vec<(Name, Dotted)>,
    pub channels: Vec<(Dotted, Vec<Dotted>)>,
    pub initial_execution: Vec<Name>,
    pub execution: Vec<Name>,
}

pub struct Adapter {
    pub wrapped: Instance,
    pub clocks: Vec<(Name, Duration)>,
    pub controls: Vec<(Trigger, ControlFunction, Span)>,
    pub queues: Vec<Queue>,
}

pub struct Queue {
    pub name: Name,
    pub priority: Option<Expression>,
    pub capacity: Option<Expression>,
    pub discards_oldest: bool,
    pub messages: Vec<Message>,
}

pub struct Message {
    pub source: Trigger,
    pub target: Option<Trigger>,
    pub span: Span,
}

#[derive(Default)]
pub struct Trace {
    pub import: Option<Name>,
    pub name: Name,
    pub component: Name,
    pub arguments: Vec<Expression>,
    pub variables: Vec<Variable>,
    pub steps: Vec<Step>,
    pub cycle: Vec<Step>,
    pub is_negative: bool,
    pub allowed_waiting: Option<[Expression; 2]>,
    pub time_unit: TimeUnit,
}

#[derive(Default)]
pub struct Step {
    pub acts: Vec<(Act, Span)>,
    pub assertions: Vec<Expression>,
    pub span: Span,
}

pub enum Act {
    Reset,
    Raise(Raise),
    Elapse(Expression),
    Schedule(Vec<Name>),
    Assign(Name, Expression),
}

impl Dotted {
    pub fn span(&self) -> Span {
        self.owner.span.to(self.member.span)
    }
}

impl std::fmt::Display for Dotted {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}.{}", self.owner.text, self.member.text)
    }
}
