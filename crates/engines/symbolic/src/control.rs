//! Tells the control of a system from its data, by the width of its variables.

use std::collections::BTreeMap;

use fusee_circuit::{Input, Label, System};

/// A variable with more bits is data.
pub(crate) const WIDEST_CONTROL: usize = 8;

/// The positions of the bits of each variable.
pub(crate) fn variables(labels: impl Iterator<Item = Label>) -> Vec<Vec<usize>> {
    let mut variables = BTreeMap::<_, Vec<usize>>::new();
    for (position, label) in labels.enumerate() {
        variables.entry(label.variable.ok_or(position)).or_default().push(position);
    }
    variables.into_values().collect()
}

/// The system in which data have any value at any time. It has more runs, and its proofs need not mention data.
pub(crate) fn without_data(system: &System) -> Option<System> {
    let mut is_data = vec![false; system.latches.len()];
    for bits in variables(system.latches.iter().map(|latch| latch.label)) {
        bits.iter().for_each(|&bit| is_data[bit] = bits.len() > WIDEST_CONTROL);
    }
    // These conditions must read no input.
    if !is_data.contains(&true) || !system.initial.is_empty() || !system.invariants.is_empty() {
        return None;
    }
    let (mut control, mut is_data) = (system.clone(), is_data.into_iter());
    let data = control.latches.extract_if(.., |_| is_data.next() == Some(true));
    control.inputs.extend(data.map(|latch| Input { lit: latch.now, label: latch.label }));
    Some(control)
}
