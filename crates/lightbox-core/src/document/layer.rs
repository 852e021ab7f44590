use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Drawing, is_default, is_one};
use crate::{Id, Invalid};

#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    pub id: Id,
    pub style: LayerStyle,
    /// By the frame where each starts. A drawing holds until the next.
    pub drawings: BTreeMap<u32, Arc<Drawing>>,
}

impl Layer {
    pub fn new(id: Id) -> Self {
        Self { id, style: LayerStyle::default(), drawings: BTreeMap::new() }
    }

    pub fn name(&self) -> &str {
        self.style.name.as_deref().unwrap_or(self.id.as_str())
    }

    /// The drawing that shows at `frame`, and the frame where it starts.
    pub fn drawing_at(&self, frame: u32) -> Option<(u32, &Arc<Drawing>)> {
        self.drawings.range(..=frame).next_back().map(|(&start, drawing)| (start, drawing))
    }

    /// Where the two drawings start that an inbetween at `frame` would be made from.
    pub fn keys_round(&self, frame: u32) -> Option<[u32; 2]> {
        let before = self.drawings.range(..=frame).rfind(|(_, drawing)| !drawing.generated)?;
        Some([*before.0, *self.drawings.range(frame + 1..).find(|(_, drawing)| !drawing.generated)?.0])
    }
}

/// How a layer joins the picture.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LayerStyle {
    /// What people see, in place of the id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The window's tools leave a locked layer alone. Scripts do not.
    #[serde(skip_serializing_if = "is_default")]
    pub locked: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub hidden: bool,
    #[serde(skip_serializing_if = "is_one")]
    pub opacity: f64,
    #[serde(skip_serializing_if = "is_default")]
    pub blend: Blend,
    /// Shows only where the nearest unclipped layer below has paint.
    #[serde(skip_serializing_if = "is_default")]
    pub clip: bool,
    /// A view of the character sheet. It is hidden, comes after all other layers, and has one frozen drawing.
    #[serde(skip_serializing_if = "is_default")]
    pub view: bool,
}

impl LayerStyle {
    pub(crate) fn check(&self) -> Result<(), Invalid> {
        Invalid::unless(
            self.hidden || !self.view,
            "hidden",
            "a view of the sheet cannot be shown in the picture; copy its marks to a layer",
        )?;
        Invalid::outside(0.0..=1.0, "opacity", self.opacity)
    }
}

impl Default for LayerStyle {
    fn default() -> Self {
        Self {
            name: None,
            locked: false,
            hidden: false,
            opacity: 1.0,
            blend: Blend::Normal,
            clip: false,
            view: false,
        }
    }
}

/// The blend modes, as the W3C's Compositing and Blending defines them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Blend {
    #[default]
    Normal,
    Multiply,
    Screen,
}
