//! Which locations and edges of each template some process gets to.

use std::collections::BTreeMap;

use fusee_core::{Exhausted, Stats, Verdict};
use fusee_program::Cells;
use fusee_timed::{Move, Network, Process, Replay, Transition};
use fusee_zones::{Discard, Observer};

use crate::{Linter, Report};

/// From the first hurdle of an edge to the last.
const HURDLES: [Discard; 8] = {
    use Discard::*;
    [Committed, Guard, Clocks, NoPartner, Priority, Assumption, Invariant, Fault]
};

const DOUBT: &str = "with stopwatches the search sees more than can happen";

pub(crate) struct Template<'a> {
    /// One of its processes. They all have the same graph.
    pub process: &'a Process,
    pub reached: Vec<bool>,
    pub taken: Vec<bool>,
    /// The edges that a replayed run has taken.
    witnessed: Vec<bool>,
    /// For each edge, the furthest that it came without being taken.
    pub hurdles: Vec<Option<Discard>>,
}

pub struct Coverage<'a> {
    network: &'a Network,
    pub(crate) templates: Vec<Template<'a>>,
    template_of: Vec<usize>,
    /// How many locations and edges have not been seen.
    missing: usize,
    /// How many edges have been seen, but not on a replayed run.
    unwitnessed: usize,
    has_stopwatches: bool,
    has_start: bool,
    errs: bool,
    /// Why the search did not begin, did not end or shows nothing. Only what is certain is marked then.
    cut_short: Option<String>,
    stats: Stats,
}

impl<'a> Coverage<'a> {
    fn new(network: &'a Network) -> Self {
        let (mut templates, mut by_name) = (Vec::new(), BTreeMap::new());
        let mut template_of = |process: &'a Process| {
            *by_name.entry(&process.template).or_insert_with(|| {
                let (reached, taken) = (vec![false; process.locations.len()], vec![false; process.edges.len()]);
                templates.push(Template {
                    process,
                    reached,
                    hurdles: vec![None; taken.len()],
                    witnessed: taken.clone(),
                    taken,
                });
                templates.len() - 1
            })
        };
        let template_of = network.processes.iter().map(&mut template_of).collect();
        let missing = templates.iter().map(|template| template.reached.len() + template.taken.len()).sum();
        Self {
            network,
            templates,
            template_of,
            missing,
            unwitnessed: 0,
            has_stopwatches: fusee_zones::has_stopwatches(network),
            has_start: false,
            errs: false,
            cut_short: None,
            stats: Stats::default(),
        }
    }

    fn take(&mut self, template: usize, edge: usize) {
        let template = &mut self.templates[template];
        self.unwitnessed += usize::from(!template.taken[edge]);
        mark(&mut template.taken[edge], &mut self.missing);
        mark(&mut template.reached[template.process.edges[edge].target], &mut self.missing);
    }

    fn witness(&mut self, template: usize, edge: usize) {
        self.take(template, edge);
        mark(&mut self.templates[template].witnessed[edge], &mut self.unwitnessed);
    }

    fn cut_short(mut self, reason: String) -> Self {
        self.restart();
        Self { cut_short: Some(reason), ..self }
    }
}

fn mark(seen: &mut bool, missing: &mut usize) {
    *missing -= usize::from(!std::mem::replace(seen, true));
}

impl Observer for Coverage<'_> {
    fn reads(&self) -> Cells {
        Cells::new()
    }

    fn state(&mut self, cells: &[i32]) {
        for (process, &template) in self.network.processes.iter().zip(&self.template_of) {
            mark(&mut self.templates[template].reached[cells[process.cell as usize] as usize], &mut self.missing);
        }
    }

    fn taken(&mut self, transition: &Transition) {
        for step in &transition.moves {
            self.take(self.template_of[step.process], step.edge);
        }
    }

    fn discarded(&mut self, moves: &[Move], why: Discard) {
        self.errs |= why == Discard::Fault;
        let rank = |hurdle: Option<Discard>| HURDLES.iter().position(|&known| Some(known) == hurdle);
        for step in moves {
            let furthest = &mut self.templates[self.template_of[step.process]].hurdles[step.edge];
            if rank(Some(why)) > rank(*furthest) {
                *furthest = Some(why);
            }
        }
    }

    fn restart(&mut self) {
        let earlier = std::mem::replace(self, Self { has_start: true, ..Self::new(self.network) });
        self.state(self.network.program.memory.state());
        for (index, template) in earlier.templates.iter().enumerate() {
            let edges = (0..template.witnessed.len()).filter(|&edge| template.witnessed[edge]);
            edges.for_each(|edge| self.witness(index, edge));
        }
    }

    fn has_enough(&self) -> bool {
        self.missing == 0
    }

    fn wants_runs(&self) -> bool {
        true
    }

    fn is_doubtful(&self) -> bool {
        self.has_stopwatches && self.unwitnessed > 0
    }

    fn lacks(&self, process: usize, edge: usize) -> bool {
        !self.templates[self.template_of[process]].witnessed[edge]
    }

    fn witnessed(&mut self, transition: &Transition) {
        transition.moves.iter().for_each(|step| self.witness(self.template_of[step.process], step.edge));
    }
}

impl<'a> Linter<'a> {
    /// Random runs and one search serve both `locations` and `edges`.
    pub fn coverage(&self) -> Coverage<'a> {
        let mut coverage = Coverage::new(self.network);
        if let Err(reason) = Replay::start(self.network) {
            return Coverage { cut_short: Some(reason), ..coverage };
        }
        coverage.restart();
        match fusee_zones::observe(self.network, self.options, self.budget, &mut coverage) {
            Ok(_) if coverage.has_enough() && coverage.is_doubtful() => coverage.cut_short(DOUBT.into()),
            Ok(stats) => Coverage { stats, ..coverage },
            Err(Exhausted::Turn) => coverage.cut_short(Exhausted::Time.to_string()),
            Err(why) => coverage.cut_short(why.to_string()),
        }
    }

    /// Keeps of a report on the coverage only as much as the search has proved.
    pub(crate) fn qualified(&self, coverage: &Coverage, is_all_seen: bool, mut report: Report) -> Report {
        if let Some(reason) = coverage.cut_short.as_ref().filter(|_| !(coverage.has_start && is_all_seen)) {
            return Report::unknown(reason);
        }
        if coverage.errs && !is_all_seen {
            let unknown = || Report::unknown("a run may go wrong before it gets everywhere");
            return self.run_time_error().map_or_else(unknown, Report::from);
        }
        if coverage.is_doubtful() && report.outcome.verdict == Verdict::Holds {
            return Report::unknown(DOUBT);
        }
        report.outcome.stats = coverage.stats.clone();
        report
    }
}
