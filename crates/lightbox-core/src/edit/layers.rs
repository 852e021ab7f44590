//! Edits of layers.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Batch, Op};
use crate::document::{Blend, Layer};
use crate::{Id, Invalid};

/// Adds an empty layer on top.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AddLayer {
    pub id: Id,
}

impl Op for AddLayer {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        batch.require_no_layer("id", &self.id)?;
        batch.document.layers.push(Arc::new(Layer::new(self.id.clone())));
        Ok(())
    }
}

/// Changes how a layer joins the picture. What is left out stays as it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SetLayer {
    pub layer: Id,
    /// What people see, in place of the id. The empty name takes it away.
    pub name: Option<String>,
    /// Keeps the window's tools off the layer.
    pub locked: Option<bool>,
    pub hidden: Option<bool>,
    pub opacity: Option<f64>,
    pub blend: Option<Blend>,
    /// Shows the layer only where the nearest unclipped layer below has paint.
    pub clip: Option<bool>,
}

impl SetLayer {
    /// The edit that changes nothing.
    pub fn of(layer: Id) -> Self {
        Self { layer, name: None, locked: None, hidden: None, opacity: None, blend: None, clip: None }
    }
}

impl Op for SetLayer {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        let style = &mut batch.layer_mut(&self.layer)?.style;
        style.name = self.name.clone().or(style.name.take()).filter(|name| !name.is_empty());
        style.locked = self.locked.unwrap_or(style.locked);
        style.hidden = self.hidden.unwrap_or(style.hidden);
        style.opacity = self.opacity.unwrap_or(style.opacity);
        style.blend = self.blend.unwrap_or(style.blend);
        style.clip = self.clip.unwrap_or(style.clip);
        style.check()
    }
}

/// Restacks a layer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MoveLayer {
    pub layer: Id,
    /// How many layers are then below it.
    pub to: u32,
}

impl Op for MoveLayer {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        let (from, layers) = (batch.layer_index("layer", &self.layer)?, &mut batch.document.layers);
        Invalid::outside(0..=layers.len() - 1, "to", self.to as usize)?;
        let layer = layers.remove(from);
        layers.insert(self.to as usize, layer);
        Ok(())
    }
}

/// Deletes a layer with its drawings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RemoveLayer {
    pub layer: Id,
}

impl Op for RemoveLayer {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        let index = batch.layer_index("layer", &self.layer)?;
        batch.document.references.retain(|reference| reference.view.as_ref() != Some(&self.layer));
        batch.document.layers.remove(index);
        Ok(())
    }
}
