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
        if let Edit::AddTexture(add) = edit
            && add.image.is_none()
            && let Some(file) = add.file.take()
        {
            let failed =
                |error| EditError { index, op: Some(op.to_owned()), invalid: Invalid::new("file", error) };
            add.image = Some(Arc::new(import::texture(&folder.join(file)).map_err(failed)?));
        }
    }
    Ok(edits)
}
