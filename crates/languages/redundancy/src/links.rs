//! The links of a system, and the names that they have in its model.

use fusee_core::Span;
use fusee_divisions::{Division, Scenario};

use crate::configuration::{Configuration, Connection, Source, divided};
use crate::types::Type;

/// All names are those in the module that holds the link.
pub(crate) struct Link {
    pub source: Source,
    pub kind: Type,
    pub span: Span,
    pub ends: Vec<Division>,
    /// The stem of the names that belong to it.
    pub name: String,
    pub sent: String,
    /// The stem of the names of its stages, if it is delayed. Links with the same one are delayed together.
    pub channel: Option<String>,
    pub delayed: String,
    pub substitute: String,
}

impl Link {
    pub fn injector(&self) -> String {
        format!("{}_AFTER_FAILURE", self.name)
    }

    pub fn received(&self, is_injected: bool) -> String {
        if is_injected { format!("{}.OUT1", self.injector()) } else { self.delayed.clone() }
    }
}

pub(crate) fn stage(channel: &str, stage: u32) -> String {
    format!("{channel}_DELAYED{stage}")
}

impl Configuration {
    /// One for each signal that an instance receives, however often.
    pub(crate) fn links_to_unit(&self, unit: usize, division: u32) -> Vec<Link> {
        let (unit, mut links) = (&self.units[unit], Vec::<Link>::new());
        for Connection { source, span } in unit.connections_of(division) {
            let (name, channel) = match *source {
                _ if links.iter().any(|link| link.source == *source) => continue,
                Source::Constant(_) => continue,
                Source::Input { .. } => (self.name_of(source), self.name_of(source)),
                Source::Unit { unit, output, division } => {
                    let unit = &self.units[unit];
                    (divided(&format!("{}_{}", unit.module, unit.outputs[output].0), division), unit.instance(division))
                }
            };
            let channel = Some(channel).filter(|_| unit.max_delay > 0);
            let position = links.iter().filter(|link| link.channel == channel).count();
            let delayed = channel
                .as_ref()
                .map_or(name.clone(), |channel| format!("{}.OUT{position}", stage(channel, unit.max_delay)));
            let mut ends: Vec<_> = self
                .division_of(source)
                .into_iter()
                .chain([Division { group: unit.group, number: division }])
                .collect();
            ends.dedup();
            let (source, kind, sent, substitute) =
                (source.clone(), self.type_of(source), name.clone(), format!("{delayed}_SUBS"));
            links.push(Link { source, kind, span: *span, ends, name, sent, channel, delayed, substitute });
        }
        links
    }

    /// One for each division of each output. An input gets there as it is, and so does the division that stands in
    /// for a dropped one.
    pub(crate) fn links_to_outputs(&self) -> Vec<Link> {
        let mut links = Vec::<Link>::new();
        for output in &self.outputs {
            for (number, Connection { source, span }) in (1..).zip(output.sources.iter().flatten()) {
                let (source, ends) = match *source {
                    Source::Unit { unit, output, division } => match self.units[unit].retained {
                        Some(kept) if kept != division => (Source::Unit { unit, output, division: kept }, None),
                        _ => (source.clone(), self.division_of(source)),
                    },
                    _ => (source.clone(), None),
                };
                let (name, sent, kind) = (divided(&output.name, number), self.name_of(&source), self.type_of(&source));
                let is_shared = links.iter().any(|link| link.source == source && !link.ends.is_empty());
                let substitute = format!("{}_SUBS", if is_shared { &name } else { &sent });
                let (ends, delayed) = (ends.into_iter().collect(), sent.clone());
                links.push(Link { source, kind, span: *span, ends, name, sent, channel: None, delayed, substitute });
            }
        }
        links
    }

    /// The divisions whose latches are among these names, if they are those of a model for several scenarios.
    pub fn switched_in(&self, names: &[&str]) -> Option<Scenario> {
        let divisions = self
            .groups
            .iter()
            .enumerate()
            .flat_map(|(group, one)| (1..=one.divisions).map(move |number| Division { group, number }));
        let failing = divisions.filter(|&division| names.contains(&&*self.switch(division))).collect();
        names.contains(&crate::generation::MAY_VANISH).then_some(Scenario { failing, vanishing: true })
    }

    /// The latch that says whether a division fails.
    pub(crate) fn switch(&self, Division { group, number }: Division) -> String {
        let name = &self.groups[group].name;
        let stem = if crate::types::is_identifier(name) { name.clone() } else { format!("GROUP{}", group + 1) };
        divided(&stem, number) + "_FAILS"
    }
}
