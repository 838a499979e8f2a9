//! Finds the slips that need no property. One search serves all the checks.

use std::collections::BTreeMap;

use fusee_core::{Budget, Span, Verdict};
use fusee_machine::circuit::{Circuit, Trouble};
use fusee_machine::model::{Body, Coverage, Criterion, Drawn};
use fusee_machine::{Machine, Stimulus, lower_with};
use fusee_symbolic::Options;

use crate::goals::{Marked, Subject};
use crate::hunt::{Catch, Hunt, hunt};
use crate::{Design, Evidence, Finding, Obstacle};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Check {
    States,
    Transitions,
    Nondeterminism,
    Choices,
    Faults,
}

impl Check {
    /// Each with its name, and what is so if it finds nothing.
    pub const ALL: [(Self, &'static str, &'static str); 5] = [
        (Self::States, "states", "every state can be reached"),
        (Self::Transitions, "transitions", "every transition can fire"),
        (Self::Nondeterminism, "nondeterminism", "no two transitions tie"),
        (Self::Choices, "choices", "every choice has a true branch"),
        (Self::Faults, "faults", "no overflow, failed assertion or other fault"),
    ];
}

pub struct Slip {
    pub message: String,
    pub span: Span,
}

/// What is looked for in one place of the text, in all the instances that have it.
struct Suspect {
    check: Check,
    slip: Slip,
    catches: Vec<usize>,
    /// The states, any of which explains this slip if it cannot be reached.
    causes: Vec<Subject>,
}

/// Gives a finding for each check, with the slips behind it.
pub fn lint(
    design: &Design,
    checks: &[Check],
    options: &Options,
    budget: Budget,
) -> Result<Vec<(Finding, Vec<Slip>)>, Obstacle> {
    let (machine, _) = lower_with(design.library, design.component, design.arguments, design.timing.unit(), &[])?;
    let criteria = [(Check::States, Criterion::State), (Check::Transitions, Criterion::Transition)];
    let criteria: Vec<Coverage> =
        criteria.into_iter().filter(|(check, _)| checks.contains(check)).map(|(_, one)| one.into()).collect();
    let marked = Marked::new(design, &criteria)?;
    let mut elements = BTreeMap::<Subject, Suspect>::new();
    for (index, goal) in marked.goals.iter().enumerate() {
        let subject = goal.subject.expect("it is about one element");
        elements.entry(subject).or_insert_with(|| unused(design, subject)).catches.push(index);
    }
    let mut events = Vec::new();
    let extra = |circuit: &mut Circuit| {
        let (suspects, lits): (Vec<_>, Vec<_>) = mishaps(circuit)
            .into_iter()
            .filter(|(check, ..)| checks.contains(check))
            .map(|(check, slip, lit)| ((check, slip), lit))
            .unzip();
        let suspect = |(index, (check, slip))| Suspect { check, slip, catches: vec![index], causes: Vec::new() };
        events = (marked.goals.len()..).zip(suspects).map(suspect).collect();
        lits
    };
    let found = hunt(design, &marked, false, extra, options, budget)?;
    let is_unused = |suspect: &Suspect| suspect.catches.iter().all(|&catch| found.catches[catch] == Catch::Unreachable);
    let is_explained =
        |suspect: &Suspect| suspect.causes.iter().any(|cause| elements.get(cause).is_some_and(is_unused));
    let report = |&check: &Check| {
        let (mut finding, slips) = match check {
            Check::States | Check::Transitions => {
                let own: Vec<&Suspect> = elements.values().filter(|suspect| suspect.check == check).collect();
                let unused: Vec<&Suspect> = own.iter().copied().filter(|suspect| is_unused(suspect)).collect();
                let slips: Vec<Slip> = unused
                    .iter()
                    .filter(|suspect| !is_explained(suspect))
                    .map(|suspect| Slip { message: suspect.slip.message.clone(), ..suspect.slip })
                    .collect();
                let mut finding = verdict(&found, !unused.is_empty(), &own, false);
                let explained = unused.len() - slips.len();
                finding.notes.extend(
                    (explained > 0)
                        .then(|| format!("{explained} more of them lie in or behind a state that cannot be reached")),
                );
                (finding, slips)
            }
            _ => happenings(&machine, &found, events.iter().filter(|suspect| suspect.check == check).collect()),
        };
        finding.assumes = Some(found.assumes.clone());
        (finding, slips)
    };
    Ok(checks.iter().map(report).collect())
}

