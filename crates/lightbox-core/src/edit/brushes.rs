//! Edits of the presets and textures that new strokes draw on.

use std::path::PathBuf;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::script::read_fields;
use super::{Batch, Op};
use crate::brush::{Brush, BrushSettings, Texture};
use crate::{Id, Invalid};

/// Adds or replaces a picture that brushes can use as a tip or a paper. Give `file` or `image`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AddTexture {
    pub id: Id,
    /// A PNG, a JPEG or a GIMP brush, relative to the script. Dark, opaque pixels paint. The document keeps a copy.
    pub file: Option<PathBuf>,
    pub image: Option<Arc<Texture>>,
}

impl Op for AddTexture {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        // Whoever reads the script turns `file` into `image`; nothing here touches files.
        let (None, Some(image)) = (&self.file, &self.image) else {
            return Err(Invalid::new("file", "give either `file` or `image`"));
        };
        batch.document.textures.insert(self.id.clone(), image.clone());
        Ok(())
    }
}

/// Adds or replaces a preset. Strokes that were drawn with it before do not change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AddBrush {
    pub id: Id,
    /// A texture: the picture of one dab, whose longer side is the diameter.
    pub tip: Option<Id>,
    /// A texture: the paper that `grain` shows, in place of the built-in one.
    pub paper: Option<Id>,
    #[serde(flatten)]
    pub settings: Box<BrushSettings>,
}

impl Op for AddBrush {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        self.settings.check()?;
        let document = &mut batch.document;
        let texture = |field: &str, id: &Option<Id>| {
            let missing = |id| Invalid::new(field, format_args!("there is no texture {id:?}"));
            id.as_ref().map(|id| document.textures.get(id).cloned().ok_or_else(|| missing(id))).transpose()
        };
        let (tip, paper) = (texture("tip", &self.tip)?, texture("paper", &self.paper)?);
        let brush = Brush { settings: BrushSettings::clone(&self.settings), tip, paper };
        if document.brushes.get(&self.id).is_none_or(|old| **old != brush) {
            document.brushes.insert(self.id.clone(), Arc::new(brush));
        }
        Ok(())
    }

    /// Reads the settings apart from the rest, because a flattened struct loses the names of bad fields.
    fn parse(mut fields: Map<String, Value>) -> Result<Self, Invalid> {
        #[derive(Deserialize)]
        struct Names {
            id: Id,
            tip: Option<Id>,
            paper: Option<Id>,
        }
        let names = ["id", "tip", "paper"].into_iter().filter_map(|name| fields.remove_entry(name)).collect();
        let Names { id, tip, paper } = read_fields(names)?;
        Ok(Self { id, tip, paper, settings: read_fields(fields)? })
    }
}
