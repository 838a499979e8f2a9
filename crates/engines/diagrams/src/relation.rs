//! A transition relation, and the states one step away under it.

use crate::cluster::{Cluster, Merger, count_readers};
use crate::encoding::Encoding;
use crate::kernel::{Bdd, Direction, Kernel, Outcome, Variable};

/// Clusters in the order in which to conjoin them, each with the variables that no later one reads.
type Plan = Vec<(Bdd, Bdd)>;

/// Once the reachable states are known, it may become wrong about steps from other states.
pub struct Relation {
    /// If there is just one, it has no inputs.
    clusters: Vec<Cluster>,
    /// Forward and backward, made when first needed.
    plans: [Option<Plan>; 2],
    /// The work that its steps have taken.
    spent: u64,
    /// The allowance of the last attempt to make it one diagram.
    tried: u64,
    is_confined: bool,
}

impl Relation {
    pub fn new(kernel: &mut Kernel, encoding: &Encoding, mut clusters: Vec<Cluster>) -> Self {
        let has_inputs = |cluster: &Cluster| cluster.support.iter().any(|&read| encoding.is_input(read));
        if clusters.len() <= 1 && clusters.iter().all(has_inputs) {
            clusters.push(Cluster::new(kernel, Bdd::TRUE));
        }
        Self { clusters, plans: [None, None], spent: 0, tried: 0, is_confined: false }
    }

    pub fn whole(&self) -> Option<&Bdd> {
        if let [only] = &self.clusters[..] { Some(&only.function) } else { None }
    }

    /// Puts half the work that its steps have taken, or else `least` steps, into making them cheaper.
    pub fn improve(
        &mut self,
        kernel: &mut Kernel,
        encoding: &Encoding,
        reachable: Option<&Bdd>,
        least: u64,
    ) -> Outcome<()> {
        if self.whole().is_some() {
            return Ok(());
        }
        if let Some(reachable) = reachable
            && !self.is_confined
        {
            self.plans = [None, None];
            for cluster in &mut self.clusters {
                let simpler = kernel.restrict(&cluster.function, reachable)?;
                *cluster = Cluster::new(kernel, simpler);
            }
            (self.is_confined, self.tried) = (true, 0);
        }
        let allowance = least.max(self.spent / 2);
        if allowance > 3 * self.tried {
            // The steps from reachable states alone often make a small diagram where all steps do not.
            let reachable = reachable.map(|reachable| Cluster::new(kernel, reachable.clone()));
            for first in reachable.map(Some).into_iter().chain([None]) {
                let is_hidden = |variable| encoding.is_input(variable);
                if let Some(whole) = Merger::unite(kernel, first, &self.clusters, is_hidden, allowance)? {
                    (self.clusters, self.plans) = (vec![whole], [None, None]);
                    break;
                }
            }
            self.tried = allowance;
        }
        Ok(())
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
        if let Some(whole) = self.whole() {
            return kernel.step(direction, states, whole, within);
        }
        let (is_forward, work) = (direction == Direction::Forward, kernel.work());
        let plan = match &mut self.plans[direction as usize] {
            Some(plan) => plan,
            missing => missing.insert(plan(kernel, encoding, &self.clusters, is_forward)?),
        };
        let mut product = if is_forward { states.clone() } else { kernel.rename_to_next(states)? };
        for (position, (cluster, finished)) in plan.iter().enumerate() {
            product = if is_forward && position + 1 == plan.len() {
                kernel.and_exists_to_now(&product, cluster, finished)?
            } else {
                kernel.and_exists(&product, cluster, finished)?
            };
        }
        self.spent += kernel.work() - work;
        kernel.and(&product, within)
    }
}

/// Greedily takes the cluster that comes closest to finishing variables while it brings in the fewest.
fn plan(kernel: &mut Kernel, encoding: &Encoding, clusters: &[Cluster], is_forward: bool) -> Outcome<Plan> {
    let variables = 0..kernel.variables() as Variable;
    let is_source = |variable: Variable| !encoding.is_input(variable) && variable.is_multiple_of(2) == is_forward;
    let is_quantified = |variable: Variable| encoding.is_input(variable) || is_source(variable);
    let mut is_present: Vec<bool> = variables.clone().map(is_source).collect();
    let mut readers = count_readers(kernel, clusters);
    let mut finished: Vec<Variable> =
        variables.filter(|&unread| is_source(unread) && readers[unread as usize] == 0).collect();
    let mut pending: Vec<&Cluster> = clusters.iter().collect();
    let mut plan = Plan::new();
    while !pending.is_empty() {
        kernel.proceed()?;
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
    Ok(plan)
}
