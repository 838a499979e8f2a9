//! Formulas with the parentheses that NuSMV gives them, for scripts that read its output.

use crate::limits::with_stack;
use crate::text::Texts;
use crate::tree::{Bounds, Expression, Form, Function, Modality, Names, Operator, Temporal, Tense, Tree};

/// An operand that binds no tighter than its place asks for gets parentheses.
type Level = u8;
const TEMPORAL: Level = 8;
const NEGATION: Level = 17;
const LONGEST_REPEATED: usize = 200;
/// Operators up to this level have their parentheses in any place.
const CONNECTIVE: Level = 6;

pub struct Reprinter<'a> {
    pub texts: &'a Texts,
    pub names: &'a Names,
}

fn spelled(operator: Operator) -> (&'static str, Level) {
    match operator {
        Operator::Implies => ("->", 4),
        Operator::Iff => ("<->", 4),
        Operator::Xor => ("xor", 4),
        Operator::Or => ("|", 5),
        Operator::And | Operator::AndTogether => ("&", CONNECTIVE),
        Operator::Equal => ("=", 9),
        Operator::Unequal => ("!=", 9),
        Operator::Less => ("<", 9),
        Operator::AtMost => ("<=", 9),
        Operator::Greater => (">", 9),
        Operator::AtLeast => (">=", 9),
        Operator::In => ("in", 10),
        Operator::Union => ("union", 11),
        Operator::ShiftLeft => ("<<", 12),
        Operator::ShiftRight => (">>", 12),
        Operator::Add => ("+", 13),
        Operator::Subtract => ("-", 13),
        Operator::Modulo => ("mod", 14),
        Operator::Multiply => ("*", 15),
        Operator::Divide => ("/", 15),
        Operator::Concatenate => ("::", 16),
    }
}

fn enclosed(text: String, level: Level, place: Level) -> String {
    if level <= place { format!("({text})") } else { text }
}

