//! The clauses of a solver, and who watches them.

use fusee_circuit::Lit;

/// Where a clause starts.
pub(super) type ClauseId = u32;

#[derive(Clone, Copy)]
pub(super) struct Watch {
    /// If this is true, the clause need not be looked at. In a clause of two, it is the other literal.
    pub blocker: Lit,
    /// With [`BINARY`] for a clause of two.
    pub clause: ClauseId,
}

pub(super) const BINARY: ClauseId = 1 << 31;
const HEADER: usize = 2;
/// The use of a clause that may not be forgotten.
const FOR_EVER: usize = 0;

/// A clause is its length, the time of its last use, and its literals. The first two of those are watched.
pub(super) struct Clauses {
    words: Vec<Lit>,
    /// For each literal, the clauses to look at when it becomes false.
    pub watches: Vec<Vec<Watch>>,
    pub learned: usize,
}

fn word(number: usize) -> Lit {
    Lit::new(number, false)
}

impl Clauses {
    pub fn new(variables: usize) -> Self {
        Self { words: Vec::new(), watches: vec![Vec::new(); 2 * variables], learned: 0 }
    }

    pub fn bytes(&self) -> usize {
        3 * size_of_val(&self.words[..]) + size_of_val(&self.watches[..])
    }

    /// A learned clause comes with the time.
    pub fn add(&mut self, lits: &[Lit], learned_at: Option<usize>) -> ClauseId {
        let (id, is_binary) = (self.words.len() as ClauseId, lits.len() == 2);
        let used = learned_at.filter(|_| !is_binary).unwrap_or(FOR_EVER);
        self.learned += usize::from(used != FOR_EVER);
        self.words.extend([word(lits.len()), word(used)]);
        self.words.extend(lits);
        let clause = if is_binary { id | BINARY } else { id };
        self.watches[lits[0].index()].push(Watch { blocker: lits[1], clause });
        self.watches[lits[1].index()].push(Watch { blocker: lits[0], clause });
        id
    }

    #[inline(always)]
    pub fn lits(&self, id: ClauseId) -> &[Lit] {
        &self.words[id as usize + HEADER..][..self.words[id as usize].node()]
    }

    /// With the watches, to be changed at the same time.
    #[inline(always)]
    pub fn lits_mut(&mut self, id: ClauseId) -> (&mut [Lit], &mut [Vec<Watch>]) {
        let length = self.words[id as usize].node();
        (&mut self.words[id as usize + HEADER..][..length], &mut self.watches)
    }

    #[inline(always)]
    pub fn touch(&mut self, id: ClauseId, time: usize) {
        let used = &mut self.words[id as usize + 1];
        if used.node() != FOR_EVER {
            *used = word(time);
        }
    }

    /// Forgets the half of the learned clauses that has not been used for longest, and all that are satisfied.
    /// `value` gives what holds without any decision, after propagation.
    pub fn forget(&mut self, value: impl Fn(Lit) -> Option<bool>) {
        let words = std::mem::take(&mut self.words);
        let starts = std::iter::successors(Some(0), |&at| Some(at + HEADER + words.get(at)?.node()))
            .take_while(|&at| at < words.len());
        let mut uses: Vec<usize> =
            starts.clone().map(|at| words[at + 1].node()).filter(|&used| used != FOR_EVER).collect();
        let (middle, mut open) = (uses.len() / 2, Vec::new());
        let oldest = if uses.is_empty() { 0 } else { *uses.select_nth_unstable(middle).1 };
        self.watches.iter_mut().for_each(Vec::clear);
        self.learned = 0;
        for at in starts {
            let (used, lits) = (words[at + 1].node(), &words[at + HEADER..][..words[at].node()]);
            if (used == FOR_EVER || used > oldest) && lits.iter().all(|&lit| value(lit) != Some(true)) {
                open.clear();
                open.extend(lits.iter().filter(|&&lit| value(lit).is_none()));
                self.add(&open, Some(used));
            }
        }
    }
}
