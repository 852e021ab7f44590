//! The pen and the mouse, as one stream of events that knows no toolkit.

#[cfg(target_os = "macos")]
mod macos;
mod stream;
#[cfg(target_os = "linux")]
pub mod wayland;
mod window;
#[cfg(target_os = "linux")]
mod x11;

use glam::DVec2;
pub use stream::Stream;
pub use window::Listener;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    /// The pen's tip or eraser end, or the left mouse button.
    Tip,
    /// The lower barrel button, or the middle mouse button.
    Middle,
    /// The upper barrel button, or the right mouse button.
    Secondary,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Down(Button),
    Move,
    Up(Button),
}

/// Where the pointer is, and how it is held.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sample {
    /// In physical pixels.
    pub position: DVec2,
    /// From 0 to 1. A mouse has none.
    pub pressure: Option<f64>,
    /// Degrees from upright toward +x and toward +y.
    pub tilt: DVec2,
    /// Whether the pen is turned over.
    pub eraser: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Event {
    pub phase: Phase,
    pub sample: Sample,
}
