//! Makes a system smaller without changing any answer about some of its literals.

use foldhash::{HashMap, HashSet};

use crate::rebuild::{Copier, Part};
use crate::semantics::cone_replacing;
use crate::{Aig, Latch, Lit, Node, Reduction, System};

/// How many nodes may be copied in the search for equal latches, and visited in the search for constant ones.
const MERGING_EFFORT: usize = 200_000;
const CONSTANT_EFFORT: usize = 20_000_000;

/// Keeps only what the roots, the constraints and fairness depend on, and drops constant and duplicate latches.
///
/// Initial constraints that share no latch with the rest are dropped too, so the system must have an initial state.
pub fn reduce(system: &System, roots: &[Lit]) -> Reduction {
    without(cut(system, roots, &[]), roots, &[constant_latches, equal_latches])
}

/// As [`reduce`], where some latches always have these values. Duplicates stay, so that each latch keeps its meaning.
pub fn pinned(system: &System, roots: &[Lit], values: &[(Lit, bool)]) -> Reduction {
    let mut replacements = vec![None; system.aig.nodes().len()];
    values.iter().for_each(|&(latch, value)| replacements[latch.node()] = Some(Lit::constant(value)));
    // A constraint may speak of the next value of a free latch, which is an input.
    for latch in system.free_latches() {
        let pin = replacements[latch.now.node()].map(|value| value.negated_if(latch.next.is_negated()));
        replacements[latch.next.node()] = pin.or(replacements[latch.next.node()]);
    }
    let first = cut(system, roots, &replacements);
    let second = cut(&first.system, &roots.iter().map(|&root| first.lit(root)).collect::<Vec<_>>(), &[]);
    without(first.then(second), roots, &[constant_latches])
}

type Finder = fn(&System) -> Vec<Option<Lit>>;

/// Replaces the latches that each finder has found a literal for.
fn without(mut reduction: Reduction, roots: &[Lit], finders: &[Finder]) -> Reduction {
    for find in finders {
        let replacements = find(&reduction.system);
        if replacements.iter().any(Option::is_some) {
            // What is left of a gate may need fewer latches.
            for replacements in [&replacements[..], &[]] {
                let roots: Vec<Lit> = roots.iter().map(|&root| reduction.lit(root)).collect();
                let smaller = cut(&reduction.system, &roots, replacements);
                reduction = reduction.then(smaller);
            }
        }
    }
    reduction
}

impl System {
    /// Those whose next value is an input.
    pub fn free_latches(&self) -> impl Iterator<Item = &Latch> {
        let inputs: HashSet<usize> = self.inputs.iter().map(|input| input.lit.node()).collect();
        self.latches.iter().filter(move |latch| inputs.contains(&latch.next.node()))
    }

    /// For each node, whether the roots, the constraints or fairness depend on it at some time.
    pub fn influence(&self, roots: &[Lit]) -> Vec<bool> {
        self.influence_with(roots, &[])
    }

    fn influence_with(&self, roots: &[Lit], replacements: &[Option<Lit>]) -> Vec<bool> {
        let conditions =
            [roots, &self.invariants, &self.step_constraints, &self.justice, self.compassion.as_flattened()];
        cone_replacing(self, conditions.concat(), replacements)
    }
}

fn cut(system: &System, roots: &[Lit], replacements: &[Option<Lit>]) -> Reduction {
    let moving = system.influence_with(roots, replacements);
    let initial = connected(&system.aig, &system.initial, &moving);
    let mut kept = moving.clone();
    system.aig.extend_cone(&mut kept, initial.iter().copied(), |leaf| replacements.get(leaf).copied().flatten());
    Reduction::of(system, Part { kept: &kept, moving: &moving, replacements, initial: &initial, roots })
}

