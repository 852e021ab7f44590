//! The list of undo steps.

use egui::Ui;

use crate::editor::Editor;
use crate::gui::theme::ROW;
use crate::gui::widgets;

/// Newest first. Tapping a step goes back or forward to it.
pub(super) fn show(ui: &mut Ui, editor: &mut Editor) {
    let ((labels, present), mut tapped) = (editor.session.history.labels(), None);
    ui.spacing_mut().item_spacing.y = 0.0;
    egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW, labels.len(), |ui, rows| {
        for index in rows.map(|row| labels.len() - 1 - row) {
            if widgets::text_row(
                ui,
                labels[index],
                if index > present { "undone" } else { "" },
                index == present,
            )
            .clicked()
            {
                tapped = Some(index);
            }
        }
    });
    if let Some(index) = tapped {
        editor.session.history.go_to(index);
    }
}
