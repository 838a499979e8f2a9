//! What a sentence asks for, in English.

use fusee_core::Rational;
use fusee_requirements::{Duration, Expr, Kind, ScopeKind, Sentence, Timing};

use crate::parse::COMPARISONS;
use crate::show::{show, show_number};

/// Where it applies, what triggers it, and what each trigger asks for.
pub fn explain(sentence: &Sentence) -> String {
    let whole = if sentence.scope.is_some() { "the interval" } else { "the run" };
    let scope = sentence.scope.as_ref().map_or("the whole run".into(), |scope| intervals(scope.kind, &scope.mode));
    let trigger = match &sentence.condition {
        None => format!("the first step of {whole}"),
        Some(condition) if condition.is_edge => {
            format!("each step at which {} becomes true, or {whole} starts with it", term(&condition.expr))
        }
        Some(condition) => format!("each step at which {} holds", term(&condition.expr)),
    };
    let chance = sentence.probability.as_ref().map_or(String::new(), |probability| {
        let (symbol, _) = COMPARISONS[probability.comparison as usize];
        format!("With probability {symbol} {}, ", show_number(&probability.bound, false))
    });
    format!("It applies to {scope}. It is triggered at {trigger}. {chance}{}.", duty(sentence, whole))
}

fn term(expr: &Expr) -> String {
    let is_bare = matches!(expr.kind(), Kind::Variable(_) | Kind::Bool(_));
    if is_bare { show(expr) } else { format!("({})", show(expr)) }
}

fn time(Duration { amount, unit, .. }: &Duration) -> String {
    format!("{} {}{}", show_number(amount, false), unit.name(), if *amount == Rational::ONE { "" } else { "s" })
}

fn intervals(kind: ScopeKind, mode: &Expr) -> String {
    let mode = term(mode);
    match kind {
        ScopeKind::In => format!("each interval in which {mode} holds"),
        ScopeKind::NotIn | ScopeKind::OnlyIn => format!("each interval in which {mode} does not hold"),
        ScopeKind::Before => format!("the interval before {mode} first holds, which is the whole run if it never does"),
        ScopeKind::After => format!("the interval from when {mode} first ceases to hold, to the end of the run"),
        ScopeKind::OnlyBefore => format!("the interval from when {mode} first holds, to the end of the run"),
        ScopeKind::OnlyAfter => {
            format!("the interval before {mode} first ceases to hold, which is the whole run if it never does")
        }
    }
}

fn duty(sentence: &Sentence, whole: &str) -> String {
    let is_only = sentence.scope.as_ref().is_some_and(|scope| scope.kind.is_only());
    let response = term(&sentence.response);
    let must = |value: bool| format!("{response} must {}", if value { "hold" } else { "be false" });
    let (wanted, unless_ended) = (must(!is_only), format!("unless {whole} ends first"));
    let throughout = |wanted| format!("{wanted} at each step from the trigger to the end of {whole}");
    let sometime = |wanted| format!("{wanted} at some step from the trigger to the end of {whole}");
    match (sentence.timing.as_ref().unwrap_or(&Timing::Eventually), is_only) {
        (Timing::Immediately, _) => format!("{wanted} at the trigger"),
        (Timing::Next, _) => format!("{wanted} one step after the trigger, {unless_ended}"),
        (Timing::Finally, _) => format!("{wanted} at the last step of {whole}, if it has one"),
        (Timing::Always, false) | (Timing::Eventually, true) => throughout(wanted),
        (Timing::Always, true) | (Timing::Eventually, false) => sometime(wanted),
        (Timing::Never, false) => throughout(must(false)),
        (Timing::Never, true) => sometime(must(true)),
        (Timing::Within(limit), false) | (Timing::For(limit), true) => {
            format!("{wanted} at the trigger or at most {} later, {unless_ended}", time(limit))
        }
        (Timing::Within(limit), true) | (Timing::For(limit), false) => {
            format!("{wanted} at the trigger and at each step of {whole} that is at most {} later", time(limit))
        }
        (Timing::After(limit), false) => format!(
            "{} from the trigger until {} later, and must hold at the step after that, {unless_ended}",
            must(false),
            time(limit)
        ),
        (Timing::After(limit), true) => {
            format!(
                "Within {whole}, {response} must not first hold just one step more than {} after the trigger",
                time(limit)
            )
        }
        (Timing::Until(stop), false) | (Timing::Before(stop), true) => {
            format!("{wanted} from the trigger until just before {} holds, or else to the end of {whole}", term(stop))
        }
        (Timing::Until(stop), true) | (Timing::Before(stop), false) => format!(
            "{wanted} at some step from the trigger on that is earlier than the next with {}, {unless_ended}",
            term(stop)
        ),
    }
}
