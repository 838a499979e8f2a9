//! Types, constants, variables, functions and interfaces.

use fusee_core::Diagnostic;
use fusee_machine::model::*;

use super::globals::Sort;
use super::{Resolved, Resolver, duplicate, mistyped};
use crate::tree;

/// How many parts a value may have, counting the arrays and records inside it as well as their elements.
const MAX_VALUE_SIZE: usize = 65_536;

/// Whether every way through these actions ends in a `return`.
fn always_returns(actions: &[Action], library: &Library) -> bool {
    let returns = |actions: &[Action]| always_returns(actions, library);
    let all_return = |branches: &[Branch]| branches.iter().all(|branch| returns(&branch.body));
    actions.iter().any(|action| match &action.kind {
        ActionKind::Return(_) => true,
        ActionKind::Block(actions) => returns(actions),
        ActionKind::If { branches, otherwise } => all_return(branches) && returns(otherwise),
        ActionKind::Choice(branches) => all_return(branches),
        ActionKind::Switch { subject, cases, otherwise } => {
            let has_case = |value| cases.iter().any(|case| case.guard.kind == value);
            let is_exhaustive = match subject.ty {
                Type::Boolean => [false, true].map(ExpressionKind::Boolean).into_iter().all(has_case),
                Type::Enum(id) => (0..library.enums[id].literals.len()).map(ExpressionKind::Literal).all(has_case),
                _ => false,
            };
            all_return(cases) && (is_exhaustive || returns(otherwise))
        }
        _ => false,
    })
}

