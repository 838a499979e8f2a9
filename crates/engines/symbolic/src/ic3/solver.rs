//! A SAT solver for very many small queries about one circuit.
//!
//! A query names the gates that it is about. Only those and what they depend on are given values, since the other
//! gates can always follow from their operands. This is the idea of GipSAT (Su, Yang and Ci, 2025).

use fusee_circuit::Lit;
use fusee_core::{Exhausted, Pacer};

use super::clauses::{BINARY, ClauseId, Clauses, Watch};
use super::order::Order;
use crate::netlist::{Gate, Netlist};

const NO_REASON: ClauseId = ClauseId::MAX;
/// The round of a variable that takes part in every query.
const EVERY_ROUND: u32 = u32::MAX;
const FIRST_RESTART: usize = 100;
const FIRST_FORGETTING: usize = 400;

/// What a literal is. Its negation has the opposite sign.
type Value = i8;
const TRUE: Value = 1;
const FALSE: Value = -1;
const OPEN: Value = 0;

pub(super) struct Solver<'a> {
    netlist: &'a Netlist,
    clauses: Clauses,
    order: Order,
    /// For each literal.
    values: Vec<Value>,
    /// For each variable: its level and reason, its last value, and the last round in which it took part.
    causes: Vec<(u32, ClauseId)>,
    phases: Vec<bool>,
    rounds: Vec<u32>,
    seen: Vec<bool>,
    round: u32,
    /// The variables of every query, and those of this round alone.
    permanent: Vec<u32>,
    domain: Vec<u32>,
    trail: Vec<Lit>,
    /// Where each level starts on the trail.
    levels: Vec<usize>,
    propagated: usize,
    is_ordered: bool,
    is_unsatisfiable: bool,
    conflicts: usize,
    most_learned: usize,
    /// The variables that are marked as seen. After a query that is unsatisfiable, its core.
    marked: Vec<Lit>,
    learned: Vec<Lit>,
}

impl<'a> Solver<'a> {
    pub fn new(netlist: &'a Netlist) -> Self {
        let count = netlist.gates.len();
        let mut solver = Self {
            netlist,
            clauses: Clauses::new(count),
            order: Order::new(count),
            values: vec![OPEN; 2 * count],
            causes: vec![(0, NO_REASON); count],
            phases: vec![false; count],
            rounds: vec![0; count],
            seen: vec![false; count],
            round: 1,
            permanent: Vec::new(),
            domain: Vec::new(),
            trail: Vec::new(),
            levels: Vec::new(),
            propagated: 0,
            is_ordered: false,
            is_unsatisfiable: false,
            conflicts: 1,
            most_learned: FIRST_FORGETTING,
            marked: Vec::new(),
            learned: Vec::new(),
        };
        solver.assign(Lit::TRUE, NO_REASON);
        solver
    }

    pub fn bytes(&self) -> usize {
        self.clauses.bytes() + 24 * self.rounds.len()
    }

    /// After a satisfiable query. Nothing if it does not matter.
    #[inline(always)]
    pub fn value(&self, lit: Lit) -> Option<bool> {
        Some(self.values[lit.index()]).filter(|&value| value != OPEN).map(|value| value == TRUE)
    }

    /// After an unsatisfiable query, whether this assumption was needed.
    #[inline(always)]
    pub fn needed(&self, assumption: Lit) -> bool {
        self.seen[assumption.node()]
    }

    /// The variables in focus.
    pub fn variables(&self) -> impl Iterator<Item = usize> {
        self.domain.iter().chain(&self.permanent).map(|&variable| variable as usize)
    }

    /// Says what the next queries are about.
    pub fn focus(&mut self, roots: impl IntoIterator<Item = Lit>) {
        self.reset();
        self.round += 1;
        self.domain.clear();
        self.include(roots, self.round);
    }

    /// Adds a clause for good. Its variables take part in every query from now on.
    pub fn add(&mut self, clause: &[Lit]) {
        self.reset();
        let old = self.domain.len();
        self.include(clause.iter().copied(), EVERY_ROUND);
        self.permanent.extend(self.domain.drain(old..));
        self.attach(clause.iter().copied());
    }

    fn include(&mut self, roots: impl IntoIterator<Item = Lit>, round: u32) {
        let mut next = self.domain.len();
        roots.into_iter().for_each(|root| self.visit(root.node(), round));
        while let Some(&variable) = self.domain.get(next) {
            self.netlist.operands(variable as usize).iter().for_each(|operand| self.visit(operand.node(), round));
            next += 1;
        }
    }

    #[inline(always)]
    fn visit(&mut self, variable: usize, round: u32) {
        if self.rounds[variable] < round {
            if std::mem::replace(&mut self.rounds[variable], round) == 0 {
                self.define(variable);
            }
            self.domain.push(variable as u32);
        }
    }

