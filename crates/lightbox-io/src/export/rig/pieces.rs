//! Every cut-out of a document, with its texture in one atlas.

use std::sync::Arc;

use glam::{DAffine2, DVec2, UVec2};
use lightbox_core::Progress;
use lightbox_core::cutout::{Cutout, Mesh, cutouts};
use lightbox_core::document::{Drawing, Layer};
use lightbox_core::evaluate::{Evaluator, Frame};
use lightbox_core::geometry::Rect;
use lightbox_render::{Image, View, cpu};

use crate::Problem;
use crate::export::atlas::{Area, Placing, bleed, paste};
use crate::export::{Options, advance};

/// Clear pixels round a texture's paint, and between textures.
const MARGIN: u32 = 2;
/// What textures are shrunk by, again and again, until they fit the atlas.
const SHRINKING: f64 = 0.85;

pub(super) struct Piece<'a> {
    /// Its layer's place in the document.
    pub place: usize,
    pub layer: &'a Layer,
    pub drawing: &'a Arc<Drawing>,
    pub cutout: Cutout,
    /// What its texture shows, where the marks are stored, and where that lies in the atlas.
    pub area: Rect,
    pub region: Area,
}

pub(super) struct Pieces<'a> {
    pub all: Vec<Piece<'a>>,
    pub atlas: Image,
    /// Pixels in the atlas to a pixel of the canvas.
    pub scale: f64,
}

impl<'a> Pieces<'a> {
    /// Of the drawings that show on any of `frames`.
    pub fn new(
        rest: &Frame<'a>,
        frames: &[&Frame],
        cell: f64,
        options: &Options,
        progress: &Progress,
    ) -> Result<Self, Problem> {
        let (showings, mut all) =
            (Vec::from_iter(frames.iter().map(|frame| frame.showing.clone())), Vec::new());
        for (place, layer) in rest.document.layers.iter().enumerate().filter(|(_, layer)| !layer.style.hidden)
        {
            let shown = std::collections::BTreeMap::from_iter(
                frames.iter().filter_map(|frame| layer.drawing_at(frame.number)),
            );
            for &drawing in shown.values() {
                advance(progress, 0.0)?;
                let own = cutouts(drawing, rest, &showings, cell).into_iter();
                all.extend(own.map(|cutout| Piece {
                    place,
                    layer,
                    drawing,
                    area: cutout.bounds(),
                    cutout,
                    region: Area::default(),
                }));
            }
        }
        advance(progress, 0.3)?;
        let sizes = |scale: f64| {
            Vec::from_iter(all.iter().map(|piece| {
                (piece.area.size() * scale).ceil().min(DVec2::splat(1e6)).as_uvec2() + 2 * MARGIN + 1
            }))
        };
        let mut scales =
            std::iter::successors(Some(options.scale), |scale| Some(scale * SHRINKING)).take(100);
        let fitting = scales.find_map(|scale| {
            Some((scale, sizes(scale), Placing::packed(&sizes(scale), MARGIN, options.page)?))
        });
        let (scale, sizes, placing) = fitting.ok_or_else(|| {
            Problem::Export(format!("its {} parts do not fit in an atlas of {} px", all.len(), options.page))
        })?;
        let (mut atlas, share) = (Image::clear(placing.size), 0.4 / all.len() as f64);
        for ((piece, size), corner) in all.iter_mut().zip(sizes).zip(placing.corners) {
            // On whole pixels, so that at rest an engine shows the texture without resampling it.
            let origin = (piece.area.min * scale).floor() - f64::from(MARGIN);
            let view = View {
                transform: DAffine2::from_translation(-origin) * DAffine2::from_scale(DVec2::splat(scale)),
                size,
                premultiplied: false,
            };
            paste(
                &mut atlas,
                &cpu::render(Evaluator::default().evaluate(&piece.cutout.picture(), 0), view),
                corner,
            );
            (piece.area, piece.region) = (
                Rect { min: origin / scale, max: (origin + size.as_dvec2()) / scale },
                Area { corner, size },
            );
            advance(progress, share)?;
        }
        bleed(&mut atlas);
        Ok(Self { all, atlas, scale })
    }

    /// Where a place on a piece lies in the atlas.
    pub fn uv(&self, piece: &Piece, place: DVec2) -> DVec2 {
        piece.region.corner.as_dvec2() + (place - piece.area.min) * self.scale
    }

    pub fn mesh(&self, piece: &Piece, rest: &Frame, cell: f64) -> Mesh {
        let has_paint = |cell: Rect| {
            let inside = |place: DVec2| place.as_uvec2().clamp(piece.region.corner, piece.region.end());
            let (corner, end): (UVec2, _) =
                (inside(self.uv(piece, cell.min) - 0.5), inside(self.uv(piece, cell.max) + 1.5));
            Area { corner, size: end - corner }.rows(&self.atlas).flatten().any(|pixel| pixel[3] > 0)
        };
        piece.cutout.mesh(&rest.document.armature, piece.area, cell, has_paint)
    }
}
