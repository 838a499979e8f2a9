//! Breadth-first search, and the reachable states.

use fusee_circuit::Lit;

use crate::kernel::{Bdd, Direction, Outcome};
use crate::model::Model;
use crate::trail::State;

/// The steps of saturation before the first look at whether it has met the target.
const FIRST_SATURATION: u64 = 1 << 20;

pub struct Search {
    direction: Direction,
    start: Bdd,
    within: Bdd,
    seen: Bdd,
    /// The states that are `depth` steps away and no fewer.
    frontier: Bdd,
    pub depth: usize,
    /// The earlier frontiers, for as long as there was room.
    layers: Vec<Bdd>,
    room: usize,
    /// What saturation has found, ahead of the layers, and whether that is all.
    saturated: Option<Bdd>,
    is_saturated: bool,
}

impl Search {
    pub fn new(direction: Direction, start: &Bdd, within: &Bdd, room: usize) -> Self {
        let [start, seen, frontier] = std::array::from_fn(|_| start.clone());
        Self {
            direction,
            start,
            within: within.clone(),
            seen,
            frontier,
            depth: 0,
            layers: Vec::new(),
            room,
            saturated: None,
            is_saturated: false,
        }
    }

    fn found(&self) -> &Bdd {
        self.saturated.as_ref().unwrap_or(&self.seen)
    }

    fn is_complete(&self) -> bool {
        if self.saturated.is_some() { self.is_saturated } else { self.frontier.is_false() }
    }

    /// The layers up to the frontier, or up to the last if the search has ended.
    pub fn into_layers(mut self) -> Vec<Bdd> {
        self.layers.extend((!self.frontier.is_false()).then_some(self.frontier));
        self.layers
    }
}

impl Model<'_> {
    /// Goes on until the frontier meets the target, and tells whether it did.
    pub fn advance(&mut self, search: &mut Search, target: &Bdd) -> Outcome<bool> {
        while !search.frontier.is_false() {
            if self.kernel.meets(&search.frontier, target)? {
                return Ok(true);
            }
            self.deepen(search)?;
        }
        Ok(false)
    }

    fn deepen(&mut self, search: &mut Search) -> Outcome<()> {
        let next = self.step(search.direction, &search.frontier, &search.within)?;
        let fresh = self.kernel.and(&next, &!&search.seen)?;
        search.seen = self.kernel.or(&search.seen, &fresh)?;
        let layer = std::mem::replace(&mut search.frontier, fresh);
        search.depth += 1;
        if search.room > 0 {
            search.room = search.room.saturating_sub(self.kernel.size(&layer));
            search.layers.push(layer);
        }
        Ok(())
    }

    /// Finds out whether a search through all states will meet the target. Once the relation is one diagram, it
    /// saturates instead of adding layers.
    fn will_meet(&mut self, search: &mut Search, target: &Bdd) -> Outcome<bool> {
        let mut allowance = FIRST_SATURATION;
        loop {
            if self.kernel.meets(search.found(), target)? {
                return Ok(true);
            }
            if search.is_complete() {
                return Ok(false);
            }
            self.known.depth = search.depth + 1;
            if let Some(relation) = self.relation(Lit::TRUE)?.whole().cloned() {
                let states = search.saturated.get_or_insert_with(|| search.seen.clone());
                search.is_saturated =
                    self.kernel.saturate(search.direction, states, &relation, &Bdd::TRUE, allowance)?;
                allowance *= 2;
            } else {
                self.deepen(search)?;
            }
        }
    }

    /// The layers up to the first that meets the target, of a search that may have passed it already.
    fn layers_to(&mut self, search: &mut Search, target: &Bdd) -> Outcome<Option<Vec<Bdd>>> {
        if !self.will_meet(search, target)? {
            return Ok(None);
        }
        for depth in 0..search.layers.len() {
            if self.kernel.meets(&search.layers[depth], target)? {
                return Ok(Some(search.layers[..=depth].to_vec()));
            }
        }
        if search.layers.len() < search.depth {
            let is_saturated = search.is_complete();
            let saturated = if is_saturated { Some(search.found().clone()) } else { search.saturated.take() };
            *search = Search { saturated, is_saturated, ..Search::new(search.direction, &search.start, &Bdd::TRUE, 0) };
        }
        search.room = usize::MAX;
        let result = self.advance(search, target);
        self.known.depth = search.depth;
        result.map(|_| Some(search.layers.iter().chain([&search.frontier]).cloned().collect()))
    }

    fn with_forward_search<T>(&mut self, work: impl FnOnce(&mut Self, &mut Search) -> Outcome<T>) -> Outcome<T> {
        let initial = self.initial()?;
        let fresh = || Search::new(Direction::Forward, &initial, &Bdd::TRUE, self.settings.layer_nodes);
        let mut search = self.known.forward.take().unwrap_or_else(fresh);
        let result = work(self, &mut search);
        self.known.reachable = search.is_complete().then(|| search.found().clone());
        self.known.forward = Some(search);
        result
    }

    pub fn diameter(&mut self) -> Outcome<usize> {
        self.with_forward_search(|model, search| model.advance(search, &Bdd::FALSE).map(|_| search.depth))
    }

    pub fn reachable(&mut self) -> Outcome<Bdd> {
        if self.known.reachable.is_none() {
            self.with_forward_search(|model, search| model.will_meet(search, &Bdd::FALSE))?;
        }
        Ok(self.known.reachable.clone().expect("the search has ended"))
    }

    /// The states that fixpoints look at. It has all that are reachable, and the successors of each of its own.
    pub fn care(&mut self) -> Outcome<Bdd> {
        if self.settings.direction == Direction::Forward { self.reachable() } else { Ok(Bdd::TRUE) }
    }

    /// The states of a shortest path from an initial state to the target.
    pub fn reach(&mut self, target: &Bdd) -> Outcome<Option<Vec<State>>> {
        let (direction, initial) = (self.settings.direction, self.initial()?);
        self.known.depth = 0;
        if target.is_false() {
            return Ok(None);
        }
        if let Some(reachable) = &self.known.reachable
            && !self.kernel.meets(reachable, target)?
        {
            return Ok(None);
        }
        let (layers, end) = if direction == Direction::Forward {
            (self.with_forward_search(|model, search| model.layers_to(search, target))?, target)
        } else {
            let earlier = self.known.backward.take().filter(|search| search.start == *target);
            let mut search =
                earlier.unwrap_or_else(|| Search::new(direction, target, &Bdd::TRUE, self.settings.layer_nodes));
            let layers = self.layers_to(&mut search, &initial);
            self.known.backward = Some(search);
            (layers?, &initial)
        };
        layers.map(|layers| self.path_through(direction, &layers, end)).transpose()
    }
}
