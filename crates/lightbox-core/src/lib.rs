//! The Lightbox document, the edits that change it, and its evaluation into a display list.
//!
//! Everything here is pure: no files, clock, GPU or interface. The same document always gives the same
//! display list.

pub mod animate;
pub mod assist;
pub mod brush;
mod color;
pub mod cutout;
pub mod document;
pub mod edit;
pub mod evaluate;
pub mod geometry;
mod history;
mod id;
mod invalid;
pub mod limits;
pub mod memory;
pub mod morph;
mod progress;
pub mod query;
pub mod rig;
pub mod skin;

pub use color::Color;
pub use document::Document;
pub use history::History;
pub use id::Id;
pub use invalid::Invalid;
pub use progress::Progress;
