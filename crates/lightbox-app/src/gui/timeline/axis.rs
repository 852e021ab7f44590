//! Where frames lie across the timeline.

use std::ops::Range;

use egui::{Painter, Rect, Stroke, Ui};

use crate::editor::Editor;
use crate::gui::theme;

/// The widest that a frame gets, and the widest when the range is fitted, in points.
const WIDEST: f32 = 96.0;
const WIDEST_FITTED: f32 = 48.0;
/// The least distance between frame numbers, in points.
const LABEL_ROOM: f32 = 26.0;

#[derive(Default)]
pub(super) struct Axis {
    /// The time at the left edge. Frame n lasts from n to n + 1.
    first: f32,
    pub cell: f32,
    left: f32,
    width: f32,
    /// The start of the range that the user has zoomed or scrolled in. Any other range is fitted.
    moved_in: Option<u32>,
    /// The range's start and the frame that showed in the last pass.
    last: (u32, u32),
}

impl Axis {
    /// The middle of a frame.
    pub fn x(&self, frame: impl Into<f64>) -> f32 {
        self.left + (frame.into() as f32 + 0.5 - self.first) * self.cell
    }

    pub fn time(&self, x: f32) -> f32 {
        (x - self.left) / self.cell + self.first - 0.5
    }

    pub fn frame(&self, x: f32) -> u32 {
        self.time(x).round() as u32
    }

    pub fn seen(&self) -> Range<u32> {
        self.first as u32..self.frame(self.left + self.width) + 2
    }

    /// The frames that get a number.
    pub fn labelled(&self) -> impl Iterator<Item = u32> + use<> {
        let (seen, mut steps) =
            (self.seen(), (0..7).flat_map(|power| [1, 2, 5].map(|step| step * 10u32.pow(power))));
        let room = LABEL_ROOM.max(9.0 * (seen.end.ilog10() + 2) as f32);
        let step = steps.find(|&step| step as f32 * self.cell >= room).unwrap_or(u32::MAX);
        (seen.start / step * step..seen.end).step_by(step as usize)
    }

    pub fn fit(&mut self) {
        self.moved_in = None;
    }

    /// About `x`, or the frame that shows.
    pub fn zoom(&mut self, factor: f32, x: Option<f32>) {
        let x = x.unwrap_or_else(|| self.x(self.last.1).clamp(self.left, self.left + self.width));
        let time = self.time(x);
        (self.cell, self.moved_in) = ((self.cell * factor).min(WIDEST), Some(self.last.0));
        self.first += time - self.time(x);
    }

    /// Takes the wheel over `area`, and shows a scroll bar in `track`.
    pub fn lay_out(&mut self, ui: &Ui, editor: &Editor, track: Rect, area: Rect) {
        let (range, frame, length) = (editor.range(), editor.frame(), editor.timeline_length() as f32);
        (self.left, self.width) = (track.left(), track.width().max(1.0));
        if self.moved_in != Some(range.start) && (editor.held_cells().is_none() || self.cell == 0.0) {
            (self.first, self.cell) =
                (range.start as f32, (self.width / (range.len() + 1) as f32).min(WIDEST_FITTED));
            self.moved_in = None;
        }
        let before = std::mem::replace(&mut self.last, (range.start, frame));
        let (count, mut moved) = (self.width / self.cell, 0.0);
        if before.1 != frame && !(self.first..self.first + count - 0.5).contains(&(frame as f32)) {
            self.first =
                frame as f32 - if frame > before.1 && editor.playback.is_none() { count - 1.0 } else { 0.0 };
        }
        if ui.rect_contains_pointer(area) {
            let (factor, scrolled, place) = ui
                .input(|input| (input.zoom_delta(), input.smooth_scroll_delta.x, input.pointer.hover_pos()));
            if factor != 1.0 {
                self.zoom(factor, place.map(|place| place.x));
            }
            moved -= scrolled / self.cell;
        }
        moved += super::scroll_bar(ui, track, 0, [self.first, self.first + count + 0.01], length + 1.0);
        if moved != 0.0 {
            self.moved_in = Some(range.start);
        }
        self.cell = self.cell.max((self.width / (2.0 * length + 2.0)).min(WIDEST_FITTED));
        self.first = (self.first + moved).clamp(0.0, (length - 1.0).max(0.0));
    }

    pub fn paint_grid(&self, painter: &Painter, editor: &Editor) {
        let (all, range) = (painter.clip_rect(), editor.range());
        let edge = |frame: u32| self.x(frame) - self.cell / 2.0;
        for outside in [all.with_max_x(edge(range.start)), all.with_min_x(edge(range.end))] {
            painter.rect_filled(outside, 0, theme::LINE);
        }
        for frame in self.labelled() {
            painter.vline(edge(frame), all.y_range(), Stroke::new(1.0, theme::PANEL));
        }
    }
}
