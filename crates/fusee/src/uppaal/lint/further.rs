//! The checks that take no parameters and read the model before they search it, if they search at all.

use std::path::Path;

use fusee_core::Diagnostic;
use fusee_sanity::{Linter, Report, Slip};
use fusee_uppaal::{Model, QueryText};

use crate::call::Call;
use crate::uppaal::queries;

pub struct Check {
    pub name: &'static str,
    pub claim: &'static str,
    find: fn(&Model, &Reading) -> Vec<Slip>,
}

pub const CHECKS: &[Check] = &[Check {
    name: "declarations",
    claim: "everything that is declared is used",
    find: |model, reading| {
        let unused = model.unused(&reading.queries).into_iter();
        unused.map(|unused| Slip { message: unused.message, span: unused.span }).collect()
    },
}];

/// What the checks know of a model besides its network.
pub struct Reading {
    queries: Vec<QueryText>,
}

impl Reading {
    pub fn of(call: &mut Call, model: &mut Model, path: &Path) -> Result<Self, Diagnostic> {
        Ok(Self { queries: queries::own(call, model, path)? })
    }
}

impl Check {
    pub fn is_default(&self, _: &Reading) -> bool {
        true
    }

    /// Whether it needs a share of the time.
    pub fn searches(&self) -> bool {
        false
    }

    /// The last argument says why exact semantics cannot run the model, if they cannot.
    pub fn run(&self, model: &Model, reading: &Reading, linter: &Linter, _: Option<&str>) -> Report {
        let slips = (self.find)(model, reading).into_iter();
        Report::of(slips.filter(|slip| !(linter.allows)(self.name, slip.span)).collect())
    }
}
