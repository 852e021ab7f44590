//! Scripts, with the files that they name.

use std::path::Path;
use std::sync::Arc;

use lightbox_core::Invalid;
use lightbox_core::edit::{Edit, EditError, parse_script};

use crate::disk::without_byte_order_mark;
use crate::{Problem, import};

/// Reads a script, and loads the files that it names from `folder`.
pub fn read_script(text: &str, folder: &Path) -> Result<Vec<Edit>, Problem> {
    let mut edits = parse_script(without_byte_order_mark(text))?;
    for (index, edit) in edits.iter_mut().enumerate() {
        let op = edit.op();
        let failed = |field, error: &dyn std::fmt::Display| EditError {
            index,
            op: Some(op.to_owned()),
            invalid: Invalid::new(field, error),
        };
        match edit {
            Edit::AddTexture(add) if add.image.is_none() => {
                let loaded = add.file.take().map(|file| import::texture(&folder.join(file))).transpose();
                add.image = loaded.map_err(|error| failed("file", &error))?.map(Arc::new);
            }
            Edit::SetReference(set) => match &set.image {
                Some(image) => {
                    drop(import::pixels(image, u32::MAX).map_err(|error| failed("image", &error))?)
                }
                None => {
                    let loaded =
                        set.file.take().map(|file| import::image_file(&folder.join(file))).transpose();
                    set.image = loaded.map_err(|error| failed("file", &error))?;
                }
            },
            Edit::SetSound(set) => match (&set.audio, &set.file) {
                (Some(audio), _) => {
                    drop(import::decode_sound(audio).map_err(|error| failed("audio", &error))?)
                }
                (None, Some(file)) => {
                    set.audio = Some(
                        import::sound_file(&folder.join(file)).map_err(|error| failed("file", &error))?.0,
                    );
                    set.name =
                        set.name.take().or(file.file_name().map(|name| name.to_string_lossy().into_owned()));
                    set.file = None;
                }
                (None, None) => {}
            },
            Edit::LipSync(sync) if sync.cues.is_none() => {
                let loaded = sync
                    .file
                    .take()
                    .map(|file| import::cues(&folder.join(file), sync.voice.as_deref()))
                    .transpose();
                sync.cues = loaded.map_err(|error| failed("file", &error))?;
            }
            _ => {}
        }
    }
    Ok(edits)
}
