//! The knobs that tune the picked bone's limits, and the picked constraint, on the canvas.

use glam::DVec2;
use lightbox_core::document::{Aim, Constraint, Ik, Spring};
use lightbox_core::edit::{Edit, SetBone};
use lightbox_core::geometry::{Segment, degrees_between, nearest_turn, turn};

use super::Tool;
use super::pose::TAP;
use crate::editor::Editor;

/// In points: how near a press must be, how far from a joint the knobs of its limits lie, and how far any other
/// stands off its bone.
const REACH: f64 = 9.0;
pub const LIMIT_RADIUS: f64 = 44.0;
const STAND_OFF: f64 = 30.0;
/// The force on a spring for each pixel that its knob is dragged.
const FORCE: f64 = 8.0;

pub struct Knob {
    pub name: &'static str,
    /// From where it has no effect to where it is.
    pub line: Segment,
    /// What dragging it to a place does.
    edit: Box<dyn Fn(DVec2) -> Edit>,
}

pub fn knobs(editor: &Editor) -> Vec<Knob> {
    let (armature, mut knobs) = (&editor.document().armature, Vec::new());
    if editor.tool != Tool::Pose {
        return knobs;
    }
    let (skeleton, off) = (editor.posed().skeleton, editor.viewport.canvas_length(STAND_OFF));
    if let Some((bone, limits)) = editor.bone().and_then(|bone| Some((bone, bone.limits?))) {
        let (head, parent) = (skeleton.segment(bone).0, *skeleton.parent_motion(bone));
        for (end, name) in ["Limit from", "Limit to"].into_iter().enumerate() {
            let (id, along) = (bone.id.clone(), parent.turn * bone.direction().rotate(turn(limits[end])));
            let edit = move |place: DVec2| {
                let (mut limits, degrees) =
                    (limits, limits[end] + degrees_between(along, place - head) * parent.hand());
                limits[end] = if end == 0 {
                    degrees.round().clamp(-360.0, limits[1])
                } else {
                    degrees.round().clamp(limits[0], 360.0)
                };
                SetBone { limits: Some(Some(limits)), ..SetBone::of(id.clone()) }.into()
            };
            knobs.push(Knob {
                name,
                line: Segment(head, head + along * editor.viewport.canvas_length(LIMIT_RADIUS)),
                edit: Box::new(edit),
            });
        }
    }
    let segment =
        |id| armature.bone(id).map_or(Segment(DVec2::ZERO, DVec2::ZERO), |bone| skeleton.segment(bone));
    let is_at_hand = |constraint: &&Constraint| {
        editor.bone().is_none_or(|bone| {
            constraint.bones().contains(&&bone.id) || constraint.targets().contains(&&bone.id)
        })
    };
    knobs.extend(editor.constraint().filter(is_at_hand).and_then(|constraint| match constraint {
        Constraint::Ik(ik) => {
            let (own, goal) = (ik.clone(), segment(&ik.target).0);
            let back = (segment(&ik.bones[0]).0 - goal).normalize_or(DVec2::NEG_Y);
            let start = goal + (back + back.perp() * ik.bend) * off;
            let edit = move |place: DVec2| {
                Ik { softness: (place - start).dot(back).max(0.0).round(), ..own.clone() }.into()
            };
            Some(Knob {
                name: "Softness",
                line: Segment(start, start + back * ik.softness),
                edit: Box::new(edit),
            })
        }
        Constraint::Aim(aim) => {
            let (own, Segment(head, tip), hand) =
                (aim.clone(), segment(&aim.bone), skeleton.motion(&aim.bone).hand());
            let edit = move |place: DVec2| {
                Aim {
                    offset: nearest_turn(own.offset + degrees_between(tip - head, place - head) * hand, 0.0)
                        .round(),
                    ..own.clone()
                }
                .into()
            };
            Some(Knob {
                name: "Offset",
                line: Segment(tip, tip + (tip - head).normalize_or(DVec2::X) * off),
                edit: Box::new(edit),
            })
        }
        Constraint::Spring(spring) => {
            let (own, start) = (spring.clone(), segment(&spring.bones[0]).0 + DVec2::Y * off);
            let edit = move |place: DVec2| {
                let force = ((place - start) * FORCE).round();
                Spring { gravity: force.y - own.wind.y, wind: own.wind.with_x(force.x), ..own.clone() }.into()
            };
            Some(Knob {
                name: "Wind and gravity",
                line: Segment(start, start + (spring.wind + DVec2::Y * spring.gravity) / FORCE),
                edit: Box::new(edit),
            })
        }
        _ => None,
    }));
    knobs
}

pub struct KnobDrag {
    knob: Knob,
    start: DVec2,
    pub(super) edit: Option<Edit>,
}

impl KnobDrag {
    pub(super) fn begin(editor: &Editor, start: DVec2) -> Option<Self> {
        let knob = knobs(editor)
            .into_iter()
            .find(|knob| knob.line.1.distance(start) <= editor.viewport.canvas_length(REACH))?;
        Some(Self { knob, start, edit: None })
    }

    pub(super) fn move_to(&mut self, editor: &Editor, point: DVec2) {
        if self.edit.is_some() || point.distance(self.start) >= editor.viewport.canvas_length(TAP) {
            self.edit = Some((self.knob.edit)(self.knob.line.1 + point - self.start));
        }
    }

    pub(super) fn label(&self) -> &'static str {
        self.knob.name
    }
}
