//! The rules for regions, pseudostates and transitions.

use fusee_core::{Diagnostic, Diagnostics, Span};
use fusee_machine::model::*;

struct Rules<'a> {
    chart: &'a Statechart,
    diagnostics: &'a mut Diagnostics,
    outgoing: Vec<Vec<&'a Transition>>,
    incoming: Vec<Vec<&'a Transition>>,
    refusals: Vec<Refusal>,
}

pub fn statechart(name: &Name, chart: &Statechart, diagnostics: &mut Diagnostics) -> Vec<Refusal> {
    let none = vec![Vec::new(); chart.nodes.len()];
    let mut rules = Rules { chart, diagnostics, outgoing: none.clone(), incoming: none, refusals: Vec::new() };
    if chart.top_regions.is_empty() {
        rules.diagnostics.push(Diagnostic::warning("unused", format!("`{}` has no region", name.text)).at(name.span));
    }
    for transition in &chart.transitions {
        rules.outgoing[transition.source].push(transition);
        rules.incoming[transition.target].push(transition);
        rules.transition(transition);
    }
    chart.regions.iter().for_each(|region| rules.region(region));
    for node in 0..chart.nodes.len() {
        rules.node(node);
        rules.rivals(node);
    }
    rules.pseudostate_cycles();
    if rules.diagnostics.errors() == 0 {
        rules.unreachable_nodes();
        rules.write_races();
    }
    rules.refusals
}

/// Whether one of its transitions is picked, rather than all being taken.
fn decides(kind: &NodeKind) -> bool {
    matches!(kind, NodeKind::State(_) | NodeKind::Choice)
}

