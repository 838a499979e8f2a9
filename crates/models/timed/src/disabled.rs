//! Says why an edge is not enabled.

use fusee_program::{Address, Expr};

use crate::explanation::{Hindrance, MOST_INSTANCES, listed, tests_clocks};
use crate::transitions::instances;
use crate::{Move, Replay, Semantics, State, stored_columns};

/// At most this many reasons are given for the instances of one edge.
const MOST_REASONS: usize = 4;

impl Replay<'_> {
    /// For each of these edges of a process, which no delay enables in this row, the reasons.
    pub fn why_disabled(&mut self, row: usize, process: usize, edges: &[usize]) -> Vec<Vec<String>> {
        let moments = self.semantics.moments(&self.states[row]);
        edges.iter().map(|&edge| self.semantics.why_disabled(&moments, process, edge)).collect()
    }
}

impl Semantics<'_> {
    fn why_disabled(&mut self, moments: &[State], process: usize, index: usize) -> Vec<String> {
        let automaton = &self.network.processes[process];
        let (edge, here) = (&automaton.edges[index], self.location_index(&moments[0], process));
        if edge.source != here {
            return vec![format!("{} is in {}", automaton.name, automaton.locations[here].name)];
        }
        // Each with the selected values that it is the reason for.
        let mut reasons: Vec<(String, Vec<String>)> = Vec::new();
        for step in instances(process, index, edge).take(MOST_INSTANCES) {
            let values = edge.selects.iter().zip(&step.selected);
            let values: Vec<_> = values.map(|(select, value)| format!("{} = {value}", select.name)).collect();
            let reason = self.why_not(moments, &step);
            match reasons.iter_mut().find(|(known, _)| *known == reason) {
                Some((_, selections)) => selections.push(values.join(", ")),
                None => reasons.push((reason, vec![values.join(", ")])),
            }
        }
        let more = (reasons.len() > MOST_REASONS).then(|| "and so on for the other values".to_string());
        let line = |(reason, selections)| match edge.selects.is_empty() {
            true => reason,
            false => format!("for {}: {reason}", listed(selections, "or")),
        };
        reasons.into_iter().take(MOST_REASONS).map(line).chain(more).collect()
    }

    fn why_not(&mut self, moments: &[State], step: &Move) -> String {
        // The part of the guard that is false at the moment when the most before it are true.
        let mut furthest = (0, &moments[0]);
        for state in moments {
            match self.false_conjunct(state, step) {
                Ok(Some(position)) if position > furthest.0 => furthest = (position, state),
                Ok(Some(_)) => {}
                _ => return self.why_not_despite_guard(state, step),
            }
        }
        let (condition, now) = (&self.edge(step).guard[furthest.0], &moments[0]);
        let readings = self.readings(now, &condition.expr);
        let values = if readings.is_empty() { String::new() } else { format!(", with {}", listed(readings, "and")) };
        if !tests_clocks(condition) {
            return format!("the guard {} is false{values}", condition.text);
        }
        let limit = self.why_time_stops(now).map(|limit| format!("; {limit}")).unwrap_or_default();
        match self.value(now, &condition.expr) {
            Ok(0) => format!("the guard {} is false{values}, and no delay opens the edge{limit}", condition.text),
            _ => format!("the guard {} is false whenever the parts before it are true{values}", condition.text),
        }
    }

    fn why_not_despite_guard(&mut self, state: &State, step: &Move) -> String {
        let name = &self.network.processes[step.process].name;
        let candidates = self.candidates(state, |_, _| true);
        let mut own = candidates.iter().filter(|candidate| candidate.moves.contains(step));
        if own.any(|candidate| !self.outcomes_of(state, candidate).is_empty())
            && let Some(winner) = self.outcomes(state).first()
        {
            return format!("{} has a higher priority", self.transition_name(&winner.transition));
        }
        match self.hindrance_beyond_guard(state, step) {
            Hindrance::NoPartner(message) => format!("no other process is ready to be the partner of {message}"),
            Hindrance::WaitsFor(text) | Hindrance::Other(text) => format!("{name} {text}"),
        }
    }

    /// The variables and clocks that an expression may read, with their values.
    fn readings(&self, state: &State, expr: &Expr) -> Vec<String> {
        let reads = self.network.program.effects(expr).reads;
        let stored = stored_columns(self.network).into_iter();
        let variables = stored.filter(|(_, source)| reads.contains(&(source.cells().start as Address)));
        let clocks = self.network.clocks.iter().zip(&state.clocks).filter(|(clock, _)| reads.contains(&clock.address));
        let variables = variables.map(|(column, source)| format!("{} = {}", column.name, source.value(&state.cells)));
        variables.chain(clocks.map(|(clock, value)| format!("{} = {value}", clock.name))).collect()
    }
}
