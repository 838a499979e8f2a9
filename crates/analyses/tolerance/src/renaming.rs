//! The ways to number divisions anew that are tried for an isomorphism. They are only guesses, which need a proof.

use std::sync::OnceLock;

use foldhash::HashMap;
use fusee_circuit::Design;
use fusee_divisions::{Division, Wiring};

const MOST_RENAMINGS: usize = 600;
/// Every order of so many divisions is tried.
const FEW_DIVISIONS: u32 = 5;

/// The new numbers of the divisions of each group, and then what becomes of each variable.
type Renaming = (Vec<Vec<u32>>, OnceLock<Vec<u32>>);

pub(crate) struct Renamings<'a> {
    design: &'a Design,
    wiring: &'a Wiring,
    all: Vec<Renaming>,
    positions: HashMap<&'a str, u32>,
}

/// The first leaves all as it is.
fn orders(divisions: u32) -> Vec<Vec<u32>> {
    let swapped = |order: &Vec<u32>, one: u32, other: u32| {
        let mut order = order.clone();
        order.swap(one as usize, other as usize);
        order
    };
    if divisions <= FEW_DIVISIONS {
        let grow = |orders: Vec<Vec<u32>>, last: u32| {
            (0..=last).rev().flat_map(|other| orders.iter().map(move |order| swapped(order, last, other))).collect()
        };
        return (0..divisions).fold(vec![(1..=divisions).collect()], grow);
    }
    // A rotation and a swap take any viewpoint and any one failing division to any others.
    let rotations: Vec<Vec<u32>> =
        (0..divisions).map(|shift| (0..divisions).map(|at| (at + shift) % divisions + 1).collect()).collect();
    (1..divisions).flat_map(|other| rotations.iter().map(move |order| swapped(order, 1, other))).collect()
}

impl<'a> Renamings<'a> {
    pub fn new(design: &'a Design, wiring: &'a Wiring) -> Self {
        let mut all: Vec<Vec<Vec<u32>>> = vec![Vec::new()];
        for group in &wiring.groups {
            let combined = orders(group.divisions)
                .into_iter()
                .flat_map(|order| all.iter().map(move |earlier| [&earlier[..], std::slice::from_ref(&order)].concat()));
            all = combined.take(MOST_RENAMINGS).collect();
        }
        let positions = design.signals.iter().map(|signal| &*signal.name).zip(0..).collect();
        Self { design, wiring, all: all.into_iter().map(|orders| (orders, OnceLock::new())).collect(), positions }
    }

    /// For each, the variable that takes the place of each variable.
    pub fn each(&self) -> impl Iterator<Item = &[u32]> {
        self.all.iter().map(|(orders, table)| {
            let renumber = |Division { group, number }: Division| orders[group][number as usize - 1];
            let variables = self.design.signals.iter().take_while(|signal| signal.role != fusee_circuit::Role::Defined);
            let renamed = variables.zip(0..).map(|(signal, own)| {
                self.positions.get(&*self.wiring.renamed(&signal.name, renumber)).copied().unwrap_or(own)
            });
            &table.get_or_init(|| renamed.collect())[..]
        })
    }
}
