//! Pictures of the sheet's views, drawn one at a time on a thread of their own.

use std::sync::Arc;
use std::thread::JoinHandle;

use egui::TextureHandle;
use lightbox_core::Document;
use lightbox_core::document::Layer;

use super::previews::to_texture;
use crate::agent::pictures;

/// The longer side, in pixels.
const SIDE: u32 = 560;

type Drawn = (Arc<Layer>, Option<TextureHandle>);

#[derive(Default)]
pub(super) struct ViewPictures {
    drawn: Vec<Drawn>,
    drawing: Option<JoinHandle<Drawn>>,
}

impl ViewPictures {
    /// The latest that there is, which may be of the view before its last change.
    pub fn of(
        &mut self,
        context: &egui::Context,
        document: &Arc<Document>,
        view: &Arc<Layer>,
    ) -> Option<&TextureHandle> {
        if let Some(Ok(new)) = self.drawing.take_if(|thread| thread.is_finished()).map(JoinHandle::join) {
            self.drawn.retain(|old| old.0.id != new.0.id && document.layer(&old.0.id).is_some());
            self.drawn.push(new);
        }
        let drawn = self.drawn.iter().find(|own| own.0.id == view.id);
        if drawn.is_none_or(|own| !Arc::ptr_eq(&own.0, view)) {
            let (context, document, view) = (context.clone(), document.clone(), view.clone());
            context.request_repaint_after_secs(0.1);
            let draw = move || {
                (
                    view.clone(),
                    pictures::view(&document, &view, SIDE).map(|image| to_texture(&context, &image)),
                )
            };
            self.drawing.get_or_insert_with(|| std::thread::spawn(draw));
        }
        drawn?.1.as_ref()
    }
}
