//! What an edge says about the transition that it stands for.

use fusee_core::Span;
use fusee_machine::model::{Binary, Body, Component, ComponentId, Guard, Library, Statechart, Trigger};

const LONGEST: usize = 56;

/// The trigger and the guard of a transition.
pub fn caption(library: &Library, class: ComponentId, transition: usize, quote: &dyn Fn(Span) -> String) -> String {
    let component = &library.components[class];
    let Body::Statechart(chart) = &component.body else { unreachable!("only statecharts have transitions") };
    let transition = &chart.transitions[transition];
    let trigger =
        transition.trigger.as_ref().map(|trigger| format!("when {}", spelled(library, component, chart, trigger)));
    let guard = match &transition.guard {
        Guard::None => None,
        Guard::Else => Some("[else]".into()),
        Guard::When(guard) => Some(format!("[{}]", quote(guard.span))),
    };
    let text = trigger.into_iter().chain(guard).collect::<Vec<_>>().join(" ");
    let end = text.floor_char_boundary(LONGEST);
    format!("{}{}", &text[..end], if end < text.len() { " ..." } else { "" })
}

fn spelled(library: &Library, component: &Component, chart: &Statechart, trigger: &Trigger) -> String {
    let operand = |inner: &Trigger| match (inner, spelled(library, component, chart, inner)) {
        (Trigger::Binary(..), text) => format!("({text})"),
        (_, text) => text,
    };
    match trigger {
        Trigger::Event(event) => library.event_name(component, *event),
        Trigger::Port(port) => format!("{}.any", component.ports[*port].name.text),
        Trigger::Any | Trigger::Clock(_) => "any".into(),
        Trigger::Cycle => "cycle".into(),
        Trigger::Timeout(timeout) => format!("timeout {}", chart.timeouts[*timeout].text),
        Trigger::Not(inner) => format!("!({})", spelled(library, component, chart, inner)),
        Trigger::Binary(operator, left, right) => {
            let symbol = match operator {
                Binary::And => "&&",
                Binary::Or => "||",
                Binary::Xor => "^",
                Binary::Imply => "->",
                _ => "==",
            };
            format!("{} {symbol} {}", operand(left), operand(right))
        }
    }
}
