//! Asking a model in the background, and the draft that then waits to be accepted or rejected.

use std::sync::Arc;
use std::thread::JoinHandle;

use lightbox_core::assist::Task;
use lightbox_core::edit::Edit;
use lightbox_core::evaluate::Frame;
use lightbox_core::{Document, Progress};

use super::tools::Target;
use super::{Editor, Notice};
use crate::agent::{Errand, Failure};

pub(super) struct Drafting {
    errand: Errand,
    /// The model and its host.
    to: String,
    /// What the model saw.
    seen: Arc<Document>,
    progress: Arc<Progress>,
    call: Option<JoinHandle<Result<Vec<Edit>, Failure>>>,
    edits: Vec<Edit>,
    /// The document that they were last applied to, and the result.
    draft: Option<[Arc<Document>; 2]>,
}

impl Editor {
    pub(super) fn ask(&mut self, task: Task) -> Result<(), String> {
        let (Target { layer, frame, .. }, Some(provider)) =
            (Target::of(self)?, self.preferences.model.clone())
        else {
            return Ok(());
        };
        let to = format!(
            "{} at {}",
            provider.model,
            provider.host().map_err(|failure| Notice::sentence(&failure.to_string()))?
        );
        let (errand, seen) = (
            Errand { task, layer, frame, stage: self.stage(), note: self.sheet.note.clone() },
            self.session.history.document().clone(),
        );
        let progress = Arc::<Progress>::default();
        let inputs = (errand.clone(), seen.clone(), progress.clone());
        let call = Some(std::thread::spawn(move || inputs.0.draft(&inputs.1, &provider, &inputs.2)));
        self.errand = Some(Drafting { errand, to, seen, progress, call, edits: Vec::new(), draft: None });
        Ok(())
    }

    /// The model that has been asked, and its host, until the draft is accepted or rejected.
    pub fn asked(&self) -> Option<&str> {
        self.errand.as_ref().map(|own| own.to.as_str())
    }

    pub fn has_draft(&self) -> bool {
        self.errand.as_ref().is_some_and(|own| own.draft.is_some())
    }

    /// The document with the draft in it, unless something else is being changed or the artist is comparing.
    pub(super) fn drafted(&self) -> Option<&Arc<Document>> {
        let [base, draft] = self.errand.as_ref()?.draft.as_ref()?;
        (Arc::ptr_eq(base, self.session.shown()) && !self.hides_draft).then_some(draft)
    }

    pub(super) fn drop_errand(&mut self) {
        self.errand.take().into_iter().for_each(|own| own.progress.cancel());
        self.hides_draft = false;
    }

    pub(super) fn accept_draft(&mut self) {
        self.collect_draft();
        if let Some([_, draft]) = self.errand.take().and_then(|own| own.draft) {
            self.session.history.commit("Accept Draft", draft);
        }
        self.hides_draft = false;
    }

    /// Takes a reply, and lays it over whatever the artist has done meanwhile.
    pub(super) fn collect_draft(&mut self) {
        let is_idle = self.is_idle();
        let Some(mut own) = self.errand.take_if(|_| is_idle) else { return };
        let is_new = own.draft.is_none();
        match own.update(self.session.history.document()) {
            Ok(()) if is_new && own.draft.is_some() => {
                if self.frame() != own.errand.frame {
                    self.go_to(own.errand.frame);
                }
                (self.playback, self.errand) = (None, Some(own));
            }
            Ok(()) => self.errand = Some(own),
            Err(reason) => self
                .refuse(format!("{}. Nothing was changed.", Notice::sentence(reason.trim_end_matches('.')))),
        }
    }
}

impl Drafting {
    fn update(&mut self, now: &Arc<Document>) -> Result<(), String> {
        if let Some(call) = self.call.take_if(|call| call.is_finished()) {
            self.edits = call
                .join()
                .map_err(|_| "drafting failed on this drawing")?
                .map_err(|failure| failure.to_string())?;
        }
        if self.call.is_some() || self.draft.as_ref().is_some_and(|[base, _]| Arc::ptr_eq(base, now)) {
            return Ok(());
        }
        let [then, state] = [&self.seen, now]
            .map(|document| Frame::staged(document, self.errand.frame, &self.errand.stage).state());
        if then != state {
            return Err("the pose has changed since the model saw it, so its draft no longer fits".to_owned());
        }
        let draft = now
            .edited_on(&self.edits, &self.errand.stage, &self.progress)
            .map_err(|error| format!("the draft no longer fits: {}", error.invalid.problem))?;
        self.draft = Some([now.clone(), Arc::new(draft)]);
        Ok(())
    }
}
