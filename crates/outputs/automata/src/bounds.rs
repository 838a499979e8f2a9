//! What is known about integers before the model runs.

use fusee_machine::procedural::{Expr, Kind, Operator, Role, Ty};

use crate::printer::{Printer, TOP};

/// The most values that one input or one `havoc` may range over.
pub const MOST_VALUES: u64 = 4096;

/// The least and the greatest value.
pub type Range = (i32, i32);

pub fn count((low, high): Range) -> u64 {
    u64::from(high.abs_diff(low)) + 1
}

impl Printer<'_> {
    pub fn fold(&self, expr: &Expr, instance: usize) -> Option<i32> {
        match &expr.kind {
            Kind::Integer(value) => Some(*value),
            Kind::Constant(id) => self.fold(&self.design.constants[*id], TOP),
            Kind::Field(path, field) => {
                let owner = self.descendant(instance, path);
                let is_parameter = self.class(owner).fields[*field].role == Role::Parameter;
                let (value, parent) = is_parameter.then(|| self.argument(owner, *field))?;
                self.fold(&value, parent)
            }
            Kind::Binary(operator, left, right) => {
                let [left, right] = [self.fold(left, instance)?, self.fold(right, instance)?].map(Expr::integer);
                if let Kind::Integer(value) = left.apply(*operator, right).kind { Some(value) } else { None }
            }
            _ => None,
        }
    }

    /// A positive number that the export needs for a type.
    pub fn known(&mut self, expr: &Expr, instance: usize, what: &str) -> i32 {
        self.fold(expr, instance).unwrap_or_else(|| {
            self.refuse(format!("to be exported, {what} must be made of numbers, constants and arithmetic"), expr.span);
            1
        })
    }

    /// A value for a place. `leaf` gives each of its scalars, from the values that the conditions leave for that.
    pub fn any_value(
        &mut self,
        place: &Expr,
        conditions: &[&Expr],
        leaf: &mut dyn FnMut(&mut Self, &Ty, Range) -> Expr,
    ) -> Expr {
        let range = match &place.ty {
            Ty::Boolean => (0, 1),
            Ty::Enum(id) => (0, self.design.library.enums[*id].literals.len() as i32 - 1),
            Ty::Integer | Ty::State(..) => self.range_of(place, conditions),
            Ty::Record(_) | Ty::Array(..) => {
                let part = |(index, ty): (usize, Ty)| {
                    let kind = match place.ty {
                        Ty::Record(_) => Kind::Member(place.clone().into(), index),
                        _ => Kind::Index(place.clone().into(), Expr::integer(index as i32).into()),
                    };
                    Expr::new(kind, ty)
                };
                let places: Vec<_> = self.part_types(&place.ty).into_iter().enumerate().map(part).collect();
                let parts = places.iter().map(|part| self.any_value(part, conditions, leaf)).collect();
                return Expr::new(Kind::Parts(parts), place.ty.clone());
            }
        };
        leaf(self, &place.ty, range)
    }

    /// Any other value makes one of the conditions false, before any of them can go wrong.
    fn range_of(&self, place: &Expr, conditions: &[&Expr]) -> Range {
        let (mut low, mut high) = (i32::MIN, i32::MAX);
        for condition in conditions.iter().flat_map(|condition| conjuncts(condition)) {
            let fold = |expr| self.fold(expr, self.frame.instance);
            let (compared, operator, bound, is_mirrored) = match &condition.kind {
                Kind::Binary(operator, left, right) if let Some(bound) = fold(right) => (left, operator, bound, false),
                Kind::Binary(operator, left, right) if let Some(bound) = fold(left) => (right, operator, bound, true),
                _ if condition.can_fault() => break,
                _ => continue,
            };
            match (operator, is_mirrored) {
                _ if !is_same_place(compared, place) && is_fixed_place(compared) => {}
                _ if !is_same_place(compared, place) => break,
                (Operator::Less, false) | (Operator::Greater, true) => high = high.min(bound.saturating_sub(1)),
                (Operator::Less, true) | (Operator::Greater, false) => low = low.max(bound.saturating_add(1)),
                (Operator::AtMost, false) | (Operator::AtLeast, true) => high = high.min(bound),
                (Operator::AtMost, true) | (Operator::AtLeast, false) => low = low.max(bound),
                (Operator::Equal, _) => (low, high) = (low.max(bound), high.min(bound)),
                _ => {}
            }
        }
        (low, high.max(low))
    }
}

fn conjuncts(condition: &Expr) -> &[Expr] {
    if let Kind::All(parts) = &condition.kind { parts } else { std::slice::from_ref(condition) }
}

/// Whether reading it cannot go wrong.
fn is_fixed_place(expr: &Expr) -> bool {
    match (&expr.kind, expr.operands().first().map(|whole| &whole.ty)) {
        (Kind::Member(whole, _), _) => is_fixed_place(whole),
        (Kind::Index(whole, index), Some(Ty::Array(_, length))) => {
            matches!(index.kind, Kind::Integer(index) if (0..*length as i32).contains(&index)) && is_fixed_place(whole)
        }
        _ => !expr.can_fault(),
    }
}

fn is_same_place(one: &Expr, other: &Expr) -> bool {
    match (&one.kind, &other.kind) {
        (Kind::Member(one, field), Kind::Member(other, same)) => field == same && is_same_place(one, other),
        (Kind::Index(one, index), Kind::Index(other, same)) => {
            index.operands().is_empty() && index.kind == same.kind && is_same_place(one, other)
        }
        (one @ (Kind::Field(..) | Kind::Local(_)), other) => one == other,
        _ => false,
    }
}
