//! Chooses the first order of the variables.
//!
//! Bits form words, and words that pass data bit by bit form a bundle, whose bits are interleaved. The bundles start in
//! the order of declaration, and move if that brings those that depend on each other much closer together.
//! Words that control much of the system come first.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use fusee_circuit::{Label, Lit, Node, System};
use fusee_core::Turn;

use crate::compile::conjuncts;
use crate::kernel::Outcome;
use crate::placement::{Net, place};

/// Narrower words are more likely control than data.
const NARROWEST_DATA: u32 = 4;
/// A narrow word goes to the top if it is read by this share of all functions and constraints, and by this many.
const CONTROLLED_SHARE: f64 = 0.3;
const FEWEST_CONTROLLED: usize = 8;
const WIDEST_CONTROL: u32 = 8;
/// The bits of a word up to this width are sifted together.
const WIDEST_FAMILY: u32 = 4;

/// A latch, or an input that is not simply the next value of one.
pub struct Bit {
    pub leaf: Lit,
    pub is_latch: bool,
    /// The input that is its next value.
    pub picker: Option<Lit>,
    /// Its next value otherwise.
    pub function: Option<Lit>,
    pub label: Label,
}

/// What a next-state function or a constraint reads.
struct Reading {
    writer: Option<usize>,
    words: Vec<usize>,
}

struct Structure<'a> {
    system: &'a System,
    bits: &'a [Bit],
    /// The bits of each word, the least significant first.
    words: Vec<Vec<usize>>,
    word_of: Vec<usize>,
    /// For the node of each leaf.
    bit_of: Vec<usize>,
    /// For each node, the last reading that met it.
    met: Vec<usize>,
    readings: Vec<Reading>,
    /// For each word.
    is_control: Vec<bool>,
    /// For two words, the positions at which a bit of one goes straight to that of the other.
    links: BTreeMap<[usize; 2], HashSet<u32>>,
}

impl<'a> Structure<'a> {
    fn new(system: &'a System, bits: &'a [Bit]) -> Self {
        let mut declared: Vec<usize> = (0..bits.len()).collect();
        // An input without a variable usually picks a process, and a latch without one watches the rest.
        let key = |bit: &Bit| (bit.label.variable.is_none() && bit.is_latch, bit.label.variable, bit.label.bit);
        declared.sort_by_key(|&bit| key(&bits[bit]));
        let variable = |bit: usize| bits[bit].label.variable;
        let words = declared.chunk_by(|&one, &other| variable(one).is_some() && variable(one) == variable(other));
        let words: Vec<Vec<usize>> = words.map(<[usize]>::to_vec).collect();
        let (mut word_of, mut bit_of) = (vec![0; bits.len()], vec![0; system.aig.nodes().len()]);
        for (word, members) in words.iter().enumerate() {
            for &bit in members {
                word_of[bit] = word;
                bits[bit].picker.iter().chain([&bits[bit].leaf]).for_each(|leaf| bit_of[leaf.node()] = bit);
            }
        }
        let met = vec![usize::MAX; bit_of.len()];
        Self {
            system,
            bits,
            words,
            word_of,
            bit_of,
            met,
            readings: Vec::new(),
            is_control: Vec::new(),
            links: BTreeMap::new(),
        }
    }

    fn read_all(&mut self, turn: &Turn) -> Outcome<()> {
        for word in 0..self.words.len() {
            turn.proceed()?;
            let roots = self.words[word].iter().filter_map(|&bit| Some((self.bits[bit].function?, Some(bit))));
            self.read(Some(word), roots.collect());
        }
        let system = self.system;
        self.read_constraints(&[&system.invariants[..], &system.step_constraints].concat(), turn)?;
        self.is_control = self.control_words();
        self.read_constraints(&system.initial, turn)
    }

    fn read_constraints(&mut self, constraints: &[Lit], turn: &Turn) -> Outcome<()> {
        for constraint in conjuncts(&self.system.aig, constraints) {
            turn.proceed()?;
            self.read(None, vec![(constraint, None)]);
        }
        Ok(())
    }

    fn control_words(&self) -> Vec<bool> {
        let mut readers = vec![0; self.words.len()];
        self.readings.iter().flat_map(|reading| &reading.words).for_each(|&word| readers[word] += 1);
        let readings = self.readings.iter().filter(|reading| !reading.words.is_empty()).count();
        let least = FEWEST_CONTROLLED.max((CONTROLLED_SHARE * readings as f64) as usize);
        (0..readers.len()).map(|word| readers[word] >= least && self.width(word) <= WIDEST_CONTROL).collect()
    }

