//! The goals that are states, transitions, pairs of transitions and outputs.

use fusee_machine::model::*;

use super::rewriting::{Owner, assign, variable, when_it_is};
use super::{Leaf, Marked, Subject};

impl Marked<'_> {
    pub(super) fn add_states(&mut self, leaf: &Leaf) {
        let chart = self.chart(leaf);
        for (id, node) in chart.nodes.iter().enumerate() {
            if node.kind.is_state() && self.counts(&leaf.path, &Owner::State(id).members(chart)) {
                let text = format!("{}{}.{}", leaf.prefix, chart.regions[node.region].name.text, node.name.text);
                // If a statechart steps several times in a cycle, a state can come and go within it.
                let has_left = self.add_marked_goal(leaf, text, vec![node.name.span]);
                let is_active = Expression::made(ExpressionKind::InState(id), Type::Boolean).within(&leaf.path);
                let goal = self.goals.last_mut().expect("it has been added");
                (goal.condition, goal.subject) =
                    (is_active.joined(Binary::Or, goal.condition.clone()), Some(Subject::State(leaf.original, id)));
                for &(_, exit) in chart.drawn.iter().flat_map(|drawn| &drawn.exits).filter(|(state, _)| *state == id) {
                    self.begin_with(leaf, exit, &has_left);
                }
                if let NodeKind::State(state) = &mut self.copy(leaf).nodes[id].kind {
                    state.exit.push(has_left);
                }
            }
        }
    }

    fn add_drawn_transitions(&mut self, leaf: &Leaf, drawn: &[DrawnTransition]) {
        for (id, transition) in drawn.iter().enumerate() {
            let meet =
                self.add_marked_goal(leaf, format!("{}{}", leaf.prefix, transition.arrow), vec![transition.span]);
            self.goals.last_mut().expect("it has been added").subject = Some(Subject::Transition(leaf.original, id));
            transition.procedures.iter().for_each(|&procedure| self.begin_with(leaf, procedure, &meet));
        }
    }

    /// Changes the leaf's copy of a procedure.
    fn begin_with(&mut self, leaf: &Leaf, procedure: FunctionId, action: &Action) {
        let name = &self.original.functions[procedure].name;
        let copies = self.library.functions.iter_mut().filter(|one| one.owner == Some(leaf.copy) && one.name == *name);
        copies.for_each(|copy| copy.body.insert(0, action.clone()));
    }

    pub(super) fn add_transitions(&mut self, leaf: &Leaf) {
        let chart = self.chart(leaf);
        if let Some(drawn) = &chart.drawn {
            return self
                .add_drawn_transitions(leaf, if self.counts(&leaf.path, &[]) { &drawn.transitions } else { &[] });
        }
        for (id, transition) in chart.transitions.iter().enumerate() {
            if !(chart.nodes[transition.source].kind.is_entry() && transition.effects.is_empty())
                && self.counts(&leaf.path, &Owner::Transition(id).members(chart))
            {
                let meet =
                    self.add_marked_goal(leaf, format!("{}{}", leaf.prefix, chart.arrow(id)), vec![transition.span]);
                self.goals.last_mut().expect("it has been added").subject =
                    Some(Subject::Transition(leaf.original, id));
                self.copy(leaf).transitions[id].effects.insert(0, meet);
            }
        }
    }

    pub(super) fn add_pairs(&mut self, leaf: &Leaf) {
        let chart = self.chart(leaf);
        let all =
            (0..chart.transitions.len()).filter(|&id| self.counts(&leaf.path, &Owner::Transition(id).members(chart)));
        let all: Vec<usize> = all.collect();
        for state in (0..chart.nodes.len()).filter(|&node| chart.nodes[node].kind.is_state()) {
            let came_by = variable(self.hidden(leaf, Type::Integer), Type::Integer);
            // The state forgets how it was entered as it exits, which is before the effects of the way out.
            let had_come_by = variable(self.mark(leaf, Type::Integer), Type::Integer);
            if let NodeKind::State(State { exit, .. }) = &mut self.copy(leaf).nodes[state].kind {
                exit.extend([
                    assign(had_come_by.clone(), came_by.clone()),
                    assign(came_by.clone(), Expression::integer(0)),
                ]);
            }
            for (number, &first) in (1..).zip(all.iter().filter(|&&id| chart.transitions[id].target == state)) {
                self.copy(leaf).transitions[first]
                    .effects
                    .push(assign(came_by.clone(), Expression::integer(number as i32)));
                for &second in all.iter().filter(|&&id| chart.transitions[id].source == state) {
                    let last = &chart.nodes[chart.transitions[second].target].name.text;
                    let places = [first, second].map(|id| chart.transitions[id].span).into();
                    let meet =
                        self.add_marked_goal(leaf, format!("{}{} → {last}", leaf.prefix, chart.arrow(first)), places);
                    self.copy(leaf).transitions[second].effects.insert(0, when_it_is(&had_come_by, number, meet));
                }
            }
        }
    }

    /// Those of the top component, or else of the instances that the criterion includes.
    pub(super) fn add_outputs(&mut self) {
        let mut paths: Vec<InstancePath> = self.coverage.0.include.iter().map(|part| part.instance.clone()).collect();
        paths.extend(paths.is_empty().then(Vec::new));
        paths.sort();
        paths.dedup();
        for path in paths {
            let (library, mut prefix) = (self.original, String::new());
            let component = path.iter().fold(&library.components[self.original_top], |parent, &child| {
                prefix += &format!("{}.", parent.instances()[child].name.text);
                &library.components[parent.instances()[child].component]
            });
            for (index, port) in component.ports.iter().enumerate() {
                for (event, declared) in port.events(library).iter().enumerate() {
                    if matches!(port.direction(declared), Direction::Out | Direction::InOut)
                        && self.counts(&path, &[Member::Port(index)])
                    {
                        let name = format!("{prefix}{}.{}", port.name.text, declared.name.text);
                        self.add_output(&path, EventRef { port: index, event }, declared, &name);
                    }
                }
            }
        }
    }

    fn add_output(&mut self, path: &[usize], event: EventRef, declared: &Event, name: &str) {
        let (is_raised, before) = (Expression::made(ExpressionKind::Present(event), Type::Boolean), self.goals.len());
        for (index, Slot { name: parameter, ty }) in declared.parameters.iter().enumerate() {
            let values: Vec<(String, ExpressionKind)> = match ty {
                Type::Boolean => [false, true].map(|value| (value.to_string(), ExpressionKind::Boolean(value))).into(),
                Type::Enum(id) => (0..)
                    .zip(&self.original.enums[*id].literals)
                    .map(|(at, one)| (one.text.clone(), ExpressionKind::Literal(at)))
                    .collect(),
                _ => Vec::new(),
            };
            for (text, value) in values {
                let [argument, value] =
                    [ExpressionKind::Argument(event, index), value].map(|kind| Expression::made(kind, ty.clone()));
                let condition = is_raised.clone().joined(Binary::And, argument.joined(Binary::Equal, value));
                self.add_goal(
                    format!("{name} with {} = {text}", parameter.text),
                    vec![declared.name.span],
                    condition.within(path),
                );
            }
        }
        if self.goals.len() == before {
            self.add_goal(name.into(), vec![declared.name.span], is_raised.within(path));
        }
    }
}
