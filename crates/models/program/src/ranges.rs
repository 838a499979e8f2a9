//! Bounds on the value of an integer expression, from the declared ranges of what it reads.

use crate::{Address, Expr, Extent, Interval, Operator, Program, Shape};

/// Looking at more cells than this is not worth a sharper bound.
const MOST_CELLS: usize = 1 << 16;

impl Program {
    /// An interval that holds every value that `expr` can yield.
    pub fn range_of(&self, expr: &Expr) -> Interval {
        match expr {
            Expr::Int(value) => Interval::new(*value, *value),
            Expr::Load(address) => self.range_at(Extent::of(address)).unwrap_or(Interval::ALL),
            Expr::Not(_) | Expr::All(_) | Expr::Any(_) | Expr::Same(..) => Interval::BOOL,
            Expr::Checked(_, range, _) | Expr::Choose(range) => *range,
            Expr::Call(function, _) => self.function(*function).result,
            Expr::If(parts) => self.range_of(&parts[1]).hull(self.range_of(&parts[2])),
            Expr::Binary(binary) => binary.operator.range(self.range_of(&binary.left), self.range_of(&binary.right)),
            _ => Interval::ALL,
        }
    }

    /// False only if evaluating `expr` is never a fault.
    pub fn can_fault(&self, expr: &Expr) -> bool {
        expr.contains(|part| match part {
            Expr::Element(element) => !element.indices.includes(self.range_of(&element.index)),
            Expr::Binary(binary) => match binary.operator {
                Operator::Divide | Operator::Remainder => self.range_of(&binary.right).contains(0),
                Operator::Power | Operator::ShiftLeft | Operator::ShiftRight => {
                    !Interval::new(0, 31).includes(self.range_of(&binary.right))
                }
                _ => false,
            },
            Expr::SetRate(operands, _) => !Interval::BOOL.includes(self.range_of(&operands[1])),
            Expr::Int(_) | Expr::Address(_) | Expr::Field(..) | Expr::Load(_) | Expr::Same(..) => false,
            Expr::Not(_) | Expr::All(_) | Expr::Any(_) | Expr::If(_) | Expr::ClockTest(_) => false,
            _ => true,
        })
    }

    fn range_at(&self, extent: Extent) -> Option<Interval> {
        let variable = self.variable_at(extent.first)?;
        let cells = extent.cells(1);
        if cells.end > variable.cells().end {
            return None;
        }
        let (mut shape, mut first) = (&variable.shape, variable.address);
        // Only the element that holds all the cells is looked at, so that a fixed index is cheap in a long array.
        while let Shape::Array(array) = shape {
            let stride = array.element.size() as Address;
            let element = extent.first - (extent.first - first) % stride;
            if cells.end > element + stride {
                break;
            }
            (shape, first) = (&array.element, element);
        }
        if shape.size() > MOST_CELLS {
            return None;
        }
        let constant = self.holds_constants(&cells);
        let mut hull: Option<Interval> = None;
        shape.leaves(0, &mut |offset, leaf| {
            let address = first + offset as Address;
            if let Some(declared) = leaf.range().filter(|_| cells.contains(&address)) {
                // A variable that is given no value starts at zero, whatever its range, and copies spread that.
                let start = if constant { self.memory[address] } else { 0 };
                let start = Interval::new(start, start);
                let range = if constant { start } else { declared.hull(start) };
                hull = Some(hull.map_or(range, |hull| hull.hull(range)));
            }
        });
        hull
    }
}

impl Operator {
    /// An interval that holds every result for such operands.
    pub fn range(self, left: Interval, right: Interval) -> Interval {
        // These operators take their extremes at the corners, unless they wrap.
        let corners = |apply: fn(i64, i64) -> i64| {
            let values = [left.low, left.high].map(|a| [right.low, right.high].map(|b| apply(a.into(), b.into())));
            let values = values.as_flattened().iter().map(|&value| i32::try_from(value).ok());
            let points: Option<Vec<_>> = values.map(|value| value.map(|value| Interval::new(value, value))).collect();
            points.and_then(|points| points.into_iter().reduce(Interval::hull)).unwrap_or(Interval::ALL)
        };
        match self {
            Operator::Add => corners(|a, b| a + b),
            Operator::Subtract => corners(|a, b| a - b),
            Operator::Multiply => corners(|a, b| a * b),
            Operator::Min => corners(i64::min),
            Operator::Max => corners(i64::max),
            Operator::Divide if !right.contains(0) => corners(|a, b| a / b),
            Operator::Divide => corners(|a, _| a).hull(corners(|a, _| -a)),
            Operator::Remainder if right.low > 0 => {
                Interval::new(left.low.clamp(1 - right.high, 0), left.high.clamp(0, right.high - 1))
            }
            _ if let Some(tested) = self.tested() => {
                Interval::new((tested.range(left, right) != Interval::ALL).into(), 1)
            }
            _ if self.is_comparison() => Interval::BOOL,
            _ => Interval::ALL,
        }
    }
}
