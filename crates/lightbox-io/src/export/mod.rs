//! A document as pictures, video, sprite sheets and live rigs. An export appears whole or not at all.

mod apng;
mod atlas;
mod dragonbones;
mod frames;
mod gif;
mod godot;
mod mp4;
mod names;
mod options;
mod png;
pub mod rig;
mod sheet;
mod sheet_data;
mod staging;

use std::path::Path;

pub use dragonbones::dragonbones_rig;
use frames::Reel;
use lightbox_core::document::EmbeddedFile;
use lightbox_core::{Document, Progress};
use lightbox_render::Image;
pub use options::{Format, Layout, Options};
pub use png::{encode as encode_png, png};
use staging::Staging;

use crate::{FileError, Problem};

/// A document, and the name that its files and its clips go by.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub name: &'a str,
    pub document: &'a Document,
}

/// What an export did.
#[derive(Debug)]
pub struct Report {
    /// What was written, in a few words.
    pub summary: String,
    /// All that was approximated or lost, a sentence each.
    pub notes: Vec<String>,
}

/// Writes the file `path`, or for a format of several files, into that folder. Only a sheet takes more than one source.
pub fn export(
    sources: &[Source],
    options: &Options,
    path: &Path,
    progress: &Progress,
) -> Result<Report, FileError> {
    let attempt = || {
        options.check(sources.len(), path)?;
        let (source, mut staging) = (sources[0], Staging::new(path, options.format.ending().is_none())?);
        let reel = || Reel::new(source.document, options, progress);
        let mut report = match options.format {
            Format::Png => png::sequence(&reel()?, &mut staging),
            Format::Gif => gif::write(&reel()?, &mut staging),
            Format::Apng => apng::write(&reel()?, &mut staging),
            Format::Mp4 => mp4::write(&reel()?, &mut staging),
            Format::Sheet => sheet::write(sources, options, &mut staging, progress),
            Format::Rig => rig::write(source, options, &mut staging, progress),
            Format::Godot => godot::write(source, options, &mut staging, progress),
            Format::DragonBones => dragonbones::write(source, options, &mut staging, progress),
        }?;
        report.notes.extend(sources.iter().filter_map(|source| options.left_out(source.document)));
        advance(progress, 0.0)?;
        staging.commit()?;
        Ok(report)
    };
    attempt().map_err(|problem: Problem| {
        FileError::new(path, if progress.is_cancelled() { Problem::Cancelled } else { problem })
    })
}

/// The first page of a sheet, at most `longest` pixels a side.
pub fn sheet_preview(
    sources: &[Source],
    options: &Options,
    longest: u32,
    progress: &Progress,
) -> Result<(Image, Report), Problem> {
    let folder = tempfile::tempdir()?;
    let report = export(sources, options, folder.path(), progress).map_err(|error| error.problem)?;
    let page = std::fs::read(folder.path().join(names::file_stem(sources[0].name) + ".png"))?;
    Ok((crate::import::pixels(&EmbeddedFile(page.into()), longest)?, report))
}

/// Whether a folder has files that an export of a document called `name` may replace or delete.
pub fn may_replace(name: &str, format: Format, folder: &Path) -> bool {
    let stem = if format == Format::Png { "frame_".to_owned() } else { names::file_stem(name) };
    let is_ours = |file: &str| {
        file.starts_with(&stem) && [".png", ".json", ".tscn"].iter().any(|ending| file.ends_with(ending))
    };
    std::fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .any(|entry| is_ours(&entry.file_name().to_string_lossy()))
}

fn advance(progress: &Progress, share: f64) -> Result<(), Problem> {
    progress.advance(share).map_err(|_| Problem::Cancelled)
}
