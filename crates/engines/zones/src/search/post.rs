//! Carries batches of states between shards.

use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crate::store::Batch;
use crate::zone::Bound;

/// On cache lines of its own, since its shard keeps looking at it.
#[derive(Default)]
#[repr(align(128))]
struct Mailbox<B> {
    batches: Mutex<Vec<Batch<B>>>,
    states: AtomicUsize,
}

pub(super) struct Post<B>(Vec<Mailbox<B>>);

impl<B: Bound> Post<B> {
    pub fn new(shards: usize) -> Self {
        Self((0..shards).map(|_| Mailbox::default()).collect())
    }

    fn open(&self, shard: usize) -> std::sync::MutexGuard<'_, Vec<Batch<B>>> {
        self.0[shard].batches.lock().expect("no thread has panicked")
    }

    pub fn send(&self, shard: usize, batch: Batch<B>) {
        let mut batches = self.open(shard);
        self.0[shard].states.fetch_add(batch.len(), Relaxed);
        batches.push(batch);
    }

    pub fn collect(&self, shard: usize, into: &mut Vec<Batch<B>>) {
        let mut batches = self.open(shard);
        self.0[shard].states.store(0, Relaxed);
        into.append(&mut batches);
    }

    pub fn held_for(&self, shard: usize) -> usize {
        self.0[shard].states.load(Relaxed)
    }

    pub fn held(&self) -> usize {
        (0..self.0.len()).map(|shard| self.held_for(shard)).sum()
    }

    pub fn bytes(&self) -> usize {
        (0..self.0.len()).map(|shard| self.open(shard).iter().map(Batch::bytes).sum::<usize>()).sum()
    }
}
