//! Other people's formats, made into ours.

mod lip_sync;
mod picture;
mod sound;
mod svg;
mod texture;
mod view;

pub use lip_sync::{cues, voices};
pub use picture::{image_file, pixels};
pub use sound::{Samples, decode_sound, sound_file};
pub use svg::{Imported, Loss, svg, svg_from_bytes};
pub use texture::texture;

pub use view::{is_svg, view};
