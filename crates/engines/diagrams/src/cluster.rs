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

/// For each variable, how many of the clusters read it.
pub fn count_readers(kernel: &Kernel, clusters: &[Cluster]) -> Vec<u32> {
    let mut readers = vec![0; kernel.variables()];
    clusters.iter().flat_map(|cluster| &cluster.support).for_each(|&read| readers[read as usize] += 1);
    readers
}

pub struct Merger {
    /// For each variable, whether to quantify it once a single cluster reads it.
    is_hidden: Vec<bool>,
    readers: Vec<u32>,
}

impl Merger {
    fn new(kernel: &Kernel, clusters: &[Cluster], is_hidden: impl Fn(Variable) -> bool) -> Self {
        let is_hidden = (0..kernel.variables() as Variable).map(is_hidden).collect();
        Self { is_hidden, readers: count_readers(kernel, clusters) }
    }

    /// Gives clusters of at most `limit` nodes, apart from those that were larger already.
    pub fn merge(
        kernel: &mut Kernel,
        clusters: Vec<Cluster>,
        is_hidden: impl Fn(Variable) -> bool,
        limit: usize,
    ) -> Outcome<Vec<Cluster>> {
        let mut merger = Self::new(kernel, &clusters, is_hidden);
        let nothing = Cluster::new(kernel, Bdd::TRUE);
        let mut row = Vec::new();
        for cluster in clusters {
            kernel.proceed()?;
            let has_own_input = merger.private_inputs(&cluster, &nothing).next().is_some();
            let cluster = if has_own_input {
                merger.join(kernel, &cluster, &nothing, u64::MAX, usize::MAX)?.expect("there is no limit")
            } else {
                Cluster { size: kernel.size(&cluster.function), ..cluster }
            };
            row.extend((!cluster.function.is_true()).then_some(cluster));
        }
        row.sort_by_cached_key(|cluster| cluster.place(kernel));
        merger.join_neighbours(kernel, row, limit)
    }

    /// Makes one cluster of them all, unless that takes more than `allowance` steps. With `first`, it grows from that.
    pub fn unite(
        kernel: &mut Kernel,
        first: Option<Cluster>,
        clusters: &[Cluster],
        is_hidden: impl Fn(Variable) -> bool,
        allowance: u64,
    ) -> Outcome<Option<Cluster>> {
        let (end, has_first) = (kernel.work().saturating_add(allowance), first.is_some());
        let mut row = clusters.to_vec();
        row.sort_by_cached_key(|cluster| cluster.place(kernel));
        row.extend(first);
        let mut merger = Self::new(kernel, &row, is_hidden);
        while row.len() > 1 {
            let smallest = (1..row.len()).min_by_key(|&second| row[second - 1].size + row[second].size);
            let second = smallest.filter(|_| !has_first).unwrap_or(row.len() - 1);
            let other = row.remove(second);
            match merger.join(kernel, &row[second - 1], &other, end.saturating_sub(kernel.work()), usize::MAX)? {
                Some(both) => row[second - 1] = both,
                None => return Ok(None),
            }
        }
        Ok(row.pop())
    }

    /// Joins neighbours in rounds, the small ones first.
    fn join_neighbours(&mut self, kernel: &mut Kernel, mut row: Vec<Cluster>, limit: usize) -> Outcome<Vec<Cluster>> {
        let mut has_failed = vec![false; row.len()];
        let mut bound = 16;
        loop {
            bound = (2 * bound).min(limit);
            let (count, mut joined) = (row.len(), Vec::<(Cluster, bool)>::new());
            let mut is_fresh = false;
            for (cluster, mut is_apart) in row.into_iter().zip(has_failed) {
                if let Some((last, _)) = joined.last_mut()
                    && !is_fresh
                    && !is_apart
                    && last.size + cluster.size <= bound
                {
                    if let Some(both) = self.join(kernel, last, &cluster, limit as u64 * STEPS_PER_NODE, limit)? {
                        (*last, is_fresh) = (both, true);
                        continue;
                    }
                    is_apart = true;
                }
                joined.push((cluster, is_apart));
                is_fresh = false;
            }
            (row, has_failed) = joined.into_iter().unzip();
            if row.len() <= 1 || (row.len() == count && bound == limit) {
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

    fn join(
        &mut self,
        kernel: &mut Kernel,
        one: &Cluster,
        other: &Cluster,
        allowance: u64,
        limit: usize,
    ) -> Outcome<Option<Cluster>> {
        kernel.proceed()?;
        let inputs = kernel.set_of(self.private_inputs(one, other));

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
