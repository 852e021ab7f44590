//! From a pose to where each bone lies.

mod compiled;
mod constraints;
mod drivers;
mod fk;
mod ik;
mod poser;
mod reach;
mod sides;
mod spline;
mod springs;

pub(crate) use drivers::{driven_pose, showing, summed_pose};
pub use fk::{Motion, Skeleton};
pub use ik::{bend_of, pull};
pub(crate) use poser::solve;
pub(crate) use reach::unsoftened;
pub use sides::other_side;
pub use spline::curve_through;
