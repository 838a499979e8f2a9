//! What names stand for.

use fusee_circuit::words;
use fusee_core::Span;
use fusee_syntax::suggest;

use super::integer::Integer;
use super::memo::Task;
use super::value::{Class, Value};
use super::{At, Define, Entity, Lowering, Outcome, Place, ScopeId, Stop, Time, error};
use crate::limits::{self, with_stack};
use crate::tree::{Expression, Form, Key, Name};

impl Lowering {
    /// The entity that an expression names, or else its value.
    pub(super) fn resolve(&mut self, expression: &Expression, at: At) -> Outcome<Place> {
        let span = expression.span;
        match &expression.form {
            Form::Name(name) => self.name(*name, at, span),
            Form::SelfInstance => Ok(Place::Entity(Entity::Scope(at.scope))),
            Form::Member(owner, name) => {
                if let Some(symbol) = self.dotted_symbol(expression, at.scope) {
                    return Ok(Place::Value(symbol));
                }
                match self.container(owner, at)? {
                    Place::Entity(Entity::Scope(scope)) => self.member(scope, Key::Name(*name), at.time, span),
                    _ => Err(error("type", "this is no module instance, so it has no members", owner.span).into()),
                }
            }
            Form::Index(array, index) => self.element(array, index, at),
            _ => self.evaluate(expression, at).map(Place::Value),
        }
    }

    /// Resolves what stands before a dot or an index.
    fn container(&mut self, expression: &Expression, at: At) -> Outcome<Place> {
        Ok(match with_stack(|| self.resolve(expression, at))? {
            Place::Entity(Entity::Variable(id)) if let Some(&scope) = self.namesakes.get(&id) => {
                Place::Entity(Entity::Scope(scope))
            }
            place => place,
        })
    }

    /// The entity that an expression names whatever the values of the variables.
    pub(super) fn locate(&mut self, expression: &Expression, scope: ScopeId) -> Outcome<Option<Entity>> {
        let ((place, fault), reads) =
            self.watching(|this| this.apart(|this| this.resolve(expression, At::statically(scope))))?;
        Ok(if let (Place::Entity(entity), None, false) = (place, fault, reads.variable) { Some(entity) } else { None })
    }

    fn name(&mut self, name: Name, at: At, span: Span) -> Outcome<Place> {
        if let Some((_, value)) = self.bindings.iter().rfind(|(bound, _)| *bound == name) {
            return Ok(Place::Value(value.clone()));
        }
        let Some(symbol) = self.symbols.get(&name) else {
            return self.member(at.scope, Key::Name(name), at.time, span);
        };
        if self.members.contains_key(&(at.scope, Key::Name(name))) {
            let message = format!("`{}` is both a symbol and a name declared in this module", self.names.text(name));
            return Err(error("ambiguous", message, span).hint("rename one of them").into());
        }
        Ok(Place::Value(symbol.clone()))
    }

    fn dotted_symbol(&mut self, mut expression: &Expression, scope: ScopeId) -> Option<Value> {
        let mut parts = Vec::new();
        while self.has_dotted_symbols
            && let Form::Member(owner, name) = &expression.form
        {
            parts.push(self.names.text(*name));
            expression = owner;
        }
        let Form::Name(root) = expression.form else { return None };
        parts.push(self.names.text(root));
        parts.reverse();
        let name = self.names.intern(&parts.join("."));
        self.symbols.get(&name).filter(|_| !self.members.contains_key(&(scope, Key::Name(root)))).cloned()
    }

    pub(super) fn member(&mut self, scope: ScopeId, key: Key, time: Time, span: Span) -> Outcome<Place> {
        match self.members.get(&(scope, key)) {
            Some(&entity) => self.follow(entity, time, span),
            None => Err(self.undefined(scope, key, span)),
        }
    }

    #[cold]
    fn undefined(&self, scope: ScopeId, key: Key, span: Span) -> Stop {
        let Key::Name(name) = key else {
            return error("undefined", format!("`{}` is not declared", self.full_name(scope, key)), span).into();
        };
        let text = self.names.text(name);
        let problem = error("undefined", format!("`{}` is not declared", self.texts.excerpt(span)), span);
        let own = self.members.keys().filter_map(|&(owner, key)| match key {
            Key::Name(name) if owner == scope => Some(name),
            _ => None,
        });
        let known = own.chain(self.symbols.keys().copied()).map(|name| self.names.text(name));
        Stop::from(match text.split_once('-') {
            _ if text.ends_with('-') => problem.hint("`-` can be part of a name: put a space before `-` or `->`"),
            Some((front, rest)) if known.clone().any(|name| name == front) => {
                problem.hint(format!("`-` can be part of a name: write `{front} - {rest}` to subtract"))
            }
            _ if text == "running" => problem.hint("only a `process`, and `main` beside one, has `running`"),
            _ => suggest(problem, text, known.chain(["TRUE", "FALSE"])),
        })
    }

