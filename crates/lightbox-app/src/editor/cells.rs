//! The keys and drawings that are selected on the timeline, and what is done to them.

use std::collections::BTreeSet;

use lightbox_core::Document;
use lightbox_core::animate::Ease;
use lightbox_core::document::CurveId;
use lightbox_core::edit::{DrawingAt, Edit, KeyChange, KeysAt, RemoveDrawing, RemoveKeys, Retime, SetKeys};

use super::{Editor, Notice, OnSelection};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cells {
    pub keys: BTreeSet<(CurveId, u32)>,
    pub drawings: BTreeSet<DrawingAt>,
}

impl Cells {
    pub fn is_empty(&self) -> bool {
        self.keys.is_empty() && self.drawings.is_empty()
    }

    pub fn holds(&self, other: &Self) -> bool {
        self.keys.is_superset(&other.keys) && self.drawings.is_superset(&other.drawings)
    }

    pub fn with(mut self, other: Self) -> Self {
        self.keys.extend(other.keys);
        self.drawings.extend(other.drawings);
        self
    }

    /// The first frame and the last.
    pub fn span(&self) -> Option<[u32; 2]> {
        let frames = self.keys.iter().map(|key| key.1).chain(self.drawings.iter().map(|at| at.frame));
        Some([frames.clone().min()?, frames.max()?])
    }

    /// The edit that leaves them where they are.
    pub fn retime(&self) -> Retime {
        let keys = self.keys.iter().map(|(curve, frame)| KeysAt {
            of: curve.of.clone(),
            channel: Some(curve.channel),
            frame: *frame,
        });
        let drawings = self.drawings.iter().cloned().collect();
        Retime { keys: keys.collect(), drawings, by: 0, scale: 1.0, pivot: 0, copy: false, clipboard: None }
    }

    fn after(&self, retime: &Retime) -> Self {
        let landing = |frame: u32| retime.landing(frame).unwrap_or(frame);
        Self {
            keys: self.keys.iter().map(|(curve, frame)| (curve.clone(), landing(*frame))).collect(),
            drawings: self
                .drawings
                .iter()
                .map(|at| DrawingAt { frame: landing(at.frame), ..at.clone() })
                .collect(),
        }
    }

    fn keep_those_in(&mut self, document: &Document) {
        self.keys.retain(|(curve, frame)| document.pose_track.key(curve, *frame).is_some());
        self.drawings.retain(|at| {
            document.layer(&at.layer).is_some_and(|layer| layer.drawings.contains_key(&at.frame))
        });
    }
}

impl Editor {
    pub(super) fn forget_lost_cells(&mut self) {
        self.time.cells.keep_those_in(self.session.shown());
    }

    /// Starts a drag on the timeline.
    pub fn hold_cells(&mut self) {
        self.finish_gesture();
        self.session.commit("Change Setting");
        self.time.held = Some(self.time.cells.clone());
    }

    /// The selection that the drag began with. Nothing once it has been cancelled.
    pub fn held_cells(&self) -> Option<&Cells> {
        self.time.held.as_ref()
    }

    /// Shows the held cells retimed, after other edits. If that cannot be done, the last that could stays.
    pub fn drag_cells(
        &mut self,
        first: impl IntoIterator<Item = Edit>,
        change: impl FnOnce(Retime) -> Retime,
    ) {
        let Some(held) = &self.time.held else { return };
        let retime = change(held.retime());
        let (moved, stays) = (held.after(&retime), retime.by == 0 && retime.scale == 1.0);
        if self.may_change(&moved) {
            self.preview(&Vec::from_iter(first.into_iter().chain((!stays).then(|| retime.into()))));
        }
        if self.notice.is_none() {
            self.time.cells = moved;
        }
    }

    pub fn drop_cells(&mut self, label: &str) {
        if self.time.held.take().is_some() {
            self.session.commit(label);
        }
    }

    /// Gives whether there was a drag.
    pub(super) fn cancel_cell_drag(&mut self) -> bool {
        let Some(held) = self.time.held.take() else { return false };
        self.time.cells = held;
        self.session.discard_preview();
        true
    }

    /// Says why not, if they are on a locked layer.
    fn may_change(&mut self, cells: &Cells) -> bool {
        let locked = cells
            .drawings
            .iter()
            .filter_map(|at| self.document().layer(&at.layer))
            .find(|layer| layer.style.locked);
        let reason = locked.map(|layer| format!("“{}” is locked.", layer.name()));
        reason.map(|reason| self.refuse(reason)).is_none()
    }

    pub(super) fn act_on_cells(&mut self, action: OnSelection, label: &str) {
        let cells = self.time.cells.clone();
        if matches!(action, OnSelection::Cut | OnSelection::Copy) {
            (self.time.copied_cells, self.clipboard) = (Some((self.document().clone(), cells.clone())), None);
            self.notice = Some(Notice::Info("Copied. Paste puts them at the frame that shows.".to_owned()));
        }
        if matches!(action, OnSelection::Cut | OnSelection::Delete) && self.may_change(&cells) {
            let Retime { keys, drawings, .. } = cells.retime();
            let drawings =
                drawings.into_iter().map(|DrawingAt { layer, frame }| RemoveDrawing { layer, frame }.into());
            self.apply(label, &Vec::from_iter(drawings.chain([RemoveKeys { keys }.into()])));
        }
        if action != OnSelection::Copy {
            self.time.cells = Cells::default();
        }
    }

    pub(super) fn paste_cells(&mut self) {
        let Some((document, cells)) = self.time.copied_cells.clone() else { return };
        let by = self.frame() as i32 - cells.span().unwrap_or_default()[0] as i32;
        let retime = Retime { by, copy: true, clipboard: Some(document), ..cells.retime() };
        if self.may_change(&cells) {
            self.time.cells = cells.after(&retime);
            self.apply("Paste", &[retime.into()]);
        }
    }

    /// The selected keys, or with none, those on the frame that shows.
    fn keys_meant(&self) -> Vec<(CurveId, u32)> {
        let (track, frame) = (&self.document().pose_track, self.frame());
        match self.time.cells.keys.is_empty() {
            true => track
                .curves
                .keys()
                .filter(|id| track.key(id, frame).is_some())
                .map(|id| (id.clone(), frame))
                .collect(),
            false => self.time.cells.keys.iter().cloned().collect(),
        }
    }

    /// The eases that those keys have.
    pub fn eases(&self) -> Vec<Ease> {
        let keys = self.keys_meant();
        let mut eases = Vec::from_iter(
            keys.iter().filter_map(|(id, frame)| Some(self.document().pose_track.key(id, *frame)?.ease)),
        );
        eases.dedup();
        eases
    }

    pub(super) fn set_ease(&mut self, ease: Ease) {
        let keys = self
            .keys_meant()
            .into_iter()
            .map(|(id, frame)| KeyChange { ease: Some(ease), ..KeyChange::of(id, frame) });
        self.apply("Ease", &[SetKeys { keys: keys.collect() }.into()]);
    }
}
