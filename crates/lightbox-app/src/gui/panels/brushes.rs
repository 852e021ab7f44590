//! The presets, each shown as a stroke.

use egui::{Align2, Ui, vec2};
use lucide_icons::Icon;

use crate::editor::tools::Tool;
use crate::editor::{Command, Pane};
use crate::gui::theme::{self, GAP, ROW};
use crate::gui::{Desk, widgets};

pub(super) fn show(ui: &mut Ui, desk: &mut Desk) {
    widgets::header(ui, "Brushes", |ui| {
        desk.button(ui, Icon::Settings2, Command::Show(Pane::BrushEditor), ROW, false)
    });
    let mut picked = None;
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for preset in desk.editor.preferences.all_presets() {
            let (response, inside) =
                widgets::list_row(ui, &preset.name, 15.0 * GAP, preset.name == desk.editor.preset);
            let rect = inside.max_rect();
            inside.painter_at(rect).text(
                rect.min + vec2(2.0 * GAP, GAP),
                Align2::LEFT_TOP,
                &preset.name,
                theme::small(),
                theme::TEXT_DIM,
            );
            desk.previews.paint(
                &inside,
                rect.with_min_y(rect.top() + 4.5 * GAP).shrink2(vec2(GAP, 1.0)),
                &preset.brush(),
                theme::TEXT,
            );
            if response.clicked() {
                picked = Some((preset.name.clone(), preset.brush()));
            }
        }
    });
    if let Some(picked) = picked {
        (desk.editor.preset, desk.editor.brush) = picked;
        desk.queued.push(Command::Use(Tool::Brush));
    }
}
