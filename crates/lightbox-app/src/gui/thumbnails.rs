//! Small pictures of the layers, drawn on a thread of their own once the user pauses.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use egui::TextureHandle;
use lightbox_core::document::{Drawing, Pose, Showing};
use lightbox_core::evaluate::{Evaluator, Frame};
use lightbox_core::{Document, Id};
use lightbox_render::{View, cpu};

use super::previews::to_texture;
use crate::editor::Editor;

/// The longer side of a thumbnail, in pixels.
const SIDE: f64 = 96.0;
const PAUSE: Duration = Duration::from_millis(250);

type Pictures = BTreeMap<Id, TextureHandle>;
type Job = (Arc<Document>, u32);

#[derive(Default)]
pub(super) struct Thumbnails {
    pictures: Pictures,
    asked: Option<Job>,
    worker: Option<(Sender<Job>, Receiver<Pictures>)>,
}

impl Thumbnails {
    pub fn of(&self, layer: &Id) -> Option<&TextureHandle> {
        self.pictures.get(layer)
    }

    pub fn update(&mut self, context: &egui::Context, editor: &Editor) {
        let (jobs, results) = self.worker.get_or_insert_with(|| {
            let ((job_sender, jobs), (sender, results), context) = (channel(), channel(), context.clone());
            std::thread::spawn(move || draw_on_demand(&jobs, &sender, &context));
            (job_sender, results)
        });
        if let Some(pictures) = results.try_iter().last() {
            self.pictures = pictures;
        }
        let job = (editor.session.history.document().clone(), editor.frame());
        let is_new =
            self.asked.as_ref().is_none_or(|asked| !Arc::ptr_eq(&asked.0, &job.0) || asked.1 != job.1);
        if is_new && editor.playback.is_none() && jobs.send(job.clone()).is_ok() {
            self.asked = Some(job);
        }
    }
}

/// A thumbnail, and all that it depends on.
struct Drawn {
    drawing: Arc<Drawing>,
    state: (Pose, Arc<Showing>),
    view: View,
    texture: TextureHandle,
}

fn draw_on_demand(jobs: &Receiver<Job>, results: &Sender<Pictures>, context: &egui::Context) {
    // A pool of its own keeps this work from queueing ahead of the pen's.
    let Ok(pool) = rayon::ThreadPoolBuilder::new().num_threads(1).build() else { return };
    let (mut evaluator, mut drawn) = (Evaluator::default(), BTreeMap::<Id, Drawn>::new());
    while let Ok(mut job) = jobs.recv() {
        while let Ok(newer) = jobs.recv_timeout(PAUSE) {
            job = newer;
        }
        let (document, frame) = (&*job.0, Frame::new(&job.0, job.1));
        let size = document.canvas.size();
        let scale = SIDE / f64::from(size.max_element());
        let Ok(view) = View::whole(size, scale.max(1.0 / f64::from(size.min_element()))) else { continue };
        let (view, mut earlier) = (View { premultiplied: true, ..view }, std::mem::take(&mut drawn));
        for (layer, drawing) in
            document.art_layers().iter().filter_map(|layer| Some((layer, frame.drawing(layer)?)))
        {
            let kept = earlier.remove(&layer.id).filter(|old| {
                Arc::ptr_eq(&old.drawing, drawing) && old.state == frame.state() && old.view == view
            });
            let fresh = || {
                let mut alone = document.with_only(layer);
                alone.canvas.background = None;
                let image = pool.install(|| cpu::render(evaluator.evaluate(&alone, frame.number), view));
                Drawn {
                    drawing: drawing.clone(),
                    state: frame.state(),
                    view,
                    texture: to_texture(context, &image),
                }
            };
            drawn.insert(layer.id.clone(), kept.unwrap_or_else(fresh));
        }
        if results.send(drawn.iter().map(|(id, drawn)| (id.clone(), drawn.texture.clone())).collect()).is_ok()
        {
            context.request_repaint();
        }
    }
}
