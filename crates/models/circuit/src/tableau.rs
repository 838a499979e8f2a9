//! Adds to a system the latches that watch for a path on which a formula is false.
//!
//! Each subformula gets a literal that can be true only where the subformula holds. What that needs of the future is
//! guessed by an input, and owed by a latch until the next step.

use foldhash::HashMap;
use fusee_logic::{Ltl, Window};

use crate::{Label, Lit, System};

/// Each step of a window takes a latch.
pub const MOST_WINDOW_STEPS: u32 = 100_000;

/// The latches and inputs of the original come first, so a run of the product is one of the original with some extras.
pub struct Tableau {
    /// Its fair paths are the fair paths of the original on which the formula is false.
    pub product: System,
    /// Holds on a step after which the formula is false whatever follows.
    pub refuted: Lit,
    /// Whether every path on which the formula is false has such a step.
    pub is_safety: bool,
}

struct Builder<'a> {
    tableau: Tableau,
    guesses: Vec<Lit>,
    known: HashMap<(&'a Ltl<Lit>, bool), Lit>,
}

impl Tableau {
    /// Gives nothing if a window is too long.
    pub fn new(system: &System, formula: &Ltl<Lit>) -> Option<Self> {
        let tableau = Self { product: system.clone(), refuted: Lit::TRUE, is_safety: true };
        let mut builder = Builder { tableau, guesses: Vec::new(), known: HashMap::default() };
        match invariant_body(formula) {
            // With nothing to guess, the first failure can be seen directly.
            Some((body, truth)) if !looks_ahead(body) => {
                let refuted = builder.lit(body, !truth)?;
                let product = &mut builder.tableau.product;
                let (position, seen) = product.add_latch(Some(false), Label::default());
                product.latches[position].next = product.aig.or(seen, refuted);
                product.justice.push(seen);
                builder.tableau.refuted = refuted;
            }
            _ => {
                let (root, first) = (builder.lit(formula, false)?, builder.before(Lit::FALSE, true));
                builder.require(first, root);
                builder.tableau.refuted = !builder.tableau.product.aig.any(builder.guesses);
            }
        }
        Some(builder.tableau)
    }
}

/// If the formula says that another always has some truth value, those two.
pub fn invariant_body<A: PartialEq>(formula: &Ltl<A>) -> Option<(&Ltl<A>, bool)> {
    let Ltl::Not(operand) = formula else { return None };
    let Ltl::Until(operands, Window::ALL) = &**operand else { return None };
    let body = if let Ltl::Not(body) = &operands[1] { (&**body, true) } else { (&operands[1], false) };
    (operands[0] == Ltl::TRUE).then_some(body)
}

fn looks_ahead(formula: &Ltl<Lit>) -> bool {
    matches!(formula, Ltl::Until(..)) || formula.operands().iter().any(looks_ahead)
}

impl System {
    /// The literal of a formula without temporal operators.
    pub fn condition(&mut self, formula: &Ltl<Lit>) -> Option<Lit> {
        let parts: Vec<Lit> = formula.operands().iter().map(|part| self.condition(part)).collect::<Option<_>>()?;
        match formula {
            Ltl::Atom(lit) => Some(*lit),
            Ltl::Not(_) => Some(!parts[0]),
            Ltl::All(_) => Some(self.aig.all(parts)),
            Ltl::Any(_) => Some(self.aig.any(parts)),
            Ltl::Iff(_) => Some(self.aig.equal(parts[0], parts[1])),
            Ltl::Until(..) | Ltl::Since(..) => None,
        }
    }
}

impl<'a> Builder<'a> {
    /// Can be true only where the formula has this truth value.
    fn lit(&mut self, formula: &'a Ltl<Lit>, truth: bool) -> Option<Lit> {
        if let Some(&known) = self.known.get(&(formula, truth)) {
            return Some(known);
        }
        let lit = match formula {
            Ltl::Atom(lit) => lit.negated_if(!truth),
            Ltl::Not(operand) => self.lit(operand, !truth)?,
            Ltl::All(parts) | Ltl::Any(parts) => {
                let parts: Vec<Lit> = parts.iter().map(|part| self.lit(part, truth)).collect::<Option<_>>()?;
                let aig = &mut self.tableau.product.aig;
                if matches!(formula, Ltl::All(_)) == truth { aig.all(parts) } else { aig.any(parts) }
            }
            Ltl::Iff(sides) => {
                let cases = [
                    self.lit(&sides[0], true)?,
                    self.lit(&sides[1], truth)?,
                    self.lit(&sides[0], false)?,
                    self.lit(&sides[1], !truth)?,
                ];
                let aig = &mut self.tableau.product.aig;
                let cases = [aig.and(cases[0], cases[1]), aig.and(cases[2], cases[3])];
                aig.any(cases)
            }
            Ltl::Until(operands, window) | Ltl::Since(operands, window) => {
                let operands = [self.lit(&operands[0], truth)?, self.lit(&operands[1], truth)?];
                self.temporal(matches!(formula, Ltl::Until(..)), operands, *window, truth)?
            }
        };
        self.known.insert((formula, truth), lit);
        Some(lit)
    }

    /// Unfolds `goal or (kept and the same one step on)`. For the negation, `and` and `or` change places.
    fn temporal(&mut self, is_future: bool, [kept, goal]: [Lit; 2], window: Window, truth: bool) -> Option<Lit> {
        (window.last.unwrap_or(window.first) <= MOST_WINDOW_STEPS).then_some(())?;
        let never = Lit::constant(!truth);
        let unfold = |this: &mut Self, goal: Lit, further: Lit| {
            let aig = &mut this.tableau.product.aig;
            let going_on = aig.and(kept.negated_if(!truth), further.negated_if(!truth));
            aig.or(goal.negated_if(!truth), going_on).negated_if(!truth)
        };
        let shift = |this: &mut Self, lit: Lit| if is_future { this.after(lit) } else { this.before(lit, !truth) };
        let mut lit = match window.last {
            Some(last) if last < window.first => return Some(never),
            Some(last) => (window.first..last).fold(goal, |rest, _| {
                let further = shift(self, rest);
                unfold(self, goal, further)
            }),
            None if is_future => {
                let (guess, owed) = self.guess();
                let lit = unfold(self, goal, guess);
                self.require(owed, lit);
                let product = &mut self.tableau.product;
                product.justice.extend(truth.then(|| product.aig.implies(owed, goal)));
                self.tableau.is_safety &= truth;
                lit
            }
            None => {
                let (position, earlier) = self.tableau.product.add_latch(Some(!truth), Label::default());
                self.tableau.product.latches[position].next = unfold(self, goal, earlier);
                self.tableau.product.latches[position].next
            }
        };
        for _ in 0..window.first {
            let further = shift(self, lit);
            lit = unfold(self, never, further);
        }
        Some(lit)
    }

    fn before(&mut self, lit: Lit, at_first: bool) -> Lit {
        let (position, latch) = self.tableau.product.add_latch(Some(at_first), Label::default());
        self.tableau.product.latches[position].next = lit;
        latch
    }

    fn after(&mut self, lit: Lit) -> Lit {
        let (guess, owed) = self.guess();
        self.require(owed, lit);
        guess
    }

    fn guess(&mut self) -> (Lit, Lit) {
        let guess = self.tableau.product.add_input(Label::default());
        self.guesses.push(guess);
        (guess, self.before(guess, false))
    }

    fn require(&mut self, owed: Lit, lit: Lit) {
        let product = &mut self.tableau.product;
        product.step_constraints.push(product.aig.implies(owed, lit));
    }
}
