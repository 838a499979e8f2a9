//! Notes what terms read and set.

use super::numbers::Sort;
use super::{Role, Survey};
use crate::tree::{Assignment, Base, Name, Term, TermKind};

impl<'d> Survey<'d> {
    /// A term whose value is dropped.
    pub(super) fn effect(&mut self, term: &'d Term) {
        match &term.kind {
            TermKind::Sequence(parts) => parts.iter().for_each(|part| self.effect(part)),
            TermKind::Assign(assignment) => {
                self.target(&assignment.target);
                self.assign(assignment);
            }
            _ => self.term(term),
        }
    }

    fn assign(&mut self, Assignment { target, value, .. }: &'d Assignment) {
        self.may_change(target);
        self.wanted_as(self.sort(target), value);
    }

    fn target(&mut self, term: &'d Term) {
        match &term.kind {
            TermKind::Name(name) => self.mark(name, |declared| declared.is_set = true),
            TermKind::Member(record, _) => self.target(record),
            TermKind::Index(parts) => {
                self.target(&parts[0]);
                self.term(&parts[1]);
            }
            _ => self.term(term),
        }
    }

    fn may_change(&mut self, place: &Term) {
        match &place.kind {
            TermKind::Name(name) => self.mark(name, |declared| declared.gets_a_value = true),
            TermKind::Member(record, _) => self.may_change(record),
            TermKind::Index(parts) => self.may_change(&parts[0]),
            TermKind::Conditional(parts) => parts[1..].iter().for_each(|branch| self.may_change(branch)),
            _ => {}
        }
    }

    /// Of a function or a template.
    pub(super) fn call(&mut self, callee: &Name, arguments: &'d [Term]) {
        self.read(callee);
        let Some(parameters) = self.find(callee).map(|declared| declared.parameters) else {
            self.logarithms.extend((callee.text == "log").then_some(callee.span));
            let sort = if self.sort_of_name(callee) == Sort::Real { Sort::Real } else { Sort::Other };
            return arguments.iter().for_each(|argument| self.wanted_as(sort, argument));
        };
        for (parameter, argument) in parameters.iter().zip(arguments) {
            let is_lent = parameter.by_reference || matches!(parameter.front.base, Base::Clock);
            if is_lent && !parameter.front.prefixes.constant {
                self.may_change(argument);
            }
            self.wanted_as(self.sort_of_type(&parameter.front), argument);
        }
    }

    pub(super) fn terms(&mut self, terms: impl IntoIterator<Item = &'d Term>) {
        terms.into_iter().for_each(|term| self.term(term));
    }

    pub(super) fn term(&mut self, term: &'d Term) {
        use TermKind::*;
        match &term.kind {
            Int(_) | Real(_) | Text | Deadlock => {}
            Name(name) => self.read(name),
            Member(one, _) | Not(one) | Signed(_, one) => self.term(one),
            Rate(clock) => {
                self.may_change(clock);
                self.term(clock);
            }
            Binary(_, two) => {
                self.wanted_as(self.sort(&two[1]), &two[0]);
                self.wanted_as(self.sort(&two[0]), &two[1]);
            }
            Index(two) | Imply(two) | Xor(two) => self.terms(&**two),
            Conditional(three) => self.terms(&**three),
            Junction(_, many) | Sequence(many) | Temporal(_, _, many) => self.terms(many),
            Call(callee, arguments) if let Name(name) = &callee.kind => self.call(name, arguments),
            Call(callee, arguments) => self.terms(arguments.iter().chain([&**callee])),
            Spawn(template, arguments) => self.call(template, arguments),
            Assign(assignment) => {
                self.term(&assignment.target);
                self.assign(assignment);
            }
            Quantified(_, binder, body) => self.scoped(&[], |this| {
                this.bind(binder, Role::Parameter);
                this.term(body);
            }),
        }
    }
}