/// Without a slip, a check holds only if all of its suspects are cleared.
fn verdict(found: &Hunt, has_slip: bool, suspects: &[&Suspect], wants_every_run: bool) -> Finding {
    let doubt = |suspect: &&Suspect| {
        let catches = || suspect.catches.iter().map(|&catch| &found.catches[catch]);
        let Catch::Unknown(why, place) = catches().find(|catch| matches!(catch, Catch::Unknown(..)))? else {
            return None;
        };
        let is_open = !catches().any(|catch| matches!(catch, Catch::Met { .. }));
        is_open.then(|| {
            (format!("it is open whether {} ({why})", suspect.slip.message), place.unwrap_or(suspect.slip.span))
        })
    };
    // Runs that were left out may have slips that are not even suspected.
    let gap = found.gap.clone().filter(|_| wants_every_run);
    match (has_slip, suspects.iter().find_map(doubt).or(gap)) {
        (true, None) => Finding::new(Verdict::Fails),
        (true, Some((reason, _))) => {
            Finding { notes: vec![format!("there may be more: {reason}")], ..Finding::new(Verdict::Fails) }
        }
        (false, Some((reason, span))) => Finding::because(Verdict::Unknown, reason, Some(span)),
        (false, None) => Finding::new(Verdict::Holds),
    }
}

/// For the slips that a run shows. The shortest one is the evidence.
fn happenings(machine: &Machine, found: &Hunt, suspects: Vec<&Suspect>) -> (Finding, Vec<Slip>) {
    let mut shown = Vec::<(Slip, usize, Finding)>::new();
    for suspect in &suspects {
        let Catch::Met { run, cycle } = found.catches[suspect.catches[0]] else { continue };
        let Stimulus { reset, cycles, .. } = &found.runs[run];
        let execution =
            machine.execute(Stimulus { reset: reset.clone(), cycles: cycles[..cycle].to_vec(), loop_start: None }, &[]);
        let finding = if suspect.check == Check::Nondeterminism {
            let mut evidence = Evidence::of(&execution);
            evidence.trace.ending.push(format!("in the last step, {}", suspect.slip.message));
            Finding { evidence: Some(evidence), ..Finding::because(Verdict::Fails, &suspect.slip.message, None) }
        } else {
            Finding::of_fault(&execution)
        };
        shown.push((
            Slip { message: finding.reason.clone().unwrap_or_default(), span: suspect.slip.span },
            cycle,
            finding,
        ));
    }
    shown.sort_by_key(|&(_, cycle, _)| cycle);
    let evidence = shown.first().and_then(|(.., finding)| finding.evidence.clone());
    let mut slips: Vec<Slip> = Vec::new();
    for (slip, ..) in shown {
        slips.extend(slips.iter().all(|other| other.span != slip.span).then_some(slip));
    }
    (Finding { evidence, ..verdict(found, !slips.is_empty(), &suspects, true) }, slips)
}

fn unused(design: &Design, subject: Subject) -> Suspect {
    let (Subject::State(component, _) | Subject::Transition(component, _)) = subject;
    let Body::Statechart(chart) = &design.library.components[component].body else { unreachable!("it has states") };
    let (check, message, span, around) = match subject {
        Subject::State(_, node) => {
            let name = &chart.nodes[node].name;
            (
                Check::States,
                format!("the state {} cannot be reached", name.text),
                name.span,
                chart.ancestry(node).skip(1).collect(),
            )
        }
        Subject::Transition(_, id) => {
            let (arrow, span, source) = match &chart.drawn {
                Some(Drawn { transitions, .. }) => {
                    (transitions[id].arrow.clone(), transitions[id].span, transitions[id].source)
                }
                None => (chart.arrow(id), chart.transitions[id].span, Some(chart.transitions[id].source)),
            };
            let around: Vec<_> = source.into_iter().flat_map(|node| chart.ancestry(node)).collect();
            (Check::Transitions, format!("the transition {arrow} never fires"), span, around)
        }
    };
    let causes = around.into_iter().map(|node| Subject::State(component, node)).collect();
    Suspect { check, slip: Slip { message, span }, catches: Vec::new(), causes }
}

/// The ties and faults that the circuit cannot plainly exclude.
fn mishaps(circuit: &mut Circuit) -> Vec<(Check, Slip, fusee_circuit::Lit)> {
    let (machine, mut all) = (circuit.machine, Vec::new());
    for (tie, lit) in circuit.ties() {
        let Body::Statechart(chart) = &machine.library.components[machine.instances[tie.instance].component].body
        else {
            unreachable!("it has transitions")
        };
        let message = format!("the transition {} ties with a later one", chart.arrow(tie.transition));
        all.push((Check::Nondeterminism, Slip { message, span: chart.transitions[tie.transition].span }, lit));
    }
    for (trouble, span, lit) in circuit.troubles(|trouble| matches!(trouble, Trouble::Assertion | Trouble::Fault)) {
        let is_choice = trouble == Trouble::Assertion && machine.is_choice(span);
        let (check, message) = if is_choice {
            (Check::Choices, "this choice can lack a true branch")
        } else {
            (Check::Faults, "this can go wrong")
        };
        all.push((check, Slip { message: message.into(), span }, lit));
    }
    all
}
