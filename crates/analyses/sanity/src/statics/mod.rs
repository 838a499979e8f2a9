//! Checks that read a network and do not run it, so that they work on hybrid and stochastic ones too.

mod bounds;
mod channels;
mod guards;
mod paces;
mod progress;
mod rates;
mod sampling;
mod updates;

use std::collections::BTreeMap;

use fusee_program::{Expr, Extent};
use fusee_timed::{Network, Process};

pub(crate) use channels::Ends;
pub use channels::{blocking_sends, input_choices, unmatched_channels};
pub use guards::impossible_guards;
pub use paces::conflicting_derivatives;
pub(crate) use progress::zeno_suspects;
pub use rates::unusable_rates;
pub use sampling::untimeable_guards;
pub use updates::order_dependent_updates;

use crate::Slip;

/// Whether it has rates, weights or differential equations.
pub fn is_stochastic(network: &Network) -> bool {
    let has_flow = |expr: &Expr| expr.contains(|part| matches!(part, Expr::Flow(flow) if flow.is_rate && !flow.hybrid));
    network.locations().any(|location| location.exit_rate.is_some())
        || network.edges().any(|edge| !edge.weights.is_empty())
        || network.expressions().any(has_flow)
}

/// The slips that all the processes of a template have. One that depends on the arguments is usually meant.
fn common_to_template(network: &Network, find: impl Fn(&Process) -> Vec<Slip>) -> Vec<Slip> {
    let mut common: BTreeMap<&str, Vec<Slip>> = BTreeMap::new();
    for process in &network.processes {
        match common.get_mut(process.template.as_str()) {
            None => drop(common.insert(&process.template, find(process))),
            Some(slips) if slips.is_empty() => {}
            Some(slips) => {
                let own = find(process);
                slips.retain(|slip| own.iter().any(|other| other.span == slip.span));
            }
        }
    }
    common.into_values().flatten().collect()
}

/// The name of what lies at an address, or of its whole variable if it is computed.
fn name_at(network: &Network, address: &Expr) -> String {
    let (program, extent) = (&network.program, Extent::of(address));
    let whole = || program.variable_at(extent.first).map(|variable| variable.name.clone());
    if extent.is_exact() { program.name_of(extent.first) } else { whole() }.unwrap_or_default()
}
