//! Brings files into the document or the brush.

use std::path::Path;
use std::sync::Arc;

use lightbox_core::animate::mouth_places;
use lightbox_core::edit::{Cues, LipSync, SetReference, SetSound, SetTiming};
use lightbox_core::{Id, limits};
use lightbox_io::{FileError, import};

use crate::editor::tools::Workspace;
use crate::editor::{Command, Editor, Notice};

pub(super) fn add_reference(path: &Path, editor: &mut Editor) -> Result<(), FileError> {
    let (image, name) = (import::image_file(path)?, path.file_stem().unwrap_or_default().to_string_lossy());
    let is_taken = |id: &Id| editor.document().references.iter().any(|reference| reference.id == *id);
    let id = Id::unique(&name, is_taken);
    editor.apply(
        "Add Reference",
        &[SetReference { image: Some(image), ..SetReference::of(id.clone()) }.into()],
    );
    editor.picked_reference = Some(id);
    Ok(())
}

pub(super) fn add_view(path: &Path, editor: &mut Editor) -> Result<(), FileError> {
    let name = Id::unique(&path.file_stem().unwrap_or_default().to_string_lossy(), |_| false);
    editor.add_view(import::view(name, path)?);
    Ok(())
}

pub(super) fn load_tip(path: &Path, editor: &mut Editor) -> Result<(), FileError> {
    editor.brush.tip = Some(Arc::new(import::texture(path)?));
    // On a fine, close-set brush its shape would not show.
    let settings = &mut editor.brush.settings;
    (settings.size, settings.spacing) = (settings.size.max(48.0), settings.spacing.max(0.25));
    editor.notice =
        Some(Notice::Info("The brush has the new tip. Edit Brush can keep it as a preset.".to_owned()));
    Ok(())
}

/// It begins with the frames that are being worked on, and the timeline grows to hold it.
pub(super) fn add_sound(path: &Path, editor: &mut Editor) -> Result<(), FileError> {
    let ((audio, seconds), fps, start) =
        (import::sound_file(path)?, editor.document().timing.fps, editor.range().start);
    let (name, end) = (
        path.file_name().map(|name| name.to_string_lossy().into_owned()),
        start + (seconds * fps).ceil().min(limits::FRAMES.into()) as u32,
    );
    let sound = SetSound { audio: Some(audio), name, start: Some(start as i32), ..SetSound::default() };
    editor.run(Command::Enter(Workspace::Animate));
    editor.apply(
        "Add Sound",
        &[
            sound.into(),
            SetTiming { fps, frames: end.clamp(editor.timeline_length(), limits::FRAMES) }.into(),
        ],
    );
    Ok(())
}

/// Keys the picked swap, or if that is no mouth chart, the first that is.
pub(super) fn lip_sync(cues: Cues, editor: &mut Editor) {
    let (mouths, swaps) = (
        Vec::from_iter(cues.mouths.iter().map(|cue| cue.1.as_str())),
        editor.swap().into_iter().chain(&editor.document().armature.swaps),
    );
    let fitting = swaps.into_iter().find(|swap| !mouth_places(&mouths, &swap.symbols).contains(&None));
    let Some(swap) = fitting.or(editor.swap()).map(|swap| swap.id.clone()) else { return };
    let start = editor.document().sound.is_none().then(|| editor.range().start as i32);
    editor.run(Command::Enter(Workspace::Animate));
    editor.apply(
        "Lip-Sync",
        &[LipSync { swap: swap.clone(), file: None, voice: None, cues: Some(cues), start }.into()],
    );
    editor.notice.get_or_insert(Notice::Info(format!(
        "Keyed the mouths of “{swap}”. Tap a symbol on any frame to change one."
    )));
}
