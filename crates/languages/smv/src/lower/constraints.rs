//! `INIT`, `INVAR`, `TRANS` and fairness.

use foldhash::{HashMap, HashSet};
use fusee_circuit::{Aig, Lit, Moment, Node, words};
use fusee_core::Span;

use super::faults::Fault;
use super::memo::Reads;
use super::value::Class;
use super::{At, DefineId, Entity, Lowering, Outcome, ScopeId, Stop, VariableId, error};
use crate::tree::{Constraint, Expression, Form, Key, Name, Nature, Operator, Statement, Tree, operands};

/// A conjunct `next(v) = e` of a `TRANS`, for a variable that has no other next value.
pub(super) struct Equation {
    value: Tree,
    scope: ScopeId,
    /// Once it has become the next-state function: when `e` lies in the type of `v`, and its faults.
    remainder: Option<(Lit, Fault)>,
}

/// A top-level conjunct of a `TRANS`.
pub(super) struct Conjunct {
    condition: Tree,
    scope: ScopeId,
    /// The variable whose equation it is.
    variable: Option<VariableId>,
}

impl Lowering {
    /// Splits each `TRANS` into its conjuncts, and hands the equations among them to their variables.
    pub(super) fn record_equations(&mut self, statements: &[(&Statement, ScopeId)]) -> Vec<Vec<Conjunct>> {
        let mut transitions = Vec::new();
        let mut opened = HashSet::default();
        for &(statement, scope) in statements {
            let Statement::Constraint(Constraint::Trans, whole) = statement else { continue };
            let (mut pending, mut conjuncts) = (vec![(whole.clone(), scope)], Vec::new());
            while let Some((condition, scope)) = pending.pop() {
                match &condition.form {
                    Form::Chain(first, rest) if rest[0].0 == Operator::And => {
                        let parts: Vec<_> = operands(first, rest).map(|part| (part.clone(), scope)).collect();
                        pending.extend(parts.into_iter().rev());
                    }
                    // Generated models give a name to every part.
                    Form::Name(name)
                        if let Some(id) = self.plain_define(*name, scope)
                            && opened.insert(id) =>
                    {
                        pending.push((self.defines[id].body.clone(), self.defines[id].scope));
                    }
                    _ => {
                        conjuncts.push(Conjunct { variable: self.record_equation(&condition, scope), condition, scope })
                    }
                }
            }
            transitions.push(conjuncts);
        }
        transitions
    }

    fn plain_define(&self, name: Name, scope: ScopeId) -> Option<DefineId> {
        let &Entity::Define(id) = self.members.get(&(scope, Key::Name(name)))? else { return None };
        (!self.symbols.contains_key(&name)).then_some(id)
    }

    fn record_equation(&mut self, conjunct: &Tree, scope: ScopeId) -> Option<VariableId> {
        let truth = |value| Expression::new(Form::Boolean(value), conjunct.span);
        let (readings, any_type) = match &conjunct.form {
            Form::Chain(left, rest) if let [(operator @ (Operator::Equal | Operator::Iff), right)] = &rest[..] => {
                (vec![(left, right.clone()), (right, left.clone())], *operator == Operator::Equal)
            }
            Form::Not(operand) => (vec![(operand, truth(false))], false),
            _ => (vec![(conjunct, truth(true))], false),
        };
        readings.into_iter().find_map(|(side, value)| {
            let Form::Next(target) = &side.form else { return None };
            // An error here comes up again when the conjunct is evaluated.
            let Ok(Some(Entity::Variable(id))) = self.locate(target, scope) else { return None };
            let variable = &mut self.variables[id];
            let is_free = variable.nature == Nature::State
                && variable.always.is_none()
                && variable.next.is_empty()
                && variable.equation.is_none();
            (is_free && (any_type || variable.domain.class() == Class::Boolean)).then(|| {
                variable.equation = Some(Equation { value, scope, remainder: None });
                id
            })
        })
    }

    /// The next code of a variable by its equation, unless that leads in a circle or is ill-typed.
    pub(super) fn try_equation(&mut self, id: VariableId) -> Outcome<Option<Vec<Lit>>> {
        let Some(mut equation) = self.variables[id].equation.take() else { return Ok(None) };
        self.memo.trials += 1;
        let outcome = self.apart(|this| this.evaluate(&equation.value, At::now(equation.scope)));
        self.memo.trials -= 1;
        let variable = &mut self.variables[id];
        match outcome {
            Ok((value, fault)) if !value.is_set() && variable.domain.class().compares_with(value.class()) => {
                equation.remainder = Some((variable.domain.holds(&mut self.design.system.aig, &value), fault));
                variable.equation = Some(equation);
                let code = self.pick(id, &value);
                if fault.is_none() {
                    return Ok(Some(code));
                }
                // A value that means nothing must not make another conjunct false, which would excuse the fault.
                let (is_faulty, free) = (self.faults.occurs(fault), self.free_code(id));
                Ok(Some(words::choose(self.aig(), is_faulty, &free, &code)))
            }
            Ok(_) | Err(Stop::NoFunction) => Ok(None),
            Err(stop) => Err(stop),
        }
    }

