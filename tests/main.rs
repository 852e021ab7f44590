//! Every test that crosses crates, in one binary.

mod binding;
mod brush;
mod cli;
mod compositing;
mod corpus;
mod editor;
mod faults;
mod files;
mod gpu;
mod lasting;
mod promises;
mod properties;
mod rig;
mod rigging;
mod studio;
mod support;
mod svg;
#[cfg(target_os = "linux")]
mod wayland;
mod weights;
mod window;
