//! Tools, and the gestures that they start. They know nothing of the window.

mod kinds;
mod picker;
mod pose;
mod select;
mod stabilise;
mod steer;
mod sweep;
mod trail;
mod transform;

use glam::DVec2;
pub use kinds::{Options, SIZES, Stabiliser, Tool, Workspace};
use lightbox_core::Id;
use lightbox_core::edit::{AddLayer, BucketFill, Edit, SetReference};
pub use pose::{Grip, PoseDrag, grip_at};
pub use select::Marquee;
pub use steer::Steer;
use steer::Steering;
pub use sweep::LINE_ERASER;
use sweep::Sweep;
use transform::Transform;
pub use transform::{Handle, handles};

use super::{Editor, Notice, Viewport};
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
            Some(layer) if layer.style.hidden => {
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
}

impl Gesture {
    /// The gesture that a press starts, or why it starts none.
    pub(super) fn begin(tool: Tool, editor: &mut Editor, sample: Sample) -> Result<Self, String> {
        let at = editor.viewport.to_canvas(sample.position);
        Ok(match tool {
            Tool::Eraser | Tool::Repair if editor.drawing().is_none() => Self::Idle,
            Tool::Brush | Tool::Eraser | Tool::LassoFill | Tool::Repair => {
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
            Tool::Pose => {
                PoseDrag::begin(editor, sample)?.map_or(Self::Idle, |drag| Self::Pose(Box::new(drag)))
            }
            Tool::Hand => Self::steering(Steer::Pan, sample, &editor.viewport),
        })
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
            Self::Pose(drag) => drag.move_to(at),
        }
        true
    }

    /// All that the gesture has done to the document that it started from. Nothing if it never edits.
    pub(super) fn edits(&self) -> Option<Vec<Edit>> {
        match self {
            Self::Idle | Self::Steer(_) | Self::Pick | Self::Marquee(_) => None,
            Self::Bucket(edits) => Some(edits.clone()),
            Self::Sweep(sweep) => Some(sweep.edits()),
            Self::Transform(transform) => Some(transform.edits()),
            Self::Reference(id, _, center) => Some(vec![
                SetReference { center: Some(center.round()), ..SetReference::of(id.clone()) }.into(),
            ]),
            Self::Pose(drag) => Some(drag.edits()),
        }
    }

    /// Does what is left to do when the pen lifts, and gives the gesture's name in the history.
    pub(super) fn finish(self, editor: &mut Editor) -> &'static str {
        match self {
            Self::Marquee(marquee) => marquee.finish(editor),
            Self::Transform(transform) if transform.is_tap() => select::tap(editor, transform.start),
            Self::Transform(transform) => return transform.label(),
            Self::Sweep(sweep) => return sweep.label(),
            Self::Bucket(_) => {
                if has_flooded(editor) {
                    editor.notice = Some(Notice::Info(
                        "The paint reached the edge of the canvas. If it leaked, undo and raise Close gaps."
                            .to_owned(),
                    ));
                }
                return "Fill";
            }
            Self::Reference(..) => return "Move Reference",
            Self::Pose(_) => return "Pose",
            Self::Idle | Self::Steer(_) | Self::Pick => {}
        }
        ""
    }
}

/// Whether the fill that the gesture has added touches the edge of the canvas.
fn has_flooded(editor: &Editor) -> bool {
    let before = editor
        .layer()
        .and_then(|layer| editor.session.history.document().layer(&layer.id)?.drawing_at(editor.frame()));
    let mut old = before.into_iter().flat_map(|(_, drawing)| &drawing.marks);
    let new =
        editor.drawing().and_then(|drawing| drawing.marks.iter().find(|&mark| old.next() != Some(mark)));
    let size = editor.document().canvas.size().as_dvec2();
    new.map(|mark| mark.form.bounds())
        .is_some_and(|bounds| bounds.min.min_element() <= 0.0 || bounds.max.cmpge(size).any())
}
