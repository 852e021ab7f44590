//! The tools, their options, and the workspaces that offer them.

use lightbox_core::edit::{EraseMode, Reads, RepairMode};
use serde::{Deserialize, Serialize};

/// The diameters that the window's tools can have.
pub const SIZES: std::ops::RangeInclusive<f64> = 0.5..=1000.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Brush,
    Eraser,
    Fill,
    LassoFill,
    Select,
    Lasso,
    Repair,
    Picker,
    Pose,
    Hand,
}

impl Tool {
    /// What to do with the tool: pairs of a key or gesture, and its effect.
    pub fn hints(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Brush => &[
                ("Drag", "draw"),
                ("Shift", "straight line"),
                ("Alt", "pick colour"),
                ("[ ]", "size"),
                ("Space", "pan"),
            ],
            Self::Eraser => &[("Drag", "erase on this layer"), ("Shift", "straight line"), ("[ ]", "size")],
            Self::Fill => &[("Tap", "fill between lines"), ("Alt", "pick colour")],
            Self::LassoFill => &[("Drag round a shape", "fill it"), ("Alt", "pick colour")],
            Self::Select => &[
                ("Tap or box", "select"),
                ("Drag", "move"),
                ("Squares", "scale"),
                ("Knob", "turn"),
                ("Shift", "add, or snap"),
            ],
            Self::Lasso => &[
                ("Drag round marks", "select"),
                ("Drag inside", "move"),
                ("Squares", "scale"),
                ("Shift", "add, or snap"),
            ],
            Self::Repair => &[("Drag", "mend lines, or only the selected ones"), ("[ ]", "size")],
            Self::Picker => &[("Tap a mark", "take its colour or swatch")],
            Self::Pose => &[
                ("Drag a bone", "turn and key it"),
                ("Drag a square", "move"),
                ("Ctrl", "move any bone"),
                ("Shift", "stretch"),
            ],
            Self::Hand => &[("Drag", "pan"), ("Ctrl", "zoom"), ("Shift", "turn"), ("Wheel", "zoom")],
        }
    }

    pub fn uses_color(self) -> bool {
        matches!(self, Self::Brush | Self::Fill | Self::LassoFill)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Workspace {
    Draw,
    Rig,
    Animate,
}

impl Workspace {
    pub const ALL: [Self; 3] = [Self::Draw, Self::Rig, Self::Animate];

    pub fn tools(self) -> &'static [Tool] {
        use Tool::*;
        match self {
            Self::Draw => &[Brush, Eraser, Fill, LassoFill, Select, Lasso, Repair, Picker, Hand],
            Self::Rig => &[Pose, Select, Lasso, Hand],
            Self::Animate => &[Pose, Brush, Eraser, Select, Hand],
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stabiliser {
    #[default]
    Off,
    /// Evens out the path over a stretch of it.
    Average,
    /// The ink is pulled along on a string, and stays still while that is slack.
    String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Options {
    pub stabiliser: Stabiliser,
    /// The length of that stretch or string, in points of the screen.
    pub steadiness: f64,
    pub eraser_mode: EraseMode,
    pub eraser_size: f64,
    pub eraser_hardness: f64,
    pub fill_gap: f64,
    pub fill_reads: Reads,
    pub repair_mode: RepairMode,
    pub repair_size: f64,
    pub repair_strength: f64,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            stabiliser: Stabiliser::Off,
            steadiness: 24.0,
            eraser_mode: EraseMode::Partial,
            eraser_size: 30.0,
            eraser_hardness: 1.0,
            fill_gap: 20.0,
            fill_reads: Reads::Above,
            repair_mode: RepairMode::Push,
            repair_size: 120.0,
            repair_strength: 0.8,
        }
    }
}
