use std::sync::Arc;

use super::{Mark, Pose};
use crate::Id;

/// The marks that a layer shows for a run of frames.
#[derive(Clone, Debug, PartialEq)]
pub struct Drawing {
    /// Unique in the document.
    pub id: Id,
    /// Bottom first.
    pub marks: Vec<Arc<Mark>>,
    /// The pose track does not move a frozen drawing, whatever weights its marks have.
    pub frozen: bool,
    /// The pose in which the marks lie as stored. Empty for the armature's own bind pose.
    pub bind_pose: Pose,
}

impl Drawing {
    pub fn new(id: Id) -> Self {
        Self { id, marks: Vec::new(), frozen: false, bind_pose: Pose::new() }
    }
}