/// The conditions that a chain of shared nodes links to a marked one.
fn connected(aig: &Aig, conditions: &[Lit], marked: &[bool]) -> Vec<Lit> {
    if conditions.is_empty() {
        return Vec::new();
    }
    let mut leaders: Vec<usize> = (0..marked.len()).map(|node| if marked[node] { 0 } else { node }).collect();
    let find = |leaders: &mut [usize], mut node: usize| {
        while leaders[node] != node {
            (leaders[node], node) = (leaders[leaders[node]], leaders[node]);
        }
        node
    };
    for (node, inside) in aig.cone(conditions.iter().copied()).into_iter().enumerate() {
        let (true, Node::And(left, right)) = (inside, aig.nodes()[node]) else { continue };
        for operand in [left, right] {
            let (one, other) = (find(&mut leaders, node), find(&mut leaders, operand.node()));
            leaders[one.max(other)] = one.min(other);
        }
    }
    conditions.iter().copied().filter(|condition| find(&mut leaders, condition.node()) == 0).collect()
}

/// Simulates with unknown inputs, until no more latches become unknown.
fn constant_latches(system: &System) -> Vec<Option<Lit>> {
    // For each literal, whether it may be true.
    let mut may = vec![true; 2 * system.aig.nodes().len()];
    may[Lit::FALSE.index()] = false;
    let mut constant: Vec<_> = system.latches.iter().filter_map(|latch| Some((latch, latch.initial?))).collect();
    constant.iter().for_each(|&(latch, value)| may[latch.now.negated_if(value).index()] = false);
    for _ in 0..CONSTANT_EFFORT / may.len() + 2 {
        for (node, kind) in system.aig.nodes().iter().enumerate() {
            if let Node::And(left, right) = *kind {
                (may[2 * node], may[2 * node + 1]) =
                    (may[left.index()] & may[right.index()], may[(!left).index()] | may[(!right).index()]);
            }
        }
        let count = constant.len();
        constant.retain(|&(latch, value)| {
            may[latch.now.negated_if(value).index()] = may[latch.next.negated_if(value).index()];
            !may[latch.now.negated_if(value).index()]
        });
        if constant.len() == count || constant.is_empty() {
            let mut replacements = vec![None; system.aig.nodes().len()];
            constant.iter().for_each(|&(latch, value)| replacements[latch.now.node()] = Some(Lit::constant(value)));
            return replacements;
        }
    }
    Vec::new()
}

/// Assumes that all latches with an initial value move together, and splits them until the next-state functions agree.
fn equal_latches(system: &System) -> Vec<Option<Lit>> {
    let size = system.aig.nodes().len();
    // Each with the literals that are false at first, now and next.
    let latches: Vec<_> = system
        .latches
        .iter()
        .filter_map(|latch| {
            Some([latch.now, latch.next].map(|lit| lit.negated_if(latch.initial == Some(true))))
                .filter(|_| latch.initial.is_some())
        })
        .collect();
    let mut leaders = vec![Lit::FALSE; latches.len()];
    for _ in 0..MERGING_EFFORT / size {
        let mut replacements = vec![None; size];
        for (&[now, _], &leader) in latches.iter().zip(&leaders).filter(|&([now, _], leader)| now != leader) {
            replacements[now.node()] = Some(leader.negated_if(now.is_negated()));
        }
        let (mut aig, mut copier) = (Aig::default(), Copier::new(&system.aig, &replacements));
        for leaf in (0..size).filter(|&node| system.aig.nodes()[node] == Node::Leaf && replacements[node].is_none()) {
            copier.lits[leaf] = Some(aig.leaf());
        }
        let mut classes = HashMap::from_iter([((Lit::FALSE, Lit::FALSE), Lit::FALSE)]);
        let refined = latches
            .iter()
            .zip(&leaders)
            .map(|(&[now, next], &leader)| *classes.entry((leader, copier.copy(next, &mut aig))).or_insert(now));
        let refined: Vec<Lit> = refined.collect();
        if refined == leaders {
            return replacements;
        }
        leaders = refined;
    }
    Vec::new()
}
