//! Edits of reference images.

use std::path::PathBuf;

use glam::DVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Batch, Op};
use crate::document::{EmbeddedFile, Reference};
use crate::{Id, Invalid};

/// Adds or changes a picture that only the window shows. A new one needs `file` or `image`, and is as high
/// as the canvas, in its middle, and half opaque.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SetReference {
    pub id: Id,
    /// A PNG or JPEG, relative to the script. The document keeps a copy.
    pub file: Option<PathBuf>,
    pub image: Option<EmbeddedFile>,
    #[schemars(with = "Option<[f64; 2]>")]
    pub center: Option<DVec2>,
    pub height: Option<f64>,
    pub opacity: Option<f64>,
    pub hidden: Option<bool>,
}

impl SetReference {
    /// The edit that changes nothing.
    pub fn of(id: Id) -> Self {
        Self { id, file: None, image: None, center: None, height: None, opacity: None, hidden: None }
    }
}

impl Op for SetReference {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        let (canvas, references) = (batch.document.canvas.size().as_dvec2(), &mut batch.document.references);
        let index =
            references.iter().position(|reference| reference.id == self.id).unwrap_or(references.len());
        let image = self.image.clone().or_else(|| references.get(index).map(|old| old.image.clone()));
        let image = image
            .filter(|_| self.file.is_none())
            .ok_or_else(|| Invalid::new("file", "give either `file` or `image`"))?;
        let old = references.get(index);
        let reference = Reference {
            id: self.id.clone(),
            center: self.center.or(old.map(|old| old.center)).unwrap_or(canvas / 2.0),
            height: self.height.or(old.map(|old| old.height)).unwrap_or(canvas.y),
            opacity: self.opacity.or(old.map(|old| old.opacity)).unwrap_or(0.5),
            hidden: self.hidden.or(old.map(|old| old.hidden)).unwrap_or(false),
            view: old.and_then(|old| old.view.clone()),
            image,
        };
        reference.check()?;
        references.splice(index..references.len().min(index + 1), [reference]);
        Ok(())
    }
}

/// Deletes a reference image.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RemoveReference {
    pub id: Id,
}

impl Op for RemoveReference {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        let removed = batch.document.references.extract_if(.., |reference| reference.id == self.id).count();
        Invalid::unless(removed > 0, "id", format_args!("there is no reference {:?}", self.id))
    }
}
