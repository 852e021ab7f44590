//! The pictures that lie under the art.

use egui::Ui;
use lightbox_core::edit::{RemoveReference, SetReference};
use lucide_icons::Icon;

use crate::editor::tools::Tool;
use crate::editor::{Command, Request};
use crate::gui::Desk;
use crate::gui::theme::ROW;
use crate::gui::widgets::{self, Number};

pub(super) fn show(ui: &mut Ui, desk: &mut Desk) {
    let document = desk.editor.document().clone();
    if ui.button("Add Image…").clicked() {
        desk.queued.push(Command::Ask(Request::AddReference));
    }
    if document.references.is_empty() {
        ui.weak("Add a PNG or JPEG, or drop one on the window, to draw from it. It stays out of exports.");
    }
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for reference in document.references.iter().rev() {
            let (id, same, editor) =
                (&reference.id, || SetReference::of(reference.id.clone()), &mut *desk.editor);
            let is_picked = editor.picked_reference.as_ref() == Some(id);
            let (response, mut inside) = widgets::list_row(ui, id.as_str(), ROW, is_picked);
            if response.clicked() {
                editor.picked_reference = (!is_picked).then(|| id.clone());
                desk.queued.push(Command::Use(Tool::Select));
            }
            let (icon, label) = if reference.hidden {
                (Icon::EyeOff, "Show Reference")
            } else {
                (Icon::Eye, "Hide Reference")
            };
            if widgets::tool_button(&mut inside, icon, label) {
                editor.apply(label, &[SetReference { hidden: Some(!reference.hidden), ..same() }.into()]);
            }
            inside.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                let label = "Delete Reference";
                if widgets::tool_button(ui, Icon::Trash2, label) {
                    editor.apply(label, &[RemoveReference { id: id.clone() }.into()]);
                }
                widgets::paint_name(ui, id.as_str(), crate::gui::theme::TEXT);
            });
            if is_picked {
                let (mut opacity, mut height) = (reference.opacity, reference.height);
                let change = Number::percent("Opacity", 0.0..=1.0).show(ui, &mut opacity)
                    | Number::new("Height", 16.0..=32_768.0, " px").logarithmic().show(ui, &mut height);
                change.edit(
                    editor,
                    "Change Reference",
                    SetReference { opacity: Some(opacity), height: Some(height), ..same() },
                );
                ui.weak("Drag on the canvas with Select to move it.");
            }
        }
    });
}
