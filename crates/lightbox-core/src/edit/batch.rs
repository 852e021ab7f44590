//! A document in the middle of a batch of edits, and the look-ups that edits share.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::document::{Drawing, Layer, Mark, PoseTrack, drawings_where};
use crate::evaluate::{Frame, Stage};
use crate::skin::Posing;
use crate::{Document, Id, Invalid, Progress};

pub(super) struct Batch {
    pub document: Document,
    pub stage: Stage,
    pub progress: Arc<Progress>,
    /// The stop that marks are reshaped at. With none, they are in every pose.
    pub stop: Option<Id>,
    /// The ids of the marks in each drawing that marks were added to, so that adding many takes linear time.
    mark_ids: FxHashMap<Id, FxHashSet<Id>>,
    /// The ids of the drawings, once one has been added.
    drawing_ids: Option<FxHashSet<Id>>,
    /// Generated drawings that the present edit may change, as they were.
    opened: Vec<Arc<Drawing>>,
}

impl Batch {
    pub fn new(document: Document, stage: Stage, progress: Arc<Progress>) -> Self {
        Self {
            document,
            stage,
            progress,
            stop: None,
            mark_ids: FxHashMap::default(),
            drawing_ids: None,
            opened: Vec::new(),
        }
    }

    pub fn frame(&self, number: u32) -> Frame<'_> {
        Frame::staged(&self.document, number, &self.stage)
    }

    /// Does some work on another stage.
    pub fn staged<T>(&mut self, stage: Stage, work: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.stage, stage);
        (work(self), self.stage = before).0
    }

    pub fn forget_mark_ids(&mut self) {
        self.mark_ids.clear();
    }

    /// Which marks of a drawing a tool changes: those that are named, or else all that it reaches. At a stop, what is hidden
    /// goes along: with no names all of it, and otherwise each mark of a symbol whose counterpart in the symbol that shows is named.
    pub fn reshaping(
        &self,
        drawing: &Drawing,
        posing: &Posing,
        ids: Option<&[Id]>,
    ) -> Result<Vec<bool>, Invalid> {
        let (named, is_at_stop) = (chosen(drawing, ids)?, self.stop.is_some());
        let counterpart_is_named = |mark: &Mark, swap: &Id| {
            let is_kin = |other: &Mark| {
                other.symbol.as_ref().is_some_and(|own| own.swap == *swap) && posing.reaches(other)
            };
            let gap = |other: &Mark| other.form.bounds().center().distance(mark.form.bounds().center());
            let kin = drawing.marks.iter().zip(&named).filter(|(other, _)| is_kin(other));
            kin.min_by(|a, b| gap(a.0).total_cmp(&gap(b.0))).is_some_and(|(_, named)| *named)
        };
        let is_meant = |(mark, &named): (&Arc<Mark>, &bool)| match (ids, &mark.symbol) {
            (None, _) => is_at_stop || posing.reaches(mark),
            (_, Some(own)) if is_at_stop && !named && !posing.reaches(mark) => {
                counterpart_is_named(mark, &own.swap)
            }
            _ => named,
        };
        Ok(drawing.marks.iter().zip(&named).map(is_meant).collect())
    }

    /// Changes the drawing that a layer shows at `frame`, or with no frame, each of its drawings. `change` is told
    /// which of a drawing's marks have an id in `marks`, and is not called for a drawing with none.
    pub fn rework(
        &mut self,
        layer: &Id,
        frame: Option<u32>,
        marks: Option<&[Id]>,
        mut change: impl FnMut(&Frame, &mut Drawing, &[bool]) -> Result<(), Invalid>,
    ) -> Result<(), Invalid> {
        let all = &self.document.layers[self.layer_index("layer", layer)?].drawings;
        let drawings: Vec<(u32, Arc<Drawing>)> = match frame {
            Some(frame) => vec![(frame, self.drawing(layer, frame)?.1.clone())],
            None => all.iter().map(|(&start, drawing)| (start, drawing.clone())).collect(),
        };
        let named: Option<FxHashSet<&Id>> = marks.map(|ids| ids.iter().collect());
        let ids = drawings.iter().flat_map(|(_, drawing)| &drawing.marks).map(|mark| &mark.id);
        let known: FxHashSet<&Id> =
            ids.filter(|id| named.as_ref().is_some_and(|named| named.contains(id))).collect();
        let holder = if frame.is_some() { "drawing" } else { "layer" };
        Invalid::in_each("marks", marks.into_iter().flatten(), |id| {
            Invalid::unless(known.contains(id), "", format_args!("the {holder} has no mark {id:?}"))
        })?;
        for (number, drawing) in &drawings {
            let is_named = |mark: &Arc<Mark>| named.as_ref().is_none_or(|named| named.contains(&mark.id));
            let (chosen, mut drawing) =
                (Vec::from_iter(drawing.marks.iter().map(is_named)), Drawing::clone(drawing));
            if chosen.contains(&true) {
                change(&self.frame(*number), &mut drawing, &chosen)?;
                *self.drawing_mut(layer, *number)? = drawing;
            }
        }
        Ok(())
    }

    pub fn layer_index(&self, field: &str, id: &Id) -> Result<usize, Invalid> {
        self.document.layer_index(field, id)
    }

    pub fn require_no_layer(&self, field: &str, id: &Id) -> Result<(), Invalid> {
        Invalid::unless(
            self.document.layer(id).is_none(),
            field,
            format_args!("there is already a layer {id:?}"),
        )
    }

    pub fn layer_mut(&mut self, id: &Id) -> Result<&mut Layer, Invalid> {
        let index = self.layer_index("layer", id)?;
        Ok(Arc::make_mut(&mut self.document.layers[index]))
    }

    /// The drawing that `layer` shows at `frame`, and the frame where it starts.
    pub fn drawing(&self, layer: &Id, frame: u32) -> Result<(u32, &Arc<Drawing>), Invalid> {
        Invalid::bad_frame("frame", frame)?;
        let shown = self.document.layers[self.layer_index("layer", layer)?].drawing_at(frame);
        shown.ok_or_else(|| {
            Invalid::new("frame", format_args!("layer {layer:?} has no drawing at frame {frame}"))
        })
    }

    pub fn drawing_mut(&mut self, layer: &Id, frame: u32) -> Result<&mut Drawing, Invalid> {
        let (start, drawing) = self.drawing(layer, frame)?;
        let (id, generated) = (drawing.id.clone(), drawing.generated.then(|| drawing.clone()));
        self.opened.extend(generated);
        self.mark_ids.remove(&id);
        Ok(Arc::make_mut(self.layer_mut(layer)?.drawings.get_mut(&start).expect("a drawing starts there")))
    }

    /// Changes the marks that `is_meant` picks, in every drawing, and leaves the rest shared.
    pub fn change_marks(&mut self, is_meant: impl Fn(&Mark) -> bool, change: impl Fn(&mut Mark)) {
        self.document.retain_marks(is_meant, |mark| {
            change(mark);
            true
        });
    }

    /// Ends an edit: an inbetween whose marks it has changed is now the artist's own.
    pub fn settle(&mut self) -> Result<(), Invalid> {
        for old in std::mem::take(&mut self.opened) {
            drawings_where(&mut self.document.layers, |new| new.id == old.id && new.marks != old.marks)
                .for_each(|drawing| drawing.generated = false);
        }
        self.document.armature.check_count()?;
        super::views::keep_still(&mut self.document.layers)
    }

    pub fn track_mut(&mut self) -> &mut PoseTrack {
        Arc::make_mut(&mut self.document.pose_track)
    }

    /// Lengthens the document if it ends before `frame`.
    pub fn play_as_far_as(&mut self, frame: u32) {
        self.document.timing.frames = self.document.timing.frames.map(|frames| frames.max(frame + 1));
    }

    /// Starts a drawing at a frame. Only a generated inbetween gives way to it.
    pub fn put_drawing(&mut self, layer: &Id, frame: u32, drawing: Arc<Drawing>) -> Result<(), Invalid> {
        Invalid::bad_frame("frame", frame)?;
        self.play_as_far_as(frame);
        let old = self.layer_mut(layer)?.drawings.insert(frame, drawing);
        let problem = format_args!("a drawing of {layer:?} already starts on frame {frame}");
        Invalid::unless(old.is_none_or(|old| old.generated), "frame", problem)
    }

    pub fn fresh_drawing_id(&mut self) -> Id {
        let drawings = self.document.layers.iter().flat_map(|layer| layer.drawings.values());
        let ids =
            self.drawing_ids.get_or_insert_with(|| drawings.map(|drawing| drawing.id.clone()).collect());
        let id = Id::fresh("d", ids.len() + 1, |id| ids.contains(id));
        ids.insert(id.clone());
        id
    }

    /// Puts a mark on top of the drawing that starts at `frame`, which is made if there is none. With no
    /// `id`, the mark gets one that starts with `prefix`.
    pub fn add_mark(
        &mut self,
        (layer, frame): (&Id, u32),
        (id, prefix): (Option<&Id>, &str),
        make: impl FnOnce(Id) -> Mark,
    ) -> Result<(), Invalid> {
        Invalid::bad_frame("frame", frame)?;
        let index = self.layer_index("layer", layer)?;
        if !self.document.layers[index].drawings.contains_key(&frame) {
            let drawing = Arc::new(Drawing::new(self.fresh_drawing_id()));
            self.layer_mut(layer)?.drawings.insert(frame, drawing);
        }
        let drawings = &mut Arc::make_mut(&mut self.document.layers[index]).drawings;
        let drawing = Arc::make_mut(drawings.get_mut(&frame).expect("a drawing starts there"));
        let ids = (self.mark_ids.entry(drawing.id.clone()))
            .or_insert_with(|| drawing.marks.iter().map(|mark| mark.id.clone()).collect());
        let id = id.cloned().unwrap_or_else(|| Id::fresh(prefix, ids.len() + 1, |id| ids.contains(id)));
        Invalid::unless(ids.insert(id.clone()), "id", format_args!("the drawing already has a mark {id:?}"))?;
        let mark = make(id);
        mark.check(&self.document.armature)?;
        drawing.marks.push(Arc::new(mark));
        drawing.generated = false;
        Ok(())
    }
}

