//! Expressions. What UPPAAL cannot say in one is computed by statements before it.

use fusee_machine::procedural::{Expr, Kind, Operator, Ty};

use crate::printer::{Lines, Printer};

/// How tightly a text holds together.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Level {
    Loose,
    Or,
    And,
    Comparison,
    Sum,
    Prefix,
    Atom,
}

type Text = (String, Level);

impl Printer<'_> {
    pub fn value(&mut self, expr: &Expr) -> String {
        self.operand(expr, Level::Loose)
    }

    pub fn operand(&mut self, expr: &Expr, least: Level) -> String {
        let (text, level) = self.text(expr);
        if level < least { format!("({text})") } else { text }
    }

    pub fn assign(&mut self, target: &str, value: &Expr) {
        let value = self.value(value);
        self.emit(format!("{target} = {value};"));
    }

    pub fn typed_temporary(&mut self, words: &str, ty: &Ty) -> String {
        let ty = self.type_name(ty);
        self.temporary(words, &ty)
    }

    fn text(&mut self, expr: &Expr) -> Text {
        let instance = self.frame.instance;
        let atom = match &expr.kind {
            Kind::Boolean(value) => value.to_string(),
            Kind::Integer(i32::MIN) => return ("-2147483647 - 1".into(), Level::Sum),
            Kind::Integer(value) => value.to_string(),
            Kind::Literal(index) => {
                let Ty::Enum(id) = expr.ty else { unreachable!("only enums have literals") };
                self.literal(id, *index)
            }
            Kind::State(state) => {
                let Ty::State(class, _) = expr.ty else { unreachable!("a state has the type of its region") };
                self.state_constant(class, *state)
            }
            Kind::Default => self.default_value(&expr.ty),
            Kind::Constant(id) => self.constant(*id),
            Kind::Field(path, field) => self.field(self.descendant(instance, path), *field),
            Kind::Local(id) => self.frame.locals[id].clone(),
            Kind::Length(queue) => self.queue(*queue).length,
            Kind::Member(record, index) => self.operand(record, Level::Atom) + &self.selector(&record.ty, *index),
            Kind::Index(array, index) => format!("{}[{}]", self.operand(array, Level::Atom), self.value(index)),
            Kind::Parts(parts) => {
                let whole = self.typed_temporary("value", &expr.ty);
                self.fill(&whole, &expr.ty, parts);
                whole
            }
            Kind::Call(call) => self.call_for_value(call, &expr.ty, expr.span),
            Kind::Unsupported(reason) => self.refuse(*reason, expr.span),
            Kind::Not(operand) => return (format!("!{}", self.operand(operand, Level::Prefix)), Level::Prefix),
            Kind::All(parts) => return self.junction(parts, true),
            Kind::Any(parts) => return self.junction(parts, false),
            Kind::Binary(operator, left, right) => return self.binary(*operator, left, right),
            Kind::Conditional(parts) => return self.conditional(parts, &expr.ty),
        };
        (atom, Level::Atom)
    }

    fn fill(&mut self, whole: &str, ty: &Ty, parts: &[Expr]) {
        for (index, part) in parts.iter().enumerate() {
            let place = format!("{whole}{}", self.selector(ty, index));
            match &part.kind {
                Kind::Parts(inner) => self.fill(&place, &part.ty, inner),
                _ => self.assign(&place, part),
            }
        }
    }

    fn junction(&mut self, parts: &[Expr], is_all: bool) -> Text {
        // `&&` within `||` needs no parentheses, but reads better with them.
        let print = |part| self.captured(|this| this.operand(part, Level::Comparison));
        let printed: Vec<(Lines, String)> = parts.iter().map(print).collect();
        if printed.iter().all(|(before, _)| before.is_empty()) {
            let texts: Vec<_> = printed.into_iter().map(|(_, text)| text).collect();
            return if is_all { (texts.join(" && "), Level::And) } else { (texts.join(" || "), Level::Or) };
        }
        let holds = self.temporary("holds", "bool");
        self.emit(format!("{holds} = {is_all};"));
        for (mut lines, text) in printed {
            lines.push(format!("{holds} = {text};"));
            self.emit_block(&format!("if ({}{holds})", if is_all { "" } else { "!" }), lines);
        }
        (holds, Level::Atom)
    }

    fn conditional(&mut self, [condition, then, otherwise]: &[Expr; 3], ty: &Ty) -> Text {
        let condition = self.operand(condition, Level::Or);
        let sides = [then, otherwise].map(|side| self.captured(|this| this.operand(side, Level::Or)));
        if !ty.is_aggregate() && sides.iter().all(|(before, _)| before.is_empty()) {
            return (format!("{condition} ? {} : {}", sides[0].1, sides[1].1), Level::Loose);
        }
        let result = self.typed_temporary("value", ty);
        let [then, otherwise] = sides.map(|(before, text)| [before, vec![format!("{result} = {text};")]].concat());
        self.emit_branches(vec![(condition, then)], otherwise);
        (result, Level::Atom)
    }

    fn binary(&mut self, operator: Operator, left: &Expr, right: &Expr) -> Text {
        let (symbol, level, least) = match operator {
            Operator::Equal => ("==", Level::Comparison, Level::Sum),
            Operator::NotEqual => ("!=", Level::Comparison, Level::Sum),
            Operator::Less => ("<", Level::Comparison, Level::Sum),
            Operator::AtMost => ("<=", Level::Comparison, Level::Sum),
            Operator::Greater => (">", Level::Comparison, Level::Sum),
            Operator::AtLeast => (">=", Level::Comparison, Level::Sum),
            Operator::Plus => ("+", Level::Sum, Level::Prefix),
            Operator::Minus => ("-", Level::Sum, Level::Prefix),
            Operator::Min => ("<?", Level::Loose, Level::Prefix),
            Operator::Max => (">?", Level::Loose, Level::Prefix),
            checked => {
                let function = self.arithmetic(checked);
                return (format!("{function}({}, {})", self.value(left), self.value(right)), Level::Atom);
            }
        };
        (format!("{} {symbol} {}", self.operand(left, least), self.operand(right, least)), level)
    }
}
