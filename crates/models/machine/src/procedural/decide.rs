//! Picks one of the behaviours that a design allows, as an implementation must.

use super::{Block, Design, Expr, Field, Kind, MethodId, Role, Statement, Ty};
use crate::model::ComponentId;

impl Design<'_> {
    /// Breaks ties in text order, lets the children of an `async` composite take turns, gives an unconstrained `havoc`
    /// the default, and drops assumptions. Only a constrained [`Statement::Havoc`] stays open.
    pub fn decide(&mut self) {
        let mut turns: Vec<(ComponentId, Expr)> = Vec::new();
        let sizes: Vec<_> = self.classes.iter().map(|(&id, class)| (id, class.fields.len())).collect();
        self.rewrite(&mut |class, statement| match statement {
            Statement::Choose(alternatives, otherwise) => {
                vec![Statement::If(alternatives.into_iter().map(|one| (one.guard, one.body)).collect(), otherwise)]
            }
            Statement::AnyOrder(blocks, _) => blocks.concat(),
            Statement::Interleave(blocks) => {
                let declared: usize = sizes.iter().filter(|(id, _)| *id == class).map(|(_, size)| size).sum();
                let field = declared + turns.iter().filter(|(id, _)| *id == class).count();
                let turn = Expr::new(Kind::Field(Vec::new(), field), Ty::Integer);
                turns.push((class, turn.clone()));
                vec![in_turn(&turn, blocks)]
            }
            Statement::Havoc { target, constraint: None, .. } => vec![Statement::clear(target)],
            Statement::Assume(_) => Vec::new(),
            other => vec![other],
        });
        for (class, turn) in turns {
            let class = self.class_mut(class);
            class.fields.push(Field { name: "turn".into(), ty: Ty::Integer, role: Role::Turn });
            let reset = class.methods.get_mut(&MethodId::Reset).expect("each class can be reset");
            reset.body.insert(0, Statement::clear(turn));
        }
    }
}

fn in_turn(turn: &Expr, blocks: Vec<Block>) -> Statement {
    let count = blocks.len() as i32;
    let branch = |(position, block): (i32, Block)| {
        let advance = Statement::Assign(turn.clone(), Expr::integer((position + 1) % count));
        (turn.clone().equals(Expr::integer(position)), [vec![advance], block].concat())
    };
    let mut branches: Vec<_> = (0..).zip(blocks).map(branch).collect();
    let last = branches.pop().map(|(_, block)| block).unwrap_or_default();
    Statement::If(branches, last)
}
