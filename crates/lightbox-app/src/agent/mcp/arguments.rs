//! What each tool takes. An agent reads these comments in the tool's schema.

use std::path::PathBuf;

use lightbox_core::Id;
use lightbox_core::assist::SketchMark;
use lightbox_core::edit::Edit;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Nothing {}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Describe {
    pub frame: u32,
    /// Lists each layer's strokes and fills, in place of counting them.
    pub marks: bool,
    /// Lists them with their points and weights.
    pub points: bool,
    /// Lists every key.
    pub keys: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Script {
    #[schemars(with = "Vec<Edit>")]
    pub edits: Vec<Value>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Render {
    pub frame: u32,
    /// Pixels to a pixel of the canvas: 1, or less for a large one.
    pub scale: Option<f64>,
    /// Draws the bones over the art, in blue.
    pub bones: bool,
    /// A view of the sheet, in place of the frame.
    pub view: Option<Id>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Place {
    pub layer: Id,
    pub frame: u32,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct GapFill {
    pub layer: Id,
    pub frame: u32,
    pub marks: Option<Vec<SketchMark>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Save {
    /// A new file to write a copy to instead, relative to the document.
    pub copy: Option<PathBuf>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Export {
    pub format: lightbox_io::export::Format,
    /// The file of a GIF, APNG or MP4, or else a folder; relative to the document.
    pub path: PathBuf,
    pub clip: Option<Id>,
    pub from: Option<u32>,
    pub to: Option<u32>,
    pub scale: Option<f64>,
    pub background: Option<lightbox_core::Color>,
}
