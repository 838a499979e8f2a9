//! Evaluates some requirements on a drawn trace, with all that a picture of it shows.

use std::ops::Range;

use fusee_core::{Budget, Column, ColumnKind, Diagnostic, Value, Verdict};
use fusee_exchange::log::{Log, Options};
use fusee_fret::show;
use fusee_monitor::{Claim, Monitor, whole_steps};
use fusee_obligations::Demand;
use fusee_requirements::{Clock, Definitions, Expr, Kind, Project};
use fusee_signals::{Input, Signal};
use serde::Serialize;

use super::columns::{self, Shown};
use super::explanation::{Narrator, value};
use super::sketch::Sketch;
use crate::Reading;

const MOST_PARTS: usize = 24;

#[derive(Debug, Default, Serialize)]
pub struct Judgement {
    /// Among the requirements of the project.
    pub position: usize,
    /// Nothing if it cannot be judged, for the reason in `explanation`.
    pub verdict: Option<Verdict>,
    pub explanation: Vec<String>,
    pub notes: Vec<String>,
    /// The variables that it reads, each with whether it is a boolean.
    pub inputs: Vec<(String, bool)>,
    /// Its value at each step.
    pub values: Option<Strip>,
    /// The steps that lie in its scope, and those that trigger it.
    pub inside: Option<Strip>,
    pub triggers: Option<Strip>,
    /// The steps from a trigger to its deadline.
    pub deadline: Option<u64>,
    /// The trigger of the first violation, and the step that shows it.
    pub violation: Option<[u64; 2]>,
    /// Its comparisons and defined variables.
    pub derived: Vec<Strip>,
    /// Its sub-formulas, if they are asked for.
    pub parts: Vec<Strip>,
}

/// A column. One of booleans, which can have millions of changes, is only the lengths of its stretches but the last.
#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum Strip {
    Truths { name: String, first: bool, lengths: Vec<usize> },
    Other(Column),
}

impl From<Column> for Strip {
    fn from(column: Column) -> Self {
        match column.changes[..] {
            [(0, Value::Bool(first)), ..]
                if column.changes.iter().all(|(_, value)| matches!(value, Value::Bool(_))) =>
            {
                let lengths = column.changes.array_windows().map(|[(start, _), (end, _)]| end - start).collect();
                Self::Truths { name: column.name, first, lengths }
            }
            _ => Self::Other(column),
        }
    }
}

pub struct Bench<'a> {
    pub project: &'a Project,
    pub tick: Clock,
    pub reading: Reading,
}

fn is_formula(expr: &Expr) -> bool {
    use Kind::{And, Iff, Implies, Next, Not, Or, Since, Until, Xor};
    matches!(expr.kind(), And | Or | Xor | Implies | Iff | Next | Since(_) | Until(_))
        || *expr.kind() == Not && is_formula(&expr.operands()[0])
}

