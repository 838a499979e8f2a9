//! A system as diagrams. Each piece is built when it is first needed, and kept.

use foldhash::{HashMap, HashSet};
use fusee_circuit::{Lit, System};

use crate::cluster::{Cluster, Merger};
use crate::compile::{Compiled, Compiler, conjuncts};
use crate::encoding::Encoding;
use crate::fixpoint::Fixpoints;
use crate::kernel::{Bdd, Direction, Kernel, Outcome, Variable};
use crate::relation::Relation;
use crate::search::Search;
use crate::settings::Settings;

/// What is known so far. It is sound at every point where work can be interrupted.
#[derive(Default)]
pub struct Knowledge {
    pub encoding: Encoding,
    functions: HashMap<Lit, Bdd>,
    /// The one that was interrupted.
    compiler: Option<Compiler>,
    initial: Option<Bdd>,
    /// The conjuncts of the relation, with all inputs.
    parts: Option<Vec<Cluster>>,
    /// The same in few clusters, with only the inputs that fairness reads.
    clusters: Option<Vec<Cluster>>,
    /// The steps that satisfy each condition.
    relations: HashMap<Lit, Relation>,
    pub reachable: Option<Bdd>,
    /// From the initial states.
    pub forward: Option<Search>,
    /// The last one from a target.
    pub backward: Option<Search>,
    pub fair: Option<Bdd>,
    pub fixpoints: Fixpoints,
    /// The layers known to be free of the last target.
    pub depth: usize,
}

impl Knowledge {
    pub fn new(encoding: Encoding) -> Self {
        Self { encoding, ..Self::default() }
    }
}

pub struct Model<'a> {
    pub kernel: Kernel<'a>,
    pub system: &'a System,
    pub settings: Settings,
    pub known: &'a mut Knowledge,
}

