//! Turns one drawing into another: which marks pair, which of their points correspond, and what lies between.

mod blend;
mod flow;
mod likeness;
mod matching;
mod onto;
mod path;
mod strands;
mod tween;
mod warp;

pub use matching::Pair;
pub(crate) use matching::assign;
pub(crate) use onto::matched_at;
pub use tween::Tween;
