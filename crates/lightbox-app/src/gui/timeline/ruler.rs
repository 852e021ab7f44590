//! The frame numbers, which scrub; the clips; and the grips that scale what is selected.

use egui::{Align2, Painter, Rect, Stroke, Ui, pos2, vec2};
use lightbox_core::document::{Channel, Clip};
use lightbox_core::edit::Retime;

use super::{Axis, Touch, touchable};
use crate::editor::Editor;
use crate::gui::theme::{self, GAP, RADIUS};

/// The height of the band under the numbers.
const BAND: f32 = 3.5 * GAP;
const GRIP: f32 = 3.0 * GAP;

#[derive(Default)]
pub(super) struct Ruler(Option<Grab>);

#[derive(Clone, Copy)]
enum Grab {
    Scrub,
    /// The frame of the selection that stays, that of its end that is dragged, and where the press was.
    Scale([u32; 2], f32),
}

impl Ruler {
    pub fn show(&mut self, ui: &Ui, editor: &mut Editor, axis: &Axis, rect: Rect, grid: Rect) {
        let (band, response) = (rect.with_min_y(rect.bottom() - BAND), touchable(ui, rect, "Frames"));
        let grips = |editor: &Editor| {
            let [first, last] = editor.time.cells.span().filter(|[first, last]| first < last)?;
            let grip = |x: f32| Rect::from_center_size(pos2(x, band.center().y), vec2(GRIP, BAND));
            Some([([last, first], grip(axis.x(first))), ([first, last], grip(axis.x(last)))])
        };
        let touch = Touch::of(ui, &response, self.0.is_some());
        if let Some(press) = touch.pressed {
            let grip = grips(editor)
                .into_iter()
                .flatten()
                .find(|(_, grip)| grip.expand2(vec2(GAP, 0.5 * GAP)).contains(press));
            self.0 = Some(grip.map_or(Grab::Scrub, |(ends, _)| Grab::Scale(ends, press.x)));
            grip.into_iter().for_each(|_| editor.hold_cells());
        }
        match (self.0, touch.at) {
            (Some(Grab::Scrub), Some(at))
                if touch.pressed.is_some() || axis.frame(at.x) != editor.frame() =>
            {
                editor.go_to(axis.frame(rect.x_range().clamp(at.x)))
            }
            (Some(Grab::Scale([pivot, end], from)), Some(at)) => {
                let length = f64::from(end) - f64::from(pivot);
                let scale = ((length + f64::from(((at.x - from) / axis.cell).round())) / length)
                    .max(1.0 / length.abs());
                editor.drag_cells(None, |retime| Retime { scale, pivot, ..retime });
            }
            _ => {}
        }
        if self.0.take_if(|_| touch.is_up).is_some() {
            editor.drop_cells("Scale Time");
        }

        let (painter, numbers) = (ui.painter_at(rect.union(grid)), rect.top() + 2.75 * GAP);
        for frame in axis.labelled() {
            painter.text(
                pos2(axis.x(frame), numbers),
                Align2::CENTER_CENTER,
                frame,
                theme::small(),
                theme::TEXT_DIM,
            );
        }
        for clip in &editor.document().pose_track.clips {
            paint_clip(&painter, editor, clip, axis, band);
        }
        if let Some([(_, first), (_, last)]) = grips(editor) {
            painter.rect_filled(first.union(last), RADIUS, theme::ACCENT.gamma_multiply(0.3));
            for grip in [first, last] {
                painter.rect_filled(grip, RADIUS, theme::ACCENT);
                painter.vline(grip.center().x, grip.shrink(GAP).y_range(), Stroke::new(1.5, theme::WELL));
            }
        }
        let now = axis.x(editor.frame());
        let column = Rect::from_x_y_ranges(now - axis.cell / 2.0..=now + axis.cell / 2.0, grid.y_range());
        painter.rect_filled(column, 0, theme::ACCENT.gamma_multiply(0.13));
        painter.vline(now, numbers..=grid.bottom(), Stroke::new(1.0, theme::ACCENT.gamma_multiply(0.6)));
        let number = painter.layout_no_wrap(editor.frame().to_string(), theme::strong(11.0), theme::WELL);
        let flag = Rect::from_center_size(
            pos2(now, numbers),
            vec2((number.size().x + 2.0 * GAP).max(axis.cell + 1.5), 4.5 * GAP),
        );
        painter.rect_filled(flag, RADIUS, theme::ACCENT);
        painter.galley(flag.center() - number.size() / 2.0, number, theme::WELL);
    }
}

/// A clip that loops goes on as far as the next, and each further lap shows faintly.
fn paint_clip(painter: &Painter, editor: &Editor, clip: &Clip, axis: &Axis, band: Rect) {
    let (track, seen, length) = (&editor.document().pose_track, axis.seen(), clip.frames().len() as u32);
    let (span, edge) = (track.span(clip.from), |frame: u32| axis.x(frame) - axis.cell / 2.0);
    let lap = |frames: std::ops::Range<u32>, fill, text: &str, color| {
        let across = band.with_min_x(edge(frames.start)).with_max_x(edge(frames.end));
        painter.rect_filled(across.shrink2(vec2(0.5, 0.0)), 2, fill);
        let words = pos2(across.left().max(band.left()) + GAP, band.center().y);
        painter.with_clip_rect(across).text(words, Align2::LEFT_CENTER, text, theme::small(), color);
    };
    lap(
        clip.frames(),
        if editor.clip() == Some(clip) { theme::HOVER } else { theme::RAISED },
        clip.id.as_str(),
        theme::TEXT,
    );
    let rest = clip.to + 1..span.frames.end.min(editor.timeline_length());
    if !clip.loops || rest.is_empty() {
        return;
    }
    let mut curves = track.curves.iter().filter(|(id, _)| id.channel != Channel::Symbol);
    if let Some((curve, _)) =
        curves.find(|(_, keys)| span.keys(keys).last().is_some_and(|key| key.frame > clip.to))
    {
        let name = curve.of.as_ref().map_or("The camera".to_owned(), |id| format!("“{id}”"));
        return lap(
            rest,
            theme::WELL,
            &format!("{name} has a key past the clip, so it does not repeat"),
            theme::PROBLEM,
        );
    }
    let step = if length as f32 * axis.cell < 6.0 * GAP { rest.len() as u32 } else { length };
    let first = rest.start + seen.start.saturating_sub(rest.start) / step * step;
    for start in (first..rest.end.min(seen.end)).step_by(step as usize) {
        lap(start..rest.end.min(start + step), theme::WELL, &format!("{} again", clip.id), theme::TEXT_FAINT);
    }
}
