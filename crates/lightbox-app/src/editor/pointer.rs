//! Turns pointer events into gestures. A gesture re-applies its edits to the document that it started from,
//! and commits once.

use glam::DVec2;

use super::Editor;
use super::tools::{Gesture, Steer, Tool, Workspace};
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
        for Event { phase, mut sample } in events {
            self.follow_pen_end(sample);
            sample.pressure = sample.pressure.map(|pressure| self.preferences.pressure.at(pressure));
            match (phase, self.drag.take()) {
                (Phase::Down(button), None) => {
                    self.begin_gesture(button, sample);
                    changed = true;
                }
                (Phase::Move, Some(mut drag)) => {
                    changed |= drag.gesture.extend(sample, self);
                    self.drag = Some(drag);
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

    /// The pointer as the device last reported it.
    pub fn hover(&self) -> Option<Sample> {
        self.hover
    }

    /// Makes up for a move of the canvas's corner under a pointer that lies still.
    pub fn shift_hover(&mut self, by: DVec2) {
        self.hover.iter_mut().for_each(|sample| sample.position += by);
    }

    /// The tool that a press would use.
    pub fn tool_in_hand(&self) -> Tool {
        self.other_tool().filter(|_| self.held.alt).unwrap_or(self.tool)
    }

    /// What Alt, or the upper barrel button, puts in hand.
    fn other_tool(&self) -> Option<Tool> {
        self.tool.uses_color().then_some(Tool::Picker).or((self.tool == Tool::Weights).then_some(Tool::Pose))
    }

    /// Takes up a tool whose key went down.
    pub fn borrow_tool(&mut self, tool: Tool) {
        self.borrowed =
            Some((self.borrowed.map_or((self.tool, self.workspace), |(before, _)| before), false));
        self.run(super::Command::Use(tool));
    }

    /// The key came up. If it was held `long`, or the tool was used meanwhile, the earlier tool comes back.
    pub fn return_tool(&mut self, long: bool) {
        if let Some((before, _)) = self.borrowed.take().filter(|&(_, used)| used || long) {
            (self.tool, self.workspace) = before;
        }
    }

    /// Each end of the pen has a tool of its own.
    fn follow_pen_end(&mut self, sample: Sample) {
        if self.hover.replace(sample).is_some_and(|last| last.eraser) != sample.eraser {
            self.finish_gesture();
            // In Rig, both ends hold the same tool, so that turning the pen over never erases art.
            if self.workspace != Workspace::Rig {
                std::mem::swap(&mut self.tool, &mut self.tool_of_other_end);
            }
        }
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
            let label = drag.gesture.finish(self);
            self.session.commit(label);
        }
    }

    /// Puts the document back as it was before the gesture in progress.
    pub fn cancel_gesture(&mut self) {
        if let Some(drag) = self.drag.take() {
            drag.gesture.cancel(self);
        }
        self.discard_pose();
        self.session.discard_preview();
    }

    fn begin_gesture(&mut self, button: Button, sample: Sample) {
        // A number that is still being typed keeps what it has done.
        self.session.commit("Change Setting");
        self.finish_pose();
        let gesture = match (button, self.steer()) {
            (Button::Tip, None) => {
                (self.notice, self.time.cells) = (None, super::Cells::default());
                // A knob is tuned while the animation plays.
                let place = self.viewport.to_canvas(sample.position);
                if !Gesture::is_on_knob(self, place) {
                    self.playback = None;
                }
                self.borrowed.iter_mut().for_each(|(_, used)| *used = true);
                Gesture::begin(self.tool_in_hand(), self, sample)
            }
            (Button::Secondary, None) if let Some(tool) = self.other_tool() => {
                Gesture::begin(tool, self, sample)
            }
            (_, steer) => Ok(Gesture::steering(steer.unwrap_or(Steer::Pan), sample, &self.viewport)),
        };
        match gesture {
            Ok(gesture) => self.drag = Some(Drag { button, gesture }),
            Err(reason) => self.refuse(reason),
        }
    }

    fn show_gesture(&mut self) {
        if let Some(edits) = self.gesture().and_then(Gesture::edits) {
            self.preview(&edits);
        }
    }
}
