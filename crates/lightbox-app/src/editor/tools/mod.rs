//! Tools, and the gestures that they start. They know nothing of the window.

mod anchor;
mod bone;
mod camera;
mod dials;
mod kinds;
mod knobs;
mod pairs;
mod picker;
mod pose;
mod region;
mod select;
mod stabilise;
mod steer;
mod sweep;
mod trail;
mod transform;

use anchor::AnchorDrag;
pub use anchor::anchors;
pub(super) use anchor::anchors_at_joints;
pub use bone::joint_near;
use bone::{JointDrag, NewBone};
use camera::CameraDrag;
pub use camera::{camera_frame, camera_keys};
use dials::DialDrag;
pub use dials::controls;
use glam::DVec2;
pub use kinds::{Heat, Options, SIZES, Stabiliser, Tool, Workspace};
use knobs::KnobDrag;
pub use knobs::{LIMIT_RADIUS, knobs};
use lightbox_core::Id;
use lightbox_core::document::Mark;
use lightbox_core::edit::{AddLayer, BucketFill, Edit, SetReference};
use pairs::PairDrag;
pub use pairs::Pairs;
pub use pose::{Grip, PoseDrag, bone_near, grip_at, has_square};
use region::RegionDrag;
pub(super) use region::close_region;
pub use region::{region_bones, region_outline};
pub use select::Marquee;
pub use steer::Steer;
use steer::Steering;
pub use sweep::LINE_ERASER;
use sweep::Sweep;
use transform::Transform;
pub use transform::{Handle, handles};

use super::{Editor, Viewport};
use crate::pen::Sample;

/// Where a tool's edits go.
#[derive(Clone)]
pub(super) struct Target {
    pub layer: Id,
    /// The frame that shows, and the one where its drawing starts or would start.
    pub frame: u32,
    pub start: u32,
    /// Whether the layer is yet to be made.
    is_new: bool,
}

impl Target {
    /// The picked layer, or why it cannot be worked on.
    pub fn of(editor: &Editor) -> Result<Self, String> {
        let frame = editor.frame();
        match editor.layer() {
            None => Ok(Self { layer: editor.fresh_layer_id("Layer ", 1), frame, start: frame, is_new: true }),
            Some(_) if editor.has_draft() => Err("Accept or reject the draft first.".to_owned()),
            Some(layer) if layer.style.hidden && !layer.style.view => {
                Err(format!("“{}” is hidden. Show it, or pick another layer.", layer.name()))
            }
            Some(layer) if layer.style.locked => {
                Err(format!("“{}” is locked. Unlock it, or pick another layer.", layer.name()))
            }
            Some(layer) => {
                let start = layer.drawing_at(frame).map_or(frame, |(start, _)| start);
                Ok(Self { layer: layer.id.clone(), frame, start, is_new: false })
            }
        }
    }

    /// The edits, after one that makes the layer if that is needed.
    pub fn edits(&self, edits: impl IntoIterator<Item = Edit>) -> Vec<Edit> {
        self.is_new.then(|| AddLayer { id: self.layer.clone() }.into()).into_iter().chain(edits).collect()
    }
}

pub enum Gesture {
    /// A press on nothing.
    Idle,
    Steer(Steering),
    Pick,
    Bucket(Vec<Edit>),
    Sweep(Box<Sweep>),
    Marquee(Marquee),
    Transform(Box<Transform>),
    /// A reference image, how far its middle lies from the pointer, and where that now is.
    Reference(Id, DVec2, DVec2),
    Pose(Box<PoseDrag>),
    NewBone(NewBone),
    Joint(JointDrag),
    Region(RegionDrag),
    Anchor(Box<AnchorDrag>),
    Pair(PairDrag),
    Knob(Box<KnobDrag>),
    Dial(Box<DialDrag>),
    Camera(Box<CameraDrag>),
}

impl Gesture {
    /// The gesture that a press starts, or why it starts none.
    pub(super) fn begin(tool: Tool, editor: &mut Editor, sample: Sample) -> Result<Self, String> {
        let at = editor.viewport.to_canvas(sample.position);
        Ok(match tool {
            Tool::Eraser | Tool::Repair | Tool::Weights if editor.drawing().is_none() => Self::Idle,
            Tool::Brush | Tool::Eraser | Tool::LassoFill | Tool::Repair | Tool::Weights => {
                Self::Sweep(Box::new(Sweep::begin(tool, editor, sample)?))
            }
            Tool::Fill => {
                let (target, (color, swatch), options) =
                    (Target::of(editor)?, editor.paint(), &editor.preferences.tools);
                let (layer, frame, gap, reads) =
                    (target.layer.clone(), target.frame, options.fill_gap, options.fill_reads);
                Self::Bucket(
                    target
                        .edits([BucketFill { id: None, layer, frame, at, color, swatch, gap, reads }.into()]),
                )
            }
            Tool::Select | Tool::Lasso => match editor.reference() {
                Some(reference) => {
                    Self::Reference(reference.id.clone(), reference.center - at, reference.center)
                }
                None => select::begin(tool, editor, sample)?,
            },
            Tool::Picker => {
                picker::pick(editor, at);
                Self::Pick
            }
            Tool::Pose if let Some(drag) = DialDrag::begin(editor, sample.position) => {
                Self::Dial(Box::new(drag))
            }
            Tool::Pose if let Some(drag) = KnobDrag::begin(editor, at) => Self::Knob(Box::new(drag)),
            Tool::Pose => PoseDrag::begin(editor, at)?.map_or(Self::Idle, |drag| Self::Pose(Box::new(drag))),
            Tool::Bone => Self::NewBone(NewBone::begin(editor, at)),
            Tool::Joint => JointDrag::begin(editor, at).map_or(Self::Idle, Self::Joint),
            Tool::Cut => Self::Region(RegionDrag::begin(editor, at)),
            Tool::Anchor => Self::Anchor(Box::new(AnchorDrag::begin(editor, at)?)),
            Tool::Pairs => PairDrag::begin(editor, at)?.map_or(Self::Idle, Self::Pair),
            Tool::Camera => Self::Camera(Box::new(CameraDrag::begin(editor, at))),
            Tool::Hand => Self::steering(Steer::Pan, sample, &editor.viewport),
        })
    }

