//! Tools, and the gestures that they start. They know nothing of the window.

mod brush;
mod pose;
mod steer;
mod trail;

use brush::BrushStroke;
use lightbox_core::edit::Edit;
pub use pose::{Grip, PoseDrag, grip_at};
pub use steer::Steer;
use steer::Steering;

use super::{Editor, Held, Viewport};
use crate::pen::Sample;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Brush,
    Pose,
    Hand,
}

impl Tool {
    pub const ALL: [Self; 3] = [Self::Brush, Self::Pose, Self::Hand];

    /// What to do with the tool: pairs of a key or gesture, and its effect.
    pub fn hints(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Brush => &[
                ("Drag", "draw"),
                ("[ ]", "size"),
                ("Space", "pan"),
                ("Ctrl+Space", "zoom"),
                ("Shift+Space", "turn"),
            ],
            Self::Pose => &[
                ("Drag a bone", "turn and key it"),
                ("Drag a square", "move"),
                ("Ctrl", "move any bone"),
                ("Shift", "stretch"),
            ],
            Self::Hand => &[("Drag", "pan"), ("Ctrl", "zoom"), ("Shift", "turn"), ("Wheel", "zoom")],
        }
    }

    /// The gesture that a press starts, or why it starts none.
    pub(super) fn begin(self, editor: &mut Editor, sample: Sample) -> Result<Gesture, String> {
        Ok(match self {
            Self::Brush => Gesture::Brush(Box::new(BrushStroke::begin(editor, sample)?)),
            Self::Pose => {
                PoseDrag::begin(editor, sample)?.map_or(Gesture::Idle, |drag| Gesture::Pose(Box::new(drag)))
            }
            Self::Hand => Gesture::steering(Steer::Pan, sample, &editor.viewport),
        })
    }
}

pub enum Gesture {
    /// A press on nothing.
    Idle,
    Steer(Steering),
    Brush(Box<BrushStroke>),
    Pose(Box<PoseDrag>),
}

impl Gesture {
    pub(super) fn steering(steer: Steer, sample: Sample, viewport: &Viewport) -> Self {
        Self::Steer(Steering { steer, start: sample.position, from: *viewport })
    }

    pub(super) fn extend(&mut self, sample: Sample, viewport: &mut Viewport, _held: Held) {
        match self {
            Self::Idle => {}
            Self::Steer(steering) => *viewport = steering.viewport_at(sample.position),
            Self::Brush(stroke) => stroke.trail.add(sample, viewport),
            Self::Pose(drag) => drag.move_to(viewport.to_canvas(sample.position)),
        }
    }

    /// All that the gesture has done to the document that it started from. Nothing if it never edits.
    pub(super) fn edits(&self) -> Option<Vec<Edit>> {
        match self {
            Self::Idle | Self::Steer(_) => None,
            Self::Brush(stroke) => Some(stroke.edits()),
            Self::Pose(drag) => Some(drag.edits()),
        }
    }

    /// Its name in the history.
    pub(super) fn label(&self) -> &'static str {
        match self {
            Self::Idle | Self::Steer(_) => "",
            Self::Brush(_) => "Brush",
            Self::Pose(_) => "Pose",
        }
    }
}
