//! Which cases of a requirement need a check of their own.

use std::cmp::Reverse;

use fusee_circuit::Question;
use fusee_core::{Budget, ScenarioAnswer};

use crate::cell::Cell;
use crate::isomorphism::{Leaves, are_isomorphic};
use crate::{Claim, Study};

/// Cases that are isomorphic.
pub(crate) struct Class {
    /// That of the first member.
    pub cell: Cell,
    pub members: Vec<usize>,
    /// Earlier classes, each with a member of which one of these has only some of the behaviours.
    pub dominators: Vec<usize>,
}

impl Study<'_> {
    /// Those with the most failing links come first. Once the budget is spent, each case has a class of its own.
    pub(crate) fn classes(&self, claim: &Claim, budget: Budget) -> Vec<Class> {
        let (mut classes, mut leaves) = (Vec::<Class>::new(), Vec::new());
        // For each case, the failing links that its question depends on.
        let mut links = vec![Vec::new(); claim.len()];
        // A cell leaves out initial constraints that are apart from it, which they need not be if other links fail.
        let system = &self.design.system;
        let fixed = system.latches.iter().filter(|latch| latch.initial.is_some()).map(|latch| latch.now);
        let at_start = system.aig.cone(system.initial.iter().copied().chain(fixed));
        let mut order: Vec<usize> = (0..claim.len()).collect();
        order.sort_by_key(|&case| !claim[case].0.is_asked);
        for position in order {
            let (case, question) = &claim[position];
            let cell = self.cell(self.pins(&case.scenario), question);
            let matters = |injection: &fusee_divisions::Injection| {
                let mut bits = injection.substitute.iter().chain([&injection.lies]);
                bits.any(|&bit| at_start[bit.node()] || self.keeps(&cell, bit))
            };
            links[position] = self
                .injections(&case.scenario)
                .filter(|(_, injection)| matters(injection))
                .map(|(link, _)| link)
                .collect();
            // A cell says nothing about a scenario that has no initial state.
            let renamings = self
                .renamings
                .as_ref()
                .filter(|_| claim.len() > 1 && matches!(self.start(&cell.pins, budget), Ok(Some(_))));
            let own = renamings.map(|_| Leaves::of(&cell.reduction.system));
            let is_like = |(class, other): &(&mut Class, &Option<Leaves>)| match (&own, other, renamings) {
                (Some(own), Some(other), Some(renamings)) => {
                    are_isomorphic((&cell, own), (&class.cell, other), renamings, budget)
                }
                _ => false,
            };
            if let Some((class, _)) = classes.iter_mut().zip(&leaves).find(is_like) {
                class.members.push(position);
            } else {
                classes.push(Class { cell, members: vec![position], dominators: Vec::new() });
                leaves.push(own);
            }
        }
        classes.sort_by_key(|class| Reverse(links[class.members[0]].len()));
        let is_linear = matches!(claim[0].1, Question::Invariant { .. } | Question::Ltl(_));
        if is_linear && self.renamings.is_some() && !self.wiring.is_seen {
            let dominates = |stronger: usize, weaker: usize| {
                let (one, other) = (&claim[stronger].0, &claim[weaker].0);
                (one.viewpoint, one.scenario.vanishing) == (other.viewpoint, other.scenario.vanishing)
                    && links[weaker].iter().all(|&link| one.scenario.hits(&self.wiring.links[link].ends))
            };
            for later in (0..classes.len()).take_while(|_| budget.proceed().is_ok()) {
                let covers = |earlier: &usize| {
                    classes[*earlier]
                        .members
                        .iter()
                        .any(|&one| classes[later].members.iter().any(|&other| dominates(one, other)))
                };
                classes[later].dominators = (0..later).filter(covers).collect();
            }
        }
        classes
    }

    /// Without verdicts, and with the classes as the only relation.
    pub(crate) fn blank_answers(&self, claim: &Claim, classes: &[Class]) -> Vec<ScenarioAnswer> {
        let mut answers: Vec<ScenarioAnswer> =
            claim.iter().map(|(case, _)| case.blank_answer(&self.wiring.groups)).collect();
        for Class { members, .. } in classes {
            members[1..].iter().for_each(|&member| answers[member].isomorphic_to = Some(members[0]));
        }
        answers
    }

    /// The cases of a requirement, and which of them follow from which.
    pub fn plan(&self, claim: &Claim, budget: Budget) -> Vec<ScenarioAnswer> {
        let classes = self.classes(claim, budget);
        let mut answers = self.blank_answers(claim, &classes);
        for Class { members, dominators, .. } in &classes {
            answers[members[0]].dominated_by = dominators.first().map(|&class| classes[class].members[0]);
        }
        answers
    }
}
