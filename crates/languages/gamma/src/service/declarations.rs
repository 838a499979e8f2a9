//! What a package declares.

use fusee_core::Span;
use fusee_machine::model::{Name, NodeKind};
use fusee_syntax::outline::{Outline, Pieces, Reach, Shape, Sort, SymbolId};

use super::name;
use crate::tree::{Body, Component, DeclarationKind, Function, Instance, Package, Region, Slot, Statechart, Type};

const GLOBAL: Reach = Reach::From(0);

pub struct Reader<'a> {
    pub outline: &'a mut Outline,
    pub pieces: &'a Pieces,
}

impl Reader<'_> {
    fn declare(&mut self, name: &Name, what: (Sort, &'static str), reach: Reach) -> SymbolId {
        self.outline.declare(&name.text, name.span, what, reach)
    }

    fn liken(&mut self, id: SymbolId, name: &Name) {
        self.outline[id].likes.push((name.text.to_string(), name.span));
    }

    pub fn package(&mut self, package: &Package) {
        let mut last_component = None;
        for declaration in &package.declarations {
            let name = &declaration.name;
            match &declaration.kind {
                DeclarationKind::Type(ty) => self.typed(name, ty, (Sort::Type, "type"), GLOBAL),
                DeclarationKind::Constant(ty, _) => self.typed(name, ty, (Sort::Constant, "constant"), GLOBAL),
                DeclarationKind::Function(function) => self.function(name, function, GLOBAL),
                DeclarationKind::Interface(interface) => {
                    let id = self.declare(name, (Sort::Module, "interface"), GLOBAL);
                    interface.parents.iter().for_each(|parent| self.liken(id, parent));
                    for event in &interface.events {
                        let own = self.declare(&event.name, (Sort::Event, "event"), Reach::Member(id));
                        self.parameters(&event.parameters, Reach::Member(own));
                    }
                    self.pieces.block_after(name.span).into_iter().for_each(|body| self.outline.open(body, id));
                }
                DeclarationKind::Component(component) => last_component = Some(self.component(name, component)),
            }
        }
        self.outline.top = self.outline.top.or(last_component);
        self.locals();
    }

    /// The variables of actions are read off the tokens, since a transition that is being typed has no tree.
    pub fn locals(&mut self) {
        for window in self.pieces.windows(5) {
            let [before, keyword, own, colon, ty] = window else { continue };
            if colon.text != ":" || own.shape != Shape::Word || self.outline.is_linked(own.span) {
                continue;
            }
            let end = match (&*before.text, &*keyword.text) {
                (_, "var" | "const") => self.pieces.end_of(ty.span.start, &["transition", "entry", "exit", "region"]),
                ("for", "(") => self.pieces.end_of(keyword.span.start, &[";", "}"]),
                _ => continue,
            };
            let reach = Reach::Within(Span { end, ..own.span });
            let id = self.declare(&name(own), (Sort::Variable, "local variable"), reach);
            self.liken(id, &name(ty));
        }
    }

    fn typed(&mut self, name: &Name, mut ty: &Type, what: (Sort, &'static str), reach: Reach) {
        let id = self.declare(name, what, reach);
        while let Type::Array(element, _) = ty {
            ty = element;
        }
        match ty {
            Type::Named(name) => self.liken(id, name),
            Type::Enum(literals) => {
                for literal in literals {
                    let literal = self.declare(literal, (Sort::Constant, "literal"), GLOBAL);
                    self.outline[id].members.push(literal);
                }
            }
            Type::Record(fields) => {
                for Slot { name, ty } in fields {
                    self.typed(name, ty, (Sort::Variable, "field"), Reach::Member(id));
                }
            }
            Type::Range | Type::Array(..) => {}
        }
    }

    fn parameters(&mut self, parameters: &[Slot], reach: Reach) {
        parameters.iter().for_each(|Slot { name, ty }| self.typed(name, ty, (Sort::Parameter, "parameter"), reach));
    }

    fn function(&mut self, name: &Name, function: &Function, reach: Reach) {
        let kind = if function.is_lambda { "lambda" } else { "procedure" };
        self.typed(name, &function.result, (Sort::Function, kind), reach);
        let last = function.body.last().map_or(name.span, |action| action.span);
        let body = if function.is_lambda { last } else { self.pieces.block_after(name.span).unwrap_or(last) };
        self.parameters(&function.parameters, Reach::Within(name.span.to(body)));
    }

    fn component(&mut self, name: &Name, component: &Component) -> SymbolId {
        let kind = match component.body {
            Body::Statechart(_) => "statechart",
            Body::Composite(_) => "composite component",
            Body::Adapter(_) => "adapter",
        };
        let id = self.declare(name, (Sort::Module, kind), GLOBAL);
        let member = Reach::Member(id);
        self.outline.open(Span { end: self.pieces.end_of(name.span.end, &["}"]), ..name.span }, id);
        for port in &component.ports {
            let own = self.declare(&port.name, (Sort::Port, "port"), member);
            self.liken(own, &port.interface);
        }
        self.parameters(&component.parameters, member);
        match &component.body {
            Body::Statechart(chart) => self.statechart(chart, id),
            Body::Composite(composite) => composite.instances.iter().for_each(|instance| self.instance(instance, id)),
            Body::Adapter(adapter) => {
                self.instance(&adapter.wrapped, id);
                self.liken(id, &adapter.wrapped.component);
                for (name, _) in &adapter.clocks {
                    self.declare(name, (Sort::Event, "clock"), member);
                }
                for queue in &adapter.queues {
                    self.declare(&queue.name, (Sort::Variable, "queue"), member);
                }
            }
        }
        id
    }

    fn instance(&mut self, instance: &Instance, owner: SymbolId) {
        let id = self.declare(&instance.name, (Sort::Instance, "instance"), Reach::Member(owner));
        self.liken(id, &instance.component);
    }

    fn statechart(&mut self, chart: &Statechart, id: SymbolId) {
        let member = Reach::Member(id);
        for Slot { name, ty } in chart.variables.iter().map(|variable| &variable.slot) {
            self.typed(name, ty, (Sort::Variable, "variable"), member);
        }
        for name in &chart.timeouts {
            self.declare(name, (Sort::Event, "timeout"), member);
        }
        chart.functions.iter().for_each(|(name, function)| self.function(name, function, member));
        self.regions(&chart.regions, id);
    }

    /// A path may leave out regions and states, so each of them has all that lies below it as members.
    fn regions(&mut self, regions: &[Region], owner: SymbolId) {
        for region in regions {
            let id = self.declare(&region.name, (Sort::State, "region"), Reach::Member(owner));
            let mut below = Vec::new();
            for node in &region.nodes {
                let kind = if matches!(node.kind, NodeKind::State(_)) { "state" } else { "pseudostate" };
                let own = self.declare(&node.name, (Sort::State, kind), Reach::Member(id));
                self.regions(&node.regions, own);
                below.extend(&self.outline[own].members);
            }
            self.outline[id].members.extend::<Vec<SymbolId>>(below);
            let all = self.outline[id].members.clone();
            self.outline[owner].members.extend(all);
        }
    }
}
