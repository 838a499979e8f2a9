//! Access to the operands of an expression, for rewriting them.

use fusee_program::Expr;

/// In the order of evaluation.
pub fn operands_mut(expr: &mut Expr) -> Vec<&mut Expr> {
    use Expr::*;
    match expr {
        Int(_) | Real(_) | Address(_) | Reference { .. } | Clear(..) | NoReturn(_) | Choose(_) => Vec::new(),
        Unsupported(..) => Vec::new(),
        Field(one, _) | Load(one) | LoadReal(one) | Not(one) | Checked(one, ..) | Return(one) => vec![one],
        Assert(one, _) | Assume(one) | ClockValue(one) => vec![one],
        StoreReal(two) | Same(two, _) | SetClock(two, _) | SetRate(two, _) => two.iter_mut().collect(),
        All(many) | Any(many) | Math(_, many, _) | Sequence(many) | Call(_, many) => many.iter_mut().collect(),
        If(three) => three.iter_mut().collect(),
        Element(element) => vec![&mut element.array, &mut element.index],
        Store(store) => vec![&mut store.address, &mut store.value],
        Copy(copy) => vec![&mut copy.to, &mut copy.from],
        Binary(binary) => vec![&mut binary.left, &mut binary.right],
        Fold(fold) => vec![&mut fold.body],
        Loop(repeat) => vec![&mut repeat.condition, &mut repeat.body],
        ClockTest(test) => test.left.iter_mut().chain(&mut test.right).chain([&mut test.bound]).collect(),
        Flow(flow) => vec![&mut flow.clock, &mut flow.value],
    }
}
