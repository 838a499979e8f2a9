//! From runs to traces in the user's names.

use fusee_core::{Column, ColumnKind, Relevance, Trace, Value, WordType};

use crate::explanation::{explain, is_named_in};
use crate::semantics::{Playback, cone_through_time, input_readers};
use crate::{Atom, Design, Question, Role, Run, Signal, Sort};

impl Design {
    /// The kind of column that each signal makes.
    pub fn kinds(&self) -> Vec<ColumnKind> {
        let reads_inputs = input_readers(&self.system);
        let kind = |signal: &Signal| match signal.role {
            Role::State => ColumnKind::Variable,
            Role::Input => ColumnKind::Input,
            Role::Defined if signal.bits.iter().any(|bit| reads_inputs[bit.node()]) => ColumnKind::StepDefine,
            Role::Defined => ColumnKind::Define,
        };
        self.signals.iter().map(kind).collect()
    }

    /// A column for each signal, in order.
    pub fn trace(&self, run: &Run) -> Trace {
        self.tabulate(&Playback::new(&self.system, run))
    }

    /// The trace of a run that answers a question, with what each column has to do with it, and why it fails.
    pub fn evidence(&self, run: &Run, question: &Question) -> Trace {
        let playback = Playback::new(&self.system, run);
        let mut trace = self.tabulate(&playback);
        let mut atoms: Vec<Atom> = Vec::new();
        question.map(&mut |atom| atoms.push(atom.clone()));
        let lits = || atoms.iter().map(|atom| atom.lit);
        let system = &self.system;
        let mut roots: Vec<_> =
            lits().chain([&system.invariants, &system.step_constraints].into_iter().flatten().copied()).collect();
        if run.loop_start.is_some() {
            roots.extend(system.justice.iter().chain(system.compassion.as_flattened()));
        }
        let (read, cone) = (system.aig.cone(lits()), cone_through_time(system, roots));
        for (signal, column) in self.signals.iter().zip(&mut trace.columns) {
            column.relevance = if signal.is_in(&read) && atoms.iter().any(|atom| is_named_in(signal, &atom.text)) {
                Relevance::Named
            } else if signal.is_in(&cone) {
                Relevance::Cone
            } else {
                Relevance::Aside
            };
        }
        trace.ending.splice(0..0, explain(self, &playback, question));
        trace
    }

    fn tabulate(&self, playback: &Playback) -> Trace {
        let column = |(signal, kind): (&Signal, ColumnKind)| {
            let word = match signal.sort {
                Sort::Word { signed } => Some(WordType { width: signal.bits.len(), signed }),
                _ => None,
            };
            Column { word, ..Column::new(signal.name.clone(), kind) }
        };
        let mut columns: Vec<Column> = self.signals.iter().zip(self.kinds()).map(column).collect();
        let (rows, loop_start) = (playback.states.len(), playback.run.loop_start);
        playback.each_block(|first, values| {
            for (signal, column) in self.signals.iter().zip(&mut columns) {
                let end = rows - usize::from(column.kind.is_on_steps()) - first;
                // Most signals seldom change, so only the rows at which a bit does are read.
                let bits = signal.bits.iter().map(|bit| bit.value_in(values));
                let mut changes = bits.fold(1, |changes, bit| changes | (bit ^ bit << 1));
                while changes != 0 && (changes.trailing_zeros() as usize) < end {
                    let row = changes.trailing_zeros() as usize;
                    column.record(first + row, signal.value(|bit| bit.value_in(values) >> row & 1 == 1));
                    changes &= changes - 1;
                }
            }
        });
        let ending = loop_start.map(|start| loop_line(&columns, start, rows - 1)).into_iter().collect();
        Trace { times: (0..rows as i64).map(Value::Int).collect(), columns, loop_start, ending, ..Trace::default() }
    }
}

fn loop_line(columns: &[Column], start: usize, last: usize) -> String {
    let is_open = |column: &&Column| column.kind == ColumnKind::Variable && column.at(start) != column.at(last);
    let mut open = columns.iter().filter(is_open);
    let exception = match (open.next(), open.count()) {
        (None, _) => String::new(),
        (Some(one), 0) => format!(", except for {}", one.name),
        (Some(one), others) => format!(", except for {} and {others} more", one.name),
    };
    format!("loops: step {last} is step {start} again{exception}, and so on for ever")
}

impl Signal {
    /// Whether one of its bits is among these nodes.
    pub(crate) fn is_in(&self, nodes: &[bool]) -> bool {
        self.bits.iter().any(|bit| bit.as_constant().is_none() && nodes[bit.node()])
    }
}