impl Rules<'_> {
    fn error(&mut self, span: Span, message: impl Into<String>, hint: &str) {
        self.diagnostics.push(Diagnostic::error("statechart", message).at(span).hint(hint));
    }

    /// The regions around a node, outermost first, each with its node on the way there.
    fn descent(&self, node: NodeId) -> Vec<(RegionId, NodeId)> {
        let mut descent: Vec<_> = self.chart.ancestry(node).map(|node| (self.chart.nodes[node].region, node)).collect();
        descent.reverse();
        descent
    }

    fn are_orthogonal(&self, one: NodeId, other: NodeId) -> bool {
        let parting = self.descent(one).into_iter().zip(self.descent(other)).find(|(one, other)| one != other);
        parting.is_some_and(|((one, _), (other, _))| one != other)
    }

    fn region(&mut self, region: &Region) {
        let nodes = region.nodes.iter().map(|&node| &self.chart.nodes[node]);
        let mut kinds = Vec::new();
        for node in nodes.filter(|node| node.kind.is_entry()) {
            let kind = std::mem::discriminant(&node.kind);
            if kinds.contains(&kind) {
                let message = format!("`{}` already has an entry node of this kind", region.name.text);
                self.error(node.name.span, message, "remove one of them");
            }
            kinds.push(kind);
        }
        if kinds.is_empty() {
            let message = format!("the region `{}` has no entry node", region.name.text);
            self.error(region.name.span, message, "add an `initial` node, and a transition from it");
        }
    }

    fn transition(&mut self, transition: &Transition) {
        let (span, source, target) =
            (transition.span, &self.chart.nodes[transition.source], &self.chart.nodes[transition.target]);
        let is_guarded = !matches!(transition.guard, Guard::None);
        if self.are_orthogonal(transition.source, transition.target) {
            let (from, to) = (&source.name.text, &target.name.text);
            let reason = format!("`{from}` and `{to}` are in orthogonal regions, so no transition can join them");
            let hint = "the statechart cannot be run: let the other region react to an event or a variable";
            self.diagnostics.push(Diagnostic::warning("orthogonal", &reason).at(span).hint(hint));
            self.refusals.push(Refusal { reason, span });
        } else if transition.trigger.is_some() && !decides(&source.kind) {
            self.error(span, "only transitions from states and choices can have triggers", "remove its `when`");
        } else if is_guarded && !decides(&source.kind) {
            self.error(span, "only transitions from states and choices can have guards", "lead it to a `choice`");
        } else if source.kind.is_state() && transition.trigger.is_none() && !matches!(target.kind, NodeKind::Join) {
            self.error(span, "a transition from a state needs a trigger", "write `when cycle` to try it in every step");
        } else if source.kind.is_entry()
            && self.descent(transition.target).iter().all(|(region, _)| *region != source.region)
        {
            self.error(span, "a transition from an entry node cannot leave its region", "lead it to a state inside");
        } else if matches!(target.kind, NodeKind::Join) && !source.kind.is_state() {
            self.error(span, "only transitions from states can enter a join", "let it start at a state");
        }
    }

    fn node(&mut self, id: NodeId) {
        let Node { name, kind, .. } = &self.chart.nodes[id];
        let leaving = self.outgoing[id].len();
        if leaving == 0 && !kind.is_state() {
            self.error(name.span, format!("no transition leaves `{}`", name.text), "add one");
        } else if leaving > 1 && !matches!(kind, NodeKind::State(_) | NodeKind::Choice | NodeKind::Fork) {
            let message = format!("only one transition can leave `{}`", name.text);
            self.error(self.outgoing[id][1].span, message, "branch at a `choice` or a `fork`");
        }
        let (ends, role): (Vec<_>, _) = match kind {
            NodeKind::Fork => {
                (self.outgoing[id].iter().map(|one| (one.target, one.span)).collect(), "targets of a fork")
            }
            NodeKind::Join => {
                (self.incoming[id].iter().map(|one| (one.source, one.span)).collect(), "sources of a join")
            }
            _ => return,
        };
        // A pseudostate beside the fork stands for the states that it leads to.
        let ends: Vec<_> = ends.into_iter().map(|(end, span)| (self.landings(end), span)).collect();
        for (index, (later, span)) in ends.iter().enumerate() {
            let mut earlier = ends[..index].iter().flat_map(|(earlier, _)| earlier);
            if earlier.any(|&one| later.iter().any(|&other| !self.are_orthogonal(one, other))) {
                self.error(*span, format!("the {role} must be in orthogonal regions"), "give each a region of its own");
            }
        }
    }

    /// The states and entry nodes at which a compound transition through `start` can end.
    fn landings(&self, start: NodeId) -> Vec<NodeId> {
        let (mut pending, mut seen, mut landings) = (vec![start], foldhash::HashSet::default(), Vec::new());
        while let Some(node) = pending.pop() {
            let kind = &self.chart.nodes[node].kind;
            if kind.is_state() || kind.is_entry() {
                landings.push(node);
            } else if seen.insert(node) {
                pending.extend(self.outgoing[node].iter().map(|transition| transition.target));
            }
        }
        landings
    }

    /// Compares the transitions that leave one node.
    fn rivals(&mut self, node: NodeId) {
        let rivals = &self.outgoing[node].clone();
        if let Some(second) = rivals.iter().filter(|one| matches!(one.guard, Guard::Else)).nth(1) {
            self.error(
                second.span,
                "only one transition from a node can have the guard `else`",
                "give this one a condition",
            );
        }
        if !decides(&self.chart.nodes[node].kind) {
            return;
        }
        let is_order_based = self.chart.schedule.is_order_based;
        let is_plain = |one: &Transition| {
            matches!(one.guard, Guard::None) && !matches!(self.chart.nodes[one.target].kind, NodeKind::Join)
        };
        for (index, one) in rivals.iter().enumerate().filter(|(_, one)| is_plain(one)) {
            for other in rivals[index + 1..].iter().filter(|other| other.trigger == one.trigger) {
                let warning = if is_order_based || one.priority > other.priority {
                    Diagnostic::warning("occluded", "this transition never fires: an earlier one always wins")
                } else if one.priority == other.priority && is_plain(other) {
                    Diagnostic::warning("nondeterministic", "an earlier transition is enabled whenever this one is")
                } else {
                    continue;
                };
                self.diagnostics.push(warning.at(other.span).hint("tell them apart with guards"));
            }
        }
    }

    fn pseudostate_cycles(&mut self) {
        let is_pseudo = |node: NodeId| !self.chart.nodes[node].kind.is_state();
        // Takes away the pseudostates that lead to no other. Those that stay lead into a cycle.
        let onward = |node: NodeId| self.outgoing[node].iter().map(|one| one.target).filter(|&next| is_pseudo(next));
        let mut open: Vec<_> =
            (0..self.chart.nodes.len()).map(|node| if is_pseudo(node) { onward(node).count() } else { 0 }).collect();
        let mut free: Vec<_> = (0..open.len()).filter(|&node| is_pseudo(node) && open[node] == 0).collect();
        while let Some(node) = free.pop() {
            for source in self.incoming[node].iter().map(|one| one.source).filter(|&source| is_pseudo(source)) {
                open[source] -= 1;
                free.extend((open[source] == 0).then_some(source));
            }
        }
        let first = open.iter().position(|&count| count > 0);
        let mut walk = std::iter::successors(first, |&node| onward(node).find(|&next| open[next] > 0));
        if let Some(node) = walk.nth(open.len()) {
            let name = &self.chart.nodes[node].name;
            self.error(name.span, format!("`{}` is on a cycle of pseudostates", name.text), "put a state on the cycle");
        }
    }

    /// The order of orthogonal regions decides which of their assignments to a variable lasts.
    fn write_races(&mut self) {
        let mut writers = vec![Vec::<NodeId>::new(); self.chart.variables.len()];
        let region = |node: NodeId| self.chart.nodes[node].region;
        for transition in &self.chart.transitions {
            for action in &transition.effects {
                let ActionKind::Assign { target, .. } = &action.kind else { continue };
                let ExpressionKind::Variable(variable) = target.root().kind else { continue };
                if writers[variable].iter().any(|&other| region(other) == region(transition.source)) {
                    continue;
                }
                if writers[variable].iter().any(|&other| self.are_orthogonal(other, transition.source)) {
                    let name = &self.chart.variables[variable].name.text;
                    let warning =
                        Diagnostic::warning("write-race", format!("an orthogonal region assigns `{name}` too"));
                    self.diagnostics
                        .push(warning.at(target.span).hint("if both do so in one step, the later region wins"));
                }
                writers[variable].push(transition.source);
            }
        }
    }

    fn unreachable_nodes(&mut self) {
        let mut is_entered = vec![false; self.chart.nodes.len()];
        for transition in &self.chart.transitions {
            let left: Vec<_> = self.chart.ancestry(transition.source).collect();
            self.chart
                .ancestry(transition.target)
                .filter(|node| !left.contains(node))
                .for_each(|node| is_entered[node] = true);
        }
        for (node, _) in
            self.chart.nodes.iter().zip(is_entered).filter(|(node, is_entered)| !is_entered && !node.kind.is_entry())
        {
            let message = format!("no transition enters `{}`", node.name.text);
            self.diagnostics.push(Diagnostic::warning("unreachable", message).at(node.name.span));
        }
    }
}
