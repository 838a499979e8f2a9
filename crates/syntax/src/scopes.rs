//! Nested scopes in which names are declared before they are used.

use std::collections::hash_map::Entry;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ScopeId(usize);

struct Scope<T> {
    /// The enclosing scope, and how many of its names can be seen from here.
    parent: Option<(ScopeId, usize)>,
    /// Each name with its rank in the order of declaration.
    names: foldhash::HashMap<Box<str>, (usize, T)>,
}

pub struct Scopes<T>(Vec<Scope<T>>);

impl<T> Default for Scopes<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Scopes<T> {
    /// The new scope sees what `parent` holds now, and nothing that is added to it later.
    pub fn open(&mut self, parent: Option<ScopeId>) -> ScopeId {
        let parent = parent.map(|parent| (parent, self.0[parent.0].names.len()));
        self.0.push(Scope { parent, names: Default::default() });
        ScopeId(self.0.len() - 1)
    }

    /// Forgets this scope and all that were opened after it.
    pub fn close(&mut self, scope: ScopeId) {
        self.0.truncate(scope.0);
    }

    /// Returns false, and changes nothing, if the scope already has that name.
    pub fn declare(&mut self, scope: ScopeId, name: &str, meaning: T) -> bool {
        let names = &mut self.0[scope.0].names;
        let rank = names.len();
        match names.entry(name.into()) {
            Entry::Occupied(_) => false,
            Entry::Vacant(entry) => {
                entry.insert((rank, meaning));
                true
            }
        }
    }

    /// Looks in this scope alone.
    pub fn own(&self, scope: ScopeId, name: &str) -> Option<&T> {
        self.0[scope.0].names.get(name).map(|(_, meaning)| meaning)
    }

    pub fn own_names(&self, scope: ScopeId) -> impl Iterator<Item = &str> {
        self.0[scope.0].names.keys().map(|name| &**name)
    }

    pub fn find(&self, scope: ScopeId, name: &str) -> Option<&T> {
        self.chain(scope).find_map(|(scope, visible)| {
            scope.names.get(name).filter(|(rank, _)| *rank < visible).map(|(_, meaning)| meaning)
        })
    }

    pub fn visible_names(&self, scope: ScopeId) -> impl Iterator<Item = &str> {
        self.chain(scope).flat_map(|(scope, visible)| {
            scope.names.iter().filter(move |(_, (rank, _))| *rank < visible).map(|(name, _)| &**name)
        })
    }

    fn chain(&self, scope: ScopeId) -> impl Iterator<Item = (&Scope<T>, usize)> {
        std::iter::successors(Some((scope, usize::MAX)), |(scope, _)| self.0[scope.0].parent)
            .map(|(scope, visible)| (&self.0[scope.0], visible))
    }
}
