//! Drags that move the view.

use glam::DVec2;
use lightbox_core::geometry::degrees_of;

use crate::editor::Viewport;

/// A drag of this many points doubles the zoom.
const POINTS_PER_DOUBLING: f64 = 160.0;
/// Within this many degrees of a quarter turn, the view snaps to it.
const SNAP: f64 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Steer {
    Pan,
    /// Rightward zooms in, about the place of the press.
    Zoom,
    /// About the middle of the view.
    Turn,
}

pub struct Steering {
    pub steer: Steer,
    pub(super) start: DVec2,
    pub(super) from: Viewport,
}

impl Steering {
    pub(super) fn viewport_at(&self, position: DVec2) -> Viewport {
        let (mut viewport, moved) = (self.from, position - self.start);
        match self.steer {
            Steer::Pan => viewport.pan(moved),
            Steer::Zoom => viewport
                .zoom_about(self.start, (moved.x / viewport.pixels_per_point / POINTS_PER_DOUBLING).exp2()),
            Steer::Turn => {
                let swept =
                    degrees_of(position - viewport.middle()) - degrees_of(self.start - viewport.middle());
                let degrees = viewport.degrees() + swept;
                let square = (degrees / 90.0).round() * 90.0;
                viewport.turn_to(if (degrees - square).abs() < SNAP { square } else { degrees });
            }
        }
        viewport
    }
}
