//! What z3 prints, as sets and numbers. Whatever is not understood gives nothing.

use foldhash::HashMap;
use fusee_core::Rational;
use fusee_diagrams::Bdd;

use super::writing::{Formula, bit_name, name};
use crate::arithmetic::Polynomial;
use crate::space::Space;
use crate::stop::Attempt;

#[derive(Clone)]
pub enum Tree {
    Word(String),
    List(Vec<Tree>),
}

impl Tree {
    pub fn parse(text: &str) -> Vec<Self> {
        let (mut outer, mut list) = (Vec::new(), Vec::new());
        for word in text.replace('(', " ( ").replace(')', " ) ").split_whitespace() {
            match word {
                "(" => outer.push(std::mem::take(&mut list)),
                ")" => {
                    let inner = std::mem::replace(&mut list, outer.pop().unwrap_or_default());
                    list.push(Self::List(inner));
                }
                _ => list.push(Self::Word(word.into())),
            }
        }
        if outer.is_empty() { list } else { Vec::new() }
    }

    fn as_call(&self) -> Option<(&str, &[Self])> {
        let Self::List(items) = self else { return None };
        if let [Self::Word(head), operands @ ..] = &items[..] { Some((head, operands)) } else { None }
    }
}

pub struct Reader<'s, 'a> {
    space: &'s mut Space<'a>,
    sets: HashMap<String, Bdd>,
    numbers: HashMap<String, Polynomial>,
}

impl<'s, 'a> Reader<'s, 'a> {
    /// It knows the names that the formula declares.
    pub fn new(space: &'s mut Space<'a>, formula: &Formula) -> Self {
        let bits = formula.bits.iter().map(|&bit| (bit_name(bit), space.kernel.variable(bit)));
        let sets = bits.chain([("true".into(), Bdd::TRUE), ("false".into(), Bdd::FALSE)]).collect();
        Self { space, sets, numbers: formula.symbols.iter().map(|&symbol| (name(symbol), symbol.into())).collect() }
    }

    /// The answer to `apply`, if it is a single goal.
    pub fn goals(&mut self, answer: &[Tree]) -> Attempt<Option<Bdd>> {
        let Some(("goals", [goal])) = answer.first().and_then(Tree::as_call) else { return Ok(None) };
        let Some(("goal", items)) = goal.as_call() else { return Ok(None) };
        let claims = items.iter().take_while(|item| !matches!(item, Tree::Word(word) if word.starts_with(':')));
        self.connected("and", &items[..claims.count()])
    }

    fn set(&mut self, tree: &Tree) -> Attempt<Option<Bdd>> {
        if let Tree::Word(word) = tree {
            return Ok(self.sets.get(word).cloned());
        }
        let (sign, left, right) = match tree.as_call() {
            Some(("let", [Tree::List(bindings), body])) => return self.bound(bindings, body),
            Some((sign @ ("<" | "<=" | "=" | ">=" | ">"), [left, right]))
                if let (Some(left), Some(right)) = (self.number(left), self.number(right)) =>
            {
                (sign, left, right)
            }
            Some((connective, operands)) => return self.connected(connective, operands),
            None => return Ok(None),
        };
        let mut sides = Vec::new();
        for (excess, opposite) in [(left.minus(&right), '>'), (right.minus(&left), '<')] {
            sides.extend((!sign.starts_with(opposite)).then(|| self.space.below_zero(&excess, sign.ends_with('='))));
        }
        Ok(Some(self.space.kernel.all(sides)?))
    }

    fn bound(&mut self, bindings: &[Tree], body: &Tree) -> Attempt<Option<Bdd>> {
        for binding in bindings {
            let Some((name, [value])) = binding.as_call() else { return Ok(None) };
            // z3 uses a name again in a later `let`, perhaps for the other sort.
            let number = self.number(value);
            let set = if number.is_none() { self.set(value)? } else { None };
            self.numbers.remove(name);
            self.sets.remove(name);
            self.numbers.extend(number.map(|number| (name.into(), number)));
            self.sets.extend(set.map(|set| (name.into(), set)));
        }
        self.set(body)
    }

    fn connected(&mut self, connective: &str, operands: &[Tree]) -> Attempt<Option<Bdd>> {
        let sets: Option<Vec<Bdd>> = operands.iter().map(|operand| self.set(operand)).collect::<Attempt<_>>()?;
        let (Some(sets), kernel) = (sets, &mut self.space.kernel) else { return Ok(None) };
        Ok(Some(match (connective, &sets[..]) {
            ("not", [set]) => !set,
            ("and", _) => kernel.all(sets)?,
            ("or", _) => !&kernel.all(sets.iter().map(|set| !set).collect())?,
            ("=", [one, other]) => kernel.equal(one, other)?,
            ("ite", [condition, then, otherwise]) => kernel.choose(condition, then, otherwise)?,
            _ => return Ok(None),
        }))
    }

    pub fn number(&self, tree: &Tree) -> Option<Polynomial> {
        if let Tree::Word(word) = tree {
            return self.numbers.get(word).cloned().or_else(|| decimal(word).map(Polynomial::from));
        }
        let (operator, operands) = tree.as_call()?;
        let numbers: Vec<Polynomial> = operands.iter().map(|operand| self.number(operand)).collect::<Option<_>>()?;
        let (first, rest) = numbers.split_first()?;
        let divisor = || rest.first()?.as_constant().filter(|divisor| !divisor.is_zero());
        Some(match operator {
            "-" if rest.is_empty() => first.negated(),
            "-" => rest.iter().fold(first.clone(), |sum, next| sum.minus(next)),
            "+" => rest.iter().fold(first.clone(), |sum, next| sum.plus(next)),
            "*" => rest.iter().fold(first.clone(), |product, next| product.times(next)),
            "/" => first.scaled(&(Rational::ONE / divisor()?)),
            "div" => first.quotient(&divisor()?),
            "mod" => first.remainder(&divisor()?),
            "to_int" => first.floor(),
            "to_real" => first.clone(),
            _ => return None,
        })
    }
}

fn decimal(word: &str) -> Option<Rational> {
    let (whole, fraction) = word.split_once('.').unwrap_or((word, ""));
    format!("{whole}{fraction}/1{}", "0".repeat(fraction.len())).parse().ok()
}
