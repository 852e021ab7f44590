//! Edits that take too long for one pass of the window, and so run on a thread of their own, one after another.

use std::collections::VecDeque;
use std::sync::Arc;
use std::thread::JoinHandle;

use lightbox_core::edit::{Edit, EditError};
use lightbox_core::evaluate::Stage;
use lightbox_core::{Document, Progress};

use super::{Editor, Notice};

/// What to say when it is done. The result shows, and is not yet committed.
pub(super) type Outcome = Box<dyn FnOnce(&Editor) -> Option<String>>;

struct Task {
    label: &'static str,
    outcome: Outcome,
    edits: Arc<[Edit]>,
    stage: Stage,
}

pub(super) struct Job {
    /// The first is running.
    tasks: VecDeque<Task>,
    base: Arc<Document>,
    progress: Arc<Progress>,
    thread: JoinHandle<Result<Document, EditError>>,
}

impl Editor {
    /// Like `apply`, but the result comes at a later `tick`.
    pub(super) fn apply_in_background(&mut self, label: &'static str, edits: Arc<[Edit]>, outcome: String) {
        self.queue(label, edits, Box::new(|_| Some(outcome)));
    }

    pub(super) fn queue(&mut self, label: &'static str, edits: Arc<[Edit]>, outcome: Outcome) {
        let task = Task { label, outcome, edits, stage: self.stage() };
        match &mut self.job {
            Some(job) => job.tasks.push_back(task),
            None => self.start_job([task].into()),
        }
    }

    fn start_job(&mut self, tasks: VecDeque<Task>) {
        let Some(Task { edits, stage, .. }) = tasks.front() else { return };
        let (base, progress) = (self.session.history.document().clone(), Arc::<Progress>::default());
        let inputs = (base.clone(), edits.clone(), stage.clone(), progress.clone());
        let thread = std::thread::spawn(move || inputs.0.edited_on(&inputs.1, &inputs.2, &inputs.3));
        self.job = Some(Job { tasks, base, progress, thread });
    }

    /// The running job's name, and how much of it is done.
    pub fn job(&self) -> Option<(&'static str, f64)> {
        self.job.as_ref().map(|job| (job.tasks[0].label, job.progress.done()))
    }

    /// Gives whether there was one.
    pub(super) fn cancel_job(&mut self) -> bool {
        self.job.take().inspect(|job| job.progress.cancel()).is_some()
    }

    /// Whether no change is under way.
    pub(super) fn is_idle(&self) -> bool {
        self.gesture().is_none() && Arc::ptr_eq(self.session.shown(), self.session.history.document())
    }

    /// Takes the result if there is one, and no change is under way.
    pub(super) fn collect_job(&mut self) {
        if self.is_idle() && self.job.as_ref().is_some_and(|job| job.thread.is_finished()) {
            self.wait_for_task();
        }
    }

    pub fn wait_for_job(&mut self) {
        while self.job.is_some() {
            self.wait_for_task();
        }
    }

    /// If the document has changed meanwhile, the task starts again from that one, so that no work is lost.
    fn wait_for_task(&mut self) {
        let Some(Job { mut tasks, base, thread, progress }) = self.job.take() else { return };
        let is_current = Arc::ptr_eq(&base, self.session.history.document());
        match tasks.pop_front_if(|_| is_current).map(|task| (task, thread.join())) {
            Some((task, Ok(Ok(document)))) => {
                self.session.show(document);
                self.notice = (task.outcome)(self).map(Notice::Info);
                self.session.commit(task.label);
            }
            Some((_, Ok(Err(error)))) => self.notice = Some(Notice::of(error)),
            Some((Task { label, .. }, Err(_))) => {
                self.refuse(format!("{label} failed on this drawing, and nothing was changed."))
            }
            None => progress.cancel(),
        }
        self.start_job(tasks);
    }
}
