use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use glam::DVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::is_default;
use crate::{Id, Invalid, limits};

/// A picture to draw from. The window shows it under the art; no render or export does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reference {
    pub id: Id,
    /// Where its middle lies on the canvas.
    pub center: DVec2,
    /// Its height on the canvas, in pixels.
    pub height: f64,
    pub opacity: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub hidden: bool,
    /// The view of the sheet that it belongs to, and shows only with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub view: Option<Id>,
    pub image: EmbeddedFile,
}

impl Reference {
    pub(crate) fn check(&self) -> Result<(), Invalid> {
        Invalid::bad_point("center", self.center)?;
        Invalid::outside(1.0..=limits::COORDINATE, "height", self.height)?;
        Invalid::outside(0.0..=1.0, "opacity", self.opacity)
    }
}

/// The bytes of a picture or a sound file, in base64.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
pub struct EmbeddedFile(pub Arc<[u8]>);

impl TryFrom<String> for EmbeddedFile {
    type Error = base64::DecodeError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Ok(Self(STANDARD.decode(text)?.into()))
    }
}

impl From<EmbeddedFile> for String {
    fn from(file: EmbeddedFile) -> Self {
        STANDARD.encode(file.0)
    }
}
