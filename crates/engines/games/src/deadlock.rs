//! Plays a defeat out. The environment wins as soon as it can, and the component holds out for as long as it can.

use fusee_core::Rational;
use fusee_diagrams::Bdd;
use fusee_requirements::reference::Run;

use crate::Contract;
use crate::arena::Arena;
use crate::game::Defeat;
use crate::space::Point;
use crate::stop::Attempt;

impl Arena<'_> {
    /// It has all inputs and outputs of the contract. Those that play no part are false, or 0.
    pub fn deadlock(&mut self, contract: &Contract, defeat: &Defeat) -> Attempt<Run> {
        let names = contract.inputs.iter().chain(&contract.outputs);
        let values = names.map(|name| (name.clone(), Vec::new())).collect();
        let (mut run, mut step) = (Run { length: defeat.rounds.len(), values, ..Run::default() }, self.start());
        for (left, round) in defeat.rounds.iter().enumerate().rev() {
            self.space.choose(&self.inputs, &round.attacks, &mut step)?;
            let answers = match left.checked_sub(1) {
                Some(sooner) => {
                    let safe = self.space.fixed(&defeat.safe, &step)?;
                    let hasty = self.space.fixed(&defeat.rounds[sooner].doomed, &step)?;
                    self.space.kernel.and(&safe, &!&hasty)?
                }
                None => self.best_attempts(&defeat.guarantees, &step)?,
            };
            self.space.choose(&self.outputs, &answers, &mut step)?;
            run.values.iter_mut().for_each(|(name, values)| values.push(self.value(name, &step)));
            step = self.successor(&step);
        }
        Ok(run)
    }

    /// The outputs that meet each guarantee that can be met together with those before it.
    fn best_attempts(&mut self, guarantees: &[usize], step: &Point) -> Attempt<Bdd> {
        let mut attempts = Bdd::TRUE;
        for clause in guarantees {
            let is_met = self.space.fixed(&self.guarantees[clause].is_met, step)?;
            let better = self.space.kernel.and(&attempts, &is_met)?;
            if !self.space.is_empty(&better)? {
                attempts = better;
            }
        }
        Ok(attempts)
    }

    fn value(&self, name: &str, step: &Point) -> Rational {
        let bit = self.booleans.get(name).and_then(|bit| step.bits.get(bit)).map(|&value| u8::from(value).into());
        bit.or_else(|| step.numbers.get(self.numbers.get(name)?).cloned()).unwrap_or_default()
    }
}
