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
mod wishes;

pub use matching::Pair;

pub(crate) use onto::matched_at;
pub(crate) use path::Path;
pub use tween::Tween;
