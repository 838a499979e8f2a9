//! Makes a blocked cube as large as can be.
//!
//! A literal can go if the rest is still blocked. With more effort, the states that stand in the way are blocked first
//! (counterexamples to generalisation, after Hassan, Bradley and Somenzi).

use fusee_circuit::Lit;
use fusee_core::Exhausted;

use super::frames::{Cube, Frames, Lemma};

#[derive(Clone, Copy, Default)]
pub(super) struct Effort {
    /// How many states in the way of dropping one literal may be blocked.
    pub obstacles: usize,
    /// How many cubes may be tried to block one of them, its predecessors included.
    pub cubes: usize,
}

impl Frames<'_> {
    /// Generalises a cube that is blocked in a frame, and adds it to the highest one in which it is, which it gives.
    pub(super) fn learn(&mut self, mut frame: usize, cube: Cube, effort: Effort) -> Result<usize, Exhausted> {
        let mut cube = self.generalise(frame, cube, effort)?;
        while frame < self.top() {
            self.focus(frame + 1, &cube);
            let Some(core) = self.blocks(frame + 1, &cube)? else { break };
            (cube, frame) = (core, frame + 1);
        }
        self.add(frame, cube);
        Ok(frame)
    }

    fn generalise(&mut self, frame: usize, mut cube: Cube, effort: Effort) -> Result<Cube, Exhausted> {
        self.sort(&mut cube);
        // A lemma of the frame before may well hold here too, so its literals are tried last.
        let whole = Lemma::new(cube.clone());
        if let Some(parent) = self.lemmas(frame - 1).iter().find(|lemma| lemma.subsumes(&whole)) {
            cube.sort_by_key(|lit| !parent.cube.contains(lit));
        }
        self.focus(frame, &cube);
        let mut kept = Cube::new();
        while let Some(lit) = cube.pop() {
            match self.shrink(frame, [&kept[..], &cube].concat(), &kept, effort)? {
                Some(smaller) => {
                    [&mut kept, &mut cube].into_iter().for_each(|part| part.retain(|lit| smaller.contains(lit)));
                    self.focus(frame, &smaller);
                }
                None => kept.push(lit),
            }
        }
        self.bump(&kept);
        Ok(kept)
    }

    /// A blocked part of the cube, which is in focus. Gives up on one without all the `kept` literals.
    fn shrink(
        &mut self,
        frame: usize,
        mut cube: Cube,
        kept: &[Lit],
        effort: Effort,
    ) -> Result<Option<Cube>, Exhausted> {
        let mut obstacles = 0;
        while !self.touches_initial(&cube) {
            if effort.obstacles > 0 {
                self.focus(frame, &cube);
            }
            if let Some(core) = self.blocks(frame, &cube)? {
                return Ok(Some(core));
            }
            // The state that was found must go, or else come inside the cube.
            let shared: Cube = cube.iter().copied().filter(|&lit| self.found(frame - 1, lit)).collect();
            if obstacles < effort.obstacles && frame > 1 {
                let (obstacle, _) = self.lift(frame - 1, Some(&cube))?;
                if self.try_blocking(frame - 1, &obstacle, &mut { effort.cubes })? {
                    obstacles += 1;
                    continue;
                }
            }
            if kept.iter().any(|lit| !shared.contains(lit)) {
                break;
            }
            (cube, obstacles) = (shared, 0);
        }
        Ok(None)
    }

    fn try_blocking(&mut self, frame: usize, cube: &[Lit], cubes: &mut usize) -> Result<bool, Exhausted> {
        if frame == 0 || self.touches_initial(cube) {
            return Ok(false);
        }
        *cubes -= 1;
        loop {
            self.focus(frame, cube);
            if let Some(core) = self.blocks(frame, cube)? {
                return self.learn(frame, core, Effort::default()).map(|_| true);
            }
            if *cubes == 0 {
                return Ok(false);
            }
            let (predecessor, _) = self.lift(frame - 1, Some(cube))?;
            if !self.try_blocking(frame - 1, &predecessor, cubes)? {
                return Ok(false);
            }
        }
    }
}
