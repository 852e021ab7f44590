//! The holes that a pose uncovers.

use std::sync::Arc;

use rayon::prelude::*;
use serde::Serialize;

use super::holes::{Hole, front, grid_over, holes, shown};
use crate::document::{Drawing, Fill, Form, Layer, Mark, Paint};
use crate::evaluate::{Frame, Stage};
use crate::geometry::contour::{Contour, area};
use crate::skin::{Beneath, Posing};
use crate::{Color, Id};

/// The least radius of a gap, in pixels.
const THINNEST: f64 = 1.5;

/// A place that other parts covered in the bind pose and no longer do, where a part has no art though its body goes on.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Gap {
    pub part: Id,
    /// As posed, under the nonzero rule.
    pub contours: Vec<Contour>,
    pub area: f64,
    /// The view of the sheet that has this part.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub view: Option<Id>,
}

/// The gaps of the drawing that a layer shows.
pub fn gaps(frame: &Frame, layer: &Layer) -> Vec<Gap> {
    Survey::new(frame, layer, frame.document.views())
        .map_or(Vec::new(), |survey| survey.found.into_iter().map(|own| own.1).collect())
}

pub(crate) struct Survey<'a> {
    now: Frame<'a>,
    rest: Frame<'a>,
    drawing: &'a Drawing,
    /// The same, not frozen, so that `rest` takes a committed drawing back to the bind pose.
    thawed: Drawing,
    pub found: Vec<(Hole, Gap)>,
}

impl<'a> Survey<'a> {
    /// Nothing if the layer shows no bound drawing.
    pub fn new(frame: &Frame<'a>, layer: &'a Layer, views: &[Arc<Layer>]) -> Option<Self> {
        let drawing = frame.drawing(layer).filter(|drawing| drawing.is_bound() && !layer.style.view)?;
        let (now, rest) =
            (frame.unfocused(), Frame::staged(frame.document, frame.number, &Stage::bind_pose()));
        let thawed = Drawing { frozen: false, ..Drawing::clone(drawing) };
        let mut survey = Self { now, rest, drawing, thawed, found: Vec::new() };
        let (before, after) =
            (shown(&survey.rest, layer, &survey.thawed), shown(&survey.now, layer, drawing));
        let is_posed =
            before.len() != after.len() || before.iter().zip(&after).any(|(a, b)| a.bounds != b.bounds);

        let uncovered = |hole: Hole| {
            let outline = survey.posed(&hole, &hole.outline)?;
            let (grid, bounds) = (grid_over(outline.bounds()), outline.bounds());
            let (mut whole, hidden) = (grid.with(|_| false), front(&grid, bounds, &after, &hole.part));
            whole.add_region(&[outline.positions()]);
            let contours = Vec::from_iter(
                grid.with(|cell| whole.has(cell) && !hidden.has(cell))
                    .patches(THINNEST)
                    .iter()
                    .flat_map(|patch| patch.contours()),
            );
            let contours = Vec::from_iter(contours.into_iter().map(|contour| {
                Vec::from_iter(contour.into_iter().map(|point| (point * 10.0).round() / 10.0))
            }));
            let gap = Gap {
                part: hole.bone.clone(),
                area: area(&contours).round(),
                contours,
                view: hole.lent.as_ref().map(|lent| lent.0.clone()),
            };
            (!gap.contours.is_empty()).then_some((hole, gap))
        };
        let found = if is_posed {
            holes(&before, views).into_par_iter().filter_map(uncovered).collect()
        } else {
            Vec::new()
        };
        drop((before, after));
        survey.found = found;
        Some(survey)
    }

    /// An outline from the bind pose, as it shows.
    pub fn posed(&self, hole: &Hole, outline: &Contour) -> Option<Form> {
        let form = Form::Fill(Fill { contours: [outline.clone()].into(), paint: Paint::Flat(Color::BLACK) });
        let mark = self.adopted(hole, vec![Mark::new("outline".into(), form)], false).pop()?;
        Some(self.now.posing(self.drawing).form(&mark))
    }

    fn posing(&self, is_posed: bool) -> (&Frame<'a>, &Drawing, Posing) {
        let (frame, drawing) = if is_posed { (&self.now, self.drawing) } else { (&self.rest, &self.thawed) };
        (frame, drawing, frame.posing(drawing))
    }

    /// Marks that lie over the posed art, or over the bind pose, with the weights and fixes of the hole's part, as they are to be stored.
    pub fn adopted(&self, hole: &Hole, marks: Vec<Mark>, is_posed: bool) -> Vec<Mark> {
        let (frame, drawing, posing) = self.posing(is_posed);
        let part = Drawing { marks: hole.art.clone(), ..drawing.clone() };
        let beneath = Beneath::new(frame, [&part]);
        marks.iter().filter_map(|mark| Some(posing.settled_among(beneath.weigh(mark)?, &hole.art))).collect()
    }

    /// Where in the drawing a hole's new marks go: under its part's art there, and over that part's fills. Both are under what hid it.
    pub fn places(&self, hole: &Hole, marks: &[Arc<Mark>]) -> [usize; 2] {
        let (posing, bounds) =
            (self.posing(false).2, crate::geometry::Rect::around(hole.reach.iter().copied()));
        let own = rustc_hash::FxHashSet::from_iter(hole.art.iter().map(|mark| &mark.id));
        let is_near = |mark: &Mark| posing.form(mark).may_reach(bounds);
        let hides = |mark: &Arc<Mark>| {
            !own.contains(&mark.id) && posing.depth(mark) == posing.showing.depth(&hole.bone) && is_near(mark)
        };
        let under = marks.iter().position(|mark| own.contains(&mark.id) && is_near(mark)).unwrap_or(0);
        let over = marks
            .iter()
            .rposition(|mark| own.contains(&mark.id) && matches!(mark.form, Form::Fill(_)) && is_near(mark));
        [under, over.map_or(under, |over| over + 1)]
            .map(|place| place.min(marks.iter().position(hides).unwrap_or(marks.len())))
    }
}
