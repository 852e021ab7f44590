//! Scripts, with the files that they name.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lightbox_core::Invalid;
use lightbox_core::edit::{AddView, Edit, EditError, parse_script};

use crate::disk::without_byte_order_mark;
use crate::{Problem, import};

/// Reads a script, and loads the files that it names from `folder`.
pub fn read_script(text: &str, folder: &Path) -> Result<Vec<Edit>, Problem> {
    read_script_with(text, |file| Ok(folder.join(file)))
}

/// `locate` gives the path of a file that the script names, or says why that may not be read.
pub fn read_script_with(
    text: &str,
    locate: impl Fn(&Path) -> Result<PathBuf, String>,
) -> Result<Vec<Edit>, Problem> {
    let mut edits = parse_script(without_byte_order_mark(text))?;
    for (index, edit) in edits.iter_mut().enumerate() {
        let checked = check_embedded(edit)
            .and_then(|()| load_file(edit, &locate).map_err(|error| Invalid::new("file", error)));
        checked.map_err(|invalid| EditError { index, op: Some(edit.op().to_owned()), invalid })?;
    }
    Ok(edits)
}

fn check_embedded(edit: &Edit) -> Result<(), Invalid> {
    let picture =
        |image| import::pixels(image, u32::MAX).map(drop).map_err(|error| Invalid::new("image", error));
    match edit {
        Edit::SetReference(set) => set.image.iter().try_for_each(picture),
        Edit::AddView(add) => add.image.iter().try_for_each(picture),
        Edit::SetSound(set) => set
            .audio
            .iter()
            .try_for_each(|audio| import::decode_sound(audio).map(drop))
            .map_err(|error| Invalid::new("audio", error)),
        _ => Ok(()),
    }
}

/// An edit that has both a file and its contents is left to refuse that.
fn load_file(
    edit: &mut Edit,
    locate: impl Fn(&Path) -> Result<PathBuf, String>,
) -> Result<(), Box<dyn Error>> {
    match edit {
        Edit::AddTexture(add)
            if add.image.is_none()
                && let Some(file) = add.file.clone() =>
        {
            (add.file, add.image) = (None, Some(Arc::new(import::texture(&locate(&file)?)?)))
        }
        Edit::SetReference(set)
            if set.image.is_none()
                && let Some(file) = set.file.clone() =>
        {
            (set.file, set.image) = (None, Some(import::image_file(&locate(&file)?)?))
        }
        Edit::AddView(add)
            if add.image.is_none()
                && let Some(file) = add.file.clone() =>
        {
            *add = AddView { copy_of: add.copy_of.take(), ..import::view(add.id.clone(), &locate(&file)?)? };
        }
        Edit::SetSound(set)
            if set.audio.is_none()
                && let Some(file) = set.file.clone() =>
        {
            (set.file, set.audio) = (None, Some(import::sound_file(&locate(&file)?)?.0));
            set.name = set.name.take().or(file.file_name().map(|name| name.to_string_lossy().into_owned()));
        }
        Edit::LipSync(sync)
            if sync.cues.is_none()
                && let Some(file) = sync.file.clone() =>
        {
            (sync.file, sync.cues) = (None, Some(import::cues(&locate(&file)?, sync.voice.as_deref())?))
        }
        _ => {}
    }
    Ok(())
}
