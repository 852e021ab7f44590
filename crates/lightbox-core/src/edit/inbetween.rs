//! Edits that draw the frames between two drawings, and correct how their marks are paired.

use std::sync::Arc;

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::bake::check_in_range;
use super::batch::chosen;
use super::{Batch, Op};
use crate::animate::Ease;
use crate::document::{Drawing, Form, Pairing};
use crate::morph::Tween;
use crate::{Id, Invalid};

const MOST_FRAMES: u32 = 10_000;

/// Draws the frames between two drawings of a layer. It replaces only what it drew itself and nobody has changed,
/// and works through any other drawing that lies between.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Inbetween {
    pub layer: Id,
    pub from: u32,
    pub to: u32,
    /// `linear` when left out.
    pub ease: Option<Ease>,
    /// A drawing every so many frames; every frame when left out.
    pub every: Option<u32>,
    /// Whether to work over the armature as it moves from one drawing's pose to the other's. When left out, it
    /// does if both have weights, or if their marks match better that way.
    pub armature: Option<bool>,
}

impl Op for Inbetween {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        let Self { from, to, .. } = *self;
        let (index, document) = (batch.layer_index("layer", &self.layer)?, batch.document.clone());
        let layer = &document.layers[index];
        for (field, frame) in [("from", from), ("to", to)] {
            let problem = format_args!("no drawing of layer {:?} starts at frame {frame}", self.layer);
            Invalid::unless(layer.drawings.contains_key(&frame), field, problem)?;
        }
        Invalid::outside(from + 1..=from + MOST_FRAMES, "to", to)?;
        Invalid::outside(1..=MOST_FRAMES, "every", self.every.unwrap_or(1))?;
        let drawings = &mut batch.layer_mut(&self.layer)?.drawings;
        drawings.retain(|&frame, drawing| !(drawing.generated && from < frame && frame < to));
        let keys: Vec<u32> = drawings.range(from..=to).map(|(&frame, _)| frame).collect();
        let ease = self.ease.unwrap_or(Ease::Linear);
        let progress = |frame: u32| ease.progress(f64::from(frame - from) / f64::from(to - from));
        for &[start, end] in keys.array_windows() {
            let frames: Vec<u32> = (start..end).step_by(self.every.unwrap_or(1) as usize).skip(1).collect();
            if frames.is_empty() {
                continue;
            }
            let tween = Tween::new(&document, layer, [start, end], self.armature)?;
            let draw = |&frame: &u32| {
                batch.progress.advance(f64::from(self.every.unwrap_or(1)) / f64::from(to - from))?;
                let drawing = tween
                    .at((progress(frame) - progress(start)) / (progress(end) - progress(start)).max(1e-12));
                check_in_range(&drawing, &document.armature, frame).map(|()| (frame, drawing))
            };
            for (frame, drawing) in frames.par_iter().map(draw).collect::<Result<Vec<_>, _>>()? {
                let drawing = Drawing { id: batch.fresh_drawing_id(), ..drawing };
                batch.put_drawing(&self.layer, frame, Arc::new(drawing))?;
            }
        }
        Ok(())
    }
}

/// Tells the inbetweener which marks of the drawing at or before `frame` turn into which marks of the next, in place
/// of anything that it was told about them. Generated inbetweens do not count as drawings here.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct PairMarks {
    pub layer: Id,
    pub frame: u32,
    /// Several strokes count as one line, on one side only. With none on a side, those of the other fade.
    #[serde(default)]
    pub from: Vec<Id>,
    #[serde(default)]
    pub to: Vec<Id>,
    /// Matches the ends the other way round from what fits best.
    #[serde(default)]
    pub reversed: bool,
    /// Leaves these marks to the inbetweener again.
    #[serde(default)]
    pub automatic: bool,
}

impl Op for PairMarks {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        Invalid::bad_frame("frame", self.frame)?;
        let layer = batch.document.layers[batch.layer_index("layer", &self.layer)?].clone();
        let no_keys = || Invalid::new("frame", "needs a drawing at or before it, and one after");
        let starts = layer.keys_round(self.frame).ok_or_else(no_keys)?;
        let (keys, mut fills) = (starts.map(|start| &layer.drawings[&start]), 0);
        for (key, (field, ids)) in keys.into_iter().zip([("from", &self.from), ("to", &self.to)]) {
            let chosen = chosen(key, Some(ids)).map_err(|error| Invalid::new(field, error.problem))?;
            fills += key
                .marks
                .iter()
                .zip(chosen)
                .filter(|(mark, chosen)| *chosen && matches!(mark.form, Form::Fill(_)))
                .count();
        }
        let counts = [self.from.len(), self.to.len()];
        if !self.automatic && !counts.contains(&0) {
            Invalid::unless(counts.contains(&1), "to", "only one side can have several strokes")?;
            Invalid::unless(
                fills == 0 || fills == 2 && counts == [1, 1],
                "to",
                "a fill pairs only with one other fill",
            )?;
        }
        let (toward, pairings) =
            (keys[1].id.clone(), &mut batch.drawing_mut(&self.layer, starts[0])?.pairings);
        let shares = |own: &[Id], other: &[Id]| own.iter().any(|id| other.contains(id));
        pairings.retain(|old| {
            old.toward == toward && !shares(&old.from, &self.from) && !shares(&old.to, &self.to)
        });
        let Self { from, to, reversed, .. } = self.clone();
        pairings.extend((!self.automatic).then_some(Pairing { toward, from, to, reversed }));
        Ok(())
    }
}
