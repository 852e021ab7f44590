//! From a pose to where each bone lies.

mod fk;
mod sides;

pub use fk::{Motion, Skeleton};
pub use sides::other_side;
