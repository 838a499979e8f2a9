//! The engine agrees with the reference semantics on random formulas and runs.

#[path = "../../../fusee/tests/common/seeds.rs"]
mod seeds;

use fusee_core::Rational;
use fusee_monitor::{Formulas, Values};
use fusee_requirements::reference::{Evaluator, Run};
use fusee_requirements::{Comparison, Definitions, Expr, Kind, Window};
use fusee_signals::{Input, Table};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

const BOOLEANS: [&str; 3] = ["p", "q", "r"];
const NUMBERS: [&str; 2] = ["x", "y"];

struct Draw {
    random: Xoshiro256PlusPlus,
    looks_ahead: bool,
    is_timed: bool,
    divides: bool,
    /// The longest bound, and a third of the longest run.
    scale: u64,
}

fn node<const N: usize>(kind: Kind, operands: [Expr; N]) -> Expr {
    Expr::new(kind, operands.into(), None)
}

fn constant(value: i64) -> Expr {
    node(Kind::Number(value.into(), false), [])
}

impl Draw {
    fn new(seed: u64, looks_ahead: bool) -> Self {
        let (random, scale) = (Xoshiro256PlusPlus::seed_from_u64(seed), [3, 3, 70][seed as usize % 3]);
        Self { random, looks_ahead, is_timed: seed % 4 == 1, divides: seed.is_multiple_of(5), scale }
    }

    fn below(&mut self, end: u64) -> u64 {
        self.random.random_range(0..end)
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u64) as usize].clone()
    }

    fn window(&mut self) -> Window {
        let first = self.below(2) * self.below(self.scale + 1);
        let last = (self.below(3) > 0).then(|| first + self.below(self.scale + 1));
        Window { first, last, is_timed: self.is_timed && self.below(2) == 0 }
    }

    fn number(&mut self, depth: u32) -> Expr {
        use Kind::*;
        match self.below(if depth == 0 { 2 } else { 7 }) {
            0 => constant(self.below(5) as i64 - 2),
            1 => Expr::variable(self.pick(&NUMBERS)),
            2 => node(self.pick(&[Negate, Abs]), [self.number(depth - 1)]),
            3 => node(If, [self.formula(depth - 1), self.number(depth - 1), self.number(depth - 1)]),
            4 if self.divides => {
                node(self.pick(&[Divide, Quotient, Remainder, Power]), [self.number(depth - 1), self.number(0)])
            }
            _ => {
                let kind = self.pick(&[Add, Subtract, Multiply, Min, Max, Previous]);
                node(kind, [self.number(depth - 1), self.number(depth - 1)])
            }
        }
    }

    fn formula(&mut self, depth: u32) -> Expr {
        use Comparison::*;
        let Some(less) = depth.checked_sub(1) else {
            return if self.below(6) == 0 { Expr::truth(true) } else { Expr::variable(self.pick(&BOOLEANS)) };
        };
        let kind = match self.below(if self.looks_ahead { 13 } else { 9 }) {
            0 => return node(Kind::Not, [self.formula(less)]),
            1 => return node(Kind::If, [self.formula(less), self.formula(less), self.formula(less)]),
            2 | 3 => {
                let comparison = self.pick(&[Less, AtMost, Equal, Unequal, AtLeast, Greater]);
                return node(Kind::Compare(comparison), [self.number(less), self.number(less)]);
            }
            4 | 5 => self.pick(&[Kind::And, Kind::Or, Kind::Xor, Kind::Implies, Kind::Iff, Kind::Compare(Equal)]),
            6 => Kind::Previous,
            7 | 8 => Kind::Since(self.window()),
            9 => return node(Kind::Next, [self.formula(less)]),
            10 => return node(Kind::Or, [Expr::is_last_step(), self.formula(less)]),
            _ => Kind::Until(self.window()),
        };
        let depths = [self.pick(&[0, less]), self.pick(&[0, less, less])];
        node(kind, depths.map(|depth| self.formula(depth)))
    }

    fn run(&mut self, may_loop: bool) -> Run {
        let length = 1 + self.below(3 * self.scale) as usize;
        let mut run = Run { length, ..Run::default() };
        for name in BOOLEANS {
            // Long stretches of one value reach the far ends of windows.
            let chance = self.pick(&[1, 25, 49]);
            run.values.insert(name.into(), (0..length).map(|_| u8::from(self.below(50) < chance).into()).collect());
        }
        for name in NUMBERS {
            let large = self.pick(&[1, 1, i64::MAX / 3]);
            let mut value = || Rational::from((self.below(7) as i64 - 3) * large) / Rational::from(1 + self.below(3));
            run.values.insert(name.into(), (0..length).map(|_| value()).collect());
        }
        if self.is_timed {
            (0..length).for_each(|_| run.times.push(run.times.last().map_or(0, |time| time + self.below(3))));
        } else if may_loop && self.below(2) == 0 {
            run.loop_start = Some(self.below(length as u64) as usize);
        }
        run
    }
}

