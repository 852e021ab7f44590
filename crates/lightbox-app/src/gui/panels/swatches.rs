//! The document's named colours.

use egui::{Role, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo};
use lightbox_core::edit::{RemoveSwatch, SetSwatch};
use lucide_icons::Icon;

use crate::editor::Command;
use crate::gui::theme::{self, GAP, RADIUS, ROW};
use crate::gui::{Desk, widgets};

pub(super) fn show(ui: &mut Ui, desk: &mut Desk) {
    widgets::header(ui, "Swatches", |ui| desk.button(ui, Icon::Plus, Command::AddSwatch, ROW, false));
    let (document, editor) = (desk.editor.document().clone(), &mut *desk.editor);
    if document.swatches.is_empty() {
        ui.weak("Press + to keep this colour. Marks made with a swatch change when it does.");
        return;
    }
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = Vec2::splat(GAP / 2.0);
        for swatch in &document.swatches {
            let (rect, response) = ui.allocate_exact_size(Vec2::splat(ROW), Sense::CLICK);
            let is_picked = editor.picked_swatch.as_ref() == Some(&swatch.id);
            response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_picked, &swatch.name));
            ui.painter().rect(
                rect.shrink(3.0),
                2,
                theme::to_egui(swatch.color),
                Stroke::new(1.0, theme::TEXT_FAINT),
                StrokeKind::Inside,
            );
            if is_picked {
                // Once the wheel has moved off it, it is only the one that Update would change.
                let ring = if swatch.color == editor.color { theme::ACCENT } else { theme::TEXT_FAINT };
                ui.painter().rect_stroke(rect, RADIUS, Stroke::new(2.0, ring), StrokeKind::Inside);
            }
            if response.on_hover_text(&swatch.name).clicked() {
                (editor.picked_swatch, editor.color) = (Some(swatch.id.clone()), swatch.color);
            }
        }
    });
    let Some(swatch) = editor.picked_swatch.as_ref().and_then(|id| document.swatch(id)) else { return };
    let set = |color, name| [SetSwatch { id: swatch.id.clone(), color, name }.into()];
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = GAP;
        if let Some(name) =
            widgets::name_field(ui, "Swatch name", &swatch.name, ui.available_width() - 27.0 * GAP)
        {
            editor.apply("Rename Swatch", &set(swatch.color, Some(name)));
        }
        let update = ui.add_enabled(swatch.color != editor.color, egui::Button::new("Update"));
        let help = "Gives the swatch, and every mark made with it, the colour on the wheel";
        if update.on_hover_text(help).on_disabled_hover_text(help).clicked() {
            editor.apply("Update Swatch", &set(editor.color, None));
        }
        if widgets::tool_button(ui, Icon::Trash2, "Delete Swatch") {
            editor.apply("Delete Swatch", &[RemoveSwatch { id: swatch.id.clone() }.into()]);
        }
    });
}
