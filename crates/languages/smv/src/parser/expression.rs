//! Expressions.

use fusee_core::{Diagnostic, Span};
use fusee_syntax::{Binding, Cursor, Grammar, Kind, Parsed};

use super::{Parser, psl, starts_section};
use crate::limits::with_stack;
use crate::tree::{Expression, Form, Function, Modality, Operator, Tense, Tree};

/// The level of comparisons, which is what a temporal prefix operator takes.
pub const COMPARISON: u8 = 7;
/// The level of the bounds of a range.
pub const ARITHMETIC: u8 = 11;

/// A tree, and where it starts if its parentheses are counted.
pub struct Operand {
    pub tree: Tree,
    start: Span,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Infix {
    Plain(Operator),
    Conditional,
    Range,
    Temporal(Tense, Modality),
    /// `until`, `before` or `abort`.
    Psl,
}

pub fn operator(text: &str) -> Option<(Operator, u8)> {
    Some(match text {
        "->" => (Operator::Implies, 1),
        "<->" => (Operator::Iff, 2),
        "|" => (Operator::Or, 4),
        "xor" => (Operator::Xor, 4),
        "xnor" => (Operator::Iff, 4),
        "&" => (Operator::And, 5),
        "=" => (Operator::Equal, COMPARISON),
        "!=" => (Operator::Unequal, COMPARISON),
        "<" => (Operator::Less, COMPARISON),
        "<=" => (Operator::AtMost, COMPARISON),
        ">" => (Operator::Greater, COMPARISON),
        ">=" => (Operator::AtLeast, COMPARISON),
        "in" => (Operator::In, 8),
        "union" => (Operator::Union, 9),
        "<<" => (Operator::ShiftLeft, ARITHMETIC),
        ">>" => (Operator::ShiftRight, ARITHMETIC),
        "+" => (Operator::Add, 12),
        "-" => (Operator::Subtract, 12),
        "*" => (Operator::Multiply, 13),
        "/" => (Operator::Divide, 13),
        "mod" => (Operator::Modulo, 13),
        "::" => (Operator::Concatenate, 14),
        _ => return None,
    })
}

pub fn infix(text: &str) -> Option<(Infix, u8)> {
    Some(match text {
        "?" => (Infix::Conditional, 3),
        "U" => (Infix::Temporal(Tense::Future, Modality::Until), 6),
        "V" => (Infix::Temporal(Tense::Future, Modality::Release), 6),
        "S" => (Infix::Temporal(Tense::Past, Modality::Until), 6),
        "T" => (Infix::Temporal(Tense::Past, Modality::Release), 6),
        ".." => (Infix::Range, 10),
        _ => return operator(text).map(|(operator, level)| (Infix::Plain(operator), level)),
    })
}

/// The function of this name, and how many arguments it takes if that is fixed.
pub fn function(word: &str) -> Option<(Function, Option<usize>)> {
    Some(match word {
        "abs" => (Function::Abs, Some(1)),
        "min" => (Function::Min, Some(2)),
        "max" => (Function::Max, Some(2)),
        "count" => (Function::Count, None),
        "toint" => (Function::ToInteger, Some(1)),
        "bool" => (Function::ToBoolean, Some(1)),
        "word1" => (Function::Word1, Some(1)),
        "signed" | "unsigned" => (Function::Cast { signed: word == "signed" }, Some(1)),
        "swconst" | "uwconst" => (Function::WordConstant { signed: word == "swconst" }, Some(2)),
        "extend" => (Function::Extend, Some(2)),
        "resize" => (Function::Resize, Some(2)),
        "sizeof" => (Function::SizeOf, Some(1)),
        "READ" => (Function::Read, Some(2)),
        "WRITE" => (Function::Write, Some(3)),
        "CONSTARRAY" => (Function::ConstantArray, Some(2)),
        _ => return None,
    })
}

impl<'a> Grammar<'a> for Parser<'a> {
    type Tree = Operand;
    type Operator = Infix;

    fn cursor(&mut self) -> &mut Cursor<'a> {
        &mut self.cursor
    }

    fn operand(&mut self) -> Parsed<Operand> {
        let start = self.cursor.peek().span;
        with_stack(|| self.prefixed(start)).map(|tree| Operand { tree, start })
    }

    fn infix(&self) -> Option<(Infix, Binding)> {
        let text = self.cursor.peek().text;
        let (infix, level) = if self.in_psl { psl::infix(text) } else { infix(text) }?;
        (!self.in_brackets || text != "U").then_some((infix, Binding::left(level)))
    }

    fn extend(&mut self, left: Operand, infix: Infix, level: u8) -> Parsed<Operand> {
        self.cursor.deepen()?;
        let form = match infix {
            Infix::Plain(operator) => self.chain(left.tree, operator, level)?,
            Infix::Conditional => self.conditional(left.tree, level)?,
            Infix::Range => {
                self.cursor.advance();
                Form::Range(left.tree, self.tree(level)?.tree)
            }
            Infix::Temporal(tense, modality) => self.temporal_infix(left.tree, tense, modality, level)?,
            Infix::Psl => self.psl_infix(left.tree, level)?,
        };
        Ok(Operand { tree: self.node(form, left.start), start: left.start })
    }
}

