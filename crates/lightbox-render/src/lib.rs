//! Turns a display list into pixels.
//!
//! There are two back ends. `cpu` is the exact reference: its picture is the same for any number of threads
//! and any vector width. `gpu` runs the same small kernel as compute shaders, and agrees within 2/255.
//! Damage, binning and the constants of each shape are worked out once, for both.

mod binning;
pub mod cpu;
mod damage;
pub mod gpu;
mod image;
mod look;
mod tiles;
mod view;

pub use image::Image;
pub use tiles::{TILE, Tiles};
pub use view::{View, ViewError};
