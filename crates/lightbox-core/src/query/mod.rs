//! Questions about a document that change nothing.

mod inspect;

pub use inspect::{Inspection, inspect};
