//! Moving, scaling and turning the selection by its handles.

use glam::DVec2;
use lightbox_core::edit::{Edit, MoveMarks};
use lightbox_core::geometry::{Rect, degrees_of};

use super::select::REACH;
use super::{Target, Workspace};
use crate::editor::{Editor, Held};

/// In points: how far the box stands off the marks, how far the knob stands off the box, and how near a press
/// must be to a handle.
const STAND_OFF: f64 = 8.0;
const KNOB: f64 = 28.0;
const HANDLE_REACH: f64 = 11.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Handle {
    Move,
    Turn,
    /// Toward which side or corner, as -1, 0 or 1 along each axis.
    Scale(DVec2),
}

/// The box round the selection, and where each handle lies on the canvas.
pub fn handles(editor: &Editor) -> Option<(Rect, Vec<(Handle, DVec2)>)> {
    let length = |points| editor.viewport.canvas_length(points);
    // In Rig, marks are selected to be bound, and a slip of the pen must not move them.
    let frame =
        editor.selection_bounds().filter(|_| editor.workspace != Workspace::Rig)?.grown(length(STAND_OFF));
    let sides = (0..9)
        .map(|at| DVec2::new(f64::from(at % 3 - 1), f64::from(at / 3 - 1)))
        .filter(|&side| side != DVec2::ZERO);
    // On a small box, the middles of the sides would leave no room to take hold of it.
    let is_roomy = frame.size().min_element() > length(5.0 * HANDLE_REACH);
    let scales = sides
        .filter(|side| is_roomy || side.x * side.y != 0.0)
        .map(|side| (Handle::Scale(side), frame.center() + side * frame.size() / 2.0));
    Some((
        frame,
        scales.chain([(Handle::Turn, DVec2::new(frame.center().x, frame.min.y - length(KNOB)))]).collect(),
    ))
}

pub(super) fn handle_at(editor: &Editor, at: DVec2) -> Option<Handle> {
    let (frame, handles) = handles(editor)?;
    let near = handles
        .into_iter()
        .find(|(_, place)| place.distance(at) <= editor.viewport.canvas_length(HANDLE_REACH));
    near.map(|(handle, _)| handle).or(frame.overlaps(Rect::around([at])).then_some(Handle::Move))
}

pub struct Transform {
    handle: Handle,
    pub(super) start: DVec2,
    size: DVec2,
    edit: MoveMarks,
    /// How far the pointer must move before the drag counts; 0 once it has.
    slack: f64,
}

impl Transform {
    pub(super) fn begin(editor: &Editor, handle: Handle, start: DVec2) -> Result<Self, String> {
        let (Target { layer, frame, .. }, bounds) =
            (Target::of(editor)?, editor.selection_bounds().unwrap_or(Rect::around([start])));
        let pivot = bounds.center()
            - if let Handle::Scale(side) = handle { side * bounds.size() / 2.0 } else { DVec2::ZERO };
        let edit = MoveMarks {
            layer,
            frame,
            marks: Some(editor.selected()),
            pivot,
            scale: None,
            rotate: 0.0,
            translate: DVec2::ZERO,
            posed: true,
        };
        Ok(Self {
            handle,
            start,
            size: bounds.size().max(DVec2::ONE),
            edit,
            slack: editor.viewport.canvas_length(REACH),
        })
    }

    pub(super) fn move_to(&mut self, point: DVec2, held: Held) {
        let moved = point - self.start;
        if moved.length() < self.slack {
            return;
        }
        self.slack = 0.0;
        match self.handle {
            Handle::Move if held.shift => {
                self.edit.translate = moved * if moved.x.abs() > moved.y.abs() { DVec2::X } else { DVec2::Y }
            }
            Handle::Move => self.edit.translate = moved,
            Handle::Turn => {
                let degrees = degrees_of(point - self.edit.pivot) - degrees_of(self.start - self.edit.pivot);
                self.edit.rotate = if held.shift { (degrees / 15.0).round() * 15.0 } else { degrees };
            }
            Handle::Scale(side) => {
                let (reach, is_even) = (side * self.size, side.x * side.y != 0.0 && !held.shift);
                let growth = if is_even {
                    DVec2::splat(moved.dot(reach) / reach.length_squared())
                } else {
                    moved * side / self.size
                };
                self.edit.scale = Some((growth + 1.0).map(|factor| factor.abs().max(0.01).copysign(factor)));
            }
        }
    }

    pub(super) fn is_tap(&self) -> bool {
        self.slack > 0.0 && self.handle == Handle::Move
    }

    pub(super) fn edits(&self) -> Vec<Edit> {
        Vec::from_iter((self.slack == 0.0).then(|| self.edit.clone().into()))
    }

    pub(super) fn label(&self) -> &'static str {
        match self.handle {
            Handle::Move => "Move",
            Handle::Turn => "Turn",
            Handle::Scale(_) => "Scale",
        }
    }
}
