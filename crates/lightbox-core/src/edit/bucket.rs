//! The paint bucket.

use std::sync::Arc;

use glam::DVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::colors::resolve;
use super::{AttachMarks, Batch, Op};
use crate::document::{Fill, Form, Layer, Mark, Paint};
use crate::evaluate::{Frame, Stage};
use crate::geometry::contour::Contour;
use crate::geometry::{Rect, contour};
use crate::query::{enclosed_region, posed_forms};
use crate::skin::{Beneath, LAP, blended_transform};
use crate::{Color, Document, Id, Invalid};

/// The most pixels that a traced region falls short of a fill beside it.
const SLIVER: f64 = 0.5;
/// One region covers another if it has this share of it.
const COVERED: f64 = 0.93;

/// The layers whose marks count, of those that show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Reads {
    #[default]
    Layer,
    /// Its own and those above it: the ink, but not the sketch below.
    Above,
    All,
}

impl Reads {
    /// The layers that are read besides the one at index `own`.
    pub(super) fn others(self, document: &Document, own: usize) -> impl Iterator<Item = &Arc<Layer>> {
        let is_read =
            move |index: usize| self == Self::All && index < own || self != Self::Layer && index > own;
        document
            .layers
            .iter()
            .enumerate()
            .filter(move |(index, layer)| is_read(*index) && !layer.style.hidden)
            .map(|(_, layer)| layer)
    }
}

/// Fills the space round a point, as far as the middle of the lines and the edges of the fills that bound
/// it. The fill goes under the drawing's strokes, follows them if they are bound, and is never worked out again.
/// Give `color` or `swatch`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BucketFill {
    pub id: Option<Id>,
    pub layer: Id,
    /// The fill goes in the drawing that shows here, or starts one.
    pub frame: u32,
    /// Over the art as posed at `frame`.
    #[schemars(with = "[f64; 2]")]
    pub at: DVec2,
    pub color: Option<Color>,
    pub swatch: Option<Id>,
    /// The widest gap in the lines that the paint does not pass, in pixels.
    #[serde(default)]
    pub gap: f64,
    #[serde(default)]
    pub reads: Reads,
}

impl Op for BucketFill {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        let mut at_rest = Batch::new(batch.document.clone(), Stage::bind_pose(), batch.progress.clone());
        let (place, region) = self.pour(batch)?;
        let canvas = batch.document.canvas.size().as_dvec2();
        let is_enclosed = |bounds: Rect| bounds.min.min_element() > 0.0 && bounds.max.cmplt(canvas).all();
        if batch.stop.is_some() || !is_enclosed(Rect::around(region.concat())) {
            return Ok(());
        }
        // Traced on a pose, a fill stops where a joint folds, and spills once that opens. So the same place is filled in the
        // bind pose too, and that fill is taken if it is enclosed and covers the other.
        let again = self.rest_place(&at_rest.document, &batch.stage).map(|at| Self { at, ..self.clone() });
        let Some(Ok((own_place, _))) = again.map(|again| again.pour(&mut at_rest)) else { return Ok(()) };
        let drawing = at_rest.drawing(&self.layer, self.frame)?.1;
        let mark = &drawing.marks[own_place];
        let Form::Fill(shown) = batch.frame(self.frame).posing(drawing).form(mark) else { return Ok(()) };
        let shared = contour::area(&contour::intersection(&contour::nonzero(&shown.contours), &region));
        if is_enclosed(mark.form.bounds()) && shared >= COVERED * contour::area(&region) {
            batch.drawing_mut(&self.layer, self.frame)?.marks[place] = mark.clone();
        }
        Ok(())
    }
}

