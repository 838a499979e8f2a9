//! A transition relation, and the states one step away under it.

use crate::cluster::Cluster;
use crate::encoding::Encoding;
use crate::kernel::{Bdd, Direction, Kernel, Outcome, Variable};

/// Clusters in the order in which to conjoin them, each with the variables that no later one reads.
type Plan = Vec<(Bdd, Bdd)>;

pub struct Relation {
    clusters: Vec<Cluster>,
    /// Forward and backward, made when first needed.
    plans: [Option<Plan>; 2],
    /// The relation as one diagram without inputs, if it is one.
    whole: Option<Bdd>,
}

impl Relation {
    pub fn new(clusters: Vec<Cluster>, encoding: &Encoding) -> Self {
        let whole = match &clusters[..] {
            [] => Some(Bdd::TRUE),
            [only] if !only.support.iter().any(|&variable| encoding.is_input(variable)) => Some(only.function.clone()),
            _ => None,
        };
        Self { clusters, plans: [None, None], whole }
    }

    pub fn whole(&self) -> Option<&Bdd> {
        self.whole.as_ref()
    }

    /// The states of `within` that are one step away from `states`.
    pub fn step(
        &mut self,
        kernel: &mut Kernel,
        encoding: &Encoding,
        direction: Direction,
        states: &Bdd,
        within: &Bdd,
    ) -> Outcome<Bdd> {
        if let Some(whole) = &self.whole {
            return kernel.step(direction, states, whole, within);
        }
        let is_forward = direction == Direction::Forward;
        let plan =
            self.plans[direction as usize].get_or_insert_with(|| plan(kernel, encoding, &self.clusters, is_forward));
        let mut product = if is_forward { states.clone() } else { kernel.rename_to_next(states)? };
        for (position, (cluster, finished)) in plan.iter().enumerate() {
            product = if is_forward && position + 1 == plan.len() {
                kernel.and_exists_to_now(&product, cluster, finished)?
            } else {
                kernel.and_exists(&product, cluster, finished)?
            };
        }
        kernel.and(&product, within)
    }
}

/// Greedily takes the cluster that comes closest to finishing variables while it brings in the fewest.
fn plan(kernel: &mut Kernel, encoding: &Encoding, clusters: &[Cluster], is_forward: bool) -> Plan {
    let variables = 0..kernel.variables() as Variable;
    let is_source = |variable: Variable| !encoding.is_input(variable) && variable.is_multiple_of(2) == is_forward;
    let is_quantified = |variable: Variable| encoding.is_input(variable) || is_source(variable);
    let mut is_present: Vec<bool> = variables.clone().map(is_source).collect();
    let mut readers = vec![0u32; variables.len()];
    clusters.iter().flat_map(|cluster| &cluster.support).for_each(|&read| readers[read as usize] += 1);
    let mut finished: Vec<Variable> =
        variables.filter(|&unread| is_source(unread) && readers[unread as usize] == 0).collect();
    let mut pending: Vec<&Cluster> = clusters.iter().collect();
    let mut plan = Plan::new();
    while !pending.is_empty() {
        let gain = |&variable: &Variable| {
            let progress = if is_quantified(variable) { 1.0 / f64::from(readers[variable as usize]) } else { 0.0 };
            progress - f64::from(!is_present[variable as usize])
        };
        let gains = pending.iter().map(|cluster| cluster.support.iter().map(gain).sum::<f64>());
        let (best, _) = gains.enumerate().max_by(|one, other| one.1.total_cmp(&other.1)).expect("some are pending");
        let cluster = pending.remove(best);
        for &variable in &cluster.support {
            is_present[variable as usize] = true;
            readers[variable as usize] -= 1;
            if readers[variable as usize] == 0 && is_quantified(variable) {
                finished.push(variable);
            }
        }
        plan.push((cluster.function.clone(), kernel.set_of(finished.drain(..))));
    }
    plan
}
