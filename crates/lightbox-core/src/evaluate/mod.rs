//! From a document and a frame to a display list. Every picture of a document comes through here.

mod bake;
mod cache;
mod display_list;
mod frame;
mod pieces;
mod shape;
mod stretch;

use std::sync::Arc;

pub(crate) use bake::{baked, committed};
use cache::{LayerCache, WalkCache};
pub use display_list::{DisplayList, Figure, Item, Region, Shape, Sheet, Stamps};
pub use frame::{Frame, Stage};
use pieces::Piece;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
pub use stretch::thickened;

use crate::document::{Blend, Drawing, LayerStyle};
use crate::skin::LIFT;
use crate::{Color, Document, Id};

/// The opacity of what is not isolated.
const DIMMED: f32 = 0.22;
/// With fewer marks in all, layers are not worth waking a thread for.
const MARKS_FOR_THREADS: usize = 1000;

/// Evaluates documents, redoing only the marks that changed or moved since the last one.
///
/// The result never depends on what was evaluated before.
#[derive(Default)]
pub struct Evaluator {
    layers: FxHashMap<Id, LayerCache>,
    walks: WalkCache,
}

impl Evaluator {
    pub fn evaluate(&mut self, document: &Document, frame: u32) -> DisplayList {
        self.evaluate_frame(&Frame::new(document, frame))
    }

    pub fn evaluate_frame(&mut self, frame: &Frame) -> DisplayList {
        let (document, mut earlier) = (frame.document, std::mem::take(&mut self.layers));
        let (mut shown, mut base_shows) = (Vec::new(), None);
        for layer in &document.layers {
            // A clipped layer with nothing under it is drawn as it is.
            let clip = layer.style.clip && base_shows.is_some();
            let drawing = frame.drawing(layer).filter(|_| !layer.style.hidden);
            if !clip {
                base_shows = Some(drawing.is_some());
            }
            if let Some(drawing) = drawing.filter(|_| base_shows == Some(true)) {
                shown.push((layer, drawing, clip, earlier.remove(&layer.id).unwrap_or_default()));
            }
        }
        let marks: usize = shown.iter().map(|(_, drawing, ..)| drawing.marks.len()).sum();
        let layers =
            shown.par_iter_mut().with_min_len(if marks < MARKS_FOR_THREADS { usize::MAX } else { 1 });
        let (mut sheets, lifted): (Vec<_>, Vec<_>) = layers
            .map(|(layer, drawing, clip, cache)| {
                let pieces = cache.update(drawing, frame.posing(drawing), &self.walks);
                sheets_of(pieces, drawing, &layer.style, *clip, frame)
            })
            .unzip();
        self.layers.extend(shown.into_iter().map(|(layer, .., cache)| (layer.id.clone(), cache)));
        drop(earlier);
        sheets.extend(lifted.into_iter().flatten());
        self.walks.trim();
        DisplayList {
            background: document.canvas.background.unwrap_or(Color::CLEAR),
            sheets: merge_plain(sheets),
        }
    }

    /// Makes the next evaluation pose every mark afresh. Dabs in bind space are kept.
    pub fn forget_poses(&mut self) {
        self.layers.values_mut().for_each(LayerCache::forget_poses);
    }
}

/// A layer's sheet, and that of its isolated part, which goes above all layers.
fn sheets_of(
    mut pieces: Vec<Piece>,
    drawing: &Drawing,
    style: &LayerStyle,
    clip: bool,
    frame: &Frame,
) -> (Sheet, Option<Sheet>) {
    if let Some((_, count)) = frame.wet.as_ref().filter(|wet| wet.0 == drawing.id) {
        pieces.iter_mut().filter(|piece| piece.mark >= *count).for_each(|piece| piece.depth = f64::INFINITY);
    }
    pieces.sort_by(|a, b| a.depth.total_cmp(&b.depth));
    let opacity = style.opacity as f32;
    let lifted = (!frame.isolated.is_empty()).then(|| {
        let part = pieces.split_off(pieces.partition_point(|piece| piece.depth < LIFT / 2.0));
        Sheet { items: pieces::items(part), opacity, blend: Blend::Normal, clip: false }
    });
    let opacity = if lifted.is_some() { opacity * DIMMED } else { opacity };
    (Sheet { items: pieces::items(pieces), opacity, blend: style.blend, clip }, lifted)
}

/// Joins neighbouring sheets that need no surface of their own, so that paint on the upper one spares
/// the renderer what it hides on the lower.
fn merge_plain(sheets: Vec<Sheet>) -> Vec<Sheet> {
    let mut merged: Vec<Sheet> = Vec::new();
    let (mut upper_is_plain, mut upper_is_clipped) = (false, false);
    for mut sheet in sheets.into_iter().rev() {
        let is_plain =
            sheet.opacity == 1.0 && sheet.blend == Blend::Normal && !sheet.clip && !upper_is_clipped;
        upper_is_clipped = sheet.clip;
        match merged.last_mut() {
            Some(upper) if is_plain && upper_is_plain => upper.items.append(&mut sheet.items),
            _ => merged.push(sheet),
        }
        upper_is_plain = is_plain;
    }
    merged.reverse();
    merged
}

/// The address that identifies a shared value, for as long as something holds it.
fn address<T: ?Sized>(shared: &Arc<T>) -> usize {
    Arc::as_ptr(shared).cast::<()>() as usize
}
