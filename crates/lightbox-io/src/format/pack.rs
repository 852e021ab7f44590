//! From a document to its stored form. The patterns name every field, so that a new one cannot be left out.

use std::collections::HashMap;
use std::sync::Arc;

use lightbox_core::Document;
use lightbox_core::brush::{Brush, Texture};
use lightbox_core::document::{Drawing, Fill, Form, Layer, Mark, Paint, SeedPath, Stroke};

use super::stored::{
    StoredBrush, StoredDocument, StoredDrawing, StoredFill, StoredLayer, StoredMark, StoredStroke,
};
use super::{FORMAT, VERSION};

/// Distinct values, in the order in which they were first met.
struct Table<T> {
    values: Vec<Arc<T>>,
    /// The indices of the values with each digest. Equal values have equal digests.
    by_digest: HashMap<[u64; 3], Vec<usize>>,
}

impl<T: PartialEq> Table<T> {
    fn new() -> Self {
        Self { values: Vec::new(), by_digest: HashMap::new() }
    }

    fn index(&mut self, value: &Arc<T>, digest: [f64; 3]) -> usize {
        let alike = self.by_digest.entry(digest.map(f64::to_bits)).or_default();
        let known = alike
            .iter()
            .copied()
            .find(|&at| Arc::ptr_eq(&self.values[at], value) || self.values[at] == *value);
        known.unwrap_or_else(|| {
            alike.push(self.values.len());
            self.values.push(value.clone());
            self.values.len() - 1
        })
    }
}

struct Tables {
    brushes: Table<Brush>,
    textures: Table<Texture>,
    seeds: Table<SeedPath>,
}

pub(super) fn pack(document: &Document) -> StoredDocument {
    let Document {
        canvas,
        timing,
        textures,
        brushes,
        swatches,
        references,
        layers,
        armature,
        pose_track,
        poses,
        sound,
    } = document;
    let mut tables = Tables { brushes: Table::new(), textures: Table::new(), seeds: Table::new() };
    let presets = brushes.iter().map(|(id, brush)| (id.clone(), tables.brush(brush))).collect();
    let named_textures = textures.iter().map(|(id, texture)| (id.clone(), tables.texture(texture))).collect();
    let layers = layers.iter().map(|layer| tables.layer(layer)).collect();
    let brushes = std::mem::take(&mut tables.brushes.values).into_iter().map(|brush| {
        let Brush { settings, tip, paper } = &*brush;
        let [tip, paper] =
            [tip, paper].map(|texture| texture.as_ref().map(|texture| tables.texture(texture)));
        StoredBrush { settings: settings.clone(), tip, paper }
    });
    StoredDocument {
        format: FORMAT.to_owned(),
        version: VERSION,
        canvas: *canvas,
        timing: *timing,
        armature: armature.clone(),
        pose_track: pose_track.clone(),
        poses: poses.clone(),
        sound: sound.clone(),
        presets,
        named_textures,
        swatches: swatches.clone(),
        layers,
        references: references.clone(),
        brushes: brushes.collect(),
        textures: tables.textures.values,
        seeds: tables.seeds.values,
    }
}

impl Tables {
    fn brush(&mut self, brush: &Arc<Brush>) -> usize {
        self.brushes.index(brush, [brush.settings.size, brush.settings.flow, brush.settings.opacity])
    }

    fn texture(&mut self, texture: &Arc<Texture>) -> usize {
        self.textures.index(texture, [f64::from(texture.longer_side()); 3])
    }

    fn seed(&mut self, seed: &Arc<SeedPath>) -> usize {
        let sum = |axis: usize| seed.points.iter().map(|point| point[axis]).sum();
        self.seeds.index(seed, [sum(0), sum(1), sum(2)])
    }

    fn layer(&mut self, Layer { id, style, drawings }: &Layer) -> StoredLayer {
        let drawings = drawings.iter().map(|(&frame, drawing)| {
            let Drawing { id, marks, frozen, bind_pose, held, role, generated, anchors, pairings } =
                Drawing::clone(drawing);
            let marks = marks.iter().map(|mark| self.mark(mark)).collect();
            StoredDrawing { id, frame, frozen, bind_pose, held, role, generated, anchors, pairings, marks }
        });
        StoredLayer { id: id.clone(), style: style.clone(), drawings: drawings.collect() }
    }

    fn mark(&mut self, mark: &Mark) -> StoredMark {
        let Mark { id, piece_of, swatch, weights, fixes, latent, symbol, form } = mark.clone();
        let mut stored =
            StoredMark { id, piece_of, swatch, stroke: None, fill: None, weights, fixes, latent, symbol };
        match form {
            Form::Stroke(Stroke { brush, color, seed, knots, placed, erasures }) => {
                let (brush, seed) = (self.brush(&brush), self.seed(&seed));
                stored.stroke = Some(StoredStroke { brush, color, seed, knots, placed, erasures });
            }
            Form::Fill(Fill { contours, paint: Paint::Flat(color) }) => {
                stored.fill = Some(StoredFill { color: Some(color), gradient: None, contours });
            }
            Form::Fill(Fill { contours, paint: Paint::Gradient(gradient) }) => {
                stored.fill = Some(StoredFill { color: None, gradient: Some(gradient), contours });
            }
        }
        stored
    }
}
