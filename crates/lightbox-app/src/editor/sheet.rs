//! The character sheet, and the gaps that it fills.

use std::sync::Arc;

use lightbox_core::Id;
use lightbox_core::assist::{Gap, Task, gaps};
use lightbox_core::document::Layer;
use lightbox_core::edit::{AddView, FillGaps, Focus};
use lightbox_core::evaluate::{Frame, Stage};

use super::lookup::{Lookup, Question};
use super::tools::{Target, Workspace};
use super::{Editor, Notice};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnSheet {
    Show,
    NewView,
    CopyToView,
    LeaveView,
    /// With the model if one is set up, and otherwise from the sheet.
    FillGaps,
    Borrow,
    /// The part or the stop that is being drawn.
    DraftFocus,
    DraftInbetween,
    DraftFrame,
    Accept,
    Reject,
}

#[derive(Default)]
pub struct Sheet {
    /// Whether its panel and the gaps show.
    pub is_open: bool,
    /// What the artist tells the model.
    pub note: String,
    /// The layer that was picked before a view was.
    before: Option<Id>,
    gaps: Lookup<(u32, Stage), Vec<Gap>>,
}

impl Editor {
    /// The view that is on the canvas in place of the frame.
    pub fn view(&self) -> Option<&Arc<Layer>> {
        self.layer().filter(|layer| layer.style.view)
    }

    pub fn open_view(&mut self, view: Id) {
        self.finish_gesture();
        self.finish_focus();
        if self.view().is_none() {
            self.sheet.before = self.layer().map(|layer| layer.id.clone());
        }
        if self.workspace == Workspace::Animate {
            self.enter(Workspace::Draw);
        }
        (self.playback, self.sheet.is_open) = (None, true);
        self.pick_layer(view);
    }

    pub(super) fn leave_view(&mut self) {
        if self.view().is_some() {
            (self.picked_layer, self.picked_reference) = (self.sheet.before.take(), None);
        }
    }

    /// Under the name that it has, or the next that is free.
    pub fn add_view(&mut self, view: AddView) {
        let id = Id::unique(view.id.as_str(), |id| self.document().layer(id).is_some());
        self.apply("Add View", &[AddView { id: id.clone(), ..view }.into()]);
        if self.document().layer(&id).is_some() {
            self.open_view(id);
        }
    }

    pub(super) fn can_use_sheet(&self, action: OnSheet) -> bool {
        let is_free = self.view().is_none() && self.errand.is_none();
        match action {
            OnSheet::Show | OnSheet::NewView => true,
            OnSheet::CopyToView => self.drawing().is_some(),
            OnSheet::LeaveView => self.view().is_some(),
            OnSheet::FillGaps | OnSheet::Borrow => {
                is_free && self.drawing().is_some_and(|drawing| drawing.is_bound())
            }
            OnSheet::DraftFocus | OnSheet::DraftInbetween | OnSheet::DraftFrame => {
                is_free && self.preferences.model.is_some()
            }
            OnSheet::Accept => self.has_draft(),
            OnSheet::Reject => self.errand.is_some(),
        }
    }

    pub(super) fn use_sheet(&mut self, action: OnSheet) -> Result<(), String> {
        let is_free = |name: &&str| {
            self.document().layers.iter().all(|layer| layer.name() != *name && layer.id.as_str() != *name)
        };
        let fresh =
            AddView::empty(["Side", "Front", "Back"].into_iter().find(is_free).unwrap_or("View").into());
        // The tools that show the bind pose would hide the test pose, and so its gaps.
        if matches!(action, OnSheet::FillGaps | OnSheet::Borrow)
            && self.workspace == Workspace::Rig
            && self.tool.needs_bind_pose()
        {
            self.tool = super::tools::Tool::Pose;
        }
        match action {
            OnSheet::Show => self.sheet.is_open ^= true,
            OnSheet::NewView => self.add_view(fresh),
            OnSheet::CopyToView => self.add_view(AddView {
                copy_of: self.layer().map(|layer| layer.id.clone()),
                frame: Some(self.frame()),
                ..fresh
            }),
            OnSheet::LeaveView => self.leave_view(),
            OnSheet::FillGaps if self.preferences.model.is_some() => self.ask(Task::Gaps)?,
            OnSheet::FillGaps | OnSheet::Borrow => {
                let Target { layer, frame, .. } = Target::of(self)?;
                let outcome = "Filled the gaps from the sheet. The new marks follow their parts.".to_owned();
                self.apply_in_background(
                    "Fill Gaps",
                    [FillGaps { layer, frame, view: None, marks: None }.into()].into(),
                    outcome,
                );
            }
            OnSheet::DraftFocus => match self.focus() {
                Some(Focus::Part(bones)) => self.ask(Task::Completion(bones.clone()))?,
                Some(Focus::Stop(stop)) => self.ask(Task::Extreme(
                    stop.clone(),
                    self.marks_meant().or_else(|| self.marks_at_joint()).unwrap_or_default(),
                ))?,
                _ => return Err("First isolate a part, or draw at a driver's value.".to_owned()),
            },
            OnSheet::DraftInbetween => self.ask(Task::Inbetween)?,
            OnSheet::DraftFrame => self.ask(Task::Frame)?,
            OnSheet::Accept => self.accept_draft(),
            OnSheet::Reject => {
                self.notice = Some(Notice::Info(
                    if self.has_draft() {
                        "The draft is gone."
                    } else {
                        "Cancelled. Any reply will be ignored."
                    }
                    .to_owned(),
                ));
                self.drop_errand();
            }
        }
        Ok(())
    }

    /// Those of the picked layer as it shows, once they are known.
    pub fn gaps(&self) -> Option<&[Gap]> {
        self.sheet.gaps.answer(&self.gap_question()?).map(Vec::as_slice)
    }

    pub fn is_finding_gaps(&self) -> bool {
        self.sheet.gaps.is_searching()
    }

    fn gap_question(&self) -> Option<Question<(u32, Stage)>> {
        let is_still = self.sheet.is_open
            && self.playback.is_none()
            && self.gesture().is_none_or(|gesture| matches!(gesture, super::tools::Gesture::Steer(_)));
        let layer = self.layer().filter(|_| is_still)?.id.clone();
        Some(Question { document: self.document().clone(), layer, when: (self.frame(), self.stage()) })
    }

    pub(super) fn look_for_gaps(&mut self) {
        let question = self.gap_question();
        self.sheet.gaps.ask(question, |document, layer, (frame, stage)| {
            Some(gaps(&Frame::staged(document, frame, &stage), layer))
        });
    }
}
