//! Answers statistical queries.

use fusee_core::{Answer, Curve, Diagnostic, Event, Quantity, Verdict};
use fusee_exchange::curves;
use fusee_stochastic::{Options, Outcome};
use fusee_timed::{Inquiry, Network};

use crate::TraceFormat;
use crate::call::{Call, contain_panic};
use crate::properties::Posed;
use crate::timed::refusal;

const ENGINE: &str = "simulation";

pub fn check(call: &Call, network: &Network, posed: &[Posed<Inquiry>]) {
    let (request, usual, mut is_reported) = (call.request, Options::default(), false);
    let (alpha, epsilon) = (request.alpha.unwrap_or(usual.alpha), request.epsilon.unwrap_or(usual.epsilon));
    let options = Options { seed: request.seed, alpha, epsilon, splits: request.splits };
    for Posed { question, answer } in posed {
        let found = contain_panic(|| fusee_stochastic::answer(network, question, &options, call.scheduler.start()));
        call.answer(match found {
            Ok(Ok(outcome)) => {
                save(call, answer, &outcome.curves);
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

fn save(call: &Call, answer: &Answer, curves: &[Curve]) {
    let written = match call.request.trace_files.filter(|_| !curves.is_empty()) {
        None => return,
        Some(TraceFormat::Svg) => Ok(curves::write_svg(curves, &answer.property, "time")),
        Some(TraceFormat::Csv) => curves::write_csv(curves, "time"),
        Some(_) => Err("they are saved as .svg or .csv".into()),
    };
    match written {
        Ok(contents) => (call.emit)(Event::TraceFile { index: answer.index, contents }),
        Err(reason) => call.report(Diagnostic::error("trace", format!("cannot write the curves: {reason}"))),
    }
}

fn completed(call: &Call, blank: Answer, outcome: Outcome) -> Answer {
    let Outcome { verdict, reason, place, estimate, successes, reading, notes, steps, curves, stats } = outcome;
    let fault = reason
        .as_ref()
        .zip(place)
        .map(|(reason, span)| call.sources.locate(Diagnostic::error("fault", reason).at(span)));
    let (value, interval) = estimate.map(|(value, interval)| (Quantity::Real(value), interval)).unzip();
    let (readings, assumes) =
        if verdict == Verdict::Value { (Vec::from_iter(reading), None) } else { (Vec::new(), reading) };
    let (engine, explanation) = (Some(ENGINE.into()), steps);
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
        explanation,
        curves,
        fault,
        ..blank
    }
}
