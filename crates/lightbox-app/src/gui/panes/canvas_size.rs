//! The size and background of the canvas.

use lightbox_core::document::Canvas;
use lightbox_core::edit::SetCanvas;
use lightbox_core::{Color, limits};

use crate::editor::Editor;
use crate::gui::dialogs::dialog;
use crate::gui::widgets::{self, Number};

/// Gives whether it is still open.
pub(super) fn show(context: &egui::Context, editor: &mut Editor, draft: &mut Option<Canvas>) -> bool {
    let (old, color) = (editor.document().canvas, editor.color);
    let canvas = draft.get_or_insert(old);
    let choice = dialog(context, "Canvas", &["Apply", "Cancel"], |ui| {
        for (label, side) in [("Width", &mut canvas.width), ("Height", &mut canvas.height)] {
            Number::new(label, 1.0..=limits::CANVAS_SIDE.into(), " px").logarithmic().show_whole(ui, side);
        }
        let mut backgrounds = vec![(None, "Transparent"), (Some(Color::WHITE), "White")];
        for other in [(Some(color), "Present Colour"), (old.background, "As It Is")] {
            backgrounds.extend(backgrounds.iter().all(|known| known.0 != other.0).then_some(other));
        }
        ui.horizontal(|ui| widgets::segments(ui, &mut canvas.background, &backgrounds));
        ui.weak("The art stays where it is.");
    });
    if choice == Some("Apply") {
        let Canvas { width, height, background } = *canvas;
        editor.apply("Canvas", &[SetCanvas { width, height, background }.into()]);
    }
    choice.is_none()
}
