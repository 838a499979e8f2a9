//! The values of some expressions at every step of a run.

use std::ops::Range;

use fusee_core::Diagnostic;
use fusee_requirements::{Definitions, Expr};
use fusee_signals::{Bits, Number, Table, repeat_to};

use crate::compiler::Compiler;
use crate::network::{Block, Network};
use crate::plan::{Node, Op, Truth};

/// The most steps that are written out past the end of a run.
const LONGEST_UNROLLING: u64 = 1 << 24;
/// The steps around a loop in which definitions that read themselves may settle.
const SETTLING: usize = 4096;

#[derive(Clone, Copy)]
enum Output {
    Truth(Truth),
    Number(Node),
}

pub struct Formulas {
    outputs: Vec<Output>,
    doubtful: Vec<(Expr, Truth)>,
    network: Network,
    /// Computes the definitions that read themselves, one step at a time.
    recurrences: Network,
    /// Their nodes there, then those of all else that it remembers; and the values of each in the present block.
    recurrent_nodes: Vec<Node>,
    recurrent: Vec<Vec<Number>>,
    unrolled: Table,
}

/// Those of one block. Its steps count from 0, and may go on past the end of a whole run.
pub struct Values<'a> {
    formulas: &'a Formulas,
    block: Block<'a>,
}

impl Formulas {
    /// Each expression comes with whether it is a boolean. It can run on any table with the same inputs and gaps.
    pub fn compile(exprs: &[(Expr, bool)], definitions: &Definitions, table: &Table) -> Result<Self, Diagnostic> {
        let (mut main, mut stepwise) =
            (Compiler::new(definitions, table, false), Compiler::new(definitions, table, true));
        let output = |(expr, is_boolean): &(Expr, bool)| match is_boolean {
            true => main.truth(expr).map(Output::Truth),
            false => main.number(expr).map(Output::Number),
        };
        let outputs = exprs.iter().map(output).collect::<Result<_, _>>()?;
        let mut nodes: Vec<Node> = main.recurrent.iter().map(|one| stepwise.number(one)).collect::<Result<_, _>>()?;
        let stepwise = stepwise.finish()?;
        if stepwise.looks_ahead() {
            return Err(Diagnostic::error("unsupported", "a definition that reads itself cannot look ahead"));
        }
        nodes.extend(&stepwise.recalled);
        Ok(Self {
            outputs,
            doubtful: std::mem::take(&mut main.doubtful),
            network: Network::new(main.finish()?),
            recurrences: Network::new(stepwise),
            recurrent: vec![Vec::new(); nodes.len()],
            recurrent_nodes: nodes,
            unrolled: Table::default(),
        })
    }

    /// If so, it needs the whole run at once.
    pub fn looks_ahead(&self) -> bool {
        self.network.plan.looks_ahead()
    }

    pub fn restart(&mut self) {
        self.network.restart();
        self.recurrences.restart();
    }

    /// Takes the next rows of a finite run, at least one. It must not look ahead.
    pub fn feed<'a>(&'a mut self, table: &'a Table, rows: Range<usize>) -> Values<'a> {
        self.recur(table, rows.clone());
        let block = Block { table, rows, recurrent: &self.recurrent, last: None };
        self.network.run(&block);
        Values { formulas: self, block }
    }

    /// Takes a whole run, with at least one row. With a loop, the values go on until all of them repeat.
    pub fn evaluate<'a>(&'a mut self, table: &'a Table) -> Result<Values<'a>, Diagnostic> {
        self.restart();
        let (period, is_finite) = (table.period(), table.loop_start.is_none());
        let lag = bounded(self.network.plan.lag(period, |op| !is_finite || matches!(op, Op::Ahead(..))))?;
        let settling = if is_finite || self.recurrent.is_empty() {
            self.recur(table, 0..table.rows);
            0
        } else {
            self.recur_around(table)?
        };
        let more = settling + lag;
        if more > 0 {
            self.unrolled = table.unrolled(more, |column| self.network.plan.reads(column));
            self.recurrent.iter_mut().for_each(|values| repeat_to(values, period, table.rows + more));
        }
        let (last, table) = (is_finite.then(|| table.rows - 1), if more > 0 { &self.unrolled } else { table });
        let block = Block { table, rows: 0..table.rows, recurrent: &self.recurrent, last };
        self.network.run(&block);
        Ok(Values { formulas: self, block })
    }

