//! From a pose to where each bone lies.

mod fk;

pub use fk::{Motion, Skeleton};
