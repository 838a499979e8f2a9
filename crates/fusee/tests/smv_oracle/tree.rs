//! The syntax of the random models, and the value of an expression. Every value is a small integer.

pub const WORD_BITS: i32 = 2;

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Boolean,
    Range(i32, i32),
    /// The symbols with these numbers, both included.
    Symbols(i32, i32),
    Word {
        signed: bool,
    },
}

impl Type {
    pub fn values(self) -> std::ops::RangeInclusive<i32> {
        match self {
            Type::Boolean => 0..=1,
            Type::Range(low, high) | Type::Symbols(low, high) => low..=high,
            Type::Word { signed: false } => 0..=(1 << WORD_BITS) - 1,
            Type::Word { signed: true } => -(1 << (WORD_BITS - 1))..=(1 << (WORD_BITS - 1)) - 1,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    State,
    Frozen,
    Input,
}

pub struct Variable {
    pub role: Role,
    pub of: Type,
    pub always: Option<Choice>,
    pub initial: Option<Choice>,
    /// Each with its process; 0 is `main`.
    pub next: Vec<(usize, Choice)>,
}

#[derive(Clone)]
pub enum Expr {
    Constant(Type, i32),
    Now(usize),
    Next(usize),
    Define(usize),
    Running(usize),
    Not(Box<Expr>),
    /// The type is that of the result.
    Binary(Type, &'static str, Box<[Expr; 2]>),
    /// A condition and two branches.
    If(Box<[Expr; 3]>),
    In(Box<Expr>, Vec<Expr>),
}

/// The right side of an assignment.
pub enum Choice {
    Among(Vec<Expr>),
    Case(Vec<(Expr, Choice)>),
}

/// Operators are kept as they are spelled.
#[derive(Clone)]
pub enum Formula {
    Atom(Expr),
    Unary(&'static str, Option<(u32, u32)>, Box<Formula>),
    Binary(&'static str, Option<(u32, u32)>, Box<[Formula; 2]>),
}

pub enum Property {
    Ctl(Formula),
    Compute { longest: bool, from: Formula, to: Formula },
    Ltl(Formula),
    Invariant(Expr),
}

#[derive(Default)]
pub struct Model {
    pub variables: Vec<Variable>,
    /// Conditions on the state.
    pub defines: Vec<Expr>,
    /// Besides `main`.
    pub processes: usize,
    pub init: Vec<Expr>,
    pub invar: Vec<Expr>,
    pub trans: Vec<Expr>,
    pub justice: Vec<Expr>,
    pub compassion: Vec<[Expr; 2]>,
    /// In the order in which they are numbered.
    pub properties: Vec<Property>,
}

/// A state with the inputs of a step, and the state after it.
#[derive(Clone, Copy)]
pub struct Moment<'a> {
    pub model: &'a Model,
    pub now: &'a [i32],
    pub next: &'a [i32],
    pub running: usize,
}

impl Moment<'_> {
    pub fn holds(self, condition: &Expr) -> bool {
        self.value(condition) == 1
    }

    pub fn allows(self, choice: &Choice, value: i32) -> bool {
        match choice {
            Choice::Among(options) => options.iter().any(|option| self.value(option) == value),
            Choice::Case(arms) => self.allows(&arms.iter().find(|(guard, _)| self.holds(guard)).unwrap().1, value),
        }
    }

    fn value(self, expr: &Expr) -> i32 {
        match expr {
            Expr::Constant(_, value) => *value,
            Expr::Now(variable) => self.now[*variable],
            Expr::Next(variable) => self.next[*variable],
            Expr::Define(define) => self.value(&self.model.defines[*define]),
            Expr::Running(process) => (self.running == *process).into(),
            Expr::Not(operand) => 1 - self.value(operand),
            Expr::If(parts) => self.value(&parts[if self.holds(&parts[0]) { 1 } else { 2 }]),
            Expr::In(element, set) => set.iter().any(|member| self.value(member) == self.value(element)).into(),
            Expr::Binary(of, operator, two) => {
                let (exact, range) = (apply(operator, self.value(&two[0]), self.value(&two[1])), of.values());
                match of {
                    Type::Word { .. } => (exact - range.start()).rem_euclid(1 << WORD_BITS) + range.start(),
                    _ => exact,
                }
            }
        }
    }
}

pub fn apply(operator: &str, left: i32, right: i32) -> i32 {
    match operator {
        "+" => left + right,
        "-" => left - right,
        "*" => left * right,
        "/" => left / right,
        "mod" => left % right,
        "&" => left & right,
        "|" => left | right,
        "xor" => left ^ right,
        "=" | "<->" => (left == right).into(),
        "!=" => (left != right).into(),
        "<" => (left < right).into(),
        "<=" | "->" => (left <= right).into(),
        ">" => (left > right).into(),
        ">=" => (left >= right).into(),
        _ => unreachable!("{operator}"),
    }
}

impl Expr {
    /// Whether it speaks of a step and not just of a state.
    pub fn is_on_steps(&self, model: &Model) -> bool {
        let any = |parts: &[Expr]| parts.iter().any(|part| part.is_on_steps(model));
        match self {
            Expr::Constant(..) | Expr::Define(_) => false,
            Expr::Now(variable) => model.variables[*variable].role == Role::Input,
            Expr::Next(_) | Expr::Running(_) => true,
            Expr::Not(operand) => operand.is_on_steps(model),
            Expr::Binary(_, _, two) => any(&two[..]),
            Expr::If(three) => any(&three[..]),
            Expr::In(element, set) => element.is_on_steps(model) || any(set),
        }
    }
}
