//! The temporal predicates of sentences, which see only the present interval of the scope.

use crate::{Expr, Kind, Predicate, Window};

/// `start` and `end` are true at the first and at the last step of an interval.
pub(crate) fn expand(expr: &Expr, start: &Expr, end: &Expr) -> Expr {
    expr.rewrite(&mut |part| {
        let Kind::Predicate(predicate) = *part.kind() else { return part };
        let is_past =
            matches!(predicate, Predicate::Persisted(..) | Predicate::Occurred(..) | Predicate::PreviousOccurrence);
        let (edge, subject) = (if is_past { start.clone() } else { end.clone() }, part.operands()[0].clone());
        let reaches = |way: Expr, goal, window| if is_past { way.since(goal, window) } else { way.until(goal, window) };
        match predicate {
            Predicate::Persisted(near, far) | Predicate::Persists(near, far) => {
                let is_cut = far
                    .checked_sub(1)
                    .map_or(Expr::truth(false), |last| reaches(Expr::truth(true), edge, Window::steps(0, last)));
                !reaches(Expr::truth(true), !subject, Window::steps(near, far)) & !is_cut
            }
            Predicate::Occurred(near, far) | Predicate::Occurs(near, far) => {
                reaches(!edge, subject, Window::steps(near, far))
            }
            Predicate::PreviousOccurrence | Predicate::NextOccurrence => {
                let lacks =
                    reaches(!subject.clone() & !edge.clone(), subject & !part.operands()[1].clone(), Window::ALL);
                edge | !if is_past { lacks.yesterday() } else { lacks.next() }
            }
        }
    })
}

/// In the expression of a scope they are the plain operators, which know no interval.
pub(crate) fn expand_plainly(expr: &Expr, last: &Expr) -> Expr {
    let plain = expr.rewrite(&mut |part| match (part.kind(), part.operands()) {
        (&Kind::Predicate(Predicate::Persisted(near, far)), [subject]) => {
            subject.clone().historically(Window::steps(near, far))
        }
        (&Kind::Predicate(Predicate::Persists(near, far)), [subject]) => {
            subject.clone().always(Window::steps(near, far))
        }
        _ => part,
    });
    expand(&plain, &Expr::is_first_step(), last)
}
