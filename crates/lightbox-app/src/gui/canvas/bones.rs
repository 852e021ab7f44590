//! The armature, over the art. Bones keep their thickness on screen at any zoom.

use egui::{Color32, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2};
use glam::DVec2;
use lightbox_core::document::Bone;

use super::Overlay;
use crate::editor::Editor;
use crate::editor::tools::{
    Gesture, Tool, Workspace, bone_near, grip_at, has_square, joint_near, region_bones,
};
use crate::gui::theme;

/// Half the greatest width of a bone, in points; and the same where the art matters more.
const HALF_WIDTH: f32 = 6.5;
const SLIM: f32 = 3.0;

/// `pointer` is on the canvas.
pub(super) fn paint(overlay: &Overlay, editor: &Editor, pointer: Option<DVec2>) {
    let (armature, painter, tool) = (&editor.document().armature, &overlay.painter, editor.tool_in_hand());
    let skeleton = editor.posed().skeleton;
    let under_pointer = match (editor.gesture(), tool) {
        (Some(Gesture::Pose(drag)), _) => armature.bone(&drag.bone),
        (None, Tool::Pose) => pointer.and_then(|pointer| grip_at(editor, pointer)).map(|(bone, _)| bone),
        (None, Tool::Bone | Tool::Joint) => pointer.and_then(|pointer| bone_near(editor, pointer)),
        _ => None,
    };
    let is_rig = editor.workspace == Workspace::Rig;
    let ringed = match tool {
        Tool::Cut if editor.region.len() >= 3 => region_bones(editor),
        _ if is_rig => editor.ticked(),
        _ => Vec::new(),
    };
    let widest = if matches!(tool, Tool::Bone | Tool::Joint | Tool::Pose) { HALF_WIDTH } else { SLIM };
    let edge = Stroke::new(1.25, theme::OVER_ART_EDGE);
    let ends = |bone: &Bone| [skeleton.segment(bone).0, skeleton.segment(bone).1].map(|end| overlay.at(end));
    let fill = |index: usize, bone: &Bone| {
        let own = if is_rig && armature.lattice_of(&bone.id).is_none() || bone.color.is_some() {
            theme::bone(index, bone).lerp_to_gamma(theme::OVER_ART, 0.25)
        } else {
            theme::OVER_ART
        };
        match under_pointer {
            _ if Some(&bone.id) == editor.picked_bone.as_ref() => theme::ACCENT,
            Some(under) if under.id == bone.id => theme::ACCENT.lerp_to_gamma(theme::OVER_ART, 0.5),
            _ => own,
        }
    };
    let is_point = |bone: &Bone| armature.lattice_of(&bone.id).is_some();
    for bone in armature.bones.iter().filter(|bone| is_rig && !is_point(bone)) {
        let Some(parent) = bone.parent.as_ref().and_then(|parent| armature.bone(parent)) else { continue };
        let (head, parent) = (skeleton.segment(bone).0, skeleton.segment(parent));
        let link = [parent.at(parent.project(head)), head].map(|end| overlay.at(end));
        if link[0].distance(link[1]) < overlay.painter.clip_rect().size().length() * 4.0 {
            painter.line_segment(link, Stroke::new(2.0, theme::OVER_ART_EDGE.gamma_multiply(0.5)));
            painter.extend(Shape::dashed_line(&link, Stroke::new(1.0, theme::OVER_ART), 3.0, 3.0));
        }
    }
    let mut bones = Vec::from_iter(armature.bones.iter().enumerate().filter(|(_, bone)| !is_point(bone)));
    bones.sort_by_key(|(_, bone)| Some(&bone.id) == editor.picked_bone.as_ref());
    for (index, bone) in bones {
        let (outline, fill) = (kite(ends(bone), widest), fill(index, bone));
        if ringed.contains(&bone.id) || Some(&bone.id) == editor.picked_bone.as_ref() {
            painter.add(Shape::closed_line(outline.clone(), Stroke::new(5.0, theme::OVER_ART)));
        }
        // A control is hollow.
        let inside = if bone.control { Color32::TRANSPARENT } else { fill.gamma_multiply(0.9) };
        painter.add(Shape::convex_polygon(
            outline.clone(),
            inside,
            Stroke { width: if bone.control { 3.5 } else { edge.width }, ..edge },
        ));
        painter.extend(bone.control.then(|| Shape::closed_line(outline, Stroke::new(1.5, fill))));
    }
    for (index, bone) in armature
        .bones
        .iter()
        .enumerate()
        .filter(|(_, bone)| matches!(tool, Tool::Bone | Tool::Joint) && !is_point(bone))
    {
        painter.circle(ends(bone)[1], 3.5, fill(index, bone), edge);
    }
    for (index, bone) in armature.bones.iter().enumerate().filter(|(_, bone)| editor.offers(bone)) {
        let (head, fill) = (ends(bone)[0], fill(index, bone));
        if has_square(armature, bone) {
            painter.rect(
                Rect::from_center_size(
                    head,
                    Vec2::splat(if is_point(bone) { 9.0 } else { 2.0 * widest + 1.0 }),
                ),
                2,
                fill,
                edge,
                StrokeKind::Middle,
            );
        } else {
            painter.circle(head, widest.min(4.0), fill, edge);
        }
    }
    let joint = pointer.filter(|_| editor.gesture().is_none() && matches!(tool, Tool::Bone | Tool::Joint));
    if let Some((_, joint)) = joint.and_then(|pointer| joint_near(editor, pointer, false)) {
        painter.circle_stroke(overlay.at(joint), 8.0, Stroke::new(2.0, theme::ACCENT));
    }
    if let Some(bone) = under_pointer {
        overlay.label(ends(bone)[0].lerp(ends(bone)[1], 0.5), bone.id.to_string());
    }
}

pub(super) fn kite([head, tip]: [Pos2; 2], widest: f32) -> Vec<Pos2> {
    let (along, half) = ((tip - head).normalized(), widest.min(head.distance(tip) / 4.0));
    let (shoulder, side) = (head + along * half * 2.0, along.rot90() * half);
    // A sharp tip would give the outline a long spike.
    vec![head, shoulder + side, tip + side * 0.2, tip - side * 0.2, shoulder - side]
}
