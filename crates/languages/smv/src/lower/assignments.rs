//! `ASSIGN`.

use foldhash::HashMap;
use fusee_circuit::{Lit, Moment};
use fusee_core::Span;

use super::evaluate::mismatch;
use super::faults::Fault;
use super::operators::comparable;
use super::value::{Class, Value};
use super::{At, Define, Entity, Lowering, Outcome, Place, ScopeId, Time, VariableId, error};
use crate::limits::with_stack;
use crate::tree::{Assigned, Expression, Form, Key, Nature, Statement, Tree};

#[derive(Clone)]
pub(super) struct Assignment {
    pub value: Tree,
    pub scope: ScopeId,
    /// That of the left side.
    span: Span,
}

impl Lowering {
    /// Hands each assignment to its variable.
    pub(super) fn record_assignments(&mut self, statements: &[(&Statement, ScopeId)]) {
        for &(statement, scope) in statements {
            let Statement::Assign(assigned, target, value) = statement else { continue };
            let assignment = Assignment { value: value.clone(), scope, span: target.span };
            self.attempt(|this| match this.locate(target, scope)? {
                Some(Entity::Scope(array)) if this.scopes[array].bounds.is_some() => {
                    this.record_whole(*assigned, array, assignment)
                }
                entity => this.record(*assigned, entity, assignment),
            });
        }
    }

    fn record(&mut self, assigned: Assigned, target: Option<Entity>, assignment: Assignment) -> Outcome<()> {
        let Some(Entity::Variable(id)) = target else {
            let problem = error("assignment", "expected a variable on the left of `:=`", assignment.span);
            return Err(problem
                .hint("a `DEFINE` cannot be assigned, and an index must be a constant within bounds")
                .into());
        };
        let (variable, scopes) = (&mut self.variables[id], &self.scopes);
        let in_same_process = |other: &Assignment| scopes[other.scope].process == scopes[assignment.scope].process;
        let problem = match (assigned, variable.nature) {
            (_, Nature::Input) => "is an input, so it cannot be assigned",
            (Assigned::Always | Assigned::Next, Nature::Frozen) => "is frozen, so only its `init` can be assigned",
            _ if variable.always.is_some() => "is already assigned in every state",
            (Assigned::Always | Assigned::Initially, _) if variable.initially.is_some() => "already has an `init`",
            (Assigned::Always, _) if !variable.next.is_empty() => "already has a `next`",
            (Assigned::Next, _) if variable.next.iter().any(in_same_process) => "already has a `next`",
            _ => {
                match assigned {
                    Assigned::Always => variable.always = Some(assignment),
                    Assigned::Initially => variable.initially = Some(assignment),
                    Assigned::Next => variable.next.push(assignment),
                }
                return Ok(());
            }
        };
        Err(error("assignment", format!("`{}` {problem}", variable.name), assignment.span).into())
    }

    /// Assigns an array element by element, from a hidden definition so that the right side is evaluated once.
    fn record_whole(&mut self, assigned: Assigned, array: ScopeId, assignment: Assignment) -> Outcome<()> {
        let Assignment { value: body, scope, span } = assignment;
        let (shape, _) = self.apart(|this| this.evaluate(&body, At::statically(scope)))?;
        let name = self.names.intern(&format!("(array {})", self.defines.len()));
        let (key, value) = (Key::Name(name), Expression::new(Form::Name(name), body.span));
        self.defines.push(Define { owner: scope, key, body, scope, is_parameter: true });
        self.declare(scope, key, Entity::Define(self.defines.len() - 1), span)?;
        self.record_elements(assigned, Place::Entity(Entity::Scope(array)), &shape, Assignment { value, scope, span })
    }

    fn record_elements(&mut self, assigned: Assigned, target: Place, shape: &Value, whole: Assignment) -> Outcome<()> {
        let Some((first, last)) = self.bounds_of(&target) else {
            return self.record(assigned, if let Place::Entity(entity) = target { Some(entity) } else { None }, whole);
        };
        let (class, span) = (Class::Array { first, last }, whole.value.span);
        if shape.class() != class || shape.is_set() {
            return Err(mismatch(class, shape, span));
        }
        for (index, shape) in (first..).zip(shape.elements()) {
            let element = self.element_at(&target, index, Time::Static, whole.span)?;
            let value =
                Expression::new(Form::Index(whole.value.clone(), Expression::new(Form::Integer(index), span)), span);
            with_stack(|| self.record_elements(assigned, element, shape, Assignment { value, ..whole }))?;
        }
        Ok(())
    }

    /// The right side, and the faults of assigning it.
    fn assigned(&mut self, id: VariableId, assignment: &Assignment, time: Time) -> Outcome<(Value, Fault)> {
        self.apart(|this| {
            let value = this.options(&assignment.value, At { scope: assignment.scope, time })?;
            this.check_assignable(id, &value, assignment.value.span)?;
            Ok(value)
        })
    }

    #[inline(never)]
    fn check_assignable(&mut self, id: VariableId, value: &Value, span: Span) -> Outcome<()> {
        comparable(self.variables[id].domain.class(), (value, span))?;
        self.require_fit(id, (value, span), &mut HashMap::default())
    }

    /// For `x :=` and `init(x) :=`, which speak of one state.
    pub(super) fn assigned_in_state(
        &mut self,
        id: VariableId,
        assignment: &Assignment,
        time: Time,
    ) -> Outcome<(Value, Fault)> {
        let (result, reads) = self.watching(|this| this.assigned(id, assignment, time))?;
        self.forbid_steps(reads, "an assignment without `next` on its left", assignment.value.span)?;
        Ok(result)
    }

    /// Lets a variable with latches start with a member of a set, or with anything where that set has no meaning.
    pub(super) fn start_within(&mut self, id: VariableId, set: &Value, fault: Fault) -> Outcome<()> {
        let own = self.read(id, Time::Now, self.variables[id].span)?;
        let (is_member, is_excused) = (self.contains(set, &own)?, self.faults.occurs(fault));
        let allowed = self.aig().or(is_member, is_excused);
        self.design.system.initial.push(allowed);
        Ok(())
    }

    /// What the running process assigns, or else the present value.
    pub(super) fn assigned_next(&mut self, id: VariableId) -> Outcome<Value> {
        let span = self.variables[id].span;
        let (mut conditions, mut options) = (Vec::new(), Vec::new());
        for assignment in self.variables[id].next.clone() {
            let (value, fault) = self.assigned(id, &assignment, Time::Now)?;
            let runs = self.running(self.scopes[assignment.scope].process, Time::Now, span)?;
            let fault = self.join([(runs, fault)]);
            self.faults.charge(Moment::Running, fault);
            if self.selector.is_none() {
                return Ok(value);
            }
            conditions.push(runs);
            options.push((value, assignment.value.span));
        }
        conditions.push(Lit::TRUE);
        options.push((self.read(id, Time::Now, span)?, span));
        self.cases(conditions, options)
    }
}
