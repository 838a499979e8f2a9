//! Copies of one unit on free inputs.

use std::fmt::Write;

use fusee_circuit::Design;
use fusee_core::{Diagnostic, Diagnostics, Sources};
use fusee_smv::{Composer, Model};

use crate::System;
use crate::configuration::Symmetry;
use crate::declarations::argument;
use crate::generation::listed;
use crate::lines::error;
use crate::types::Type;

pub(crate) const ORIGINAL: &str = "original";

impl Symmetry {
    /// Orders of so many inputs that generate all those of the symmetry. The first is the usual one, which tells
    /// whether the unit is deterministic.
    pub fn orders(&self, inputs: usize) -> Vec<Vec<usize>> {
        let rotated = |length: usize| {
            let (mut order, cycle): (Vec<usize>, _) =
                ((0..inputs).collect(), &self.inputs[..length.min(self.inputs.len())]);
            cycle.iter().zip(cycle.iter().cycle().skip(1)).for_each(|(to, from)| order[to - 1] = from - 1);
            order
        };
        let mut orders = [1, 2, inputs].map(rotated).to_vec();
        orders.dedup();
        orders
    }
}

impl System {
    pub(crate) fn types_of(&self, unit: usize, division: u32) -> Vec<Type> {
        let connections = self.configuration.units[unit].connections_of(division);
        connections.iter().map(|connection| self.configuration.type_of(&connection.source)).collect()
    }

    /// For each input, a type with the values that it has in any division, where there is one.
    pub fn input_types(&self, unit: usize) -> Vec<Type> {
        let declared = &self.configuration.units[unit];
        let of_input = |input: usize| {
            let sources = declared.built().map(|division| &declared.connections_of(division)[input].source);
            sources.map(|source| self.configuration.type_of(source)).reduce(Type::joined).expect("one is built")
        };
        (0..self.inputs_of(unit).len()).map(of_input).collect()
    }

    pub(crate) fn admit(&self, Symmetry { unit, inputs, span }: &Symmetry) -> Result<(), Diagnostic> {
        let (types, name) = (self.input_types(*unit), self.configuration.unit_name(*unit));
        if let Some(beyond) = inputs.iter().find(|&&input| input > types.len()) {
            return Err(error(format!("{name} has no input {beyond}, since it has {}", types.len()), *span));
        }
        let first = &types[inputs[0] - 1];
        inputs.iter().find(|&&other| !types[other - 1].is_like(first)).map_or(Ok(()), |other| {
            Err(error(
                format!("input {} of {name} is {first}, but input {other} is {}", inputs[0], types[other - 1]),
                *span,
            ))
        })
    }

    /// From texts such as `PS.ALU` and `1,2,3`.
    pub fn symmetry(&self, sources: &mut Sources, unit: &str, inputs: &str) -> Result<Symmetry, Diagnostic> {
        let unit = argument(sources, "--param unit", unit);
        let (group, name) = unit.text.split_once('.').ok_or_else(|| unit.expected("GROUP.UNIT"))?;
        let unit = self.configuration.unit_in(&unit.part(group), &unit.part(name))?;
        let symmetry = Symmetry::new(unit, &argument(sources, "--param inputs", inputs))?;
        self.admit(&symmetry).map(|()| symmetry)
    }

    /// Whether the copies on a bench may rule out inputs for each other, so that their agreement proves nothing.
    pub fn may_restrict_inputs(&self, Design { system, signals, domain, .. }: &Design) -> bool {
        let initial = system.initial.iter().filter(|condition| !domain.contains(condition));
        let read = system.aig.cone(initial.copied());
        let mut inputs =
            signals.iter().filter(|signal| signal.name.starts_with("inputs.")).flat_map(|signal| &signal.bits);
        !system.is_total()
            || self.has_constraints() && inputs.any(|bit| bit.as_constant().is_none() && read[bit.node()])
    }

    /// The unit, and a copy for each order of its inputs. For each copy, an invariant says that its outputs are the same.
    pub fn bench(
        &self,
        sources: &mut Sources,
        unit: usize,
        types: &[Type],
        orders: &[Vec<usize>],
        found: &mut Diagnostics,
    ) -> Option<Model> {
        let (declared, parameters) = (&self.configuration.units[unit], &self.parameters[unit]);
        let mut main = String::from("MODULE main\nVAR\n");
        let mut line = |text: String| writeln!(main, "{text};").expect("a string takes any text");
        for (names, kind) in parameters.chunks(3).zip(types) {
            line(format!("inputs.{}: {kind}; inputs.{}: boolean; inputs.{}: boolean", names[0], names[1], names[2]));
        }
        let instance = |order: &[usize]| {
            let arguments = order.iter().flat_map(|input| &parameters[3 * input..][..3]);
            declared.module.clone() + &listed(arguments.map(|name| format!("inputs.{name}")))
        };
        line(format!("{ORIGINAL}: {}", instance(&Vec::from_iter(0..types.len()))));
        (1..).zip(orders).for_each(|(number, order)| line(format!("copy{number}: {}", instance(order))));
        for number in 1..=orders.len() {
            let names = declared.outputs.iter().flat_map(|(name, _)| [name.clone(), format!("{name}_FAULT")]);
            let same: Vec<String> = names.map(|name| format!("{ORIGINAL}.{name} = copy{number}.{name}")).collect();
            line(format!("INVARSPEC {}", if same.is_empty() { "TRUE".into() } else { same.join(" & ") }));
        }
        // A module may compare with a name that only another signal has in its type.
        let kinds =
            self.configuration.types().flat_map(|kind| if let Type::Listed(items) = kind { &items[..] } else { &[] });
        kinds.filter(|item| item.parse::<i64>().is_err()).for_each(|symbol| line(format!("CONSTANTS {symbol}")));
        let mut text = Composer::default();
        self.add_modules(&mut text);
        text.push(&main, declared.span);
        Model::of(text.finish(sources), found)
    }
}
