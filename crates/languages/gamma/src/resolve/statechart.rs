//! Statecharts.

use fusee_core::Diagnostic;
use fusee_machine::model::*;
use fusee_yakindu::translate::{Drawing, Firing};

use super::{Resolved, Resolver, find, mistyped, unknown};
use crate::{tree, validate};

/// The node whose name, after those of the regions and states around it, ends like `path`.
fn find_node(chart: &Statechart, path: &[Name]) -> Result<NodeId, Diagnostic> {
    let (name, qualifiers) = path.split_last().expect("a path has a name");
    let named = || (0..chart.nodes.len()).filter(|&node| chart.nodes[node].name.text == name.text);
    let names = |node| {
        chart.ancestry(node).flat_map(|node| [&chart.nodes[node].name, &chart.regions[chart.nodes[node].region].name])
    };
    let qualified = |node: NodeId| format!("`{}.{}`", chart.regions[chart.nodes[node].region].name.text, name.text);
    let mut found = named().filter(|&node| {
        let around = names(node).skip(1).take(qualifiers.len());
        around.map(|name| &name.text).eq(qualifiers.iter().rev().map(|name| &name.text))
    });
    match (found.next(), found.next(), named().next()) {
        (Some(node), None, _) => Ok(node),
        (Some(first), Some(second), _) => {
            Err(Diagnostic::error("ambiguous", format!("several states are called `{}`", name.text))
                .at(name.span)
                .hint(format!("write {} or {}, or rename one", qualified(first), qualified(second))))
        }
        (None, _, Some(node)) => {
            Err(Diagnostic::error("unknown-name", format!("`{}` is not in this region", name.text))
                .at(path[0].span.to(name.span))
                .hint(format!("did you mean {}?", qualified(node))))
        }
        (None, ..) => Err(unknown("state", name, chart.nodes.iter().map(|node| node.name.text.as_str()))),
    }
}

pub fn find_state(chart: &Statechart, path: &[Name]) -> Result<NodeId, Diagnostic> {
    let node = find_node(chart, path)?;
    let Node { name, kind, .. } = &chart.nodes[node];
    if !kind.is_state() {
        return Err(mistyped(
            path[path.len() - 1].span,
            format!("`{}` is a pseudostate, so it is never active", name.text),
        ));
    }
    Ok(node)
}

