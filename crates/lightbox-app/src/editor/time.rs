//! Moving about in time, and the frames that play.

use std::ops::Range;
use std::sync::Arc;

use glam::DAffine2;
use lightbox_core::animate::Camera;
use lightbox_core::document::{Clip, Pose};
use lightbox_core::edit::{Edit, InsertFrames, SetClip};
use lightbox_core::{Document, Id};

use super::tools::{Tool, Workspace};
use super::{Cells, Editor, Playback};

/// The timeline is at least this long, so that there is somewhere to put a second key. So is a new clip.
const LEAST_FRAMES: u32 = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Switch {
    Loop,
    AutoKey,
    Onion,
    Graph,
    ThroughCamera,
    HideBones,
}

pub struct Time {
    frame: u32,
    /// It may since have gone.
    clip: Option<Id>,
    switches: [bool; 6],
    /// What is selected on the timeline, some of which may since have gone.
    pub cells: Cells,
    /// That selection as it was when the drag in progress began.
    pub(super) held: Option<Cells>,
    pub(super) copied_cells: Option<(Arc<Document>, Cells)>,
    pub(super) copied_pose: Option<Pose>,
}

impl Default for Time {
    fn default() -> Self {
        let switches = [true, true, false, false, false, false];
        Self {
            frame: 0,
            clip: None,
            switches,
            cells: Cells::default(),
            held: None,
            copied_cells: None,
            copied_pose: None,
        }
    }
}

impl Editor {
    pub fn is_on(&self, switch: Switch) -> bool {
        self.time.switches[switch as usize]
    }

    pub(super) fn toggle(&mut self, switch: Switch) {
        self.time.switches[switch as usize] ^= true;
        if switch == Switch::AutoKey {
            self.forget_test_pose();
        }
    }

    pub fn frame(&self) -> u32 {
        self.time.frame.min(self.timeline_length() - 1)
    }

    /// Shows a frame, and stops playing.
    pub fn go_to(&mut self, frame: u32) {
        self.finish_gesture();
        self.forget_test_pose();
        self.playback = None;
        self.time.frame = frame.min(self.timeline_length() - 1);
        if self.time.clip.is_some() {
            let span = self.document().pose_track.span(self.time.frame);
            self.time.clip = span.clip.map(|clip| clip.id.clone());
        }
    }

    pub fn timeline_length(&self) -> u32 {
        let document = self.document();
        document.timing.frames.unwrap_or_else(|| document.frame_count().max(LEAST_FRAMES))
    }

    /// The clip that is being worked on.
    pub fn clip(&self) -> Option<&Clip> {
        self.document().pose_track.clip(self.time.clip.as_ref()?)
    }

    pub fn pick_clip(&mut self, id: Option<Id>) {
        self.time.clip = id;
        if let Some(frames) = self.clip().map(Clip::frames).filter(|frames| !frames.contains(&self.frame())) {
            self.go_to(frames.start);
        }
    }

    /// The frames that are being worked on: the picked clip's, or all.
    pub fn range(&self) -> Range<u32> {
        self.clip().map_or(0..self.timeline_length(), Clip::frames)
    }

    /// The frames that play, and that are exported. A document with no length set ends at its last key or drawing.
    pub fn playing(&self) -> Range<u32> {
        self.clip().map_or_else(|| 0..self.document().frame_count(), Clip::frames)
    }

    /// So many frames on or back, round the ends of the range.
    pub(super) fn step(&mut self, frames: i64) {
        let range = self.range();
        let place =
            (i64::from(self.frame()) - i64::from(range.start) + frames).rem_euclid(range.len() as i64);
        self.go_to(range.start + place as u32);
    }

    /// To the nearest frame on one side where a bone has a key, or the picked layer a drawing.
    pub(super) fn step_to_key(&mut self, is_forward: bool) {
        let (frame, range) = (self.frame(), self.range());
        let keys = self.document().pose_track.curves.values().flatten().map(|key| key.frame);
        let frames = keys.chain(self.layer().into_iter().flat_map(|layer| layer.drawings.keys().copied()));
        let others = frames.filter(|other| range.contains(other) && *other != frame);
        let nearest =
            others.min_by_key(
                |&other| if is_forward { other.wrapping_sub(frame) } else { frame.wrapping_sub(other) },
            );
        self.go_to(nearest.unwrap_or(frame));
    }

    pub(super) fn play_or_pause(&mut self) {
        self.forget_test_pose();
        if self.workspace == Workspace::Rig {
            self.enter(Workspace::Animate);
        }
        let (frame, range) = (self.frame(), self.range());
        let is_over = !range.contains(&(frame + u32::from(!self.is_on(Switch::Loop))));
        self.playback =
            self.playback.is_none().then(|| Playback::from_frame(if is_over { range.start } else { frame }));
    }

    pub(super) fn play_on(&mut self, now: f64) {
        let (fps, frames, loops) = (self.document().timing.fps, self.playing(), self.is_on(Switch::Loop));
        if let Some(playback) = &mut self.playback {
            let frame = playback.frame_at(now, fps, frames.clone(), loops);
            self.time.frame = frame.unwrap_or(frames.end - 1);
            self.playback.take_if(|_| frame.is_none());
        }
    }

    /// The first clip names all that there is. Each later one starts after everything.
    pub(super) fn add_clip(&mut self, label: &str) {
        let (document, length) = (self.document(), self.timeline_length());
        let id = Id::fresh("Clip ", document.pose_track.clips.len() + 1, |id| {
            document.pose_track.clip(id).is_some()
        });
        let mut unbounded = Document::clone(document);
        unbounded.timing.frames = None;
        let from = (unbounded.frame_count() + 1).next_multiple_of(10);
        let (from, to) = if document.pose_track.clips.is_empty() {
            (0, length - 1)
        } else {
            (from, from + LEAST_FRAMES - 1)
        };
        self.apply(label, &[SetClip { from: Some(from), to: Some(to), ..SetClip::of(id.clone()) }.into()]);
        self.pick_clip(Some(id));
    }

    /// Gives the picked clip a new length. Later clips move on to make room.
    pub fn clip_length_edits(&self, length: u32) -> Vec<Edit> {
        let track = &self.session.history.document().pose_track;
        let Some(clip) = self.clip().and_then(|clip| track.clip(&clip.id)) else { return Vec::new() };
        let (next, end) = (track.span(clip.from).frames.end, clip.from + length);
        let room = (end > next).then(|| InsertFrames { at: next, count: (end - next) as i32 }.into());
        room.into_iter()
            .chain([SetClip { to: Some(end - 1), ..SetClip::of(clip.id.clone()) }.into()])
            .collect()
    }

    pub fn camera(&self) -> Option<Camera> {
        Camera::at(self.document(), self.frame())
    }

    /// What the canvas is seen through, if that is the camera.
    pub fn lens(&self) -> Option<DAffine2> {
        let looks = self.is_on(Switch::ThroughCamera)
            && self.tool != Tool::Camera
            && self.workspace != Workspace::Rig;
        self.document().lens(self.frame()).filter(|_| looks)
    }
}
