//! A redundant system for those who look at it: its blocks, and why a signal of a trace has its value.

use std::path::Path;

use fusee_circuit::{Origin, Role, Signal};
use fusee_core::{Cancel, Diagnostic, Files, Trace};
use fusee_redundancy::Block;
use serde::Serialize;

use super::Opened;
use crate::call::Call;
use crate::trace_file::Subject;
use crate::{Request, Task};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Cause {
    /// Their values at this step are enough. There are none for a constant.
    Signals {
        signals: Vec<String>,
        step: usize,
    },
    Initial,
    /// It is an input, or a choice that the design leaves open.
    Free,
}

fn with_system<T: Send>(
    path: &Path,
    settings: &[(String, String)],
    files: &dyn Files,
    work: impl Fn(&mut Call, Opened) -> Result<Option<T>, Diagnostic> + Sync,
) -> Result<T, String> {
    let task = Task::Info { count_states: false, property_files: Vec::new() };
    let request = Request { settings: settings.to_vec(), ..Request::new(path, task) };
    crate::attempt(&request, files, &Cancel::default(), |call| {
        let subject = Subject::of(call)?;
        Opened::of(call, &subject)?.map_or(Ok(None), |opened| work(call, opened))
    })
}

/// The block diagram of a configuration. Fails with its first error.
pub fn blocks(path: &Path, settings: &[(String, String)], files: &dyn Files) -> Result<Vec<Block>, String> {
    with_system(path, settings, files, |_, opened| Ok(Some(opened.system.blocks())))
}

/// One step backwards from a signal in a counterexample.
pub fn cause(
    path: &Path,
    settings: &[(String, String)],
    files: &dyn Files,
    trace: &Trace,
    (signal, step): (&str, usize),
) -> Result<Cause, String> {
    with_system(path, settings, files, |call, opened| {
        let wires: Vec<_> = opened.system.blocks().into_iter().flat_map(|block| block.wires).collect();

        let Some(model) = opened.model_of(call, trace)? else { return Ok(None) };
        let signals = &model.design.signals;
        let asked = signals.iter().position(|one| one.name == signal);
        let asked = asked.ok_or_else(|| Diagnostic::error("trace", format!("the system has no signal {signal}")))?;
        let bits = |name: &str| signals.iter().find(|one| one.name == name).map(|one| &one.bits);
        if let Some(wire) = wires.iter().find(|wire| wire.from.is_some() && wire.received == signal)
            && bits(&wire.sent) == bits(signal)
        {
            return Ok(Some(Cause::Signals { signals: vec![wire.sent.clone()], step }));
        }
        // A name in the same block is nearest. There, a value comes from a variable, an input or the innermost define.
        let rank = |one: &Signal| {
            let is_near = one.name.split('.').next() == signal.split('.').next();
            let is_received = is_near && wires.iter().any(|wire| wire.received == one.name);
            let is_sent = !is_near && wires.iter().any(|wire| wire.sent == one.name);
            (is_near, is_sent, one.role != Role::Defined, is_received, one.name.matches('.').count())
        };
        Ok(Some(match model.design.origin(trace, asked, step, rank) {
            Origin::Signals(found, step) => {
                Cause::Signals { signals: found.into_iter().map(|one| signals[one].name.clone()).collect(), step }
            }
            Origin::Initial => Cause::Initial,
            Origin::Free => Cause::Free,
        }))
    })
}