    pub(super) fn add_constraints(&mut self, statements: &[(&Statement, ScopeId)], transitions: &[Vec<Conjunct>]) {
        for transition in transitions {
            self.add_transition(transition);
        }
        for &(statement, scope) in statements {
            self.attempt(|this| {
                match statement {
                    Statement::Constraint(kind, condition) => this.add_constraint(*kind, condition, scope)?,
                    Statement::Compassion([premise, goal]) => {
                        let pair = [this.fairness(premise, scope)?, this.fairness(goal, scope)?];
                        this.design.system.compassion.push(pair);
                    }
                    _ => {}
                }
                Ok(())
            });
        }
        let system = &mut self.design.system;
        system.justice.retain(|&holds| holds != Lit::TRUE);
        for list in [&mut system.initial, &mut system.invariants, &mut system.step_constraints] {
            *list = conjuncts(&system.aig, std::mem::take(list));
        }
        self.extract_initial_values();
        self.add_domain();
    }

    fn add_transition(&mut self, transition: &[Conjunct]) {
        let mut parts = Vec::new();
        for Conjunct { condition, scope, variable } in transition {
            let remainder = variable.and_then(|id| self.variables[id].equation.as_ref()?.remainder);
            let evaluate = |this: &mut Self| this.apart(|this| this.condition(condition, At::now(*scope)));
            parts.extend(remainder.or_else(|| self.attempt(evaluate)));
        }
        self.design.system.step_constraints.extend(parts.iter().map(|&(holds, _)| holds));
        let raised = self.apart(|this| {
            this.raise_unless_decided(&parts);
            Ok(())
        });
        self.faults.charge(Moment::Running, raised.ok().and_then(|((), fault)| fault));
    }

    fn add_constraint(&mut self, kind: Constraint, condition: &Expression, scope: ScopeId) -> Outcome<()> {
        let (section, moment) = match kind {
            Constraint::Init => ("`INIT`", Moment::Start),
            Constraint::Invar => ("`INVAR`", Moment::Running),
            Constraint::Justice => {
                return self.fairness(condition, scope).map(|holds| self.design.system.justice.push(holds));
            }
            Constraint::Trans => return Ok(()),
        };
        let ((holds, fault), reads) =
            self.watching(|this| this.apart(|this| this.condition(condition, At::now(scope))))?;
        self.forbid_steps(reads, section, condition.span)?;
        self.faults.charge(moment, fault);
        let system = &mut self.design.system;
        match moment {
            Moment::Start => system.initial.push(system.aig.or(holds, self.faults.occurs(fault))),
            Moment::Running => system.invariants.push(holds),
        }
        Ok(())
    }

    fn fairness(&mut self, condition: &Expression, scope: ScopeId) -> Outcome<Lit> {
        let ((holds, fault), reads) =
            self.watching(|this| this.apart(|this| this.condition(condition, At::now(scope))))?;
        self.forbid_steps(Reads { input: None, ..reads }, "a fairness constraint", condition.span)?;
        self.faults.charge(Moment::Running, fault);
        Ok(holds)
    }

    /// Refuses what belongs to a step in a place that speaks of one state.
    pub(super) fn forbid_steps(&self, reads: Reads, place: &str, span: Span) -> Outcome<()> {
        if reads.next {
            return Err(error("next", format!("`next` cannot be used in {place}"), span).into());
        }
        let Some(input) = reads.input else { return Ok(()) };
        let name = if self.selector == Some(input) { "running" } else { &self.variables[input].name };
        Err(error("input", format!("the input `{name}` cannot be used in {place}"), span).into())
    }

    /// Turns the initial constraints that fix one latch into its initial value.
    fn extract_initial_values(&mut self) {
        let system = &mut self.design.system;
        let mut latches: HashMap<_, _> = system.latches.iter_mut().map(|latch| (latch.now.node(), latch)).collect();
        system.initial.retain(|lit| match latches.get_mut(&lit.node()) {
            Some(latch) => *latch.initial.get_or_insert(!lit.is_negated()) == lit.is_negated(),
            None => true,
        });
    }

    /// Says which codes are in use, and keeps the variables that start free among them.
    fn add_domain(&mut self) {
        let system = &mut self.design.system;
        let fixed: HashMap<_, _> =
            system.latches.iter().filter_map(|latch| Some((latch.now, latch.initial?))).collect();
        for variable in self.variables.iter().filter(|variable| variable.nature != Nature::Input) {
            let (Some(bits), Some(greatest)) = (&variable.bits, variable.domain.greatest_code()) else { continue };
            let at_start: Vec<Lit> =
                bits.iter().map(|bit| fixed.get(bit).map_or(*bit, |&value| Lit::constant(value))).collect();
            let [valid, valid_at_start] = [bits, &at_start].map(|bits| words::at_most(&mut system.aig, bits, greatest));
            self.design.domain.extend((valid != Lit::TRUE).then_some(valid));
            system.initial.extend((valid_at_start != Lit::TRUE).then_some(valid_at_start));
        }
    }
}

/// The smallest parts whose conjunction is that of the roots, each once.
fn conjuncts(aig: &Aig, mut pending: Vec<Lit>) -> Vec<Lit> {
    let mut seen: HashSet<Lit> = [Lit::TRUE].into_iter().collect();
    let mut found = Vec::new();
    pending.reverse();
    while let Some(lit) = pending.pop() {
        match aig.nodes()[lit.node()] {
            _ if !seen.insert(lit) => {}
            Node::And(left, right) if !lit.is_negated() => pending.extend([right, left]),
            _ => found.push(lit),
        }
    }
    found
}
