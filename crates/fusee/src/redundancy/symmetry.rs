//! Proves the symmetries that a configuration declares, and finds those that it does not.

use fusee_circuit::Question;
use fusee_core::{Answer, Diagnostic, Event, Stats, Verdict};
use fusee_redundancy::Symmetry;
use fusee_smv::Model;
use fusee_symbolic::Outcome;

use super::{Opened, reporting};
use crate::call::{Call, LINT_SECONDS};
use crate::circuit::Circuit;

const SYMMETRY: &str = "symmetry";
/// For each pair of inputs that nobody has asked about.
const GUESS_SECONDS: f64 = 0.5;

fn listed(inputs: &[usize]) -> String {
    inputs.iter().map(usize::to_string).collect::<Vec<_>>().join(",")
}

impl Opened<'_> {
    pub(super) fn lint(
        &self,
        call: &mut Call,
        checks: &[String],
        params: &[(String, String)],
    ) -> Result<(), Diagnostic> {
        let usage = |message: String| Diagnostic::error("usage", message);
        if let Some(unknown) = checks.iter().find(|&name| name != SYMMETRY) {
            return Err(
                usage(format!("there is no check named {unknown}")).hint("that of redundant systems is symmetry")
            );
        }
        let param = |key: &str| params.iter().find(|(given, _)| given == key).map(|(_, value)| value);
        let symmetries = match (param("unit"), param("inputs"), params.len()) {
            (Some(unit), Some(inputs), 2) => vec![self.system.symmetry(&mut call.sources, unit, inputs)?],
            (.., 0) => self.system.configuration.symmetries.clone(),
            _ => {
                return Err(usage(
                    "symmetry takes --param unit=GROUP.UNIT and --param inputs=1,2,3, both or neither".into(),
                ));
            }
        };
        if reporting(call, |call, found| {
            self.system.model(&mut call.sources, &Default::default(), &self.requirements, found)
        })
        .is_none()
        {
            return Ok(());
        }
        let title =
            |Symmetry { unit, inputs, .. }: &Symmetry| match (self.system.configuration.unit_name(*unit), inputs.len())
            {
                (name, 1) => format!("{SYMMETRY}: {name} is deterministic"),
                (name, _) => format!("{SYMMETRY}: {name} treats its inputs {} alike", listed(inputs)),
            };
        (call.emit)(Event::Planned((1..).zip(symmetries.iter().map(title)).collect()));
        for (index, symmetry) in (1..).zip(&symmetries) {
            let answer = self.prove(call, symmetry, Answer::new(index, title(symmetry), Verdict::Error));
            call.answer(answer);
        }
        if params.is_empty() {
            let budget = call.scheduler.start().by_default(LINT_SECONDS);
            (0..self.system.configuration.units.len())
                .for_each(|unit| self.report_undeclared(call, unit, &|| budget.proceed().is_ok()));
        }
        Ok(())
    }

    /// The unit and its copies, if no expression in them can go wrong.
    fn bench(&self, call: &mut Call, unit: usize, orders: &[Vec<usize>]) -> Option<Model> {
        let bench = reporting(call, |call, found| {
            self.system.bench(&mut call.sources, unit, &self.system.input_types(unit), orders, found)
        })?;
        Circuit { call, subject: self.subject, design: &bench.design }.has_no_hazard().then_some(bench)
    }

    fn prove(&self, call: &mut Call, symmetry: &Symmetry, blank: Answer) -> Answer {
        let (names, clock) = (self.system.inputs_of(symmetry.unit), call.scheduler.start().by_default(LINT_SECONDS));
        let orders = symmetry.orders(names.len());
        let Some(bench) = self.bench(call, symmetry.unit, &orders) else {
            return blank.because("the unit cannot be run on all inputs");
        };
        let (circuit, mut answer) = (
            Circuit { call, subject: self.subject, design: &bench.design },
            Answer { verdict: Verdict::Holds, ..blank },
        );
        for (copy, order) in orders.iter().enumerate() {
            let (question, Outcome { verdict, reason, notes, run, engine, .. }) =
                compare(&circuit, &bench, copy, orders.len(), clock.seconds_left());
            (answer.engine, answer.notes) = (engine.map(String::from), notes);
            if verdict != Verdict::Holds {
                (answer.verdict, answer.reason, answer.trace) =
                    (verdict, reason, run.map(|run| bench.design.evidence(&run, &question)));
            }
            if verdict == Verdict::Fails {
                let moved = order.iter().enumerate().filter(|(to, from)| to != *from);
                let moved: Vec<String> = moved.map(|(to, &from)| format!("{} as {}", names[from], names[to])).collect();
                let gets = if moved.is_empty() { "the same inputs".into() } else { moved.join(", ") };
                answer.explanation = vec![format!("copy{} of the unit gets {gets}, and gives other outputs", copy + 1)];
                call.report(Diagnostic::warning(SYMMETRY, "this symmetry does not hold").at(symmetry.span));
                answer.trace.iter().for_each(|trace| circuit.save(answer.index, Some(&answer.property), trace));
                break;
            }
        }
        if answer.verdict == Verdict::Holds && self.system.may_restrict_inputs(&bench.design) {
            let reason = "the outputs agree, but the unit has constraints that may rule out inputs in one order and not in another";
            answer = Answer { verdict: Verdict::Unknown, ..answer.because(reason) };
        }
        Answer { stats: Stats { seconds: clock.seconds(), ..Stats::default() }, ..answer }
    }

    /// Swaps generate every order, so inputs that can each be swapped with the first are alike.
    fn report_undeclared(&self, call: &mut Call, unit: usize, has_time: &dyn Fn() -> bool) {
        let (configuration, types) = (&self.system.configuration, self.system.input_types(unit));
        let (span, mut left) = (configuration.units[unit].span, Vec::from_iter(1..=types.len()));
        while left.len() > 1 && has_time() {
            let first = left.remove(0);
            let others: Vec<usize> =
                left.iter().copied().filter(|other| types[other - 1] == types[first - 1]).collect();
            let swap =
                |&other: &usize| Symmetry { unit, inputs: vec![first, other], span }.orders(types.len()).remove(1);
            let orders: Vec<_> = others.iter().map(swap).collect();
            let mut quiet = fusee_core::Diagnostics::default();
            let Some(bench) = (!others.is_empty())
                .then(|| self.system.bench(&mut call.sources, unit, &types, &orders, &mut quiet))
                .flatten()
            else {
                continue;
            };
            if self.system.may_restrict_inputs(&bench.design) {
                return;
            }
            let circuit = Circuit { call, subject: self.subject, design: &bench.design };
            let holds = |&copy: &usize| {
                has_time() && compare(&circuit, &bench, copy, orders.len(), GUESS_SECONDS).1.verdict == Verdict::Holds
            };
            let alike: Vec<usize> =
                [first].into_iter().chain((0..others.len()).filter(holds).map(|copy| others[copy])).collect();
            left.retain(|input| !alike.contains(input));
            let covers = |declared: &Symmetry| {
                declared.unit == unit && alike.iter().all(|input| declared.inputs.contains(input))
            };
            if alike.len() > 1 && !configuration.symmetries.iter().any(covers) {
                let (group, name) =
                    (&configuration.groups[configuration.units[unit].group].name, &configuration.units[unit].name);
                let message =
                    format!("{group}.{name} treats its inputs {} alike, which is not declared", listed(&alike));
                let hint = format!("add: symmetry group={group} unit={name} input_variable_indices={}", listed(&alike));
                call.report(Diagnostic::warning("undeclared-symmetry", message).at(span).hint(hint));
            }
        }
        if left.len() > 1 {
            call.report(
                Diagnostic::warning("undeclared-symmetry", "there was no time to look for all symmetries of this unit")
                    .at(span),
            );
        }
    }
}

/// Whether one of so many copies on a bench always gives the outputs of the unit. Their invariants come last.
fn compare(circuit: &Circuit, bench: &Model, copy: usize, copies: usize, seconds: f64) -> (Question, Outcome) {
    let property = &bench.properties()[bench.properties().len() - copies + copy];
    let question = property.meaning.clone().expect("an invariant in a sound model has a meaning");
    let mut found = Outcome::new(Verdict::Error);
    circuit.call.within(seconds, |scheduler| {
        fusee_symbolic::check(&bench.design.system, &[&question], &circuit.options(), scheduler, &mut |_, outcome| {
            found = outcome
        });
    });
    (question, found)
}
