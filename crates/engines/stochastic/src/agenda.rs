//! The times at which the racers are due.

/// A tree in which each node has the least of its two children.
#[derive(Clone)]
pub struct Agenda(Vec<f64>);

impl Agenda {
    pub fn new(racers: usize) -> Self {
        Self(vec![f64::INFINITY; 2 * racers.next_power_of_two()])
    }

    pub fn clear(&mut self) {
        self.0.fill(f64::INFINITY);
    }

    #[inline]
    pub fn earliest(&self) -> f64 {
        self.0[1]
    }

    #[inline]
    pub fn set(&mut self, racer: usize, mut time: f64) {
        let mut node = self.0.len() / 2 + racer;
        // Stopping early would cost more in mispredicted branches than it saves.
        while node > 0 {
            self.0[node] = time;
            let sibling = self.0[node ^ 1];
            (time, node) = (if sibling < time { sibling } else { time }, node / 2);
        }
    }

    /// Adds those that are due by this time, in order.
    pub fn due(&self, time: f64, found: &mut Vec<usize>) {
        let (leaves, mut node) = (self.0.len() / 2, 1);
        loop {
            if self.0[node] <= time && node < leaves {
                node *= 2;
                continue;
            }
            found.extend((self.0[node] <= time).then(|| node - leaves));
            node >>= node.trailing_ones();
            if node == 0 {
                return;
            }
            node += 1;
        }
    }
}
