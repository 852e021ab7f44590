//! The dialogs of an export that is running, and of its result.

use std::path::Path;

use lightbox_io::Problem;

use super::dialogs::dialog;
use crate::editor::{Editor, Export, Notice};

pub(super) fn show_progress(context: &egui::Context, export: &Export) {
    let bar = egui::ProgressBar::new(export.progress.done() as f32)
        .show_percentage()
        .fill(super::theme::ACCENT_DIM);
    let (done, spent) = (export.progress.done(), export.started.elapsed().as_secs_f64());
    let left = (spent > 2.0 && done > 0.0).then(|| spent / done - spent).map(|left| {
        if left > 90.0 {
            format!(", about {:.0} min left", left / 60.0)
        } else {
            format!(", about {left:.0} s left")
        }
    });
    let text =
        format!("To {}{}", export.path.file_name().unwrap_or_default().display(), left.unwrap_or_default());
    if dialog(context, "Exporting", &["Cancel"], |ui| drop((ui.label(text), ui.add(bar)))).is_some() {
        export.progress.cancel();
    }
    context.request_repaint_after_secs(0.1);
}

/// Gives a title and a text, if there is more to say than the status bar can. A repeat leaves out the notes.
pub(super) fn finish(
    Export { plan, path, thread, .. }: Export,
    is_repeat: bool,
    editor: &mut Editor,
) -> Option<(&'static str, String)> {
    let name = Path::new(path.file_name().unwrap_or_default()).display();
    match thread.join() {
        Ok(Ok(report)) => {
            editor.notice = Some(Notice::Info(format!("Exported {} to {name}.", report.summary)));
            editor.last_export = Some((plan, path.clone()));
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
