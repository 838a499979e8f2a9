//! Choosing and firing transitions, through pseudostates too.

use super::action::best_of;
use super::configuration::Knowledge;
use super::expression::binary;
use super::statechart::Chart;
use super::structure::{is_passed, is_static};
use super::{Helper, Writer};
use crate::model::{Guard, NodeId, NodeKind, RegionId, Trigger};
use crate::procedural::{Alternative, Block, Expr, Fault, Statement};

const MOST_WAYS: usize = 200_000;

/// How far a compound transition has come. Each way through its choices has all the rest as its own code.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Progress {
    known: Knowledge,
    /// The branches of forks that have yet to be taken, last first.
    pending: Vec<usize>,
    /// The region that is completed at the end.
    region: RegionId,
    /// Whether the entry actions then run too.
    enters: bool,
}

impl Writer<'_> {
    /// Fires the best enabled transition of a state, or else runs the block.
    pub(super) fn leave_state(&mut self, chart: &Chart, state: NodeId, otherwise: Block) -> Block {
        let model = chart.model;
        let region = model.regions_around(model.nodes[state].region).last().expect("a state is in a region");
        self.leave(chart, model.leaving(state), otherwise, &|this, id| {
            let known =
                Knowledge::of_active(model, model.partners(id).into_iter().map(|one| model.transitions[one].source));
            let around = model.ancestry(state).skip(1).filter_map(|outer| chart.reacted.get(&outer));
            let mut block: Block = around.map(|flag| Statement::Assign(flag.clone(), Expr::boolean(true))).collect();
            block.extend(this.fire(chart, id, Progress { known, pending: Vec::new(), region, enters: true }));
            block
        })
    }

    fn leave(
        &mut self,
        chart: &Chart,
        transitions: Vec<usize>,
        otherwise: Block,
        fire: &dyn Fn(&mut Self, usize) -> Block,
    ) -> Block {
        let alternative = |&id: &usize| {
            let guard = Expr::all([self.partners_are_ready(chart, id), self.is_enabled(chart, id)]);
            let (body, others) = (fire(self, id), transitions.iter().copied().filter(|&other| other != id));
            let without = |this: &mut Self| this.leave(chart, others.collect(), otherwise.clone(), fire);
            let body = self.fire_or_yield(chart, id, body, without);
            (chart.model.rank(id), Alternative { guard, body, transition: Some(id) })
        };
        best_of(transitions.iter().map(alternative).collect(), otherwise)
    }

    pub(super) fn sample_guards(&self, chart: &Chart) -> Block {
        let sample = |(&id, flag): (&usize, &Expr)| {
            let sources =
                chart.model.partners(id).into_iter().map(|one| self.is_active(chart.model.transitions[one].source));
            Statement::Assign(flag.clone(), Expr::all(sources.chain([self.is_enabled_now(chart, id)])))
        };
        chart.samples.iter().map(sample).collect()
    }

    pub(super) fn is_enabled(&self, chart: &Chart, id: usize) -> Expr {
        chart.samples.get(&id).cloned().unwrap_or_else(|| self.is_enabled_now(chart, id))
    }

    fn is_enabled_now(&self, chart: &Chart, id: usize) -> Expr {
        let mut conditions = Vec::new();
        for transition in chart.model.partners(id).into_iter().map(|partner| &chart.model.transitions[partner]) {
            conditions.extend(transition.trigger.iter().map(|trigger| self.trigger(trigger)));
            if let Guard::When(guard) = &transition.guard {
                conditions.push(self.value(guard));
            }
        }
        Expr::all(conditions)
    }

    fn trigger(&self, trigger: &Trigger) -> Expr {
        match trigger {
            Trigger::Event(_) | Trigger::Port(_) | Trigger::Any | Trigger::Clock(_) => {
                let inputs = self.class().inputs.iter().filter(|&(&event, _)| trigger.names(event));
                Expr::any(inputs.map(|(_, input)| input.is_present()))
            }
            Trigger::Cycle => Expr::boolean(true),
            Trigger::Timeout(timeout) => self.timeout(*timeout).is_default(),
            Trigger::Not(inner) => self.trigger(inner).negated(),
            Trigger::Binary(operator, left, right) => binary(*operator, self.trigger(left), self.trigger(right)),
        }
    }

    /// Fires a transition from a state or a choice, with all that follows it.
    fn fire(&mut self, chart: &Chart, id: usize, mut progress: Progress) -> Block {
        let transition = &chart.model.transitions[id];
        let (Some(left), Some(_)) = (chart.model.extent(id, is_static), chart.model.extent(id, is_passed)) else {
            return self.refuse("a transition between top regions is not supported", transition.span);
        };
        let mut block = self.exit(chart, left, &mut progress.known);
        for partner in chart.model.partners(id) {
            let effects = self.chart_actions(&chart.model.transitions[partner].effects);
            block.extend(self.perform(effects, &mut progress.known));
        }
        block.extend(self.arrive(chart, transition.target, progress));
        block
    }

    /// Gives states to an empty region whose parent is active, and to the regions below.
    pub(super) fn initialise(&mut self, chart: &Chart, region: RegionId) -> Statement {
        self.helper(
            Helper::Initialise(region),
            format!("select state of {}", chart.model.region_name(region)),
            |this| {
                let known = Knowledge::around(chart.model, region);
                this.arrive(
                    chart,
                    chart.model.entry_of(region),
                    Progress { known, pending: Vec::new(), region, enters: false },
                )
            },
        )
    }

    fn arrive(&mut self, chart: &Chart, id: NodeId, mut progress: Progress) -> Block {
        let node = &chart.model.nodes[id];
        match node.kind {
            NodeKind::State(_) => [self.place(chart, id, &mut progress.known), self.go_on(chart, progress)].concat(),
            _ if self.refusal.is_some() => Vec::new(),
            NodeKind::Choice => {
                let mut block = self.record(&mut progress.known);
                let name = format!("branch at {}", chart.model.node_name(id));
                block.push(self.helper(Helper::Choice(id, progress.clone()), name, |this| {
                    let stuck = vec![Statement::Fail(Fault::NoBranch, node.name.span)];
                    this.leave(chart, chart.model.leaving(id), stuck, &|this, transition| {
                        this.fire(chart, transition, progress.clone())
                    })
                }));
                block
            }
            NodeKind::ShallowHistory | NodeKind::DeepHistory => {
                [self.record(&mut progress.known), self.recall(chart, id, progress)].concat()
            }
            NodeKind::Initial | NodeKind::Merge | NodeKind::Fork | NodeKind::Join => self.follow(chart, id, progress),
        }
    }

    fn recall(&mut self, chart: &Chart, history: NodeId, mut progress: Progress) -> Block {
        let (model, before) = (chart.model, progress.clone());
        let region = model.nodes[history].region;
        let (has_history, restoration) = (self.has_history(region), self.restore(chart, history, &mut progress.known));
        let is_flat = model.states_in(region).into_iter().all(|state| model.state(state).regions.is_empty());
        // In a flat region both ways end alike, so they share what follows.
        if is_flat && let Some(first_time) = self.go_straight_in(chart, history, &mut before.known.clone()) {
            return [vec![Statement::If(vec![(has_history, restoration)], first_time)], self.go_on(chart, progress)]
                .concat();
        }
        let again = [restoration, self.go_on(chart, progress)].concat();
        vec![Statement::If(vec![(has_history, again)], self.follow(chart, history, before))]
    }

    /// Takes the transition of an entry node, if that leads straight to a state inside its region.
    pub(super) fn go_straight_in(&mut self, chart: &Chart, entry: NodeId, known: &mut Knowledge) -> Option<Block> {
        let (model, &[only]) = (chart.model, &chart.model.leaving(entry)[..]) else { return None };
        let target = model.transitions[only].target;
        let is_straight =
            model.nodes[target].kind.is_state() && model.extent(only, is_static) == Some(model.nodes[entry].region);
        is_straight.then(|| [self.pass(chart, only, known), self.place(chart, target, known)].concat())
    }

    /// Takes every transition of a pseudostate that decides nothing.
    fn follow(&mut self, chart: &Chart, id: NodeId, mut progress: Progress) -> Block {
        let (node, outgoing) = (&chart.model.nodes[id], chart.model.leaving(id));
        if outgoing.is_empty() || outgoing.len() > 1 && !matches!(node.kind, NodeKind::Fork) {
            self.refuse(format!("{} needs exactly one outgoing transition", node.name.text), node.name.span);
        }
        progress.pending.extend(outgoing.into_iter().rev());
        self.go_on(chart, progress)
    }

    fn go_on(&mut self, chart: &Chart, mut progress: Progress) -> Block {
        let Progress { known, pending, region, enters } = &mut progress;
        self.ways += 1;
        if self.ways > MOST_WAYS {
            self.refuse("this statechart has too many ways through its forks and choices", self.component().name.span);
        }
        match pending.pop() {
            _ if self.refusal.is_some() => Vec::new(),
            Some(next) => {
                [self.pass(chart, next, known), self.arrive(chart, chart.model.transitions[next].target, progress)]
                    .concat()
            }
            None if *enters => self.settle_in(chart, &[*region], known),
            None => self.complete(chart, &[*region], known),
        }
    }

    /// The effects of a transition from a pseudostate that decides nothing.
    fn pass(&mut self, chart: &Chart, id: usize, known: &mut Knowledge) -> Block {
        let (model, transition) = (chart.model, &chart.model.transitions[id]);
        let source = &model.nodes[transition.source];
        if source.kind.is_entry() && model.extent(id, is_passed) != Some(source.region) {
            return self.refuse("a way from an entry node out of its region is not supported", transition.span);
        }
        if transition.trigger.is_some() || matches!(transition.guard, Guard::When(_)) || model.partners(id).len() > 1 {
            return self.refuse("only a choice or a state can lead to a trigger, a guard or a join", transition.span);
        }
        let name =
            format!("pass from {} to {}", model.node_name(transition.source), model.node_name(transition.target));
        let effects = self.helper(Helper::Effect(id), name, |this| this.chart_actions(&transition.effects));
        self.perform(vec![effects], known)
    }
}
