//! What the game found, as an answer.

use fusee_core::{Answer, IndependentPart, Realizability, Verdict};
use fusee_games::{Clause, Contract, Findings, Outcome, Stop};
use fusee_requirements::Timing;

use super::components::Component;
use super::{traces, verdict_of};

pub fn answer(component: &Component, contract: &Contract, findings: &Findings) -> Answer {
    let assumptions = ids_where(component, contract, |clause| clause.is_assumption);
    let mut found = Realizability { assumptions, conflicts_complete: true, ..Realizability::default() };
    let mut stops = Vec::new();
    for part in &findings.parts {
        let verdict = match &part.outcome {
            Outcome::Realizable => Verdict::Holds,
            Outcome::Unrealizable { conflicts, stop } => {
                found.conflicts.extend(conflicts.iter().map(|one| component.ids_of(one.guarantees.iter().copied())));
                found.deadlocks.extend(conflicts.iter().map(|one| traces::deadlock(component, contract, one)));
                stops.extend(stop.iter().map(|stop| (Verdict::Fails, stop)));
                Verdict::Fails
            }
            Outcome::Unknown(stop) => {
                let verdict = match stop {
                    Stop::Bug(_) => Verdict::Error,
                    Stop::Refused(fault) => verdict_of(fault),
                    Stop::Exhausted(_) | Stop::Undecided(_) => Verdict::Unknown,
                };
                stops.push((verdict, stop));
                verdict
            }
        };
        found.parts.push(IndependentPart { requirements: component.ids_of(part.guarantees.iter().copied()), verdict });
    }
    let is_given = |verdict: &Verdict| found.parts.iter().any(|part| part.verdict == *verdict);
    let verdict =
        [Verdict::Error, Verdict::Fails, Verdict::Unknown].into_iter().find(is_given).unwrap_or(Verdict::Holds);
    let mut answer = Answer::new(component.index, &component.title, verdict);
    if verdict == Verdict::Fails {
        answer.notes.extend(stops.first().map(|(_, stop)| format!("not all conflicts may have been found: {stop}")));
    } else {
        answer.reason = stops.iter().find(|(cause, _)| *cause == verdict).map(|(_, stop)| stop.to_string());
    }
    answer.notes.extend(notes(component, contract, findings));
    found.conflicts_complete = stops.is_empty();
    let engine = if findings.has_used_z3 { "games with z3" } else { "games" };
    Answer { engine: Some(engine.into()), realizability: Some(found), ..answer }
}

fn ids_where(component: &Component, contract: &Contract, test: impl Fn(&Clause) -> bool) -> Vec<String> {
    component.ids_of((0..contract.clauses.len()).filter(|&position| test(&contract.clauses[position])))
}

/// Where the verdict may not mean what it seems to.
fn notes(component: &Component, contract: &Contract, findings: &Findings) -> Vec<String> {
    let mut notes = Vec::new();
    let eventual = ids_where(component, contract, |clause| clause.past.must_pay);
    let timing = |position: usize| component.requirements[position].sentence()?.timing.as_ref();
    let closing = component.ids_of((0..component.ids.len()).filter(|&one| timing(one) == Some(&Timing::Finally)));
    for (remark, ids) in [
        ("the game has no liveness, so `eventually` is demanded at once", &eventual),
        ("any step may be the last, so `finally` is demanded at each", &closing),
        ("free-form requirements are not checked", &component.informal),
    ] {
        notes.extend((!ids.is_empty()).then(|| format!("{remark}: {}", ids.join(", "))));
    }
    match &findings.can_keep_assumptions {
        Some(Ok(false)) => {
            notes.push("the assumptions cannot be met for ever, so this may hold for an empty reason".into())
        }
        Some(Err(stop)) => notes.push(format!("it is not known whether the assumptions can be met for ever: {stop}")),
        Some(Ok(true)) | None => {}
    }
    if findings.assumes_outputs {
        notes.push(
            "an assumption reads outputs of the same step, so only inputs that meet it with any outputs count".into(),
        );
    }
    if contract.clauses.iter().all(|clause| clause.is_assumption) {
        notes.push("there are only assumptions, so this holds for an empty reason".into());
    }
    notes
}
