//! Makes a circuit of a machine, with its loops unrolled as far as any run needs.

use fusee_circuit::{Lit, System, Tastes};
use fusee_core::{Budget, Exhausted, Span};
use fusee_machine::circuit::{Circuit, Environment, Manner, Trouble};
use fusee_machine::lower_with;
use fusee_machine::model::Refusal;
use fusee_program::Address;
use fusee_symbolic::{Fate, Options, survey};

use crate::{Design, Obstacle};

const ROUNDS: [usize; 5] = [4, 8, 16, 64, 256];
/// For finding out whether a loop can go on, unless the user sets a timeout.
const LOOP_SECONDS: f64 = 10.0;

pub struct Encoding<'a> {
    pub circuit: Circuit<'a>,
    /// Why, and where, the circuit may lack some runs of the machine.
    pub gap: Option<(String, Span)>,
}

pub fn encode<'a>(
    environment: &'a Environment<'a>,
    marks: &[Address],
    manner: Manner<'a>,
) -> Result<Encoding<'a>, Exhausted> {
    let budget = manner.budget;
    for rounds in ROUNDS {
        let mut circuit = Circuit::new(environment, marks, Manner { rounds, ..manner })?;
        let cuts = circuit.troubles(|trouble| matches!(trouble, Trouble::LongLoop | Trouble::Unsupported(_)));
        if cuts.is_empty() {
            return Ok(Encoding { circuit, gap: None });
        }
        let (lits, system) = (cuts.iter().map(|&(.., lit)| lit).collect::<Vec<_>>(), halting(&mut circuit));
        let fates = survey(
            &system,
            &lits,
            &Tastes::new(),
            &Options::default(),
            budget.by_default(budget.seconds() + LOOP_SECONDS),
        )
        .fates;
        let open = || cuts.iter().zip(&fates).filter(|(_, fate)| **fate != Fate::Unreachable);
        let goes_on =
            open().any(|((trouble, ..), fate)| *trouble == Trouble::LongLoop && matches!(fate, Fate::Met { .. }));
        if !goes_on || Some(&rounds) == ROUNDS.last() {
            let gap = open().next().map(|(&(trouble, span, _), _)| match trouble {
                Trouble::Unsupported(what) => (format!("{what} cannot be checked"), span),
                _ => (format!("a loop may take more than {rounds} rounds"), span),
            });
            return Ok(Encoding { circuit, gap });
        }
    }
    unreachable!("the last number of rounds is kept")
}

/// The system with every step that goes wrong, and none after it.
pub fn halting(circuit: &mut Circuit) -> System {
    let goes_wrong = circuit.goes_wrong();
    let mut system = circuit.system().clone();
    if goes_wrong != Lit::FALSE {
        let (position, is_broken) = system.add_latch(Some(false), Default::default());
        system.latches[position].next = goes_wrong;
        // A step ends at its fault, and never gets to the assumptions after that.
        system.step_constraints.iter_mut().for_each(|allows| *allows = system.aig.or(*allows, goes_wrong));
        system.step_constraints.push(!is_broken);
    }
    system
}

/// The system without the steps that go wrong.
pub fn faultless(system: &System, goes_wrong: Lit) -> System {
    let mut system = system.clone();
    system.step_constraints.extend((goes_wrong != Lit::FALSE).then_some(!goes_wrong));
    system
}

/// The number of stable states, in decimal. They differ in their timers and their last outputs too.
pub fn count_states(design: &Design, budget: Budget) -> Result<String, Obstacle> {
    let (machine, _) = lower_with(design.library, design.component, design.arguments, design.timing.unit(), &[])?;
    let environment = Environment::new(&machine, design.timing)?;
    let Encoding { mut circuit, gap } = encode(&environment, &[], Manner::new(budget))?;
    if let Some((reason, span)) = gap {
        return Err(Refusal { reason, span }.into());
    }
    circuit.complete();
    let (goes_wrong, has_begun) = (circuit.goes_wrong(), circuit.has_begun());
    let count = fusee_symbolic::count_states(&faultless(circuit.system(), goes_wrong), budget)?;
    let count: fusee_core::Rational = count.parse().expect("a count is a number");
    Ok((count - fusee_core::Rational::from(u8::from(has_begun.is_some()))).to_string())
}
