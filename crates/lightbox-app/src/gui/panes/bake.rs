//! Which frames of the picked layer to bake.

use lightbox_core::edit::BakeOn;

use crate::editor::Editor;
use crate::gui::dialogs::dialog;
use crate::gui::widgets::{self, Number};

/// The first and the last frame, and which between get a drawing.
pub(super) type Draft = ([f64; 2], BakeOn);

/// Gives whether it is still open.
pub(super) fn show(context: &egui::Context, editor: &mut Editor, draft: &mut Option<Draft>) -> bool {
    let (playing, last) = (editor.playing(), f64::from(editor.timeline_length().max(2) - 1));
    let ([from, to], on) =
        draft.get_or_insert(([playing.start, playing.end - 1].map(f64::from), BakeOn::Step));
    let choice = dialog(context, "Bake to Drawings", &["Bake", "Cancel"], |ui| {
        Number::new("From frame", 0.0..=last, "").show(ui, from);
        Number::new("To frame", 0.0..=last, "").show(ui, to);
        let choices =
            [(BakeOn::Step, "As It Plays"), (BakeOn::EveryFrame, "Every Frame"), (BakeOn::Keys, "Keys Only")];
        ui.horizontal(|ui| widgets::segments(ui, on, &choices));
        let name = editor.layer().map_or("", |layer| layer.name());
        ui.weak(format!("The drawings go on a new layer. “{name}” stays as it is, hidden."));
    });
    if choice == Some("Bake") {
        editor.bake([from.min(*to) as u32, from.max(*to) as u32], *on);
    }
    choice.is_none()
}
