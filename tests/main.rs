//! Every test that crosses crates, in one binary.

mod animating;
mod binding;
mod brush;
mod cli;
mod compositing;
mod constraints;
mod corpus;
mod drivers;
mod driving;
mod editor;
mod engines;
mod export;
mod faults;
mod files;
mod gpu;
mod inbetween;
mod lasting;
mod parts;
mod promises;
mod properties;
mod rig;
mod rigging;
mod sample;
mod solvers;
mod sound;
mod springs;
mod studio;
mod support;
mod svg;
mod timing;
#[cfg(target_os = "linux")]
mod wayland;
mod weights;
mod window;
