//! The tools, their options, and the workspaces that offer them.

use lightbox_core::animate::Ease;
use lightbox_core::edit::{EraseMode, PaintMode, Reads, RepairMode};
use serde::{Deserialize, Serialize};

use crate::editor::Onion;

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
    Bone,
    Joint,
    Pose,
    Weights,
    Cut,
    Anchor,
    Pairs,
    Camera,
    Hand,
}

impl Tool {
    /// What to do with the tool: pairs of a key or gesture, and its effect.
    pub fn hints(self, workspace: Workspace) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Select | Self::Lasso if workspace == Workspace::Rig => {
                &[("Tap or drag", "select the marks to bind, cut or paint"), ("Shift", "add")]
            }
            Self::Anchor if workspace == Workspace::Rig => {
                &[("Tap a bone or its art", "add an anchor"), ("Drag one", "move it")]
            }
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
            Self::Bone => {
                &[("Drag", "joint to tip"), ("Start on a tip", "chain"), ("Tap", "pick the parent, or none")]
            }
            Self::Joint => {
                &[("Drag a joint or a bone", "move it; the art stays"), ("Shift", "part it from the others")]
            }
            Self::Weights => &[
                ("Drag along lines and edges", "paint the picked bone"),
                ("Alt", "pick and pose bones"),
                ("Shift", "smooth"),
                ("Ctrl", "subtract"),
                ("[ ]", "size"),
            ],
            Self::Cut => &[
                ("Draw round a part", "cut it"),
                ("Or tap nodes", "then the first again"),
                ("Backspace", "drop a node"),
            ],
            Self::Pose => &[
                ("Drag a bone or its art", "turn"),
                ("Drag a square", "move"),
                ("Ctrl", "move any bone"),
                ("Shift", "stretch"),
                ("Alt", "pull the limb"),
            ],
            Self::Anchor => &[("Drag an anchor", "to where this drawing has it")],
            Self::Pairs => &[
                ("Drag solid to dashed", "pair them; again to turn it round"),
                ("Shift", "add a piece"),
                ("Tap", "fade, or automatic again"),
            ],
            Self::Camera => &[("Drag", "pan"), ("Corners", "zoom"), ("Knob", "roll")],
            Self::Hand => &[("Drag", "pan"), ("Ctrl", "zoom"), ("Shift", "turn"), ("Wheel", "zoom")],
        }
    }

    pub fn needs_bind_pose(self) -> bool {
        matches!(self, Self::Bone | Self::Joint | Self::Cut | Self::Anchor)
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
            Self::Rig => &[Bone, Joint, Pose, Weights, Cut, Anchor, Select, Lasso, Hand],
            Self::Animate => &[Pose, Brush, Eraser, Fill, Select, Repair, Pairs, Anchor, Camera, Hand],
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
    pub weight_mode: PaintMode,
    pub weight_size: f64,
    pub weight_strength: f64,
    pub weight_value: f64,
    /// Whether the weight brush and the joint tool work on both sides.
    pub rig_mirror: bool,
    pub prune_below: f64,
    pub colour_blind: bool,
    /// Whether the Pose tool pulls a limb, in place of turning one bone.
    pub pulls: bool,
    pub tween_ease: Ease,
    pub tween_every: u32,
    pub onion: Onion,
    /// The columns and rows of a new lattice.
    pub lattice: [usize; 2],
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
            weight_mode: PaintMode::Add,
            weight_size: 80.0,
            weight_strength: 0.7,
            weight_value: 0.5,
            rig_mirror: false,
            prune_below: 0.05,
            colour_blind: false,
            pulls: false,
            tween_ease: Ease::Linear,
            tween_every: 1,
            onion: Onion::default(),
            lattice: [3, 3],
        }
    }
}

/// Which weights show over the art.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Heat {
    #[default]
    Off,
    /// The picked bone's, or with none picked, all.
    Bone,
    All,
}
