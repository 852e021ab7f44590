//! The first thing that a user with no file sees.

use clap::ValueEnum;
use egui::RichText;

use crate::editor::{Command, Request, Session};
use crate::gui::files::{Files, Leave};
use crate::gui::theme::{self, GAP};
use crate::gui::{Desk, keys, widgets};
use crate::samples::Sample;

const SIZES: [(&str, u32, u32); 4] =
    [("Full HD", 1920, 1080), ("4K", 3840, 2160), ("Square", 2048, 2048), ("Portrait", 1440, 2048)];

/// Gives whether it is still open.
pub(super) fn show(context: &egui::Context, desk: &mut Desk, files: &mut Files) -> bool {
    let mut leave = None;
    let frame = egui::Frame::window(&context.global_style()).inner_margin(7.0 * GAP);
    let shown = egui::Modal::new(egui::Id::unique("welcome")).frame(frame).show(context, |ui| {
        ui.set_width(160.0 * GAP);
        ui.label(RichText::new("Lightbox").font(theme::strong(28.0)));
        ui.weak("Draw a character once, and every pose is drawn again in your own line.");
        ui.add_space(4.0 * GAP);
        ui.spacing_mut().item_spacing = egui::vec2(8.0 * GAP, 0.0);
        ui.columns_const(|[left, right]| {
            widgets::header(left, "New", |_| {});
            for (name, width, height) in SIZES {
                if widgets::text_row(left, name, &format!("{width} × {height}"), false).clicked() {
                    leave = Some(Leave::To(Box::new(Session::blank_of(width, height))));
                }
            }
            left.add_space(3.0 * GAP);
            widgets::header(left, "Samples", |_| {});
            for sample in Sample::value_variants() {
                let (name, note) = sample.title();
                if widgets::text_row(left, name, note, false).clicked() {
                    leave = Some(Leave::To(Box::new(Session::named(name, sample.document()))));
                }
            }
            widgets::header(right, "Open", |_| {});
            let (open, preferences) = (Command::Ask(Request::Open), &desk.editor.preferences);
            if widgets::text_row(right, "A document or an SVG…", &keys::shown(preferences, open), false)
                .clicked()
            {
                desk.queued.push(open);
            }
            for path in &preferences.recent {
                let [name, folder] = [path.file_stem(), path.parent().and_then(|folder| folder.file_name())]
                    .map(|part| part.unwrap_or_default().to_string_lossy());
                if widgets::text_row(right, &name, &folder, false)
                    .on_hover_text(path.to_string_lossy())
                    .clicked()
                {
                    leave = Some(Leave::Open(path.clone()));
                }
            }
            if preferences.recent.is_empty() {
                right.add_space(2.0 * GAP);
                right.vertical(|ui| {
                    ui.weak("Recent files will show here. You can also drop a file on the window.")
                });
            }
        });
    });
    let is_open = leave.is_none() && desk.queued.is_empty() && !shown.should_close();
    leave.into_iter().for_each(|leave| files.leave(leave, context, desk.editor));
    is_open
}