    fn recur(&mut self, table: &Table, rows: Range<usize>) {
        self.recurrent.iter_mut().for_each(Vec::clear);
        for row in if self.recurrent.is_empty() { 0..0 } else { rows } {
            let block = Block { table, rows: row..row + 1, recurrent: &[], last: None };
            self.recurrences.run(&block);
            for (values, &node) in self.recurrent.iter_mut().zip(&self.recurrent_nodes) {
                values.push(self.recurrences.numbers(node, &block).at(0).clone());
            }
        }
    }

    /// Gives the steps that it added. What has repeated for as long as the plan can look back repeats for ever.
    fn recur_around(&mut self, table: &Table) -> Result<usize, Diagnostic> {
        let period = table.period();
        let proof = bounded(self.recurrences.plan.lag(period, |_| true))? + period + 1;
        let more = SETTLING + period + 2 * proof;
        let longer = table.unrolled(more, |column| self.recurrences.plan.reads(column));
        self.recur(&longer, 0..longer.rows);
        let repeats =
            |values: &Vec<Number>| (longer.rows - proof..longer.rows).all(|row| values[row] == values[row - period]);
        let message = "a definition that reads itself does not repeat with the loop of the trace";
        self.recurrent.iter().all(repeats).then_some(more).ok_or_else(|| Diagnostic::error("unsupported", message))
    }
}

fn bounded(lag: u64) -> Result<usize, Diagnostic> {
    let message = || format!("it looks back over more than {LONGEST_UNROLLING} steps from past the end of the trace");
    (lag <= LONGEST_UNROLLING).then_some(lag as usize).ok_or_else(|| Diagnostic::error("limit", message()))
}

impl Values<'_> {
    pub fn steps(&self) -> usize {
        self.block.rows.len()
    }

    /// The steps of the run that came before this block.
    pub fn offset(&self) -> u64 {
        self.formulas.network.passed - self.steps() as u64
    }

    pub fn time(&self, step: usize) -> Option<u64> {
        self.block.table.times.get(self.block.rows.start + step).copied()
    }

    /// Where a boolean has the value true.
    pub fn sure(&self, position: usize) -> Option<&Bits> {
        let Output::Truth(truth) = self.formulas.outputs[position] else { return None };
        Some(self.formulas.network.bits(truth.sure))
    }

    /// A boolean that has a value at every step.
    pub fn total(&self, position: usize) -> Option<&Bits> {
        let Output::Truth(Truth { possible, .. }) = self.formulas.outputs[position] else { return None };
        self.sure(position).filter(|sure| *sure == self.formulas.network.bits(possible))
    }

    /// That of the expression at this position. A boolean is 0 or 1.
    pub fn at(&self, position: usize, step: usize) -> Number {
        let network = &self.formulas.network;
        match self.formulas.outputs[position] {
            Output::Number(node) => network.numbers(node, &self.block).at(step).clone(),
            Output::Truth(Truth { sure, possible }) => match network.bits(sure).get(step) {
                false if network.bits(possible).get(step) => Number::Undefined,
                truth => truth.into(),
            },
        }
    }

    pub fn holds(&self, position: usize, step: usize) -> Option<bool> {
        self.at(position, step).compare(&false.into()).map(|order| order.is_ne())
    }

    /// The first step at which an atom has no value, and that atom.
    pub fn first_doubt(&self) -> Option<(usize, &Expr)> {
        let first = |truth: &Truth| {
            let [sure, possible] = [truth.sure, truth.possible].map(|node| self.formulas.network.bits(node).words());
            let index = sure.iter().zip(possible).position(|(sure, possible)| sure != possible)?;
            Some(64 * index + (sure[index] ^ possible[index]).trailing_zeros() as usize)
        };
        let doubts = self.formulas.doubtful.iter().filter_map(|(atom, truth)| Some((first(truth)?, atom)));
        doubts.min_by_key(|&(step, _)| step)
    }
}