/// For each mark of the drawing, whether `ids` names it. No list at all names every mark.
pub(super) fn chosen(drawing: &Drawing, ids: Option<&[Id]>) -> Result<Vec<bool>, Invalid> {
    let Some(ids) = ids else { return Ok(vec![true; drawing.marks.len()]) };
    let places: FxHashMap<&Id, usize> = drawing.marks.iter().map(|mark| &mark.id).zip(0..).collect();
    let mut chosen = vec![false; drawing.marks.len()];
    Invalid::in_each("marks", ids, |id| {
        let place =
            places.get(id).ok_or_else(|| Invalid::new("", format_args!("the drawing has no mark {id:?}")))?;
        chosen[*place] = true;
        Ok(())
    })?;
    Ok(chosen)
}

/// Replaces each chosen mark, in parallel. One that comes back equal stays shared.
pub(super) fn change_chosen(
    drawing: &mut Drawing,
    chosen: &[bool],
    change: impl Fn(&Mark) -> Result<Mark, Invalid> + Sync,
) -> Result<(), Invalid> {
    let marks = drawing.marks.par_iter_mut().zip(chosen).filter(|(_, chosen)| **chosen);
    let replace = |(mark, _): (&mut Arc<Mark>, _)| match change(mark) {
        Ok(new) if new == **mark => None,
        Ok(new) => {
            *mark = Arc::new(new);
            None
        }
        Err(error) => Some(error),
    };
    marks.find_map_first(replace).map_or(Ok(()), Err)
}
