//! Random functions of three pairs of variables, whose truth tables fit in a word.

use fusee_core::Turn;
use rand::RngExt;

use super::{RESTLESS, for_seeds};
use crate::kernel::{Bdd, Kernel, Outcome, Store};

const VARIABLES: u32 = 6;

fn column(variable: u32) -> u64 {
    (0..64).filter(|row| row >> variable & 1 == 1).map(|row| 1 << row).sum()
}

fn exists(table: u64, variable: u32) -> u64 {
    let either = (table | table >> (1 << variable)) & !column(variable);
    either | either << (1 << variable)
}

fn table_of(kernel: &mut Kernel, function: &Bdd) -> Outcome<u64> {
    let mut table = 0;
    for row in 0..64 {
        let values: Vec<_> = (0..VARIABLES).map(|variable| Some(row >> variable & 1 == 1)).collect();
        table |= u64::from(kernel.cofactor(function, &values)?.is_true()) << row;
    }
    Ok(table)
}

fn check_operations(kernel: &mut Kernel, random: &mut super::Random) -> Outcome<()> {
    let mut pool: Vec<_> = (0..VARIABLES).map(|variable| (kernel.variable(variable), column(variable))).collect();
    for _ in 0..60 {
        let [(f, one), (g, other), (h, third)] = std::array::from_fn(|_| {
            let (function, table) = &pool[random.random_range(0..pool.len())];
            if random.random() { (!function, !table) } else { (function.clone(), *table) }
        });
        assert_eq!(kernel.meets(&f, &g)?, one & other != 0);
        let (result, table) = match random.random_range(0..6) {
            0 => (kernel.and(&f, &g)?, one & other),
            1 => (kernel.equal(&f, &g)?, !(one ^ other)),
            2 => {
                let hidden: Vec<_> = (0..VARIABLES).filter(|_| random.random_ratio(1, 4)).collect();
                let set = kernel.set_of(hidden.iter().copied());
                (kernel.and_exists(&f, &g, &set)?, hidden.into_iter().fold(one & other, exists))
            }
            3 => {
                let simpler = kernel.restrict(&f, &g)?;
                (kernel.and(&simpler, &g)?, one & other)
            }
            _ => (kernel.choose(&f, &g, &h)?, one & other | !one & third),
        };
        assert_eq!(table_of(kernel, &result)?, table);
        assert_eq!(kernel.count(&result, VARIABLES as usize), table.count_ones().into());
        assert!(kernel.support(&result).into_iter().eq((0..VARIABLES).filter(|&read| exists(table, read) != table)));
        assert!(pool.iter().all(|(earlier, its_table)| (*earlier == result) == (*its_table == table)));
        pool.push((result, table));
    }
    Ok(())
}

#[test]
fn operations_agree_with_truth_tables_through_reordering() {
    for_seeds(150, |seed, random, budget| {
        let turn = Turn::alone(budget);
        let families = vec![0, seed as u32 % 2, 2];
        check_operations(&mut Kernel::new(Store::new(families, RESTLESS), &turn), random).unwrap();
    });
}

#[test]
fn sifting_interleaves_words_that_are_compared() {
    for_seeds(1, |_, _, budget| {
        let (turn, width) = (Turn::alone(budget), 24);
        let mut kernel = Kernel::new(Store::new((0..2 * width).collect(), RESTLESS), &turn);
        let mut same = Bdd::TRUE;
        for bit in 0..width {
            let (one, other) = (kernel.variable(2 * bit), kernel.variable(2 * (width + bit)));
            let equal = kernel.equal(&one, &other).unwrap();
            same = kernel.and(&same, &equal).unwrap();
        }
        assert!(kernel.size(&same) < 500);
    });
}
