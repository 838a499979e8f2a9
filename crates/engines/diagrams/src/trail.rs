//! Picks single paths and loops out of sets of states, and finds the inputs that drive them.

use fusee_circuit::{Lit, Run};

use crate::kernel::Direction::{self, Backward, Forward};
use crate::kernel::{Bdd, Outcome};
use crate::model::Model;
use crate::search::Search;

/// A value for each variable, of which only those of the present state count.
pub type State = Vec<bool>;

/// A path of at least one state.
pub struct Trail {
    states: Vec<State>,
    /// For each step, what it has to satisfy.
    conditions: Vec<Lit>,
    loop_start: Option<usize>,
}

impl Trail {
    pub fn new(states: Vec<State>) -> Self {
        Self { conditions: vec![Lit::TRUE; states.len() - 1], states, loop_start: None }
    }

    fn last(&self) -> &State {
        self.states.last().expect("a trail has a state")
    }

    /// Appends a path that starts in the last state.
    fn extend(&mut self, path: Vec<State>) {
        self.states.extend(path.into_iter().skip(1));
        self.conditions.resize(self.states.len() - 1, Lit::TRUE);
    }
}

/// Something that a fair loop has to do.
struct Errand {
    duty: Lit,
    /// The states with a step that does it and stays in the region.
    sources: Bdd,
    /// Then any step from there does it.
    is_on_states: bool,
}

