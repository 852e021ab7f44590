//! Edits of the sound track, and of the mouths that go with it.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Batch, Op};
use crate::animate::{Ease, mouth_places};
use crate::document::{Channel, CurveId, EmbeddedFile, Key, Sound};
use crate::{Id, Invalid, limits};

/// Sets or changes the sound track, which is kept in the document. What is left out stays as it is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct SetSound {
    /// A WAV, MP3, Ogg Vorbis or FLAC file, from the script's folder. The first sound needs this or `audio`.
    pub file: Option<PathBuf>,
    /// The bytes of such a file, in base64.
    pub audio: Option<EmbeddedFile>,
    /// What people see.
    pub name: Option<String>,
    /// The frame on which it begins. Below 0, its beginning is cut off.
    pub start: Option<i32>,
    /// From 0 to 4.
    pub volume: Option<f64>,
}

impl Op for SetSound {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        Invalid::unless(
            self.file.is_none(),
            "file",
            "cannot be given with `audio`, or where no file can be read",
        )?;
        let old = batch.document.sound.take();
        let sound = Sound {
            name: self
                .name
                .clone()
                .or(old.as_ref().map(|old| old.name.clone()))
                .unwrap_or_else(|| "Sound".to_owned()),
            start: self.start.or(old.as_ref().map(|old| old.start)).unwrap_or(0),
            volume: self.volume.or(old.as_ref().map(|old| old.volume)).unwrap_or(1.0),
            audio: self
                .audio
                .clone()
                .or(old.map(|old| old.audio))
                .ok_or_else(|| Invalid::new("file", "must be given for the first sound"))?,
        };
        batch.document.sound.insert(sound).check()
    }
}

/// Deletes the sound track. Mouths keep their keys.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct RemoveSound {}

impl Op for RemoveSound {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        batch.document.sound.take().map(drop).ok_or_else(|| Invalid::new("", "there is no sound"))
    }
}

/// When each mouth begins.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Cues {
    /// `[time, mouth]`, in any order.
    pub mouths: Vec<(f64, String)>,
    /// Whether the times are frames, in place of seconds.
    #[serde(default)]
    pub in_frames: bool,
    /// The line of its file that each came from.
    #[serde(skip)]
    pub lines: Vec<usize>,
}

/// Keys a swap's mouths from lip-sync timing, in place of its keys over that time. The symbols are named as Rhubarb's
/// mouths are (A to H, and X), or as Preston Blair's (AI, E, O, U, etc, L, WQ, MBP, FV, rest), or as the timing names them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct LipSync {
    pub swap: Id,
    /// Rhubarb's TSV or JSON, or Papagayo's .pgo or .dat, from the script's folder. Give this or `cues`.
    pub file: Option<PathBuf>,
    /// Which voice of a .pgo file; the first when left out.
    pub voice: Option<String>,
    pub cues: Option<Cues>,
    /// The frame of time 0. When left out, it is where the sound begins.
    pub start: Option<i32>,
}

impl Op for LipSync {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        let document = &batch.document;
        let swap = document.armature.require_swap("swap", &self.swap)?;
        let cues = self
            .cues
            .as_ref()
            .filter(|_| self.file.is_none())
            .ok_or_else(|| Invalid::new("file", "give either `file` or `cues`"))?;
        let field = if cues.lines.is_empty() { "cues" } else { "file" };
        let at = |cue: usize| cues.lines.get(cue).map_or(format!("cue {cue}"), |line| format!("line {line}"));
        Invalid::unless(!cues.mouths.is_empty(), field, "there is no mouth in it")?;
        let names = Vec::from_iter(cues.mouths.iter().map(|cue| cue.1.as_str()));
        let (start, rate) = (
            self.start.or(document.sound.as_ref().map(|sound| sound.start)).unwrap_or(0),
            if cues.in_frames { 1.0 } else { document.timing.fps },
        );
        let mut keys = Vec::new();
        for (cue, ((time, mouth), place)) in
            cues.mouths.iter().zip(mouth_places(&names, &swap.symbols)).enumerate()
        {
            let unknown = || {
                Invalid::new(
                    field,
                    format_args!(
                        "{}: {:?} has no symbol for the mouth {mouth:?}; it has {:?}",
                        at(cue),
                        swap.id,
                        swap.symbols
                    ),
                )
            };
            let frame = (time * rate).round() + f64::from(start);
            Invalid::unless(
                frame < f64::from(limits::FRAMES),
                field,
                format_args!("{}: the time {time} is off the timeline", at(cue)),
            )?;
            keys.push((*time, Key::new(frame as u32, place.ok_or_else(unknown)? as f64, Ease::Hold)));
        }
        keys.sort_by(|a, b| a.0.total_cmp(&b.0));
        // Of the cues on one frame the last counts, and a mouth that goes on needs no new key.
        let mut keys =
            Vec::from_iter(keys.chunk_by(|a, b| a.1.frame == b.1.frame).map(|same| same[same.len() - 1].1));
        let (curve, frames) =
            (CurveId::bone(&self.swap, Channel::Symbol), keys[0].frame..=keys[keys.len() - 1].frame);
        keys.dedup_by(|later, earlier| later.value == earlier.value);
        let span = document.pose_track.span(*frames.start());
        // A first key would hold on the frames before it too.
        if span
            .keys(document.pose_track.keys(&curve))
            .first()
            .is_none_or(|first| first.frame >= *frames.start())
        {
            keys.insert(0, Key::new(span.start(*frames.start()), Channel::Symbol.rest(), Ease::Hold));
        }
        batch.play_as_far_as(*frames.end());
        let track = batch.track_mut();
        track.retain(|id, key| *id != curve || !frames.contains(&key.frame));
        keys.into_iter().for_each(|key| track.put(&curve, key));
        Ok(())
    }
}
