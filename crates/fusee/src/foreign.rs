//! What the commands that stand in for `verifyta` and NuSMV print about a model, besides its answers.

use fusee_circuit::{Question, Role, Signal};
use fusee_core::{Cancel, Diagnostic, Files, Trace};
pub use fusee_smv::{Declared, Kind as SpecificationKind};
pub use fusee_symbolic::{Census, WITHIN_BOUND};

use crate::call::Call;
use crate::circuit::Circuit;
use crate::trace_file::Subject;
use crate::{Request, smv, uppaal};

/// UPPAAL's intermediate format, which gives the numbers in an `.xtr` file their names. Fails with the first error.
pub fn intermediate_format(request: &Request, files: &dyn Files) -> Result<String, String> {
    crate::attempt(request, files, &Cancel::default(), |call| {
        let subject = Subject::of(call)?;
        Ok(uppaal::open(call, &subject).map(|model| fusee_uppaal::xtr::layout(&model.network)))
    })
}

#[derive(Clone, Debug)]
pub struct Specification {
    pub kind: SpecificationKind,
    pub name: Option<String>,
    pub is_linear: bool,
    /// As NuSMV prints it.
    pub formula: String,
    /// The variables that it depends on. NuSMV checks those with fewer first.
    pub cone: usize,
}

#[derive(Clone, Debug)]
pub struct Inventory {
    /// Those that a check with the same request would decide.
    pub specifications: Vec<Specification>,
    pub variables: Vec<Declared>,
}

fn with_smv<T: Send>(
    request: &Request,
    files: &dyn Files,
    work: impl Fn(&mut Call, &Subject, fusee_smv::Model) -> Result<T, Diagnostic> + Sync,
) -> Result<T, String> {
    crate::attempt(request, files, &Cancel::default(), |call| {
        let subject = Subject::of(call)?;
        smv::open(call, &subject).map(|model| work(call, &subject, model)).transpose()
    })
}

pub fn inventory(request: &Request, files: &dyn Files) -> Result<Inventory, String> {
    with_smv(request, files, |call, _, mut model| {
        let (properties, design) = (smv::specifications(call, &mut model)?, &model.design);
        let specification = |one: fusee_smv::Property| {
            let roots = one.meaning.iter().flat_map(|question| question.lits(|atom| atom.lit));
            let inside = design.system.influence(&roots.collect::<Vec<_>>());
            let counts = |signal: &&Signal| {
                signal.role != Role::Defined && signal.bits.iter().any(|bit| bit.node() != 0 && inside[bit.node()])
            };
            let cone = design.signals.iter().filter(counts).count();
            let is_linear = matches!(one.meaning, Ok(Question::Ltl(_)));
            Specification { is_linear, kind: one.kind, name: one.name, formula: one.reprinted, cone }
        };
        Ok(Inventory {
            specifications: properties.into_iter().map(specification).collect(),
            variables: model.declared(),
        })
    })
}

pub fn census(request: &Request, files: &dyn Files) -> Result<Census, String> {
    with_smv(request, files, |call, subject, model| {
        Circuit { call, subject, design: &model.design }.has_no_hazard();
        let counted = fusee_symbolic::census(&model.design.system, call.scheduler.start());
        counted.map_err(|stop| Diagnostic::error("limit", stop.to_string()))
    })
}

/// A run to a reachable state that has no successor, if there is one.
pub fn deadlock(request: &Request, files: &dyn Files) -> Result<Option<Trace>, String> {
    with_smv(request, files, |call, subject, model| {
        let circuit = Circuit { call, subject, design: &model.design };
        circuit.has_no_hazard();
        let found = fusee_symbolic::find_deadlock(&model.design.system, &circuit.options(), call.scheduler.start());
        Ok(found.map_err(|stop| Diagnostic::error("limit", stop.to_string()))?.map(|run| model.design.trace(&run)))
    })
}
