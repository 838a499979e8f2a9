//! Finds the usual operators of LTL among the few that the model has.

use fusee_requirements::{Expr, Kind, Window};

pub struct Temporal {
    /// One of `X G F U V` and `Y Z H O S T`.
    pub letter: char,
    pub window: Window,
    pub left: Option<Expr>,
    pub right: Expr,
}

impl Temporal {
    pub fn of(expr: &Expr) -> Option<Self> {
        let step = |letter, right: &Expr| Some(Self { letter, window: Window::ALL, left: None, right: right.clone() });
        match (expr.kind(), expr.operands()) {
            (Kind::Next, [operand]) => step('X', operand),
            (Kind::Previous, [initial, operand]) => step(if initial.as_truth()? { 'Z' } else { 'Y' }, operand),
            (Kind::Not, [operand]) => Self::spanning(operand, true),
            _ => Self::spanning(expr, false),
        }
    }

    fn spanning(expr: &Expr, is_dual: bool) -> Option<Self> {
        let (letters, window) = match *expr.kind() {
            Kind::Until(window) => ([['U', 'F'], ['V', 'G']], window),
            Kind::Since(window) => ([['S', 'O'], ['T', 'H']], window),
            _ => return None,
        };
        let operand = |position: usize| {
            let operand = expr.operands()[position].clone();
            if is_dual { !operand } else { operand }
        };
        let is_unary = expr.operands()[0].as_truth() == Some(true);
        let letter = letters[usize::from(is_dual)][usize::from(is_unary)];
        Some(Self { letter, window, left: (!is_unary).then(|| operand(0)), right: operand(1) })
    }

    /// With its bounds, if it has any.
    pub fn operator(&self) -> String {
        let (letter, Window { first, last, is_timed }) = (self.letter, self.window);
        let unit = if is_timed { "ns" } else { "" };
        match last {
            None if first == 0 => letter.into(),
            None => format!("{letter}[{first}{unit},inf]"),
            Some(last) => format!("{letter}[{first}{unit},{last}{unit}]"),
        }
    }
}
