//! Edits that draw.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::colors::resolve;
use super::{Batch, Op};
use crate::document::{Armature, Fill, Form, Gradient, Mark, Paint, SeedPath, Stroke, Weights};
use crate::geometry::contour::{self, Contour, area, signed_area};
use crate::{Color, Id, Invalid};

/// A bone's weights on a stroke.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected one number, or a list with one for each point")]
pub enum Column {
    All(f64),
    Each(Vec<f64>),
}

/// Draws a stroke on top of the drawing that starts at `frame`, which is made if there is none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AddStroke {
    pub id: Option<Id>,
    pub layer: Id,
    pub frame: u32,
    pub brush: Id,
    /// Give this or `swatch`.
    pub color: Option<Color>,
    pub swatch: Option<Id>,
    /// `[x, y, pressure]` in the bind pose, joined by straight lines.
    pub points: Vec<[f64; 3]>,
    /// For each point, the pen's lean toward +x and toward +y, in degrees from upright.
    #[serde(default)]
    #[schemars(with = "Vec<[f64; 2]>")]
    pub tilt: Vec<DVec2>,
    /// By bone. They are scaled to sum to 1 at each point.
    #[serde(default)]
    pub weights: BTreeMap<Id, Column>,
}

impl Op for AddStroke {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        batch.layer_index("layer", &self.layer)?;
        let brush = batch.document.brushes.get(&self.brush).cloned();
        let brush =
            brush.ok_or_else(|| Invalid::new("brush", format_args!("there is no brush {:?}", self.brush)))?;
        let seed = SeedPath { points: self.points.clone(), tilt: self.tilt.clone() };
        seed.check()?;
        let weights = weights(&self.weights, seed.len(), &batch.document.armature)?;
        let form = Form::Stroke(Stroke::new(
            brush,
            resolve(&batch.document, self.color, self.swatch.as_ref())?,
            Arc::new(seed),
        ));
        batch.add_mark((&self.layer, self.frame), (self.id.as_ref(), "s"), |id| Mark {
            weights,
            swatch: self.swatch.clone(),
            ..Mark::new(id, form)
        })
    }
}

/// Paints a region on top of the drawing that starts at `frame`, which is made if there is none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AddFill {
    pub id: Option<Id>,
    pub layer: Id,
    pub frame: u32,
    /// Give this, `swatch` or `gradient`.
    pub color: Option<Color>,
    pub swatch: Option<Id>,
    pub gradient: Option<Gradient>,
    /// Lists of `[x, y]` in the bind pose. The first is the outline and the rest are holes.
    #[schemars(with = "Vec<Vec<[f64; 2]>>")]
    pub contours: Vec<Contour>,
    /// By bone. They are scaled to sum to 1.
    #[serde(default)]
    pub weights: BTreeMap<Id, f64>,
}

impl Op for AddFill {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        let paint = match &self.gradient {
            None => Paint::Flat(resolve(&batch.document, self.color, self.swatch.as_ref())?),
            Some(gradient) if self.color.is_none() && self.swatch.is_none() => {
                Paint::Gradient(Arc::new(gradient.clone()))
            }
            Some(_) => return Err(Invalid::new("gradient", "cannot be given with `color` or `swatch`")),
        };
        let given = Fill { contours: self.contours.as_slice().into(), paint };
        given.check()?;
        let contours = with_holes(&self.contours);
        Invalid::unless(!contours.is_empty(), "contours", "the holes leave nothing of the outline")?;
        let columns =
            self.weights.iter().map(|(bone, &weight)| (bone.clone(), Column::All(weight))).collect();
        let weights = weights(&columns, 1, &batch.document.armature)?;
        let form = Form::Fill(Fill { contours: contours.into(), ..given });
        batch.add_mark((&self.layer, self.frame), (self.id.as_ref(), "f"), |id| Mark {
            weights,
            swatch: self.swatch.clone(),
            ..Mark::new(id, form)
        })
    }
}

/// The outline as given, with each hole turned to run against it. Holes that overlap or stray outside
/// would paint under the nonzero rule, so then the region is worked out instead.
fn with_holes(contours: &[Contour]) -> Vec<Contour> {
    let (outline, holes) = contours.split_at(1);
    if holes.is_empty() {
        return outline.to_vec();
    }
    let clockwise = signed_area(&outline[0]) > 0.0;
    let mut turned = contours.to_vec();
    for hole in turned[1..].iter_mut().filter(|hole| (signed_area(hole) > 0.0) == clockwise) {
        hole[1..].reverse();
    }
    let exact = contour::difference(outline, &turned[1..]);
    if (area(&contour::nonzero(&turned)) - area(&exact)).abs() < 1e-3 { turned } else { exact }
}

fn weights(
    given: &BTreeMap<Id, Column>,
    points: usize,
    armature: &Armature,
) -> Result<Option<Weights>, Invalid> {
    let column = |(bone, column): (&Id, &Column)| {
        let id = armature.require_deforming(bone, bone)?.id.clone();
        match column {
            Column::All(weight) => Ok((id, vec![*weight])),
            Column::Each(weights) if weights.len() == points => Ok((id, weights.clone())),
            Column::Each(weights) => {
                Err(Invalid::new(bone, format_args!("has {} weights for {points} points", weights.len())))
            }
        }
    };
    let weights =
        (!given.is_empty()).then(|| Weights::normalized(given.iter().map(column).collect::<Result<_, _>>()?));
    weights.transpose().map_err(|error| error.within("weights"))
}
