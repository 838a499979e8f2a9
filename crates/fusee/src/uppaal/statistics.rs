//! Answers statistical queries.

use std::ops::Range;

use fusee_core::{Answer, Diagnostic, Event, Quantity, Value, Verdict};
use fusee_exchange::plots;
use fusee_stochastic::{Helpers, Options, Outcome, Venue};
use fusee_timed::{Inquiry, Network};
use fusee_uppaal::QueryText;

use crate::TraceFormat;
use crate::call::{Call, contain_panic};
use crate::cluster::{Cluster, Part, Role};
use crate::properties::Posed;
use crate::timed::refusal;
use crate::trace_file::Subject;

pub const ENGINE: &str = "simulation";
const INEXACT: &str = "that format needs exact times, which a random run does not have";

/// The runs of one query, made by a cluster.
struct Afar<'a> {
    call: &'a Call<'a>,
    cluster: &'a Cluster<'a>,
    index: usize,
}

impl Helpers for Afar<'_> {
    fn slots(&self) -> usize {
        self.cluster.slots()
    }

    fn draw(&self, runs: Range<u64>, is_needless: &dyn Fn() -> bool) -> Result<Vec<u8>, String> {
        self.cluster.submit(self.call, (vec![self.index], Part::Runs(runs)), None, is_needless)
    }
}

pub fn check(call: &Call, subject: &Subject, network: &Network, posed: &[(&QueryText, Posed<Inquiry>)]) {
    let (request, usual, mut is_reported) = (call.request, Options::default(), false);
    for (query, Posed { question, answer }) in posed {
        let alpha = request.alpha.or(query.alpha).unwrap_or(usual.alpha);
        let epsilon = request.epsilon.or(query.epsilon).unwrap_or(usual.epsilon);
        let options = Options { seed: request.seed, alpha, epsilon, splits: request.splits };
        let afar;
        let venue = match call.role {
            Role::Leader(cluster) => {
                afar = Afar { call, cluster, index: answer.index };
                Venue::Afar(&afar)
            }
            Role::Worker(Part::Runs(runs), drawn) => Venue::ForAnother(runs, drawn),
            _ => Venue::Here,
        };
        let found =
            contain_panic(|| fusee_stochastic::answer_at(venue, network, question, &options, call.scheduler.start()));
        call.answer(match found {
            Ok(Ok(outcome)) => {
                save(call, subject, answer, &outcome);
                completed(call, answer.clone(), outcome)
            }
            Ok(Err(obstacle)) => {
                let answer = answer.clone().because(&obstacle.reason);
                if !std::mem::replace(&mut is_reported, true) {
                    call.report(refusal(obstacle));
                }
                answer
            }
            Err(reason) => answer.clone().because(reason),
        });
    }
}

/// A plot comes before a trace where the format could hold either.
fn save(call: &Call, subject: &Subject, answer: &Answer, Outcome { curves, histogram, trace, .. }: &Outcome) {
    let written = match (call.request.trace_files, histogram, trace) {
        (Some(TraceFormat::Svg), Some(histogram), _) => Ok(plots::histogram_svg(histogram, &answer.property)),
        (Some(TraceFormat::Csv), Some(histogram), _) => plots::histogram_csv(histogram),
        (Some(TraceFormat::Svg), ..) if !curves.is_empty() => Ok(plots::curves_svg(curves, &answer.property, "time")),
        (Some(TraceFormat::Csv), ..) if !curves.is_empty() => plots::curves_csv(curves, "time"),
        (.., Some(trace)) => {
            return subject.save(call, answer.index, Some(&answer.property), trace, || Err(INEXACT.into()));
        }
        (Some(_), ..) if !curves.is_empty() => Err("it is saved as .svg or .csv".into()),
        _ => return,
    };
    match written {
        Ok(contents) => (call.emit)(Event::TraceFile { index: answer.index, contents }),
        Err(reason) => call.report(Diagnostic::error("trace", format!("cannot write the plot: {reason}"))),
    }
}

fn completed(call: &Call, blank: Answer, outcome: Outcome) -> Answer {
    let Outcome { verdict, reason, place, estimate, successes, reading, notes, trace, curves, histogram, stats } =
        outcome;
    let fault = reason
        .as_ref()
        .zip(place)
        .map(|(reason, span)| call.sources.locate(Diagnostic::error("fault", reason).at(span)));
    let (value, interval) = estimate.map(|(value, interval)| (Quantity::One(Value::Real(value)), interval)).unzip();
    let (readings, assumes) =
        if verdict == Verdict::Value { (Vec::from_iter(reading), None) } else { (Vec::new(), reading) };
    let engine = Some(ENGINE.into());
    Answer {
        verdict,
        reason,
        value,
        interval,
        successes,
        readings,
        notes,
        assumes,
        engine,
        stats,
        trace,
        curves,
        histogram,
        fault,
        ..blank
    }
}