    /// Looks through declarations, parameters and definitions.
    pub(super) fn follow(&mut self, entity: Entity, time: Time, span: Span) -> Outcome<Place> {
        let id = match entity {
            Entity::Declared(id) => return self.declared(id, span),
            Entity::Define(id) => id,
            _ => return Ok(Place::Entity(entity)),
        };
        let done = self.remembered(Task::Define(id, time), span, |this| {
            let Define { ref body, scope, is_parameter, .. } = this.defines[id];
            let body = body.clone();
            match this.resolve(&body, At { scope, time })? {
                place @ Place::Entity(entity) if is_parameter || matches!(entity, Entity::Scope(_)) => Ok(place),
                place => this.value_of(place, time, body.span).map(Place::Value),
            }
        })?;
        self.faults.raise(done.fault);
        self.reads.include(done.reads);
        Ok(done.place)
    }

    pub(super) fn value_of(&mut self, place: Place, time: Time, span: Span) -> Outcome<Value> {
        match place {
            Place::Value(value) => Ok(value),
            Place::Entity(Entity::Variable(id)) => self.read(id, time, span),
            Place::Entity(Entity::Running(process)) => self.running(process, time, span).map(Value::Boolean),
            Place::Entity(Entity::Scope(_)) => {
                let Some((first, last)) = self.bounds_of(&place) else {
                    return Err(error("type", "this is a module instance, which has no value", span).into());
                };
                Value::array(first, self.elements(&place, first, last, time, span)?, span)
            }
            Place::Entity(entity) => self.follow(entity, time, span).and_then(|place| self.value_of(place, time, span)),
        }
    }

    pub(super) fn bounds_of(&self, place: &Place) -> Option<(i64, i64)> {
        match place {
            Place::Entity(Entity::Scope(scope)) => self.scopes[*scope].bounds,
            Place::Value(value @ Value::Array(_)) if let Class::Array { first, last } = value.class() => {
                Some((first, last))
            }
            _ => None,
        }
    }

    /// The index must lie within the bounds.
    pub(super) fn element_at(&mut self, array: &Place, index: i64, time: Time, span: Span) -> Outcome<Place> {
        match array {
            Place::Entity(Entity::Scope(scope)) => self.member(*scope, Key::Index(index), time, span),
            Place::Value(Value::Array(array)) => {
                Ok(Place::Value(array.elements[(index - array.first) as usize].clone()))
            }
            _ => Ok(array.clone()),
        }
    }

    fn elements(&mut self, array: &Place, first: i64, last: i64, time: Time, span: Span) -> Outcome<Vec<Value>> {
        // A definition can make an array an element of itself.
        self.memo.open += 1;
        let elements = (first..=last).map(|index| {
            limits::DEPENDENCY_DEPTH.check(self.memo.open, span)?;
            let element = self.element_at(array, index, time, span)?;
            with_stack(|| self.value_of(element, time, span))
        });
        let elements = elements.collect();
        self.memo.open -= 1;
        elements
    }

    /// An array, and an index that has been made to lie within its bounds.
    pub(super) fn subscript(&mut self, array: &Expression, index: &Expression, at: At) -> Outcome<(Place, Integer)> {
        let place = self.container(array, at)?;
        let Some((first, last)) = self.bounds_of(&place) else {
            let problem = error("type", "this is no array, so it has no elements", array.span);
            return Err(problem.hint("one bit of a word is selected as `w[3:3]`").into());
        };
        let position = match self.evaluate(index, at)? {
            Value::Word(word) => self.word_to_integer(&word, index.span),
            value => self.expect_integer(&value, index.span)?,
        };
        let inside = position.within(self.aig(), first, last);
        self.require(inside, index.span, |this| {
            let message = format!("the index of `{}` lies outside {first}..{last}", this.texts.excerpt(array.span));
            (message, this.culprit(&Value::Integer(position.clone()), index.span))
        });
        Ok((place, position.confined(self.aig(), first, last)))
    }

    pub(super) fn element(&mut self, array: &Expression, index: &Expression, at: At) -> Outcome<Place> {
        let (place, position) = self.subscript(array, index, at)?;
        let span = array.span.to(index.span);
        if let Some(index) = position.as_constant() {
            return self.element_at(&place, index, at.time, span);
        }
        let options = self.elements(&place, position.low, position.high, at.time, span)?;
        if options.iter().any(Value::is_set) {
            let is = |code| words::is(self.aig(), &position.bits, code);
            let conditions: Vec<_> = (0..options.len() as i64).map(is).collect();
            return self
                .cases(conditions, options.into_iter().map(|option| (option, span)).collect())
                .map(Place::Value);
        }
        let options: Vec<_> = options.iter().map(|option| (option, span)).collect();
        self.merge(&options, &|aig, codes| words::select(aig, &position.bits, codes)).map(Place::Value)
    }
}
