//! Every test that crosses crates, in one binary.

mod brush;
mod cli;
mod compositing;
mod corpus;
mod editor;
mod faults;
mod files;
mod gpu;
mod promises;
mod properties;
mod rig;
mod support;
mod svg;
mod window;