    /// A gate gets its clauses when it is first needed.
    #[cold]
    fn define(&mut self, variable: usize) {
        let (output, operands) = (Lit::new(variable, false), self.netlist.operands(variable));
        match self.netlist.gates[variable] {
            Gate::Leaf => {}
            Gate::All => {
                operands.iter().for_each(|&operand| self.attach([!output, operand]));
                self.attach(operands.iter().map(|&operand| !operand).chain([output]));
            }
            Gate::NegatedChoice => {
                for (taken, branch) in [(operands[0], operands[1]), (!operands[0], operands[2])] {
                    self.attach([!taken, !branch, !output]);
                    self.attach([!taken, branch, output]);
                }
            }
        }
    }

    fn attach(&mut self, clause: impl IntoIterator<Item = Lit>) {
        self.learned.clear();
        self.learned.extend(clause.into_iter().filter(|lit| self.values[lit.index()] != FALSE));
        self.learned.sort_unstable();
        self.learned.dedup();
        if self.learned.iter().any(|lit| self.values[lit.index()] == TRUE)
            || self.learned.windows(2).any(|pair| pair[0] == !pair[1])
        {
            return;
        }
        match self.learned[..] {
            [] => self.is_unsatisfiable = true,
            [unit] => self.assign(unit, NO_REASON),
            _ => _ = self.clauses.add(&self.learned, None),
        }
    }

    fn reset(&mut self) {
        if std::mem::take(&mut self.is_ordered) {
            self.order.clear();
        }
        self.backtrack(0);
        self.unmark();
    }

    fn unmark(&mut self) {
        self.marked.drain(..).for_each(|lit| self.seen[lit.node()] = false);
    }

    #[inline(always)]
    fn assign(&mut self, lit: Lit, reason: ClauseId) {
        (self.values[lit.index()], self.values[(!lit).index()]) = (TRUE, FALSE);
        self.causes[lit.node()] = (self.levels.len() as u32, reason);
        self.trail.push(lit);
    }

    fn backtrack(&mut self, level: usize) {
        let Some(&start) = self.levels.get(level) else { return };
        for lit in self.trail.drain(start..) {
            (self.values[lit.index()], self.values[(!lit).index()]) = (OPEN, OPEN);
            self.phases[lit.node()] = !lit.is_negated();
            if self.is_ordered {
                self.order.push(lit.node());
            }
        }
        self.levels.truncate(level);
        self.propagated = start;
    }

    /// Gives a clause that has become false, if one has.
    fn propagate(&mut self) -> Option<ClauseId> {
        // What follows without a decision holds for later queries too.
        let round = if self.levels.is_empty() { 0 } else { self.round };
        while let Some(&lit) = self.trail.get(self.propagated) {
            self.propagated += 1;
            let mut watches = std::mem::take(&mut self.clauses.watches[(!lit).index()]);
            let conflict = self.visit_watches(!lit, &mut watches, round);
            self.clauses.watches[(!lit).index()] = watches;
            if conflict.is_some() {
                return conflict;
            }
        }
        None
    }

