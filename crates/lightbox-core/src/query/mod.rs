//! Questions about a document that change nothing.

mod bucket;
mod ink;
mod inspect;
mod pick;

pub(crate) use bucket::enclosed_region;
pub use ink::{Ink, Spot};
pub use inspect::{Inspection, inspect};
pub use pick::{Rub, is_lassoed, posed_forms};
