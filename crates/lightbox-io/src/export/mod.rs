//! Pictures of a document, written to files.

mod frames;
mod png;

pub use frames::png_frames;
pub use png::png;
