//! From the operators of PSL to LTL.
//!
//! A sequence becomes the list of the ways in which it can match, each a row of conditions on successive steps.

use fusee_circuit::Lit;
use fusee_core::Span;
use fusee_logic::{Ltl, Window};

use super::formula::{Formula, empty_window, junction};
use super::value::Value;
use super::{At, Lowering, Outcome, Stop, error};
use crate::limits::{self, with_stack};
use crate::tree::{Expression, Form, Name, Operator, Psl, Tree, operands};

/// The code of an error that concerns one property and not the file.
pub const UNTRANSLATABLE: &str = "psl";

#[derive(Clone, Default)]
struct Step<'a> {
    conditions: Vec<&'a Expression>,
    /// It lasts for any positive number of steps.
    repeats: bool,
}

type Row<'a> = Vec<Step<'a>>;

#[derive(Clone, Copy, PartialEq)]
enum Joint {
    After,
    /// The last step of one is the first of the other.
    Overlapping,
    /// They start together.
    Beside,
    /// They start and end together.
    Together,
}

fn refuse(what: &str, span: Span) -> Stop {
    error(UNTRANSLATABLE, format!("PSL's {what} is not supported"), span).into()
}

fn repeats(row: &[Step]) -> bool {
    row.iter().any(|step| step.repeats)
}

/// Nothing if the two cannot match in that way.
fn joined<'a>(one: &Row<'a>, other: &Row<'a>, joint: Joint, span: Span) -> Outcome<Option<Row<'a>>> {
    let start = match joint {
        Joint::After => one.len(),
        Joint::Overlapping if one.is_empty() || other.is_empty() => return Ok(None),
        Joint::Overlapping if !one[one.len() - 1].repeats && !other[0].repeats => one.len() - 1,
        _ if repeats(one) || repeats(other) => return Err(refuse("`&`, `&&` or `:` on an unbounded repetition", span)),
        Joint::Together if one.len() != other.len() => return Ok(None),
        _ => 0,
    };
    let mut row = one.clone();
    row.resize(one.len().max(start + other.len()), Step::default());
    for (step, added) in row[start..].iter_mut().zip(other) {
        step.conditions.extend(&added.conditions);
        step.repeats |= added.repeats;
    }
    limits::SEQUENCE_LENGTH.check(row.len(), span)?;
    Ok(Some(row))
}

impl Lowering {
    pub(super) fn psl(&mut self, psl: &Psl, whole: &Expression, at: At) -> Outcome<Formula> {
        match psl {
            Psl::Refused(operator) => Err(refuse(&format!("`{operator}`"), whole.span)),
            Psl::Replicate { all, name, values, body } => self.replicate(*all, *name, values, body, at),
            Psl::Bounding { until, strong, inclusive, operands } => {
                self.bounding(*until, *strong, *inclusive, operands, at)
            }
            Psl::Strong(sequence) => {
                let rows = self.rows(sequence, at)?;
                self.matches(&rows, None, at)
            }
            Psl::Sequence(_) | Psl::Repeat(..) => {
                // On an infinite path, a weak sequence of bounded length means the same as the strong one.
                let rows = self.rows(whole, at)?;
                if rows.iter().any(|row| repeats(row)) {
                    return Err(refuse("weak sequence (without `!`) with an unbounded repetition", whole.span));
                }
                self.matches(&rows, None, at)
            }
            Psl::Suffix { premise, overlapping, consequence } => {
                let mut rows = self.rows(premise, at)?;
                if !overlapping {
                    rows.iter_mut().for_each(|row| row.push(Step::default()));
                }
                Ok(self.matches(&rows, Some(consequence), at)?.negated())
            }
        }
    }

    fn replicate(&mut self, all: bool, name: Name, written: &[Tree], body: &Expression, at: At) -> Outcome<Formula> {
        let mut values = Vec::new();
        for value in written {
            if let Form::Range(low, high) = &value.form {
                let (low, high) = self.range(low, high, at)?;
                limits::LISTED_VALUES.check(values.len() + (high - low + 1) as usize, value.span)?;
                values.extend((low..=high).map(Value::integer));
            } else {
                values.push(self.evaluate(value, at)?);
            }
        }
        let copies = values.into_iter().map(|value| {
            self.bindings.push((name, value));
            let copy = self.formula(body, at);
            self.bindings.pop();
            copy
        });
        Ok(junction(all, copies.collect::<Outcome<Vec<_>>>()?))
    }

    /// What tells the atoms of one copy from those of another.
    pub(super) fn bound_values(&self) -> String {
        let each = self.bindings.iter().filter_map(|(name, value)| {
            let text = match value {
                Value::Boolean(lit) => if lit.as_constant()? { "TRUE" } else { "FALSE" }.into(),
                Value::Integer(number) => number.as_constant()?.to_string(),
                Value::Listed(table, bits) if bits.iter().all(|&bit| bit == Lit::FALSE) => {
                    table.texts(&self.names)[0].clone()
                }
                _ => return None,
            };
            Some(format!(" [{} = {text}]", self.names.text(*name)))
        });
        each.collect()
    }

