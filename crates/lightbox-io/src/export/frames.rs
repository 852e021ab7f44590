//! Draws frames a few at a time, for the formats that are made of them.

use std::ops::Range;

use lightbox_core::evaluate::{DisplayList, Evaluator};
use lightbox_core::{Color, Document, Progress};
use lightbox_render::{Image, View, cpu};
use rayon::prelude::*;

use super::{Options, Report, advance};
use crate::Problem;

/// The most pixels that wait to be encoded at once.
const PIXELS_IN_FLIGHT: usize = 1 << 26;

pub(super) struct Reel<'a> {
    pub document: &'a Document,
    pub frames: Range<u32>,
    pub loops: bool,
    pub view: View,
    pub background: Color,
    camera: bool,
    progress: &'a Progress,
}

impl<'a> Reel<'a> {
    pub fn new(document: &'a Document, options: &Options, progress: &'a Progress) -> Result<Self, Problem> {
        let loops =
            options.clip.as_ref().and_then(|id| document.pose_track.clip(id)).is_none_or(|clip| clip.loops);
        let (frames, view) = (options.frames(document)?, View::whole(document.canvas.size(), options.scale)?);
        Ok(Self {
            document,
            frames,
            loops,
            view,
            background: options.paper(document),
            camera: options.camera,
            progress,
        })
    }

    pub fn view_at(&self, frame: u32) -> View {
        self.view.through(self.document.lens(frame).filter(|_| self.camera))
    }

    /// Draws and `encode`s frames in parallel, and gives the results to `take` in order. That is `share` of the whole export.
    pub fn each<T: Send>(
        &self,
        frames: &[u32],
        share: f64,
        encode: impl Fn(u32, &Image) -> Result<T, Problem> + Sync,
        mut take: impl FnMut(u32, T) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        let at_once = (PIXELS_IN_FLIGHT / self.view.size.element_product() as usize)
            .clamp(1, rayon::current_num_threads());
        let (mut canvases, mut evaluator) =
            (Vec::from_iter((0..at_once).map(|_| cpu::Canvas::default())), Evaluator::default());
        for batch in frames.chunks(at_once) {
            let lists = Vec::from_iter(batch.iter().map(|&frame| DisplayList {
                background: self.background,
                ..evaluator.evaluate(self.document, frame)
            }));
            let encoded =
                lists.into_par_iter().zip(batch).zip(&mut canvases).map(|((list, &frame), canvas)| {
                    canvas.draw(list, self.view_at(frame));
                    encode(frame, canvas.image())
                });
            encoded
                .collect::<Vec<_>>()
                .into_iter()
                .zip(batch)
                .try_for_each(|(encoded, &frame)| take(frame, encoded?))?;
            advance(self.progress, share * batch.len() as f64 / frames.len() as f64)?;
        }
        Ok(())
    }

    pub fn all(&self) -> Vec<u32> {
        self.frames.clone().collect()
    }

    pub fn report(&self, notes: impl IntoIterator<Item = String>) -> Report {
        let (count, size) = (self.frames.len(), self.view.size);
        Report {
            summary: format!(
                "{count} frame{} of {} x {} px",
                if count == 1 { "" } else { "s" },
                size.x,
                size.y
            ),
            notes: notes.into_iter().collect(),
        }
    }

    /// The frame rate as so many frames in so many seconds.
    pub fn rate(&self) -> [u16; 2] {
        let fps = self.document.timing.fps;
        let error =
            |seconds: u16| ((fps * f64::from(seconds)).round() / f64::from(seconds) - fps).abs().max(1e-9);
        let seconds = (1..=1001)
            .filter(|&seconds| fps * f64::from(seconds) < 65_535.0)
            .min_by(|&a, &b| error(a).total_cmp(&error(b)))
            .unwrap_or(1);
        [(fps * f64::from(seconds)).round() as u16, seconds]
    }
}
