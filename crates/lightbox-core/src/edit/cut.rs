//! Cuts marks apart, with no change to the picture.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::batch::chosen;
use super::{Batch, Op};
use crate::document::{Form, Mark, Stroke};
use crate::geometry::Segment;
use crate::geometry::contour::{self, Contour, edges};
use crate::skin::{fill_piece, stroke_piece};
use crate::{Id, Invalid};

/// Cuts nearer than this to a control point or to each other, in segments, count as one.
const SAME_PLACE: f64 = 1e-6;

/// Splits strokes and fills where they cross a border. The pieces of mark `m` are `m.1`, `m.2` and so on:
/// along a stroke in order, and for a fill the outside and then the inside.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CutMarks {
    pub layer: Id,
    pub frame: u32,
    /// All of the drawing when left out.
    pub marks: Option<Vec<Id>>,
    /// A closed polygon of `[x, y]`, in the bind pose.
    #[schemars(with = "Vec<[f64; 2]>")]
    pub region: Contour,
}

impl Op for CutMarks {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        Invalid::unless(self.region.len() >= 3, "region", "needs at least three points")?;
        Invalid::in_each("region", &self.region, |&point| Invalid::bad_point("", point))?;
        let drawing = batch.drawing_mut(&self.layer, self.frame)?;
        let chosen = chosen(drawing, self.marks.as_deref())?;
        let mut taken: FxHashSet<Id> = drawing.marks.iter().map(|mark| mark.id.clone()).collect();
        for (mark, chosen) in std::mem::take(&mut drawing.marks).into_iter().zip(chosen) {
            let pieces = if chosen { self.pieces(&mark) } else { Vec::new() };
            if pieces.len() < 2 {
                drawing.marks.push(mark);
                continue;
            }
            let (prefix, whole) = (format!("{}.", mark.id), mark.piece_of.as_ref().unwrap_or(&mark.id));
            for (number, piece) in (1..).zip(pieces) {
                let id = Id::fresh(&prefix, number, |id| taken.contains(id));
                taken.insert(id.clone());
                drawing.marks.push(Arc::new(Mark { id, piece_of: Some(whole.clone()), ..piece }));
            }
        }
        Ok(())
    }
}

impl CutMarks {
    fn pieces(&self, mark: &Mark) -> Vec<Mark> {
        match &mark.form {
            Form::Stroke(stroke) => self
                .stops(stroke)
                .windows(2)
                .map(|ends| stroke_piece(mark, stroke, ends[0], ends[1]))
                .collect(),
            Form::Fill(fill) => {
                let region = std::slice::from_ref(&self.region);
                let sides = [
                    contour::difference(&fill.contours, region),
                    contour::intersection(&fill.contours, region),
                ];
                sides
                    .into_iter()
                    .filter(|side| !side.is_empty())
                    .map(|side| fill_piece(mark, fill, side))
                    .collect()
            }
        }
    }

    /// The stroke's two ends and its crossings of the border, as control point indices with fractions.
    fn stops(&self, stroke: &Stroke) -> Vec<f64> {
        let mut stops = vec![0.0, (stroke.len() - 1) as f64];
        for (point, pair) in stroke.points().windows(2).enumerate() {
            let segment = Segment(pair[0].position, pair[1].position);
            let crossings = edges(&self.region).filter_map(|edge| segment.crossing(edge));
            let snapped = crossings.map(|t| if (t - t.round()).abs() < SAME_PLACE { t.round() } else { t });
            stops.extend(snapped.map(|t| point as f64 + t));
        }
        stops.sort_by(f64::total_cmp);
        stops.dedup_by(|later, earlier| *later - *earlier < SAME_PLACE);
        stops
    }
}
