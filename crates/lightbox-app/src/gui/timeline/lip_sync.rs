//! The waveform of the sound, and the names beside the keys of a swap.

use egui::{Align2, Painter, Rect, pos2};
use lightbox_core::document::{Channel, CurveId, Sound, Swap};

use super::axis::Axis;
use crate::editor::Editor;
use crate::gui::theme::{self, GAP};

pub(super) fn paint_wave(painter: &Painter, editor: &Editor, sound: &Sound, axis: &Axis, line: Rect) {
    let (Some(tape), seen) = (editor.tape(), painter.clip_rect()) else { return };
    // The axis puts a frame's number in the middle of its cell, and its sound begins at the left edge.
    let sample =
        |x: f32| sound.sample_at(f64::from(axis.time(x)) + 0.5, &editor.document().timing, tape.samples.rate);
    let mut mesh = egui::Mesh::default();
    for x in (seen.left() as i32..seen.right() as i32).map(|x| x as f32) {
        if let Some(half) =
            tape.peak(sample(x), sample(x + 1.0)).map(|peak| (peak * (line.height() / 2.0 - 1.0)).max(0.5))
        {
            mesh.add_colored_rect(
                Rect::from_x_y_ranges(x..=x + 1.0, line.center().y - half..=line.center().y + half),
                theme::to_egui(theme::BONES[5].0),
            );
        }
    }
    painter.add(mesh);
}

/// Each name shows where it fits before the next key.
pub(super) fn paint_symbols(painter: &Painter, editor: &Editor, swap: &Swap, axis: &Axis, y: f32) {
    let (keys, seen) =
        (editor.document().pose_track.keys(&CurveId::bone(&swap.id, Channel::Symbol)), axis.seen());
    let first = keys.partition_point(|key| key.frame < seen.start);
    for (index, key) in keys.iter().enumerate().skip(first).take_while(|(_, key)| key.frame < seen.end) {
        let (left, right) = (
            axis.x(key.frame) + 1.75 * GAP,
            keys.get(index + 1).map_or(f32::MAX, |next| axis.x(next.frame) - GAP),
        );
        if right - left > 2.0 * GAP {
            let name = swap
                .symbols
                .get(key.value.round() as usize)
                .filter(|_| key.value >= 0.0)
                .map_or("auto", |symbol| symbol.as_str());
            let words = painter.layout_no_wrap(name.to_owned(), theme::small(), theme::TEXT_DIM);
            let place = Align2::LEFT_CENTER.anchor_size(pos2(left, y), words.size());
            if place.right() <= right {
                painter.galley(place.min, words, theme::TEXT_DIM);
            }
        }
    }
}
