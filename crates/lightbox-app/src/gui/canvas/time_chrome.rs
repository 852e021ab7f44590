//! What animating shows over the art: other frames' bones, a trail, anchors, pairs and the camera's frame.

use egui::{Align2, Color32, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2};
use glam::DVec2;
use lightbox_core::evaluate::Frame;
use lightbox_core::query::limbs;

use super::Overlay;
use super::bones::kite;
use super::chrome::paint_outline;
use crate::editor::tools::{Gesture, Pairs, Tool, Workspace, anchors, camera_frame};
use crate::editor::{Editor, Ghost};
use crate::gui::theme;
use crate::screen::TINTS;

/// How many frames to either side a trail reaches.
const TRAIL: u32 = 60;
const EDGE: Stroke = Stroke { width: 1.25, color: theme::OVER_ART_EDGE };

fn tint(is_before: bool) -> Color32 {
    theme::to_egui(TINTS[usize::from(is_before)])
}

/// Under the bones.
pub(super) fn paint_ghosts(overlay: &Overlay, editor: &Editor, ghosts: &[Ghost]) {
    let (document, onion, now) = (editor.document(), editor.preferences.tools.onion, editor.posed().skeleton);
    if editor.workspace != Workspace::Animate {
        return;
    }
    for ghost in ghosts.iter().filter(|_| onion.bones && (editor.tool == Tool::Pose || !onion.art)) {
        let (skeleton, color) = (
            Frame::new(document, ghost.frame).skeleton,
            tint(ghost.is_before).gamma_multiply((2.0 * ghost.strength).min(1.0)),
        );
        for segment in document
            .armature
            .bones
            .iter()
            .filter_map(|bone| Some(skeleton.segment(bone)).filter(|then| *then != now.segment(bone)))
        {
            overlay.painter.add(Shape::closed_line(
                kite([segment.0, segment.1].map(|end| overlay.at(end)), 4.0),
                Stroke::new(1.25, color),
            ));
        }
    }
    let Some(bone) = editor.bone().filter(|_| onion.trail) else { return };
    let (range, frame) = (editor.range(), editor.frame());
    let frames = range.start.max(frame.saturating_sub(TRAIL))..range.end.min(frame + TRAIL);
    let tips: Vec<(u32, Pos2)> = frames
        .map(|number| (number, overlay.at(Frame::new(document, number).skeleton.segment(bone).1)))
        .collect();
    for stroke in [Stroke::new(4.0, theme::OVER_ART), EDGE] {
        overlay
            .painter
            .extend(tips.array_windows().map(|[from, to]| Shape::line_segment([from.1, to.1], stroke)));
    }
    for (number, at) in tips {
        let fill = if number == frame { theme::ACCENT } else { tint(number < frame) };
        overlay.painter.circle(
            at,
            if document.pose_track.is_keyed(number) { 5.0 } else { 2.75 },
            fill,
            Stroke::new(1.0, theme::OVER_ART),
        );
    }
}

pub(super) fn paint(overlay: &Overlay, editor: &Editor) {
    let painter = &overlay.painter;
    if editor.tool == Tool::Anchor || editor.workspace == Workspace::Animate && editor.playback.is_none() {
        paint_limbs(overlay, editor);
    }
    if let Some(pairs) = editor.pairs() {
        paint_pairs(overlay, pairs, editor.document().canvas.size());
    }
    if let Some(Gesture::Pair(drag)) = editor.gesture() {
        painter.line_segment(
            [drag.line.0, drag.line.1].map(|end| overlay.at(end)),
            Stroke::new(2.0, theme::ACCENT),
        );
    }
    if let Some((corners, knob)) = camera_frame(editor) {
        let corners = corners.map(|corner| overlay.at(corner));
        paint_outline(overlay, corners.to_vec());
        if editor.tool == Tool::Camera {
            painter.add(Shape::closed_line(corners.to_vec(), Stroke::new(2.0, theme::ACCENT)));
            painter.line_segment(
                [corners[0].lerp(corners[1], 0.5), overlay.at(knob)],
                Stroke::new(1.5, theme::ACCENT),
            );
            painter.circle(overlay.at(knob), 7.0, theme::ACCENT, EDGE);
            for corner in corners {
                painter.rect(
                    Rect::from_center_size(corner, Vec2::splat(12.0)),
                    1,
                    theme::OVER_ART,
                    EDGE,
                    StrokeKind::Middle,
                );
            }
        }
    }
}

