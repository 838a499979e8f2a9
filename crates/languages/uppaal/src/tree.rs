//! Syntax trees. What could not be parsed is left out.

use fusee_core::Span;
use fusee_program::{FoldKind, Operator};
use fusee_syntax::Wording;
use fusee_timed::{Obstacle, Urgency, Wanted};

#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Term {
    pub kind: TermKind,
    /// Includes its parentheses.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum TermKind {
    Int(i32),
    Real(f64),
    Text,
    Deadlock,
    Name(Name),
    Index(Box<[Term; 2]>),
    Member(Box<Term>, Name),
    Call(Box<Term>, Vec<Term>),
    /// `x'`
    Rate(Box<Term>),
    Not(Box<Term>),
    /// A sign, which works like the operator with zero on its left.
    Signed(Operator, Box<Term>),
    Binary(Operator, Box<[Term; 2]>),
    Junction(Junction, Vec<Term>),
    Imply(Box<[Term; 2]>),
    Xor(Box<[Term; 2]>),
    Conditional(Box<[Term; 3]>),
    Assign(Box<Assignment>),
    /// Separated by commas.
    Sequence(Vec<Term>),
    Quantified(FoldKind, Box<Binder>, Box<Term>),
    Spawn(Name, Vec<Term>),
    /// An operator of the statistical temporal logic, with its window. `<>` and `[]` lack a first operand.
    Temporal(Modality, Option<[u64; 2]>, Vec<Term>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Modality {
    Next,
    Until,
    Release,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Junction {
    All,
    Any,
}

/// Also stands for `++` and `--`.
#[derive(Clone, Debug)]
pub struct Assignment {
    pub target: Term,
    pub operator: Option<Operator>,
    pub value: Term,
    pub yields_old: bool,
}

/// An expression that may have to be quoted.
#[derive(Clone, Debug)]
pub struct Phrase {
    pub term: Term,
    pub wording: Wording,
}

/// `name : type`
#[derive(Clone, Debug)]
pub struct Binder {
    pub name: Name,
    pub domain: TypeTerm,
}

#[derive(Clone, Debug)]
pub struct TypeTerm {
    pub prefixes: Prefixes,
    pub base: Base,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Prefixes {
    pub constant: bool,
    pub meta: bool,
    pub urgent: bool,
    pub broadcast: bool,
    pub hybrid: bool,
}

#[derive(Clone, Debug)]
pub enum Base {
    Int,
    Range(Box<[Term; 2]>),
    Bool,
    Clock,
    Channel,
    Void,
    Scalar(Box<Term>),
    Record(Vec<Variables>),
    Named(Name),
}

#[derive(Clone, Debug)]
pub enum Dimension {
    /// A number, or the name of a type.
    Size(Term),
    Indices(TypeTerm),
}

/// Names that share the front part of their type.
#[derive(Clone, Debug)]
pub struct Variables {
    pub front: TypeTerm,
    pub declarators: Vec<Declarator>,
}

#[derive(Clone, Debug)]
pub struct Declarator {
    pub name: Name,
    pub dimensions: Vec<Dimension>,
    pub initialiser: Option<Initialiser>,
}

#[derive(Clone, Debug)]
pub enum Initialiser {
    Term(Term),
    /// Each item may name its field.
    Braces(Vec<(Option<Name>, Initialiser)>, Span),
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub front: TypeTerm,
    pub by_reference: bool,
    pub name: Name,
    pub dimensions: Vec<Dimension>,
}

#[derive(Debug)]
pub struct Header {
    pub result: TypeTerm,
    pub name: Name,
    pub parameters: Vec<Parameter>,
}

#[derive(Debug)]
pub enum Statement {
    Declaration(Declaration),
    Term(Term),
    Block(Vec<Statement>),
    If(Term, Box<[Statement; 2]>),
    Loop { condition: Term, body: Box<Statement>, tests_first: bool, span: Span },
    Each(Binder, Box<Statement>),
    Return(Option<Term>, Span),
    Assert(Term),
}

/// What may be declared both globally and in a template.
#[derive(Debug)]
pub enum Declaration {
    Variables(Variables),
    Types(Variables),
    Function(Header, Vec<Statement>),
}

/// What may only be declared globally.
#[derive(Debug)]
pub enum Item {
    Declaration(Declaration),
    /// Functions of a native library.
    Import(Vec<Header>),
    Template(Automaton),
    Instantiation(Instantiation),
    /// Announces a template whose processes are spawned.
    Dynamic(Name, Vec<Parameter>),
    /// A live sequence chart.
    Chart(Name),
    /// `None` stands for `default`.
    ChannelPriorities(Vec<Ranked<Option<Term>>>, Span),
    BeforeUpdate(Term),
    AfterUpdate(Term),
    Unsupported(Obstacle),
}

/// An entry of a list in which `<` starts a higher priority.
#[derive(Debug)]
pub struct Ranked<T> {
    pub entry: T,
    pub priority: i32,
}

#[derive(Debug)]
pub struct Instantiation {
    pub name: Name,
    pub parameters: Vec<Parameter>,
    pub template: Name,
    pub arguments: Vec<Term>,
}

/// Its parts refer to locations and branchpoints by key: the id in XML, and the name elsewhere.
#[derive(Debug)]
pub struct Automaton {
    pub name: Name,
    pub parameters: Vec<Parameter>,
    pub declarations: Vec<Declaration>,
    pub locations: Vec<Location>,
    pub branchpoints: Vec<Name>,
    pub urgencies: Vec<(Name, Urgency)>,
    pub initial: Option<Name>,
    pub edges: Vec<Edge>,
    /// Whether a syntax error has left gaps that would show up as further errors.
    pub damaged: bool,
}

#[derive(Debug)]
pub struct Location {
    pub key: Name,
    pub name: Option<Name>,
    pub invariant: Option<Phrase>,
    pub exit_rate: Option<ExitRate>,
}

/// `rate` or `rate : per`
#[derive(Debug)]
pub struct ExitRate {
    pub rate: Term,
    pub per: Option<Term>,
}

#[derive(Debug)]
pub struct Edge {
    pub source: Name,
    pub target: Name,
    pub labels: Labels,
    pub span: Span,
}

#[derive(Debug, Default)]
pub struct Labels {
    pub selects: Vec<Binder>,
    pub guard: Option<Phrase>,
    pub sync: Option<Sync>,
    pub update: Option<Phrase>,
    pub weight: Option<Term>,
}

#[derive(Debug)]
pub struct Sync {
    pub channel: Term,
    pub wording: Wording,
    /// Nothing if the label has neither `!` nor `?`.
    pub sends: Option<bool>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Query {
    pub kind: QueryKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum QueryKind {
    Possibly(Term),
    Invariantly(Term),
    PotentiallyAlways(Term),
    Eventually(Term),
    LeadsTo(Term, Term),
    Values { extent: Wanted, among: Option<Term>, items: Vec<Phrase> },
    Statistical(Box<Statistical>),
    Unsupported(Obstacle),
}

#[derive(Debug)]
pub enum Statistical {
    Probability(RunPath),
    Hypothesis { path: RunPath, is_at_least: bool, threshold: Term },
    Comparison(Box<[RunPath; 2]>),
    Expectation { bound: RunBound, is_maximum: bool, value: Term },
    Simulation { bound: RunBound, values: Vec<Phrase>, goal: Option<Term>, wanted: Option<u64> },
    Temporal(Term),
}

/// `[<=T]`, `[c<=T]` or `[#<=N]`, perhaps with a number of runs.
#[derive(Debug)]
pub struct RunBound {
    pub gauge: Option<Term>,
    pub counts_transitions: bool,
    pub most: Term,
    pub runs: Option<Term>,
}

/// `<> goal`, `[] goal` or `meanwhile U goal`
#[derive(Debug)]
pub struct RunPath {
    pub bound: RunBound,
    pub meanwhile: Option<Term>,
    pub goal: Term,
    pub is_always: bool,
}

impl Automaton {
    pub fn new(name: Name, parameters: Vec<Parameter>) -> Self {
        Self {
            name,
            parameters,
            declarations: Vec::new(),
            locations: Vec::new(),
            branchpoints: Vec::new(),
            urgencies: Vec::new(),
            initial: None,
            edges: Vec::new(),
            damaged: false,
        }
    }
}

impl Initialiser {
    pub fn span(&self) -> Span {
        match self {
            Initialiser::Term(term) => term.span,
            Initialiser::Braces(_, span) => *span,
        }
    }
}
