//! Finds the connections that are to blame when the model of a system has errors.

use foldhash::HashMap;
use fusee_circuit::{Design, Signal, Sort};
use fusee_core::{Diagnostic, Diagnostics, Sources};
use petgraph::Graph;

use crate::System;
use crate::bench::ORIGINAL;
use crate::configuration::{Connection, Source};
use crate::lines::error;
use crate::types::Type;

/// How many other types may be tried for the inputs of one unit.
const MOST_TRIALS: usize = 1000;

fn type_of(signal: &Signal) -> Type {
    match &signal.sort {
        Sort::Boolean => Type::Boolean,
        Sort::Integer(_) => Type::Range(0, 1),
        Sort::Enumeration(names) => Type::Listed(names.to_vec()),
        Sort::Word { .. } => Type::Word(signal.bits.len() as u32),
    }
}

pub(crate) fn by_name(design: &Design) -> HashMap<&str, &Signal> {
    design.signals.iter().map(|signal| (&*signal.name, signal)).collect()
}

fn class(kind: &Type) -> String {
    if kind.is_like(&Type::Range(0, 1)) { "a number".into() } else { kind.to_string() }
}

impl System {
    /// Gives nothing if the fault lies elsewhere.
    pub(crate) fn diagnose(&self, sources: &mut Sources) -> Vec<Diagnostic> {
        let (mut found, mut links) = (Vec::new(), Vec::new());
        for (position, unit) in self.configuration.units.iter().enumerate() {
            let mut benches = HashMap::default();
            for division in unit.built() {
                let (types, connections) = (self.types_of(position, division), unit.connections_of(division));
                let bench = benches.entry(types.clone()).or_insert_with(|| {
                    let bench = self.bench(sources, position, &types, &[], &mut Diagnostics::default());
                    match &bench {
                        Some(bench) => found.extend(self.mistyped_outputs(position, ORIGINAL, &by_name(&bench.design))),
                        None => found.extend(self.mistyped_inputs(sources, position, types, connections)),
                    }
                    bench
                });
                for (output, input) in bench.iter().flat_map(|bench| self.passages(position, &bench.design)) {
                    links.push((&connections[input], Source::Unit { unit: position, output, division }));
                }
            }
        }
        found.extend(self.cycle(&links));
        found
    }

    /// The outputs that the module of an instance gives another type than the configuration does.
    pub(crate) fn mistyped_outputs(
        &self,
        unit: usize,
        instance: &str,
        signals: &HashMap<&str, &Signal>,
    ) -> Vec<Diagnostic> {
        let unit = &self.configuration.units[unit];
        let declared = unit
            .outputs
            .iter()
            .flat_map(|(name, kind)| [(name.clone(), kind), (format!("{name}_FAULT"), &Type::Boolean)]);
        let mistake = |(name, kind): (String, &Type)| {
            let message = match signals.get(&*format!("{instance}.{name}")).copied().map(type_of) {
                Some(found) if found.is_like(kind) => return None,
                Some(found) => {
                    format!("the output {name} is to be {kind}, but the module {} gives {}", unit.module, class(&found))
                }
                None => format!("the module {} has no variable or define {name} with one value", unit.module),
            };
            Some(error(message, unit.span))
        };
        declared.filter_map(mistake).collect()
    }

