//! The body of one process.

use fusee_program::{Expr, Math, Operator};
use fusee_timed::{Location, Process};

use super::graph::Graph;
use super::{Context, Elaborator, declared_twice, every};
use crate::tree::{self, Automaton, ExitRate};

impl Elaborator<'_> {
    /// The present scope must hold the parameters. It gets the other names of the process.
    pub(super) fn process(&mut self, automaton: &Automaton, graph: Option<&Graph>, name: &str) -> Option<Process> {
        let cell = self.program().control_cell();
        for declaration in &automaton.declarations {
            self.declaration(declaration, &[]);
        }
        let locations =
            every(automaton.locations.iter().enumerate().map(|(index, it)| self.location(it, index, graph)));
        let paths = graph.map_or(&[][..], |graph| &graph.paths);
        let edges = every(paths.iter().map(|path| self.edge(automaton, path)));
        let mut on_a_path = vec![false; automaton.edges.len()];
        paths.iter().flat_map(|path| &path.edges).for_each(|&drawn| on_a_path[drawn] = true);
        for (edge, _) in automaton.edges.iter().zip(on_a_path).filter(|(_, on_a_path)| !on_a_path) {
            self.stretch(edge);
        }
        self.program().memory[cell] = graph?.initial as i32;
        let (name, template) = (name.into(), automaton.name.text.clone());
        Some(Process { name, template, cell, priority: 0, locations: locations?, edges: edges? })
    }

    fn location(&mut self, location: &tree::Location, index: usize, graph: Option<&Graph>) -> Option<Location> {
        let span = location.name.as_ref().unwrap_or(&location.key).span;
        self.spend(span)?;
        if let Some(name) = &location.name {
            self.require(self.names.scopes.own(self.names.current, &name.text).is_none(), || declared_twice(name));
        }
        let invariant = self.conditions(location.invariant.as_ref(), Context::Invariant);
        let exit_rate = location.exit_rate.as_ref().map_or(Some(None), |rate| self.exit_rate(rate).map(Some));
        let (name, urgency) = (graph?.names[index].clone(), graph?.urgencies[index]);
        Some(Location { name, urgency, invariant: invariant?, exit_rate: exit_rate?, span })
    }

    fn exit_rate(&mut self, ExitRate { rate, per }: &ExitRate) -> Option<Expr> {
        let times = self.pure_real(rate, "a rate");
        let Some(per) = per else { return times };
        let period = self.pure_real(per, "a rate");
        Some(self.math(Math::Operator(Operator::Divide), vec![times?, period?], rate.span.to(per.span)))
    }
}