/// A limb that strays shows with any tool, and the rest only with Anchor.
fn paint_limbs(overlay: &Overlay, editor: &Editor) {
    let (painter, shows_all, frame) = (&overlay.painter, editor.tool == Tool::Anchor, editor.posed());
    let anchors = if shows_all { anchors(editor) } else { Vec::new() };
    for (anchor, at) in &anchors {
        let near = anchors.iter().find(|(other, _)| Some(&other.id) == anchor.limb_from.as_ref());
        near.into_iter()
            .for_each(|(_, from)| paint_outline(overlay, vec![overlay.at(*from), overlay.at(*at)]));
    }
    let drawing = editor
        .drawing()
        .filter(|_| editor.workspace != Workspace::Rig && !frame.document.armature.anchors.is_empty());
    for limb in drawing.into_iter().flat_map(|drawing| limbs(&frame, drawing)).filter(|limb| limb.strays()) {
        let ends = [limb.ends.0, limb.ends.1].map(|end| overlay.at(end));
        painter.line_segment(ends, Stroke::new(3.0, theme::PROBLEM));
        overlay.label(ends[0].lerp(ends[1], 0.5), format!("{:.0}% of its length", limb.ratio * 100.0));
    }
    for (anchor, at) in anchors {
        let is_picked = editor.picked_anchor.as_ref() == Some(&anchor.id);
        painter.circle(overlay.at(at), 7.0, if is_picked { theme::ACCENT } else { theme::OVER_ART }, EDGE);
        painter.circle_filled(overlay.at(at), 2.0, theme::OVER_ART_EDGE);
        if is_picked {
            overlay.label(overlay.at(at), anchor.id.to_string());
        }
    }
}

fn paint_pairs(overlay: &Overlay, pairs: &Pairs, size: glam::UVec2) {
    let (painter, is_crowded) = (&overlay.painter, pairs.pairs.len() > 200);
    let page = lightbox_core::geometry::Rect { min: DVec2::ZERO, max: size.as_dvec2() }
        .corners()
        .map(|corner| overlay.at(corner));
    painter.add(Shape::convex_polygon(page.to_vec(), theme::PAPER.gamma_multiply(0.85), Stroke::NONE));
    let mut badges = Vec::new();
    for pair in &pairs.pairs {
        // Named for its first mark, so that a correction leaves the others as they are.
        let index = pair.marks[0].first().copied().unwrap_or_default();
        let fades = pair.marks.iter().any(Vec::is_empty);
        let own = theme::to_egui(theme::BONES[index % theme::BONES.len()].0).lerp_to_gamma(theme::WELL, 0.2);
        let stroke = Stroke::new(if is_crowded { 1.0 } else { 3.0 }, if fades { theme::RAISED } else { own });
        for (side, line) in
            (0..2).flat_map(|side| pair.marks[side].iter().map(move |&mark| (side, &pairs.lines[side][mark])))
        {
            let points: Vec<Pos2> = line.iter().map(|&point: &DVec2| overlay.at(point)).collect();
            let middle = points[points.len() / 2].lerp(points[(points.len() - 1) / 2], 0.5);
            match side == 0 || is_crowded {
                true => drop(painter.add(Shape::line(points, stroke))),
                false => painter.extend(Shape::dashed_line(&points, stroke, 7.0, 5.0)),
            }
            let name = if fades { "–".to_owned() } else { (index + 1).to_string() };
            badges.extend((!is_crowded).then_some((middle, stroke.color, pair.is_given, name)));
        }
    }
    for (place, color, is_given, name) in badges {
        // A pair that was set by hand has a dark ring.
        painter.circle(
            place,
            9.0,
            color,
            Stroke::new(2.0, if is_given { theme::WELL } else { theme::PAPER }),
        );
        painter.text(place, Align2::CENTER_CENTER, name, theme::strong(11.0), theme::PAPER);
    }
}
