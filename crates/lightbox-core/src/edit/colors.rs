//! Edits of swatches, and of the colours of marks.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::batch::chosen;
use super::{Batch, Op};
use crate::document::{Mark, Swatch};
use crate::{Color, Document, Id, Invalid};

/// The colour that an edit's `color` or `swatch` gives.
pub(super) fn resolve(
    document: &Document,
    color: Option<Color>,
    swatch: Option<&Id>,
) -> Result<Color, Invalid> {
    match (color, swatch) {
        (Some(color), None) => Ok(color),
        (None, Some(id)) => Ok(document.swatch(id).ok_or_else(|| no_swatch("swatch", id))?.color),
        _ => Err(Invalid::new("color", "give either `color` or `swatch`")),
    }
}

fn no_swatch(field: &str, id: &Id) -> Invalid {
    Invalid::new(field, format_args!("there is no swatch {id:?}"))
}

/// Adds or changes a named colour. Every mark that uses it takes the new colour.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SetSwatch {
    pub id: Id,
    pub color: Color,
    /// What people see. It starts as the id.
    pub name: Option<String>,
}

impl Op for SetSwatch {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        let Self { id, color, name } = self.clone();
        let swatches = &mut batch.document.swatches;
        match swatches.iter_mut().find(|swatch| swatch.id == id) {
            Some(old) => (old.color, old.name) = (color, name.unwrap_or_else(|| old.name.clone())),
            None => swatches.push(Swatch { name: name.unwrap_or_else(|| id.to_string()), id, color }),
        }
        let is_stale =
            |mark: &Mark| mark.swatch.as_ref() == Some(&self.id) && mark.form.color() != Some(color);
        batch.change_marks(is_stale, |mark| mark.form.set_color(color));
        Ok(())
    }
}

/// Deletes a swatch. The marks that used it keep their colour.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RemoveSwatch {
    pub id: Id,
}

impl Op for RemoveSwatch {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        batch.document.swatch(&self.id).ok_or_else(|| no_swatch("id", &self.id))?;
        batch.document.swatches.retain(|swatch| swatch.id != self.id);
        batch.change_marks(|mark| mark.swatch.as_ref() == Some(&self.id), |mark| mark.swatch = None);
        Ok(())
    }
}

/// Gives strokes and fills a flat colour. Give `color` or `swatch`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RecolorMarks {
    pub layer: Id,
    pub frame: u32,
    /// All of the drawing when left out.
    pub marks: Option<Vec<Id>>,
    pub color: Option<Color>,
    pub swatch: Option<Id>,
}

impl Op for RecolorMarks {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        let color = resolve(&batch.document, self.color, self.swatch.as_ref())?;
        let drawing = batch.drawing_mut(&self.layer, self.frame)?;
        let chosen = chosen(drawing, self.marks.as_deref())?;
        for (mark, _) in drawing.marks.iter_mut().zip(chosen).filter(|(_, chosen)| *chosen) {
            let mark = Arc::make_mut(mark);
            mark.form.set_color(color);
            mark.swatch = self.swatch.clone();
        }
        Ok(())
    }
}
