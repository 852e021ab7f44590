//! A file as a view of the character sheet.

use std::path::Path;

use lightbox_core::Id;
use lightbox_core::edit::AddView;

use crate::FileError;

pub fn is_svg(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ["svg", "svgz"].iter().any(|svg| ending.eq_ignore_ascii_case(svg)))
}

/// An SVG gives marks, and a PNG or JPEG a picture.
pub fn view(id: Id, path: &Path) -> Result<AddView, FileError> {
    if !is_svg(path) {
        return Ok(AddView { image: Some(super::image_file(path)?), ..AddView::empty(id) });
    }
    let document = super::svg(path, None)?.document;
    let marks = document
        .layers
        .iter()
        .flat_map(|layer| layer.drawings.values())
        .flat_map(|drawing| drawing.marks.clone());
    Ok(AddView { art: Some((marks.collect(), document.canvas.height.into())), ..AddView::empty(id) })
}