impl Bench<'_> {
    pub fn claim(&self, position: usize) -> Result<Claim, Diagnostic> {
        let refused = |why: &str| Diagnostic::error("unsupported", why);
        let requirement = self.project.requirements.get(position).ok_or_else(|| refused("it is no longer there"))?;
        if requirement.sentence().is_some_and(|sentence| sentence.probability.is_some()) {
            return Err(refused("a probability cannot be judged on one trace"));
        }
        super::claim(self.project, requirement, &Definitions::new())
    }

    pub fn inputs<'c>(claims: impl Iterator<Item = &'c Claim>) -> Vec<Input> {
        let mut inputs = Vec::new();
        for input in claims.flat_map(Claim::inputs) {
            if !inputs.contains(input) {
                inputs.push(input.clone());
            }
        }
        inputs
    }

    pub fn log(
        &self,
        sketch: &Sketch,
        inputs: &[Input],
        steps: Range<usize>,
        reads_all: bool,
    ) -> Result<Log<'static>, Diagnostic> {
        let text = sketch.csv(&inputs.iter().map(|input| &*input.name).collect::<Vec<_>>(), steps)?;
        let options = Options { hold: false, reads_all, ignores_time: self.tick != Clock::Absent };
        let mut log =
            Log::open(Box::new(std::io::Cursor::new(text)), inputs, options).map_err(|fault| fault.diagnostic)?;
        log.read(sketch.length + 1).map_err(|fault| fault.diagnostic)?;
        Ok(log)
    }

    fn clock(&self, log: &Log) -> Clock {
        if log.times.is_some() { Clock::Stamps } else { self.tick }
    }

    pub fn judge(&self, sketch: &Sketch, shown: &[usize], unfolded: &[usize]) -> Result<Vec<Judgement>, Diagnostic> {
        let claims: Vec<_> = shown.iter().map(|&position| self.claim(position)).collect();
        let log = self.log(sketch, &Self::inputs(claims.iter().flatten()), 0..sketch.length, false)?;
        let one = |(&position, claim): (&usize, &Result<Claim, Diagnostic>)| {
            let inputs =
                claim.iter().flat_map(Claim::inputs).map(|input| (input.name.to_string(), input.is_boolean)).collect();
            let judged = claim.as_ref().map_err(Clone::clone).and_then(|claim| {
                let mut judgement = self.judgement(claim, &log, unfolded.contains(&position))?;
                let sentences = claims.iter().flatten().filter_map(|claim| claim.requirement.sentence());
                if claim.requirement.sentence().is_some_and(|sentence| sentence.duration().is_some()) {
                    judgement.notes.extend(self.clock(&log).admit(sentences)?);
                }
                Ok(judgement)
            });
            let judgement = judged.unwrap_or_else(|error| Judgement {
                explanation: vec![[vec![error.message], error.hints].concat().join("; ")],
                ..Judgement::default()
            });
            Judgement { position, inputs, ..judgement }
        };
        Ok(shown.iter().zip(&claims).map(one).collect())
    }

    fn judgement(&self, claim: &Claim, log: &Log, is_unfolded: bool) -> Result<Judgement, Diagnostic> {
        let (clock, table) = (self.clock(log), &log.table);
        let read = claim.inputs().filter_map(|input| table.inputs.iter().position(|other| other == input));
        let mut faults =
            read.filter_map(|input| log.fault(input)).chain(log.time_fault().filter(|_| claim.reads_time()));
        faults.find(|fault| fault.diagnostic.is_error()).map_or(Ok(()), |fault| Err(fault.diagnostic))?;
        let (outcome, narrator) = (Monitor::new(claim, clock, table)?.judge(table)?, Narrator::new(claim, clock, log));
        let sentence =
            claim.requirement.sentence().ok_or_else(|| Diagnostic::error("unsupported", "this is no sentence"))?;
        let past = sentence.past(clock)?;
        let formula = if self.reading == Reading::Past { past.formula() } else { sentence.future(clock, true)? };

        let derived = columns::parts(claim).into_iter().filter(|part| part.kind == ColumnKind::Define);
        let truth = |name: String, expr: Expr| Shown { name, expr, is_boolean: true, kind: ColumnKind::Define };
        let mut shown: Vec<_> =
            [formula.clone(), past.inside, past.trigger].map(|expr| truth(String::new(), expr)).into();
        shown.extend(derived);
        let (first_part, mut waiting) =
            (shown.len(), std::collections::VecDeque::from_iter(is_unfolded.then_some(&formula)));
        while let Some(part) = waiting.pop_front().filter(|_| shown.len() < first_part + MOST_PARTS) {
            if shown[first_part..].iter().all(|known| known.expr != *part) {
                shown.extend(is_formula(part).then(|| truth(show(part), part.clone())));
                waiting.extend(part.operands());
            }
        }
        let mut columns: Vec<_> =
            columns::evaluated(claim, shown, table)?.columns.into_iter().map(Strip::from).collect();
        let (parts, derived) = (columns.split_off(first_part), columns.split_off(3));
        let violation = outcome.violation.as_ref();
        Ok(Judgement {
            verdict: outcome.verdict.map(|holds| if holds { Verdict::Holds } else { Verdict::Fails }),
            explanation: match outcome.verdict {
                Some(_) => violation.map(|violation| narrator.violation(violation)).unwrap_or_default(),
                None => narrator.doubt(&outcome).into_iter().collect(),
            },
            notes: narrator
                .notes(&outcome)
                .into_iter()
                .chain(log.times.iter().filter(|_| claim.reads_time()).map(|times| times.reading()))
                .collect(),
            triggers: columns.pop(),
            inside: columns.pop().filter(|_| sentence.scope.is_some()),
            values: columns.pop(),
            deadline: sentence.duration().and_then(|duration| whole_steps(duration, clock)),
            violation: violation.map(|one| [one.trigger.as_ref().unwrap_or(&one.at).step, one.at.step]),
            derived,
            parts,
            ..Judgement::default()
        })
    }

    /// The fewest changes that make a requirement hold: steps, variables and their new values.
    pub fn repair(
        &self,
        sketch: &Sketch,
        position: usize,
        budget: Budget,
    ) -> Result<Vec<(usize, String, Value)>, Diagnostic> {
        let (claim, refused) =
            (self.claim(position)?, |why| Diagnostic::error("unsupported", format!("it cannot be repaired: {why}")));
        let inputs = Self::inputs([&claim].into_iter());
        let mut log = self.log(sketch, &inputs, 0..sketch.length, false)?;
        if log.times.is_some() && claim.reads_time() {
            return Err(refused("its steps have time stamps; give the length of a step"));
        }
        self.judgement(&claim, &log, false)?;
        let column = |name: &str| inputs.iter().position(|input| *input.name == *name).expect("the claim reads it");
        let values_of = |name: &str| {
            let signal = &log.table.signals[column(name)];
            (0..sketch.length).map(|step| signal.at(step).to_rational().unwrap_or_default()).collect()
        };
        let demand = Demand { requirement: claim.requirement.clone(), definitions: claim.definitions.clone() };
        let sorts = self.project.sorts_of(&claim.requirement);
        let mendings = fusee_obligations::repair(&demand, sorts, self.tick, sketch.length, values_of, budget)?;
        let mendings = mendings.ok_or_else(|| refused("no trace of this length satisfies it"))?;
        for (step, name, new) in &mendings {
            match &mut log.table.signals[column(name)] {
                Signal::Numbers(numbers) => numbers[*step] = new.clone().into(),
                Signal::Bits(bits) => {
                    let old = bits.clone();
                    bits.assign_each(old.len(), |at| old.get(at) != (at == *step));
                }
            }
        }
        if self.judgement(&claim, &log, false)?.verdict != Some(Verdict::Holds) {
            return Err(refused("the changes that were found do not satisfy it"));
        }
        Ok(mendings.into_iter().map(|(step, name, new)| (step, name.to_string(), value(&new.into(), false))).collect())
    }

    /// Why a requirement is false at a step: on the trace up to there, or from there on.
    pub fn explain(&self, sketch: &Sketch, position: usize, step: usize) -> Result<Vec<String>, Diagnostic> {
        let claim = self.claim(position)?;
        let steps = if self.reading == Reading::Past { 0..step + 1 } else { step..sketch.length };
        let log = self.log(sketch, &Self::inputs([&claim].into_iter()), steps.clone(), false)?;
        let clock = self.clock(&log);
        let violation = Monitor::new(&claim, clock, &log.table)?.judge(&log.table)?.violation;
        let narrator = Narrator::new(&claim, clock, &log).counting_from(steps.start as u64);
        let mut lines = violation.map(|violation| narrator.violation(&violation)).unwrap_or_default();
        lines.extend((clock == Clock::Stamps && steps.start > 0).then(|| format!("times count from step {step}")));
        Ok(lines)
    }
}
