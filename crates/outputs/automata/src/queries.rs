//! Properties as queries. They look only at stable states, and pass over excluded runs.

use fusee_logic::{Ctl, Window};
use fusee_machine::model::{Expression, Formula};
use fusee_machine::procedural::{Expr, Method, Statement, Ty};

use crate::environment::{EXCLUDED, STABLE};
use crate::expression::Level;
use crate::printer::{Printer, TOP};

pub struct Query {
    pub formula: String,
    pub comment: String,
}

type Branching = Ctl<Expression>;

const OTHER_FORM: &str = "UPPAAL has no query of this form";
const IDLING: &str = "a timeout has a computed duration, so UPPAAL would let time pass for ever without a cycle";

pub fn file(queries: &[Query]) -> String {
    let entry = |query: &Query| format!("/*\n{}\n*/\n{}\n\n", query.comment.replace("*/", "* /"), query.formula);
    queries.iter().map(entry).collect()
}

impl Printer<'_> {
    /// With the properties that have none, and why.
    pub fn property_queries(&mut self, properties: &[(&str, &Formula)]) -> (Vec<Query>, Vec<(String, String)>) {
        let (mut queries, mut left_out) = (Vec::new(), Vec::new());
        for &(text, formula) in properties {
            let query = if let Formula::Branching(formula) = formula { self.query(formula) } else { Err(OTHER_FORM) };
            match query {
                Ok(formula) => queries.push(Query { formula, comment: text.into() }),
                Err(reason) => left_out.push((text.into(), reason.into())),
            }
        }
        (queries, left_out)
    }

    fn query(&mut self, formula: &Branching) -> Result<String, &'static str> {
        let (is_negated, inner) = if let Ctl::Not(inner) = formula { (true, &**inner) } else { (false, formula) };
        let (is_existential, goal) = eventually(inner).ok_or(OTHER_FORM)?;
        let response = if is_negated && is_existential { unanswered(goal) } else { None };
        if self.can_idle() && (response.is_some() || !is_existential) {
            return Err(IDLING);
        }
        if let Some((premise, answer)) = response {
            let [premise, answer] = [self.state_formula(&premise)?, self.state_formula(answer)?];
            return Ok(format!("({STABLE} && {premise}) --> (({STABLE} && {answer}) || {EXCLUDED})"));
        }
        let condition = self.state_formula(&if is_negated { goal.clone().negated() } else { goal.clone() })?;
        Ok(match (is_negated, is_existential) {
            (false, true) => format!("E<> {STABLE} && {condition}"),
            (true, true) => format!("A[] {STABLE} imply {condition}"),
            (false, false) => format!("A<> ({STABLE} && {condition}) || {EXCLUDED}"),
            (true, false) => format!("E[] ({STABLE} imply {condition}) && !{EXCLUDED}"),
        })
    }

    fn state_formula(&mut self, formula: &Branching) -> Result<String, &'static str> {
        let condition = self.condition(formula).ok_or(OTHER_FORM)?;
        let (frame, text) = self.in_frame(TOP, |this| this.operand(&condition, Level::Comparison));
        if frame.lines.is_empty() {
            return Ok(text);
        }
        let (span, body) = (condition.span, vec![Statement::Return(Some(condition))]);
        let (name, parameters) = Default::default();
        let method = Method { name, parameters, result: Some(Ty::Boolean), is_pure: true, body, span };
        Ok(format!("{}()", self.define("condition", TOP, &method).name))
    }

    fn condition(&self, formula: &Branching) -> Option<Expr> {
        let mut operands = formula.operands().iter().map(|one| self.condition(one)).collect::<Option<Vec<_>>>()?;
        Some(match formula {
            Ctl::Atom(atom) => self.design.condition(atom),
            Ctl::Not(_) => operands.pop()?.negated(),
            Ctl::All(_) => Expr::all(operands),
            Ctl::Any(_) => Expr::any(operands),
            Ctl::Iff(_) => operands.pop()?.equals(operands.pop()?),
            Ctl::ExistsUntil(..) | Ctl::ForAllUntil(..) => return None,
        })
    }
}

/// Whether `EF p` or `AF p` is existential, and its `p`.
fn eventually(formula: &Branching) -> Option<(bool, &Branching)> {
    match formula {
        Ctl::ExistsUntil(sides, Window::ALL) | Ctl::ForAllUntil(sides, Window::ALL) if sides[0] == Ctl::TRUE => {
            Some((matches!(formula, Ctl::ExistsUntil(..)), &sides[1]))
        }
        _ => None,
    }
}

/// The `p` and `q` of `not (p imply AF q)`, where `p` may be missing.
fn unanswered(formula: &Branching) -> Option<(Branching, &Branching)> {
    let Ctl::Not(promise) = formula else { return None };
    let sides = if let Ctl::Any(sides) = &**promise { &sides[..] } else { std::slice::from_ref(&**promise) };
    let (last, excuses) = sides.split_last()?;
    let (false, answer) = eventually(last)? else { return None };
    Some((Ctl::Any(excuses.to_vec()).negated(), answer))
}
