//! The tasks on a circuit, whatever language it came from.

mod replay;
mod requirements;
mod screening;
mod simulation;
mod stepping;

use std::ops::Range;

use fusee_circuit::{Design, Question};
use fusee_core::{Answer, Diagnostic, Event, Span, Summary, Trace};
use fusee_symbolic::{Options, Outcome};

use crate::Task;
use crate::call::Call;
use crate::properties::{self, Posed};
use crate::trace_file::Subject;

/// The search for a deadlock gets this share of the time that the properties took, but at least these seconds.
const DEADLOCK_SHARE: f64 = 0.1;
const LEAST_DEADLOCK_SECONDS: f64 = 0.02;
const INFO_DEADLOCK_SECONDS: f64 = 2.0;
/// What is left undecided if the search for hazards does not end, and no property waits for it.
const SCREENING: &str = "faults in expressions";

pub struct Property<Q = Question> {
    pub text: String,
    pub span: Option<Span>,
    pub meaning: Result<Q, Diagnostic>,
    /// Those of the design's hazards that concern this property alone.
    pub hazards: Range<usize>,
}

/// What a language hands over.
pub struct Circuit<'a> {
    pub call: &'a Call<'a>,
    pub subject: &'a Subject,
    pub design: &'a Design,
}

impl Circuit<'_> {
    /// Carries out the request. The summary need not have the properties.
    pub fn run(&self, properties: Vec<Property>, summary: Summary, how_to_give_one: &str) -> Result<(), Diagnostic> {
        match &self.call.request.task {
            Task::Check { only, .. } => self.check(&self.pose(properties, only, how_to_give_one)?),
            Task::Info { count_states, .. } => self.info(properties, summary, *count_states),
            Task::Simulate { script } if self.is_sound("simulation") => self.simulate(script)?,
            Task::Replay { trace } if self.is_sound(&trace.display().to_string()) => self.replay(trace)?,
            Task::Simulate { .. } | Task::Replay { .. } => {}
            _ => unreachable!("the request was admitted"),
        }
        Ok(())
    }

    pub fn options(&self) -> Options {
        Options { seed: self.call.request.seed, ..self.call.request.circuits.clone() }
    }

    /// For the questions that the user did not ask, which a forced engine may not be able to answer.
    fn own_options(&self) -> Options {
        Options { engine: None, ..self.options() }
    }

    /// Announces the properties with these numbers, and answers those that cannot be decided. Gives the others.
    pub fn pose<Q>(
        &self,
        properties: Vec<Property<Q>>,
        only: &[usize],
        how_to_give_one: &str,
    ) -> Result<Vec<Posed<Q>>, Diagnostic> {
        let private: Vec<_> = properties.iter().map(|property| property.hazards.clone()).collect();
        let selected = properties::select(self.call, properties.into_iter().map(Some).collect(), only, how_to_give_one);
        // What is wrong with the model is worth telling all the same.
        let properties = selected.inspect_err(|_| _ = self.is_sound(SCREENING))?;
        let texts: Vec<_> = properties.iter().map(|(index, property)| (*index, property.text.clone())).collect();
        let Some(mut possible) = self.possible_hazards(&texts) else { return Ok(Vec::new()) };
        let is_shared = |(position, _): &mut (usize, _)| !private.iter().any(|range| range.contains(position));
        let shared: Vec<_> = possible.extract_if(.., is_shared).collect();
        if !shared.is_empty() {
            self.report_hazards(&shared);
            return Ok(Vec::new());
        }
        (self.call.emit)(Event::Planned(texts));
        let mut posed = Vec::new();
        for (index, Property { text, span, meaning, hazards }) in properties {
            let answer = self.call.blank(index, &text, span);
            let own: Vec<_> = possible.extract_if(.., |(position, _)| hazards.contains(position)).collect();
            match (meaning, own.first()) {
                (Ok(question), None) => posed.push(Posed { question, answer }),
                (Ok(_), Some((first, _))) => {
                    self.report_hazards(&own);
                    self.call.answer(answer.because(&self.design.hazards[*first].message));
                }
                (Err(diagnostic), _) => {
                    let answer = answer.because(&diagnostic.message);
                    self.call.report(diagnostic);
                    self.call.answer(answer);
                }
            }
        }
        Ok(posed)
    }

    fn check(&self, posed: &[Posed<Question>]) {
        if posed.is_empty() {
            return;
        }
        let (options, clock) = (self.options(), self.call.scheduler.start());
        let engine = |questions: &[&Question], answer: &mut dyn FnMut(usize, Outcome)| {
            fusee_symbolic::check(&self.design.system, questions, &options, self.call.scheduler, answer);
        };
        let conclude = |posed: &Posed<Question>, outcome| self.conclude(posed, outcome);
        properties::decide(self.call, &posed.iter().collect::<Vec<_>>(), &engine, &conclude);
        self.warn_of_deadlock_after(clock.seconds());
    }

    /// The properties have taken these seconds.
    pub fn warn_of_deadlock_after(&self, seconds: f64) {
        self.warn_of_deadlock((seconds * DEADLOCK_SHARE).max(LEAST_DEADLOCK_SECONDS));
    }

    fn conclude(&self, Posed { question, answer }: &Posed<Question>, outcome: Outcome) {
        let Outcome { verdict, reason, value, notes, run, engine, stats } = outcome;
        let (engine, trace) = (engine.map(String::from), run.map(|run| self.design.evidence(&run, question)));
        trace.iter().for_each(|trace| self.save(answer.index, Some(&answer.property), trace));
        self.call.answer(Answer { verdict, reason, value, notes, engine, stats, trace, ..answer.clone() });
    }

    pub fn save(&self, index: usize, property: Option<&str>, trace: &Trace) {
        self.subject.save(self.call, index, property, trace, || Err("only timed automata have .xtr traces".into()));
    }

    fn info(&self, properties: Vec<Property>, mut summary: Summary, count_states: bool) {
        for (index, Property { text, meaning, .. }) in (1..).zip(properties) {
            summary.properties.push((index, text));
            meaning.err().into_iter().for_each(|diagnostic| self.call.report(diagnostic.into_warning()));
        }
        let system = &self.design.system;
        let is_sound = self.is_sound(SCREENING);
        if is_sound && count_states {
            summary.reachable_states = self
                .call
                .count_states(|budget| fusee_symbolic::count_states(system, budget).map_err(|stop| stop.to_string()));
        }
        let gates = system.aig.nodes().len() - 1 - system.latches.len() - system.inputs.len();
        let sizes = [("state bits", system.latches.len()), ("input bits", system.inputs.len()), ("gates", gates)];
        summary.counts.extend(sizes.map(|(kind, count)| (kind.into(), count)));
        let features = [
            ("constraints", !system.is_total()),
            ("justice", !system.justice.is_empty()),
            ("compassion", !system.compassion.is_empty()),
        ];
        summary.features.extend(features.into_iter().filter(|&(_, used)| used).map(|(name, _)| name.into()));
        (self.call.emit)(Event::Summary(summary));
        if is_sound {
            self.warn_of_deadlock(if count_states { f64::INFINITY } else { INFO_DEADLOCK_SECONDS });
        }
    }
}