impl Model<'_> {
    fn compile(&mut self, roots: Vec<Lit>, cut_nodes: usize) -> Outcome<Compiled> {
        let known = &mut *self.known;
        known.compiler.take_if(|compiler| !compiler.is_for(&roots, cut_nodes));
        let compiler = known.compiler.get_or_insert_with(|| Compiler::new(&self.system.aig, roots, cut_nodes));
        let compiled = compiler.finish(&mut self.kernel, &mut known.encoding)?;
        known.compiler = None;
        Ok(compiled)
    }

    fn functions(&mut self, lits: &[Lit]) -> Outcome<Vec<Bdd>> {
        let missing: Vec<Lit> = lits.iter().copied().filter(|lit| !self.known.functions.contains_key(lit)).collect();
        if !missing.is_empty() {
            let compiled = self.compile(missing.clone(), usize::MAX)?;
            self.known.functions.extend(missing.into_iter().zip(compiled.roots));
        }
        Ok(lits.iter().map(|lit| self.known.functions[lit].clone()).collect())
    }

    pub fn function(&mut self, lit: Lit) -> Outcome<Bdd> {
        Ok(self.functions(&[lit])?.remove(0))
    }

    pub fn initial(&mut self) -> Outcome<Bdd> {
        if let Some(initial) = &self.known.initial {
            return Ok(initial.clone());
        }
        let system = self.system;
        let latches = system.latches.iter().zip(&self.known.encoding.latches);
        let values = self.kernel.cube(latches.filter_map(|(latch, &variable)| Some((variable, latch.initial?))));
        let mut parts = self.functions(&conjuncts(&system.aig, &[&system.initial[..], &system.invariants].concat()))?;
        for part in &mut parts {
            *part = self.kernel.restrict(part, &values)?;
        }
        parts.push(values);
        let initial = self.kernel.all(parts)?;
        Ok(self.known.initial.insert(initial).clone())
    }

    /// A step must end in a state, but may start anywhere: only paths from initial states ever count.
    pub fn parts(&mut self) -> Outcome<Vec<Cluster>> {
        if let Some(parts) = &self.known.parts {
            return Ok(parts.clone());
        }
        let system = self.system;
        let invariants = self.functions(&conjuncts(&system.aig, &system.invariants))?;
        let computed = self.known.encoding.computed.clone();
        let mut roots: Vec<Lit> = computed.iter().map(|&latch| system.latches[latch].next).collect();
        roots.extend(conjuncts(&system.aig, &system.step_constraints));
        let Compiled { roots: mut functions, definitions } = self.compile(roots, self.settings.cut_nodes)?;
        for (function, latch) in functions.iter_mut().zip(computed) {
            let next = self.kernel.variable(self.known.encoding.latches[latch] + 1);
            *function = self.kernel.equal(&next, function)?;
        }
        functions.extend(definitions);
        for invariant in invariants {
            functions.push(self.kernel.rename_to_next(&invariant)?);
        }
        let mut parts = Vec::new();
        for function in functions {
            self.kernel.proceed()?;
            parts.push(Cluster::new(&mut self.kernel, function));
        }
        Ok(self.known.parts.insert(parts).clone())
    }

    fn merge(&mut self, clusters: Vec<Cluster>, kept: &HashSet<Variable>) -> Outcome<Vec<Cluster>> {
        let is_hidden = |variable| self.known.encoding.is_input(variable) && !kept.contains(&variable);
        Merger::merge(&mut self.kernel, clusters, is_hidden, self.settings.cluster_nodes)
    }

    fn fairness_conditions(&self) -> Vec<Lit> {
        self.system.justice.iter().copied().chain(self.system.compassion.iter().map(|pair| pair[1])).collect()
    }

    fn clusters(&mut self) -> Outcome<Vec<Cluster>> {
        if let Some(clusters) = &self.known.clusters {
            return Ok(clusters.clone());
        }
        let parts = self.parts()?;
        let mut kept = HashSet::default();
        for condition in self.fairness_conditions() {
            let function = self.function(condition)?;
            kept.extend(self.kernel.support(&function));
        }
        let clusters = self.merge(parts, &kept)?;
        Ok(self.known.clusters.insert(clusters).clone())
    }

    pub fn relation(&mut self, condition: Lit) -> Outcome<&Relation> {
        if !self.known.relations.contains_key(&condition) {
            let is_foreseen = condition == Lit::TRUE || self.fairness_conditions().contains(&condition);
            let mut clusters = if is_foreseen { self.clusters()? } else { self.parts()? };
            if condition != Lit::TRUE || self.system.has_fairness() {
                let function = self.function(condition)?;
                clusters.push(Cluster::new(&mut self.kernel, function));
                clusters = self.merge(clusters, &HashSet::default())?;
            }
            self.known.relations.insert(condition, Relation::new(&mut self.kernel, &self.known.encoding, clusters));
        }
        let Knowledge { relations, encoding, reachable, .. } = &mut *self.known;
        let relation = relations.get_mut(&condition).expect("it was just built");
        let least = if condition == Lit::TRUE { self.settings.uniting_steps } else { 0 };
        relation.improve(&mut self.kernel, encoding, reachable.as_ref(), least)?;
        Ok(relation)
    }

    /// Whether only the state that a step leaves decides it.
    pub fn is_on_states(&mut self, condition: Lit) -> Outcome<bool> {
        let function = self.function(condition)?;
        Ok(self.kernel.support(&function).iter().all(|&read| self.known.encoding.is_present_state(read)))
    }

    /// The states of `within` that are one step away from `states`.
    pub fn step(&mut self, direction: Direction, states: &Bdd, within: &Bdd) -> Outcome<Bdd> {
        self.step_when(Lit::TRUE, direction, states, within)
    }

    /// As [`Self::step`], by a step that satisfies the condition.
    pub fn step_when(&mut self, condition: Lit, direction: Direction, states: &Bdd, within: &Bdd) -> Outcome<Bdd> {
        if states.is_false() || within.is_false() {
            return Ok(Bdd::FALSE);
        }
        if condition != Lit::TRUE && self.is_on_states(condition)? {
            let (mut ends, function) = ([states.clone(), within.clone()], self.function(condition)?);
            let source = &mut ends[usize::from(direction == Direction::Backward)];
            *source = self.kernel.and(source, &function)?;
            return self.step(direction, &ends[0], &ends[1]);
        }
        self.relation(condition)?;
        let relation = self.known.relations.get_mut(&condition).expect("it was just built");
        relation.step(&mut self.kernel, &self.known.encoding, direction, states, within)
    }
}