impl Resolver<'_> {
    /// An enum or a record that is spelled out takes the name of what is being declared.
    pub(super) fn ty(&mut self, ty: &tree::Type, owner: &Name) -> Resolved<Type> {
        let (name, package) = (owner.clone(), self.scope.package);
        let ty = match ty {
            tree::Type::Named(name) => match name.text.as_str() {
                "void" => Type::Void,
                "boolean" => Type::Boolean,
                "integer" => Type::Integer,
                "decimal" | "rational" => Type::Real,
                "natural" if !self.is_global(name, Sort::Type) => {
                    let warning =
                        Diagnostic::warning("natural", "`natural` is read as `integer`, which can be negative");
                    self.diagnostics.push(warning.at(name.span).hint("state the bound in an invariant"));
                    Type::Integer
                }
                "real" if !self.is_global(name, Sort::Type) => Type::Real,
                _ => self.declared_type(name)?,
            },
            tree::Type::Range => Type::Range,
            tree::Type::Enum(literals) => {
                self.check_distinct(literals);
                self.library.enums.push(Enum { name, package, literals: literals.clone() });
                Type::Enum(self.library.enums.len() - 1)
            }
            tree::Type::Record(fields) => {
                let fields = self.slots(fields)?;
                self.record_sizes.push(fields.iter().map(|field| self.size(&field.ty)).fold(1, usize::saturating_add));
                self.library.records.push(Record { name, package, fields });
                Type::Record(self.library.records.len() - 1)
            }
            tree::Type::Array(element, length) => {
                let element = self.nested(owner.span, |this| this.value_type(element, owner));
                let count = self.known_integer(length)?;
                if count < 1 {
                    return self.fail(mistyped(length.span, format!("an array cannot have {count} elements")));
                }
                Type::Array(element?.into(), count as usize)
            }
        };
        if self.size(&ty) > MAX_VALUE_SIZE {
            let message = format!("`{}` is too large: the limit is {MAX_VALUE_SIZE} parts", owner.text);
            return self.fail(Diagnostic::error("limit", message).at(owner.span));
        }
        Ok(ty)
    }

    fn size(&self, ty: &Type) -> usize {
        match ty {
            Type::Record(id) => self.record_sizes[*id],
            Type::Array(element, length) => self.size(element).saturating_mul(*length).saturating_add(1),
            _ => 1,
        }
    }

    fn value_type(&mut self, ty: &tree::Type, owner: &Name) -> Resolved<Type> {
        match self.ty(ty, owner)? {
            Type::Void => {
                self.fail(mistyped(owner.span, format!("`{}` holds a value, so it cannot be void", owner.text)))
            }
            ty => Ok(ty),
        }
    }

    pub(super) fn slot(&mut self, slot: &tree::Slot) -> Resolved<Slot> {
        let ty = self.nested(slot.name.span, |this| this.value_type(&slot.ty, &slot.name))?;
        Ok(Slot { name: slot.name.clone(), ty })
    }

    pub(super) fn slots(&mut self, slots: &[tree::Slot]) -> Resolved<Vec<Slot>> {
        self.check_distinct(slots.iter().map(|slot| &slot.name));
        self.all(slots, Self::slot)
    }

    pub(super) fn constant(
        &mut self,
        name: &Name,
        ty: &tree::Type,
        value: Option<&tree::Expression>,
    ) -> Resolved<usize> {
        let ty = self.value_type(ty, name)?;
        let Some(value) = value else {
            let error = mistyped(name.span, format!("the constant `{}` has no value", name.text));
            return self.fail(error.hint("add `:=` and its value"));
        };
        let value = self.pure("a constant", |this| this.typed(value, &ty))?;
        self.constant_values.push(self.fold(&value));
        self.library.constants.push(Constant { name: name.clone(), package: self.scope.package, value });
        Ok(self.library.constants.len() - 1)
    }

    /// It is declared whatever goes wrong. If its type has failed it is void, and reading it fails quietly.
    pub(super) fn variable(&mut self, variable: &tree::Variable) -> Variable {
        let name = variable.slot.name.clone();
        let ty = self.slot(&variable.slot).map_or(Type::Void, |slot| slot.ty);
        let given =
            variable.initial.as_ref().filter(|_| ty != Type::Void).and_then(|value| self.typed(value, &ty).ok());
        let initial = given.unwrap_or(Expression { kind: ExpressionKind::Default, ty: ty.clone(), span: name.span });
        Variable {
            name,
            ty,
            initial,
            is_resettable: variable.is_resettable,
            is_transient: variable.is_transient,
            is_mark: false,
        }
    }

    pub(super) fn signature(
        &mut self,
        name: &Name,
        function: &tree::Function,
        owner: Option<ComponentId>,
    ) -> Resolved<FunctionId> {
        let (locals, result) = (self.slots(&function.parameters), self.ty(&function.result, name));
        self.library.functions.push(Function {
            name: name.clone(),
            package: self.scope.package,
            owner,
            is_lambda: function.is_lambda,
            parameters: function.parameters.len(),
            locals: locals?,
            result: result?,
            body: Vec::new(),
        });
        Ok(self.library.functions.len() - 1)
    }

    pub(super) fn function_body(&mut self, id: FunctionId, function: &tree::Function) {
        let Function { name, locals, result, .. } = self.library.functions[id].clone();
        self.scope.visible = (0..locals.len()).map(|parameter| (parameter, false)).collect();
        self.scope.locals = locals;
        self.scope.result = Some(result.clone());
        self.scope.pure_place = function.is_lambda.then_some("a lambda");
        if let Ok(body) = self.actions(&function.body) {
            if result != Type::Void && !always_returns(&body, &self.library) {
                let error = mistyped(name.span, format!("`{}` can end without returning a value", name.text));
                self.diagnostics.push(error.hint("end every way through it with `return`"));
            }
            self.library.functions[id].body = body;
        }
        self.library.functions[id].locals = std::mem::take(&mut self.scope.locals);
        self.scope.visible.clear();
        (self.scope.result, self.scope.pure_place) = (None, None);
    }

    pub(super) fn interface(&mut self, name: &Name, interface: &tree::Interface) -> Resolved<InterfaceId> {
        let parents = self.all(&interface.parents, |this, parent| this.item(parent, Sort::Interface));
        let own = self.all(&interface.events, Self::event_declaration);
        let (parents, own) = (parents?, own?);
        let (mut events, mut invariants) = (Vec::new(), Vec::new());
        for &parent in &parents {
            let parent = self.library.interfaces[parent].clone();
            let places: Vec<_> = parent.events.into_iter().map(|event| self.add_event(&mut events, event)).collect();
            for mut invariant in parent.invariants {
                renumber_events(&mut invariant, &places);
                if !invariants.contains(&invariant) {
                    invariants.push(invariant);
                }
            }
        }
        for event in own {
            self.add_event(&mut events, event);
        }
        let (id, package) = (self.library.interfaces.len(), self.scope.package);
        self.library.interfaces.push(Interface { name: name.clone(), package, parents, events, invariants });
        let this = Name { text: "this".into(), span: name.span };
        self.scope.ports = vec![Port { name: this, interface: id, is_provided: true, invariants: Vec::new() }];
        let invariants = self.invariants(&interface.invariants);
        self.library.interfaces[id].invariants.extend(invariants);
        Ok(id)
    }

    /// An event that is inherited along two ways counts once.
    fn add_event(&mut self, events: &mut Vec<Event>, event: Event) -> usize {
        let Some(place) = events.iter().position(|known| known.name.text == event.name.text) else {
            events.push(event);
            return events.len() - 1;
        };
        if events[place].name != event.name {
            self.diagnostics.push(duplicate(&event.name));
        }
        place
    }

    fn event_declaration(&mut self, event: &tree::Event) -> Resolved<Event> {
        Ok(Event {
            name: event.name.clone(),
            direction: event.direction,
            is_persistent: event.is_persistent,
            parameters: self.slots(&event.parameters)?,
            priority: self.priority(event.priority.as_ref())?,
        })
    }

    pub(super) fn invariants(&mut self, invariants: &[tree::Expression]) -> Vec<Expression> {
        self.pure("an invariant", |this| this.all(invariants, Self::condition)).unwrap_or_default()
    }
}

fn renumber_events(expression: &mut Expression, places: &[usize]) {
    use ExpressionKind::*;
    let operands: Vec<&mut Expression> = match &mut expression.kind {
        Present(input) | Argument(input, _) => return input.event = places[input.event],
        Record(all) | Array(all) | Call(_, all) => all.iter_mut().collect(),
        Within(_, one) | Field(one, _) | Unary(_, one) => vec![one],
        Range(left, right) | Index(left, right) | Binary(_, left, right) => vec![left, right],
        Conditional(condition, then, otherwise) => vec![condition, then, otherwise],
        _ => Vec::new(),
    };
    operands.into_iter().for_each(|operand| renumber_events(operand, places));
}
