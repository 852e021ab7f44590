//! Reference images, under the art.

use std::sync::Arc;

use egui::{ColorImage, Mesh, Shape, Stroke, TextureHandle, TextureOptions, pos2};
use glam::DVec2;
use lightbox_core::document::EmbeddedFile;
use lightbox_core::geometry::Rect;

use super::Overlay;
use crate::editor::Editor;
use crate::gui::theme;

const LONGEST_SIDE: usize = 4096;

/// The texture of each file in the document, or nothing for one that does not decode.
#[derive(Default)]
pub(super) struct References(Vec<(EmbeddedFile, Option<TextureHandle>)>);

impl References {
    pub fn paint(&mut self, overlay: &Overlay, editor: &mut Editor) {
        let (document, context, mut earlier) =
            (editor.document().clone(), overlay.painter.ctx(), std::mem::take(&mut self.0));
        for reference in &document.references {
            let known = earlier.iter().position(|(file, _)| Arc::ptr_eq(&file.0, &reference.image.0));
            let texture =
                known.map_or_else(|| load(context, &reference.image, editor), |at| earlier.swap_remove(at).1);
            if let Some(texture) = texture.as_ref().filter(|_| {
                !reference.hidden && reference.view.as_ref() == editor.view().map(|view| &view.id)
            }) {
                let half = DVec2::new(texture.aspect_ratio().into(), 1.0) * reference.height / 2.0;
                let corners = Rect { min: reference.center - half, max: reference.center + half }
                    .corners()
                    .map(|corner| overlay.at(corner));
                let (mut mesh, color) =
                    (Mesh::with_texture(texture.id()), theme::PAPER.gamma_multiply(reference.opacity as f32));
                let places = [pos2(0.0, 0.0), pos2(1.0, 0.0), pos2(1.0, 1.0), pos2(0.0, 1.0)];
                mesh.vertices.extend(corners.into_iter().zip(places).map(|(pos, uv)| egui::epaint::Vertex {
                    pos,
                    uv,
                    color,
                }));
                mesh.indices.extend([0, 1, 2, 0, 2, 3]);
                overlay.painter.add(mesh);
                if editor.picked_reference.as_ref() == Some(&reference.id) {
                    overlay
                        .painter
                        .add(Shape::closed_line(corners.to_vec(), Stroke::new(2.0, theme::ACCENT)));
                }
            }
            self.0.push((reference.image.clone(), texture));
        }
    }
}

pub(super) fn any_shown(document: &lightbox_core::Document) -> bool {
    document.references.iter().any(|reference| !reference.hidden)
}

fn load(context: &egui::Context, file: &EmbeddedFile, editor: &mut Editor) -> Option<TextureHandle> {
    let longest = context.input(|input| input.max_texture_side).min(LONGEST_SIDE);
    let image = lightbox_io::import::pixels(file, longest as u32)
        .map_err(|error| editor.refuse(format!("A reference is {error}")))
        .ok()?;
    Some(context.load_texture(
        "reference",
        ColorImage::from_rgba_unmultiplied(image.size.as_usizevec2().into(), image.bytes()),
        TextureOptions::LINEAR,
    ))
}
