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
use crate::{Color, Document, Id};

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
        let mut sheets: Vec<Sheet> = Vec::new();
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
            let shapes = cache.update(drawing, frame.skeleton_for(drawing), &mut self.walks);
            let LayerStyle { opacity, blend, .. } = layer.style;
            sheets.push(Sheet {
                items: pieces::items(&drawing.marks, shapes),
                opacity: opacity as f32,
                blend,
                clip,
            });
            self.layers.insert(layer.id.clone(), cache);
        }
        drop(earlier);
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
