use std::collections::BTreeSet;
use std::path::Path;

use fusee_circuit::{Design, Lit, Role, Sort};
use fusee_core::{Bundle, Diagnostics, Located, Sources};
use fusee_smv::Model;

pub fn open(files: &Bundle, settings: &[(&str, &str)]) -> Result<(Model, Sources), Vec<Located>> {
    let (mut sources, mut diagnostics) = (Sources::default(), Diagnostics::default());
    let settings: Vec<_> = settings.iter().map(|&(name, value)| (name.into(), value.into())).collect();
    match fusee_smv::open(files, &mut sources, Path::new("m.smv"), &settings, &mut diagnostics) {
        Some(model) => Ok((model, sources)),
        None => Err(diagnostics.into_sorted().into_iter().map(|error| sources.locate(error)).collect()),
    }
}

pub fn file(text: impl Into<Vec<u8>>) -> Bundle {
    Bundle::default().with("m.smv", text)
}

/// The text starts inside `main`.
pub fn load(text: &str) -> Model {
    open(&file(format!("MODULE main {text}")), &[]).unwrap_or_else(|errors| panic!("{text:.200}: {errors:?}")).0
}

pub fn errors(text: &str) -> Vec<Located> {
    open(&file(format!("MODULE main {text}")), &[]).err().unwrap_or_else(|| panic!("{text:.200} loads"))
}

/// A state, and the inputs of a step from it.
pub struct Point<'a> {
    design: &'a Design,
    values: Vec<u64>,
}

impl<'a> Point<'a> {
    pub fn new(design: &'a Design, state: u64, inputs: u64) -> Self {
        let system = &design.system;
        let mut values = vec![0; system.aig.nodes().len()];
        system.latches.iter().zip(0..).for_each(|(latch, bit)| values[latch.now.node()] = state >> bit & 1);
        system.inputs.iter().zip(0..).for_each(|(input, bit)| values[input.lit.node()] = inputs >> bit & 1);
        system.aig.evaluate(&mut values);
        Self { design, values }
    }

    pub fn holds(&self, lit: Lit) -> bool {
        lit.value_in(&self.values) & 1 != 0
    }

    fn all(&self, lits: &[Lit]) -> bool {
        lits.iter().all(|&lit| self.holds(lit))
    }

    fn code(&self, bits: impl DoubleEndedIterator<Item = Lit>) -> u64 {
        bits.rev().fold(0, |code, bit| code << 1 | u64::from(self.holds(bit)))
    }

    pub fn text(&self, name: &str) -> String {
        let signal = self.design.signals.iter().find(|signal| signal.name == name).expect(name);
        let (code, unused) = (self.code(signal.bits.iter().copied()) as i64, 64 - signal.bits.len());
        match &signal.sort {
            Sort::Enumeration(names) => names[code as usize].clone(),
            Sort::Integer(offset) => (offset + code).to_string(),
            Sort::Word { signed: true } => (code << unused >> unused).to_string(),
            _ => code.to_string(),
        }
    }

    pub fn number(&self, name: &str) -> i64 {
        self.text(name).parse().unwrap()
    }

    pub fn has_hazard(&self) -> bool {
        self.design.hazards.iter().any(|hazard| self.holds(hazard.condition))
    }

    fn describe(&self) -> String {
        let variables = self.design.signals.iter().filter(|signal| signal.role == Role::State);
        variables.map(|signal| self.text(&signal.name)).collect::<Vec<_>>().join(",")
    }
}

fn states(design: &Design) -> impl Iterator<Item = u64> {
    (0..1 << design.system.latches.len()).filter(|&state| Point::new(design, state, 0).all(&design.domain))
}

/// Every valuation of the declared types, with all inputs clear.
pub fn valuations(design: &Design) -> impl Iterator<Item = Point<'_>> {
    states(design).map(|state| Point::new(design, state, 0))
}

fn steps(design: &Design, state: u64) -> impl Iterator<Item = Point<'_>> {
    (0..1 << design.system.inputs.len()).map(move |inputs| Point::new(design, state, inputs))
}

/// The messages of the hazards that some valuation meets.
pub fn hazards(text: &str) -> Vec<String> {
    let design = &load(text).design;
    let can_occur = |lit| states(design).any(|state| steps(design, state).any(|point| point.holds(lit)));
    design.hazards.iter().filter(|hazard| can_occur(hazard.condition)).map(|hazard| hazard.message.clone()).collect()
}

/// Each reachable state with its successors, as in `*0>0|1 1>`. A star marks the initial ones.
pub fn graph(design: &Design) -> String {
    let system = &design.system;
    let point = |state| Point::new(design, state, 0);
    let is_initial = |state| {
        let point = point(state);
        let has_values =
            system.latches.iter().all(|latch| latch.initial.is_none_or(|value| point.holds(latch.now) == value));
        has_values && point.all(&system.initial) && point.all(&system.invariants)
    };
    let mut pending: Vec<u64> = (0..1 << system.latches.len()).filter(|&state| is_initial(state)).collect();
    let (mut seen, mut lines) = (BTreeSet::new(), BTreeSet::new());
    while let Some(state) = pending.pop() {
        if !seen.insert(state) {
            continue;
        }
        assert!(point(state).all(&design.domain));
        let allowed = steps(design, state).filter(|step| step.all(&system.step_constraints));
        let next = allowed.map(|step| step.code(system.latches.iter().map(|latch| latch.next)));
        let next: BTreeSet<u64> = next.filter(|&next| point(next).all(&system.invariants)).collect();
        let mut names: Vec<String> = next.iter().map(|&next| point(next).describe()).collect();
        names.sort();
        let star = if is_initial(state) { "*" } else { "" };
        assert!(lines.insert((point(state).describe(), star, names.join("|"))), "a state has two codes");
        pending.extend(next);
    }
    lines.iter().map(|(state, star, next)| format!("{star}{state}>{next}")).collect::<Vec<_>>().join(" ")
}
