//! The fewest and the most steps between two sets of states, as NuSMV's `COMPUTE` counts them.

use fusee_circuit::Lit;
use fusee_logic::Ctl;

use crate::checker::Distance;
use crate::kernel::Direction::{Backward, Forward};
use crate::kernel::{Bdd, Outcome};
use crate::model::Model;
use crate::search::Search;

impl Model<'_> {
    pub fn distance(&mut self, longest: bool, from: &Ctl<Lit>, to: &Ctl<Lit>) -> Outcome<Distance> {
        let (reachable, fair) = (self.reachable()?, self.fair()?);
        let within = self.kernel.and(&reachable, &fair)?;
        let (from, to) = (self.evaluate(from, true)?, self.evaluate(to, true)?);
        let (from, to) = (self.kernel.and(&from, &within)?, self.kernel.and(&to, &within)?);
        if longest {
            return self.most_steps(&from, &to, &within);
        }
        let mut search = Search::new(Forward, &from, &within, 0);
        Ok(if self.advance(&mut search, &to)? { Distance::Steps(search.depth as u64) } else { Distance::Infinite })
    }

    /// A cycle that avoids `to` makes it infinite even if that cycle is not fair.
    fn most_steps(&mut self, from: &Bdd, to: &Bdd, within: &Bdd) -> Outcome<Distance> {
        if from.is_false() || to.is_false() {
            return Ok(Distance::Undefined);
        }
        // The states with a path of this many steps that avoids `to`.
        let (mut avoiding, mut steps) = (self.kernel.and(within, &!to)?, 0);
        while self.kernel.meets(&avoiding, from)? {
            let longer = self.step(Backward, &avoiding, &avoiding)?;
            if longer == avoiding {
                return Ok(Distance::Infinite);
            }
            (avoiding, steps) = (longer, steps + 1);
        }
        Ok(Distance::Steps(steps))
    }
}
