//! The goals that join a place that gives a value to one that reads it.

use std::collections::{BTreeMap, BTreeSet};

use fusee_core::Span;
use fusee_machine::model::*;

use super::interactions::Sender;
use super::rewriting::{Owner, action, assign, each_action, each_body, variable, when_it_is};
use super::{Leaf, Marked};

/// What holds a value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Carrier {
    Variable(usize),
    Argument(EventRef, usize),
}

struct Origins {
    name: String,
    definitions: Vec<Definition>,
}

struct Definition {
    /// It has the value `number` while the carrier has something from this definition.
    register: Expression,
    number: usize,
    origin: String,
    span: Span,
}

/// Adds the goals of one leaf.
struct Reader<'m> {
    leaf: &'m Leaf,
    flow: Flow,
    carriers: BTreeMap<Carrier, Origins>,
    /// The action that meets the goal of a definition, if that has only one.
    shared: BTreeMap<(Carrier, usize), Action>,
}

impl Marked<'_> {
    /// An assignment to a whole variable ends all earlier ones. One to an element or a field ends none.
    pub(super) fn add_variable_flows(&mut self, leaf: &Leaf, flow: Flow) {
        let (chart, mut carriers) = (self.chart(leaf), BTreeMap::new());
        for (index, declared) in chart.variables.iter().enumerate() {
            if !self.counts(&leaf.path, &[Member::Variable(index)]) {
                continue;
            }
            let mut parts = 0;
            self.rewrite(leaf, |_, _, action| {
                parts += usize::from(defines(action, index) == Some(Extent::Part));
                Default::default()
            });
            let mut register = |_| {
                let hidden = self.hidden(leaf, Type::Integer);
                let register = &mut self.copy(leaf).variables[hidden];
                (register.is_resettable, register.is_transient) = (declared.is_resettable, declared.is_transient);
                variable(hidden, Type::Integer)
            };
            let (whole, parts) = (register(0), (0..parts).map(register).collect::<Vec<_>>());
            let (mut unused, mut definitions) = (parts.iter(), Vec::new());
            self.rewrite(leaf, |marked, owner, action| {
                let (register, ended) = match defines(action, index) {
                    None => return Default::default(),
                    Some(Extent::Whole) => (whole.clone(), &parts[..]),
                    Some(Extent::Part) => (unused.next().expect("they have been counted").clone(), &[][..]),
                };
                let (number, origin) = (definitions.len() + 1, owner.describe(&marked.library, chart));
                let mut after = vec![assign(register.clone(), Expression::integer(number as i32))];
                after.extend(ended.iter().map(|part| assign(part.clone(), Expression::integer(0))));
                definitions.push(Definition { register, number, origin, span: action.span });
                [Vec::new(), after]
            });
            let name = format!("{}{}", leaf.prefix, declared.name.text);
            carriers.insert(Carrier::Variable(index), Origins { name, definitions });
        }
        Reader { leaf, flow, carriers, shared: BTreeMap::new() }.add_uses(self);
    }

    pub(super) fn add_argument_flows(&mut self, leaf: &Leaf, senders: &[Sender], flow: Flow) {
        let mut carriers = BTreeMap::new();
        for (sender, event) in self.senders_to(leaf, senders) {
            let parameters = &self.original.event(&self.original.components[leaf.original], event).parameters;
            for (index, parameter) in
                parameters.iter().enumerate().filter(|_| self.counts(&leaf.path, &[Member::Port(event.port)]))
            {
                let name = format!("{}{}::{}", leaf.prefix, self.event_name(leaf, event), parameter.name.text);
                let origins = Origins { name, definitions: Vec::new() };
                let (register, origin) =
                    (self.sender_of(leaf, event), self.place_name(&sender.leaf, Grain::Every, sender.owner));
                let definition = Definition { register, number: sender.number, origin, span: sender.span };
                carriers.entry(Carrier::Argument(event, index)).or_insert(origins).definitions.push(definition);
            }
        }
        Reader { leaf, flow, carriers, shared: BTreeMap::new() }.add_uses(self);
    }

    /// Like [`each_action`] on all that the leaf does, but `visit` can change the rest of the model meanwhile.
    fn rewrite(&mut self, leaf: &Leaf, mut visit: impl FnMut(&mut Self, Owner, &mut Action) -> [Vec<Action>; 2]) {
        let mut bodies = Vec::new();
        each_body(&mut self.library, leaf.copy, &mut |owner, body| bodies.push((owner, body.clone())));
        for (owner, body) in &mut bodies {
            if !matches!(*owner, Owner::Function(id) if self.library.functions[id].is_lambda) {
                each_action(body, &mut |action| visit(self, *owner, action));
            }
        }
        let mut bodies = bodies.into_iter();
        each_body(&mut self.library, leaf.copy, &mut |_, body| {
            bodies.next().into_iter().for_each(|(_, changed)| *body = changed)
        });
    }
}

#[derive(PartialEq)]
enum Extent {
    Whole,
    Part,
}

