//! One spelling for types, expressions and actions, by which those of different dialects can be compared.

use crate::tree::*;

pub fn list<T>(items: impl IntoIterator<Item = T>, word: impl FnMut(T) -> String) -> String {
    items.into_iter().map(word).collect::<Vec<_>>().join(",")
}

/// What no translation of a chart holds needs no more than to differ from all that one does.
const FOREIGN: &str = "?";

pub fn ty(written: &Type) -> String {
    match written {
        Type::Named(name) => name.text.clone(),
        Type::Array(element, length) => format!("[{}]{}", expression(length), ty(element)),
        _ => FOREIGN.into(),
    }
}

pub fn slot(slot: &Slot) -> String {
    format!("{}:{}", slot.name.text, ty(&slot.ty))
}

pub fn duration(Duration { amount, unit }: &Duration) -> String {
    match amount.kind {
        ExpressionKind::Integer(number) => (i128::from(number) * i128::from(unit.nanoseconds())).to_string(),
        _ => format!("{} {unit:?}", expression(amount)),
    }
}

pub fn expression(written: &Expression) -> String {
    use ExpressionKind::*;
    match &written.kind {
        Boolean(value) => value.to_string(),
        Integer(value) => value.to_string(),
        Name(name) => name.text.clone(),
        Else => "else".into(),
        Scoped(scope, name) => format!("{}::{}", expression(scope), list(name, |name| name.text.clone())),
        InState(path) => format!("in({})", list(path.last(), |name| name.text.clone())),
        Field(whole, name) => format!("{}.{}", expression(whole), name.text),
        Index(whole, index) => format!("{}[{}]", expression(whole), expression(index)),
        Range(ends) => {
            format!("range({})", list(&ends[..], |end| format!("{} {}", expression(&end.value), end.is_included)))
        }
        Call(name, arguments) => format!("{}({})", name.text, list(arguments, expression)),
        Unary(operator, operand) => format!("{operator:?}({})", expression(operand)),
        Binary(operator, left, right) => format!("{operator:?}({},{})", expression(left), expression(right)),
        Conditional(parts) => format!("if({})", list(&parts[..], expression)),
        _ => FOREIGN.into(),
    }
}

/// Outputs are a set, so it does not matter in which order different ones are raised.
pub fn actions<'t>(written: impl IntoIterator<Item = &'t Action>) -> String {
    let raised = |action: &&Action| {
        if let ActionKind::Raise(raise) = &action.kind { Some(raise.event.to_string()) } else { None }
    };
    let mut written: Vec<_> = written.into_iter().collect();
    written
        .chunk_by_mut(|one, next| raised(one).and(raised(next)).is_some())
        .for_each(|raises| raises.sort_by_key(raised));
    written.into_iter().map(action).collect()
}

fn action(written: &Action) -> String {
    use ActionKind::*;
    let branch = |Branch { guard, body }: &Branch| format!("{}{{{}}}", expression(guard), actions(body));
    match &written.kind {
        Declare(variable) => format!("var {}={};", slot(&variable.slot), list(&variable.initial, expression)),
        Assign(target, value) => format!("{}={};", expression(target), expression(value)),
        Raise(raise) => format!("raise {}({});", raise.event, list(&raise.arguments, expression)),
        Set(timeout, time) => format!("set {}={};", timeout.text, duration(time)),
        Evaluate(value) => format!("{};", expression(value)),
        Block(body) => actions(body),
        If(branches) => format!("if {};", list(branches, branch)),
        Switch(subject, cases) => format!("switch {} {};", expression(subject), list(cases, branch)),
        For(counter, range, body) => format!("for {} {}{{{}}}", slot(counter), expression(range), actions(body)),
        Return(value) => format!("return {};", list(value, expression)),
        Assert(claim) => format!("assert {};", expression(claim)),
        Choice(_) | Havoc(..) => FOREIGN.into(),
    }
}
