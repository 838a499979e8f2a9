//! Solves the safety game: in each step the environment picks inputs, and then the component picks outputs.
//!
//! An input is legal if the assumptions are met whatever the outputs are. Each round adds the states from which a legal
//! input leaves only outputs that break a guarantee or lead to a state of the round before.

use fusee_diagrams::Bdd;

use crate::arena::Arena;
use crate::space::Group;
use crate::stop::{Attempt, Stop};

/// With registers, the question whether the assumptions can be kept is given up after this many rounds.
const MOST_ROUNDS_FOR_ASSUMPTIONS: usize = 200;

pub enum Play {
    Won,
    Lost(Defeat),
    /// Not lost within the rounds that were allowed.
    Open,
}

/// How the environment wins against some guarantees.
pub struct Defeat {
    pub guarantees: Vec<usize>,
    /// The steps that meet them all.
    pub safe: Bdd,
    /// The last is the first in which the initial state is lost.
    pub rounds: Vec<Round>,
}

pub struct Round {
    /// The steps into the states that were lost before this round.
    pub doomed: Bdd,
    /// The states and inputs with which the environment wins.
    pub attacks: Bdd,
}

impl Arena<'_> {
    pub fn play(&mut self, guarantees: &[usize], most_rounds: usize) -> Attempt<Play> {
        let mut safe = self.ordered.clone();
        for clause in guarantees {
            safe = self.space.kernel.and(&safe, &self.guarantees[clause].is_met)?;
        }
        // A defeat counts only if it holds although a division by zero is taken as the environment's fault,
        let excused = self.space.kernel.and(&self.assumed, &self.defined)?;
        let play = self.solve(guarantees, &excused, safe.clone(), most_rounds)?;
        if self.defined.is_true() || !matches!(play, Play::Won) {
            return Ok(play);
        }
        // and a win only if it holds although that is taken as the component's.
        let safe = self.space.kernel.and(&safe, &self.defined)?;
        match self.solve(guarantees, &self.assumed.clone(), safe, most_rounds)? {
            Play::Lost(_) => Err(Stop::Undecided("the verdict may depend on what a division by zero gives".into())),
            play => Ok(play),
        }
    }

    fn solve(&mut self, guarantees: &[usize], assumed: &Bdd, safe: Bdd, most_rounds: usize) -> Attempt<Play> {
        let (legal, start) = (self.space.for_all(&self.outputs, assumed)?, self.start());
        let (mut lost, mut rounds) = (Bdd::FALSE, Vec::new());
        loop {
            let round = self.round(&legal, &safe, &lost)?;
            let openings = self.space.fixed(&round.attacks, &start)?;
            let attacks = round.attacks.clone();
            rounds.push(round);
            if !self.space.is_empty(&openings)? {
                return Ok(Play::Lost(Defeat { guarantees: guarantees.to_vec(), safe, rounds }));
            }
            if rounds.len() >= most_rounds {
                return Ok(Play::Open);
            }
            if !self.extend(&mut lost, &attacks)? {
                return Ok(Play::Won);
            }
        }
    }

    fn round(&mut self, legal: &Bdd, safe: &Bdd, lost: &Bdd) -> Attempt<Round> {
        let doomed = self.steps_into(lost)?;
        let answered = self.space.exists(&self.outputs, safe, &!&doomed)?;
        Ok(Round { doomed, attacks: self.space.kernel.and(legal, &!&answered)? })
    }

    /// Makes the states of the attacks the lost ones, and tells whether any is new.
    fn extend(&mut self, lost: &mut Bdd, attacks: &Bdd) -> Attempt<bool> {
        let new = self.space.kernel.and(attacks, &!&*lost)?;
        if self.space.is_empty(&new)? {
            return Ok(false);
        }
        let states = self.space.exists(&self.inputs, attacks, &Bdd::TRUE)?;
        *lost = self.space.tidied(&states)?;
        Ok(true)
    }

    /// Plays for all sets of guarantees at once, and gives the values of the selectors with which the game is lost.
    /// There must be no division by zero.
    pub fn lost_selections(&mut self) -> Attempt<Bdd> {
        let (legal, mut safe, mut lost) =
            (self.space.for_all(&self.outputs, &self.assumed)?, self.ordered.clone(), Bdd::FALSE);
        for guarantee in self.guarantees.values() {
            let is_selected = self.space.kernel.variable(guarantee.selector);
            let is_kept = self.space.kernel.or(&!&is_selected, &guarantee.is_met)?;
            safe = self.space.kernel.and(&safe, &is_kept)?;
        }
        loop {
            let Round { attacks, .. } = self.round(&legal, &safe, &lost)?;
            if !self.extend(&mut lost, &attacks)? {
                return self.space.fixed(&lost, &self.start());
            }
        }
    }

    /// Whether the outputs of a step can decide if the assumptions are met in it.
    pub fn assumes_outputs(&mut self) -> bool {
        let Group { bits, symbols, .. } = &self.outputs;
        self.space.kernel.support(&self.assumed).iter().any(|variable| match self.space.bound_of(*variable) {
            Some(bound) => bound.form.symbols().iter().any(|symbol| symbols.contains(symbol)),
            None => bits.contains(variable),
        })
    }

    /// Whether the environment can meet the assumptions for ever, whatever the component does.
    pub fn can_keep_assumptions(&mut self) -> Attempt<bool> {
        let mut alive = Bdd::TRUE;
        for _ in 0..if self.has_registers() { MOST_ROUNDS_FOR_ASSUMPTIONS } else { usize::MAX } {
            let lasting = self.steps_into(&alive)?;
            let kept = self.space.kernel.and(&self.assumed, &lasting)?;
            let moves = self.space.for_all(&self.outputs, &kept)?;
            let movable = self.space.exists(&self.inputs, &moves, &Bdd::TRUE)?;
            if !self.space.contains(&movable, &self.start()) {
                return Ok(false);
            }
            let stuck = self.space.kernel.and(&alive, &!&movable)?;
            if self.space.is_empty(&stuck)? {
                return Ok(true);
            }
            alive = self.space.tidied(&movable)?;
        }
        Err(Stop::Undecided("the search did not settle".into()))
    }
}
