//! The front end, tried through its public interface.

mod diagnostics;
mod expressions;
mod formats;
mod limits;
mod networks;
mod queries;
mod support;
mod traces;
