//! Takes the colour of the mark under the pen: its own, not what grain or antialiasing make of it.

use glam::{DAffine2, DVec2, UVec2};
use lightbox_core::document::{Form, Mark};
use lightbox_core::evaluate::{Evaluator, Frame};
use lightbox_core::query::{Rub, posed_forms};
use lightbox_core::{Color, Document};
use lightbox_render::{View, cpu};

use crate::editor::Editor;

pub(super) fn pick(editor: &mut Editor, at: DVec2) {
    let (document, rub) = (editor.document().clone(), Rub::new(&[at], editor.viewport.canvas_length(1.0)));
    let frame = Frame::staged(&document, editor.frame(), &editor.stage()).unfocused();
    let found = document
        .layers
        .iter()
        .rev()
        .filter(|layer| editor.shows(layer))
        .find_map(|layer| posed_forms(&frame, layer).into_iter().rfind(|(_, form)| rub.touches(form)));
    (editor.color, editor.picked_swatch) = match found {
        Some((mark, form)) => (form.color().unwrap_or_else(|| color_at(form, at)), mark.swatch.clone()),
        None => (document.canvas.background.unwrap_or(Color::WHITE), None),
    };
}

/// The colour of a gradient at one point.
fn color_at(form: Form, at: DVec2) -> Color {
    let list = Evaluator::default().evaluate(&Document::of_marks([Mark::new("mark".into(), form)]), 0);
    let view =
        View { transform: DAffine2::from_translation(0.5 - at), size: UVec2::ONE, premultiplied: false };
    let [red, green, blue, _] = cpu::render(list, view).pixel(0, 0);
    Color([red, green, blue, 255])
}
