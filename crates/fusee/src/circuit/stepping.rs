//! Steps through a circuit.

use fusee_circuit::{Role, Run, Signal, Sort, successor};
use fusee_core::{Diagnostic, Offer, Trace, Value};

use super::Circuit;
use super::simulation::Walk;
use crate::stepping::{self, Cast, Field, Focus, Outlook, Possibility, Stage, Step, User, in_words};
use crate::{Instruction, TraceFormat};

impl Circuit<'_> {
    pub fn step(&self, user: &dyn User) -> Result<(), Diagnostic> {
        if !self.has_no_hazard() {
            return Ok(());
        }
        let walk = Walk::new(self.design, self.call.request.seed);
        let mut stage = Steps { circuit: self, walk, states: Vec::new(), steps: Vec::new(), offers: None };
        stage.restart(&[]).map_err(|_| Diagnostic::error("simulation", "the model has no initial state"))?;
        stepping::converse(&mut stage, self.subject, user);
        Ok(())
    }
}

/// With the inputs that take it.
type OfferedStep = (Offer, Vec<bool>);

struct Steps<'a> {
    circuit: &'a Circuit<'a>,
    /// It is put on a row to find what can follow.
    walk: Walk<'a>,
    states: Vec<Vec<bool>>,
    steps: Vec<Vec<bool>>,
    /// They are drawn at random, so those that were shown for a row must be kept.
    offers: Option<(usize, Vec<OfferedStep>)>,
}

impl Steps<'_> {
    fn stand_on(&mut self, row: usize) {
        self.walk.resume(Run { initial: self.states[row].clone(), ..Run::default() });
    }

    /// Puts the run of the walk in place of the rows from this one on.
    fn adopt(&mut self, row: usize) {
        let Run { initial, steps, .. } = std::mem::take(&mut self.walk.run);
        self.states.truncate(row);
        self.steps.truncate(row);
        self.states.push(initial);
        for inputs in steps {
            self.states.push(successor(&self.circuit.design.system, &self.states[self.steps.len()], &inputs));
            self.steps.push(inputs);
        }
        self.offers = None;
    }

    fn offers(&mut self, row: usize) -> &[OfferedStep] {
        self.stand_on(row);
        self.offers.take_if(|(known, _)| *known != row);
        &self.offers.get_or_insert_with(|| (row, self.walk.offers())).1
    }
}

fn field(signal: &Signal) -> Field {
    let (hint, values) = match &signal.sort {
        Sort::Boolean => ("boolean", vec!["true".into(), "false".into()]),
        Sort::Enumeration(names) => ("name", names.to_vec()),
        Sort::Integer(_) | Sort::Word { .. } => ("number", Vec::new()),
    };
    Field { name: signal.name.clone(), hint: hint.into(), values }
}

impl Stage for Steps<'_> {
    fn cast(&self) -> Cast {
        let having = |role| self.circuit.design.signals.iter().filter(move |signal| signal.role == role);
        Cast {
            members: Vec::new(),
            fields: having(Role::Input).chain(having(Role::State)).map(field).collect(),
            formats: vec![TraceFormat::Json, TraceFormat::Xml, TraceFormat::Csv, TraceFormat::Vcd],
        }
    }

    fn last_row(&self) -> usize {
        self.steps.len()
    }

    fn row_bytes(&self) -> usize {
        self.walk.row_bytes()
    }

    fn rows(&mut self, from: usize) -> Trace {
        let run = Run { initial: self.states[from].clone(), steps: self.steps[from..].to_vec(), loop_start: None };
        let times = (from..=self.last_row()).map(|row| Value::Int(row as i64)).collect();
        Trace { times, ..self.circuit.design.trace(&run) }
    }

    fn look(&mut self, row: usize, _: &Focus) -> Result<Outlook, String> {
        let options: Vec<_> = self.offers(row).iter().map(|(offer, _)| Possibility::Untimed(offer.clone())).collect();
        let ending = options.is_empty().then(|| format!("stuck: the constraints allow no step after step {row}"));
        Ok(Outlook { options, ending: ending.into_iter().collect(), ..Outlook::default() })
    }

    fn take(&mut self, row: usize, step: &Step, _: &Focus) -> Result<usize, String> {
        if step.values.is_empty() {
            let (_, inputs) = self.offers(row).get(step.option).cloned().ok_or("there is no such step")?;
            self.walk.take(inputs);
        } else {
            self.stand_on(row);
            self.walk.follow(&Instruction::Set(step.values.clone())).map_err(in_words)?;
        }
        self.adopt(row);
        Ok(row)
    }

    fn step_at_random(&mut self, row: usize) -> Result<bool, String> {
        self.stand_on(row);
        Ok(self.walk.step(&[], &[]).then(|| self.adopt(row)).is_some())
    }

    fn restart(&mut self, values: &[(String, String)]) -> Result<(), String> {
        self.walk.follow(&Instruction::Start(values.to_vec())).map_err(in_words)?;
        self.adopt(0);
        Ok(())
    }

    fn follow(&mut self, mut trace: Trace, is_loose: bool) -> Result<(), String> {
        trace.columns.retain(|column| !is_loose || !column.kind.is_defined());
        let (rows, stop) = self.circuit.follow(&trace, &mut self.walk);
        if rows == 0 {
            self.restart(&[])?;
        } else {
            self.adopt(0);
        }
        stop.map_or(Ok(()), Err)
    }

    fn native(&self) -> Result<String, String> {
        Err("circuits have no format of their own".into())
    }
}
