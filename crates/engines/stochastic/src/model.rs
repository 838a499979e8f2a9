//! A network, prepared for many runs.

use std::ops::Range;

use foldhash::HashMap;
use fusee_program::{Address, Cells, Expr, Extent, Routine, Shape};
use fusee_timed::{Location, Network, Obstacle, Process, Urgency};

use crate::compiler::{Compiler, rates_in};
use crate::conditions::{Condition, Real, Whole};
use crate::exits::{Action, Exit, action, conjunction, exits, refusal};
use crate::readers::Readers;

/// So many locations must share a rate before their processes race as one.
const LEAST_POOL: usize = 16;

pub struct Model<'a> {
    pub network: &'a Network,
    /// Processes that are alike in every label share theirs, so that many agents take no more cache than one.
    places: Vec<Place<'a>>,
    /// For each process, where its places begin.
    firsts: Vec<u32>,
    /// The rate of each member. A pool races under the number after the processes and the earlier pools.
    pub pools: Vec<Routine>,
    pub readers: Readers,
    /// The processes that can receive on each channel.
    pub listeners: HashMap<Address, Vec<usize>>,
    /// Each with its initial value.
    pub clocks: Vec<(Address, f64)>,
    /// Whether any invariant states a rate that a delay does not change.
    pub has_rates: bool,
    /// They run before and after the updates of each transition.
    pub hooks: [Option<Action>; 2],
}

pub struct Place<'a> {
    pub location: &'a Location,
    pub invariant: Option<Condition>,
    /// They state the rates that a delay does not change, and those that it does.
    pub rates: Option<Routine>,
    pub equations: Option<Routine>,
    pub exit_rate: Option<Real>,
    /// Internal and sending edges, and then receiving ones.
    pub outputs: Vec<Exit<'a>>,
    pub inputs: Vec<Exit<'a>>,
    pub invariant_curves: Range<usize>,
    /// Those of its invariant and its outputs. Those of its inputs follow, up to `all_curves`.
    pub curves: Range<usize>,
    pub all_curves: Range<usize>,
    /// Whether its delay has to be looked at after every event.
    pub is_restless: bool,
    /// If no clock, urgency or selection has a say in its delay: its rate, or 0 while no output is open.
    pub intensity: Option<Real>,
    /// Whether it has one output, which is open whenever it is due.
    pub is_certain: bool,
    pub pool: Option<usize>,
}

impl<'a> Model<'a> {
    pub fn new(network: &'a Network, compiler: &mut Compiler<'a>) -> Result<Self, Obstacle> {
        admit(network)?;
        let clocks = clocks(network);
        let mut model = Self {
            network,
            places: Vec::new(),
            firsts: Vec::new(),
            pools: Vec::new(),
            readers: Readers::new(network, clocks.iter().map(|&(clock, _)| clock)),
            listeners: HashMap::default(),
            clocks,
            has_rates: false,
            hooks: [&network.before_update, &network.after_update].map(|hook| action(compiler, hook)),
        };
        for (number, process) in network.processes.iter().enumerate() {
            model.add_places(compiler, number)?;
            for sync in process.edges.iter().filter_map(|edge| edge.sync.as_ref()).filter(|sync| !sync.sends) {
                for channel in Extent::of(&sync.channel).cells(1) {
                    let listeners = model.listeners.entry(channel).or_default();
                    listeners.extend((listeners.last() != Some(&number)).then_some(number));
                }
            }
        }
        model.admit_forks()?;
        compiler.place = None;
        model.has_rates = model.places.iter().any(|place| place.rates.is_some());
        model.form_pools(compiler);
        for (process, &first) in model.firsts.iter().enumerate() {
            for location in 0..network.processes[process].locations.len() {
                let Place { location: drawn, outputs, pool: None, .. } = &model.places[first as usize + location]
                else {
                    continue;
                };
                let guards = outputs
                    .chunk_by(|one, other| std::ptr::eq(one.edge, other.edge))
                    .flat_map(|same| &same[0].edge.guard);
                let read =
                    drawn.invariant.iter().chain(guards).map(|condition| &condition.expr).chain(&drawn.exit_rate);
                read.for_each(|expr| model.readers.add(compiler, expr, (process as u32, location as i32)));
            }
        }
        Ok(model)
    }

    /// Whether a committed process is served must be known before a branch is drawn.
    fn admit_forks(&self) -> Result<(), Obstacle> {
        let channels = |exit: &Exit| exit.edge.sync.as_ref().map(|sync| Extent::of(&sync.channel).cells(1));
        let committed = self.places.iter().filter(|place| place.location.urgency == Urgency::Committed);
        let awaited: Cells = committed.flat_map(|place| &place.inputs).filter_map(channels).collect();
        let mut forks = self.places.iter().flat_map(|place| &place.outputs).flat_map(|exit| &exit.forks);
        forks.find(|fork| channels(fork).is_some_and(|sent| awaited.overlaps(&sent))).map_or(Ok(()), |fork| {
            refusal("in a random run, an edge after a branchpoint cannot send to a committed location", fork.edge.span)
        })
    }

    fn add_places(&mut self, compiler: &mut Compiler, number: usize) -> Result<(), Obstacle> {
        let (process, before) = (&self.network.processes[number], self.network.processes[..number].last());
        let is_alike =
            before.is_some_and(|before| before.locations == process.locations && before.edges == process.edges);
        match self.firsts.last() {
            Some(&first)
                if is_alike && self.places[first as usize..].iter().all(|place| place.all_curves.is_empty()) =>
            {
                self.firsts.push(first)
            }
            _ => {
                self.firsts.push(self.places.len() as u32);
                for location in 0..process.locations.len() {
                    compiler.place = Some([number, location]);
                    self.places.push(place(compiler, process, location)?);
                }
            }
        }
        Ok(())
    }

