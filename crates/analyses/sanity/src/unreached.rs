//! Locations and edges that no process gets to, with one slip for each cause.

use fusee_core::Verdict;
use fusee_timed::Edge;
use fusee_zones::Discard;

use crate::coverage::{Coverage, Template};
use crate::{EDGES, LOCATIONS, Linter, Report, Slip, edge_name};

/// A location that is not reached, for a reason of its own.
struct Cause {
    location: usize,
    /// An edge into it from a location that is reached.
    entry: Option<usize>,
    /// The other locations that are cut off with it.
    behind: Vec<usize>,
}

impl Template<'_> {
    fn edges(&self) -> impl Iterator<Item = (usize, &Edge)> {
        self.process.edges.iter().enumerate()
    }

    fn causes(&self) -> Vec<Cause> {
        let into = |location| self.edges().filter(move |(_, edge)| edge.target == location && edge.source != location);
        let entry = |location| into(location).find(|(_, edge)| self.reached[edge.source]).map(|(index, _)| index);
        let unreached = (0..self.reached.len()).filter(|&location| !self.reached[location]);
        let (plain, in_cycles): (Vec<_>, Vec<_>) =
            unreached.partition(|&location| entry(location).is_some() || into(location).next().is_none());
        let mut explained = self.reached.clone();
        plain.iter().for_each(|&location| explained[location] = true);
        let mut causes = Vec::new();
        for (position, &location) in plain.iter().chain(&in_cycles).enumerate() {
            if std::mem::replace(&mut explained[location], true) && position >= plain.len() {
                continue;
            }
            let (mut behind, mut pending) = (Vec::new(), vec![location]);
            while let Some(source) = pending.pop() {
                for edge in self.process.edges.iter().filter(|edge| edge.source == source) {
                    if !std::mem::replace(&mut explained[edge.target], true) {
                        behind.push(edge.target);
                        pending.push(edge.target);
                    }
                }
            }
            causes.push(Cause { location, entry: entry(location), behind });
        }
        causes
    }

    /// For an edge whose source is reached.
    fn why_not_taken(&self, edge: usize) -> &'static str {
        match self.hurdles[edge] {
            None if self.process.edges[edge].guard.is_empty() => "nobody sends while it is ready to receive",
            None => "nobody sends while its guard holds",
            Some(Discard::Committed) => "another process is always in a committed location",
            Some(Discard::Guard) => "its guard is never true",
            Some(Discard::Clocks) => "the clocks never meet the guards",
            Some(Discard::NoPartner) => "nobody is ready to receive",
            Some(Discard::Priority) => "a transition of higher priority always goes first",
            Some(Discard::Assumption) => "its update cannot be completed",
            Some(Discard::Invariant) => "it would break an invariant",
            Some(Discard::Fault) => "it goes wrong",
        }
    }

    fn location_slip(&self, Cause { location, entry, behind }: &Cause) -> Slip {
        let (process, place) = (self.process, &self.process.locations[*location]);
        let why = match *entry {
            Some(edge) => {
                format!(
                    "{} is never taken, since {}",
                    edge_name(process, &process.edges[edge]),
                    self.why_not_taken(edge)
                )
            }
            None => "no path leads to it from the initial location".into(),
        };
        let more = match behind.as_slice() {
            [] => String::new(),
            [one] => format!(" (nor can {} behind it)", process.locations[*one].name),
            many => format!(" (nor can {} locations behind it)", many.len()),
        };
        Slip {
            message: format!("{}.{} cannot be reached{more}: {why}", process.template, place.name),
            span: place.span,
        }
    }
}

impl Linter<'_> {
    pub fn locations(&self, coverage: &Coverage) -> Report {
        let slips = coverage.templates.iter().flat_map(|template| {
            let slips = template.causes().into_iter().map(|cause| template.location_slip(&cause));
            slips.filter(|slip| !(self.allows)(LOCATIONS, slip.span))
        });
        let is_all_seen = coverage.templates.iter().all(|template| !template.reached.contains(&false));
        self.qualified(coverage, is_all_seen, Report::of(slips.collect()))
    }

    /// `beside_locations` leaves out the slips whose cause that check reports.
    pub fn edges(&self, coverage: &Coverage, beside_locations: bool) -> Report {
        let slips: Vec<_> = coverage.templates.iter().flat_map(|template| self.edge_slips(template)).collect();
        let (shared, own): (Vec<_>, Vec<_>) =
            slips.into_iter().partition(|&(_, is_shared)| is_shared && beside_locations);
        let mut report = Report::of(own.into_iter().map(|(slip, _)| slip).collect());
        if !shared.is_empty() {
            report.outcome.verdict = Verdict::Fails;
            report.outcome.notes.push("the edges of locations that cannot be reached are not listed again".into());
        }
        let is_all_seen = coverage.templates.iter().all(|template| !template.taken.contains(&false));
        self.qualified(coverage, is_all_seen, report)
    }

    /// Each with whether it comes with a location that is not reached.
    fn edge_slips(&self, template: &Template) -> Vec<(Slip, bool)> {
        let process = template.process;
        let is_meant = |location: usize| (self.allows)(LOCATIONS, process.locations[location].span);
        let slip = |edge: &Edge, why: &str| Slip {
            message: format!("{} of {} is never taken: {why}", edge_name(process, edge), process.template),
            span: edge.span,
        };
        let mut slips = Vec::new();
        for (index, edge) in
            template.edges().filter(|&(index, edge)| !template.taken[index] && template.reached[edge.source])
        {
            let is_shared = !template.reached[edge.target];
            if !(is_shared && is_meant(edge.target)) {
                slips.push((slip(edge, template.why_not_taken(index)), is_shared));
            }
        }
        for cause in template.causes().iter().filter(|cause| cause.entry.is_none() && !is_meant(cause.location)) {
            let mut exits = process.edges.iter().filter(|edge| edge.source == cause.location);
            let exit = exits.find(|edge| !(self.allows)(EDGES, edge.span));
            slips.extend(exit.map(|edge| (slip(edge, "its source cannot be reached"), true)));
        }
        slips.retain(|(slip, _)| !(self.allows)(EDGES, slip.span));
        slips
    }
}
