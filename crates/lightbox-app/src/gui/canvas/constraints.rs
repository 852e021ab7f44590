//! Shows what each constraint ties together, the pins, and the picked bone's limits.

use egui::{Pos2, Shape, Stroke};
use lightbox_core::document::{Channel, Constraint};
use lightbox_core::geometry::turn;
use lightbox_core::rig::curve_through;
use lucide_icons::Icon;

use super::Overlay;
use crate::editor::Editor;
use crate::editor::tools::{LIMIT_RADIUS, knobs};
use crate::gui::{theme, widgets};

/// Under the bones.
pub(super) fn paint(overlay: &Overlay, editor: &Editor) {
    let (armature, skeleton, painter) =
        (&editor.document().armature, editor.posed().skeleton, &overlay.painter);
    let segment = |id| armature.bone(id).map(|bone| skeleton.segment(bone));
    for constraint in armature.constraints.iter().filter(|own| editor.setting(own, Channel::Mix) > 0.0) {
        let color = if editor.constraint() == Some(constraint) {
            theme::ACCENT
        } else {
            theme::to_egui(theme::BONES[0].0)
        };
        let [bones, targets] = [constraint.bones(), constraint.targets()]
            .map(|ids| Vec::from_iter(ids.into_iter().filter_map(segment)));
        let dashed = |ends: [glam::DVec2; 2]| {
            let ends = ends.map(|end| overlay.at(end));
            painter.extend(
                (ends[0].distance(ends[1]) < 1e4)
                    .then(|| Shape::dashed_line(&ends, Stroke::new(1.5, color), 5.0, 4.0))
                    .into_iter()
                    .flatten(),
            );
        };
        match constraint {
            Constraint::Ik(_) | Constraint::Aim(_) | Constraint::Copy(_) => {
                targets.iter().for_each(|target| dashed([bones[0].0, target.0]))
            }
            Constraint::Parent(own) => {
                let carrier = armature
                    .bone(&own.bone)
                    .and_then(|bone| editor.document().carrier(bone, editor.frame()))
                    .and_then(segment);
                carrier.into_iter().for_each(|carrier| dashed([bones[0].0, carrier.1]));
            }
            Constraint::Spline(_) => {
                let points =
                    curve_through(&Vec::from_iter(bones[..1].iter().chain(&targets).map(|bone| bone.0)));
                painter.add(Shape::line(
                    points.into_iter().map(|point| overlay.at(point)).collect(),
                    Stroke::new(3.0, color),
                ));
            }
            Constraint::Spring(_) => {
                for [head, tip] in bones.iter().map(|bone| [bone.0, bone.1].map(|end| overlay.at(end))) {
                    let side = (tip - head).normalized().rot90() * 10.0;
                    let coil =
                        (0..=8).map(|at| head.lerp(tip, 0.3 + 0.05 * at as f32) + side * [1.0, -1.0][at % 2]);
                    painter.add(Shape::line(coil.collect(), Stroke::new(1.5, color)));
                }
            }
        }
    }
    for pin in editor.pinned.iter().filter_map(segment) {
        painter.circle(overlay.at(pin.1), 11.0, theme::OVER_ART_EDGE, Stroke::new(1.0, theme::OVER_ART));
        widgets::paint_icon_with(painter, overlay.at(pin.1), Icon::Pin, 14.0, theme::OVER_ART);
    }
    if let Some((bone, [least, most])) = editor.bone().and_then(|bone| Some((bone, bone.limits?))) {
        let (head, parent, reach) = (
            skeleton.segment(bone).0,
            skeleton.parent_motion(bone).turn,
            editor.viewport.canvas_length(LIMIT_RADIUS),
        );
        let rim = (0..=32).map(|step| {
            head + parent
                * bone.direction().rotate(turn(least + (most - least) * f64::from(step) / 32.0))
                * reach
        });
        let fan: Vec<Pos2> = [head].into_iter().chain(rim).map(|point| overlay.at(point)).collect();
        painter.add(Shape::closed_line(fan, Stroke::new(1.5, theme::ACCENT)));
    }
}

/// Over the bones, and during playback too. `pointer` is on the canvas.
pub(super) fn paint_knobs(overlay: &Overlay, editor: &Editor, pointer: Option<glam::DVec2>) {
    for knob in knobs(editor) {
        let ends = [knob.line.0, knob.line.1].map(|end| overlay.at(end));
        overlay.painter.line_segment(ends, Stroke::new(2.0, theme::ACCENT));
        overlay.painter.circle(ends[1], 6.5, theme::OVER_ART, Stroke::new(2.5, theme::ACCENT));
        if pointer.is_some_and(|pointer| overlay.at(pointer).distance(ends[1]) < 12.0) {
            overlay.label(ends[1], knob.name.to_owned());
        }
    }
}
