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
use rustc_hash::FxHashMap;
pub use stretch::thickened;

use crate::document::{Blend, LayerStyle};
use crate::skin::LIFT;
use crate::{Color, Document, Id};

/// The opacity of what is not isolated.
const DIMMED: f32 = 0.22;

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
        let document = frame.document;
        let mut earlier = std::mem::take(&mut self.layers);
        let (mut sheets, mut lifted): (Vec<Sheet>, Vec<Sheet>) = Default::default();
        let mut base_shows = None;
        for layer in &document.layers {
            // A clipped layer with nothing under it is drawn as it is.
            let clip = layer.style.clip && base_shows.is_some();
            let drawing = frame.drawing(layer).filter(|_| !layer.style.hidden);
            if !clip {
                base_shows = Some(drawing.is_some());
            }
            let Some(drawing) = drawing.filter(|_| base_shows == Some(true)) else { continue };
            let mut cache = earlier.remove(&layer.id).unwrap_or_default();
            let mut pieces = cache.update(drawing, frame.posing(drawing), &self.walks);
            if let Some((_, count)) = frame.wet.as_ref().filter(|wet| wet.0 == drawing.id) {
                pieces
                    .iter_mut()
                    .filter(|piece| piece.mark >= *count)
                    .for_each(|piece| piece.depth = f64::INFINITY);
            }
            pieces.sort_by(|a, b| a.depth.total_cmp(&b.depth));
            let (LayerStyle { opacity, blend, .. }, mut dimming) = (&layer.style, 1.0);
            if !frame.isolated.is_empty() {
                let part = pieces.split_off(pieces.partition_point(|piece| piece.depth < LIFT / 2.0));
                lifted.push(Sheet {
                    items: pieces::items(part),
                    opacity: *opacity as f32,
                    blend: Blend::Normal,
                    clip: false,
                });
                dimming = DIMMED;
            }
            sheets.push(Sheet {
                items: pieces::items(pieces),
                opacity: *opacity as f32 * dimming,
                blend: *blend,
                clip,
            });
            self.layers.insert(layer.id.clone(), cache);
        }
        drop(earlier);
        sheets.append(&mut lifted);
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
