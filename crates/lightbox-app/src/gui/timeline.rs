//! The transport, and a strip of frames that shows the keys and scrubs.

use std::collections::BTreeSet;

use egui::{Align2, Pos2, Rect, Sense, Shape, Stroke, Ui, pos2, vec2};
use lightbox_core::edit::SetTiming;
use lucide_icons::Icon;

use super::Desk;
use super::theme::{self, GAP, RADIUS, ROW};
use super::widgets::Number;
use crate::editor::{Command, Editor};

const HEIGHT: f32 = 12.0 * GAP;
/// The least distance between frame numbers, in points.
const LABEL_ROOM: f32 = 28.0;

pub(super) fn show(ui: &mut Ui, desk: &mut Desk) {
    egui::Panel::bottom("timeline")
        .resizable(false)
        .exact_size(HEIGHT + 4.0 * GAP)
        .frame(theme::panel(2, 2))
        .show(ui, |ui| {
            ui.horizontal_centered(|ui| {
                ui.spacing_mut().item_spacing.x = GAP;
                let playing = desk.editor.playback.is_some();
                desk.button(ui, Icon::SkipBack, Command::FirstFrame, ROW, false);
                desk.button(ui, Icon::ChevronLeft, Command::PreviousFrame, ROW, false);
                desk.button(
                    ui,
                    if playing { Icon::Pause } else { Icon::Play },
                    Command::Play,
                    theme::TOOL,
                    playing,
                );
                desk.button(ui, Icon::ChevronRight, Command::NextFrame, ROW, false);
                ui.add_space(GAP);
                ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                    timing(ui, desk.editor);
                    ui.add_space(GAP);
                    strip(ui, desk.editor);
                });
            });
        });
}

fn timing(ui: &mut Ui, editor: &mut Editor) {
    let (mut fps, mut frames) = (editor.document().timing.fps, f64::from(editor.timeline_length()));
    let change = Number::new("Rate", 1.0..=120.0, " fps").width(112.0).show(ui, &mut fps)
        | Number::new("Frames", 1.0..=10_000.0, "").logarithmic().width(112.0).show(ui, &mut frames);
    change.edit(editor, "Timing", SetTiming { fps, frames: frames as u32 });
}

fn strip(ui: &mut Ui, editor: &mut Editor) {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::CLICK | Sense::DRAG);
    let (length, inner) = (editor.timeline_length(), rect.shrink2(vec2(2.0 * GAP, 0.0)));
    let cell = inner.width() / length as f32;
    if let Some(place) = response.interact_pointer_pos() {
        editor.go_to(((place.x - inner.left()) / cell) as u32);
    }
    let (painter, x_of) = (ui.painter_at(rect), |frame: u32| inner.left() + (frame as f32 + 0.5) * cell);
    painter.rect_filled(rect, RADIUS, theme::WELL);
    let (numbers, marks) = (rect.top() + 3.0 * GAP, rect.top() + 8.5 * GAP);
    let mut steps = (0..7).flat_map(|power| [1, 2, 5].map(|step| step * 10u32.pow(power)));
    let step = steps
        .find(|&step| step as f32 * cell >= LABEL_ROOM * (1.0 + length as f32 / 4000.0).min(1.8))
        .unwrap_or(length);
    for frame in (0..length).step_by(step as usize) {
        painter.text(
            pos2(x_of(frame), numbers),
            Align2::CENTER_CENTER,
            frame,
            theme::small(),
            theme::TEXT_DIM,
        );
        painter.vline(x_of(frame), numbers + 2.5 * GAP..=rect.bottom(), Stroke::new(1.0, theme::RAISED));
    }

    if let Some(layer) = editor.layer() {
        let ends = layer.drawings.keys().skip(1).copied().chain([length]);
        for (&start, end) in layer.drawings.keys().zip(ends).filter(|&(&start, _)| start < length) {
            let across = x_of(start) - cell / 2.0 + 1.0..=x_of(end.min(length)) - cell / 2.0 - 1.0;
            painter.rect_filled(
                Rect::from_x_y_ranges(across, marks - 2.5 * GAP..=marks + 2.5 * GAP),
                RADIUS,
                theme::HOVER,
            );
        }
    }
    let now = x_of(editor.frame());
    painter.vline(now, numbers..=rect.bottom(), Stroke::new(2.0, theme::ACCENT));
    let number = painter.layout_no_wrap(editor.frame().to_string(), theme::strong(11.0), theme::WELL);
    let flag = Rect::from_center_size(
        pos2(now, numbers),
        vec2(number.size().x.max(2.0 * GAP) + 3.0 * GAP, 4.5 * GAP),
    );
    painter.rect_filled(flag, RADIUS, theme::ACCENT);
    painter.galley(flag.center() - number.size() / 2.0, number, theme::WELL);

    let track = &editor.document().pose_track;
    let picked = editor
        .picked_bone
        .as_ref()
        .map(|bone| track.bones.get(bone).into_iter().flat_map(|keys| keys.key_frames()));
    let picked: Option<BTreeSet<u32>> = picked.map(Iterator::collect);
    for frame in track.key_frames().filter(|&frame| frame < length).collect::<BTreeSet<_>>() {
        let is_lit = picked.as_ref().is_none_or(|picked| picked.contains(&frame));
        painter.add(diamond(pos2(x_of(frame), marks), if is_lit { theme::TEXT } else { theme::TEXT_FAINT }));
    }
}

fn diamond(center: Pos2, fill: egui::Color32) -> Shape {
    let corners = [vec2(0.0, -6.0), vec2(6.0, 0.0), vec2(0.0, 6.0), vec2(-6.0, 0.0)];
    Shape::convex_polygon(corners.map(|corner| center + corner).to_vec(), fill, Stroke::new(1.0, theme::LINE))
}
