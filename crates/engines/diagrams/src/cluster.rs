//! Merges the conjuncts of a transition relation into fewer, and quantifies inputs out on the way.

use crate::kernel::{Bdd, Kernel, Outcome, Variable};

/// The steps that a merge may take for each node that its result may have.
const STEPS_PER_NODE: u64 = 4;

#[derive(Clone)]
pub struct Cluster {
    pub function: Bdd,
    /// Sorted.
    pub support: Vec<Variable>,
    pub size: usize,
}

impl Cluster {
    pub fn new(kernel: &mut Kernel, function: Bdd) -> Self {
        Self { support: kernel.support(&function), size: kernel.size(&function), function }
    }

    /// The mean level of the next-state variables that it decides, or else of all that it reads.
    fn place(&self, kernel: &Kernel) -> usize {
        let decides = self.support.iter().any(|variable| variable % 2 == 1);
        let chosen = self.support.iter().filter(|&variable| !decides || variable % 2 == 1);
        chosen.clone().map(|&variable| kernel.level_of(variable) as usize).sum::<usize>() / chosen.count().max(1)
    }
}

pub struct Merger {
    /// For each variable, whether to quantify it once a single cluster reads it.
    is_hidden: Vec<bool>,
    readers: Vec<u32>,
    /// The most nodes that a merged cluster may have.
    limit: usize,
}

impl Merger {
    pub fn merge(
        kernel: &mut Kernel,
        clusters: Vec<Cluster>,
        is_hidden: impl Fn(Variable) -> bool,
        limit: usize,
    ) -> Outcome<Vec<Cluster>> {
        let is_hidden = (0..kernel.variables() as Variable).map(is_hidden).collect();
        let mut merger = Self { is_hidden, readers: vec![0; kernel.variables()], limit };
        clusters.iter().flat_map(|cluster| &cluster.support).for_each(|&read| merger.readers[read as usize] += 1);
        let nothing = Cluster::new(kernel, Bdd::TRUE);
        let mut row = Vec::new();
        for cluster in clusters {
            let has_own_input = merger.private_inputs(&cluster, &nothing).next().is_some();
            let cluster = if has_own_input {
                merger.join(kernel, &cluster, &nothing, usize::MAX)?.expect("there is no limit")
            } else {
                Cluster { size: kernel.size(&cluster.function), ..cluster }
            };
            row.extend((!cluster.function.is_true()).then_some(cluster));
        }
        row.sort_by_cached_key(|cluster| cluster.place(kernel));
        merger.join_neighbours(kernel, row)
    }

    /// Joins the smallest two neighbours, again and again.
    fn join_neighbours(&mut self, kernel: &mut Kernel, mut row: Vec<Cluster>) -> Outcome<Vec<Cluster>> {
        let mut has_failed = vec![false; row.len()];
        let mut bound = 16;
        loop {
            bound = (2 * bound).min(self.limit);
            let (count, mut joined) = (row.len(), Vec::<(Cluster, bool)>::new());
            let mut is_fresh = false;
            for (cluster, mut is_apart) in row.into_iter().zip(has_failed) {
                if let Some((last, _)) = joined.last_mut()
                    && !is_fresh
                    && !is_apart
                    && last.size + cluster.size <= bound
                {
                    if let Some(both) = self.join(kernel, last, &cluster, self.limit)? {
                        (*last, is_fresh) = (both, true);
                        continue;
                    }
                    is_apart = true;
                }
                joined.push((cluster, is_apart));
                is_fresh = false;
            }
            (row, has_failed) = joined.into_iter().unzip();
            if row.len() <= 1 || (row.len() == count && bound == self.limit) {
                return Ok(row);
            }
        }
    }

    /// The hidden variables that only these two read.
    fn private_inputs<'a>(&self, one: &'a Cluster, other: &'a Cluster) -> impl Iterator<Item = Variable> {
        let reads = |cluster: &Cluster, variable| cluster.support.binary_search(&variable).is_ok();
        let either = one.support.iter().chain(other.support.iter().filter(move |&&variable| !reads(one, variable)));
        either.copied().filter(move |&variable| {
            self.is_hidden[variable as usize]
                && self.readers[variable as usize]
                    == u32::from(reads(one, variable)) + u32::from(reads(other, variable))
        })
    }

    fn join(&mut self, kernel: &mut Kernel, one: &Cluster, other: &Cluster, limit: usize) -> Outcome<Option<Cluster>> {
        let inputs = kernel.set_of(self.private_inputs(one, other));
        let allowance = (limit as u64).saturating_mul(STEPS_PER_NODE);
        let Some(both) = kernel.try_and_exists(&one.function, &other.function, &inputs, allowance)? else {
            return Ok(None);
        };
        let both = Cluster::new(kernel, both);
        if both.size > limit {
            return Ok(None);
        }
        one.support.iter().chain(&other.support).for_each(|&read| self.readers[read as usize] -= 1);
        both.support.iter().for_each(|&read| self.readers[read as usize] += 1);
        Ok(Some(both))
    }
}
