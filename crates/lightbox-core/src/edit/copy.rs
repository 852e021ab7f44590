//! Copies marks from one drawing to another.

use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::batch::chosen;
use super::{Batch, Op};
use crate::document::{Drawing, Form, Mark};
use crate::{Id, Invalid};

/// Puts copies of marks on top of the drawing that starts at `frame`, which is made if there is none. The
/// copies get new ids, and keep their dabs, weights, swatches, fixes and symbols.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct CopyMarks {
    pub layer: Id,
    pub frame: u32,
    pub from_layer: Id,
    pub from_frame: u32,
    /// All of the drawing when left out.
    pub marks: Option<Vec<Id>>,
    /// The source as it was when it was copied, for a paste after it has changed or gone.
    #[serde(skip)]
    pub clipboard: Option<Arc<Drawing>>,
}

impl Op for CopyMarks {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        let renamed = |error: Invalid| {
            Invalid::new(if error.field == "layer" { "fromLayer" } else { "fromFrame" }, error.problem)
        };
        let source = match &self.clipboard {
            Some(drawing) => drawing.clone(),
            None => batch.drawing(&self.from_layer, self.from_frame).map_err(renamed)?.1.clone(),
        };
        let mut wholes: BTreeMap<&Id, Id> = BTreeMap::new();
        for (mark, _) in
            source.marks.iter().zip(chosen(&source, self.marks.as_deref())?).filter(|(_, chosen)| *chosen)
        {
            // A clipboard can outlive the bones, swatches, stops and symbols that it names.
            let document = &batch.document;
            let weights = mark.weights.clone().filter(|weights| {
                weights.bones().iter().all(|bone| document.armature.require_deforming("", bone).is_ok())
            });
            let swatch = mark
                .swatch
                .clone()
                .filter(|id| document.swatch(id).map(|swatch| swatch.color) == mark.form.color());
            let fixes = Vec::from_iter(
                mark.fixes.iter().filter(|fix| document.armature.stop(&fix.stop).is_some()).cloned(),
            );
            let latent = mark.latent && fixes.iter().any(|fix| fix.fade > 0.0);
            let symbol =
                mark.symbol.clone().filter(|symbol| document.armature.require_symbol(symbol).is_ok());
            let prefix = if matches!(mark.form, Form::Stroke(_)) { "s" } else { "f" };
            batch.add_mark((&self.layer, self.frame), (None, prefix), |id| {
                let piece_of = mark
                    .piece_of
                    .as_ref()
                    .map(|whole| wholes.entry(whole).or_insert_with(|| id.clone()).clone());
                Mark { id, piece_of, swatch, weights, fixes, latent, symbol, form: mark.form.clone() }
            })?;
        }
        Ok(())
    }
}
