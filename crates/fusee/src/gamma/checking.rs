//! Checks the properties of statecharts, and lints them.

use fusee_core::{Answer, Diagnostic, Event, Span, Stats, Trace, Verdict};
use fusee_machine::model::Formula;
use fusee_statecharts::{Check, Finding, Obstacle};
use fusee_symbolic::Options;

use super::{Session, refusal, text_of, with_fault};
use crate::call::LINT_SECONDS;
use crate::properties::{self, Posed};

/// A cycle takes many lines to show, so each that can be saved is worth some time.
const SHORTENING_SECONDS: f64 = 0.02;

impl Session<'_> {
    pub fn options(&self) -> Options {
        Options { seed: self.call.request.seed, shortening: SHORTENING_SECONDS, ..self.call.request.circuits.clone() }
    }

    pub fn check(&self, only: &[usize]) -> Result<(), Diagnostic> {
        let (call, design) = (self.call, self.design()?);
        let how_to_give_one = "give one, such as -q 'must always not (a.Green and b.Green)', or name a .gpd file";
        let selected =
            properties::select(call, self.opened.properties.iter().map(Some).collect(), only, how_to_give_one)?;
        (call.emit)(Event::Planned(selected.iter().map(|(index, property)| (*index, property.text.clone())).collect()));
        let refuse = |answer: Answer, diagnostic: Diagnostic| {
            let answer = answer.because(&diagnostic.message);
            call.report(diagnostic);
            call.answer(answer);
        };
        let mut posed = Vec::new();
        for (index, property) in selected {
            let answer = call.blank(index, &property.text, property.span);
            match &property.formula {
                Ok(formula) => posed.push(Posed { question: formula.clone(), answer }),
                Err(diagnostic) => refuse(answer, diagnostic.clone()),
            }
        }
        let is_reported = std::cell::Cell::new(false);
        let engine = |formulas: &[&Formula], answer: &mut dyn FnMut(usize, Result<Finding, Obstacle>)| {
            let quote = |span: Span| text_of(call, span);
            let mut each = |position, finding: Result<Finding, _>| answer(position, finding.map_err(Obstacle::from));
            if let Err(obstacle) =
                fusee_statecharts::check(&design, formulas, &quote, &self.options(), call.scheduler, &mut each)
            {
                for position in 0..formulas.len() {
                    answer(position, Err(obstacle.clone()));
                    is_reported.set(true);
                }
            }
        };
        let conclude = |Posed { answer, .. }: &Posed<Formula>, outcome| match outcome {
            Ok(finding) => self.conclude(answer.clone(), finding),
            Err(Obstacle::Refused(why)) if is_reported.get() => call.answer(answer.clone().because(why.reason)),
            Err(Obstacle::Refused(why)) => refuse(answer.clone(), refusal(why)),
            Err(Obstacle::Exhausted(why)) => {
                call.answer(Answer { verdict: Verdict::Unknown, ..answer.clone().because(why.to_string()) })
            }
        };
        if !posed.is_empty() {
            properties::decide(call, &posed.iter().collect::<Vec<_>>(), &engine, &conclude);
        }
        Ok(())
    }

    pub fn lint(&self, names: &[String]) -> Result<(), Diagnostic> {
        if let Some(unknown) = names.iter().find(|&name| Check::ALL.iter().all(|(_, known, _)| known != name)) {
            let known = Check::ALL.map(|(_, name, _)| name).join(", ");
            return Err(Diagnostic::error("usage", format!("there is no check named {unknown}"))
                .hint(format!("those of statecharts are {known}")));
        }
        let wanted =
            Check::ALL.into_iter().filter(|(_, name, _)| names.is_empty() || names.iter().any(|given| given == name));
        let (checks, titles): (Vec<Check>, Vec<String>) =
            wanted.map(|(check, name, claim)| (check, format!("{name}: {claim}"))).unzip();
        let (call, design, budget) = (self.call, self.design()?, self.call.scheduler.start().by_default(LINT_SECONDS));
        (call.emit)(Event::Planned((1..).zip(titles.iter().cloned()).collect()));
        let answers = (1..).zip(titles).map(|(index, title)| Answer::new(index, title, Verdict::Unknown));
        match fusee_statecharts::lint(&design, &checks, &self.options(), budget) {
            Err(Obstacle::Refused(why)) => return Err(refusal(why)),
            Err(Obstacle::Exhausted(why)) => answers.for_each(|answer| call.answer(answer.because(why.to_string()))),
            Ok(reports) => {
                for ((answer, (finding, slips)), check) in answers.zip(reports).zip(checks) {
                    let (_, code, _) = Check::ALL[check as usize];
                    slips
                        .into_iter()
                        .for_each(|slip| call.report(Diagnostic::warning(code, slip.message).at(slip.span)));
                    self.conclude(
                        answer,
                        Finding { stats: Stats { seconds: budget.seconds(), ..Stats::default() }, ..finding },
                    );
                }
            }
        }
        Ok(())
    }

    fn conclude(&self, answer: Answer, finding: Finding) {
        self.call.answer(self.completed(answer, finding, None));
    }

    /// Saves the trace too, or else `instead`.
    pub fn completed(&self, answer: Answer, finding: Finding, instead: Option<&Trace>) -> Answer {
        let Finding { verdict, reason, place, notes, assumes, engine, stats, evidence } = finding;
        if let Some(evidence) = &evidence {
            self.save(answer.index, instead.unwrap_or(&evidence.trace), &evidence.scenario);
        }
        let (engine, trace) = (engine.map(String::from), evidence.map(|evidence| evidence.trace));
        let answer = Answer { verdict, reason: reason.clone(), notes, assumes, engine, stats, trace, ..answer };
        match reason.zip(place) {
            Some((reason, span)) => with_fault(self.call, answer, reason, span),
            None => answer,
        }
    }
}
