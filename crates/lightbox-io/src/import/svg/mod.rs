//! SVG: stroked paths become strokes and filled paths become fills, in order.

mod convert;
mod loss;
mod outline;
mod paint;

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use convert::Converter;
use glam::{DAffine2, DVec2};
use lightbox_core::document::{Canvas, Drawing, Layer};
use lightbox_core::{Document, Invalid, limits};
pub use loss::Loss;

use crate::disk::read_as;
use crate::{FileError, Problem};

pub struct Imported {
    pub document: Document,
    /// What could not be carried exactly, and how many times.
    pub losses: BTreeMap<Loss, usize>,
}

/// One layer, `art`, on a canvas of the SVG's size, or scaled to `height`.
pub fn svg(path: &Path, height: Option<u32>) -> Result<Imported, FileError> {
    read_as(path, |bytes| svg_from_bytes(&bytes, height))
}

/// Like `svg`. The bytes may be compressed, as in a `.svgz`. No other file is ever read.
pub fn svg_from_bytes(bytes: &[u8], height: Option<u32>) -> Result<Imported, Problem> {
    let inflated = bytes.starts_with(&[0x1f, 0x8b]).then(|| inflate(bytes)).transpose()?;
    let bytes = inflated.as_deref().unwrap_or(bytes);
    let too_large = format_args!("the SVG is larger than {} MB", limits::SVG_BYTES >> 20);
    Invalid::unless(bytes.len() as u64 <= limits::SVG_BYTES, "", too_large)?;
    let text = std::str::from_utf8(bytes).map_err(|_| usvg::Error::NotAnUtf8Str)?;
    let options = usvg::roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let xml = usvg::roxmltree::Document::parse_with_options(text, options).map_err(usvg::Error::from)?;
    let no_images = usvg::ImageHrefResolver {
        resolve_data: Box::new(|_, _, _, _| None),
        resolve_string: Box::new(|_, _, _| None),
    };
    let tree = usvg::Tree::from_xmltree(
        &xml,
        &usvg::Options { max_depth: limits::NESTING as u32, ..Default::default() },
        &usvg::Resolvers { image_href: no_images },
    )
    .map_err(|error| match error {
        usvg::Error::ParsingFailed(usvg::roxmltree::Error::NodesLimitReached) => Invalid::new(
            "",
            format_args!(
                "the SVG is more than {} elements deep, or has more than a million",
                limits::NESTING
            ),
        )
        .into(),
        other => Problem::from(other),
    })?;

    let size = DVec2::new(tree.size().width().into(), tree.size().height().into());
    let scale = height.map_or(1.0, |height| f64::from(height) / size.y);
    // Sizes in other units arrive a rounding error away from whole pixels.
    let pixels = (size * scale - 0.01).ceil().max(DVec2::ONE).as_uvec2();
    let canvas = Canvas { width: pixels.x, height: height.unwrap_or(pixels.y), background: None };
    canvas.check().map_err(|error| {
        Invalid::new("", format_args!("the canvas's {} {}; give another height", error.field, error.problem))
    })?;

    let mut converter = Converter::new(loss::unconverted_elements(&xml));
    converter.root(tree.root(), DAffine2::from_scale(DVec2::splat(scale)));
    let drawing = Drawing { marks: converter.marks, ..Drawing::new("d1".into()) };
    let layer = Layer { drawings: [(0, Arc::new(drawing))].into(), ..Layer::new("art".into()) };
    let document = Document { canvas, layers: vec![Arc::new(layer)], ..Document::default() };
    document.validate()?;
    Ok(Imported { document, losses: converter.losses.0 })
}

/// Stops a byte past the limit.
fn inflate(bytes: &[u8]) -> Result<Vec<u8>, usvg::Error> {
    let mut inflated = Vec::new();
    let read = flate2::read::GzDecoder::new(bytes).take(limits::SVG_BYTES + 1).read_to_end(&mut inflated);
    read.map(|_| inflated).map_err(|_| usvg::Error::MalformedGZip)
}
