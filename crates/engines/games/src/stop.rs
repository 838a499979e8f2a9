//! Why a question stays open.

use std::fmt;

use fusee_core::{Diagnostic, Exhausted};

#[derive(Clone, Debug, PartialEq)]
pub enum Stop {
    Exhausted(Exhausted),
    /// The requirements are wrong, or use something that is not supported.
    Refused(Diagnostic),
    Undecided(String),
    /// A result did not stand up to its check.
    Bug(&'static str),
}

pub(crate) type Attempt<T> = Result<T, Stop>;

impl From<Exhausted> for Stop {
    fn from(reason: Exhausted) -> Self {
        Self::Exhausted(reason)
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Exhausted(reason) => reason.fmt(f),
            Self::Refused(diagnostic) => f.write_str(&diagnostic.message),
            Self::Undecided(reason) => f.write_str(reason),
            Self::Bug(what) => write!(f, "internal error: {what}"),
        }
    }
}
