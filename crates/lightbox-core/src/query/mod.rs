//! Questions about a document that change nothing.

mod bucket;
mod cover;
mod ink;
mod inspect;
mod limbs;
mod pick;
mod timeline;

pub(crate) use bucket::enclosed_region;
pub(crate) use cover::Cover;
pub use ink::{Ink, Spot};
pub use inspect::{Inspection, inspect, shown_anchors};
pub use limbs::{LIMB_TOLERANCE, Limb, limbs};
pub use pick::{Rub, is_lassoed, posed_forms};
pub use timeline::{Timeline, strays, timeline};
