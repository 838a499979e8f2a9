//! Long runs of booleans and exact numbers, stored by column. Logs are read into them, and monitors read them.

mod bits;
mod number;
mod table;

pub use bits::Bits;
pub use number::Number;
pub use table::{Input, Signal, Table, repeat_to};
