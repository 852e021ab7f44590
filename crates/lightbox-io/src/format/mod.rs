//! The `.lightbox` format: plain JSON, with each brush, texture and seed path stored once. See
//! docs/file-format.md.

mod pack;
mod stored;
mod unpack;

use std::io::{self, Write};

use lightbox_core::{Document, Invalid};
use serde::Deserialize;
use stored::StoredDocument;

use crate::Problem;
use crate::disk::without_byte_order_mark;

const FORMAT: &str = "lightbox";
pub const VERSION: u64 = 1;

/// Writes every number exactly, and the same bytes for equal documents.
pub fn write(document: &Document, mut writer: impl Write) -> io::Result<()> {
    serde_json::to_writer(&mut writer, &pack::pack(document))?;
    writer.write_all(b"\n")
}

pub fn read(text: &str) -> Result<Document, Problem> {
    let text = without_byte_order_mark(text);
    match serde_json::from_str::<StoredDocument>(text) {
        Ok(stored) if stored.format == FORMAT && stored.version == VERSION => {
            let document = unpack::unpack(stored)?;
            document.validate()?;
            Ok(document)
        }
        _ => Err(diagnose(text)),
    }
}

/// Reads a file that failed again, slowly, to say why. Another format or version is named before any field.
fn diagnose(text: &str) -> Problem {
    #[derive(Deserialize)]
    struct Header {
        format: Option<String>,
        version: Option<u64>,
    }
    if text.trim_start().starts_with('[') {
        return Problem::NotADocument("it is a JSON array, as a script is".to_owned());
    }
    if text.trim_start().starts_with('<') {
        return Problem::NotADocument("it is XML; `lightbox import` makes a document of an SVG".to_owned());
    }
    match serde_json::from_str::<Header>(text) {
        Err(error) => Problem::NotADocument(error.to_string()),
        Ok(Header { format, .. }) if format.as_deref() != Some(FORMAT) => {
            Problem::NotADocument(format!("its `format` is not \"{FORMAT}\""))
        }
        Ok(Header { version: Some(version), .. }) if version != VERSION => Problem::Version(version),
        Ok(_) => {
            let traced = serde_path_to_error::deserialize::<_, StoredDocument>(
                &mut serde_json::Deserializer::from_str(text),
            );
            traced.err().map_or_else(|| Invalid::new("", "cannot be read"), Invalid::from).into()
        }
    }
}
