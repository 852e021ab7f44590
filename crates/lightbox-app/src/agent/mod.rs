//! Models that draft marks, and the server through which agents use the program. Nothing else depends on either.

mod call;
mod key;
pub mod mcp;
pub mod pictures;
mod prompt;
mod provider;

pub use key::{KEY_VARIABLE, store_key};
use lightbox_core::assist::{Task, parse_sketch};
use lightbox_core::edit::Edit;
use lightbox_core::evaluate::Stage;
use lightbox_core::{Document, Id, Invalid, Progress};
pub use provider::{Api, Provider};

/// Why there is no draft.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("{}", .0.problem)]
    Task(#[from] Invalid),
    #[error("{0}")]
    Setting(String),
    #[error("{host} {what}")]
    Server { host: String, what: String },
    #[error("the model's reply cannot be used: {0}")]
    Reply(Invalid),
    #[error("cancelled")]
    Cancelled,
}

/// One thing that the artist asks for.
#[derive(Clone)]
pub struct Errand {
    pub task: Task,
    pub layer: Id,
    pub frame: u32,
    pub stage: Stage,
    /// In the artist's own words.
    pub note: String,
}

impl Errand {
    /// Asks the model, and gives edits that are known to apply to the document on the errand's stage.
    pub fn draft(
        &self,
        document: &Document,
        provider: &Provider,
        progress: &Progress,
    ) -> Result<Vec<Edit>, Failure> {
        let layer = &document.layers[document.layer_index("layer", &self.layer)?];
        Invalid::bad_frame("frame", self.frame)?;
        let brief = self.task.brief(document, layer, self.frame, &self.stage)?;
        let reply = call::ask(provider, &prompt::of(self, document, &brief), progress)?;
        let edits = parse_sketch(&reply)
            .and_then(|sketch| self.task.edits(sketch, document, layer, self.frame, &self.stage))
            .map_err(Failure::Reply)?;
        document
            .edited_on(&edits, &self.stage, &Default::default())
            .map_err(|error| Failure::Reply(error.invalid))?;
        Ok(edits)
    }
}
