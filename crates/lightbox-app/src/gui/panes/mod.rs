//! What opens over the window. The brush editor and the preferences float, so that the canvas can be tried
//! beside them.

mod bake;
mod brush_editor;
mod canvas_size;
mod export;
mod model;
mod palette;
mod preferences;
mod sheet_preview;
mod welcome;

use super::files::Files;
use super::theme::{self, GAP, ROW};
use super::{Desk, widgets};
use crate::editor::Pane;

#[derive(Default)]
pub(super) struct Panes {
    modal: Option<Modal>,
    brush_editor: Option<brush_editor::State>,
    preferences: Option<preferences::State>,
}

enum Modal {
    Welcome,
    Bake(Option<bake::Draft>),
    Export(Box<export::State>),
    Model(model::State),
    Palette(palette::State),
    Canvas(Option<lightbox_core::document::Canvas>),
}

impl Panes {
    pub fn open(&mut self, pane: Pane) {
        match pane {
            Pane::Welcome => self.modal = Some(Modal::Welcome),
            Pane::Palette => self.modal = Some(Modal::Palette(palette::State::default())),
            Pane::Bake => self.modal = Some(Modal::Bake(None)),
            Pane::Export => self.modal = Some(Modal::Export(Box::default())),
            Pane::Model => self.modal = Some(Modal::Model(model::State::default())),
            Pane::Canvas => self.modal = Some(Modal::Canvas(None)),
            Pane::BrushEditor => self.brush_editor = self.brush_editor.is_none().then(Default::default),
            Pane::Preferences => self.preferences = Some(preferences::State::default()),
        }
    }

    pub fn close(&mut self, pane: Pane) {
        match pane {
            Pane::BrushEditor => self.brush_editor = None,
            Pane::Preferences => self.preferences = None,
            _ => self.modal = None,
        }
    }

    /// Whether a pane has the keys and the pen to itself.
    pub fn is_modal(&self) -> bool {
        self.modal.is_some() || self.preferences.as_ref().is_some_and(preferences::State::awaits_key)
    }

    pub fn floats(&self) -> bool {
        self.brush_editor.is_some() || self.preferences.is_some()
    }

    pub fn show(&mut self, context: &egui::Context, desk: &mut Desk, files: &mut Files) {
        self.brush_editor.take_if(|state| {
            !float(context, "Brush Editor", 140.0 * GAP, |ui| brush_editor::show(ui, desk, state))
        });
        self.preferences.take_if(|state| {
            !float(context, "Preferences", 104.0 * GAP, |ui| preferences::show(ui, desk.editor, state))
        });
        let closed = self.modal.take_if(|modal| match modal {
            Modal::Welcome => !welcome::show(context, desk, files),
            Modal::Palette(state) => !palette::show(context, desk, state),
            Modal::Bake(draft) => !bake::show(context, desk.editor, draft),
            Modal::Export(state) => !export::show(context, desk, state),
            Modal::Model(state) => !model::show(context, desk.editor, state),
            Modal::Canvas(draft) => !canvas_size::show(context, desk.editor, draft),
        });
        if closed.is_some() {
            context.request_repaint();
        }
    }
}

/// A window that is dragged by its heading. Gives whether it is still open.
fn float(context: &egui::Context, title: &str, width: f32, body: impl FnOnce(&mut egui::Ui)) -> bool {
    let mut is_open = true;
    let frame = egui::Frame::window(&context.global_style()).inner_margin(3.0 * GAP);
    egui::Window::new(title)
        .title_bar(false)
        .resizable(false)
        .frame(frame)
        .default_pos([12.0 * GAP, 22.0 * GAP])
        .show(context, |ui| {
            ui.set_width(width);
            widgets::header(ui, title, |ui| {
                is_open = !widgets::icon_button(ui, lucide_icons::Icon::X, "Close", ROW, false).clicked()
            });
            ui.painter().hline(
                ui.min_rect().x_range(),
                ui.cursor().top(),
                egui::Stroke::new(1.0, theme::HOVER),
            );
            ui.add_space(2.0 * GAP);
            let room = context.content_rect().height() - 50.0 * GAP;
            egui::ScrollArea::vertical().min_scrolled_height(room).max_height(room).show(ui, body);
        });
    is_open
}
