//! Undo, as a list of whole documents that share their unchanged parts.

use std::sync::Arc;

use crate::Document;

/// Older steps than this are forgotten.
const MOST_STEPS: usize = 2000;

/// The documents that the user has made, oldest first, and which of them is the present one.
pub struct History {
    steps: Vec<(String, Arc<Document>)>,
    present: usize,
}

impl History {
    pub fn new(document: Arc<Document>) -> Self {
        Self { steps: vec![("Open".to_owned(), document)], present: 0 }
    }

    pub fn document(&self) -> &Arc<Document> {
        &self.steps[self.present].1
    }

    /// Makes `document` the present one and forgets what could be redone.
    pub fn commit(&mut self, label: impl Into<String>, document: Arc<Document>) {
        self.steps.truncate(self.present + 1);
        self.steps.push((label.into(), document));
        if self.steps.len() > MOST_STEPS {
            self.steps.remove(0);
        }
        self.present = self.steps.len() - 1;
    }

    /// The label of the step that `undo` would take back.
    pub fn undo_label(&self) -> Option<&str> {
        (self.present > 0).then(|| self.steps[self.present].0.as_str())
    }

    /// The label of the step that `redo` would bring back.
    pub fn redo_label(&self) -> Option<&str> {
        self.steps.get(self.present + 1).map(|step| step.0.as_str())
    }

    /// The label of every step, oldest first, and the index of the present one.
    pub fn labels(&self) -> (Vec<&str>, usize) {
        (self.steps.iter().map(|step| step.0.as_str()).collect(), self.present)
    }

    /// Undoes or redoes as far as the step at `index`.
    pub fn go_to(&mut self, index: usize) {
        self.present = index.min(self.steps.len() - 1);
    }

    pub fn undo(&mut self) {
        self.present = self.present.saturating_sub(1);
    }

    pub fn redo(&mut self) {
        self.go_to(self.present + 1);
    }
}
