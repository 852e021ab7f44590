//! What a press on the sheet does: select, move, copy, or change a hold.

use egui::{Pos2, Rect};
use lightbox_core::edit::{Retime, SetDrawing};
use lightbox_core::{Document, Id};

use super::rows::Row;
use super::sheet::ROW;
use super::{Axis, SLACK};
use crate::editor::{Cells, Editor};

/// How near a press must be to a key, and to the end of a hold, in points.
const REACH: f32 = 9.0;
const EDGE: f32 = 6.0;

pub(super) struct Drag {
    from: Pos2,
    /// Nothing while it is still a tap.
    to: Option<Pos2>,
    grab: Grab,
}

enum Grab {
    /// What was selected before, if that is kept.
    Box(Cells),
    /// What lay under the press, and its frame.
    Cells(Cells, u32),
    /// A layer, and where one of its drawings starts and the next does.
    Hold(Id, [u32; 2]),
}

impl Drag {
    /// `top` is the y of the first row.
    pub fn begin(
        editor: &mut Editor,
        document: &Document,
        rows: &[Row],
        axis: &Axis,
        top: f32,
        from: Pos2,
    ) -> Self {
        let (row, reach) = (rows.get(((from.y - top) / ROW) as usize), REACH.max(axis.cell / 2.0));
        row.into_iter().for_each(|row| row.pick(editor));
        let near = row.map(|row| {
            row.cells(document, axis.time(from.x - reach).ceil() as u32..axis.time(from.x + reach) as u32 + 1)
        });
        let frames = near.iter().flat_map(|near| {
            near.keys.iter().map(|key| key.1).chain(near.drawings.iter().map(|at| at.frame))
        });
        let nearest =
            frames.min_by(|&a, &b| (axis.x(a) - from.x).abs().total_cmp(&(axis.x(b) - from.x).abs()));
        let edge = match row {
            Some(Row::Layer(layer)) if axis.cell > 2.0 * EDGE && !layer.style.locked => {
                let end = axis.frame(from.x + EDGE);
                let start = layer
                    .drawings
                    .range(..end)
                    .next_back()
                    .filter(|_| end != axis.frame(from.x - 1.0) && layer.drawings.contains_key(&end));
                start.map(|(&start, _)| Grab::Hold(layer.id.clone(), [start, end]))
            }
            _ => None,
        };
        let kept = if editor.held.shift { editor.time.cells.clone() } else { Cells::default() };
        let grab = match (edge, nearest.zip(row)) {
            (Some(edge), _) => edge,
            (_, Some((frame, row))) => Grab::Cells(row.cells(document, frame..frame + 1), frame),
            _ => Grab::Box(kept.clone()),
        };
        match &grab {
            Grab::Cells(cells, _) if editor.time.cells.holds(cells) => {}
            Grab::Cells(cells, _) => editor.time.cells = kept.with(cells.clone()),
            _ => editor.time.cells = kept,
        }
        editor.hold_cells();
        Self { from, to: None, grab }
    }

    pub fn move_to(
        &mut self,
        editor: &mut Editor,
        document: &Document,
        rows: &[Row],
        axis: &Axis,
        top: f32,
        to: Pos2,
    ) {
        if self.to.map_or(to.distance(self.from) < SLACK, |last| last == to) || editor.held_cells().is_none()
        {
            return;
        }
        self.to = Some(to);
        let by = ((to.x - self.from.x) / axis.cell).round() as i32;
        match &self.grab {
            Grab::Box(kept) => {
                let rect = Rect::from_two_pos(self.from, to);
                let (frames, [first, last]) = (
                    axis.time(rect.left()).ceil() as u32..(axis.time(rect.right()) + 1.0) as u32,
                    [rect.top(), rect.bottom()].map(|y| ((y - top) / ROW) as usize),
                );
                let boxed =
                    rows.iter().take(last + 1).skip(first).map(|row| row.cells(document, frames.clone()));
                editor.time.cells = boxed.fold(kept.clone(), Cells::with);
            }
            Grab::Cells(..) => {
                let (earliest, copy) = (
                    editor.held_cells().and_then(Cells::span).unwrap_or_default()[0],
                    editor.held.alt || editor.held.ctrl,
                );
                editor.drag_cells(None, |retime| Retime { by: by.max(-(earliest as i32)), copy, ..retime });
            }
            Grab::Hold(layer, [start, end]) => {
                let hold = Some((end - start).saturating_add_signed(by).max(1));
                editor
                    .preview(&[SetDrawing { layer: layer.clone(), frame: *start, role: None, hold }.into()]);
            }
        }
    }

    /// A tap goes to its frame.
    pub fn finish(self, editor: &mut Editor, axis: &Axis) {
        editor.drop_cells(if matches!(self.grab, Grab::Hold(..)) { "Hold" } else { "Retime" });
        match self.grab {
            _ if self.to.is_some() || editor.held.shift => {}
            Grab::Cells(cells, frame) => {
                editor.go_to(frame);
                editor.time.cells = cells;
            }
            _ => editor.go_to(axis.frame(self.from.x)),
        }
    }

    pub fn marquee(&self) -> Option<Rect> {
        matches!(self.grab, Grab::Box(_)).then_some(Rect::from_two_pos(self.from, self.to?))
    }
}