fn table(run: &Run, has_gaps: bool) -> Table {
    let inputs = run.values.keys().map(|name| Input { name: name.clone(), is_boolean: BOOLEANS.contains(&&**name) });
    let mut table = Table::new(inputs.collect(), has_gaps);
    for (signal, values) in table.signals.iter_mut().zip(run.values.values()) {
        values.iter().for_each(|value| signal.push(value.clone().into()));
    }
    Table { rows: run.length, times: run.times.clone(), loop_start: run.loop_start, ..table }
}

/// Where the reference gives up at the first undefined operand, the engine may see that it does not matter.
fn assert_agrees(values: &Values, steps: usize, reference: &mut Evaluator, formula: &Expr, seed: u64) {
    for step in 0..steps {
        let (found, step) = (values.holds(0, step), values.offset() as usize + step);
        match reference.holds(formula, step) {
            None if formula.contains(|kind| matches!(kind, Kind::If | Kind::Since(_) | Kind::Until(_))) => {}
            expected => assert_eq!(found, expected, "seed {seed}, step {step}"),
        }
    }
}

#[test]
fn whole_runs_with_and_without_loops() {
    for seed in seeds::seeds(0..3000) {
        let mut draw = Draw::new(seed, true);
        let (formula, run, definitions) = (draw.formula(3), draw.run(true), Definitions::new());
        let table = table(&run, seed.is_multiple_of(7));
        let mut formulas = Formulas::compile(&[(formula.clone(), true)], &definitions, &table).unwrap();
        let mut reference = Evaluator::new(&run, &definitions, &formula);
        for _ in 0..2 {
            assert_agrees(&formulas.evaluate(&table).unwrap(), run.length, &mut reference, &formula, seed);
        }
    }
}

#[test]
fn blocks_of_any_length_with_definitions_that_read_themselves() {
    for seed in seeds::seeds(0..1500) {
        let mut draw = Draw::new(seed, false);
        let [sum, latch] = ["sum", "latch"].map(Expr::variable);
        let added = node(Kind::Add, [node(Kind::Previous, [constant(0), sum.clone()]), draw.number(1)]);
        let definitions = Definitions::from([
            ("sum".into(), node(Kind::If, [latch.clone().yesterday(), constant(0), added])),
            ("latch".into(), node(Kind::Xor, [latch.clone().yesterday(), draw.formula(2)])),
        ]);
        let formula = match seed % 2 {
            0 => draw.formula(3),
            _ => node(Kind::Compare(Comparison::Less), [sum, constant(1)]).since(latch, draw.window()),
        };
        let run = draw.run(false);
        let (table, mut reference) = (table(&run, false), Evaluator::new(&run, &definitions, &formula));
        let mut formulas = Formulas::compile(&[(formula.clone(), true)], &definitions, &table).unwrap();
        let mut start = 0;
        while start < run.length {
            let end = run.length.min(start + draw.pick(&[1, 2, 63, 64, 65, 130]));
            assert_agrees(&formulas.feed(&table, start..end), end - start, &mut reference, &formula, seed);
            start = end;
        }
    }
}

#[test]
fn a_long_delay_survives_many_blocks() {
    let (length, delay) = (40_000, 5_000);
    let is_set = |step: usize| (step * step / 7).is_multiple_of(3);
    let values = (0..length).map(|step| u8::from(is_set(step)).into()).collect();
    let table = table(&Run { length, values: [("p".into(), values)].into(), ..Run::default() }, false);
    let formula = Expr::variable("p").once(Window::steps(delay as u64, delay as u64));
    let mut formulas = Formulas::compile(&[(formula, true)], &Definitions::new(), &table).unwrap();
    for start in (0..length).step_by(1000) {
        let values = formulas.feed(&table, start..start + 1000);
        for step in start..start + 1000 {
            assert_eq!(values.holds(0, step - start), Some(step >= delay && is_set(step - delay)));
        }
    }
}

#[test]
fn a_counter_on_a_loop_must_settle() {
    let run = Run { length: 1, loop_start: Some(0), ..Run::default() };
    let (table, count) = (table(&run, false), Expr::variable("count"));
    let next = node(Kind::Add, [node(Kind::Previous, [constant(0), count.clone()]), constant(1)]);
    let is_small = node(Kind::Compare(Comparison::Less), [count, constant(100)]).always(Window::ALL);
    let verdict = |definition: Expr| {
        let definitions = Definitions::from([("count".into(), definition)]);
        let mut formulas = Formulas::compile(&[(is_small.clone(), true)], &definitions, &table).unwrap();
        formulas.evaluate(&table).ok().and_then(|values| values.holds(0, 0))
    };
    assert_eq!(verdict(node(Kind::Min, [next.clone(), constant(99)])), Some(true));
    assert_eq!(verdict(node(Kind::Min, [next.clone(), constant(100)])), Some(false));
    assert_eq!(verdict(next), None);
}
