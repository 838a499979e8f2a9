//! Verdicts in NuSMV's words.

use fusee::foreign::{Specification, SpecificationKind as Kind, WITHIN_BOUND};
use fusee::{Answer, Engine, Trace, Verdict};

use super::options::Outcome;
use super::session::{Session, Wanted, report};
use super::traces::Stored;
use crate::warn;

impl Session {
    /// A bound applies to LTL and PSL. Invariants are decided in full, which is more than NuSMV's induction does.
    pub fn check(&mut self, wanted: &Wanted, bound: Option<usize>) -> Outcome {
        let mut selected = self.select(wanted)?;
        // As in NuSMV, PSL that branches is passed over.
        selected.retain(|(_, one)| bound.is_none() || one.kind != Kind::Psl || one.is_linear);
        selected.sort_by_key(|(_, one)| (one.kind, if bound.is_some() { 0 } else { one.cone }));
        let is_bounded = |(_, one): &(_, Specification)| bound.is_some() && one.is_linear;
        let texts = if let Wanted::Text(text) = wanted { vec![text.clone()] } else { Vec::new() };
        for group in selected.chunk_by(|one, other| is_bounded(one) == is_bounded(other)) {
            let (order, bound): (Vec<_>, _) =
                (group.iter().map(|(number, _)| number + 1).collect(), bound.filter(|_| is_bounded(&group[0])));
            let (mut request, mut outcome) = (self.asking(texts.clone(), order.clone())?, Ok(()));
            (request.circuits.engine, request.circuits.bound) = (bound.map(|_| Engine::Bmc), bound);
            let is_sound = crate::check(&request, &self.files.clone(), &order, &report, |answer, _| {
                let Some((number, one)) = group.iter().find(|(number, _)| number + 1 == answer.index) else { return };
                let (verdict, traces) = (answer.verdict, self.traces.len());
                outcome = outcome.clone().and(self.tell(one, answer, bound));
                if texts.is_empty() {
                    self.results.insert(*number, (verdict, Some(self.traces.len()).filter(|&now| now > traces)));
                }
            });
            outcome.and(is_sound.then_some(()).ok_or_else(|| "the model or a property has errors".into()))?;
        }
        Ok(())
    }

    fn tell(
        &mut self,
        Specification { kind, formula, .. }: &Specification,
        answer: Answer,
        bound: Option<usize>,
    ) -> Outcome {
        let cleared = |bounds: usize| -> String {
            (0..bounds).map(|bound| format!("-- no counterexample found with bound {bound}\n")).collect()
        };
        let noun = if *kind == Kind::Invariant { "invariant" } else { "specification" };
        // NuSMV puts one space after the name of an instance.
        let gap = if formula.contains(" IN ") { " " } else { "  " };
        let steps = answer.trace.as_ref().map_or(0, Trace::steps);
        let lines = match (answer.verdict, bound) {
            (Verdict::Holds, Some(bound)) => cleared(bound + 1),
            (Verdict::Unknown, Some(bound)) if answer.reason.as_deref() == Some(WITHIN_BOUND) => cleared(bound + 1),
            (Verdict::Holds, None) => format!("-- {noun} {formula}{gap}is true\n"),
            (Verdict::Fails, _) => {
                cleared(bound.map_or(0, |bound| steps.min(bound))) + &format!("-- {noun} {formula}{gap}is false\n")
            }
            (Verdict::Value, _) => {
                format!(
                    "-- the result of {formula}{gap}is {}\n",
                    answer.value.map(|value| value.to_string()).unwrap_or_default()
                )
            }
            (Verdict::Unknown | Verdict::Error, _) => {
                return Err(format!("cannot decide {formula}: {}", answer.reason.unwrap_or_default()));
            }
        };
        self.print(&lines)?;
        answer.notes.iter().for_each(|note| warn(&format!("WARNING: {note}\n")));
        let Some(trace) = answer.trace.filter(|_| self.has_traces && answer.verdict == Verdict::Fails) else {
            return Ok(());
        };
        let description = match kind {
            _ if bound.is_some() => "BMC Counterexample",
            Kind::Invariant => "AG alpha Counterexample",
            Kind::Ctl => "CTL Counterexample",
            _ => "LTL Counterexample",
        };
        let text = self
            .traces
            .push_mut(Stored { trace, description, file: None })
            .clone()
            .text(self.traces.len(), self.plugin)?;
        self.print(&format!("-- as demonstrated by the following execution sequence\n{text}"))
    }

    pub fn show_properties(&mut self, wanted: &Wanted) -> Outcome {
        let mut text = String::from("**** PROPERTY LIST [ Type, Status, Counter-example Number, Name ] ****\n");
        text += "--------------------------  PROPERTY LIST  -------------------------\n";
        for (number, Specification { kind, name, formula, .. }) in self.select(wanted)? {
            let kind = ["CTL", "Quantitative", "LTL", "PSL", "Invar"][kind as usize];
            let (status, trace) = match self.results.get(&number) {
                Some((Verdict::Holds, _)) => ("True", None),
                Some((Verdict::Fails, trace)) => ("False", *trace),
                Some((Verdict::Value, _)) => ("Number", None),
                _ => ("Unchecked", None),
            };
            let [trace, name] = [trace.map(|number| number.to_string()), name].map(|text| text.unwrap_or("N/A".into()));
            text += &format!("{number:03} :{formula} \n  [{kind:15}{status:15}{trace:7}{name}]\n");
        }
        self.print(&text)
    }
}