/// How much of a variable the action gives a value.
fn defines(action: &Action, variable: usize) -> Option<Extent> {
    let (ActionKind::Assign { target, .. } | ActionKind::Havoc { target, .. }) = &action.kind else { return None };
    let is_it =
        |expression: &Expression| matches!(expression.kind, ExpressionKind::Variable(index) if index == variable);
    is_it(target.root()).then(|| if is_it(target) { Extent::Whole } else { Extent::Part })
}

/// What an expression reads, itself or through lambdas.
fn read(library: &Library, expression: &Expression, entered: &mut BTreeSet<FunctionId>, found: &mut BTreeSet<Carrier>) {
    match expression.kind {
        ExpressionKind::Variable(index) => drop(found.insert(Carrier::Variable(index))),
        ExpressionKind::Argument(event, index) => drop(found.insert(Carrier::Argument(event, index))),
        ExpressionKind::Call(id, _) if library.functions[id].is_lambda && entered.insert(id) => {
            if let [Action { kind: ActionKind::Return(Some(value)), .. }] = &library.functions[id].body[..] {
                read(library, value, entered, found);
            }
        }
        _ => {}
    }
    expression.operands().into_iter().for_each(|operand| read(library, operand, entered, found));
}

fn indices(target: &Expression) -> Vec<Expression> {
    match &target.kind {
        ExpressionKind::Field(whole, _) => indices(whole),
        ExpressionKind::Index(whole, index) => [indices(whole), vec![(**index).clone()]].concat(),
        _ => Vec::new(),
    }
}

impl Reader<'_> {
    fn add_uses(mut self, marked: &mut Marked) {
        let leaf = self.leaf;
        marked.rewrite(leaf, |marked, owner, action| [self.in_action(marked, owner, action), Vec::new()]);
        for id in 0..marked.chart(leaf).transitions.len() {
            if let Guard::When(mut guard) = marked.copy(leaf).transitions[id].guard.clone() {
                self.in_guard(marked, Owner::Transition(id), &mut guard);
                marked.copy(leaf).transitions[id].guard = Guard::When(guard);
            }
        }
    }

    /// Gives the actions to put before it.
    fn in_action(&mut self, marked: &mut Marked, owner: Owner, action: &mut Action) -> Vec<Action> {
        let computed = match &mut action.kind {
            ActionKind::If { branches, .. } | ActionKind::Choice(branches) => {
                branches.iter_mut().for_each(|branch| self.in_guard(marked, owner, &mut branch.guard));
                return Vec::new();
            }
            ActionKind::Assign { target, value } => [indices(target), vec![value.clone()]].concat(),
            ActionKind::Havoc { target, .. } => indices(target),
            _ => action.expressions_mut().into_iter().map(|expression| expression.clone()).collect(),
        };
        if self.flow == Flow::AllPredicateUses {
            Vec::new()
        } else {
            self.uses(marked, owner, &computed, action.span, "read")
        }
    }

    /// A guard counts when it is true.
    fn in_guard(&mut self, marked: &mut Marked, owner: Owner, guard: &mut Expression) {
        if self.flow == Flow::AllComputationUses {
            return;
        }
        let mut body = self.uses(marked, owner, std::slice::from_ref(guard), guard.span, "tested");
        if !body.is_empty() {
            let (library, copy) = (&mut marked.library, self.leaf.copy);
            body.push(action(ActionKind::Return(Some(Expression::made(ExpressionKind::Boolean(true), Type::Boolean)))));
            let call = Expression::made(ExpressionKind::Call(library.functions.len(), Vec::new()), Type::Boolean);
            let (name, package) = (
                Name { text: format!("hidden{}", library.functions.len()), span: Span::default() },
                library.components[copy].package,
            );
            library.functions.push(Function {
                name,
                package,
                owner: Some(copy),
                is_lambda: false,
                parameters: 0,
                locals: Vec::new(),
                result: Type::Boolean,
                body,
            });
            *guard = Expression { span: guard.span, ..guard.clone().joined(Binary::And, call) };
        }
    }

    /// The actions that note which definitions these expressions read.
    fn uses(
        &mut self,
        marked: &mut Marked,
        owner: Owner,
        expressions: &[Expression],
        span: Span,
        verb: &str,
    ) -> Vec<Action> {
        let (mut found, mut actions) = (BTreeSet::new(), Vec::new());
        expressions.iter().for_each(|expression| read(&marked.library, expression, &mut BTreeSet::new(), &mut found));
        let place = owner.describe(&marked.library, marked.chart(self.leaf));
        for (&carrier, Origins { name, definitions }) in
            self.carriers.iter().filter(|(carrier, _)| found.contains(carrier))
        {
            for Definition { register, number, origin, span: origin_span } in definitions {
                let mut goal = |end: String, places| {
                    marked.add_marked_goal(self.leaf, format!("{name} from {origin} is {end}"), places)
                };
                let meet = match self.flow {
                    Flow::AllDefinitions => self
                        .shared
                        .entry((carrier, *number))
                        .or_insert_with(|| goal("used".into(), vec![*origin_span]))
                        .clone(),
                    _ => goal(format!("{verb} in {place}"), vec![*origin_span, span]),
                };
                actions.push(when_it_is(register, *number, meet));
            }
        }
        actions
    }
}
