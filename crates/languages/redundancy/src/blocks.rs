//! A system as a block diagram.

use serde::Serialize;

use crate::System;
use crate::configuration::{Connection, Source, divided};

/// An input, a unit or an output, in one division.
#[derive(Clone, Debug, Serialize)]
pub struct Block {
    /// As traces have it. The signals of a unit follow it after a dot.
    pub name: String,
    pub title: String,
    pub kind: &'static str,
    pub group: Option<String>,
    pub division: u32,
    pub max_delay: u32,
    pub wires: Vec<Wire>,
    pub outputs: Vec<String>,
}

/// What a block reads. A delay or a failure makes the two signals differ.
#[derive(Clone, Debug, Serialize)]
pub struct Wire {
    /// Nothing for a constant.
    pub from: Option<String>,
    pub sent: String,
    pub received: String,
}

impl System {
    pub fn blocks(&self) -> Vec<Block> {
        let all = &self.configuration;
        let wire = |Connection { source, .. }: &Connection, received: String| {
            let from = match *source {
                Source::Constant(_) => None,
                Source::Input { .. } => Some(all.name_of(source)),
                Source::Unit { unit, division, .. } => Some(all.units[unit].instance(division)),
            };
            Wire { from, sent: all.name_of(source), received }
        };
        let block = |kind, title: &str, group: Option<usize>, division| {
            let (name, group) = (divided(title, division), group.map(|group| all.groups[group].name.clone()));
            let (outputs, title) = (vec![name.clone()], title.into());
            Block { name, title, kind, group, division, max_delay: 0, wires: Vec::new(), outputs }
        };
        let mut blocks = Vec::new();
        for input in &all.inputs {
            blocks.extend((1..=input.divisions).map(|division| block("input", &input.name, input.group, division)));
        }
        for (position, unit) in all.units.iter().enumerate() {
            for division in unit.built() {
                let name = unit.instance(division);
                let inputs = unit.connections_of(division).iter().zip(self.inputs_of(position));
                blocks.push(Block {
                    max_delay: unit.max_delay,
                    wires: inputs.map(|(connection, input)| wire(connection, format!("{name}.{input}"))).collect(),
                    outputs: unit.outputs.iter().map(|(output, _)| format!("{name}.{output}")).collect(),
                    name,
                    ..block("unit", &unit.name, Some(unit.group), division)
                });
            }
        }
        for output in &all.outputs {
            for (division, source) in (1..).zip(&output.sources) {
                let plain = block("output", &output.name, output.group, division);
                blocks.extend(
                    source
                        .iter()
                        .map(|source| Block { wires: vec![wire(source, plain.name.clone())], ..plain.clone() }),
                );
            }
        }
        blocks
    }
}
