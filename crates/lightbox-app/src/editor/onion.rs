//! Which other frames show through as onion skins.

use std::sync::Arc;

use lightbox_core::document::Role;
use lightbox_core::evaluate::Frame;
use serde::{Deserialize, Serialize};

use super::tools::{Gesture, Workspace};
use super::{Editor, Switch};

/// How many frames away another picture is looked for.
const FARTHEST: usize = 240;
pub const MOST_SKINS: u32 = 6;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Onion {
    pub before: u32,
    pub after: u32,
    pub strength: f64,
    pub keys_only: bool,
    pub art: bool,
    pub bones: bool,
    /// Whether the path of the picked bone's tip shows.
    pub trail: bool,
}

impl Default for Onion {
    fn default() -> Self {
        Self { before: 2, after: 2, strength: 0.45, keys_only: false, art: true, bones: true, trail: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ghost {
    pub frame: u32,
    pub is_before: bool,
    /// From 0 to 1.
    pub strength: f32,
}

impl Editor {
    /// The nearest frames on each side whose pictures differ, the farthest first.
    pub fn ghosts(&self) -> Vec<Ghost> {
        let is_moving = self.playback.is_some() || matches!(self.gesture(), Some(Gesture::Steer(_)));
        if !self.is_on(Switch::Onion)
            || self.workspace == Workspace::Rig
            || is_moving
            || self.focus().is_some()
        {
            return Vec::new();
        }
        let (document, onion, range) =
            (self.session.history.document(), self.preferences.tools.onion, self.range());
        let layers = || document.layers.iter().filter(|layer| self.shows(layer));
        let picture = |frame: u32| {
            let drawings =
                layers().map(|layer| layer.drawing_at(frame).map(|(_, drawing)| Arc::as_ptr(drawing)));
            (Vec::from_iter(drawings), Frame::new(document, frame).state())
        };
        let is_key = |frame: &u32| {
            let mut drawings = layers().filter_map(|layer| layer.drawings.get(frame));
            drawings.any(|drawing| drawing.role != Role::Inbetween) || document.pose_track.is_keyed(*frame)
        };
        let (now, wraps) = (self.frame(), self.clip().map_or(self.is_on(Switch::Loop), |clip| clip.loops));
        let (earlier, later) = (range.start..now.min(range.end), now + 1..range.end);
        let lap = |frames: &std::ops::Range<u32>| if wraps { frames.clone() } else { 0..0 };
        let sides: [(bool, u32, Vec<u32>); 2] = [
            (true, onion.before, earlier.clone().rev().chain(lap(&later).rev()).take(FARTHEST).collect()),
            (false, onion.after, later.chain(lap(&earlier)).take(FARTHEST).collect()),
        ];
        let mut ghosts = Vec::new();
        for (is_before, count, frames) in sides {
            let mut seen = vec![picture(now)];
            for frame in frames.into_iter().filter(|frame| !onion.keys_only || is_key(frame)) {
                if seen.len() > count.min(MOST_SKINS) as usize {
                    break;
                }
                let picture = picture(frame);
                if !seen.contains(&picture) {
                    ghosts.push((
                        seen.len(),
                        frame.abs_diff(now),
                        Ghost { frame, is_before, strength: onion.strength as f32 / seen.len() as f32 },
                        picture.clone(),
                    ));
                    seen.push(picture);
                }
            }
        }
        // In a short loop a picture lies on both sides. It shows once, on the nearer.
        ghosts.sort_by_key(|&(place, distance, ..)| (place, distance));
        let is_first = |index: &usize| ghosts[..*index].iter().all(|nearer| nearer.3 != ghosts[*index].3);
        (0..ghosts.len()).rev().filter(is_first).map(|index| ghosts[index].2).collect()
    }
}
