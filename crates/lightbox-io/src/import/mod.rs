//! Other people's formats, made into ours.

mod picture;
mod svg;
mod texture;

pub use picture::{image_file, pixels};
pub use svg::{Imported, Loss, svg, svg_from_bytes};
pub use texture::texture;
