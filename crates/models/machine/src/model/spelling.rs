//! Events and triggers as users write them.

use super::{Binary, Body, Component, EventRef, Library, Trigger};

impl Library {
    pub fn event_name(&self, component: &Component, event: EventRef) -> String {
        format!("{}.{}", component.ports[event.port].name.text, self.event(component, event).name.text)
    }

    pub fn trigger_text(&self, component: &Component, trigger: &Trigger) -> String {
        let operand = |operand: &Trigger, around: Option<Binary>| {
            let text = self.trigger_text(component, operand);
            match operand {
                Trigger::Binary(inner @ (Binary::And | Binary::Or), ..) if Some(*inner) == around => text,
                Trigger::Binary(..) => format!("({text})"),
                _ => text,
            }
        };
        match (trigger, &component.body) {
            (Trigger::Event(event), _) => self.event_name(component, *event),
            (Trigger::Port(port), _) => format!("{}.any", component.ports[*port].name.text),
            (Trigger::Any, _) => "any".into(),
            (Trigger::Cycle, _) => "cycle".into(),
            (Trigger::Timeout(timeout), Body::Statechart(chart)) => {
                format!("timeout {}", chart.timeouts[*timeout].text)
            }
            (Trigger::Clock(clock), Body::Adapter(adapter)) => adapter.clocks[*clock].name.text.clone(),
            (Trigger::Timeout(_) | Trigger::Clock(_), _) => unreachable!("it was declared in its component"),
            (Trigger::Not(inner), _) => format!("!{}", operand(inner, None)),
            (Trigger::Binary(operator, left, right), _) => {
                let symbol = match operator {
                    Binary::And => "&&",
                    Binary::Or => "||",
                    Binary::Xor => "^",
                    Binary::Imply => "->",
                    _ => "==",
                };
                format!("{} {symbol} {}", operand(left, Some(*operator)), operand(right, Some(*operator)))
            }
        }
    }
}
