//! The selected marks, and the commands that act on them.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::DVec2;
use lightbox_core::document::{Drawing, Form};
use lightbox_core::edit::{CopyMarks, Edit, MoveMarks, Order, OrderMarks, RecolorMarks, RemoveMarks};
use lightbox_core::geometry::Rect;
use lightbox_core::{Id, skin};

use super::tools::{Target, Tool};
use super::{Editor, Notice};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnSelection {
    Cut,
    Copy,
    Delete,
    Deselect,
    Recolor,
    FlipAcross,
    FlipOver,
    Restack(Order),
}

/// Marks of one drawing. They are selected only while that drawing shows on the picked layer.
#[derive(Clone, Default)]
pub struct Selection {
    drawing: Option<Id>,
    marks: BTreeSet<Id>,
}

impl Editor {
    /// The drawing that tools work on.
    pub fn drawing(&self) -> Option<&Arc<Drawing>> {
        Some(self.layer()?.drawing_at(self.frame())?.1)
    }

    /// The ids of the selected marks that tools still reach, bottom first.
    pub fn selected(&self) -> Vec<Id> {
        let drawing = self.drawing().filter(|drawing| {
            self.selection.drawing.as_ref() == Some(&drawing.id) && !self.selection.marks.is_empty()
        });
        let Some(drawing) = drawing else { return Vec::new() };
        let (marks, posing) =
            (drawing.marks.iter().filter(|mark| self.selection.marks.contains(&mark.id)), self.posing());
        marks.filter(|mark| posing.reaches(mark)).map(|mark| mark.id.clone()).collect()
    }

    /// What poses the drawing that tools work on.
    pub fn posing(&self) -> skin::Posing {
        self.drawing().map(|drawing| self.posed().posing(drawing)).unwrap_or_default()
    }

    /// The selected marks as they show.
    pub fn selected_forms(&self) -> Vec<Form> {
        let Some(drawing) = self.drawing().filter(|_| !self.selected().is_empty()) else { return Vec::new() };
        let posing = self.posing();
        let marks = drawing
            .marks
            .iter()
            .filter(|mark| self.selection.marks.contains(&mark.id) && posing.reaches(mark));
        marks.map(|mark| posing.form(mark)).collect()
    }

    pub fn selection_bounds(&self) -> Option<Rect> {
        self.selected_forms().iter().map(Form::bounds).reduce(Rect::union)
    }

    pub fn select(&mut self, marks: impl IntoIterator<Item = Id>) {
        self.time.cells = super::Cells::default();
        self.selection = Selection {
            drawing: self.drawing().map(|drawing| drawing.id.clone()),
            marks: marks.into_iter().collect(),
        };
    }

    pub(super) fn select_all(&mut self) {
        self.select(
            self.drawing()
                .into_iter()
                .flat_map(|drawing| &drawing.marks)
                .map(|mark| mark.id.clone())
                .collect::<Vec<_>>(),
        );
        self.show_selection();
    }

    fn show_selection(&mut self) {
        if self.tool != Tool::Lasso {
            self.use_tool(Tool::Select);
        }
    }

    pub(super) fn act_on_selection(&mut self, action: OnSelection, label: &str) -> Result<(), String> {
        let marks = self.selected();
        if matches!(action, OnSelection::Cut | OnSelection::Copy) {
            self.clipboard = self.drawing().map(|drawing| (drawing.clone(), marks.clone()));
        }
        let flip =
            |x, y| (self.selection_bounds().map(Rect::center).unwrap_or_default(), Some(DVec2::new(x, y)));
        let edit = |Target { layer, frame, .. }: Target| -> Edit {
            match action {
                OnSelection::Recolor => {
                    let (color, swatch) = self.paint();
                    RecolorMarks { layer, frame, marks: Some(marks), color, swatch }.into()
                }
                OnSelection::FlipAcross | OnSelection::FlipOver => {
                    let (pivot, scale) =
                        if action == OnSelection::FlipAcross { flip(-1.0, 1.0) } else { flip(1.0, -1.0) };
                    MoveMarks {
                        layer,
                        frame,
                        marks: Some(marks),
                        pivot,
                        scale,
                        rotate: 0.0,
                        translate: DVec2::ZERO,
                        posed: true,
                    }
                    .into()
                }
                OnSelection::Restack(to) => OrderMarks { layer, frame, marks, to }.into(),
                _ => RemoveMarks { layer, frame, marks }.into(),
            }
        };
        match action {
            OnSelection::Copy => self.notice = Some(Notice::Info("Copied.".to_owned())),
            OnSelection::Deselect => self.select([]),
            _ => {
                let edit = edit(Target::of(self)?);
                self.apply(label, &[edit]);
            }
        }
        if matches!(action, OnSelection::Cut | OnSelection::Delete) {
            self.select([]);
        }
        Ok(())
    }

    /// Pastes in place, and selects the copies.
    pub(super) fn paste(&mut self) -> Result<(), String> {
        let (Some((drawing, marks)), target) = (self.clipboard.clone(), Target::of(self)?) else {
            return Ok(());
        };
        let (layer, frame) = (target.layer.clone(), target.start);
        let copy = CopyMarks {
            from_layer: layer.clone(),
            from_frame: frame,
            layer,
            frame,
            marks: Some(marks),
            clipboard: Some(drawing),
        };
        let before = self.drawing().cloned();
        self.apply("Paste", &target.edits([copy.into()]));
        let old = BTreeSet::from_iter(before.iter().flat_map(|drawing| &drawing.marks).map(|mark| &mark.id));
        let pasted = self
            .drawing()
            .into_iter()
            .flat_map(|drawing| &drawing.marks)
            .filter(|mark| !old.contains(&mark.id));
        self.select(pasted.map(|mark| mark.id.clone()).collect::<Vec<_>>());
        self.show_selection();
        Ok(())
    }
}
