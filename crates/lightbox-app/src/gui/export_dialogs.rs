//! The dialogs of an export that is running, and of its result.

use std::path::Path;

use lightbox_io::Problem;

use super::dialogs::dialog;
use crate::editor::{Editor, Export, Notice};

pub(super) fn show_progress(context: &egui::Context, export: &Export) {
    let bar = egui::ProgressBar::new(export.progress.done() as f32)
        .show_percentage()
        .fill(super::theme::ACCENT_DIM);
    if dialog(context, "Exporting", &["Cancel"], |ui| drop(ui.add(bar))).is_some() {
        export.progress.cancel();
    }
    context.request_repaint_after_secs(0.1);
}

/// Gives a title and a text, if there is more to say than the status bar can. A repeat leaves out the notes.
pub(super) fn finish(
    Export { path, thread, .. }: Export,
    is_repeat: bool,
    editor: &mut Editor,
) -> Option<(&'static str, String)> {
    let name = Path::new(path.file_name().unwrap_or_default()).display();
    match thread.join() {
        Ok(Ok(report)) => {
            editor.notice = Some(Notice::Info(format!("Exported {} to {name}.", report.summary)));
            let lines = Vec::from_iter(report.notes.iter().map(|note| format!("•  {note}")));
            (!lines.is_empty() && !is_repeat).then(|| ("Exported, with some changes", lines.join("\n")))
        }
        Ok(Err(error)) if matches!(error.problem, Problem::Cancelled) => {
            editor.notice =
                Some(Notice::Info("The export was cancelled, and no file was changed.".to_owned()));
            None
        }
        Ok(Err(error)) => Some(("Nothing was exported", error.to_string())),
        Err(_) => Some(("Nothing was exported", "The export failed on this document.".to_owned())),
    }
}
