//! Pictures of frames and of the sheet's views, for models and for the sheet's panel.

use std::sync::Arc;

use base64::Engine;
use glam::{DAffine2, DVec2};
use lightbox_core::assist::Gap;
use lightbox_core::brush::{Brush, BrushSettings};
use lightbox_core::document::{Form, Layer, Mark, SeedPath, Stroke};
use lightbox_core::evaluate::{DisplayList, Evaluator, Frame};
use lightbox_core::geometry::Rect;
use lightbox_core::{Color, Document};
use lightbox_render::{Image, View, cpu};

use crate::screen::paper;

const BONE: Color = Color([0x00, 0x66, 0xff, 0xff]);
const GAP: Color = Color([0xff, 0x00, 0xff, 0xff]);

pub fn base64_png(image: &Image) -> String {
    let mut bytes = Vec::new();
    lightbox_io::export::encode_png(image, &mut bytes).expect("memory can be written");
    base64::engine::general_purpose::STANDARD.encode(bytes)
}

/// The canvas on its paper, with gaps outlined in magenta, and if asked, the bones in blue.
pub fn frame(frame: &Frame, view: View, gaps: &[Gap], with_bones: bool) -> Image {
    let brush = Arc::new(Brush::new(BrushSettings::round(3.0 / view.scale())));
    let line = |color, points: Vec<[f64; 3]>| {
        let seed = SeedPath { points, tilt: Vec::new() };
        seed.check().is_ok().then(|| {
            Mark::new("guide".into(), Form::Stroke(Stroke::new(brush.clone(), color, Arc::new(seed))))
        })
    };
    let bones = frame
        .document
        .armature
        .bones
        .iter()
        .filter(|bone| with_bones && !bone.control)
        .map(|bone| frame.skeleton.segment(bone));
    let bones = bones.map(|bone| line(BONE, vec![[bone.0.x, bone.0.y, 1.0], [bone.1.x, bone.1.y, 0.4]]));
    let outlines = gaps
        .iter()
        .flat_map(|gap| &gap.contours)
        .map(|own| line(GAP, own.iter().chain(own.first()).map(|at| [at.x, at.y, 0.6]).collect()));
    let mut list = Evaluator::default().evaluate_frame(frame);
    list.sheets.extend(
        Evaluator::default().evaluate(&Document::of_marks(bones.chain(outlines).flatten()), 0).sheets,
    );
    cpu::render(DisplayList { background: paper(frame.document), ..list }, view)
}

/// The whole canvas, at most `longest` pixels a side.
pub fn fitted(document: &Document, longest: u32) -> View {
    let size = document.canvas.size().as_dvec2();
    view_of(Rect { min: DVec2::ZERO, max: size }, f64::from(longest).min(size.max_element()))
}

pub(super) fn view_of(area: Rect, longest: f64) -> View {
    let scale = longest / area.size().max_element();
    let transform = DAffine2::from_scale(DVec2::splat(scale)) * DAffine2::from_translation(-area.min);
    View { transform, size: (area.size() * scale).round().max(DVec2::ONE).as_uvec2(), premultiplied: false }
}

/// A view's imported picture; or if it has none, its marks on the paper. Nothing if it is empty.
pub fn view(document: &Document, view: &Layer, longest: u32) -> Option<Image> {
    if let Some(picture) =
        document.references.iter().find(|own| own.view.as_ref() == Some(&view.id) && !own.hidden)
    {
        let mut image = lightbox_io::import::pixels(&picture.image, longest).ok()?;
        image.pixels.iter_mut().for_each(|pixel| *pixel = Color(*pixel).on_white().0);
        return Some(image);
    }
    let bounds = view.drawings.get(&0)?.marks.iter().map(|mark| mark.form.bounds()).reduce(Rect::union)?;
    let (area, alone) = (bounds.grown(1.0 + bounds.size().max_element() / 25.0), document.with_only(view));
    Some(frame(&Frame::new(&alone, 0), view_of(area, longest.into()), &[], false))
}