impl Parser<'_> {
    /// A run of like operators is one node, so that its length is not limited.
    fn chain(&mut self, mut first: Tree, leading: Operator, level: u8) -> Parsed<Form> {
        let is_arithmetic = |operator| {
            use Operator::{Add, Divide, Modulo, Multiply, Subtract};
            matches!(operator, Add | Subtract | Multiply | Divide | Modulo)
        };
        let mut rest = Vec::new();
        while let Some((Infix::Plain(operator), binding)) = self.infix()
            && binding.right == level
            && (operator == leading || is_arithmetic(operator) && is_arithmetic(leading))
        {
            self.cursor.advance();
            rest.push((operator, self.tree(level)?.tree));
            // PSL groups implications to the left.
            if self.in_psl && operator == Operator::Implies {
                break;
            }
        }
        if matches!(leading, Operator::In | Operator::Union) {
            rest.iter_mut().map(|(_, operand)| operand).chain([&mut first]).for_each(psl::read_as_set);
        }
        Ok(Form::Chain(first, rest.into()))
    }

    fn conditional(&mut self, mut last: Tree, level: u8) -> Parsed<Form> {
        let mut branches = Vec::new();
        while self.cursor.at("?") {
            branches.push([last, self.between("?", ":", Self::expression)?]);
            last = self.tree(level)?.tree;
        }
        branches.push([Expression::new(Form::Boolean(true), last.span), last]);
        Ok(Form::Case(branches.into()))
    }

    fn prefixed(&mut self, start: Span) -> Parsed<Tree> {
        let form = if self.at_integer() {
            Form::Integer(self.integer()?)
        } else if self.cursor.eat("!") {
            Form::Not(self.nested(Self::operand)?.tree)
        } else if self.cursor.eat("-") {
            Form::Call(Function::Negate, [self.nested(Self::operand)?.tree].into())
        } else if let Some(form) = self.psl_prefixed(start)? {
            form
        } else if let Some(form) = self.temporal_prefixed()? {
            form
        } else {
            return self.selected();
        };
        Ok(self.node(form, start))
    }

    /// A primary expression with its members, indices and bit selections.
    pub(super) fn selected(&mut self) -> Parsed<Tree> {
        let start = self.cursor.peek().span;
        let mut tree = if self.cursor.eat("(") {
            let inner = self.expression()?;
            if !self.cursor.eat(")") {
                return Err(self.cursor.fail(self.with_repair(self.cursor.unexpected("`)`"))));
            }
            inner
        } else {
            self.primary().map(|form| self.node(form, start))?
        };
        loop {
            let form = if self.cursor.eat(".") {
                Form::Member(tree, self.member_name()?)
            } else if !self.at_repetition() && self.cursor.eat("[") {
                let first = self.expression()?;
                let low = if self.cursor.eat(":") { Some(self.expression()?) } else { None };
                self.cursor.expect("]")?;
                match low {
                    Some(low) => Form::Call(Function::Select, [tree, first, low].into()),
                    None => Form::Index(tree, first),
                }
            } else {
                return Ok(tree);
            };
            self.cursor.deepen()?;
            tree = self.node(form, start);
        }
    }

    fn primary(&mut self) -> Parsed<Form> {
        let token = self.cursor.peek();
        match token.text {
            _ if token.kind == Kind::Text => self.word_constant(),
            _ if self.at_name() => Ok(Form::Name(self.names.intern(self.cursor.advance().text))),
            "TRUE" | "FALSE" => Ok(Form::Boolean(self.cursor.advance().text == "TRUE")),
            "{" => Ok(Form::Set(self.between("{", "}", |this| this.list(Self::expression))?.into())),
            _ if self.cursor.eat("self") => Ok(Form::SelfInstance),
            _ if self.cursor.eat("case") => self.case(token.span),
            _ if self.cursor.eat("next") => self.between("(", ")", Self::expression).map(Form::Next),
            word => match function(word) {
                Some((function, count)) => self.call(function, count),
                None => Err(self.cursor.fail(self.with_repair(self.cursor.unexpected("an expression")))),
            },
        }
    }

    fn case(&mut self, start: Span) -> Parsed<Form> {
        let mut branches = Vec::new();
        while branches.is_empty() || !self.cursor.eat("esac") {
            if self.cursor.at_end() || starts_section(self.cursor.peek().text) {
                return Err(self.cursor.fail(Diagnostic::error("syntax", "this `case` has no `esac`").at(start)));
            }
            branches.push([self.expression()?, self.between(":", ";", Self::expression)?]);
        }
        Ok(Form::Case(branches.into()))
    }

    pub(super) fn call(&mut self, function: Function, count: Option<usize>) -> Parsed<Form> {
        let name = self.cursor.advance();
        if function == Function::ConstantArray && !self.cursor.at_all(&["(", "typeof"]) {
            return self.refuse("`CONSTARRAY` is supported only with `typeof`");
        }
        let arguments = self.between("(", ")", |this| {
            if function == Function::ConstantArray {
                this.cursor.advance();
            }
            this.list(Self::expression)
        })?;
        if let Some(count) = count.filter(|&count| count != arguments.len()) {
            let message = format!("`{}` takes {count} arguments, but has {}", name.text, arguments.len());
            return Err(self.cursor.fail(Diagnostic::error("syntax", message).at(name.span)));
        }
        Ok(Form::Call(function, arguments.into()))
    }

    /// An expression, or an array in brackets.
    pub(super) fn definition(&mut self) -> Parsed<Tree> {
        let start = self.cursor.peek().span;
        if !self.cursor.at("[") {
            return self.expression();
        }
        let elements = with_stack(|| self.nested(|this| this.between("[", "]", |this| this.list(Self::definition))))?;
        Ok(self.node(Form::Array(elements.into()), start))
    }
}
