//! What can be chosen for an export.

use std::ops::Range;
use std::path::Path;

use lightbox_core::{Color, Document, Id, Invalid};

use crate::Problem;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
#[value(rename_all = "lower")]
pub enum Format {
    /// A folder of numbered frames.
    Png,
    Gif,
    /// An animated PNG.
    Apng,
    /// A video with sound. It needs ffmpeg.
    Mp4,
    /// A sprite sheet, with JSON in Aseprite's layout.
    Sheet,
    /// Lightbox's own rig JSON.
    Rig,
    /// A Godot 4 scene.
    Godot,
    /// DragonBones 5.5.
    DragonBones,
}

impl Format {
    /// That of its one file. Nothing for a format that is written into a folder.
    pub fn ending(self) -> Option<&'static str> {
        match self {
            Self::Gif => Some("gif"),
            Self::Apng => Some("png"),
            Self::Mp4 => Some("mp4"),
            _ => None,
        }
    }

    /// Whether it holds bones and meshes, in place of frames.
    pub fn is_rig(self) -> bool {
        matches!(self, Self::Rig | Self::Godot | Self::DragonBones)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Packed,
    /// Equal cells, in rows.
    Grid,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    pub format: Format,
    /// Only this clip.
    pub clip: Option<Id>,
    /// The first and the last frame, counted from the clip's start if there is one.
    pub from: Option<u32>,
    pub to: Option<u32>,
    /// Pixels in the result to a pixel of the canvas.
    pub scale: f64,
    /// Whether frames are seen through the camera.
    pub camera: bool,
    /// In place of the canvas's, or for a sheet, of none.
    pub background: Option<Color>,
    pub layout: Layout,
    /// Whether a sheet leaves out the empty margins of its frames.
    pub trim: bool,
    /// Whether a sheet stores equal frames once.
    pub merge: bool,
    /// Empty pixels round each frame of a sheet.
    pub padding: u32,
    /// The most pixels along a side of a sheet's page, or of a rig's atlas.
    pub page: u32,
}

/// A run of frames that an engine plays by name.
pub(super) struct Take {
    pub name: String,
    pub frames: Range<u32>,
    pub loops: bool,
}

impl Options {
    pub const PAGES: std::ops::RangeInclusive<u32> = 64..=16_384;
    pub const PADDINGS: std::ops::RangeInclusive<u32> = 0..=64;

    pub fn new(format: Format) -> Self {
        let (scale, layout) = (1.0, Layout::Packed);
        Self {
            format,
            clip: None,
            from: None,
            to: None,
            scale,
            camera: true,
            background: None,
            layout,
            trim: true,
            merge: true,
            padding: 2,
            page: 4096,
        }
    }

    pub(super) fn check(&self, sources: usize, path: &Path) -> Result<(), Problem> {
        Invalid::outside(Self::PAGES, "page", self.page).and(Invalid::outside(
            Self::PADDINGS,
            "padding",
            self.padding,
        ))?;
        if sources != 1 && (sources == 0 || self.format != Format::Sheet) {
            return Err(Problem::Export("only a sheet takes several documents".to_owned()));
        }
        let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_other = |own: &&str| {
            ending != *own
                && ["png", "gif", "mp4", "jpg", "svg", "json", crate::EXTENSION].contains(&ending.as_str())
        };
        self.format
            .ending()
            .filter(is_other)
            .map_or(Ok(()), |own| Err(Problem::Export(format!("its name should end in .{own}"))))
    }

    pub fn frames(&self, document: &Document) -> Result<Range<u32>, Invalid> {
        let all = document.frames_of(self.clip.as_ref())?;
        let (from, last) = (self.from.unwrap_or(0), all.len() as u32 - 1);
        Invalid::outside(0..=last, "from", from).and(Invalid::outside(
            from..=last,
            "to",
            self.to.unwrap_or(last),
        ))?;
        Ok(all.start + from..all.start + self.to.unwrap_or(last) + 1)
    }

    /// The chosen frames as one take; or with no choice, every clip.
    pub(super) fn takes(&self, document: &Document) -> Result<Vec<Take>, Invalid> {
        let (frames, clips) = (self.frames(document)?, &document.pose_track.clips);
        if !self.takes_every_clip(document) {
            let clip = clips.iter().find(|clip| clip.from <= frames.start && frames.end <= clip.to + 1);
            return Ok(vec![Take {
                name: clip.map_or("animation", |clip| clip.id.as_str()).to_owned(),
                frames,
                loops: clip.is_none_or(|clip| clip.loops),
            }]);
        }
        Ok(clips
            .iter()
            .map(|clip| Take { name: clip.id.to_string(), frames: clip.frames(), loops: clip.loops })
            .collect())
    }

    /// How many frames the clips hold, if the document is exported clip by clip.
    pub fn frames_in_clips(&self, document: &Document) -> Option<usize> {
        let (clips, has_takes) =
            (&document.pose_track.clips, self.format == Format::Sheet || self.format.is_rig());
        (has_takes && self.takes_every_clip(document))
            .then(|| clips.iter().map(|clip| clip.frames().len()).sum())
    }

    fn takes_every_clip(&self, document: &Document) -> bool {
        !document.pose_track.clips.is_empty() && self.clip.is_none() && self.from.or(self.to).is_none()
    }

    /// Says so if that leaves frames out.
    pub(super) fn left_out(&self, document: &Document) -> Option<String> {
        let outside = (document.frame_count() as usize).saturating_sub(self.frames_in_clips(document)?);
        (outside > 0).then(|| {
            format!(
                "{outside} of the frames lie in no clip, and were left out; an export of all frames, from 0, has them"
            )
        })
    }

    /// What lies behind the art. A video has no alpha, so there that is on white.
    pub fn paper(&self, document: &Document) -> Color {
        let is_sprite = self.format == Format::Sheet || self.format.is_rig();
        let own = self
            .background
            .filter(|_| !self.format.is_rig())
            .or(document.canvas.background.filter(|_| !is_sprite))
            .unwrap_or(Color::CLEAR);
        if self.format == Format::Mp4 { own.on_white() } else { own }
    }
}