impl Model<'_> {
    /// One of the states, with few changes from `near`.
    pub fn pick(&self, states: &Bdd, near: Option<&State>) -> State {
        let mut state = near.cloned().unwrap_or_else(|| vec![false; self.kernel.variables()]);
        self.kernel.satisfy(states, &mut state);
        state
    }

    fn only(&mut self, state: &State) -> Bdd {
        self.kernel.cube(self.known.encoding.latches.iter().map(|&variable| (variable, state[variable as usize])))
    }

    /// The set of just the last state.
    pub fn end_of(&mut self, trail: &Trail) -> Bdd {
        self.only(trail.last())
    }

    pub fn ends_in(&mut self, trail: &Trail, states: &Bdd) -> Outcome<bool> {
        let end = self.end_of(trail);
        self.kernel.meets(&end, states)
    }

    /// A state from each layer of a search in this direction, the last one in `end`, in the order of time.
    pub fn path_through(&mut self, direction: Direction, layers: &[Bdd], end: &Bdd) -> Outcome<Vec<State>> {
        let mut path: Vec<State> = Vec::new();
        for layer in layers.iter().rev() {
            let choices = match path.last() {
                None => self.kernel.and(layer, end)?,
                Some(state) => {
                    let state = self.only(state);
                    self.step(direction.reversed(), &state, layer)?
                }
            };
            path.push(self.pick(&choices, path.last()));
        }
        if direction == Forward {
            path.reverse();
        }
        Ok(path)
    }

    /// Takes one step into a set, which must be possible.
    pub fn walk(&mut self, trail: &mut Trail, condition: Lit, into: &Bdd) -> Outcome<()> {
        let end = self.end_of(trail);
        let choices = self.step_when(condition, Forward, &end, into)?;
        trail.states.push(self.pick(&choices, Some(trail.last())));
        trail.conditions.push(condition);
        Ok(())
    }

    /// Whether the trail can get to the goal inside `within`, and the layers of the search for it.
    fn explore(&mut self, trail: &Trail, within: &Bdd, goal: &Bdd) -> Outcome<(bool, Vec<Bdd>)> {
        let mut search = Search::new(Forward, &self.end_of(trail), within, usize::MAX);
        Ok((self.advance(&mut search, goal)?, search.into_layers()))
    }

    /// Takes a shortest path to the goal inside `within` if there is one, and tells whether there is.
    pub fn travel(&mut self, trail: &mut Trail, within: &Bdd, goal: &Bdd) -> Outcome<bool> {
        let (is_found, layers) = self.explore(trail, within, goal)?;
        if is_found {
            trail.extend(self.path_through(Forward, &layers, goal)?);
        }
        Ok(is_found)
    }

    /// Does the nearest duty first. Where one is out of reach, so is its premise.
    fn run_errands(&mut self, trail: &mut Trail, region: &Bdd, mut pending: Vec<&Errand>) -> Outcome<()> {
        loop {
            let elsewhere = self.kernel.all(pending.iter().map(|errand| !&errand.sources).collect())?;
            if pending.is_empty() || !self.travel(trail, region, &!&elsewhere)? {
                return Ok(());
            }
            let (mut condition, mut later) = (None, Vec::new());
            for errand in pending {
                if !self.ends_in(trail, &errand.sources)? || (!errand.is_on_states && condition.is_some()) {
                    later.push(errand);
                } else if !errand.is_on_states {
                    condition = Some(errand.duty);
                }
            }
            if let Some(condition) = condition {
                self.walk(trail, condition, region)?;
            }
            pending = later;
        }
    }

    /// Ends a trail that has come into a result of [`Self::always`] with a fair loop inside that.
    pub fn close_loop(&mut self, trail: &mut Trail, region: &Bdd, with_compassion: bool) -> Outcome<()> {
        let mut errands = Vec::new();
        for [_, duty] in self.duties(with_compassion) {
            let sources = self.step_when(duty, Backward, region, region)?;
            errands.push(Errand { duty, sources, is_on_states: self.is_on_states(duty)? });
        }
        loop {
            let (start, home) = (trail.states.len() - 1, self.end_of(trail));
            self.run_errands(trail, region, errands.iter().collect())?;
            let last_stops = self.step(Backward, &home, region)?;
            if trail.states.len() - 1 == start || !self.ends_in(trail, &home)? {
                let (is_found, layers) = self.explore(trail, region, &last_stops)?;
                if !is_found {
                    // There is no way back, so this is a lower component. The farthest state is likely in the lowest.
                    trail.extend(self.path_through(Forward, &layers, &Bdd::TRUE)?);
                    continue;
                }
                trail.extend(self.path_through(Forward, &layers, &last_stops)?);
                self.walk(trail, Lit::TRUE, &home)?;
            }
            trail.loop_start = Some(start);
            return Ok(());
        }
    }

    pub fn run_along(&mut self, trail: &Trail) -> Outcome<Run> {
        let initial = self.known.encoding.latches.iter().map(|&variable| trail.states[0][variable as usize]).collect();
        let mut run = Run { initial, steps: Vec::new(), loop_start: trail.loop_start };
        if trail.conditions.is_empty() {
            return Ok(run);
        }
        let mut parts = self.parts()?;
        parts.retain(|part| part.support.iter().any(|&variable| self.known.encoding.is_input(variable)));
        let mut given = vec![None; self.kernel.variables()];
        let mut values = vec![false; self.kernel.variables()];
        for (ends, &condition) in trail.states.windows(2).zip(&trail.conditions) {
            for now in self.known.encoding.latches.iter().map(|&variable| variable as usize) {
                (values[now], values[now + 1]) = (ends[0][now], ends[1][now]);
                (given[now], given[now + 1]) = (Some(values[now]), Some(values[now + 1]));
            }
            let condition = self.function(condition)?;
            let mut demands = Vec::new();
            for function in parts.iter().map(|part| &part.function).chain([&condition]) {
                demands.extend(Some(self.kernel.cofactor(function, &given)?).filter(|demand| !demand.is_true()));
            }
            let choices = self.kernel.all(demands)?;
            self.kernel.satisfy(&choices, &mut values);
            let leaves = self.system.inputs.iter().map(|input| self.known.encoding.leaf(input.lit.node()));
            run.steps.push(leaves.map(|(variable, negated)| values[variable as usize] != negated).collect());
        }
        Ok(run)
    }
}
