//! Edges.

use fusee_core::Diagnostic;
use fusee_program::{Expr, Shape};
use fusee_timed::{Condition, Edge, Select, Synchronisation};

use super::graph::Path;
use super::value::{Place, Value, sequence};
use super::{Context, Elaborator, every, type_error};
use crate::limits;
use crate::tree::{self, Automaton, Labels, Term};

/// The labels of one drawn edge.
pub struct Stretch {
    selects: Vec<Select>,
    guard: Vec<Condition>,
    sync: Option<Synchronisation>,
    update: Expr,
    update_text: String,
    weight: Expr,
}

impl Elaborator<'_> {
    pub(super) fn edge(&mut self, automaton: &Automaton, path: &Path) -> Option<Edge> {
        let span = automaton.edges[path.edges[0]].span;
        let mut stretches = every(path.edges.iter().map(|&drawn| self.stretch(&automaton.edges[drawn])))?.into_iter();
        let Stretch { selects, guard, sync, update, update_text, .. } = stretches.next()?;
        let (source, target, drawn) = (path.source, path.target, path.edges.clone());
        let stages = if drawn.len() > 1 { vec![update.clone()] } else { Vec::new() };
        let mut edge = Edge {
            source,
            target,
            selects,
            guard,
            sync,
            update,
            update_text,
            drawn,
            weights: Vec::new(),
            stages,
            span,
        };
        for branch in stretches {
            self.append(&mut edge, branch)?;
        }
        let combinations = edge.selects.iter().fold(1u64, |count, select| count.saturating_mul(select.range.count()));
        let fits = combinations <= limits::SELECTIONS as u64;
        self.require(fits, || limits::exceeded("combinations of selected values", limits::SELECTIONS, span))?;
        let tests_clock = |it: &&Condition| it.expr.contains(|part| matches!(part, Expr::ClockTest(_)));
        if let Some(timed) =
            edge.guard.iter().find(tests_clock).filter(|_| edge.sync.as_ref().is_some_and(|it| it.urgent))
        {
            self.warn("urgent-guard", timed.span, "an edge on an urgent channel should not test clocks");
        }
        Some(edge)
    }

    fn append(&mut self, edge: &mut Edge, branch: Stretch) -> Option<()> {
        // Guards and channels are evaluated before all updates. Whether that is meant after a branchpoint is not known,
        // so it must make no difference.
        let written = self.program().effects(&edge.update).writes;
        let channel = branch.sync.iter().map(|sync| (&sync.channel, sync.span));
        for (expr, span) in branch.guard.iter().map(|condition| (&condition.expr, condition.span)).chain(channel) {
            if self.program().effects(expr).reads.iter().any(|cells| written.overlaps(cells)) {
                self.refuse(span, "a label that reads what was assigned before its branchpoint is not supported");
            }
        }
        if let Some(sync) = branch.sync
            && let Some(first) = edge.sync.replace(sync)
        {
            let message = "this edge synchronises, and so does one after its branchpoint";
            return self.fail(Diagnostic::error("branchpoint", message).at(first.span));
        }
        edge.stages.push(branch.update.clone());
        edge.selects
            .extend(branch.selects.into_iter().map(|select| Select { stage: edge.weights.len() + 1, ..select }));
        edge.guard.extend(branch.guard);
        edge.update = sequence([std::mem::replace(&mut edge.update, Expr::NOTHING), branch.update]);
        let joint = if edge.update_text.is_empty() || branch.update_text.is_empty() { "" } else { ", " };
        edge.update_text += &format!("{joint}{}", branch.update_text);
        edge.weights.push(branch.weight);
        Some(())
    }

    pub(super) fn stretch(&mut self, edge: &tree::Edge) -> Option<Stretch> {
        self.spend(edge.span)?;
        let Labels { selects, guard, sync, update, weight } = &edge.labels;
        self.scoped(|this| {
            let selects = every(selects.iter().map(|binder| {
                let domain = this.domain(&binder.domain);
                let counter = this.counter(&binder.name, domain)?;
                Some(Select { name: binder.name.text.clone(), cell: counter.cell, range: counter.range, stage: 0 })
            }));
            let guard = this.conditions(guard.as_ref(), Context::Guard);
            let sync = sync.as_ref().map_or(Some(None), |sync| this.synchronisation(sync).map(Some));
            let update_text = update.iter().map(|phrase| this.quote(&phrase.wording, phrase.term.span)).collect();
            let update = update.as_ref().map_or(Some(Expr::NOTHING), |phrase| this.update(&phrase.term));
            let weight = weight.as_ref().map_or(Some(Expr::Real(1.0)), |term| this.pure_real(term, "a weight"));
            Some(Stretch {
                selects: selects?,
                guard: guard?,
                sync: sync?,
                update: update?,
                update_text,
                weight: weight?,
            })
        })
    }

    pub(super) fn update(&mut self, term: &Term) -> Option<Expr> {
        self.effect(term).filter(|update| self.shallow(update, term.span).is_some())
    }

    pub(super) fn pure_real(&mut self, term: &Term, what: &str) -> Option<Expr> {
        self.real(term).filter(|expr| self.pure(expr, what, term.span).is_some())
    }

    fn synchronisation(&mut self, sync: &tree::Sync) -> Option<Synchronisation> {
        match self.value(&sync.channel)? {
            Value::Place(Place { address, shape: Shape::Channel { urgent, broadcast }, .. }) => {
                self.pure(&address, "the index of a channel", sync.channel.span)?;
                if sync.sends.is_none() {
                    let reason = "a synchronisation without `!` or `?` (CSP style) is not supported";
                    self.refuse_aloud("sync", sync.span, reason.into());
                }
                Some(Synchronisation {
                    text: self.quote(&sync.wording, sync.span),
                    channel: address,
                    sends: sync.sends.unwrap_or(true),
                    urgent,
                    broadcast,
                    span: sync.span,
                })
            }
            other => {
                self.fail(type_error(sync.channel.span, format!("expected a channel, found {}", other.describe())))
            }
        }
    }
}