    /// Each root comes with the bit that it decides. It is linked only to leaves that no earlier root led to this way.
    fn read(&mut self, writer: Option<usize>, roots: Vec<(Lit, Option<usize>)>) {
        let (nodes, mut words) = (self.system.aig.nodes(), Vec::new());
        for (root, decided) in roots {
            let mut pending = vec![root.node()];
            while let Some(node) = pending.pop() {
                let is_new = std::mem::replace(&mut self.met[node], self.readings.len()) != self.readings.len();
                match nodes[node] {
                    Node::Leaf => {
                        words.extend(is_new.then(|| self.word_of[self.bit_of[node]]));
                        decided.into_iter().for_each(|decided| self.link(decided, self.bit_of[node]));
                    }
                    Node::And(left, right) if is_new => {
                        if [left, right].iter().all(|operand| nodes[operand.node()] == Node::Leaf) {
                            self.link(self.bit_of[left.node()], self.bit_of[right.node()]);
                        }
                        pending.extend([left.node(), right.node()]);
                    }
                    _ => {}
                }
            }
        }
        words.sort_unstable();
        words.dedup();
        self.readings.push(Reading { writer, words });
    }

    fn link(&mut self, one: usize, other: usize) {
        let (position, words) = (self.bits[one].label.bit, [self.word_of[one], self.word_of[other]]);
        if position == self.bits[other].label.bit
            && words[0] != words[1]
            && words.iter().all(|&word| self.is_data(word))
        {
            self.links.entry([words[0].min(words[1]), words[0].max(words[1])]).or_default().insert(position);
        }
    }

    fn width(&self, word: usize) -> u32 {
        self.words[word].last().map_or(0, |&bit| self.bits[bit].label.bit + 1)
    }

    fn is_data(&self, word: usize) -> bool {
        self.width(word) >= NARROWEST_DATA
    }

    /// For each word its bundle, counted in the order of their first words.
    fn bundles(&self) -> Vec<usize> {
        let mut leaders: Vec<usize> = (0..self.words.len()).collect();
        let leader = |leaders: &[usize], word: usize| {
            std::iter::successors(Some(word), |&word| Some(leaders[word]).filter(|&next| next != word))
                .fold(word, usize::min)
        };
        for (&words, positions) in &self.links {
            if 4 * positions.len() as u32 >= 3 * self.width(words[0]).min(self.width(words[1])) {
                let [one, other] = words.map(|word| leader(&leaders, word));
                [one, other, words[0], words[1]].iter().for_each(|&word| leaders[word] = one.min(other));
            }
        }
        let mut numbers = HashMap::default();
        let number = |word| {
            let next = numbers.len();
            *numbers.entry(leader(&leaders, word)).or_insert(next)
        };
        (0..self.words.len()).map(number).collect()
    }

    /// A net joins what is read together, and another each bundle with those that read it.
    fn nets(&self, bundle_of: &[usize], bundles: usize) -> Vec<Net> {
        let mut readers: Vec<Vec<usize>> = (0..bundles).map(|bundle| vec![bundle]).collect();
        let mut nets = Vec::new();
        for Reading { writer, words } in &self.readings {
            nets.push(Net::new(words.iter().chain(writer).map(|&word| bundle_of[word]).collect()));
            words.iter().for_each(|&word| readers[bundle_of[word]].extend(writer.map(|writer| bundle_of[writer])));
        }
        nets.extend(readers.into_iter().map(Net::new));
        nets
    }
}

/// Gives the bits from the top, each with its family.
pub fn arrange(system: &System, bits: &[Bit], turn: &Turn) -> Outcome<Vec<(usize, u32)>> {
    let mut structure = Structure::new(system, bits);
    structure.read_all(turn)?;
    let bundle_of = structure.bundles();
    let bundles = bundle_of.iter().max().map_or(0, |last| last + 1);
    let places = place(bundles, structure.nets(&bundle_of, bundles), turn)?;
    let mut ranks = vec![None; structure.words.len()];
    for (bit, &word) in bits.iter().zip(&structure.word_of) {
        ranks[word] = ranks[word].or(bit.label.rank);
    }
    let mut sizes = vec![0; bundles];
    bundle_of.iter().for_each(|&bundle| sizes[bundle] += 1);
    let mut order: Vec<usize> = (0..bits.len()).collect();
    order.sort_by_key(|&index| {
        let (bit, word) = (&bits[index], structure.word_of[index]);
        let is_control = structure.is_control[word] && sizes[bundle_of[word]] == 1;
        let rank = bit.label.rank.or(ranks[word]).unwrap_or(if is_control { 0 } else { u32::MAX });
        (rank, !is_control, places[bundle_of[word]], Reverse(bit.label.bit), word, bit.is_latch)
    });
    let family = |bit: usize| {
        let word = structure.word_of[bit];
        (if structure.width(word) > WIDEST_FAMILY { bits.len() + bit } else { word }) as u32
    };
    Ok(order.into_iter().map(|bit| (bit, family(bit))).collect())
}
