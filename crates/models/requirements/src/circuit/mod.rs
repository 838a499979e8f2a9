//! Conditions that look only back, as gates and latches. A window of any length mostly takes just a counter.

use foldhash::HashMap;
use fusee_circuit::{Label, Lit, System, words};
use fusee_core::Diagnostic;

use crate::{Comparison, Definitions, Expr, Kind, Sorts, Window};

/// A window that neither starts now nor goes on for ever takes a latch for each step before its start.
pub const LONGEST_DELAY: u64 = 100_000;

/// Gives the boolean variables that have no definition, the comparisons of numbers and the calls their literals.
pub trait Atoms {
    /// It may ask the lowering for conditions in turn, such as that of an `If` in a number.
    fn atom(&mut self, lowering: &mut Lowering, atom: &Expr) -> Result<Lit, Diagnostic>;
}

/// The literal of a condition has its value in the step that leaves a state, so it may read inputs.
pub struct Lowering<'a> {
    pub system: &'a mut System,
    pub definitions: &'a Definitions,
    pub sorts: &'a Sorts,
    /// The variable of the next label.
    labels: u32,
    known: HashMap<Expr, Lit>,
    /// The latches that wait for the value of an expression, since that may read them.
    waiting: Vec<(usize, Expr)>,
    has_begun: Option<Lit>,
}

fn unsupported(what: &str, expr: &Expr) -> Diagnostic {
    Diagnostic { span: expr.span(), ..Diagnostic::error("unsupported", format!("{what} cannot be used here")) }
}

impl<'a> Lowering<'a> {
    pub fn new(system: &'a mut System, definitions: &'a Definitions, sorts: &'a Sorts) -> Self {
        let labels =
            system.latches.iter().map(|latch| latch.label).chain(system.inputs.iter().map(|input| input.label));
        let labels = labels.filter_map(|label| label.variable).max().map_or(0, |last| last + 1);
        Self { system, definitions, sorts, labels, known: HashMap::default(), waiting: Vec::new(), has_begun: None }
    }

    /// For the bits of a new variable.
    pub fn labels(&mut self, width: usize) -> impl Iterator<Item = Label> + use<> {
        let variable = Some(self.labels);
        self.labels += 1;
        (0..width as u32).map(move |bit| Label { variable, bit, rank: None })
    }

    /// The position of the first of some latches that start false, and their literals.
    pub fn register(&mut self, width: usize) -> (usize, Vec<Lit>) {
        (
            self.system.latches.len(),
            self.labels(width).map(|label| self.system.add_latch(Some(false), label).1).collect(),
        )
    }

    /// False at first, and then what the literal was a step ago.
    pub fn delayed(&mut self, lit: Lit) -> Lit {
        let (position, bits) = self.register(1);
        self.system.latches[position].next = lit;
        bits[0]
    }

    pub fn is_first_step(&mut self) -> Lit {
        let has_begun = self.has_begun.unwrap_or_else(|| self.delayed(Lit::TRUE));
        !*self.has_begun.insert(has_begun)
    }

    pub fn lower(&mut self, condition: &Expr, atoms: &mut dyn Atoms) -> Result<Lit, Diagnostic> {
        let lit = self.lit(condition, atoms)?;
        while let Some((position, expr)) = self.waiting.pop() {
            self.system.latches[position].next = self.lit(&expr, atoms)?;
        }
        Ok(lit)
    }

