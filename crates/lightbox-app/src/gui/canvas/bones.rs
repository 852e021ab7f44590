//! The armature, over the art. Bones keep their thickness on screen at any zoom.

use egui::{Align2, Rect, Shape, Stroke, StrokeKind, Vec2};
use glam::DVec2;
use lightbox_core::evaluate::Frame;

use super::Overlay;
use crate::editor::Editor;
use crate::editor::tools::{Gesture, grip_at};
use crate::gui::theme;

/// Half the greatest width of a bone, in points.
const HALF_WIDTH: f32 = 6.5;

pub(super) fn paint(overlay: &Overlay, editor: &Editor, pointer: Option<DVec2>) {
    let (document, painter) = (editor.document(), &overlay.painter);
    let skeleton = Frame::new(document, editor.frame()).skeleton;
    let under_pointer = match editor.gesture() {
        Some(Gesture::Pose(drag)) => Some(&drag.bone),
        Some(_) => None,
        None => pointer.and_then(|pointer| grip_at(editor, pointer)).map(|(bone, _)| &bone.id),
    };
    let edge = Stroke::new(1.25, theme::OVER_ART_EDGE);
    let ends = |bone| {
        let segment = skeleton.segment(bone);
        (overlay.at(segment.0), overlay.at(segment.1))
    };
    let fill = |bone: &lightbox_core::document::Bone| match Some(&bone.id) {
        id if id == editor.picked_bone.as_ref() => theme::ACCENT,
        id if id == under_pointer => theme::ACCENT.lerp_to_gamma(theme::OVER_ART, 0.5),
        _ => theme::OVER_ART,
    };
    for bone in &document.armature.bones {
        let (head, tip) = ends(bone);
        let along = (tip - head).normalized();
        let half = HALF_WIDTH.min(head.distance(tip) / 4.0);
        let (shoulder, side) = (head + along * half * 2.0, along.rot90() * half);
        painter.add(Shape::convex_polygon(
            vec![head, shoulder + side, tip, shoulder - side],
            fill(bone).gamma_multiply(0.85),
            edge,
        ));
    }
    for bone in &document.armature.bones {
        let head = ends(bone).0;
        if bone.parent.is_none() {
            painter.rect(
                Rect::from_center_size(head, Vec2::splat(14.0)),
                2,
                fill(bone),
                edge,
                StrokeKind::Middle,
            );
        } else {
            painter.circle(head, 4.0, fill(bone), edge);
        }
    }
    if let Some(bone) = under_pointer.and_then(|id| document.armature.bone(id)) {
        let (head, tip) = ends(bone);
        let name = painter.layout_no_wrap(bone.id.to_string(), theme::body(), theme::TEXT);
        let place =
            Align2::LEFT_BOTTOM.anchor_size(head.lerp(tip, 0.5) + Vec2::new(18.0, -14.0), name.size());
        painter.rect_filled(place.expand(theme::GAP), theme::RADIUS, theme::OVER_ART_EDGE);
        painter.galley(place.min, name, theme::TEXT);
    }
}
