//! Pictures of frames, kept by what they show, so that stepping along draws each only once.

use std::sync::Arc;

use lightbox_core::Color;
use lightbox_core::document::{Drawing, LayerStyle};
use lightbox_core::evaluate::{DisplayList, Frame};
use lightbox_core::skin::Posing;
use lightbox_render::{Image, View, cpu};

use super::sprite::Sprite;
use crate::editor::MOST_SKINS;

const MOST_BYTES: usize = 128 << 20;
const MOST_PICTURES: usize = 100;

/// All that a picture depends on.
pub(super) struct Shot {
    layers: Vec<(Arc<Drawing>, LayerStyle, Option<Posing>)>,
    view: View,
    background: Color,
}

impl Shot {
    pub fn of(frame: &Frame, view: View, background: Color) -> Self {
        let layers = frame.document.layers.iter().filter(|layer| !layer.style.hidden).filter_map(|layer| {
            let drawing = frame.drawing(layer)?;
            Some((drawing.clone(), layer.style.clone(), drawing.is_live().then(|| frame.posing(drawing))))
        });
        Self { layers: layers.collect(), view, background }
    }

    fn is(&self, other: &Self) -> bool {
        (self.view, self.background, self.layers.len()) == (other.view, other.background, other.layers.len())
            && self
                .layers
                .iter()
                .zip(&other.layers)
                .all(|(a, b)| Arc::ptr_eq(&a.0, &b.0) && a.1 == b.1 && a.2 == b.2)
    }
}

#[derive(Default)]
pub(super) struct Reel {
    /// The one that was last asked for comes last.
    pictures: Vec<(Shot, Arc<Sprite>)>,
    canvas: cpu::Canvas,
}

impl Reel {
    pub fn find(&mut self, shot: &Shot) -> Option<Arc<Sprite>> {
        let place = self.pictures.iter().position(|(own, _)| own.is(shot))?;
        self.pictures[place..].rotate_left(1);
        self.pictures.last().map(|(_, image)| image.clone())
    }

    pub fn keep(&mut self, shot: Shot, image: &Image) -> Arc<Sprite> {
        self.pictures.retain(|(own, _)| own.view == shot.view);
        let mut bytes = 0;
        let fitting = self.pictures.iter().rev().take(MOST_PICTURES).take_while(|(_, image)| {
            bytes += image.bytes();
            bytes <= MOST_BYTES
        });
        let kept = fitting.count().max(2 * MOST_SKINS as usize + 1);
        self.pictures.drain(..self.pictures.len().saturating_sub(kept));
        let image = Arc::new(Sprite::of(image));
        self.pictures.push((shot, image.clone()));
        image
    }

    pub fn draw(&mut self, shot: Shot, list: impl FnOnce() -> DisplayList) -> Arc<Sprite> {
        self.find(&shot).unwrap_or_else(|| {
            let mut canvas = std::mem::take(&mut self.canvas);
            canvas.draw(DisplayList { background: shot.background, ..list() }, shot.view);
            let image = self.keep(shot, canvas.image());
            self.canvas = canvas;
            image
        })
    }
}
