//! Summarises statecharts.

use fusee_core::{Diagnostic, Event, Summary};
use fusee_machine::model::{Body, Statechart};

use fusee_statecharts::Obstacle;

use super::Session;
use super::opening::Opened;

impl Session<'_> {
    pub fn info(&self, counts_states: bool) -> Result<(), Diagnostic> {
        let mut summary = summary(self.opened);
        if counts_states {
            let design = self.design()?;
            summary.reachable_states = self.call.count_states(|budget| {
                fusee_statecharts::count_states(&design, budget).map_err(|obstacle| match obstacle {
                    Obstacle::Refused(why) => why.reason,
                    Obstacle::Exhausted(why) => why.to_string(),
                })
            });
        }
        (self.call.emit)(Event::Summary(summary));
        Ok(())
    }
}

fn summary(opened: &Opened) -> Summary {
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
