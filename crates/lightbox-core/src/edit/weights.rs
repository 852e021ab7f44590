//! Edits that set the weights of whole marks. Without a `frame`, each works on every drawing of its layer.

use std::sync::Arc;

use glam::DVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::batch::change_chosen;
use super::{Batch, Op};
use crate::document::{Mark, Row, one};
use crate::geometry::{Segment, SegmentIndex};
use crate::skin::{Balance, Severed, refined, segment_ends};
use crate::{Id, Invalid};

/// Gives one bone the same weight on every point of some marks. At 1 they follow it rigidly. Frozen drawings thaw.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BindMarks {
    pub layer: Id,
    pub frame: Option<u32>,
    /// Every mark when left out.
    pub marks: Option<Vec<Id>>,
    pub bone: Id,
    #[serde(default = "one")]
    pub weight: f64,
}

impl Op for BindMarks {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        Invalid::outside(0.0..=1.0, "weight", self.weight)?;
        let armature = batch.document.armature.clone();
        let balance = Balance::new(&armature, &[])?;
        balance.require_free("bone", &self.bone)?;
        let lever = balance.lever(&self.bone);
        batch.rework(&self.layer, self.frame, self.marks.as_deref(), |_, drawing, chosen| {
            drawing.frozen = false;
            change_chosen(drawing, chosen, |mark| {
                let rows = mark.rows().map(|row| lever.pull(&lever.or_root(row), self.weight, 1.0));
                Ok(mark.with_rows(&rows.collect::<Vec<_>>()))
            })
        })
    }
}

/// Takes all weights off some marks, so that no bone moves them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct UnbindMarks {
    pub layer: Id,
    pub frame: Option<u32>,
    /// Every mark when left out.
    pub marks: Option<Vec<Id>>,
}

impl Op for UnbindMarks {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        batch.rework(&self.layer, self.frame, self.marks.as_deref(), |_, drawing, chosen| {
            change_chosen(drawing, chosen, |mark| Ok(Mark { weights: None, ..mark.clone() }))
        })
    }
}

/// Drops faint weights, and shares them among the rest. A point keeps its strongest bone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PruneWeights {
    pub layer: Id,
    pub frame: Option<u32>,
    /// Every mark when left out.
    pub marks: Option<Vec<Id>>,
    pub below: f64,
    /// Bones whose weights stay, besides those that the armature has locked.
    #[serde(default)]
    pub locked: Vec<Id>,
}

impl Op for PruneWeights {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        Invalid::outside(0.0..=1.0, "below", self.below)?;
        let armature = batch.document.armature.clone();
        let balance = Balance::new(&armature, &self.locked)?;
        batch.rework(&self.layer, self.frame, self.marks.as_deref(), |_, drawing, chosen| {
            change_chosen(drawing, chosen, |mark| {
                let rows = mark.rows().map(|row| {
                    let strongest =
                        row.among(|bone| !balance.is_locked(bone)).and_then(|free| free.strongest());
                    let kept =
                        row.iter().filter(|&(bone, weight)| weight >= self.below || Some(bone) == strongest);
                    let kept: Row = kept.collect();
                    if kept == row { row } else { balance.replace(&row, &kept) }
                });
                Ok(if mark.weights.is_some() {
                    mark.with_rows(&rows.collect::<Vec<_>>())
                } else {
                    mark.clone()
                })
            })
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Side {
    Left,
    Right,
}

/// Gives each point on one side of a line the weights of the art nearest its mirror image, with left and right
/// bones swapped.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MirrorWeights {
    pub layer: Id,
    pub frame: Option<u32>,
    /// The marks that change. Every mark when left out.
    pub marks: Option<Vec<Id>>,
    /// The x of the line, in the bind pose.
    pub axis: f64,
    /// The side of the canvas that is copied.
    pub from: Side,
    /// Bones whose weights stay, besides those that the armature has locked.
    #[serde(default)]
    pub locked: Vec<Id>,
}

/// A mark that gets weights which vary has a point at least every so many pixels.
const MIRRORED_STEP: f64 = 6.0;

impl Op for MirrorWeights {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        Invalid::bad_point("axis", DVec2::X * self.axis)?;
        let armature = batch.document.armature.clone();
        let balance = Balance::new(&armature, &self.locked)?;
        let is_copy =
            |point: DVec2| if self.from == Side::Left { point.x > self.axis } else { point.x < self.axis };
        batch.rework(&self.layer, self.frame, self.marks.as_deref(), |_, drawing, chosen| {
            let sources: Vec<Arc<Mark>> =
                drawing.marks.iter().filter(|mark| mark.weights.is_some()).cloned().collect();
            let swapped: Vec<_> = (sources.iter().filter_map(|mark| mark.weights.as_ref()))
                .map(|weights| {
                    weights.renamed(|bone| {
                        armature.require_deforming("", armature.partner(bone)).map_or(bone, |other| &other.id)
                    })
                })
                .collect();
            let severed = Severed::of(drawing, &armature);
            let index = SegmentIndex::new(sources.iter().zip(&swapped).flat_map(|(mark, weights)| {
                let part = weights.mean().strongest().and_then(|bone| severed.part_of(bone));
                let (points, ends) =
                    (mark.form.positions(), segment_ends(&mark.form).into_iter().enumerate());
                let all = ends
                    .map(move |(from, to)| (Segment(points[from], points[to]), (weights, from, to, part)));
                all.filter(|(segment, _)| !is_copy(segment.0) || !is_copy(segment.1))
            }));

            let row_at = |point: DVec2, part: Option<usize>| {
                let point = point.with_x(2.0 * self.axis - point.x);
                // On the edge of a cut, the part across it lies just as near.
                let (segment, &(weights, from, to, _)) =
                    index.nearest_where(point, f64::INFINITY, |own| own.3 == part)?;
                Some(weights.at(from).toward(&weights.at(to), segment.project(point)))
            };
            Invalid::unless(
                index.nearest(DVec2::ZERO).is_some(),
                "from",
                "there is no bound art on that side",
            )?;
            change_chosen(drawing, chosen, |mark| {
                let part = severed.part_with(mark);
                if row_at(DVec2::ZERO, part).is_none() {
                    return Ok(mark.clone());
                }
                let row_at = |point| row_at(point, part);
                let dense = refined(mark, |_, segment| {
                    let steps = (segment.length() / MIRRORED_STEP - 0.5).ceil().min(1024.0);
                    let differs = |t: &f64| {
                        let [before, after] =
                            [-1.0, 1.0].map(|way| row_at(segment.at(t + way / steps)).unwrap_or_default());
                        is_copy(segment.at(*t)) && before.unlikeness(&after) > 1e-6
                    };
                    (1..steps as u32).map(|step| f64::from(step) / steps).filter(differs).collect()
                });
                let points = dense.form.positions();
                let rows = dense.rows().zip(&points).map(|(old, &point)| {
                    match is_copy(point) || mark.weights.is_none() {
                        true => balance.replace(&old, &row_at(point).unwrap_or_default()),
                        false => old,
                    }
                });
                let rows: Vec<Row> = rows.collect();
                let is_whole = rows.iter().all(|row| row.strongest().is_some());
                let is_meant = if mark.weights.is_some() {
                    points.iter().any(|&point| is_copy(point))
                } else {
                    points.iter().all(|&point| is_copy(point))
                };
                Ok(if is_meant && is_whole { dense.with_rows(&rows) } else { mark.clone() })
            })
        })
    }
}
