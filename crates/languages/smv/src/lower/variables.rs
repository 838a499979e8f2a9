//! The latches and inputs of variables, and their values now and in the next state.

use fusee_circuit::{Label, Latch, Lit, Moment, Role, words};
use fusee_core::Span;

use super::assignments::Assignment;
use super::constraints::Equation;
use super::domain::Domain;
use super::memo::{Reads, Task};
use super::value::Value;
use super::{At, Lowering, Outcome, Place, Time, VariableId, error};
use crate::tree::Nature;
use crate::{Declared, limits};

pub(super) struct Variable {
    pub name: String,
    pub nature: Nature,
    pub domain: Domain,
    pub span: Span,
    /// Its position in the order of declaration.
    pub number: u32,
    /// `x := e`
    pub always: Option<Assignment>,
    pub initially: Option<Assignment>,
    /// At most one for each process.
    pub next: Vec<Assignment>,
    pub equation: Option<Equation>,
    /// Its latches or inputs. It has none if it is a function of other variables.
    pub bits: Option<Vec<Lit>>,
}

impl Lowering {
    pub(super) fn add_variable(
        &mut self,
        name: String,
        nature: Nature,
        domain: Domain,
        span: Span,
    ) -> Outcome<VariableId> {
        self.variable_bits += domain.width().max(1);
        limits::VARIABLE_BITS.check(self.variable_bits, span)?;
        let (always, initially, equation, bits) = (None, None, None, None);
        self.variables.push(Variable {
            name,
            nature,
            domain,
            span,
            number: 0,
            always,
            initially,
            next: Vec::new(),
            equation,
            bits,
        });
        Ok(self.variables.len() - 1)
    }

    /// Numbers the variables, gives bits to those that surely need them, and lists them in order.
    pub(super) fn lay_out_variables(&mut self) -> Vec<VariableId> {
        let declared = self.declarations.iter().flat_map(|declaration| declaration.variables.clone());
        let order: Vec<VariableId> = self.selector.into_iter().chain(declared).collect();
        for (number, &id) in order.iter().enumerate() {
            self.variables[id].number = number as u32;
            if self.variables[id].nature == Nature::Input {
                self.variables[id].bits = Some(self.free_code(id));
            } else if self.variables[id].always.is_none() {
                self.add_leaves(id);
            }
        }
        order
    }

    pub fn inventory(&self) -> Vec<Declared> {
        /// A longer range is not spelled out.
        const MOST_VALUES: i64 = 1000;
        let declared = |Variable { name, nature, domain, .. }: &Variable| {
            let listed = |values: Vec<String>| format!("{{{}}}", values.join(", "));
            let text = match *domain {
                Domain::Range(low, high) if high - low < MOST_VALUES => {
                    listed((low..=high).map(|one| one.to_string()).collect())
                }
                Domain::Listed(ref table) => listed(table.texts(&self.names).iter().map(ToString::to_string).collect()),
                Domain::Boolean => "boolean".into(),
                Domain::Word { width, signed } => format!("{}signed word[{width}]", if signed { "" } else { "un" }),
                _ => domain.describe(&self.names),
            };
            let (bits, is_input, is_frozen) = (domain.width(), *nature == Nature::Input, *nature == Nature::Frozen);
            let size = domain.greatest_code().map_or((bits as f64).exp2(), |greatest| greatest as f64 + 1.0);
            Declared { name: name.clone(), is_input, is_frozen, domain: text, bits, size }
        };
        let mut variables: Vec<&Variable> = self.variables.iter().collect();
        variables.sort_by_key(|variable| variable.number);
        variables.into_iter().map(declared).collect()
    }

    fn add_leaves(&mut self, id: VariableId) -> Vec<Lit> {
        let leaves: Vec<Lit> = (0..self.variables[id].domain.width()).map(|_| self.aig().leaf()).collect();
        self.variables[id].bits = Some(leaves.clone());
        leaves
    }

    fn label(&self, id: VariableId, bit: usize) -> Label {
        Label { variable: Some(self.variables[id].number), bit: bit as u32, rank: None }
    }

    /// Any value of the variable's type, picked by new inputs.
    pub(super) fn free_code(&mut self, id: VariableId) -> Vec<Lit> {
        let labels: Vec<Label> = (0..self.variables[id].domain.width()).map(|bit| self.label(id, bit)).collect();
        let inputs: Vec<Lit> = labels.into_iter().map(|label| self.design.system.add_input(label)).collect();
        match self.variables[id].domain.greatest_code() {
            Some(greatest) => words::fold_into(self.aig(), &inputs, greatest),
            None => inputs,
        }
    }

