//! Small pictures of the symbols of one swap, each in its place on the character.

use std::sync::Arc;

use egui::TextureHandle;
use glam::{DAffine2, DVec2, UVec2};
use lightbox_core::document::{Layer, Swap};
use lightbox_core::evaluate::{DisplayList, Evaluator, Frame, Stage};
use lightbox_core::geometry::Rect;
use lightbox_render::{View, cpu};

use super::previews::to_texture;
use crate::editor::Editor;

/// In pixels. It has the shape of a tile's inside.
const SIZE: UVec2 = UVec2::new(112, 84);

type Exposed = (Arc<Layer>, Option<u32>);

#[derive(Default)]
pub(super) struct SymbolPictures {
    evaluator: Evaluator,
    /// What they were drawn from: the swap, the layers and where each one's drawing starts.
    source: Option<(Swap, Vec<Exposed>)>,
    pictures: Vec<TextureHandle>,
}

impl SymbolPictures {
    /// One for each symbol, or none if the swap has no marks on this frame.
    pub fn of(&mut self, context: &egui::Context, editor: &Editor, swap: &Swap) -> &[TextureHandle] {
        let (document, number) = (editor.session.history.document(), editor.frame());
        let layers = Vec::from_iter(
            document
                .layers
                .iter()
                .map(|layer| (layer.clone(), layer.drawing_at(number).map(|(start, _)| start))),
        );
        let is_current = self.source.as_ref().is_some_and(|(own, old)| {
            own == swap
                && old.len() == layers.len()
                && old.iter().zip(&layers).all(|(old, new)| {
                    Arc::ptr_eq(&old.0, &new.0) && (old.1 == new.1 || editor.playback.is_some())
                })
        });
        if is_current {
            return &self.pictures;
        }
        // A baked drawing holds only what showed, so its rigged source is drawn if there is one.
        let is_source = |layer: &&Arc<Layer>| {
            layer.drawing_at(number).is_some_and(|(_, drawing)| {
                drawing.is_live()
                    && drawing
                        .marks
                        .iter()
                        .any(|mark| mark.symbol.as_ref().is_some_and(|own| own.swap == swap.id))
            })
        };
        let hidden = document
            .layers
            .iter()
            .filter(is_source)
            .min_by_key(|layer| layer.style.hidden)
            .filter(|layer| layer.style.hidden)
            .map(|layer| document.with_only(layer));
        let document = hidden.as_ref().unwrap_or(document);
        let marks = document
            .layers
            .iter()
            .filter_map(|layer| layer.drawing_at(number))
            .flat_map(|(_, drawing)| &drawing.marks);
        let own = marks.filter(|mark| mark.symbol.as_ref().is_some_and(|own| own.swap == swap.id));
        let bounds = own.map(|mark| mark.form.bounds()).fold(Rect::EMPTY, Rect::union);
        let scale = (SIZE.as_dvec2() / (bounds.size() * 1.25).max(DVec2::splat(16.0))).min_element();
        let transform = DAffine2::from_translation(SIZE.as_dvec2() / 2.0 - bounds.center() * scale)
            * DAffine2::from_scale(DVec2::splat(scale));
        let picture = |symbol: &lightbox_core::Id| {
            let stage = Stage { symbols: [(swap.id.clone(), symbol.clone())].into(), ..Stage::bind_pose() };
            let list = DisplayList {
                background: crate::screen::paper(document),
                ..self.evaluator.evaluate_frame(&Frame::staged(document, number, &stage))
            };
            to_texture(context, &cpu::render(list, View { transform, size: SIZE, premultiplied: true }))
        };
        self.pictures = swap.symbols.iter().filter(|_| bounds.min.is_finite()).map(picture).collect();
        self.source = Some((swap.clone(), layers));
        &self.pictures
    }
}
