//! Traces as NuSMV's plugins print them, and the commands that make and run them.

use std::path::PathBuf;

use fusee::{Cancel, Column, ColumnKind, Event, Instruction, Severity, Task, Trace, Verdict};
use fusee_exchange::nusmv::{constant, write};

use super::options::Outcome;
use super::session::Session;

const SIMULATION: &str = "Simulation Trace";

#[derive(Clone)]
pub struct Stored {
    pub trace: Trace,
    pub description: &'static str,
    /// The one that it was read from.
    pub file: Option<PathBuf>,
}

impl Stored {
    /// What belongs to a step is listed with the state that the step leads to.
    fn value(&self, column: &Column, row: usize) -> Option<String> {
        Some(constant(column.at(row.checked_sub(column.kind.is_on_steps().into())?)?, column.word))
    }

    pub fn text(&self, number: usize, plugin: u8) -> Outcome<String> {
        let xml = || write(&self.trace, Some(self.description).filter(|&text| text != SIMULATION));
        Ok(match plugin {
            0 | 1 => self.listing(number, plugin == 1),
            2 => lines(&self.table()),
            3 => {
                let table = self.table();
                let mut columns: Vec<Vec<_>> =
                    (0..table[0].len()).map(|at| table.iter().map(|row| row[at].clone()).collect()).collect();
                columns[0][0] = "Step".into();
                lines(&columns)
            }
            4 => xml(),
            5 => self.compact(),
            6 => xml().split_once('\n').unwrap_or_default().1.into(),
            _ => return Err(format!("the trace plugin {plugin} is not supported")),
        })
    }

    fn listing(&self, number: usize, is_full: bool) -> String {
        let kind = if self.description == SIMULATION { "Simulation" } else { "Counterexample" };
        let mut text = format!("Trace Description: {} \nTrace Type: {kind} \n", self.description);
        let (inputs, others): (Vec<&Column>, _) =
            self.trace.columns.iter().partition(|one| one.kind == ColumnKind::Input);
        for row in 0..self.trace.times.len() {
            let line = |column: &&Column| {
                let before = row.checked_sub(1).filter(|_| !is_full).and_then(|before| self.value(column, before));
                let value = self.value(column, row).filter(|value| Some(value) != before.as_ref())?;
                Some(format!("    {} = {value}\n", column.name))
            };
            if row > 0 && !inputs.is_empty() {
                text += &format!("  -> Input: {number}.{} <-\n", row + 1);
                text.extend(inputs.iter().filter_map(line));
            }
            text += if self.trace.loop_start == Some(row) { "  -- Loop starts here\n" } else { "" };
            text += &format!("  -> State: {number}.{} <-\n", row + 1);
            text.extend(others.iter().filter_map(line));
        }
        text
    }

    /// A row for each state, and before it one for the defines of its step and one for the inputs.
    fn table(&self) -> Vec<Vec<String>> {
        let (columns, names) = (&self.trace.columns, self.trace.columns.iter().map(|column| column.name.clone()));
        let letter = |column: &Column| match column.kind {
            ColumnKind::Input => 'I',
            ColumnKind::StepDefine => 'C',
            _ => 'S',
        };
        let mut table = vec![["Name".into()].into_iter().chain(names).collect()];
        for (row, part) in (0..self.trace.times.len()).flat_map(|row| ['C', 'I', 'S'].map(|part| (row, part))).skip(2) {
            let cell =
                |column: &Column| self.value(column, row).filter(|_| letter(column) == part).unwrap_or("-".into());
            table.push([format!("{part}{}", row + 1)].into_iter().chain(columns.iter().map(cell)).collect());
        }
        table
    }

    fn compact(&self) -> String {
        let mut columns: Vec<&Column> = self.trace.columns.iter().collect();
        columns.sort_by_key(|column| column.kind != ColumnKind::Input);
        let mut table =
            vec![["Steps\\Vars".into()].into_iter().chain(columns.iter().map(|one| one.name.clone())).collect()];
        for row in 0..self.trace.times.len() {
            let cells = columns.iter().map(|column| self.value(column, row).unwrap_or("-".into()));
            table.push([format!("Step{}", row + 1)].into_iter().chain(cells).collect());
        }
        lines(&table)
    }
}

fn lines(table: &[Vec<String>]) -> String {
    table.iter().map(|row| row.join("\t") + "\t\n").collect()
}

impl Session {
    /// Gives the trace of a simulation or a replay, and why it does not fit the model.
    fn trace_of(&self, task: Task) -> Outcome<(Trace, Option<String>)> {
        for event in fusee::collect(&self.request(task)?, &self.files, &Cancel::default()) {
            match event {
                Event::Run { trace, .. } => return Ok((trace, None)),
                Event::Answer(one) => {
                    return Ok((one.trace.unwrap_or_default(), one.reason.filter(|_| one.verdict != Verdict::Holds)));
                }
                Event::Diagnostic(found) if found.severity == Severity::Error => return Err(found.message),
                _ => {}
            }
        }
        Err("there is no trace".into())
    }

    pub fn pick_state(&mut self) -> Outcome<usize> {
        let (trace, _) = self.trace_of(Task::Simulate { script: Vec::new() })?;
        self.simulation = Some((self.traces.len(), Vec::new()));
        self.traces.push(Stored { trace, description: SIMULATION, file: None });
        Ok(self.traces.len())
    }

    pub fn simulate(&mut self, steps: usize) -> Outcome<usize> {
        let (position, mut script) =
            self.simulation.clone().ok_or("No current state set. Use the \"pick_state\" command.")?;
        let start = self.traces[position].trace.times.len();
        self.print(&format!("********  Simulation Starting From State {}.{start}   ********\n", position + 1))?;
        script.push(Instruction::Random(steps));
        self.traces[position].trace = self.trace_of(Task::Simulate { script: script.clone() })?.0;
        self.simulation = Some((position, script));
        Ok(position + 1)
    }

    pub fn read_trace(&mut self, path: PathBuf) -> Outcome {
        let (trace, _) = self.trace_of(Task::Replay { trace: path.clone() })?;
        self.traces.push(Stored { trace, description: "Loaded Trace", file: Some(path) });
        self.print(&format!("Trace is stored at {} index \n", self.traces.len()))
    }

    /// One that was made here has been replayed already.
    pub fn execute_trace(&mut self, number: usize) -> Outcome {
        let Stored { trace, file, .. } = self.stored(number)?.clone();
        match file.map(|trace| self.trace_of(Task::Replay { trace })).transpose()? {
            Some((_, Some(reason))) => Err(format!("Trace {number} execution failed: {reason}")),
            _ => self.print(&format!(
                "Trace {number} execution completed successfully.\n{} steps performed.\n",
                trace.steps()
            )),
        }
    }

    fn stored(&self, number: usize) -> Outcome<&Stored> {
        self.traces.get(number.wrapping_sub(1)).ok_or_else(|| format!("there is no trace {number}"))
    }

    pub fn show_trace(&mut self, number: usize, plugin: u8) -> Outcome {
        let text = self.stored(number)?.text(number, plugin)?;
        let heading = format!("    <!-- {0} Trace number: {number} {0} -->\n", "#".repeat(19));
        self.print(&if matches!(plugin, 4 | 6) { text } else { heading + &text })
    }
}