    /// For use within [`Atoms::atom`]. Some latches get their next values only as [`Self::lower`] ends.
    pub fn lit(&mut self, expr: &Expr, atoms: &mut dyn Atoms) -> Result<Lit, Diagnostic> {
        if let Some(&known) = self.known.get(expr) {
            return Ok(known);
        }
        let operands = expr.operands();
        let lit = match expr.kind() {
            Kind::Variable(name) if let Some(definition) = self.definitions.get(name) => self.lit(definition, atoms)?,
            Kind::Compare(_) if !operands.iter().any(|operand| self.sorts.is_boolean(operand)) => {
                atoms.atom(self, expr)?
            }
            Kind::Variable(_) | Kind::Call(_) => atoms.atom(self, expr)?,
            Kind::Previous => self.previous(operands, atoms)?,
            Kind::Next | Kind::Until(_) | Kind::Last | Kind::Predicate(_) => {
                return Err(unsupported("a condition that looks ahead", expr));
            }
            Kind::Since(Window { is_timed: true, .. }) => return Err(unsupported("time stamps", expr)),
            Kind::Since(Window { first: LONGEST_DELAY.., last: Some(_), .. }) => {
                return Err(unsupported(&format!("a delay of {LONGEST_DELAY} steps or more"), expr));
            }
            kind => {
                let lits: Vec<Lit> =
                    operands.iter().map(|operand| self.lit(operand, atoms)).collect::<Result<_, _>>()?;
                let aig = &mut self.system.aig;
                match kind {
                    Kind::Bool(value) => Lit::constant(*value),
                    Kind::Unset => Lit::FALSE,
                    Kind::Not => !lits[0],
                    Kind::And => aig.all(lits),
                    Kind::Or => aig.any(lits),
                    Kind::Implies => aig.implies(lits[0], lits[1]),
                    Kind::Iff | Kind::Compare(Comparison::Equal) => aig.equal(lits[0], lits[1]),
                    Kind::Xor | Kind::Compare(Comparison::Unequal) => aig.xor(lits[0], lits[1]),
                    Kind::If => aig.choose(lits[0], lits[1], lits[2]),
                    Kind::Since(window) => self.since(lits[0], lits[1], *window),
                    _ => return Err(unsupported("a number", expr)),
                }
            }
        };
        self.known.insert(expr.clone(), lit);
        Ok(lit)
    }

    fn previous(&mut self, operands: &[Expr], atoms: &mut dyn Atoms) -> Result<Lit, Diagnostic> {
        let initial = self.lit(&operands[0], atoms)?;
        if operands[1].as_truth() == Some(false) {
            let is_first = self.is_first_step();
            return Ok(self.system.aig.and(is_first, initial));
        }
        if initial == Lit::TRUE {
            return Ok(!self.lit(&(!operands[1].clone()).yesterday(), atoms)?);
        }
        let (position, bits) = self.register(1);
        self.waiting.push((position, operands[1].clone()));
        let is_first = if initial == Lit::FALSE { Lit::FALSE } else { self.is_first_step() };
        Ok(self.system.aig.choose(is_first, initial, bits[0]))
    }

    fn since(&mut self, holds: Lit, starts: Lit, window: Window) -> Lit {
        match (window.first, window.last) {
            (first, None) => self.oldest(holds, starts, first),
            (0, Some(last)) => self.latest(holds, starts, last),
            (first, Some(last)) => {
                let recent = self.latest(holds, starts, last - first);
                (0..first).fold(recent, |recent, _| {
                    let earlier = self.delayed(recent);
                    self.system.aig.and(earlier, holds)
                })
            }
        }
    }

    /// Counts the steps since the oldest start that still holds, up to `first`.
    fn oldest(&mut self, holds: Lit, starts: Lit, first: u64) -> Lit {
        let (position, count) = self.register(words::width_for(first.max(1)));
        let (aig, width) = (&mut self.system.aig, count.len());
        let (is_running, is_old) = (aig.any(count.iter().copied()), !words::at_most(aig, &count, first.max(1) - 1));
        let (goes_on, more) = (aig.and(holds, is_running), words::add(aig, &count, &words::constant(1, width)));
        let (older, fresh) = (words::choose(aig, is_old, &count, &more), words::resized(&[starts], width, false));
        let (next, reaches) = (words::choose(aig, goes_on, &older, &fresh), aig.and(holds, is_old));
        self.system.latches[position..].iter_mut().zip(next).for_each(|(latch, next)| latch.next = next);
        if first == 0 { self.system.aig.or(reaches, starts) } else { reaches }
    }

    /// Counts down the steps that the latest start still reaches.
    fn latest(&mut self, holds: Lit, starts: Lit, last: u64) -> Lit {
        let (position, left) = self.register(words::width_for(last));
        let (aig, width) = (&mut self.system.aig, left.len());
        let is_running = aig.any(left.iter().copied());
        let (goes_on, less) = (aig.and(holds, is_running), words::subtract(aig, &left, &words::constant(1, width)));
        let kept = words::choose(aig, goes_on, &less, &words::constant(0, width));
        let next = words::choose(aig, starts, &words::constant(last as i64, width), &kept);
        self.system.latches[position..].iter_mut().zip(next).for_each(|(latch, next)| latch.next = next);
        self.system.aig.or(starts, goes_on)
    }
}
