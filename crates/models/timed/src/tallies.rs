//! Finds the `meta` variables that only keep count.

use std::borrow::Cow;

use fusee_program::{Cells, Expr, Extent, FoldKind, FunctionId, Interval, Operator, Program, Storage};

use crate::Network;

/// A narrower range says that the count is meant to be bounded, and so it is checked.
const LEAST_ROOM: i32 = i16::MAX as i32;

impl Network {
    /// The cells of the `meta` integers that the model sets, adds to and subtracts from, but never looks at. They tell
    /// no two states apart, unless a question reads them.
    pub fn tallies(&self) -> Cells {
        let mut tallies = Cells::new();
        for variable in self.program.variables().filter(|variable| variable.storage == Storage::Meta) {
            let is_narrow = variable.shape.has(&|leaf| leaf.range().is_some_and(|range| range.high < LEAST_ROOM));
            tallies.extend(Some(variable.cells()).filter(|cells| !is_narrow && !cells.is_empty()));
        }
        if tallies.is_empty() {
            return tallies;
        }
        let mut uses = Uses { program: &self.program, tallies, entered: Default::default() };
        let updates = self.edges().map(|edge| &edge.update).chain([&self.before_update, &self.after_update]);
        updates.for_each(|update| uses.visit(update, true));
        let guards = self.edges().flat_map(|edge| &edge.guard);
        let conditions = self.locations().flat_map(|location| &location.invariant).chain(guards);
        let channels = self.edges().flat_map(|edge| &edge.sync).map(|sync| &sync.channel);
        conditions.map(|condition| &condition.expr).chain(channels).for_each(|expr| uses.visit(expr, false));
        uses.tallies
    }

    /// The network in which only the tallies that are `read` can overflow. A search forgets the values of the others,
    /// so it could not tell when they do.
    pub fn with_free_tallies(&self, read: &Cells) -> Cow<'_, Self> {
        let tallies: Cells = self.tallies().iter().flat_map(|cells| read.gaps(cells)).collect();
        if tallies.is_empty() {
            return Cow::Borrowed(self);
        }
        let mut copy = self.clone();
        let edges = copy.processes.iter_mut().flat_map(|process| &mut process.edges);
        let updates = edges.flat_map(|edge| edge.stages.iter_mut().chain([&mut edge.update]));
        let hooks = [&mut copy.before_update, &mut copy.after_update];
        let mut pending: Vec<&mut Expr> = updates.chain(hooks).chain(copy.program.bodies_mut()).collect();
        while let Some(expr) = pending.pop() {
            if let Expr::Store(store) = expr
                && tallies.overlaps(&Extent::of(&store.address).cells(1))
            {
                store.range = Interval::ALL;
            }
            pending.extend(expr.operands_mut());
        }
        Cow::Owned(copy)
    }
}

/// Strikes out each variable that is named other than as the target of a statement.
struct Uses<'a> {
    program: &'a Program,
    tallies: Cells,
    entered: foldhash::HashSet<(FunctionId, bool)>,
}

impl Uses<'_> {
    fn visit(&mut self, expr: &Expr, is_statement: bool) {
        let counts = |operator| matches!(operator, Operator::Add | Operator::Subtract);
        match expr {
            Expr::Address(address) => {
                self.program.variable_at(*address).into_iter().for_each(|used| self.tallies.remove(used.cells()));
            }
            Expr::Store(store) if is_statement && store.operator.is_none_or(counts) => {
                let is_target = |expr: &Expr| matches!(expr, Expr::Load(address) if **address == store.address);
                self.visit_target(&store.address);
                match &store.value {
                    Expr::Binary(sum) if counts(sum.operator) && is_target(&sum.left) => self.visit(&sum.right, false),
                    value => self.visit(value, false),
                }
            }
            Expr::Sequence(parts) => {
                (1..).zip(parts).for_each(|(count, part)| self.visit(part, is_statement || count < parts.len()));
            }
            Expr::If(parts) => {
                self.visit(&parts[0], false);
                parts[1..].iter().for_each(|branch| self.visit(branch, is_statement));
            }
            Expr::Loop(repeat) => {
                self.visit(&repeat.condition, false);
                self.visit(&repeat.body, true);
            }
            Expr::Fold(fold) => self.visit(&fold.body, fold.kind == FoldKind::Each),
            Expr::Call(function, arguments) => {
                arguments.iter().for_each(|argument| self.visit(argument, false));
                if self.entered.insert((*function, is_statement)) {
                    self.visit(&self.program.function(*function).body, is_statement);
                }
            }
            _ => expr.operands(&mut |operand| self.visit(operand, false)),
        }
    }

    fn visit_target(&mut self, address: &Expr) {
        match address {
            Expr::Address(_) => {}
            Expr::Field(record, _) => self.visit_target(record),
            Expr::Element(element) => {
                self.visit_target(&element.array);
                self.visit(&element.index, false);
            }
            _ => self.visit(address, false),
        }
    }
}
