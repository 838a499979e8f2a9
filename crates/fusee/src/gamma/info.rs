//! Summarises statecharts.

use fusee_core::Summary;
use fusee_machine::model::{Body, Statechart};

use super::opening::Opened;

pub fn summary(opened: &Opened) -> Summary {
    let components = &opened.library.components;
    let charts =
        || components.iter().filter_map(|one| if let Body::Statechart(chart) = &one.body { Some(chart) } else { None });
    let sum = |count: fn(&Statechart) -> usize| charts().map(count).sum();
    let parts = [
        ("interfaces", opened.library.interfaces.len()),
        ("components", components.len()),
        ("statecharts", charts().count()),
        ("regions", sum(|chart| chart.regions.len())),
        ("states", sum(|chart| chart.nodes.iter().filter(|node| node.kind.is_state()).count())),
        ("transitions", sum(|chart| chart.transitions.len())),
        ("variables", sum(|chart| chart.variables.len())),
        ("timeouts", sum(|chart| chart.timeouts.len())),
    ];
    Summary {
        language: "Gamma".into(),
        counts: parts.map(|(kind, count)| (kind.into(), count)).into(),
        properties: (1..).zip(opened.properties.iter().map(|property| property.text.clone())).collect(),
        ..Summary::default()
    }
}
