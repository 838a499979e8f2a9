//! Sets: testing for their members, and picking one with inputs.

use std::sync::Arc;

use foldhash::HashMap;
use fusee_circuit::{Label, Lit, words};
use fusee_core::Span;

use super::domain::Domain;
use super::evaluate::{common_class, live_branches, mismatch};
use super::faults::Fault;
use super::operators::{Operand, comparable};
use super::value::{Class, Value};
use super::{At, Lowering, Outcome, VariableId};
use crate::limits::{self, with_stack};
use crate::tree::{Expression, Form, Tree};

/// Sets refer to each other by position, and every walk remembers those it has seen: definitions share them.
#[derive(Clone)]
pub struct Set {
    form: Arc<SetForm>,
    /// It has exactly one member in every state.
    is_single: bool,
}

enum SetForm {
    Range(i64, i64),
    Union(Vec<(Value, Span)>),
    /// The part whose condition is the first to hold, or else the last.
    Cases(Vec<Lit>, Vec<(Value, Span)>),
}

enum Member<'a> {
    One(&'a Value),
    Range(i64, i64),
}

type Test<'a> = &'a mut dyn FnMut(&mut Lowering, Member) -> Outcome<Lit>;

/// A code that some of the first choice inputs pick.
#[derive(Clone)]
struct Pick {
    code: Vec<Lit>,
    inputs: usize,
}

/// Only one part of a set is taken at a time, so all parts draw on the same inputs.
struct Picker {
    domain: Domain,
    variable: u32,
    inputs: Vec<Lit>,
    seen: HashMap<usize, Pick>,
}

impl Lowering {
    fn add_set(&mut self, form: SetForm, class: Class) -> Value {
        let is_single = matches!(&form, SetForm::Cases(_, parts) if parts.iter().all(|(part, _)| self.is_single(part)));
        self.sets.push(Set { form: Arc::new(form), is_single });
        Value::Set(self.sets.len() - 1, class)
    }

    pub(super) fn is_single(&self, value: &Value) -> bool {
        if let Value::Set(id, _) = value { self.sets[*id].is_single } else { true }
    }

    pub(super) fn range_set(&mut self, low: i64, high: i64) -> Value {
        if low == high { Value::integer(low) } else { self.add_set(SetForm::Range(low, high), Class::Integer) }
    }

