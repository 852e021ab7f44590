//! Everything that the window does, without the window: a document being edited, the view of it, and the
//! tool in hand.

mod commands;
mod playback;
mod pointer;
mod session;
pub mod tools;
mod viewport;

use std::sync::Arc;

pub use commands::{COMMANDS, Command, CommandInfo, Request};
use lightbox_core::brush::{Brush, BrushSettings};
use lightbox_core::document::Layer;
use lightbox_core::edit::Edit;
use lightbox_core::{Color, Document, Id};
pub use playback::Playback;
use pointer::Drag;
pub use pointer::Held;
pub use session::Session;
use tools::Tool;
pub use viewport::Viewport;

use crate::pen::Sample;

/// The timeline is at least this long, so that there is somewhere to put a second key.
const LEAST_FRAMES: u32 = 24;

pub struct Editor {
    pub session: Session,
    pub viewport: Viewport,
    pub tool: Tool,
    /// What the brush tool draws with.
    pub brush: Brush,
    pub color: Color,
    pub held: Held,
    pub playback: Option<Playback>,
    /// The layer that was picked, which may since have gone.
    pub picked_layer: Option<Id>,
    pub picked_bone: Option<Id>,
    /// Something that the user should read, until the next action.
    pub notice: Option<Notice>,
    frame: u32,
    drag: Option<Drag>,
    /// The last place of the pointer over the canvas.
    hover: Option<Sample>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Notice {
    Info(String),
    Problem(String),
}

impl Editor {
    pub fn new(session: Session) -> Self {
        Self {
            session,
            viewport: Viewport::default(),
            tool: Tool::Brush,
            brush: Brush::new(BrushSettings::round(6.0)),
            color: Color([0x1e, 0x1e, 0x24, 0xff]),
            held: Held::default(),
            playback: None,
            picked_layer: None,
            picked_bone: None,
            notice: None,
            frame: 0,
            drag: None,
            hover: None,
        }
    }

    /// Turns to another document, keeping the tools as they are.
    pub fn switch_to(&mut self, session: Session) {
        let Self { tool, color, .. } = *self;
        *self = Self { tool, color, brush: self.brush.clone(), ..Self::new(session) };
    }

    /// The document as it shows, with any unfinished gesture.
    pub fn document(&self) -> &Arc<Document> {
        self.session.shown()
    }

    pub fn frame(&self) -> u32 {
        self.frame.min(self.timeline_length() - 1)
    }

    /// Shows a frame, and stops playing.
    pub fn go_to(&mut self, frame: u32) {
        self.finish_gesture();
        self.playback = None;
        self.frame = frame.min(self.timeline_length() - 1);
    }

    pub fn timeline_length(&self) -> u32 {
        let document = self.document();
        document.timing.frames.unwrap_or_else(|| document.frame_count().max(LEAST_FRAMES))
    }

    /// The layer that tools work on: the one picked, or else the top one that shows.
    pub fn layer(&self) -> Option<&Arc<Layer>> {
        let document = self.document();
        let picked = self.picked_layer.as_ref().and_then(|id| document.layer(id));
        picked
            .or_else(|| document.layers.iter().rfind(|layer| !layer.style.hidden))
            .or(document.layers.last())
    }

    /// Applies the edits as one step of undo, or says why not.
    pub fn apply(&mut self, label: &str, edits: &[Edit]) {
        self.finish_gesture();
        self.preview(edits);
        self.session.commit(label);
    }

    /// Shows the edits, applied to the last committed document. `Session::commit` keeps them.
    pub fn preview(&mut self, edits: &[Edit]) {
        self.notice =
            self.session.preview(edits).err().map(|error| Notice::Problem(error.invalid.to_string()));
    }

    /// Moves playback on to `now`, in seconds on any steady clock.
    pub fn tick(&mut self, now: f64) {
        let document = self.session.shown();
        if let Some(playback) = &mut self.playback {
            self.frame = playback.frame_at(now, document.timing.fps, document.frame_count());
        }
    }
}
