//! Shows what requirements mean.

use fusee_core::Diagnostic;
use fusee_fret::Document;

use crate::call::Call;

pub fn info(_call: &mut Call, _document: &Document) -> Result<(), Diagnostic> {
    todo!()
}
