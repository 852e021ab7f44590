//! The first page of the sprite sheet that is set up, made on a thread of its own.

use std::sync::Arc;
use std::thread::JoinHandle;

use egui::{Align2, ColorImage, Sense, TextureHandle, TextureOptions, Ui};
use lightbox_core::Progress;
use lightbox_io::FileError;
use lightbox_io::export::{Report, sheet_preview};
use lightbox_render::Image;

use super::export::{PREVIEW, paint_checks};
use crate::editor::{Editor, ExportPlan};
use crate::gui::previews::paint_texture;
use crate::gui::theme;

#[derive(Default)]
pub(super) struct SheetPreview {
    asked: Option<(ExportPlan, Arc<Progress>)>,
    thread: Option<JoinHandle<Result<(Image, Report), FileError>>>,
    page: Option<TextureHandle>,
    words: String,
}

impl Drop for SheetPreview {
    fn drop(&mut self) {
        self.asked.iter().for_each(|asked| asked.1.cancel());
    }
}

impl SheetPreview {
    pub fn show(&mut self, ui: &mut Ui, editor: &Editor) {
        let plan = &editor.export_plan;
        if self.asked.as_ref().is_none_or(|asked| asked.0 != *plan)
            && !ui.input(|input| input.pointer.any_down())
        {
            let (options, longest) = (plan.options.clone(), (PREVIEW.x * ui.pixels_per_point()) as u32);
            let (progress, thread) = editor.with_sources(plan, move |sources, progress| {
                sheet_preview(sources, &options, longest, progress)
                    .map_err(|problem| FileError::new("The sheet".as_ref(), problem))
            });
            self.asked.replace((plan.clone(), progress)).into_iter().for_each(|old| old.1.cancel());
            self.thread = Some(thread);
        }
        match self.thread.take_if(|thread| thread.is_finished()).and_then(|thread| thread.join().ok()) {
            Some(Ok((image, report))) => {
                let pixels =
                    ColorImage::from_rgba_unmultiplied(image.size.as_usizevec2().into(), image.bytes());
                (self.page, self.words) =
                    (Some(ui.ctx().load_texture("sheet", pixels, TextureOptions::LINEAR)), report.summary);
            }
            Some(Err(error)) => (self.page, self.words) = (None, error.to_string()),
            None => {}
        }
        let room = ui.allocate_exact_size(PREVIEW, Sense::hover()).0;
        ui.painter().rect_filled(room, theme::RADIUS, theme::WELL);
        if let Some(page) = &self.page {
            let rect = Align2::CENTER_CENTER.align_size_within_rect(
                page.resolution_vec2() * (PREVIEW / page.resolution_vec2()).min_elem(),
                room,
            );
            paint_checks(&ui.painter_at(rect), rect);
            paint_texture(ui.painter(), page, rect, theme::PAPER);
        }
        if let Some((_, progress)) = self.asked.as_ref().filter(|_| self.thread.is_some()) {
            ui.weak(format!("Laying it out: {:.0}%", progress.done() * 100.0));
            ui.ctx().request_repaint_after_secs(0.1);
        } else {
            ui.label(&self.words);
        }
        ui.weak("With JSON in Aseprite's layout.");
    }
}