impl BucketFill {
    /// Where the tap lies in the bind pose. Nothing if no posed art is there, or the stage has a focus.
    fn rest_place(&self, document: &Document, stage: &Stage) -> Option<DVec2> {
        let (frame, index) =
            (Frame::staged(document, self.frame, stage), document.layer_index("", &self.layer).ok()?);
        let own = frame.drawing(&document.layers[index]);
        if frame.pose.is_empty()
            || !stage.isolated.is_empty()
            || stage.only.is_some()
            || own.is_some_and(|own| !own.is_at_rest())
        {
            return None;
        }
        let drawings = self.reads.others(document, index).filter_map(|layer| frame.drawing(layer)).chain(own);
        let row = Beneath::new(&frame, drawings.map(|own| &**own).filter(|own| own.is_at_rest()))
            .nearest(self.at)?;
        Some(blended_transform(&row, &frame.skeleton).inverse().transform_point2(self.at))
    }

    /// Gives the fill's place in its drawing, and its region as it shows.
    fn pour(&self, batch: &mut Batch) -> Result<(usize, Arc<[Contour]>), Invalid> {
        let document = &batch.document;
        let index = batch.layer_index("layer", &self.layer)?;
        let own = &document.layers[index];
        let color = resolve(document, self.color, self.swatch.as_ref())?;
        Invalid::bad_frame("frame", self.frame)?;
        Invalid::outside(0.0..=1000.0, "gap", self.gap)?;
        let canvas = Rect { min: DVec2::ZERO, max: document.canvas.size().as_dvec2() };
        Invalid::unless(
            canvas.overlaps(Rect::around([self.at])),
            "at",
            "the bucket fills only within the canvas",
        )?;

        let frame = batch.frame(self.frame).beyond_symbol();
        let (marks, shown) =
            (frame.drawing(own).map_or(&[][..], |drawing| &drawing.marks), posed_forms(&frame, own));
        let first_stroke =
            marks.iter().position(|mark| matches!(mark.form, Form::Stroke(_))).unwrap_or(marks.len());
        let covers =
            |form: &Form| matches!(form, Form::Fill(fill) if contour::contains(&fill.contours, self.at));
        let under = shown
            .iter()
            .rfind(|(_, form)| covers(form))
            .and_then(|(under, _)| marks.iter().position(|mark| mark.id == under.id));
        let place = under.map_or(0, |under| under + 1).max(first_stroke);
        let others = self.reads.others(document, index).flat_map(|layer| posed_forms(&frame, layer));
        let forms = Vec::from_iter(shown.into_iter().chain(others).map(|(_, form)| form));
        let mut contours = enclosed_region(&forms, canvas.max, self.at, self.gap, color.0[3] == 255);
        Invalid::unless(!contours.is_empty(), "at", "there is no space to fill here, only a line")?;

        if !frame.isolated.is_empty() {
            contours = lapped(contours, &forms);
        }
        let start = own.drawing_at(self.frame).map_or(self.frame, |(start, _)| start);
        let contours: Arc<[Contour]> = contours.into();
        let form = Form::Fill(Fill { contours: contours.clone(), paint: Paint::Flat(color) });
        batch.add_mark((&self.layer, start), (self.id.as_ref(), "f"), |id| Mark {
            swatch: self.swatch.clone(),
            ..Mark::new(id, form)
        })?;
        let marks: &mut [Arc<Mark>] = &mut batch.drawing_mut(&self.layer, start)?.marks;
        marks[place..].rotate_right(1);
        let marks = Some(vec![marks[place].id.clone()]);
        AttachMarks { layer: self.layer.clone(), frame: self.frame, marks, reads: self.reads }
            .apply(batch)?;
        Ok((place, contours))
    }
}

/// The region, grown a little into the fills beside it. Where a part is completed no line covers their join, and a seam would show.
fn lapped(region: Vec<Contour>, forms: &[Form]) -> Vec<Contour> {
    let (rim, bounds) = (contour::rim(&region, LAP), Rect::around(region.concat()).grown(LAP));
    let beside = forms.iter().filter(|form| form.may_reach(bounds)).filter_map(|form| match form {
        Form::Fill(fill) => Some(contour::intersection(&fill.contours, &rim)),
        Form::Stroke(_) => None,
    });
    let laps = beside.flatten().collect::<Vec<_>>();
    contour::union(&contour::union(&region, &laps), &contour::rim(&laps, SLIVER))
}