impl Reprinter<'_> {
    pub fn print(&self, expression: &Expression, place: Level) -> String {
        with_stack(|| match &expression.form {
            Form::Name(name) => self.names.text(*name).into(),
            Form::Integer(number) => number.to_string(),
            Form::Index(array, index) => format!("{}[{}]", self.print(array, NEGATION), self.print(index, 0)),
            Form::Not(operand) => enclosed(format!("!{}", self.print(operand, NEGATION)), NEGATION, place),
            Form::Next(operand) => format!("next({})", self.print(operand, 0)),
            Form::Chain(first, rest) => self.chain(first, rest, place),
            Form::Temporal(temporal) => match self.texts.excerpt(expression.span).split(['(', ' ']).next() {
                Some(word @ ("always" | "eventually!")) if temporal.operands.len() == 1 => {
                    format!("{word} ({})", self.print(&temporal.operands[0], 0))
                }
                Some(word) if temporal.operands.len() == 1 && word.starts_with(char::is_lowercase) => {
                    self.texts.quote(expression.span)
                }
                _ => self.temporal(temporal, place),
            },
            Form::Word { bits, signed } if bits.len() < 128 => {
                let value = bits.iter().rfold(0, |value, bit| value << 1 | i128::from(bit.as_constant() == Some(true)));
                match (signed, value >> (bits.len() - 1)) {
                    (true, 1) => format!("-0sd{}_{}", bits.len(), (1 << bits.len()) - value),
                    _ => format!("0{}d{}_{value}", if *signed { 's' } else { 'u' }, bits.len()),
                }
            }
            Form::Set(members) => {
                let members: Vec<_> = members.iter().map(|member| self.print(member, 11)).collect();
                let opening = "(".repeat(members.len().saturating_sub(2));
                let later = members.iter().skip(1).map(|member| format!(" union {member}")).collect::<Vec<_>>();
                let text = format!("{opening}{}{}", members[0], later.join(")"));
                if members.len() > 1 { enclosed(text, 11, place) } else { text }
            }
            Form::Range(low, high) => enclosed(format!("{} .. {}", self.print(low, 3), self.print(high, 3)), 3, place),
            Form::Case(branches) => self.case(branches),
            Form::Call(Function::Negate, operand) => {
                enclosed(format!("-{}", self.print(&operand[0], NEGATION)), NEGATION, place)
            }
            Form::Call(Function::Select, parts) => {
                format!(
                    "{}[{} : {}]",
                    self.print(&parts[0], NEGATION),
                    self.print(&parts[1], 0),
                    self.print(&parts[2], 0)
                )
            }
            Form::Call(function @ (Function::Abs | Function::Min | Function::Max), parts) => {
                let (one, other) = (self.print(&parts[0], 0), self.print(&parts[parts.len() - 1], 0));
                match function {
                    // Each is repeated, so nesting them would take exponential room.
                    _ if one.len() + other.len() > LONGEST_REPEATED => self.texts.quote(expression.span),
                    Function::Abs => format!(
                        " ({one} >= 0 ? {one} : -{}) ",
                        if one.starts_with('-') { format!("({one})") } else { one.clone() }
                    ),
                    Function::Min => format!(" ({one} < {other} ? {one} : {other}) "),
                    _ => format!(" ({one} < {other} ? {other} : {one}) "),
                }
            }
            Form::Call(function, arguments) if *function != Function::ConstantArray => {
                let (written, arguments) =
                    (self.texts.excerpt(expression.span), arguments.iter().map(|one| self.print(one, 0)));
                let name = written.split(['(', ' ']).next().unwrap_or_default();
                format!("{name}({})", arguments.collect::<Vec<_>>().join(", "))
            }
            _ => self.texts.quote(expression.span),
        })
    }

    fn chain(&self, first: &Tree, rest: &[(Operator, Tree)], place: Level) -> String {
        let levels: Vec<Level> = rest.iter().map(|(operator, _)| spelled(*operator).1).collect();
        let mut text = self.print(first, levels[0]);
        if rest[0].0 == Operator::Implies {
            let nested = |(at, (_, operand)): (usize, &(_, Tree))| {
                format!(" -> {}{}", if at + 1 < rest.len() { "(" } else { "" }, self.print(operand, levels[0]))
            };
            let later: String = rest.iter().enumerate().map(nested).collect();
            return format!("({text}{later}{}", ")".repeat(rest.len()));
        }
        let (mut opened, mut previous) = (0, first);
        for (at, (operator, operand)) in rest.iter().enumerate() {
            let between = fusee_core::Span { start: previous.span.end, end: operand.span.start, ..operand.span };
            let is_xnor = *operator == Operator::Iff && self.texts.quote(between).contains("xnor");
            text += &format!(
                " {} {}",
                if is_xnor { "xnor" } else { spelled(*operator).0 },
                self.print(operand, levels[at])
            );
            if levels[at] <= levels.get(at + 1).copied().unwrap_or(place).max(CONNECTIVE) {
                text.push(')');
                opened += 1;
            }
            previous = operand;
        }
        "(".repeat(opened) + &text
    }

    fn case(&self, branches: &[[Tree; 2]]) -> String {
        let branch = |[condition, result]: &[Tree; 2], form: fn(String, String) -> String| {
            form(self.print(condition, 0), self.print(result, 0))
        };
        match branches.split_last() {
            // The last condition of `?:` is not written.
            Some(([otherwise, last], others)) if otherwise.span == last.span => {
                let opening: String =
                    others.iter().map(|one| branch(one, |is, then| format!(" ({is} ? {then} : "))).collect();
                opening + &self.print(last, 0) + &") ".repeat(others.len())
            }
            _ => {
                let all: String =
                    branches.iter().map(|one| branch(one, |is, then| format!("{is} : {then}; "))).collect();
                format!("case {all}esac")
            }
        }
    }

    fn temporal(&self, Temporal { tense, modality, bounds, operands }: &Temporal, place: Level) -> String {
        let [first, last] = [0, operands.len() - 1].map(|at| move || self.print(&operands[at], TEMPORAL));
        let (is_linear, is_future) = (matches!(tense, Tense::Future | Tense::Past), *tense != Tense::Past);
        let path = if *tense == Tense::SomePath { "E" } else { "A" };
        let window = match bounds {
            Bounds::Steps(low, Some(high)) if is_linear => format!("[{},{}] ", self.print(low, 0), self.print(high, 0)),
            Bounds::Steps(low, Some(high)) => format!("{}..{} ", self.print(low, 0), self.print(high, 0)),
            Bounds::Steps(low, None) => format!("[{},+oo) ", self.print(low, 0)),
            _ => String::new(),
        };
        let letters = match (modality, bounds) {
            (Modality::Sometime, Bounds::OneStep) => ["Y", "X"],
            (Modality::Always, Bounds::OneStep) => ["Z", "X"],
            (Modality::Sometime, _) => ["O", "F"],
            (Modality::Always, _) => ["H", "G"],
            (Modality::Until, _) => ["S", "U"],
            (Modality::Release, _) => ["T", "V"],
        };
        let (letter, bounded) = (letters[usize::from(is_future)], if window.is_empty() { "" } else { "B" });
        match (operands.len(), is_linear) {
            (1, true) if window.is_empty() => enclosed(format!(" {letter} {}", first()), TEMPORAL, place),
            (1, true) => format!(" {letter} {window}{}", first()),
            (1, false) => enclosed(format!("{path}{bounded}{letter} {window}{}", first()), TEMPORAL, place),
            (_, true) if *modality == Modality::Release && window.is_empty() => {
                let [one, other] = [0, 1].map(|at| self.print(&operands[at], NEGATION));
                format!("!(!{one} {} !{other})", if is_future { "U" } else { "S" })
            }
            (_, true) => format!("({} {letter} {window}{})", first(), last()),
            (_, false) => format!("{path} [ {} {bounded}U {window}{} ] ", first(), last()),
        }
    }
}