    /// The connections with which the unit would have no error if they had other types.
    fn mistyped_inputs(
        &self,
        sources: &mut Sources,
        unit: usize,
        given: Vec<Type>,
        connections: &[Connection],
    ) -> Vec<Diagnostic> {
        let mut classes = vec![Type::Boolean, Type::Range(0, 1)];
        for kind in self.configuration.types() {
            classes.extend(classes.iter().all(|known| !known.is_like(kind)).then(|| kind.clone()));
        }
        let changes: Vec<(usize, &Type)> = (given.iter().enumerate())
            .flat_map(|(input, kind)| {
                classes.iter().filter(|other| !other.is_like(kind)).map(move |other| (input, other))
            })
            .collect();
        let mut errors_with = |types: &[Type]| {
            let mut found = Diagnostics::default();
            self.bench(sources, unit, types, &[], &mut found);
            found.errors()
        };
        // One error can hide another, so the inputs of one line, or two that have been swapped, may show only together.
        let of_line = |&(input, kind): &(usize, _)| {
            (0..given.len())
                .filter(|&other| connections[other].span == connections[input].span)
                .map(|other| (other, kind))
                .collect::<Vec<_>>()
        };
        let pairs =
            changes.iter().enumerate().flat_map(|(at, one)| changes[..at].iter().map(move |other| vec![*one, *other]));
        let (mut types, mut errors) = (given.clone(), errors_with(&given));
        for trial in changes.iter().map(of_line).chain(pairs).take(MOST_TRIALS) {
            let mut changed = types.clone();
            trial.into_iter().for_each(|(input, kind)| changed[input] = kind.clone());
            if let Some(fewer) = (errors > 0).then(|| errors_with(&changed)).filter(|&fewer| fewer < errors) {
                (types, errors) = (changed, fewer);
            }
        }
        let blame = |input: usize| {
            let (Connection { source, span }, name) = (&connections[input], self.configuration.unit_name(unit));
            let (source, parameter) = (self.configuration.name_of(source), self.inputs_of(unit)[input]);
            let message = format!(
                "{source} is {}, but input {} of {name}, {parameter}, takes {}",
                given[input],
                input + 1,
                class(&types[input])
            );
            error(message, *span).hint("connections fill the inputs of a unit in the order of their lines")
        };
        (0..given.len()).filter(|&input| errors == 0 && types[input] != given[input]).map(blame).collect()
    }

    /// Each output with each input that it depends on within a step.
    fn passages(&self, unit: usize, bench: &Design) -> Vec<(usize, usize)> {
        let bits = |names: Vec<String>| {
            bench.signals.iter().filter(move |signal| names.contains(&signal.name)).flat_map(|signal| &signal.bits)
        };
        let mut passages = Vec::new();
        for (output, (name, _)) in self.configuration.units[unit].outputs.iter().enumerate() {
            let cone = bench
                .system
                .aig
                .cone(bits(vec![format!("{ORIGINAL}.{name}"), format!("{ORIGINAL}.{name}_FAULT")]).copied());
            let is_read = |names: &[String]| {
                bits(names[..2].iter().map(|name| format!("inputs.{name}")).collect()).any(|bit| cone[bit.node()])
            };
            let read = self.parameters[unit].chunks(3).enumerate().filter(|(_, names)| is_read(names));
            passages.extend(read.map(|(input, _)| (output, input)));
        }
        passages
    }

    /// Each link is a connection, and an output that depends on it within a step.
    fn cycle(&self, links: &[(&Connection, Source)]) -> Option<Diagnostic> {
        let (mut graph, mut nodes) = (Graph::new(), HashMap::default());
        for (connection, output) in links {
            let [from, to] =
                [&connection.source, output].map(|end| *nodes.entry(end).or_insert_with(|| graph.add_node(end)));
            graph.add_edge(from, to, connection.span);
        }
        let mut parts = vec![0; graph.node_count()];
        for (part, members) in petgraph::algo::kosaraju_scc(&graph).into_iter().enumerate() {
            members.into_iter().for_each(|node| parts[node.index()] = part);
        }
        let inner =
            graph.raw_edges().iter().filter(|edge| parts[edge.source().index()] == parts[edge.target().index()]);
        let last = inner.max_by_key(|edge| edge.weight)?;
        let (_, way) = petgraph::algo::astar(&graph, last.target(), |node| node == last.source(), |_| 1, |_| 0)?;
        let names: Vec<String> =
            [last.source()].into_iter().chain(way).map(|node| self.configuration.name_of(graph[node])).collect();
        let error = Diagnostic::error("cycle", format!("this closes a cycle without memory: {}", names.join(" → ")))
            .at(last.weight);
        Some(error.hint(
            "a signal crosses all units in one step, and a delay may be 0, so one of them must keep it in a variable",
        ))
    }
}
