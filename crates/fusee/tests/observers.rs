//! An observer sees every transition that is taken, and why each other one is not.

use std::collections::{BTreeSet, HashSet};

use fusee_core::{Bundle, Cancel, Diagnostics, Limits, Scheduler, Sources};
use fusee_program::Cells;
use fusee_timed::{Move, Transition};
use fusee_zones::{Discard, Observer, Options, observe};

#[derive(Default)]
struct Log {
    states: HashSet<Vec<i32>>,
    taken: BTreeSet<usize>,
    discarded: HashSet<(usize, Discard)>,
}

impl Observer for Log {
    fn reads(&self) -> Cells {
        std::iter::once(0..i32::MAX).collect()
    }

    fn state(&mut self, cells: &[i32]) {
        self.states.insert(cells.to_vec());
    }

    fn taken(&mut self, transition: &Transition) {
        self.taken.insert(transition.moves[0].edge);
    }

    fn discarded(&mut self, moves: &[Move], why: Discard) {
        self.discarded.insert((moves[0].edge, why));
    }

    fn restart(&mut self) {
        *self = Self::default();
    }
}

#[test]
fn each_edge_is_taken_or_has_a_reason() {
    let model = "
        clock x; int[0,1] n; int limit = 3; chan nobody;
        process P() {
            state a { x <= limit }, b { x <= 1 };
            init a;
            trans a -> a { guard n == 0; assign n = 1; },
                  a -> a { guard n == 2; },
                  a -> a { guard x > 3; },
                  a -> a { sync nobody!; },
                  a -> b { guard x >= 2; },
                  a -> a { guard n == 1; assign n++; };
        }
        system P;";
    let (files, mut diagnostics) = (Bundle::default().with("model.xta", model), Diagnostics::default());
    let model =
        fusee_uppaal::open(&files, &mut Sources::default(), "model.xta".as_ref(), &[], &mut diagnostics).unwrap();
    let (scheduler, mut log) = (Scheduler::new(Limits::default(), Cancel::default(), &|_| {}), Log::default());
    observe(&model.network, &Options::default(), scheduler.start(), &mut log).unwrap();

    use Discard::*;
    assert_eq!(log.states.len(), 2);
    assert_eq!(log.taken, [0].into());
    assert_eq!(
        log.discarded,
        [(0, Guard), (1, Guard), (2, Clocks), (3, NoPartner), (4, Invariant), (5, Guard), (5, Fault)].into()
    );
}
