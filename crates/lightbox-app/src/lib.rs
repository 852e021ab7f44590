//! The `lightbox` program: its command line, its editor and its window.

pub mod agent;
pub mod cli;
pub mod editor;
pub mod gui;
pub mod pen;
mod samples;
pub mod screen;
pub mod speaker;
