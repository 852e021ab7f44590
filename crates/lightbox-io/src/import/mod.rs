//! Other people's formats, made into ours.

mod svg;
mod texture;

pub use svg::{Imported, Loss, svg, svg_from_bytes};
pub use texture::texture;
