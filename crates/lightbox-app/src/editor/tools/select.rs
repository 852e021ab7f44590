//! Selecting by tap, box and lasso.

use glam::DVec2;
use lightbox_core::Id;
use lightbox_core::document::Form;
use lightbox_core::evaluate::Frame;
use lightbox_core::geometry::Rect;
use lightbox_core::query::{Rub, is_lassoed, posed_forms};

use super::transform::{Handle, Transform, handle_at};
use super::{Gesture, Tool, Workspace};
use crate::editor::Editor;
use crate::pen::Sample;

/// How near a tap must be to a line, in points. A drag that stays within this is a tap.
pub(super) const REACH: f64 = 5.0;

pub(super) fn begin(tool: Tool, editor: &mut Editor, sample: Sample) -> Result<Gesture, String> {
    let at = editor.viewport.to_canvas(sample.position);
    let mut handle = handle_at(editor, at).filter(|&handle| handle != Handle::Move || !editor.held.shift);
    if handle.is_none() && tool == Tool::Select && !editor.held.shift && editor.workspace != Workspace::Rig {
        tap(editor, at);
        handle = (!editor.selected().is_empty()).then_some(Handle::Move);
    }
    Ok(match handle {
        Some(handle) => Gesture::Transform(Box::new(Transform::begin(editor, handle, at)?)),
        None => Gesture::Marquee(Marquee { is_lasso: tool == Tool::Lasso, points: vec![at] }),
    })
}

/// The ids of the picked layer's marks that pass `test` as they show, bottom first.
fn marks_where(editor: &Editor, test: impl Fn(&Form) -> bool) -> Vec<Id> {
    let forms = editor.layer().map(|layer| posed_forms(&editor.posed(), layer)).unwrap_or_default();
    forms.into_iter().filter(|(_, form)| test(form)).map(|(mark, _)| mark.id.clone()).collect()
}

/// Selects the top mark there, on whichever layer that can be worked on. With Shift, adds or drops it.
pub(super) fn tap(editor: &mut Editor, at: DVec2) {
    let (document, rub) = (editor.document().clone(), Rub::new(&[at], editor.viewport.canvas_length(REACH)));
    let frame = Frame::staged(&document, editor.frame(), &editor.stage());
    let mut open = document
        .layers
        .iter()
        .rev()
        .filter(|layer| editor.shows(layer) && !layer.style.locked && !editor.held.shift);
    if let Some(layer) =
        open.find(|layer| posed_forms(&frame, layer).iter().any(|(_, form)| rub.touches(form)))
    {
        editor.pick_layer(layer.id.clone());
    }
    let mut selected = if editor.held.shift { editor.selected() } else { Vec::new() };
    if let Some(id) = marks_where(editor, |form| rub.touches(form)).pop()
        && selected.extract_if(.., |other| *other == id).count() == 0
    {
        selected.push(id);
    }
    editor.select(selected);
}

pub struct Marquee {
    is_lasso: bool,
    points: Vec<DVec2>,
}

impl Marquee {
    pub(super) fn add(&mut self, point: DVec2) {
        self.points.push(point);
    }

    /// On the canvas.
    pub fn outline(&self) -> Vec<DVec2> {
        let corners =
            || Rect::around([self.points[0], self.points[self.points.len() - 1]]).corners().to_vec();
        if self.is_lasso { self.points.clone() } else { corners() }
    }

    pub(super) fn finish(self, editor: &mut Editor) {
        let outline = self.outline();
        if Rect::around(outline.iter().copied()).size().max_element() < editor.viewport.canvas_length(REACH) {
            return tap(editor, self.points[0]);
        }
        let kept = if editor.held.shift { editor.selected() } else { Vec::new() };
        editor.select(kept.into_iter().chain(marks_where(editor, |form| is_lassoed(form, &outline))));
    }
}
