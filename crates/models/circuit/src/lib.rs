//! Finite transition systems over bits, the questions that can be put to them, and their reference semantics.

mod aig;
mod causes;
mod design;
mod evidence;
mod explanation;
mod judgement;
mod periodic;
mod plainer;
mod player;
mod rebuild;
mod reduce;
mod semantics;
mod system;
mod tableau;
mod totalise;
mod trace;
mod values;
pub mod words;

pub use aig::{Aig, Lit, Node};
pub use causes::Origin;
pub use design::{Atom, Design, Hazard, Moment, Question, Role, Signal, Sort};
pub use evidence::confirm;
pub use plainer::{Tastes, plainer};
pub use player::{Player, close_loop};
pub use rebuild::Reduction;
pub use reduce::{pinned, reduce};
pub use semantics::{replays, states, successor};
pub use system::{Input, Label, Latch, Run, System};
pub use tableau::{MOST_WINDOW_STEPS, Tableau, invariant_body};
pub use totalise::totalise;