    #[inline(always)]
    fn visit_watches(&mut self, falsified: Lit, watches: &mut Vec<Watch>, round: u32) -> Option<ClauseId> {
        let mut at = 0;
        'watches: while let Some(&Watch { blocker, clause }) = watches.get(at) {
            at += 1;
            if (self.values[blocker.index()] == TRUE) | (self.rounds[blocker.node()] < round) {
                continue;
            }
            let mut other = blocker;
            if clause & BINARY == 0 {
                let (lits, all_watches) = self.clauses.lits_mut(clause);
                other = if lits[0] == falsified { lits[1] } else { lits[0] };
                if (self.values[other.index()] == TRUE) | (self.rounds[other.node()] < round) {
                    watches[at - 1].blocker = other;
                    continue;
                }
                for position in 2..lits.len() {
                    let candidate = lits[position];
                    if self.values[candidate.index()] != FALSE {
                        (lits[0], lits[1], lits[position]) = (other, candidate, falsified);
                        all_watches[candidate.index()].push(Watch { blocker: other, clause });
                        at -= 1;
                        watches.swap_remove(at);
                        continue 'watches;
                    }
                }
            }
            if self.values[other.index()] == FALSE {
                return Some(clause & !BINARY);
            }
            self.assign(other, clause & !BINARY);
        }
        None
    }

    /// Learns the clause of the first unique implication point, and goes back to where it implies something.
    fn learn(&mut self, mut clause: ClauseId) {
        let (level, mut position, mut open) = (self.levels.len() as u32, self.trail.len(), 0);
        self.learned.clear();
        self.learned.push(Lit::FALSE);
        loop {
            self.clauses.touch(clause, self.conflicts);
            for &lit in self.clauses.lits(clause) {
                if self.causes[lit.node()].0 > 0 && !std::mem::replace(&mut self.seen[lit.node()], true) {
                    self.marked.push(lit);
                    self.order.bump(lit.node());
                    if self.causes[lit.node()].0 == level { open += 1 } else { self.learned.push(lit) }
                }
            }
            position =
                self.trail[..position].iter().rposition(|lit| self.seen[lit.node()]).expect("a conflict has a cause");
            open -= 1;
            if open == 0 {
                break;
            }
            clause = self.causes[self.trail[position].node()].1;
        }
        let (seen, causes, clauses) = (&self.seen, &self.causes, &self.clauses);
        let is_implied = |lit: &Lit| {
            let reason = causes[lit.node()].1;
            reason != NO_REASON
                && clauses.lits(reason).iter().all(|other| seen[other.node()] || causes[other.node()].0 == 0)
        };
        self.learned.retain(|lit| *lit == Lit::FALSE || !is_implied(lit));
        self.learned[0] = !self.trail[position];
        self.unmark();
        self.order.decay();
        let Some(latest) = (1..self.learned.len()).max_by_key(|&at| self.causes[self.learned[at].node()].0) else {
            self.backtrack(0);
            return self.assign(self.learned[0], NO_REASON);
        };
        self.learned.swap(1, latest);
        self.backtrack(self.causes[self.learned[1].node()].0 as usize);
        let reason = self.clauses.add(&self.learned, Some(self.conflicts));
        self.assign(self.learned[0], reason);
    }

    /// Marks the assumptions that make these literals false.
    fn find_core(&mut self, lits: &[Lit]) {
        let mut pending = std::mem::take(&mut self.learned);
        pending.clear();
        pending.extend(lits);
        let mut decisions = 0;
        while let Some(lit) = pending.pop() {
            let (level, reason) = self.causes[lit.node()];
            if level > 0 && !std::mem::replace(&mut self.seen[lit.node()], true) {
                self.marked.push(lit);
                if reason == NO_REASON {
                    let last = self.marked.len() - 1;
                    self.marked.swap(decisions, last);
                    decisions += 1;
                } else {
                    pending.extend(self.clauses.lits(reason));
                }
            }
        }
        self.marked.drain(decisions..).for_each(|lit| self.seen[lit.node()] = false);
        self.learned = pending;
    }

    /// Whether the assumptions and, unless it is empty, the clause can all hold. They must be in focus.
    pub fn solve(&mut self, assumptions: &[Lit], clause: &[Lit], pacer: &Pacer) -> Result<bool, Exhausted> {
        self.reset();
        let (mut interval, mut restart) = (FIRST_RESTART, self.conflicts + FIRST_RESTART);
        while !self.is_unsatisfiable {
            if let Some(conflict) = self.propagate() {
                self.is_unsatisfiable = self.levels.is_empty();
                if !self.is_unsatisfiable {
                    self.conflicts += 1;
                    self.learn(conflict);
                }
                continue;
            }
            if self.conflicts >= restart {
                pacer.proceed()?;
                interval += interval / 16;
                restart = self.conflicts + interval;
                self.backtrack(0);
            }
            if self.levels.is_empty() && self.clauses.learned > self.most_learned {
                self.clauses.forget(|lit| {
                    Some(self.values[lit.index()]).filter(|&value| value != OPEN).map(|value| value == TRUE)
                });
                self.most_learned += if interval > FIRST_RESTART { self.most_learned / 8 } else { 8 };
            }
            let wanted = match assumptions.get(self.levels.len()) {
                Some(assumption) => std::slice::from_ref(assumption),
                None if self.levels.len() == assumptions.len() => clause,
                None => &[],
            };
            let decision = match self.best_of(wanted) {
                _ if wanted.is_empty() => match self.pick() {
                    Some(decision) => decision,
                    None => return Ok(true),
                },
                Some(decision) => decision,
                None => {
                    self.find_core(wanted);
                    if let Some(&assumption) = assumptions.get(self.levels.len()) {
                        self.seen[assumption.node()] = true;
                        self.marked.push(assumption);
                    }
                    break;
                }
            };
            self.levels.push(self.trail.len());
            if self.values[decision.index()] == OPEN {
                self.assign(decision, NO_REASON);
            }
        }
        Ok(false)
    }

    /// One that is true, or else the most active that is open.
    #[inline(always)]
    fn best_of(&self, lits: &[Lit]) -> Option<Lit> {
        let possible = lits.iter().copied().filter(|lit| self.values[lit.index()] != FALSE);
        possible.max_by_key(|lit| (self.values[lit.index()], self.order.activity(lit.node()).to_bits()))
    }

    fn pick(&mut self) -> Option<Lit> {
        if !std::mem::replace(&mut self.is_ordered, true) {
            let open = self
                .permanent
                .iter()
                .chain(&self.domain)
                .map(|&variable| variable as usize)
                .filter(|variable| self.values[2 * variable] == OPEN);
            open.for_each(|variable| self.order.push(variable));
        }
        let variable = std::iter::from_fn(|| self.order.pop()).find(|variable| self.values[2 * variable] == OPEN)?;
        Some(Lit::new(variable, !self.phases[variable]))
    }
}
