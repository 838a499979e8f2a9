//! Between runs with exact delays and UPPAAL's symbolic traces.

use fusee_program::Storage;
use fusee_timed::{Divergence, Network, Replay, Run, State, Transition};
use fusee_uppaal::xtr;
use fusee_zones::Difference;

use crate::TraceFormat;

pub fn write(network: &Network, run: &Run, format: Option<TraceFormat>) -> Result<String, String> {
    let mut replay = Replay::start(network)?;
    run.iter().try_for_each(|step| replay.push(step))?;
    let transitions: Vec<Transition> = run.iter().filter_map(|step| step.transition.clone()).collect();
    let zones = fusee_zones::zones_along(network, &transitions)
        .map_err(|position| format!("internal error: step {} has no zone", position + 1))?;
    let reached = replay.states().iter().enumerate().filter(|&(row, _)| row == 0 || run[row - 1].transition.is_some());
    let variables = xtr::variables(network);
    let states = reached.zip(zones).map(|((_, state), zone)| xtr::State {
        locations: network.processes.iter().map(|process| state.cells[process.cell as usize] as usize).collect(),
        values: variables.iter().map(|&address| (address, cell(network, state, address))).collect(),
        bounds: zone.into_iter().filter_map(bound).collect(),
    });
    let trace = xtr::Trace { states: states.collect(), transitions };
    Ok(match format {
        Some(TraceFormat::Concrete) => xtr::concrete_text(network, &trace, run)?,
        Some(TraceFormat::Symbolic) => xtr::symbolic_text(network, &trace),
        Some(TraceFormat::Xml) => xtr::xml(network, &trace),
        _ => xtr::write(&trace, network),
    })
}

fn cell(network: &Network, state: &State, address: i32) -> i32 {
    usize::try_from(address).map_or_else(|_| network.program.memory[address], |at| state.cells[at])
}

/// A bound that the format cannot hold is left out.
fn bound(Difference { left, right, bound, strict }: Difference) -> Option<xtr::Bound> {
    let clock = |number: usize| number.checked_sub(1).map_or(xtr::Clock::Zero, xtr::Clock::Model);
    let bound = i32::try_from(bound).ok().filter(|bound| bound.checked_mul(2).is_some())?;
    Some(xtr::Bound { left: clock(left), right: clock(right), bound, strict })
}

/// Takes the transitions of a saved trace, with delays that allow them, and compares its locations and variables.
pub fn follow(network: &Network, replay: &mut Replay, saved: &xtr::Trace) -> Result<(), Divergence> {
    let mut possible = saved.transitions.len();
    let run = loop {
        match fusee_zones::schedule(network, &saved.transitions[..possible]) {
            Ok(run) => break run,
            Err(position) if position < possible => possible = position,
            Err(_) => break Run::new(),
        }
    };
    let compare = |step: usize, replay: &Replay| {
        let found = saved.states.get(step).zip(replay.states().last());
        found
            .and_then(|(saved, state)| difference(network, saved, state))
            .map_or(Ok(()), |reason| Err(Divergence { step, reason }))
    };
    let mut step = 0;
    compare(step, replay)?;
    for next in &run {
        step += usize::from(next.transition.is_some());
        replay.push(next).map_err(|reason| Divergence { step, reason })?;
        compare(step, replay)?;
    }
    match saved.transitions.get(step) {
        None => Ok(()),
        Some(transition) => Err(Divergence { step: step + 1, reason: replay.why_never(transition) }),
    }
}

fn difference(network: &Network, saved: &xtr::State, state: &State) -> Option<String> {
    let mut places = network.processes.iter().zip(&saved.locations);
    let misplaced = places.find_map(|(process, &stored)| {
        let found = state.cells[process.cell as usize] as usize;
        let name = |at: usize| process.locations.get(at).map_or("no location", |location| &location.name);
        (found != stored).then(|| format!("{} is in {}, but the trace has {}", process.name, name(found), name(stored)))
    });
    misplaced.or_else(|| {
        saved.values.iter().find_map(|&(address, stored)| {
            // UPPAAL promises nothing about a meta variable between transitions.
            network.program.variable_at(address).filter(|variable| variable.storage != Storage::Meta)?;
            let found = Some(cell(network, state, address)).filter(|&found| found != stored)?;
            Some(format!("{} is {found}, but the trace has {stored}", network.program.name_of(address)?))
        })
    })
}
