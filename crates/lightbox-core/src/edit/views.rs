//! The views of the character sheet. Each is a layer, so every drawing edit works on it.

use std::path::PathBuf;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::bake::check_in_range;
use super::{Batch, Op, SetReference};
use crate::document::{Drawing, EmbeddedFile, Layer, LayerStyle, Mark, Showing};
use crate::evaluate::{Frame, Stage, committed};
use crate::{Id, Invalid};

/// Adds a view to the character sheet. Drawing edits reach it as the layer `id`, at frame 0. `cutPart` and `bindMarks` name its parts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct AddView {
    pub id: Id,
    /// A layer whose drawing it copies, with its parts.
    pub copy_of: Option<Id>,
    /// The frame whose pose the copy has. Without it, the first drawing in the bind pose.
    pub frame: Option<u32>,
    /// An SVG, a PNG or a JPEG, relative to the script.
    pub file: Option<PathBuf>,
    /// A PNG or a JPEG.
    pub image: Option<EmbeddedFile>,
    /// The marks of an SVG, once it has been read, and its height.
    #[serde(skip)]
    pub art: Option<(Vec<Arc<Mark>>, f64)>,
}

impl AddView {
    pub fn empty(id: Id) -> Self {
        Self { id, copy_of: None, frame: None, file: None, image: None, art: None }
    }

    fn copy(&self, batch: &Batch, layer: &Id) -> Result<Drawing, Invalid> {
        let first = batch.document.layers[batch.layer_index("copyOf", layer)?].drawings.keys().next();
        let number = self.frame.or(first.copied()).unwrap_or(0);
        let (source, stage) = (
            batch.drawing(layer, number)?.1,
            if self.frame.is_some() { batch.stage.clone() } else { Stage::bind_pose() },
        );
        let frame = Frame::staged(&batch.document, number, &stage);
        let (posing, posed) = (frame.posing(source), committed(source, &frame, source.id.clone()));
        let plain = |mark: &Arc<Mark>| {
            let form = posing.painted(mark)?;
            let swatch = mark.swatch.clone().filter(|_| form.color() == mark.form.color());
            // A stroke that has not moved needs no placed points.
            let form = if form.positions() == mark.form.positions() && form.color() == mark.form.color() {
                mark.form.clone()
            } else {
                form
            };
            Some(Arc::new(Mark {
                weights: mark.weights.clone(),
                piece_of: mark.piece_of.clone(),
                swatch,
                ..Mark::new(mark.id.clone(), form)
            }))
        };
        let held = Arc::new(Showing { depths: posing.showing.depths.clone(), ..Showing::default() });
        Ok(Drawing {
            marks: source.marks.iter().filter_map(plain).collect(),
            held,
            anchors: Default::default(),
            ..posed
        })
    }
}

impl Op for AddView {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        batch.require_no_layer("id", &self.id)?;
        let sources = [self.copy_of.is_some(), self.image.is_some(), self.art.is_some()];
        let is_clear = self.file.is_none() && sources.into_iter().filter(|&given| given).count() < 2;
        Invalid::unless(is_clear, "file", "give at most one of `copyOf`, `file` and `image`")?;
        let (id, height) = (batch.fresh_drawing_id(), f64::from(batch.document.canvas.height));
        let mut drawing =
            self.copy_of.as_ref().map_or(Ok(Drawing::new(id.clone())), |layer| self.copy(batch, layer))?;
        if let Some((marks, own)) = &self.art {
            let motion = crate::rig::Motion::of_similarity(glam::DAffine2::from_scale(glam::DVec2::splat(
                height / own,
            )));
            drawing.marks.extend(marks.iter().map(|mark| {
                Arc::new(Mark { form: crate::skin::moved(&mark.form, &motion), ..Mark::clone(mark) })
            }));
        }
        check_in_range(&drawing, &batch.document.armature, 0)?;
        let style = LayerStyle { view: true, hidden: true, ..LayerStyle::default() };
        batch.document.layers.push(Arc::new(Layer {
            id: self.id.clone(),
            style,
            drawings: [(0, Arc::new(Drawing { id, ..drawing }))].into(),
        }));
        if self.image.is_some() {
            let id =
                Id::unique(self.id.as_str(), |id| batch.document.references.iter().any(|own| own.id == *id));
            SetReference { image: self.image.clone(), ..SetReference::of(id) }.apply(batch)?;
            batch.document.references.last_mut().into_iter().for_each(|own| own.view = Some(self.id.clone()));
        }
        Ok(())
    }
}

/// Whatever an edit has done, puts the views last, each with its drawing frozen at frame 0.
pub(super) fn keep_still(layers: &mut [Arc<Layer>]) -> Result<(), Invalid> {
    if !layers.is_sorted_by_key(|layer| layer.style.view) {
        layers.sort_by_key(|layer| layer.style.view);
    }
    for view in layers.iter_mut().rev().take_while(|layer| layer.style.view) {
        let problem = format_args!("{:?} is a view of the sheet, which has one drawing, at frame 0", view.id);
        Invalid::unless(view.drawings.len() == 1, "frame", problem)?;
        if view.drawings.get(&0).is_none_or(|drawing| !drawing.frozen) {
            let drawings = &mut Arc::make_mut(view).drawings;
            *drawings = drawings
                .values()
                .map(|drawing| (0, Arc::new(Drawing { frozen: true, ..Drawing::clone(drawing) })))
                .collect();
        }
    }
    Ok(())
}
