//! Which locations and edges of each template some process gets to.

use std::collections::BTreeMap;

use fusee_core::{Exhausted, Stats};
use fusee_program::{Cells, Expr};
use fusee_timed::{Move, Network, Process, Replay, Transition};
use fusee_zones::{Discard, Observer};

use crate::{Linter, Report};

/// From the first hurdle of an edge to the last.
const HURDLES: [Discard; 8] = {
    use Discard::*;
    [Committed, Guard, Clocks, NoPartner, Priority, Assumption, Invariant, Fault]
};

pub(crate) struct Template<'a> {
    /// One of its processes. They all have the same graph.
    pub process: &'a Process,
    pub reached: Vec<bool>,
    pub taken: Vec<bool>,
    /// For each edge, the furthest that it came without being taken.
    pub hurdles: Vec<Option<Discard>>,
}

pub struct Coverage<'a> {
    network: &'a Network,
    pub(crate) templates: Vec<Template<'a>>,
    template_of: Vec<usize>,
    /// How many locations and edges have not been seen.
    missing: usize,
    errs: bool,
    /// Why the search did not begin or did not end.
    cut_short: Option<String>,
    stats: Stats,
}

impl<'a> Coverage<'a> {
    fn new(network: &'a Network) -> Self {
        let (mut templates, mut by_name) = (Vec::new(), BTreeMap::new());
        let mut template_of = |process: &'a Process| {
            *by_name.entry(&process.template).or_insert_with(|| {
                let (reached, taken) = (vec![false; process.locations.len()], vec![false; process.edges.len()]);
                templates.push(Template { process, reached, hurdles: vec![None; taken.len()], taken });
                templates.len() - 1
            })
        };
        let template_of = network.processes.iter().map(&mut template_of).collect();
        let missing = templates.iter().map(|template| template.reached.len() + template.taken.len()).sum();
        Self { network, templates, template_of, missing, errs: false, cut_short: None, stats: Stats::default() }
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
            let template = &mut self.templates[self.template_of[step.process]];
            mark(&mut template.taken[step.edge], &mut self.missing);
            mark(&mut template.reached[template.process.edges[step.edge].target], &mut self.missing);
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
        *self = Self::new(self.network);
    }

    fn has_enough(&self) -> bool {
        self.missing == 0
    }
}

impl<'a> Linter<'a> {
    /// One search serves both `locations` and `edges`.
    pub fn coverage(&self) -> Coverage<'a> {
        let mut coverage = Coverage::new(self.network);
        let searched = Replay::start(self.network).and_then(|_| {
            let searched = fusee_zones::observe(self.network, self.options, self.budget, &mut coverage);
            searched.map_err(|why| if why == Exhausted::Turn { Exhausted::Time } else { why }.to_string())
        });
        match searched {
            Ok(stats) => Coverage { stats, ..coverage },
            Err(reason) => Coverage { cut_short: Some(reason), ..coverage },
        }
    }

    /// Keeps of a report on the coverage only as much as the search has proved.
    pub(crate) fn qualified(&self, coverage: &Coverage, is_all_seen: bool, mut report: Report) -> Report {
        let mut has_stopwatches = false;
        let find = &mut |expr: &Expr| has_stopwatches |= matches!(expr, Expr::SetRate(..));
        self.network.program.walk(self.network.expressions(), find);
        if let Some(reason) = &coverage.cut_short {
            return Report::unknown(reason);
        }
        if coverage.errs && !is_all_seen {
            let unknown = || Report::unknown("a run may go wrong before it gets everywhere");
            return self.run_time_error().map_or_else(unknown, Report::from);
        }
        if has_stopwatches && report.outcome.verdict == fusee_core::Verdict::Holds {
            return Report::unknown("with stopwatches the search sees more than can happen");
        }
        report.outcome.stats = coverage.stats.clone();
        report
    }
}
