//! From the stored form to a document, which is yet to be validated.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use lightbox_core::brush::Brush;
use lightbox_core::document::{Drawing, Fill, Form, Layer, Mark, Paint, SeedPath, Stroke};
use lightbox_core::{Document, Id, Invalid};

use super::stored::{
    StoredBrush, StoredDocument, StoredDrawing, StoredFill, StoredLayer, StoredMark, StoredStroke,
};

struct Tables {
    brushes: Vec<Arc<Brush>>,
    seeds: Vec<Arc<SeedPath>>,
    /// The knots last met on each seed path. Baked copies that share them also share their dabs.
    knots: HashMap<usize, Arc<[f64]>>,
    /// One copy of each name that marks look up on every frame, so that it stays in the processor's cache.
    names: HashSet<Id>,
}

pub(super) fn unpack(stored: StoredDocument) -> Result<Document, Invalid> {
    let StoredDocument {
        canvas,
        timing,
        armature,
        pose_track,
        presets,
        named_textures,
        layers,
        textures,
        ..
    } = stored;
    let brushes = each("brushes", stored.brushes, |StoredBrush { settings, tip, paper }| {
        let texture =
            |field, index: Option<usize>| index.map(|index| look_up(&textures, field, index)).transpose();
        Ok(Arc::new(Brush { settings, tip: texture("tip", tip)?, paper: texture("paper", paper)? }))
    })?;
    let mut tables = Tables {
        brushes,
        seeds: stored.seeds,
        knots: HashMap::new(),
        names: armature.bones.iter().map(|bone| bone.id.clone()).collect(),
    };
    Ok(Document {
        canvas,
        timing,
        textures: named(named_textures, &textures).map_err(|error| error.within("namedTextures"))?,
        brushes: named(presets, &tables.brushes).map_err(|error| error.within("presets"))?,
        layers: each("layers", layers, |layer| tables.layer(layer))?,
        poses: stored.poses,
        sound: stored.sound,
        swatches: stored.swatches,
        references: stored.references,
        armature,
        pose_track,
    })
}

impl Tables {
    fn layer(&mut self, StoredLayer { id, style, drawings }: StoredLayer) -> Result<Arc<Layer>, Invalid> {
        Invalid::unless(drawings.is_sorted_by(|a, b| a.frame < b.frame), "drawings", "the frames must rise")?;
        let drawings = each("drawings", drawings, |stored| {
            let StoredDrawing {
                id,
                frame,
                frozen,
                bind_pose,
                held,
                role,
                generated,
                anchors,
                pairings,
                marks,
            } = stored;
            let marks = each("marks", marks, |mark| self.mark(mark))?;
            Ok((
                frame,
                Arc::new(Drawing { id, marks, frozen, bind_pose, held, role, generated, anchors, pairings }),
            ))
        })?;
        Ok(Arc::new(Layer { id, style, drawings: drawings.into_iter().collect() }))
    }

    fn mark(
        &mut self,
        StoredMark { id, piece_of, swatch, stroke, fill, mut weights, mut fixes, latent, symbol }: StoredMark,
    ) -> Result<Arc<Mark>, Invalid> {
        let form = match (stroke, fill) {
            (Some(stroke), None) => {
                Form::Stroke(self.stroke(stroke).map_err(|error| error.within("stroke"))?)
            }
            (None, Some(StoredFill { color, gradient, contours })) => {
                let paint = color.map(Paint::Flat).xor(gradient.map(Paint::Gradient));
                let paint =
                    paint.ok_or_else(|| Invalid::new("fill", "needs either `color` or `gradient`"))?;
                Form::Fill(Fill { contours, paint })
            }
            _ => return Err(Invalid::new("", "needs either `stroke` or `fill`")),
        };
        let mut shared = |name: &mut Id| match self.names.get(name) {
            Some(known) => *name = known.clone(),
            None => _ = self.names.insert(name.clone()),
        };
        fixes.iter_mut().for_each(|fix| shared(&mut fix.stop));
        weights.iter_mut().for_each(|weights| weights.share_names(&mut shared));
        Ok(Arc::new(Mark { id, piece_of, swatch, weights, fixes, latent, symbol, form }))
    }

    fn stroke(&mut self, stored: StoredStroke) -> Result<Stroke, Invalid> {
        let StoredStroke { brush, color, seed, knots, placed, erasures } = stored;
        let knots = knots.map(|knots| {
            let last = self.knots.entry(seed).or_insert_with(|| knots.clone());
            if *last != knots {
                *last = knots;
            }
            last.clone()
        });
        let (brush, seed) = (look_up(&self.brushes, "brush", brush)?, look_up(&self.seeds, "seed", seed)?);
        Ok(Stroke { brush, color, seed, knots, placed, erasures })
    }
}

fn each<T, U>(
    field: &str,
    items: Vec<T>,
    mut convert: impl FnMut(T) -> Result<U, Invalid>,
) -> Result<Vec<U>, Invalid> {
    let mut converted = Vec::with_capacity(items.len());
    Invalid::in_each(field, items, |item| convert(item).map(|item| converted.push(item)))?;
    Ok(converted)
}

fn named<T>(names: BTreeMap<Id, usize>, table: &[Arc<T>]) -> Result<BTreeMap<Id, Arc<T>>, Invalid> {
    names.into_iter().map(|(id, index)| look_up(table, id.as_str(), index).map(|value| (id, value))).collect()
}

fn look_up<T>(table: &[Arc<T>], field: &str, index: usize) -> Result<Arc<T>, Invalid> {
    let missing =
        || Invalid::new(field, format_args!("refers to entry {index} of a table of {}", table.len()));
    table.get(index).cloned().ok_or_else(missing)
}