    pub(super) fn read(&mut self, id: VariableId, time: Time, span: Span) -> Outcome<Value> {
        let variable = &self.variables[id];
        let is_input = variable.nature == Nature::Input;
        self.reads.include(Reads { variable: true, next: false, input: is_input.then_some(id) });
        match (time, &variable.bits) {
            (Time::Static, _) => Ok(variable.domain.decode(words::constant(0, variable.domain.width()))),
            (Time::Next, _) if is_input => {
                let message = format!("the input `{}` belongs to a step, and has no next value", variable.name);
                Err(error("input", message, span).into())
            }
            (Time::Now, Some(bits)) => Ok(variable.domain.decode(bits.clone())),
            _ => {
                // What the assignments of a variable read or risk is their own affair, and not its reader's.
                let done = self.remembered(Task::Variable(id, time), span, |this| this.work_out(id, time, span))?;
                self.value_of(done.place, time, span)
            }
        }
    }

    #[inline(never)]
    fn work_out(&mut self, id: VariableId, time: Time, span: Span) -> Outcome<Place> {
        let code = match time {
            Time::Next => self.next_code(id)?,
            Time::Now => self.present_code(id)?,
            _ => {
                self.constrain_start(id)?;
                return self.read(id, Time::Now, span).map(Place::Value);
            }
        };
        Ok(Place::Value(self.variables[id].domain.decode(code)))
    }

    pub(super) fn running(&mut self, process: usize, time: Time, span: Span) -> Outcome<Lit> {
        let Some(selector) = self.selector else { return Ok(Lit::TRUE) };
        let code = self.code_at(selector, time, span)?;
        Ok(words::is(self.aig(), &code, process as i64))
    }

    fn code_at(&mut self, id: VariableId, time: Time, span: Span) -> Outcome<Vec<Lit>> {
        let value = self.read(id, time, span)?;
        Ok(self.variables[id].domain.encode(&mut self.design.system.aig, &value))
    }

    /// For `x := e`. Only a choice needs latches.
    fn present_code(&mut self, id: VariableId) -> Outcome<Vec<Lit>> {
        let Some(assignment) = self.variables[id].always.clone() else { return Ok(self.add_leaves(id)) };
        let (value, fault) = self.assigned_in_state(id, &assignment, Time::Now)?;
        self.faults.charge(Moment::Running, fault);
        if self.is_single(&value) {
            return Ok(self.pick(id, &value));
        }
        let leaves = self.add_leaves(id);
        self.start_within(id, &value, fault)?;
        Ok(leaves)
    }

    fn constrain_start(&mut self, id: VariableId) -> Outcome<()> {
        if let Some(assignment) = self.variables[id].always.clone() {
            self.assigned_in_state(id, &assignment, Time::Start)?;
        } else if let Some(assignment) = self.variables[id].initially.clone() {
            let (value, fault) = self.assigned_in_state(id, &assignment, Time::Start)?;
            self.faults.charge(Moment::Start, fault);
            self.start_within(id, &value, fault)?;
        }
        Ok(())
    }

    fn next_code(&mut self, id: VariableId) -> Outcome<Vec<Lit>> {
        let Variable { nature, span, .. } = self.variables[id];
        if nature == Nature::Frozen {
            return self.code_at(id, Time::Now, span);
        }
        let value = if let Some(assignment) = self.variables[id].always.clone() {
            // This finds a wrong assignment. Its faults have been charged for every state, the next included.
            self.read(id, Time::Now, span)?;
            self.options(&assignment.value, At { scope: assignment.scope, time: Time::Next })?
        } else if !self.variables[id].next.is_empty() {
            self.assigned_next(id)?
        } else {
            return Ok(self.try_equation(id)?.unwrap_or_else(|| self.free_code(id)));
        };
        Ok(self.pick(id, &value))
    }

    pub(super) fn list_variables(&mut self, order: &[VariableId]) {
        for &id in order {
            let Variable { nature, span, .. } = self.variables[id];
            let Some(value) = self.attempt(|this| this.read(id, Time::Now, span)) else { continue };
            let role = if nature == Nature::Input { Role::Input } else { Role::State };
            self.design.signals.extend(value.signal(self.variables[id].name.clone(), role, &self.names));
        }
    }

    pub(super) fn add_latches(&mut self, order: &[VariableId]) {
        for &id in order {
            let Variable { nature: Nature::State | Nature::Frozen, span, bits: Some(ref bits), .. } =
                self.variables[id]
            else {
                continue;
            };
            let bits = bits.clone();
            if self.variables[id].initially.is_some() {
                self.attempt(|this| this.read(id, Time::Start, span));
            }
            let next = self.attempt(|this| this.code_at(id, Time::Next, span)).unwrap_or_else(|| bits.clone());
            for (bit, (&now, next)) in bits.iter().zip(next).enumerate() {
                let label = self.label(id, bit);
                self.design.system.latches.push(Latch { now, next, initial: None, label });
            }
        }
    }
}
