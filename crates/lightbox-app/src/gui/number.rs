//! The house widget for a number.

use std::ops::RangeInclusive;

use egui::{Align2, Rect, Sense, Ui, WidgetInfo, vec2};
use lightbox_core::edit::Edit;

use super::theme::{self, GAP, RADIUS, ROW};
use super::widgets::{select_all, text_field};
use crate::editor::Editor;

/// A number with its name and unit, on a bar. Drag to change it, or tap to type.
pub struct Number<'a> {
    label: &'a str,
    range: RangeInclusive<f64>,
    unit: &'a str,
    /// What the value is multiplied by to be shown.
    shown_as: f64,
    decimals: usize,
    logarithmic: bool,
    unbounded: bool,
    width: Option<f32>,
}

/// The one number that is being typed. What is typed can add widgets before it, which changes its id or else its place.
#[derive(Clone)]
struct Typing {
    id: egui::Id,
    rect: Rect,
    label: String,
    text: String,
    original: f64,
}

/// What happened to a `Number`.
#[derive(Clone, Copy, Default)]
pub struct Change {
    pub changed: bool,
    /// The drag or the typing is over.
    pub finished: bool,
}

impl<'a> Number<'a> {
    pub fn new(label: &'a str, range: RangeInclusive<f64>, unit: &'a str) -> Self {
        Self {
            label,
            range,
            unit,
            shown_as: 1.0,
            decimals: 0,
            logarithmic: false,
            unbounded: false,
            width: None,
        }
    }

    /// A share, shown as a percentage.
    pub fn percent(label: &'a str, range: RangeInclusive<f64>) -> Self {
        Self { shown_as: 100.0, ..Self::new(label, range, "%") }
    }

    pub fn decimals(self, decimals: usize) -> Self {
        Self { decimals, ..self }
    }

    /// Equal drags multiply the value equally. The range must start above 0.
    pub fn logarithmic(self) -> Self {
        Self { logarithmic: true, ..self }
    }

    /// The range only sets how fast a drag is, and no bar shows.
    pub fn unbounded(self) -> Self {
        Self { unbounded: true, ..self }
    }

    pub fn width(self, width: f32) -> Self {
        Self { width: Some(width), ..self }
    }

    pub fn show_whole(&self, ui: &mut Ui, value: &mut u32) -> Change {
        let mut number = f64::from(*value);
        (self.show(ui, &mut number), *value = number as u32).0
    }

