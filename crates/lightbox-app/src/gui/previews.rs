//! Pictures of brushes, each as the stroke that it draws.

use std::f64::consts::{PI, TAU};
use std::sync::Arc;

use egui::{Color32, ColorImage, Rect, TextureHandle, TextureOptions, Ui, pos2};
use glam::{DAffine2, DVec2, UVec2};
use lightbox_core::brush::Brush;
use lightbox_core::document::{Form, Mark, SeedPath, Stroke};
use lightbox_core::evaluate::Evaluator;
use lightbox_core::{Color, Document};
use lightbox_render::{Image, View, cpu};

/// More than are ever on screen at once.
const MOST_KEPT: usize = 96;

#[derive(Default)]
pub(super) struct Previews(Vec<(Brush, UVec2, TextureHandle)>);

impl Previews {
    /// Paints a stroke from light to firm and back across `rect`, thinned if need be to fit.
    pub fn paint(&mut self, ui: &Ui, rect: Rect, brush: &Brush, color: Color32) {
        if !ui.is_rect_visible(rect) {
            return;
        }
        let pixels = rect.size() * ui.pixels_per_point();
        let size = UVec2::new(pixels.x.round() as u32, pixels.y.round() as u32).max(UVec2::ONE);
        let known = self.0.iter().position(|(other, other_size, _)| other == brush && *other_size == size);
        let entry = known.map_or_else(
            || (brush.clone(), size, to_texture(ui.ctx(), &sample_stroke(brush, size))),
            |at| self.0.remove(at),
        );
        paint_texture(ui.painter(), &entry.2, rect, color);
        self.0.insert(0, entry);
        self.0.truncate(MOST_KEPT);
    }
}

/// The image must be premultiplied.
pub(super) fn to_texture(context: &egui::Context, image: &Image) -> TextureHandle {
    context.load_texture(
        "picture",
        ColorImage::from_rgba_premultiplied(image.size.as_usizevec2().into(), image.bytes()),
        TextureOptions::LINEAR,
    )
}

pub(super) fn paint_texture(painter: &egui::Painter, texture: &TextureHandle, rect: Rect, tint: Color32) {
    painter.image(texture.id(), rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), tint);
}

fn sample_stroke(brush: &Brush, size: UVec2) -> Image {
    let (mut brush, room) = (brush.clone(), size.as_dvec2());
    brush.settings.size = brush.settings.size.min(room.y * 0.6);
    let inner = (room - brush.settings.size - DVec2::new(8.0, 4.0)).max(DVec2::ONE);
    let point = |t: f64| {
        [
            room.x / 2.0 + (t - 0.5) * inner.x,
            room.y / 2.0 - (t * TAU).sin() * inner.y * 0.45,
            (t * PI).sin().clamp(0.0, 1.0).powf(0.7),
        ]
    };
    let seed =
        SeedPath { points: (0..=64).map(|step| point(f64::from(step) / 64.0)).collect(), tilt: Vec::new() };
    let mark =
        Mark::new("stroke".into(), Form::Stroke(Stroke::new(Arc::new(brush), Color::WHITE, Arc::new(seed))));
    cpu::render(
        Evaluator::default().evaluate(&Document::of_marks([mark]), 0),
        View { transform: DAffine2::IDENTITY, size, premultiplied: true },
    )
}
