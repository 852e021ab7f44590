//! Fills what a pose uncovers.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::bake::check_in_range;
use super::cut::clipped;
use super::{Batch, Op};
use crate::assist::{Hole, Pens, SketchMark, Survey};
use crate::document::{Drawing, Mark};
use crate::{Id, Invalid};

/// Fills the gaps of the drawing that a layer shows at a frame, with marks from the matching part of the sheet or with those given.
/// They are clipped to the hole that the gap is the uncovered side of, and follow its part.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FillGaps {
    pub layer: Id,
    pub frame: u32,
    /// The view to borrow from. Without it, the one that fits each part best.
    pub view: Option<Id>,
    /// Over the art as posed, in place of borrowing.
    pub marks: Option<Vec<SketchMark>>,
}

impl Op for FillGaps {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        let (mut marks, document) =
            (batch.drawing(&self.layer, self.frame)?.1.marks.clone(), &batch.document);
        let (frame, layer) =
            (batch.frame(self.frame), &document.layers[batch.layer_index("layer", &self.layer)?]);
        let views = self
            .view
            .as_ref()
            .map_or(Ok(document.views()), |view| document.require_view(view).map(std::slice::from_ref))?;
        let survey = Survey::new(&frame, layer, views)
            .ok_or_else(|| Invalid::new("layer", "no bone moves this drawing, so it has no gaps"))?;
        Invalid::unless(!survey.found.is_empty(), "frame", "this pose uncovers no gaps")?;
        batch.progress.advance(0.7)?;
        let new = match &self.marks {
            Some(given) => given_marks(&survey, given, &Pens::of(document, layer), &frame)?,
            None => survey.found.iter().map(|(hole, _)| borrowed(&survey, hole)).collect(),
        };
        if new.iter().all(Vec::is_empty) {
            let part = &survey.found[0].1.part;
            let problem = match (&survey.found[0].1.view, views.is_empty()) {
                (Some(view), _) => format!(
                    "the view {view:?} has nothing more of {part:?} there; draw the hidden side in it"
                ),
                (None, true) => {
                    "there is no character sheet to borrow from; add a view that shows the hidden side"
                        .to_owned()
                }
                (None, false) => {
                    format!("no view has strokes or fills that match {part:?}; cut that part out of a view")
                }
            };
            return Err(Invalid::new("view", problem));
        }
        let (mut taken, mut added) =
            (FxHashSet::from_iter(marks.iter().map(|mark| mark.id.clone())), Drawing::new("new".into()));
        for ((hole, _), new) in survey.found.iter().zip(new) {
            let (place, from) = (survey.place(hole, &marks), added.marks.len());
            for mark in new {
                let id = Id::fresh("gap", added.marks.len() + 1, |id| taken.contains(id));
                taken.insert(id.clone());
                added.marks.push(Arc::new(Mark { id, ..mark }));
            }
            marks.splice(place..place, added.marks[from..].iter().cloned());
        }
        check_in_range(&added, &document.armature, self.frame)?;
        batch.drawing_mut(&self.layer, self.frame)?.marks = marks;
        Ok(())
    }
}

fn borrowed(survey: &Survey, hole: &Hole) -> Vec<Mark> {
    let lent = hole.lent.iter().flat_map(|lent| &lent.1);
    survey.adopted(hole, lent.flat_map(|mark| clipped(mark, &hole.reach)).collect(), false)
}

/// For each hole, what there is in it of the marks that are for its part or for any.
fn given_marks(
    survey: &Survey,
    given: &[SketchMark],
    pens: &Pens,
    frame: &crate::evaluate::Frame,
) -> Result<Vec<Vec<Mark>>, Invalid> {
    Invalid::unless(!given.is_empty(), "marks", "needs at least one mark")?;
    let reaches = Vec::from_iter(
        survey.found.iter().map(|(hole, _)| survey.posed(hole, &hole.reach).map(|form| form.positions())),
    );
    let mut new = vec![Vec::new(); reaches.len()];
    Invalid::in_each("marks", given, |sketch| {
        let (mark, mut is_used) = (sketch.mark(pens, frame.document)?, false);
        for (((hole, _), reach), new) in survey.found.iter().zip(&reaches).zip(&mut new) {
            let is_meant =
                sketch.part.as_ref().is_none_or(|part| hole.art.iter().any(|own| own.follows(part)));
            let pieces =
                reach.as_ref().filter(|_| is_meant).map_or(Vec::new(), |reach| clipped(&mark, reach));
            is_used |= !pieces.is_empty();
            new.extend(pieces);
        }
        Invalid::unless(
            is_used,
            "",
            if sketch.part.is_some() { "lies in no gap of its part" } else { "lies in no gap" },
        )
    })?;
    Ok(survey.found.iter().zip(new).map(|((hole, _), new)| survey.adopted(hole, new, true)).collect())
}
