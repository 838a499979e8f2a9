//! Syntax trees.

use std::sync::Arc;

use foldhash::HashMap;
use fusee_circuit::Lit;
use fusee_core::Span;

use crate::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Name(u32);

#[derive(Default)]
pub struct Names {
    numbers: HashMap<Arc<str>, Name>,
    texts: Vec<Arc<str>>,
}

impl Names {
    pub fn intern(&mut self, text: &str) -> Name {
        self.numbers.get(text).copied().unwrap_or_else(|| {
            let (name, text) = (Name(self.texts.len() as u32), Arc::<str>::from(text));
            self.numbers.insert(text.clone(), name);
            self.texts.push(text);
            name
        })
    }

    pub fn text(&self, name: Name) -> &str {
        &self.texts[name.0 as usize]
    }
}

pub type Tree = Arc<Expression>;

pub struct Expression {
    pub form: Form,
    pub span: Span,
    /// Whether it holds an operator of linear time.
    pub linear: bool,
    /// Whether it holds an operator of CTL.
    pub branching: bool,
}

pub enum Form {
    Boolean(bool),
    Integer(i64),
    Word {
        bits: Box<[Lit]>,
        signed: bool,
    },
    Name(Name),
    SelfInstance,
    Member(Tree, Name),
    Index(Tree, Tree),
    Next(Tree),
    Not(Tree),
    /// Operators of one level. They group to the left, except that a chain of `->` groups to the right.
    Chain(Tree, Box<[(Operator, Tree)]>),
    Call(Function, Box<[Tree]>),
    /// Conditions with their results. `?:` is one of these.
    Case(Box<[[Tree; 2]]>),
    Set(Box<[Tree]>),
    Range(Tree, Tree),
    Array(Box<[Tree]>),
    Temporal(Box<Temporal>),
    Psl(Box<Psl>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Implies,
    Iff,
    Or,
    Xor,
    And,
    /// `&&`, which differs from `&` only between sequences.
    AndTogether,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    In,
    Union,
    ShiftLeft,
    ShiftRight,
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Concatenate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Negate,
    /// `w[high:low]`
    Select,
    Abs,
    Min,
    Max,
    Count,
    ToInteger,
    ToBoolean,
    Word1,
    Cast {
        signed: bool,
    },
    WordConstant {
        signed: bool,
    },
    Extend,
    Resize,
    SizeOf,
    Read,
    Write,
    /// An array with the bounds of the first argument, filled with the second.
    ConstantArray,
}

pub struct Temporal {
    pub tense: Tense,
    pub modality: Modality,
    pub bounds: Bounds,
    /// One or two, as the modality needs.
    pub operands: Vec<Tree>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tense {
    Future,
    Past,
    SomePath,
    EveryPath,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Modality {
    Sometime,
    Always,
    Until,
    Release,
}

#[derive(Clone)]
pub enum Bounds {
    None,
    OneStep,
    /// Without a last step there is no end.
    Steps(Tree, Option<Tree>),
}

/// What only PSL has.
pub enum Psl {
    /// `forall`, or else `forany`.
    Replicate {
        all: bool,
        name: Name,
        values: Vec<Tree>,
        body: Tree,
    },
    /// `until`, or else `before`.
    Bounding {
        until: bool,
        strong: bool,
        inclusive: bool,
        operands: [Tree; 2],
    },
    /// Each part after the first follows the one before it or, if it is marked, overlaps it by a step.
    Sequence(Vec<(bool, Tree)>),
    Repeat(Tree, Bounds),
    /// `{r}!`
    Strong(Tree),
    Suffix {
        premise: Tree,
        overlapping: bool,
        consequence: Tree,
    },
    /// An operator that cannot be checked, by its name.
    Refused(String),
}

impl Expression {
    pub fn new(form: Form, span: Span) -> Tree {
        let (mut linear, mut branching) = match &form {
            Form::Temporal(temporal) => {
                let linear = matches!(temporal.tense, Tense::Future | Tense::Past);
                (linear, !linear)
            }
            Form::Psl(psl) => (!matches!(**psl, Psl::Replicate { .. }), false),
            _ => (false, false),
        };
        form.each_operand(&mut |operand| {
            linear |= operand.linear;
            branching |= operand.branching;
        });
        Arc::new(Self { form, span, linear, branching })
    }

    pub fn is_temporal(&self) -> bool {
        self.linear || self.branching
    }
}

impl Form {
    fn each_operand(&self, visit: &mut impl FnMut(&Tree)) {
        match self {
            Form::Boolean(_) | Form::Integer(_) | Form::Word { .. } | Form::Name(_) | Form::SelfInstance => {}
            Form::Member(one, _) | Form::Next(one) | Form::Not(one) => visit(one),
            Form::Index(one, other) | Form::Range(one, other) => [one, other].into_iter().for_each(visit),
            Form::Chain(first, rest) => operands(first, rest).for_each(visit),
            Form::Call(_, many) | Form::Set(many) | Form::Array(many) => many.iter().for_each(visit),
            Form::Case(branches) => branches.iter().flatten().for_each(visit),
            Form::Temporal(temporal) => temporal.operands.iter().for_each(visit),
            Form::Psl(psl) => {
                if let Psl::Replicate { body, .. } = &**psl {
                    visit(body);
                }
            }
        }
    }
}

/// The operands of a [`Form::Chain`].
pub fn operands<'a>(first: &'a Tree, rest: &'a [(Operator, Tree)]) -> impl Iterator<Item = &'a Tree> {
    std::iter::once(first).chain(rest.iter().map(|(_, operand)| operand))
}

/// One step in a name such as `a.b[3]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    Name(Name),
    Index(i64),
}

/// A name that is being declared.
#[derive(Clone)]
pub struct Path {
    pub owners: Box<[Key]>,
    pub last: Key,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Constant {
    Integer(i64),
    Symbol(Name),
}

pub enum Type {
    Boolean,
    Range(Tree, Tree),
    Enumeration(Vec<Constant>),
    Word {
        width: Tree,
        signed: bool,
    },
    Array(Tree, Tree, Box<Type>),
    /// `array word[N] of T`
    Memory(Tree, Box<Type>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Nature {
    State,
    Frozen,
    Input,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Assigned {
    Always,
    Initially,
    Next,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Constraint {
    Init,
    Invar,
    Trans,
    Justice,
}

pub struct Instantiation {
    pub path: Path,
    pub module: (Name, Span),
    pub arguments: Vec<Tree>,
    pub is_process: bool,
}

#[derive(Clone)]
pub enum Claim {
    Formula(Tree),
    Distance { longest: bool, ends: [Tree; 2] },
}

#[derive(Clone)]
pub struct Specification {
    pub kind: Kind,
    pub name: Option<String>,
    pub claim: Claim,
    /// What follows `IN`.
    pub context: Option<Tree>,
    pub span: Span,
}

pub enum Statement {
    Variable(Path, Nature, Arc<Type>),
    Instance(Box<Instantiation>),
    Define(Path, Tree),
    Symbols(Vec<Name>),
    Isa(Name, Span),
    Assign(Assigned, Tree, Tree),
    Constraint(Constraint, Tree),
    Compassion([Tree; 2]),
    Specification(Box<Specification>),
}

pub struct Module {
    pub name: Name,
    pub span: Span,
    pub parameters: Vec<(Name, Span)>,
    pub statements: Vec<Statement>,
}
