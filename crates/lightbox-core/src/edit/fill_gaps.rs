//! Fills what a pose uncovers.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::bake::check_in_range;
use super::cut::parted;
use super::{Batch, Op};
use crate::assist::{Hole, Pens, SketchMark, Survey};
use crate::document::{Drawing, Form, Mark};
use crate::geometry::contour::Contour;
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
        if new.iter().flatten().all(Vec::is_empty) {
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
            for (place, new) in survey.places(hole, &marks).into_iter().zip(new).rev() {
                let from = added.marks.len();
                for mark in new {
                    let id = Id::fresh("gap", added.marks.len() + 1, |id| taken.contains(id));
                    taken.insert(id.clone());
                    added.marks.push(Arc::new(Mark { id, ..mark }));
                }
                marks.splice(place..place, added.marks[from..].iter().cloned());
            }
        }
        check_in_range(&added, &document.armature, self.frame)?;
        batch.drawing_mut(&self.layer, self.frame)?.marks = marks;
        Ok(())
    }
}

/// The marks that go under the old art, and the lines that go over it.
type Patch = [Vec<Mark>; 2];

/// Adds what there is of a mark within `reach`, and gives whether there is any.
fn add(patch: &mut Patch, mark: &Mark, reach: &Contour, hidden: Option<&Contour>) -> bool {
    let pieces = parted(mark, reach).0;
    for piece in &pieces {
        let (over, under) = hidden
            .filter(|_| matches!(piece.form, Form::Stroke(_)))
            .map_or((Vec::new(), vec![piece.clone()]), |hidden| parted(piece, hidden));
        patch.iter_mut().zip([under, over]).for_each(|(marks, more)| marks.extend(more));
    }
    !pieces.is_empty()
}

fn borrowed(survey: &Survey, hole: &Hole) -> Patch {
    let mut patch = Patch::default();
    hole.lent
        .iter()
        .flat_map(|lent| &lent.1)
        .for_each(|mark| _ = add(&mut patch, mark, &hole.reach, hole.hidden.as_ref()));
    patch.map(|marks| survey.adopted(hole, marks, false))
}

/// For each hole, what there is in it of the marks that are for its part or for any.
fn given_marks(
    survey: &Survey,
    given: &[SketchMark],
    pens: &Pens,
    frame: &crate::evaluate::Frame,
) -> Result<Vec<Patch>, Invalid> {
    Invalid::unless(!given.is_empty(), "marks", "needs at least one mark")?;
    let posed = |hole, outline: Option<&Contour>| Some(survey.posed(hole, outline?)?.positions());
    let reaches = Vec::from_iter(
        survey
            .found
            .iter()
            .map(|(hole, _)| (posed(hole, Some(&hole.reach)), posed(hole, hole.hidden.as_ref()))),
    );
    let mut new = vec![Patch::default(); reaches.len()];
    Invalid::in_each("marks", given, |sketch| {
        let (mark, mut is_used) = (sketch.mark(pens, frame.document)?, false);
        for (((hole, _), (reach, hidden)), new) in survey.found.iter().zip(&reaches).zip(&mut new) {
            let is_meant =
                sketch.part.as_ref().is_none_or(|part| hole.art.iter().any(|own| own.follows(part)));
            is_used |=
                reach.as_ref().is_some_and(|reach| is_meant && add(new, &mark, reach, hidden.as_ref()));
        }
        Invalid::unless(
            is_used,
            "",
            if sketch.part.is_some() { "lies in no gap of its part" } else { "lies in no gap" },
        )
    })?;
    Ok(survey
        .found
        .iter()
        .zip(new)
        .map(|((hole, _), new)| new.map(|marks| survey.adopted(hole, marks, true)))
        .collect())
}
