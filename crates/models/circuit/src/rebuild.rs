//! Copies the part of a system that some literals need, with some leaves replaced.

use crate::{Aig, Lit, Node, Run, System};

/// A smaller or plainer system that behaves like another, with the way between the two.
#[derive(Clone, Debug)]
pub struct Reduction {
    pub system: System,
    /// For each node of the original that was copied.
    lits: Vec<Option<Lit>>,
}

/// Copies gates on demand. A leaf must have been given its copy or its replacement.
pub(crate) struct Copier<'a> {
    pub from: &'a Aig,
    pub lits: Vec<Option<Lit>>,
    /// For a node, the literal of the same graph that takes its place.
    pub replacements: &'a [Option<Lit>],
}

impl<'a> Copier<'a> {
    pub fn new(from: &'a Aig, replacements: &'a [Option<Lit>]) -> Self {
        let mut lits = vec![None; from.nodes().len()];
        lits[0] = Some(Lit::FALSE);
        Self { from, lits, replacements }
    }

    fn known(&self, lit: Lit) -> Option<Lit> {
        self.lits[lit.node()].map(|copy| copy.negated_if(lit.is_negated()))
    }

    pub fn copy(&mut self, root: Lit, into: &mut Aig) -> Lit {
        let mut pending = Vec::new();
        let mut node = root.node();
        loop {
            if self.lits[node].is_none() {
                let [left, right] = match (self.replacements.get(node), self.from.nodes()[node]) {
                    (Some(&Some(replacement)), _) => [replacement, Lit::TRUE],
                    (_, Node::And(left, right)) => [left, right],
                    _ => unreachable!("a leaf has no copy"),
                };
                match (self.known(left), self.known(right)) {
                    (Some(left), Some(right)) => self.lits[node] = Some(into.and(left, right)),
                    (known, _) => {
                        pending.push(std::mem::replace(&mut node, if known.is_none() { left } else { right }.node()));
                        continue;
                    }
                }
            }
            match pending.pop() {
                Some(parent) => node = parent,
                None => return self.known(root).expect("it has just been copied"),
            }
        }
    }
}

impl Aig {
    /// Copies what the roots compute from other values of the leaves, given by their nodes.
    pub fn compose(&self, leaves: impl IntoIterator<Item = (Lit, Lit)>, roots: &[Lit], into: &mut Aig) -> Vec<Lit> {
        let mut copier = Copier::new(self, &[]);
        leaves.into_iter().for_each(|(leaf, value)| copier.lits[leaf.node()] = Some(value));
        roots.iter().map(|&root| copier.copy(root, into)).collect()
    }
}

/// What of a system is to be copied.
pub(crate) struct Part<'a> {
    /// For each node. The leaves that it marks are kept, unless they are replaced.
    pub kept: &'a [bool],
    /// For each node. A latch that is kept but not marked here matters only in the initial state.
    pub moving: &'a [bool],
    pub replacements: &'a [Option<Lit>],
    pub initial: &'a [Lit],
    pub roots: &'a [Lit],
}

impl Reduction {
    pub(crate) fn of(original: &System, part: Part) -> Self {
        let (mut system, mut copier) = (System::default(), Copier::new(&original.aig, part.replacements));
        let stays =
            |leaf: Lit| part.kept[leaf.node()] && part.replacements.get(leaf.node()).is_none_or(Option::is_none);
        for latch in original.latches.iter().filter(|latch| stays(latch.now)) {
            copier.lits[latch.now.node()] = Some(system.add_latch(latch.initial, latch.label).1);
        }
        for input in original.inputs.iter().filter(|input| stays(input.lit)) {
            copier.lits[input.lit.node()] = Some(system.add_input(input.label));
        }
        let mut copy = |lit: Lit| copier.copy(lit, &mut system.aig);
        for (new, old) in system.latches.iter_mut().zip(original.latches.iter().filter(|latch| stays(latch.now))) {
            new.next = if part.moving[old.now.node()] { copy(old.next) } else { Lit::FALSE };
        }
        let mut conditions = |old: &[Lit]| -> Vec<Lit> {
            let mut seen = foldhash::HashSet::default();
            old.iter().map(|&lit| copy(lit)).filter(|&lit| lit != Lit::TRUE && seen.insert(lit)).collect()
        };
        system.initial = conditions(part.initial);
        system.invariants = conditions(&original.invariants);
        system.step_constraints = conditions(&original.step_constraints);
        system.justice = conditions(&original.justice);
        system.compassion = original.compassion.iter().map(|pair| pair.map(&mut copy)).collect();
        part.roots.iter().for_each(|&root| _ = copy(root));
        Self { system, lits: copier.lits }
    }

    /// Keeps everything as it is.
    pub fn none(system: &System) -> Self {
        Self {
            system: system.clone(),
            lits: (0..system.aig.nodes().len()).map(|node| Some(Lit::new(node, false))).collect(),
        }
    }

    /// The copy of a literal, if it has been kept.
    pub fn find(&self, lit: Lit) -> Option<Lit> {
        self.lits.get(lit.node())?.map(|copy| copy.negated_if(lit.is_negated()))
    }

    /// The copy of a root.
    pub fn lit(&self, root: Lit) -> Lit {
        self.find(root).expect("it is one of the roots")
    }

    /// The same state in the copy.
    pub fn project(&self, original: &System, state: &[bool]) -> Vec<bool> {
        let mut values = vec![false; self.system.aig.nodes().len()];
        for (latch, &value) in original.latches.iter().zip(state) {
            self.find(latch.now).inspect(|copy| values[copy.node()] = value != copy.is_negated());
        }
        self.system.latches.iter().map(|latch| values[latch.now.node()]).collect()
    }

    /// The same path in the copy, unless inputs have been replaced.
    pub fn project_run(&self, original: &System, run: &Run) -> Run {
        let mut places = vec![0; self.system.aig.nodes().len()];
        for (position, input) in original.inputs.iter().enumerate() {
            self.find(input.lit).inspect(|copy| places[copy.node()] = position);
        }
        let step =
            |inputs: &Vec<bool>| self.system.inputs.iter().map(|input| inputs[places[input.lit.node()]]).collect();
        Run {
            initial: self.project(original, &run.initial),
            steps: run.steps.iter().map(step).collect(),
            loop_start: run.loop_start,
        }
    }

    /// This reduction, and then one of its result.
    pub(crate) fn then(self, next: Reduction) -> Self {
        Self { lits: self.lits.iter().map(|&lit| next.find(lit?)).collect(), system: next.system }
    }

    /// The same path in the original. `start` is one of its initial states, and stands in for what was left out.
    ///
    /// A loop may need more rounds before it closes there: see [`close_loop`](crate::close_loop).
    pub fn lift(&self, original: &System, run: &Run, start: &[bool]) -> Run {
        let mut player = crate::Player::new(&self.system, &run.initial);
        let value = |player: &crate::Player, lit: Lit| self.find(lit).map(|copy| player.value(copy));
        let initial = original.latches.iter().zip(start);
        let initial = initial
            .map(|(latch, &other)| latch.initial.or_else(|| value(&player, latch.now)).unwrap_or(other))
            .collect();
        let steps = run.steps.iter().map(|inputs| {
            player.apply(inputs);
            let lifted = original.inputs.iter().map(|input| value(&player, input.lit).unwrap_or(false)).collect();
            player.advance();
            lifted
        });
        Run { initial, steps: steps.collect(), loop_start: run.loop_start }
    }
}