    #[inline]
    pub fn processes(&self) -> usize {
        self.firsts.len()
    }

    #[inline]
    pub fn place(&self, process: usize, location: usize) -> &Place<'a> {
        &self.places[self.firsts[process] as usize + location]
    }

    /// Where nothing but a rate decides a delay, the fastest of `n` processes is as fast as one with `n` times the rate.
    fn form_pools(&mut self, compiler: &Compiler) {
        let shared_rate = |place: &Place| {
            let is_free = place.location.invariant.is_empty()
                && place.location.urgency == Urgency::Ordinary
                && !place.is_restless;
            let is_open = place.outputs.iter().any(|exit| exit.edge.guard.is_empty())
                && place.outputs.iter().all(|exit| !exit.is_urgent);
            if let (true, Some(Real::Computed(rate))) = (is_free && is_open, place.exit_rate) {
                Some(rate)
            } else {
                None
            }
        };
        let mut counts = HashMap::<Routine, usize>::default();
        for (number, process) in self.network.processes.iter().enumerate() {
            let rates = (0..process.locations.len()).filter_map(|location| shared_rate(self.place(number, location)));
            rates.for_each(|rate| *counts.entry(rate).or_default() += 1);
        }
        let processes = self.processes();
        for place in &mut self.places {
            let Some(rate) = shared_rate(place).filter(|rate| counts[rate] >= LEAST_POOL) else { continue };
            place.intensity = None;
            place.pool = self.pools.iter().position(|&known| known == rate).or_else(|| {
                let reader = ((processes + self.pools.len()) as u32, 0);
                place.location.exit_rate.iter().for_each(|rate| self.readers.add(compiler, rate, reader));
                self.pools.push(rate);
                Some(self.pools.len() - 1)
            });
        }
    }
}

fn admit(network: &Network) -> Result<(), Obstacle> {
    if let Some(obstacle) = network.refusals.first() {
        return Err(obstacle.clone());
    }
    if let Some(sync) = network.edges().filter_map(|edge| edge.sync.as_ref()).find(|sync| !sync.broadcast) {
        return refusal(
            "a send must not block in a random run, so this channel must be declared `broadcast`",
            sync.span,
        );
    }
    match network.locations().next() {
        Some(first) if network.has_priorities() => refusal("random runs cannot heed priorities", first.span),
        _ => Ok(()),
    }
}

/// In the order of their addresses.
fn clocks(network: &Network) -> Vec<(Address, f64)> {
    let mut clocks = std::collections::BTreeMap::new();
    let is_clock = |leaf: &Shape| matches!(leaf, Shape::Clock { .. });
    for variable in network.program.variables().filter(|variable| variable.shape.has(&is_clock)) {
        variable.shape.leaves(0, &mut |offset, leaf| {
            clocks.extend(is_clock(leaf).then_some((variable.address + offset as Address, 0.0)))
        });
    }
    clocks.extend(network.clocks.iter().map(|clock| (clock.address, f64::from(clock.initial))));
    clocks.extend(network.real_starts.iter().map(|start| (start.clock, start.value)));
    clocks.into_iter().collect()
}

fn place<'a>(compiler: &mut Compiler, process: &'a Process, index: usize) -> Result<Place<'a>, Obstacle> {
    let (location, first_curve) = (&process.locations[index], compiler.curves.len());
    let stated = location.invariant.iter().filter_map(|conjunct| rates_in(&conjunct.expr));
    let (equations, rates): (Vec<Expr>, Vec<Expr>) = stated.partition(|rates| compiler.reads_clocks(rates));
    let invariant = Some(compiler.condition(&conjunction(&location.invariant))).filter(|invariant| match invariant {
        Condition::All(parts) => !parts.is_empty(),
        other => !matches!(other, Condition::Data(Whole::Fixed(1))),
    });
    let invariant_curves = first_curve..compiler.curves.len();
    let outputs = exits(compiler, process, index, false)?;
    let curves = first_curve..compiler.curves.len();
    let inputs = exits(compiler, process, index, true)?;
    let is_untimed =
        |exit: &Exit| matches!(exit.guard, Condition::Data(_)) && !exit.is_urgent && exit.selected.is_empty();
    let is_memoryless = invariant.is_none() && location.urgency == Urgency::Ordinary && outputs.iter().all(is_untimed);
    let is_open = Expr::Any(outputs.iter().map(|exit| conjunction(&exit.edge.guard)).collect());
    let is_certain = is_memoryless && outputs.len() == 1 && !compiler.program.effects(&is_open).varies;
    let intensity = location.exit_rate.clone().filter(|_| is_memoryless).map(|rate| {
        if outputs.iter().any(|exit| exit.edge.guard.is_empty()) {
            rate
        } else {
            Expr::If(Box::new([is_open, rate, Expr::Real(0.0)]))
        }
    });
    Ok(Place {
        intensity: intensity.map(|intensity| compiler.real(&intensity)),
        is_certain,
        location,
        invariant,
        rates: compiler.effect(&Expr::Sequence(rates)),
        equations: compiler.effect(&Expr::Sequence(equations)),
        exit_rate: location.exit_rate.as_ref().map(|rate| compiler.real(rate)),
        outputs,
        inputs,
        is_restless: !curves.is_empty()
            || location.exit_rate.as_ref().is_some_and(|rate| compiler.program.effects(rate).varies),
        invariant_curves,
        curves,
        all_curves: first_curve..compiler.curves.len(),
        pool: None,
    })
}
