//! Something that is slow to find out about a layer, and so is looked for on a thread of its own.

use std::sync::Arc;
use std::thread::JoinHandle;

use lightbox_core::document::Layer;
use lightbox_core::{Document, Id};

/// All that the answer depends on.
#[derive(Clone)]
pub(super) struct Question<When> {
    pub document: Arc<Document>,
    pub layer: Id,
    pub when: When,
}

impl<When: PartialEq> PartialEq for Question<When> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.document, &other.document) && self.layer == other.layer && self.when == other.when
    }
}

pub(super) struct Lookup<When, Answer> {
    asked: Option<Question<When>>,
    search: Option<JoinHandle<Option<Answer>>>,
    answer: Option<Answer>,
}

impl<When, Answer> Default for Lookup<When, Answer> {
    fn default() -> Self {
        Self { asked: None, search: None, answer: None }
    }
}

impl<When: Clone + PartialEq + Send + 'static, Answer: Send + 'static> Lookup<When, Answer> {
    /// One search runs at a time, so scrubbing never queues them up.
    pub fn ask(
        &mut self,
        question: Option<Question<When>>,
        find: fn(&Document, &Layer, When) -> Option<Answer>,
    ) {
        if self.search.as_ref().is_some_and(JoinHandle::is_finished) {
            self.wait();
        }
        if let Some(question) =
            question.filter(|own| self.search.is_none() && self.asked.as_ref() != Some(own))
        {
            let Question { document, layer, when } = self.asked.insert(question).clone();
            self.search = Some(std::thread::spawn(move || find(&document, document.layer(&layer)?, when)));
        }
    }

    pub fn wait(&mut self) {
        if let Some(search) = self.search.take() {
            self.answer = search.join().ok().flatten();
        }
    }

    pub fn is_searching(&self) -> bool {
        self.search.is_some()
    }

    pub fn answer(&self, question: &Question<When>) -> Option<&Answer> {
        self.latest().filter(|_| self.search.is_none() && self.asked.as_ref() == Some(question))
    }

    /// It may be to an earlier question.
    pub fn latest(&self) -> Option<&Answer> {
        self.answer.as_ref()
    }
}
