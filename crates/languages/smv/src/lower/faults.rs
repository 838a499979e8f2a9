//! The conditions under which an expression has no meaning.
//!
//! They form a graph beside the circuit. A definition that is used under many guards is one node with many parents,
//! so that the guards can be pushed down to each site in one pass.

use std::collections::BTreeMap;

use fusee_circuit::{Hazard, Lit, Moment, Role, Signal};
use fusee_core::Span;

use super::value::Value;
use super::{Lowering, Outcome};

/// A node of the graph, or nothing if all is well. A node comes after its parts.
pub type Fault = Option<usize>;

enum Cause {
    Site {
        message: String,
        value: Option<Signal>,
        span: Span,
    },
    /// Each counts only where its guard holds.
    Parts(Vec<(Lit, usize)>),
}

#[derive(Default)]
pub struct Faults {
    /// With each, the condition under which it occurs.
    nodes: Vec<(Lit, Cause)>,
    /// Those of the expression at hand.
    pending: Vec<usize>,
    /// Those that count against the model.
    charged: Vec<(Moment, usize)>,
}

impl Faults {
    pub fn occurs(&self, fault: Fault) -> Lit {
        fault.map_or(Lit::FALSE, |node| self.nodes[node].0)
    }

    /// Adds a fault to the expression at hand.
    pub fn raise(&mut self, fault: Fault) {
        self.pending.extend(fault);
    }

    pub fn charge(&mut self, moment: Moment, fault: Fault) {
        self.charged.extend(fault.map(|node| (moment, node)));
    }

    fn add(&mut self, occurs: Lit, cause: Cause) -> Fault {
        (occurs != Lit::FALSE).then(|| {
            self.nodes.push((occurs, cause));
            self.nodes.len() - 1
        })
    }
}

impl Lowering {
    /// Notes that the expression at hand fails unless a condition holds, perhaps because of a named value.
    pub(super) fn require(&mut self, holds: Lit, span: Span, describe: impl FnOnce(&Self) -> (String, Option<Signal>)) {
        if holds != Lit::TRUE {
            let (message, value) = describe(self);
            let fault = self.faults.add(!holds, Cause::Site { message, value, span });
            self.faults.raise(fault);
        }
    }

    /// A value to be shown with a fault, named by the text that gave it.
    pub(super) fn culprit(&self, value: &Value, span: Span) -> Option<Signal> {
        value.signal(self.texts.excerpt(span), Role::Defined, &self.names)
    }

    /// Gives the faults of the work, which do not count for the expression around it.
    pub(super) fn apart<T>(&mut self, work: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<(T, Fault)> {
        let earlier = self.faults.pending.len();
        let result = work(self);
        let own = self.faults.pending.split_off(earlier);
        Ok((result?, self.join(own.into_iter().map(|node| (Lit::TRUE, Some(node))))))
    }

    pub(super) fn join(&mut self, guarded: impl IntoIterator<Item = (Lit, Fault)>) -> Fault {
        let parts: Vec<(Lit, usize)> = guarded.into_iter().filter_map(|(guard, fault)| Some((guard, fault?))).collect();
        if let [(Lit::TRUE, only)] = parts[..] {
            return Some(only);
        }
        let aig = &mut self.design.system.aig;
        let cases: Vec<Lit> = parts.iter().map(|&(guard, node)| aig.and(guard, self.faults.nodes[node].0)).collect();
        self.faults.add(aig.any(cases), Cause::Parts(parts))
    }

    /// Raises the faults of a conjunction. A part that is false without a fault decides it, and excuses the others.
    pub(super) fn raise_unless_decided(&mut self, parts: &[(Lit, Fault)]) {
        if parts.iter().any(|(_, fault)| fault.is_some()) {
            let aig = &mut self.design.system.aig;
            let open: Vec<Lit> = parts.iter().map(|&(holds, fault)| aig.or(holds, self.faults.occurs(fault))).collect();
            let undecided = aig.all(open);
            let fault = self.join(parts.iter().map(|&(_, fault)| (undecided, fault)));
            self.faults.raise(fault);
        }
    }

    /// Raises the faults of the branches of a `case`: for each, that of its condition and that of its result.
    pub(super) fn raise_in_branches(&mut self, conditions: &[Lit], faults: &[[Fault; 2]]) {
        let needed = faults.iter().rposition(|both| *both != [None; 2]).map_or(0, |last| last + 1);
        let mut reached = Lit::TRUE;
        let mut guarded = Vec::new();
        for (&condition, &[in_condition, in_result]) in conditions.iter().zip(&faults[..needed]) {
            guarded.push((reached, in_condition));
            if in_result.is_some() {
                guarded.push((self.aig().and(reached, condition), in_result));
            }
            reached = self.aig().and(reached, !condition);
        }
        let fault = self.join(guarded);
        self.faults.raise(fault);
    }

    pub fn hazards_of(&mut self, signal: &str) -> Vec<Hazard> {
        let first = self.design.hazards.len();
        self.faults.charge(Moment::Running, self.signal_faults.get(signal).copied().flatten());
        self.settle_hazards();
        self.design.hazards.split_off(first)
    }

    /// Turns the faults that have been charged into hazards of the design.
    pub(super) fn settle_hazards(&mut self) {
        let charged = std::mem::take(&mut self.faults.charged);
        let aig = &mut self.design.system.aig;
        for moment in [Moment::Running, Moment::Start] {
            let roots = charged.iter().filter(|(when, _)| *when == moment);
            let mut reached: BTreeMap<usize, Lit> = roots.map(|&(_, node)| (node, Lit::TRUE)).collect();
            let mut found = Vec::new();
            while let Some((node, evaluated)) = reached.pop_last() {
                match &self.faults.nodes[node] {
                    (occurs, Cause::Site { message, value, span }) => found.push(Hazard {
                        condition: aig.and(evaluated, *occurs),
                        moment,
                        message: message.clone(),
                        value: value.clone(),
                        span: self.texts.original(*span),
                    }),
                    (_, Cause::Parts(parts)) => {
                        for &(guard, part) in parts {
                            let here = aig.and(evaluated, guard);
                            reached.entry(part).and_modify(|so_far| *so_far = aig.or(*so_far, here)).or_insert(here);
                        }
                    }
                }
            }
            // Causes come before their consequences.
            self.design.hazards.extend(found.into_iter().rev().filter(|hazard| hazard.condition != Lit::FALSE));
        }
    }
}
