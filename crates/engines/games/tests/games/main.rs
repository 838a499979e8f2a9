//! Games from the text of requirements.

mod arithmetic;
mod explicit;
mod random;
mod shapes;
mod support;
