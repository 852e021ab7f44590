//! Turns pointer events into gestures. A gesture re-applies its edits to the document that it started from,
//! and commits once.

use super::tools::{Gesture, Steer, Tool};
use super::{Editor, Notice};
use crate::pen::{Button, Event, Phase, Sample};

/// The keys that change what a drag does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Held {
    pub shift: bool,
    /// Command, on a Mac.
    pub ctrl: bool,
    pub alt: bool,
    pub space: bool,
}

pub(super) struct Drag {
    button: Button,
    gesture: Gesture,
}

impl Editor {
    /// Takes events in the viewport's screen coordinates. Every sample counts, and the document is brought up
    /// to date once.
    pub fn pointer(&mut self, events: impl IntoIterator<Item = Event>) {
        let mut changed = false;
        for Event { phase, sample } in events {
            self.hover = Some(sample);
            match (phase, self.drag.take()) {
                (Phase::Down(button), None) => {
                    self.begin_gesture(button, sample);
                    changed = true;
                }
                (Phase::Move, Some(mut drag)) => {
                    drag.gesture.extend(sample, &mut self.viewport, self.held);
                    (self.drag, changed) = (Some(drag), true);
                }
                (Phase::Up(button), Some(drag)) if button == drag.button => {
                    self.drag = Some(drag);
                    if std::mem::take(&mut changed) {
                        self.show_gesture();
                    }
                    self.finish_gesture();
                }
                (_, drag) => self.drag = drag,
            }
        }
        if changed {
            self.show_gesture();
        }
    }

    pub fn gesture(&self) -> Option<&Gesture> {
        self.drag.as_ref().map(|drag| &drag.gesture)
    }

    pub fn hover(&self) -> Option<Sample> {
        self.hover
    }

    /// The way in which a drag would now move the view, in place of using the tool.
    pub fn steer(&self) -> Option<Steer> {
        (self.held.space || self.tool == Tool::Hand).then_some(match self.held {
            Held { ctrl: true, .. } => Steer::Zoom,
            Held { shift: true, .. } => Steer::Turn,
            _ => Steer::Pan,
        })
    }

    /// Keeps what the gesture in progress has done so far.
    pub fn finish_gesture(&mut self) {
        if let Some(drag) = self.drag.take() {
            self.session.commit(drag.gesture.label());
        }
    }

    /// Puts the document back as it was before the gesture in progress.
    pub fn cancel_gesture(&mut self) {
        self.drag = None;
        self.session.discard_preview();
    }

    fn begin_gesture(&mut self, button: Button, sample: Sample) {
        let gesture = match (button, self.steer()) {
            (Button::Tip, None) => {
                (self.playback, self.notice) = (None, None);
                self.tool.begin(self, sample)
            }
            (_, steer) => Ok(Gesture::steering(steer.unwrap_or(Steer::Pan), sample, &self.viewport)),
        };
        match gesture {
            Ok(gesture) => self.drag = Some(Drag { button, gesture }),
            Err(reason) => self.notice = Some(Notice::Problem(reason)),
        }
    }

    fn show_gesture(&mut self) {
        if let Some(edits) = self.gesture().and_then(Gesture::edits) {
            self.preview(&edits);
        }
    }
}