impl Resolver<'_> {
    pub(super) fn statechart(&mut self, name: &Name, tree: &tree::Statechart) -> Resolved<Statechart> {
        let variables = tree.variables.iter().map(|variable| &variable.slot.name);
        let parameters: Vec<_> = self.scope.parameters.iter().map(|parameter| parameter.name.clone()).collect();
        self.check_distinct(parameters.iter().chain(variables));
        self.check_distinct(&tree.timeouts);
        self.check_distinct(tree.functions.iter().map(|(name, _)| name));
        self.check_distinct(tree.transitions.iter().filter_map(|transition| transition.id.as_ref()));
        self.scope.chart =
            Statechart { schedule: tree.schedule, timeouts: tree.timeouts.clone(), ..Default::default() };
        // A statechart has no instances, so it is the next component to be finished.
        let owner = Some(self.library.components.len());
        self.scope.functions =
            self.all(&tree.functions, |this, (name, function)| this.signature(name, function, owner))?;
        for variable in &tree.variables {
            let variable = self.variable(variable);
            self.scope.chart.variables.push(variable);
        }
        let mut nodes = Vec::new();
        self.scope.chart.top_regions = self.regions(&tree.regions, None, &mut nodes);
        for (id, (_, function)) in self.scope.functions.clone().into_iter().zip(&tree.functions) {
            self.function_body(id, function);
        }
        for (id, node) in nodes.into_iter().enumerate() {
            let invariants = self.invariants(&node.invariants);
            let [entry, exit] = [&node.entry, &node.exit].map(|actions| self.actions(actions).unwrap_or_default());
            if let NodeKind::State(state) = &mut self.scope.chart.nodes[id].kind {
                (state.invariants, state.entry, state.exit) = (invariants, entry, exit);
            }
        }
        self.scope.chart.invariants = self.invariants(&tree.invariants);
        let transitions = self.all(&tree.transitions, Self::transition);
        let mut chart = std::mem::take(&mut self.scope.chart);
        chart.locals = std::mem::take(&mut self.scope.locals);
        if let Ok(transitions) = transitions {
            chart.transitions = transitions;
            self.scope.refusals.extend(validate::statechart(name, &chart, &mut self.diagnostics));
        }
        chart.drawn = tree.drawing.as_ref().map(|drawing| self.drawn(&chart, drawing));
        self.check_usage(&chart);
        Ok(chart)
    }

    fn drawn(&self, chart: &Statechart, drawing: &Drawing) -> Drawn {
        let plain = |name: &str| name.trim_start_matches('^').to_owned();
        let node = |name: &str| chart.nodes.iter().position(|node| node.name.text == plain(name));
        let procedure = |name: &String| {
            self.scope.functions.iter().copied().find(|&id| self.library.functions[id].name.text == plain(name))
        };
        let transition = |Firing { source, target, procedures, span }: &Firing| DrawnTransition {
            arrow: format!("{} → {}", plain(source), plain(target)),
            source: node(source),
            procedures: procedures.iter().filter_map(procedure).collect(),
            span: *span,
        };
        Drawn {
            transitions: drawing.firings.iter().map(transition).collect(),
            exits: drawing.exits.iter().filter_map(|(state, exit)| node(state).zip(procedure(exit))).collect(),
        }
    }

    fn check_usage(&mut self, chart: &Statechart) {
        // What has failed may have hidden a use.
        if self.diagnostics.errors() > 0 || !self.scope.refusals.is_empty() {
            return;
        }
        let ports = self.scope.ports.iter().map(|port| &port.name);
        let names = ports.chain(chart.variables.iter().map(|variable| &variable.name)).chain(&chart.timeouts);
        for name in names.filter(|name| !self.scope.used.contains(&name.span)) {
            self.diagnostics
                .push(Diagnostic::warning("unused", format!("`{}` is never used", name.text)).at(name.span));
        }
    }

    /// Adds the regions with their nodes, whose trees are collected in `nodes`.
    fn regions<'t>(
        &mut self,
        regions: &'t [tree::Region],
        parent: Option<NodeId>,
        nodes: &mut Vec<&'t tree::Node>,
    ) -> Vec<RegionId> {
        self.check_distinct(regions.iter().map(|region| &region.name));
        let mut ids = Vec::new();
        for tree in regions {
            self.check_distinct(tree.nodes.iter().map(|node| &node.name));
            let region = self.scope.chart.regions.len();
            self.scope.chart.regions.push(Region { name: tree.name.clone(), parent, nodes: Vec::new() });
            ids.push(region);
            for node in &tree.nodes {
                let id = nodes.len();
                nodes.push(node);
                self.scope.chart.regions[region].nodes.push(id);
                self.scope.chart.nodes.push(Node { name: node.name.clone(), region, kind: node.kind.clone() });
                let inner = self.regions(&node.regions, Some(id), nodes);
                if let NodeKind::State(state) = &mut self.scope.chart.nodes[id].kind {
                    state.regions = inner;
                }
            }
        }
        ids
    }

    fn transition(&mut self, tree: &tree::Transition) -> Resolved<Transition> {
        let [source, target] =
            [&tree.source, &tree.target].map(|path| self.reported(find_node(&self.scope.chart, path)));
        let priority = self.priority(tree.priority.as_ref());
        let trigger = tree.trigger.as_ref().map(|trigger| self.trigger(trigger)).transpose();
        let guard = match &tree.guard {
            None => Ok(Guard::None),
            Some(tree::Expression { kind: tree::ExpressionKind::Else, .. }) => Ok(Guard::Else),
            Some(guard) => self.pure("a guard", |this| this.condition(guard)).map(Guard::When),
        };
        Ok(Transition {
            effects: self.actions(&tree.effects).unwrap_or_default(),
            id: tree.id.clone(),
            span: tree.span,
            source: source?,
            target: target?,
            priority: priority?,
            trigger: trigger?,
            guard: guard?,
        })
    }

    pub(super) fn timeout(&mut self, name: &Name) -> Resolved<usize> {
        let timeout = self.reported(find("timeout", name, &self.scope.chart.timeouts, |name| name))?;
        self.scope.used.insert(self.scope.chart.timeouts[timeout].span);
        Ok(timeout)
    }

    pub(super) fn trigger(&mut self, trigger: &tree::Trigger) -> Resolved<Trigger> {
        Ok(match trigger {
            tree::Trigger::Event(name) => Trigger::Event(self.input(name)?),
            tree::Trigger::Port(name) => Trigger::Port(self.port(name)?),
            tree::Trigger::Any => {
                self.scope.used.extend(self.scope.ports.iter().map(|port| port.name.span));
                Trigger::Any
            }
            tree::Trigger::Cycle => Trigger::Cycle,
            tree::Trigger::Timeout(name) => Trigger::Timeout(self.timeout(name)?),
            tree::Trigger::Clock(name) => {
                let clock = find("clock", name, &self.scope.clocks, |name| name);
                Trigger::Clock(
                    self.reported(clock.map_err(|error| error.hint("write `port.event` or `timeout name`")))?,
                )
            }
            tree::Trigger::Not(operand) => Trigger::Not(self.trigger(operand)?.into()),
            tree::Trigger::Binary(operator, left, right) => {
                let (left, right) = (self.trigger(left), self.trigger(right));
                Trigger::Binary(*operator, left?.into(), right?.into())
            }
        })
    }
}