    fn bounding(
        &mut self,
        until: bool,
        strong: bool,
        inclusive: bool,
        operands: &[Tree; 2],
        at: At,
    ) -> Outcome<Formula> {
        let [first, second] = operands;
        // `p before q` is `!q until p`, where `q` may come together with `p` only in the inclusive form.
        let (held, goal) = if until { (first, second) } else { (second, first) };
        let meanwhile = |this: &mut Self| this.formula(held, at).map(|held| if until { held } else { held.negated() });
        let mut goal = self.formula(goal, at)?;
        if inclusive == until {
            goal = junction(true, [meanwhile(self)?, goal]);
        }
        let reached = meanwhile(self)?.until(goal, Window::ALL);
        Ok(if strong { reached } else { junction(false, [reached, meanwhile(self)?.always(Window::ALL)]) })
    }

    /// Some row matches from now on, and at its last step the consequence, if there is one, fails.
    fn matches(&mut self, rows: &[Row], consequence: Option<&Tree>, at: At) -> Outcome<Formula> {
        let mut ways = Vec::new();
        for row in rows.iter().filter(|row| !row.is_empty()) {
            let mut rest = consequence.map_or(Ok(Ltl::TRUE), |tree| self.formula(tree, at).map(Ltl::negated))?;
            for (position, step) in row.iter().enumerate().rev() {
                let later = if position + 1 < row.len() { rest.eventually(Window::NEXT) } else { rest };
                rest = junction(true, [self.step_holds(step, at)?, later]);
                if step.repeats {
                    rest = self.step_holds(step, at)?.until(rest, Window::ALL);
                }
            }
            ways.push(rest);
        }
        Ok(junction(false, ways))
    }

    fn step_holds(&mut self, step: &Step, at: At) -> Outcome<Formula> {
        let conditions = step.conditions.iter().map(|condition| self.formula(condition, at));
        Ok(junction(true, conditions.collect::<Outcome<Vec<_>>>()?))
    }

    fn rows<'a>(&mut self, sequence: &'a Expression, at: At) -> Outcome<Vec<Row<'a>>> {
        let span = sequence.span;
        with_stack(|| match &sequence.form {
            Form::Boolean(true) => Ok(vec![vec![Step::default()]]),
            _ if !sequence.is_temporal() => Ok(vec![vec![Step { conditions: vec![sequence], repeats: false }]]),
            Form::Chain(first, rest) if rest[0].0 == Operator::Or => {
                let each = operands(first, rest).map(|operand| self.rows(operand, at));
                Ok(each.collect::<Outcome<Vec<_>>>()?.concat())
            }
            Form::Chain(first, rest) if matches!(rest[0].0, Operator::And | Operator::AndTogether) => {
                let joint = if rest[0].0 == Operator::And { Joint::Beside } else { Joint::Together };
                self.join_all(first, rest.iter().map(|(_, part)| (joint, part)), at)
            }
            Form::Psl(psl) => match &**psl {
                Psl::Sequence(parts) => {
                    // `:` binds tighter than `;`, which matters where a part can be empty.
                    let mut rows = vec![Row::new()];
                    for fused in parts.chunk_by(|_, (overlaps, _)| *overlaps) {
                        let rest = fused[1..].iter().map(|(_, part)| (Joint::Overlapping, part));
                        let added = self.join_all(&fused[0].1, rest, at)?;
                        rows = self.product(&rows, &added, Joint::After, fused[0].1.span)?;
                    }
                    Ok(rows)
                }
                Psl::Repeat(part, bounds) => {
                    let window = self.window(bounds, at)?.ok_or_else(|| empty_window(span))?;
                    let once = self.rows(part, at)?;
                    self.repeated(&once, window, span)
                }
                Psl::Refused(operator) => Err(refuse(&format!("`{operator}`"), span)),
                _ => Err(refuse("temporal operator inside a sequence", span)),
            },
            _ => Err(refuse("temporal operator inside a sequence", span)),
        })
    }

    fn join_all<'a>(
        &mut self,
        first: &'a Tree,
        rest: impl Iterator<Item = (Joint, &'a Tree)>,
        at: At,
    ) -> Outcome<Vec<Row<'a>>> {
        let mut rows = self.rows(first, at)?;
        for (joint, part) in rest {
            let added = self.rows(part, at)?;
            rows = self.product(&rows, &added, joint, part.span)?;
        }
        Ok(rows)
    }

    fn product<'a>(&mut self, ones: &[Row<'a>], others: &[Row<'a>], joint: Joint, span: Span) -> Outcome<Vec<Row<'a>>> {
        let mut rows = Vec::new();
        for (one, other) in ones.iter().flat_map(|one| others.iter().map(move |other| (one, other))) {
            self.count_parts(1 + one.len() + other.len(), span)?;
            rows.extend(joined(one, other, joint, span)?);
        }
        Ok(rows)
    }

    fn repeated<'a>(&mut self, once: &[Row<'a>], counts: Window, span: Span) -> Outcome<Vec<Row<'a>>> {
        let (mut rows, mut power) = (Vec::new(), vec![Row::new()]);
        let most = counts.last.unwrap_or(counts.first.max(1));
        for count in 0..=most {
            if count > 0 {
                power = self.product(&power, once, Joint::After, span)?;
            }
            if count >= counts.first {
                rows.extend(power.iter().cloned());
            }
        }
        if counts.last.is_none() {
            if !matches!(once, [row] if row.len() == 1) {
                return Err(refuse("unbounded repetition of more than one step", span));
            }
            if let Some(last) = rows.last_mut().and_then(|row| row.last_mut()) {
                last.repeats = true;
            }
        }
        Ok(rows)
    }
}
