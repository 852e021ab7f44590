//! The brush.

use std::collections::BTreeMap;

use glam::DVec2;
use lightbox_core::edit::{AddBrush, AddLayer, AddStroke, AddTexture, Edit};
use lightbox_core::{Color, Id};

use super::trail::Trail;
use crate::editor::Editor;
use crate::pen::Sample;

/// The preset through which the window's brush reaches the document.
const PRESET: &str = "brush in hand";

pub struct BrushStroke {
    pub(super) trail: Trail,
    /// Makes the layer, if there is none, and the preset.
    preparation: Vec<Edit>,
    layer: Id,
    frame: u32,
    color: Color,
}

impl BrushStroke {
    /// The stroke goes on the drawing that shows, or starts one at this frame.
    pub(super) fn begin(editor: &Editor, sample: Sample) -> Result<Self, String> {
        let mut preparation: Vec<Edit> = Vec::new();
        let (layer, frame) = match editor.layer() {
            Some(layer) if layer.style.hidden => {
                return Err(format!("“{}” is hidden. Show it, or pick another layer.", layer.id));
            }
            Some(layer) => (
                layer.id.clone(),
                layer.drawing_at(editor.frame()).map_or(editor.frame(), |(start, _)| start),
            ),
            None => {
                let id = editor.fresh_layer_id("Layer ", 1);
                preparation.push(AddLayer { id: id.clone() }.into());
                (id, editor.frame())
            }
        };
        let [tip, paper] = [("tip in hand", &editor.brush.tip), ("paper in hand", &editor.brush.paper)].map(
            |(id, image)| {
                preparation
                    .push(AddTexture { id: id.into(), file: None, image: Some(image.clone()?) }.into());
                Some(id.into())
            },
        );
        preparation.push(
            AddBrush { id: PRESET.into(), tip, paper, settings: Box::new(editor.brush.settings.clone()) }
                .into(),
        );
        Ok(Self {
            trail: Trail::new(sample, &editor.viewport),
            preparation,
            layer,
            frame,
            color: editor.color,
        })
    }

    pub(super) fn edits(&self) -> Vec<Edit> {
        let path = self.trail.path();
        if path.iter().all(|point| point.pressure == 0.0) {
            return Vec::new();
        }
        let leans = path.iter().any(|point| point.tilt != DVec2::ZERO);
        let stroke = AddStroke {
            id: None,
            layer: self.layer.clone(),
            frame: self.frame,
            brush: PRESET.into(),
            color: self.color,
            points: path.iter().map(|point| [point.position.x, point.position.y, point.pressure]).collect(),
            tilt: path.iter().filter(|_| leans).map(|point| point.tilt).collect(),
            weights: BTreeMap::new(),
        };
        self.preparation.iter().cloned().chain([stroke.into()]).collect()
    }
}