    pub(super) fn is_on_knob(editor: &Editor, place: DVec2) -> bool {
        KnobDrag::begin(editor, place).is_some()
    }

    pub(super) fn steering(steer: Steer, sample: Sample, viewport: &Viewport) -> Self {
        Self::Steer(Steering { steer, start: sample.position, from: *viewport })
    }

    /// Gives whether its edits may have changed.
    pub(super) fn extend(&mut self, sample: Sample, editor: &mut Editor) -> bool {
        let at = editor.viewport.to_canvas(sample.position);
        match self {
            Self::Idle | Self::Bucket(_) => return false,
            Self::Steer(steering) => editor.viewport = steering.viewport_at(sample.position),
            Self::Pick => picker::pick(editor, at),
            Self::Sweep(sweep) => sweep.add(sample, editor),
            Self::Marquee(marquee) => marquee.add(at),
            Self::Transform(transform) => transform.move_to(at, editor.held),
            Self::Reference(_, offset, center) => *center = at + *offset,
            Self::Pose(drag) => drag.move_to(editor, at),
            Self::NewBone(bone) => bone.move_to(at),
            Self::Joint(drag) => drag.move_to(at),
            Self::Region(drag) => drag.move_to(editor, at),
            Self::Anchor(drag) => drag.move_to(at),
            Self::Pair(drag) => drag.line.1 = at,
            Self::Knob(drag) => drag.move_to(editor, at),
            Self::Dial(drag) => drag.move_to(editor, sample.position),
            Self::Camera(drag) => drag.move_to(editor, at),
        }
        true
    }

    /// All that the gesture has done to the document that it started from. Nothing if it never edits.
    pub(super) fn edits(&self) -> Option<Vec<Edit>> {
        match self {
            Self::Idle
            | Self::Steer(_)
            | Self::Pick
            | Self::Bucket(_)
            | Self::Marquee(_)
            | Self::Pose(_)
            | Self::Region(_)
            | Self::Dial(_)
            | Self::Pair(_) => None,

            Self::Sweep(sweep) => Some(sweep.edits()),
            Self::Transform(transform) => Some(transform.edits()),
            Self::Reference(id, _, center) => Some(vec![
                SetReference { center: Some(center.round()), ..SetReference::of(id.clone()) }.into(),
            ]),
            Self::NewBone(bone) => Some(bone.edits()),
            Self::Joint(drag) => Some(drag.edits()),
            Self::Anchor(drag) => Some(drag.edits()),
            Self::Knob(drag) => Some(Vec::from_iter(drag.edit.clone())),
            Self::Camera(drag) => Some(Vec::from_iter(drag.edit.clone())),
        }
    }

    /// Puts back what the gesture has changed outside the document.
    pub(super) fn cancel(self, editor: &mut Editor) {
        if let Self::Region(drag) = self {
            editor.region = drag.before;
        }
    }

    /// Does what is left to do when the pen lifts, and gives the gesture's name in the history.
    pub(super) fn finish(self, editor: &mut Editor) -> &'static str {
        match self {
            Self::Marquee(marquee) => marquee.finish(editor),
            Self::Transform(transform) if transform.is_tap() => select::tap(editor, transform.start),
            Self::Transform(transform) => return transform.label(),
            Self::Sweep(sweep) => return sweep.finish(editor),
            Self::Bucket(edits) => editor.queue("Fill", editor.meant(&edits).into(), Box::new(flood_notice)),
            Self::Reference(..) => return "Move Reference",
            Self::Pose(drag) => drag.finish(editor),
            Self::NewBone(bone) => {
                bone.finish(editor);
                return "Add Bone";
            }
            Self::Joint(_) => return "Move Joint",
            Self::Region(drag) => drag.finish(editor),
            Self::Anchor(_) => return "Place Anchor",
            Self::Pair(drag) => drag.finish(editor),
            Self::Camera(_) => return "Key Camera",
            Self::Knob(drag) => return drag.label(),
            Self::Dial(drag) => drag.finish(editor),
            Self::Idle | Self::Steer(_) | Self::Pick => {}
        }
        ""
    }
}

/// The marks that the gesture in progress has added to the drawing.
fn new_marks(editor: &Editor) -> Vec<&Mark> {
    let layer = editor.layer().and_then(|layer| editor.session.history.document().layer(&layer.id));
    let before = layer.and_then(|layer| layer.drawing_at(editor.frame()));
    let mut old = before.into_iter().flat_map(|(_, drawing)| &drawing.marks).peekable();
    let marks = editor.drawing().into_iter().flat_map(|drawing| &drawing.marks);
    marks.filter(|mark| old.next_if(|old| old.id == mark.id).is_none()).map(|mark| &**mark).collect()
}

/// Points out a new fill that touches the edge of the canvas.
fn flood_notice(editor: &Editor) -> Option<String> {
    let (size, posing) = (editor.document().canvas.size().as_dvec2(), editor.posing());
    let mut bounds = new_marks(editor).into_iter().map(|mark| posing.form(mark).bounds());
    bounds.any(|bounds| bounds.min.min_element() <= 0.0 || bounds.max.cmpge(size).any()).then(|| {
        "The paint reached the edge of the canvas. If it leaked, undo and raise Close gaps.".to_owned()
    })
}
