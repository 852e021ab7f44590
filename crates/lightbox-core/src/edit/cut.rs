//! Cuts marks apart, with no change to the picture.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Batch, Op};
use crate::document::{Drawing, Form, Mark, Stroke};
use crate::geometry::contour::{self, Contour, edges};
use crate::geometry::{Rect, Segment};
use crate::skin::{SAME_PLACE, fill_piece, stroke_piece};
use crate::{Id, Invalid};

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
        check_region(&self.region)?;
        batch.rework(&self.layer, Some(self.frame), self.marks.as_deref(), |_, drawing, chosen| {
            cut_along(drawing, chosen, &self.region);
            Ok(())
        })
    }
}

pub(super) fn check_region(region: &Contour) -> Result<(), Invalid> {
    Invalid::unless(region.len() >= 3, "region", "needs at least three points")?;
    Invalid::in_each("region", region, |&point| Invalid::bad_point("", point))
}

/// Cuts the chosen marks, and gives for each mark that there is then whether it came from one of them.
pub(super) fn cut_along(drawing: &mut Drawing, chosen: &[bool], region: &Contour) -> Vec<bool> {
    let mut taken: FxHashSet<Id> = drawing.marks.iter().map(|mark| mark.id.clone()).collect();
    let (bounds, mut now_chosen) = (Rect::around(region.iter().copied()), Vec::new());
    for (mark, &chosen) in std::mem::take(&mut drawing.marks).into_iter().zip(chosen) {
        let pieces = if chosen && mark.form.may_reach(bounds) { pieces(&mark, region) } else { Vec::new() };
        now_chosen.extend(std::iter::repeat_n(chosen, pieces.len().max(1)));
        if pieces.len() < 2 {
            drawing.marks.push(mark);
            continue;
        }
        drawing
            .marks
            .extend((1..).zip(pieces).map(|(number, piece)| Arc::new(mark.piece(piece, number, &mut taken))));
    }
    now_chosen
}

/// What there is of a mark inside the region, and outside it.
pub(super) fn parted(mark: &Mark, region: &Contour) -> (Vec<Mark>, Vec<Mark>) {
    let pieces = mark.form.may_reach(Rect::around(region.iter().copied())).then(|| pieces(mark, region));
    let pieces = pieces.filter(|pieces| pieces.len() > 1).unwrap_or_else(|| vec![mark.clone()]);
    pieces.into_iter().partition(|piece| lies_within(&piece.form, region))
}

/// For a mark that does not cross the border.
pub(super) fn lies_within(form: &Form, region: &Contour) -> bool {
    let (bounds, region) = (Rect::around(region.iter().copied()), std::slice::from_ref(region));
    form.may_reach(bounds)
        && match form {
            Form::Stroke(_) => {
                let points = form.positions();
                contour::contains(
                    region,
                    Segment(points[(points.len() - 1) / 2], points[points.len() / 2]).at(0.5),
                )
            }
            Form::Fill(fill) => {
                contour::area(&contour::intersection(&fill.contours, region))
                    > contour::area(&fill.contours).abs() / 2.0
            }
        }
}

fn pieces(mark: &Mark, region: &Contour) -> Vec<Mark> {
    match &mark.form {
        Form::Stroke(stroke) => stops(stroke, region)
            .windows(2)
            .map(|ends| stroke_piece(mark, stroke, ends[0], ends[1]))
            .collect(),
        Form::Fill(fill) => {
            let region = std::slice::from_ref(region);
            let sides =
                [contour::difference(&fill.contours, region), contour::intersection(&fill.contours, region)];
            sides
                .into_iter()
                .filter(|side| !side.is_empty())
                .map(|side| fill_piece(mark, fill, side))
                .collect()
        }
    }
}

/// The stroke's two ends and its crossings of the border, as control point indices with fractions.
fn stops(stroke: &Stroke, region: &Contour) -> Vec<f64> {
    let mut stops = vec![0.0, (stroke.len() - 1) as f64];
    for (point, pair) in stroke.points().windows(2).enumerate() {
        let segment = Segment(pair[0].position, pair[1].position);
        let crossings = edges(region).filter_map(|edge| segment.crossing(edge));
        let snapped = crossings.map(|t| if (t - t.round()).abs() < SAME_PLACE { t.round() } else { t });
        stops.extend(snapped.map(|t| point as f64 + t));
    }
    stops.sort_by(f64::total_cmp);
    stops.dedup_by(|later, earlier| *later - *earlier < SAME_PLACE);
    stops
}
