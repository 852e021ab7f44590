//! The `lightbox` program: its command line, its editor and its window.

pub mod cli;
