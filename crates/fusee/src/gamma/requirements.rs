//! Checks requirements on statecharts.

use std::cell::RefCell;

use fusee_circuit::Question;
use fusee_core::{Answer, Diagnostic, Trace};
use fusee_machine::model::{Name, Period, Timing};
use fusee_obligations::Signals;
use fusee_requirements::Clock;
use fusee_statecharts::{Finding, Watched};

use super::{Session, obstruction, opening, refusal};
use crate::TraceFormat;
use crate::call::Call;
use crate::properties::{self, Posed};
use crate::requirements::{Brief, Case};
use crate::trace_file::Subject;

pub fn check(call: &mut Call, subject: &Subject) -> Result<(), Diagnostic> {
    let Some(brief) = Brief::gather(call, None)? else { return Ok(()) };
    let names: Vec<Name> =
        brief.names().into_iter().map(|(text, span)| Name { text: text.to_string(), span }).collect();
    let Some(opened) = opening::open_to_watch(call, subject, &names)? else { return Ok(()) };
    let session = Session { call, subject, opened: &opened };
    let observed: Vec<_> = opened.watched.iter().flatten().collect();
    let work = |watched: Watched| session.check_requirements(&brief, &names, watched);
    fusee_statecharts::watch(&session.design()?, &observed, call.scheduler, work).map_err(obstruction)?
}

impl Session<'_> {
    fn check_requirements(&self, brief: &Brief, names: &[Name], mut watched: Watched) -> Result<(), Diagnostic> {
        let (call, options, mut found) = (self.call, self.options(), watched.signals.iter().cloned());
        let (mut signals, mut columns) = (Signals::new(), Vec::new());
        for (name, meaning) in names.iter().zip(&self.opened.watched) {
            columns.extend(meaning.is_ok().then_some(name.text.as_str()));
            let signal = meaning.clone().and_then(|_| found.next().expect("it is observed").map_err(refusal));
            signals.insert(name.text.as_str().into(), signal);
        }
        let clock = match self.opened.timing {
            Timing::Periodic(Period { least, most }) if least == most && least > 0 => Clock::Regular(least as u64),
            _ => Clock::Absent,
        };
        let docket = brief.pose(call, watched.system(), &signals, clock, &options)?;
        let watched = RefCell::new(watched);
        let engine = |cases: &[&Case], answer: &mut dyn FnMut(usize, (Finding, Option<Trace>))| {
            let questions: Vec<&Question> = cases.iter().map(|case| &case.question).collect();
            watched.borrow_mut().decide(
                &questions,
                &docket.firm,
                &options,
                call.scheduler,
                &mut |watched, position, finding| {
                    let seen = finding.evidence.as_ref().filter(|_| finding.verdict == fusee_core::Verdict::Fails).map(
                        |evidence| {
                            let (steps, loop_start, values) = watched.values(evidence);
                            let column = |name: &str| {
                                &values[columns.iter().position(|one| *one == name).expect("it is observed")]
                            };
                            cases[position].bound.trace(steps, loop_start, |name, step| column(name)[step].clone())
                        },
                    );
                    answer(position, (finding, seen))
                },
            );
        };
        let conclude = |Posed { question: case, answer }: &Posed<Case>, (finding, seen): (Finding, _)| {
            let notes = [answer.notes.clone(), finding.notes.clone()].concat();
            // A table is for the monitor, which needs the inputs and the names of the requirement.
            let table = Option::as_ref(&seen).filter(|_| call.request.trace_files == Some(TraceFormat::Csv));
            let answer = self.completed(answer.clone(), finding, table);
            call.answer(docket.conclude(case, Answer { notes, ..answer }, seen));
        };
        if !docket.posed.is_empty() {
            properties::decide(call, &docket.posed.iter().collect::<Vec<_>>(), &engine, &conclude);
        }
        Ok(())
    }
}
