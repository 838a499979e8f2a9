//! What an edge says about the transition that it stands for.

use fusee_core::Span;
use fusee_machine::model::{Body, ComponentId, Guard, Library};

const LONGEST: usize = 56;

/// The trigger and the guard of a transition.
pub fn caption(library: &Library, class: ComponentId, transition: usize, quote: &dyn Fn(Span) -> String) -> String {
    let component = &library.components[class];
    let Body::Statechart(chart) = &component.body else { unreachable!("only statecharts have transitions") };
    let transition = &chart.transitions[transition];
    let trigger =
        transition.trigger.as_ref().map(|trigger| format!("when {}", library.trigger_text(component, trigger)));
    let guard = match &transition.guard {
        Guard::None => None,
        Guard::Else => Some("[else]".into()),
        Guard::When(guard) => Some(format!("[{}]", quote(guard.span))),
    };
    let text = trigger.into_iter().chain(guard).collect::<Vec<_>>().join(" ");
    let end = text.floor_char_boundary(LONGEST);
    format!("{}{}", &text[..end], if end < text.len() { " ..." } else { "" })
}