    pub fn show(&self, ui: &mut Ui, value: &mut f64) -> Change {
        let size = vec2(self.width.unwrap_or(ui.available_width()), ROW);
        let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::slider(ui.is_enabled(), *value, self.label));
        let (before, field) = (*value, egui::Id::unique("typed number"));
        let is_own = |own: &Typing| own.label == self.label && (own.id == response.id || own.rect == rect);
        if let Some(typing) = ui.data(|data| data.get_temp(field)).filter(is_own) {
            let finished = self.type_in(ui, field, Typing { id: response.id, rect, ..typing }, value);
            return Change { changed: *value != before, finished };
        }
        if response.clicked() {
            let typing = Typing {
                id: response.id,
                rect,
                label: self.label.to_owned(),
                text: self.text(*value),
                original: *value,
            };
            ui.data_mut(|data| data.insert_temp(field, typing));
            select_all(ui, field);
        }
        if response.drag_started() {
            ui.data_mut(|data| data.insert_temp(response.id, self.share(*value)));
        }
        if let Some(moved) = response.total_drag_delta() {
            let from = ui.data(|data| data.get_temp(response.id)).unwrap_or(0.0);
            *value = self.tidy(self.at_share(from + f64::from(moved.x / rect.width().max(200.0))));
        }
        let painter = ui.painter();
        painter.rect_filled(rect, RADIUS, theme::WELL);
        let share =
            if self.unbounded { f64::from(response.dragged()) } else { self.share(*value).clamp(0.0, 1.0) };
        let bar = rect.with_max_x(rect.left() + rect.width() * share as f32);
        let lit = response.hovered() || response.dragged();
        painter.with_clip_rect(bar).rect_filled(
            rect,
            RADIUS,
            if lit { theme::ACCENT_DIM } else { theme::HOVER },
        );
        let inner = rect.shrink2(vec2(2.0 * GAP, 0.0));
        painter.text(
            inner.left_center(),
            Align2::LEFT_CENTER,
            self.label,
            theme::body(),
            theme::TEXT_DIM.lerp_to_gamma(theme::TEXT, 0.4),
        );
        painter.text(
            inner.right_center(),
            Align2::RIGHT_CENTER,
            self.text(*value) + self.unit,
            theme::body(),
            theme::TEXT,
        );
        let finished = response.on_hover_and_drag_cursor(egui::CursorIcon::ResizeHorizontal).drag_stopped();
        Change { changed: *value != before, finished }
    }

    /// The value follows the text as it is typed, and Escape puts back `original`. Gives whether the typing
    /// is over.
    fn type_in(&self, ui: &mut Ui, id: egui::Id, mut typing: Typing, value: &mut f64) -> bool {
        let Typing { rect, original, ref mut text, .. } = typing;
        let field = ui.place(rect, text_field(text).id(id)).accessible_name(self.label);
        if field.changed() {
            let typed =
                text.trim().trim_end_matches(self.unit.trim()).trim().replace(',', ".").parse::<f64>();
            *value = typed
                .ok()
                .filter(|typed| typed.is_finite())
                .map_or(original, |typed| self.tidy(typed / self.shown_as));
        }
        if ui.input(|input| input.key_pressed(egui::Key::Escape)) {
            *value = original;
        }
        let is_over = !ui.memory(|memory| memory.has_focus(id));
        ui.data_mut(|data| {
            if is_over {
                data.remove::<Typing>(id)
            } else {
                data.insert_temp(id, typing);
            }
        });
        is_over
    }

    fn text(&self, value: f64) -> String {
        let text = format!("{:.*}", self.decimals, value * self.shown_as + 0.0);
        if self.decimals > 0 { text.trim_end_matches('0').trim_end_matches('.').to_owned() } else { text }
    }

    fn tidy(&self, value: f64) -> f64 {
        let steps = self.shown_as * 10f64.powi(self.decimals as i32);
        let value = (value * steps).round() / steps + 0.0;
        if self.unbounded { value } else { value.clamp(*self.range.start(), *self.range.end()) }
    }

    fn share(&self, value: f64) -> f64 {
        let (least, most) = (*self.range.start(), *self.range.end());
        if self.logarithmic {
            (value / least).ln() / (most / least).ln()
        } else {
            (value - least) / (most - least)
        }
    }

    fn at_share(&self, share: f64) -> f64 {
        let (least, most) = (*self.range.start(), *self.range.end());
        if self.logarithmic { least * (most / least).powf(share) } else { least + (most - least) * share }
    }
}

impl Change {
    pub fn tapped(is_tapped: bool) -> Self {
        Self { changed: is_tapped, finished: is_tapped }
    }

    /// Shows a change as an edit while it is under way, and makes it one step of undo when it is over.
    pub fn edit(self, editor: &mut Editor, label: &str, edit: impl Into<Edit>) {
        self.edits(editor, label, &[edit.into()]);
    }

    pub fn edits(self, editor: &mut Editor, label: &str, edits: &[Edit]) {
        // The preview is then the gesture's, which began by keeping this change.
        if editor.gesture().is_some() {
            return;
        }
        if self.changed {
            editor.preview(edits);
        }
        if self.finished {
            editor.session.commit(label);
        }
    }
}

impl std::ops::BitOr for Change {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self { changed: self.changed || other.changed, finished: self.finished || other.finished }
    }
}
