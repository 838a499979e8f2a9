//! Finds the edges that may receive on a channel.

use fusee_program::Address;

use super::{Action, Automaton, Role};

#[derive(Default)]
pub(crate) struct Listeners {
    lowest: Address,
    channels: Vec<Vec<Listener>>,
    /// For each listener and location, where its actions start in `actions`. The next entry is where they end.
    starts: Vec<u32>,
    actions: Vec<u32>,
}

/// A process that receives on some neighbouring channels, with the same edges for each.
#[derive(Clone, Copy)]
pub(crate) struct Listener {
    pub cell: u32,
    first_start: u32,
}

impl Listeners {
    pub(super) fn new(processes: &[Automaton], actions: &[Action]) -> Self {
        let receives = |action: &&Action| action.role == Role::Receives;
        let lowest = actions.iter().filter(receives).map(|action| action.channels.first).min().unwrap_or(0);
        let mut listeners = Self { lowest, ..Self::default() };
        for process in processes {
            let receivers: Vec<_> = actions[process.actions.clone()].iter().filter(receives).collect();
            let mut cuts: Vec<_> =
                receivers.iter().flat_map(|action| [action.channels.first, action.channels.last + 1]).collect();
            cuts.sort_unstable();
            cuts.dedup();
            for cut in cuts.windows(2) {
                let relevant: Vec<_> =
                    receivers.iter().copied().filter(|action| action.channels.contains(cut[0])).collect();
                if !relevant.is_empty() {
                    listeners.add(process, &relevant, (cut[0] - lowest) as usize..(cut[1] - lowest) as usize);
                }
            }
        }
        listeners
    }

    /// The receivers are in the order of their sources.
    fn add(&mut self, process: &Automaton, receivers: &[&Action], channels: std::ops::Range<usize>) {
        let listener = Listener { cell: process.cell as u32, first_start: self.starts.len() as u32 };
        let start =
            |location| (self.actions.len() + receivers.partition_point(|action| action.source < location)) as u32;
        self.starts.extend((0..=process.places.len()).map(start));
        self.actions.extend(receivers.iter().map(|action| action.id as u32));
        self.channels.resize(self.channels.len().max(channels.end), Vec::new());
        self.channels[channels].iter_mut().for_each(|listeners| listeners.push(listener));
    }

    /// In the order of their processes.
    #[inline(always)]
    pub fn of(&self, channel: Address) -> &[Listener] {
        self.channels.get(channel.wrapping_sub(self.lowest) as u32 as usize).map_or(&[], Vec::as_slice)
    }

    #[inline(always)]
    pub fn actions(&self, listener: Listener, cells: &[i32]) -> &[u32] {
        let entry = listener.first_start as usize + cells[listener.cell as usize] as usize;
        &self.actions[self.starts[entry] as usize..self.starts[entry + 1] as usize]
    }
}