    #[inline(never)]
    pub(super) fn union<'a>(&mut self, parts: impl Iterator<Item = &'a Tree>, at: At) -> Outcome<Value> {
        let mut parts: Vec<_> = parts.map(|part| Ok((self.evaluate(part, at)?, part.span))).collect::<Outcome<_>>()?;
        match common_class(parts.iter().map(|(part, span)| (part, *span)))? {
            _ if parts.len() == 1 => Ok(parts.swap_remove(0).0),
            Class::Word { .. } | Class::Array { .. } => {
                Err(mismatch("a boolean, an integer or a symbol as the member of a set", &parts[0].0, parts[0].1))
            }
            class => Ok(self.add_set(SetForm::Union(parts), class)),
        }
    }

    pub(super) fn cases(&mut self, conditions: Vec<Lit>, parts: Vec<(Value, Span)>) -> Outcome<Value> {
        let class = common_class(parts.iter().map(|(part, span)| (part, *span)))?;
        let (conditions, parts) = live_branches(conditions, parts);
        Ok(self.add_set(SetForm::Cases(conditions, parts), class))
    }

    /// Evaluates the right side of an assignment. The results of its `case`s stay apart, so that each can be written
    /// straight in the codes of the variable.
    pub(super) fn options(&mut self, expression: &Expression, at: At) -> Outcome<Value> {
        let Form::Case(branches) = &expression.form else { return self.evaluate(expression, at) };
        let (conditions, parts) = with_stack(|| self.branches(branches, at, expression.span, Self::options))?;
        self.cases(conditions, parts)
    }

    /// Whether some member passes the test.
    fn some(&mut self, value: &Value, seen: &mut HashMap<usize, Lit>, test: Test) -> Outcome<Lit> {
        let &Value::Set(id, _) = value else { return test(self, Member::One(value)) };
        if let Some(&known) = seen.get(&id) {
            return Ok(known);
        }
        let form = self.sets[id].form.clone();
        let passes = match &*form {
            SetForm::Range(low, high) => test(self, Member::Range(*low, *high))?,
            SetForm::Union(parts) | SetForm::Cases(_, parts) => {
                let each = parts.iter().map(|(part, _)| with_stack(|| self.some(part, seen, test)));
                let each: Vec<Lit> = each.collect::<Outcome<_>>()?;
                match &*form {
                    SetForm::Cases(conditions, _) => {
                        words::first_of(self.aig(), conditions, each.into_iter().map(|lit| vec![lit]).collect())[0]
                    }
                    _ => self.aig().any(each),
                }
            }
        };
        seen.insert(id, passes);
        Ok(passes)
    }

    pub(super) fn contains(&mut self, set: &Value, element: &Value) -> Outcome<Lit> {
        self.some(set, &mut HashMap::default(), &mut |this, member| {
            Ok(match member {
                Member::One(value) => this.same(element, value),
                Member::Range(low, high) => Domain::Range(low, high).holds(this.aig(), element),
            })
        })
    }

    pub(super) fn subset(&mut self, (inner, span): Operand, outer: Operand) -> Outcome<Lit> {
        comparable(inner.class(), outer)?;
        if let Class::Array { .. } = inner.class() {
            return Err(mismatch("a single value or a set", inner, span));
        }
        let sticks_out = self.some(inner, &mut HashMap::default(), &mut |this, member| match member {
            Member::One(value) => Ok(!this.contains(outer.0, value)?),
            Member::Range(low, high) => {
                limits::LISTED_VALUES.check((high - low + 1) as usize, span)?;
                let each = (low..=high).map(|value| this.contains(outer.0, &Value::integer(value)));
                let each: Vec<Lit> = each.collect::<Outcome<_>>()?;
                Ok(!this.aig().all(each))
            }
        });
        Ok(!sticks_out?)
    }

    /// Raises a fault for each member that lies outside the type of a variable.
    pub(super) fn require_fit(
        &mut self,
        id: VariableId,
        (value, span): Operand,
        seen: &mut HashMap<usize, Fault>,
    ) -> Outcome<()> {
        let &Value::Set(set, _) = value else {
            let fits = self.variables[id].domain.holds(&mut self.design.system.aig, value);
            self.require(fits, span, |this| {
                let (name, domain) = (&this.variables[id].name, this.variables[id].domain.describe(&this.names));
                (format!("`{name}` is assigned a value outside its type {domain}"), this.culprit(value, span))
            });
            return Ok(());
        };
        let fault = match seen.get(&set) {
            Some(&known) => known,
            None => with_stack(|| self.apart(|this| this.require_parts_fit(id, set, span, seen)))?.1,
        };
        seen.insert(set, fault);
        self.faults.raise(fault);
        Ok(())
    }

    fn require_parts_fit(
        &mut self,
        id: VariableId,
        set: usize,
        span: Span,
        seen: &mut HashMap<usize, Fault>,
    ) -> Outcome<()> {
        match &*self.sets[set].form.clone() {
            SetForm::Range(low, high) => {
                let missing = self.variables[id].domain.first_missing(*low, *high);
                missing.map_or(Ok(()), |value| self.require_fit(id, (&Value::integer(value), span), seen))
            }
            SetForm::Union(parts) => {
                parts.iter().try_for_each(|(part, span)| self.require_fit(id, (part, *span), seen))
            }
            SetForm::Cases(conditions, parts) => {
                let mut faults = Vec::new();
                for (part, span) in parts {
                    faults.push([None, self.apart(|this| this.require_fit(id, (part, *span), seen))?.1]);
                }
                self.raise_in_branches(conditions, &faults);
                Ok(())
            }
        }
    }

    /// The code of a member for a variable, picked by new inputs if there are several.
    pub(super) fn pick(&mut self, id: VariableId, value: &Value) -> Vec<Lit> {
        let (domain, variable) = (self.variables[id].domain.clone(), self.variables[id].number);
        self.pick_from(&mut Picker { domain, variable, inputs: Vec::new(), seen: HashMap::default() }, value).code
    }

    fn pick_from(&mut self, picker: &mut Picker, value: &Value) -> Pick {
        let &Value::Set(id, _) = value else {
            return Pick { code: picker.domain.encode(self.aig(), value), inputs: 0 };
        };
        if let Some(known) = picker.seen.get(&id) {
            return known.clone();
        }
        let pick = with_stack(|| match &*self.sets[id].form.clone() {
            &SetForm::Range(low, high) => {
                let runs = picker.domain.codes_between(low, high);
                self.pick_among(picker, runs, Vec::new())
            }
            SetForm::Union(parts) => {
                let (mut runs, mut others) = (Vec::new(), Vec::new());
                for (part, _) in parts {
                    let pick = self.pick_from(picker, part);
                    match words::as_constant(&pick.code) {
                        Some(code) => runs.push((code, code)),
                        None => others.push(pick),
                    }
                }
                self.pick_among(picker, runs, others)
            }
            SetForm::Cases(conditions, parts) => {
                let picks = parts.iter().map(|(part, _)| self.pick_from(picker, part)).collect();
                let (codes, inputs) = codes_and_inputs(picks);
                Pick { code: words::first_of(self.aig(), conditions, codes), inputs }
            }
        });
        picker.seen.insert(id, pick.clone());
        pick
    }

    /// Picks from runs of constant codes, each given by its ends, and from other options.
    fn pick_among(&mut self, picker: &mut Picker, mut runs: Vec<(i64, i64)>, mut options: Vec<Pick>) -> Pick {
        let width = picker.domain.width();
        runs.sort_unstable();
        runs.dedup();
        let without_gaps = runs.array_windows().all(|[(_, last), (first, _)]| last + 1 == *first);
        if without_gaps && let [(first, _), .., (_, last)] = runs[..] {
            runs = vec![(first, last)];
        }
        if picker.domain.greatest_code().is_some_and(|greatest| runs == [(0, greatest as i64)]) {
            options.clear();
        }
        for (first, last) in runs {
            let inputs = words::width_for(last.abs_diff(first));
            let free = self.choice_inputs(picker, inputs);
            let distance = words::resized(&words::fold_into(self.aig(), &free, last.abs_diff(first)), width, false);
            options.push(Pick { code: words::add(self.aig(), &distance, &words::constant(first, width)), inputs });
        }
        if options.is_empty() {
            return Pick { code: words::constant(0, width), inputs: 0 };
        }
        let (codes, inner) = codes_and_inputs(options);
        let inputs = inner + words::width_for(codes.len() as u64 - 1);
        let position = self.choice_inputs(picker, inputs);
        Pick { code: words::select(self.aig(), &position[inner..], codes), inputs }
    }

    fn choice_inputs(&mut self, picker: &mut Picker, count: usize) -> Vec<Lit> {
        for position in picker.inputs.len()..count {
            let bit = position.min(picker.domain.width().saturating_sub(1)) as u32;
            picker.inputs.push(self.design.system.add_input(Label {
                variable: Some(picker.variable),
                bit,
                rank: None,
            }));
        }
        picker.inputs[..count].to_vec()
    }
}

fn codes_and_inputs(picks: Vec<Pick>) -> (Vec<Vec<Lit>>, usize) {
    let inputs = picks.iter().map(|pick| pick.inputs).max().unwrap_or(0);
    (picks.into_iter().map(|pick| pick.code).collect(), inputs)
}
