//! Evaluates requirements on traces and logs.

use fusee_core::Diagnostic;

use crate::call::Call;

pub fn monitor(_call: &mut Call) -> Result<(), Diagnostic> {
    todo!()
}
