//! What the rigging tools show over the art, besides bones and heat.

use egui::{Rect, Shape, Stroke, Vec2, pos2, vec2};
use glam::DVec2;
use lightbox_core::skin::Beneath;

use super::Overlay;
use super::chrome::paint_outline;
use crate::editor::Editor;
use crate::editor::tools::{Heat, Tool, region_outline};
use crate::gui::theme::{self, GAP};

/// `pointer` is on the canvas.
pub(super) fn paint(overlay: &Overlay, editor: &Editor, pointer: Option<DVec2>) {
    let (painter, tool) = (&overlay.painter, editor.tool_in_hand());
    if editor.preferences.tools.rig_mirror && matches!(tool, Tool::Weights | Tool::Joint) {
        let ends =
            [0, editor.document().canvas.height].map(|y| overlay.at(DVec2::new(editor.rig_axis(), y.into())));
        painter.add(Shape::line(ends.to_vec(), Stroke::new(1.0, theme::ACCENT)));
    }
    if tool == Tool::Cut {
        paint_outline(overlay, region_outline(editor).into_iter().map(|point| overlay.at(point)).collect());
        let is_drawn = editor.region.len() > 40;
        for (index, &node) in editor.region.iter().enumerate().filter(|(index, _)| *index == 0 || !is_drawn) {
            let (radius, fill) = if index == 0 { (6.0, theme::ACCENT) } else { (3.5, theme::OVER_ART) };
            painter.circle(overlay.at(node), radius, fill, Stroke::new(1.25, theme::OVER_ART_EDGE));
        }
    }
    if let Some(bone) = editor.bone().filter(|_| editor.heat() == Heat::Bone) {
        legend(overlay, bone.id.as_str(), editor.preferences.tools.colour_blind);
    }
    if let Some(pointer) = pointer.filter(|_| tool == Tool::Weights && editor.gesture().is_none()) {
        let frame = editor.posed();
        let row = Beneath::new(&frame, editor.drawing().map(|drawing| &**drawing))
            .top(pointer, editor.viewport.canvas_length(4.0));
        let mut weights: Vec<_> =
            row.iter().flat_map(|row| row.iter()).filter(|(_, weight)| *weight >= 0.005).collect();
        weights.sort_by(|a, b| b.1.total_cmp(&a.1));
        let lines: Vec<String> =
            weights.iter().map(|(bone, weight)| format!("{:.0}%  {bone}", weight * 100.0)).collect();
        if !lines.is_empty() {
            let off = overlay.length(editor.preferences.tools.weight_size / 3.0);
            overlay.label(overlay.at(pointer) + vec2(off, -off), lines.join("\n"));
        }
    }
}

fn legend(overlay: &Overlay, bone: &str, is_plain: bool) {
    let (painter, corner) = (&overlay.painter, overlay.painter.clip_rect().left_bottom());
    let card = Rect::from_min_size(corner + vec2(3.0, -14.0) * GAP, vec2(44.0, 11.0) * GAP);
    painter.rect_filled(card, theme::RADIUS, theme::PANEL);
    let (inner, mut mesh) = (card.shrink(2.0 * GAP), egui::Mesh::default());
    for step in 0..=32 {
        let (x, color) =
            (inner.left() + inner.width() * step as f32 / 32.0, theme::heat(step as f32 / 32.0, is_plain));
        [inner.bottom() - 2.0 * GAP, inner.bottom()]
            .into_iter()
            .for_each(|y| mesh.colored_vertex(pos2(x, y), color));
        mesh.indices
            .extend([0, 1, 2, 1, 2, 3].into_iter().filter(|_| step < 32).map(|corner| 2 * step + corner));
    }
    painter.add(mesh);
    painter.text(inner.left_top(), egui::Align2::LEFT_TOP, "0", theme::small(), theme::TEXT_DIM);
    painter.text(inner.right_top(), egui::Align2::RIGHT_TOP, "100%", theme::small(), theme::TEXT_DIM);
    let middle = painter.with_clip_rect(inner.shrink2(Vec2::X * 8.0 * GAP));
    middle.text(inner.center_top(), egui::Align2::CENTER_TOP, bone, theme::small(), theme::TEXT);
}
