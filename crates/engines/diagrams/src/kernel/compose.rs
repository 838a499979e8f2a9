//! Puts functions in the place of variables.

use foldhash::HashMap;

use super::table::{Edge, FALSE, Key, Operation, TRUE};
use super::{Bdd, Kernel, Outcome, Variable};

struct Composition<'a> {
    replacements: &'a HashMap<Variable, Bdd>,
    /// Nothing is replaced from this level down.
    end: u32,
    known: HashMap<Edge, Edge>,
    is_lasting: bool,
}

impl Kernel<'_> {
    /// All at once, so a replacement may read variables that are replaced.
    pub fn compose(&mut self, function: &Bdd, replacements: &HashMap<Variable, Bdd>) -> Outcome<Bdd> {
        self.run(|kernel| kernel.start_composing(function, replacements, false))
    }

    /// Keeps its results, so that a function that is much like an earlier one takes little work. All calls on a store
    /// must therefore replace each variable that they read in the same way.
    pub fn compose_as_before(&mut self, function: &Bdd, replacements: &HashMap<Variable, Bdd>) -> Outcome<Bdd> {
        self.run(|kernel| kernel.start_composing(function, replacements, true))
    }

    fn start_composing(
        &mut self,
        function: &Bdd,
        replacements: &HashMap<Variable, Bdd>,
        is_lasting: bool,
    ) -> Option<Edge> {
        let end = replacements.keys().map(|&variable| self.level_of(variable) + 1).max().unwrap_or(0);
        self.composed(function.edge(), &mut Composition { replacements, end, known: HashMap::default(), is_lasting })
    }

    fn composed(&mut self, edge: Edge, composition: &mut Composition) -> Option<Edge> {
        if edge <= TRUE || self.store.table.level(edge) >= composition.end {
            return Some(edge);
        }
        let (plain, level) = (edge & !1, self.store.table.level(edge));
        let key = composition.is_lasting.then(|| Key::new(Operation::Compose, plain, FALSE, FALSE));
        if let Some(result) = composition.known.get(&plain).copied().or_else(|| self.store.table.recall(key?)) {
            return Some(result ^ (edge & 1));
        }
        self.tick()?;
        let [low, high] = self.store.table.branches(plain, level);
        let result = match composition.replacements.get(&self.store.variable_at[level as usize]).map(Bdd::edge) {
            Some(FALSE) => self.composed(low, composition)?,
            Some(TRUE) => self.composed(high, composition)?,
            replacement => {
                let (low, high) = (self.composed(low, composition)?, self.composed(high, composition)?);
                let condition = replacement.unwrap_or_else(|| self.store.table.node(level, FALSE, TRUE));
                self.select(condition, high, low)?
            }
        };
        composition.known.insert(plain, key.map_or(result, |key| self.store.table.remember(key, result)));
        Some(result ^ (edge & 1))
    }
}
