//! One document: its file, its history and the change in progress.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lightbox_core::document::{Canvas, Layer, Timing};
use lightbox_core::edit::{Edit, EditError};
use lightbox_core::evaluate::Stage;
use lightbox_core::{Color, Document, History};
use lightbox_io::FileError;
use lightbox_io::import::Loss;
use lightbox_io::recovery::Origin;

/// An SVG has no true size, so a small one opens enlarged to this height.
const LEAST_SVG_HEIGHT: u32 = 1080;

pub struct Session {
    pub history: History,
    /// Where Save writes.
    pub path: Option<PathBuf>,
    name: String,
    /// The document that needs no saving, if there is one.
    saved: Option<Arc<Document>>,
    preview: Option<Arc<Document>>,
    /// What the earlier part of a long drag has made, which its previews then start from.
    settled: Option<Arc<Document>>,
    /// The file as this session last read or wrote it.
    stamp: Option<Stamp>,
}

/// When a file was last written, and its length.
type Stamp = (std::time::SystemTime, u64);

fn stamp(path: &Path) -> Option<Stamp> {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

impl Session {
    pub fn untitled(document: Document) -> Self {
        let document = Arc::new(document);
        Self {
            history: History::new(document.clone()),
            path: None,
            name: "Untitled".to_owned(),
            saved: Some(document),
            preview: None,
            settled: None,
            stamp: None,
        }
    }

    /// Work that was never saved, as it stood when `written`. Save writes it to the file that it came from, but
    /// asks first if that has changed since.
    pub fn recovered(
        document: Document,
        Origin { name, path }: Origin,
        written: std::time::SystemTime,
    ) -> Self {
        Self {
            name,
            stamp: path.as_deref().and_then(stamp).filter(|stamp| stamp.0 <= written),
            path,
            saved: None,
            ..Self::untitled(document)
        }
    }

    /// With a name, but no file.
    pub fn named(name: &str, document: Document) -> Self {
        Self { name: name.to_owned(), ..Self::untitled(document) }
    }

    /// The work that a crash would lose, if there is any.
    pub fn unsaved_work(&self) -> Option<(Arc<Document>, Origin)> {
        let origin = || Origin {
            name: self.name.clone(),
            path: self.path.as_deref().and_then(|path| std::path::absolute(path).ok()),
        };
        self.has_unsaved_work().then(|| (self.history.document().clone(), origin()))
    }

    /// A white sheet with one layer.
    pub fn blank() -> Self {
        Self::blank_of(Canvas::default().width, Canvas::default().height)
    }

    pub fn blank_of(width: u32, height: u32) -> Self {
        Self::untitled(Document {
            canvas: Canvas { width, height, background: Some(Color::WHITE) },
            timing: Timing { frames: Some(24), ..Timing::default() },
            layers: vec![Arc::new(Layer::new("Layer 1".into()))],
            ..Document::default()
        })
    }

    pub fn of_file(path: &Path) -> Result<Self, FileError> {
        let stamp = stamp(path);
        Ok(Self { stamp, ..Self::untitled(lightbox_io::load(path)?).at(path) })
    }

    /// Opens a document, or imports an SVG as a new one and gives what that lost.
    pub fn open(path: &Path) -> Result<(Self, BTreeMap<Loss, usize>), FileError> {
        if !lightbox_io::import::is_svg(path) {
            return Ok((Self::of_file(path)?, BTreeMap::new()));
        }
        let mut imported = lightbox_io::import::svg(path, None)?;
        if imported.document.canvas.size().max_element() < LEAST_SVG_HEIGHT {
            imported = lightbox_io::import::svg(path, Some(LEAST_SVG_HEIGHT)).unwrap_or(imported);
        }
        Ok((Self { path: None, ..Self::untitled(imported.document).at(path) }, imported.losses))
    }

    /// The same session, which Save will write to `path`.
    pub fn at(self, path: &Path) -> Self {
        Self { path: Some(path.to_owned()), name: stem(path), ..self }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn shown(&self) -> &Arc<Document> {
        self.preview.as_ref().unwrap_or(self.history.document())
    }

    pub fn has_unsaved_work(&self) -> bool {
        self.saved.as_ref().is_none_or(|saved| !Arc::ptr_eq(saved, self.history.document()))
    }

    /// Writes the committed document. If that fails, the work still counts as unsaved.
    pub fn save(&mut self, path: &Path) -> Result<(), FileError> {
        // Saving twice must not push out the previous save.
        let is_on_disk = !self.has_unsaved_work()
            && self.path.as_deref() == Some(path)
            && self.stamp.is_some()
            && self.stamp == stamp(path);
        if !is_on_disk {
            lightbox_io::save(self.history.document(), path)?;
        }
        self.saved = Some(self.history.document().clone());
        (self.path, self.name, self.stamp) = (Some(path.to_owned()), stem(path), stamp(path));
        Ok(())
    }

    /// Whether another program has written the file since this session read or wrote it.
    pub fn changed_on_disk(&self) -> bool {
        self.path.as_deref().and_then(stamp).is_some_and(|now| Some(now) != self.stamp)
    }

    /// Takes the file's document as a new step, so that Undo brings back the present one.
    pub fn reload(&mut self) -> Result<(), FileError> {
        let Some(path) = &self.path else { return Ok(()) };
        let (stamp, document) = (stamp(path), Arc::new(lightbox_io::load(path)?));
        self.history.commit("Reload", document.clone());
        (self.saved, self.stamp) = (Some(document), stamp);
        self.discard_preview();
        Ok(())
    }

    /// Shows `edits` applied to the committed document. If they fail, the last preview stays.
    pub fn preview(&mut self, edits: &[Edit], stage: &Stage) -> Result<(), EditError> {
        let base = self.settled.as_ref().unwrap_or(self.history.document());
        match edits {
            [] => self.preview = self.settled.clone(),
            _ => self.show(base.edited_on(edits, stage, &Arc::default())?),
        }
        Ok(())
    }

    /// Makes later previews start from the present one.
    pub fn settle(&mut self) {
        self.settled = self.preview.clone();
    }

    /// Makes `document` the preview. A drag makes every mark that it has passed anew at each sample, so those
    /// that are as they were in the last preview are shared with it, and are not drawn again.
    pub fn show(&mut self, mut document: Document) {
        for (layer, last) in document.layers.iter_mut().zip(self.preview.iter().flat_map(|last| &last.layers))
        {
            let drawings = Arc::get_mut(layer).into_iter().flat_map(|layer| layer.drawings.values_mut());
            for (drawing, last) in drawings.zip(last.drawings.values()) {
                let marks =
                    Arc::get_mut(drawing).into_iter().flat_map(|drawing| &mut drawing.marks).zip(&last.marks);
                marks
                    .filter(|(mark, last)| !Arc::ptr_eq(mark, last) && **mark == **last)
                    .for_each(|(mark, last)| *mark = last.clone());
            }
        }
        self.preview = Some(Arc::new(document));
    }

    /// Makes the preview one step of undo, unless it changes nothing.
    pub fn commit(&mut self, label: &str) {
        self.settled = None;
        if let Some(document) = self.preview.take().filter(|preview| preview != self.history.document()) {
            self.history.commit(label, document);
        }
    }

    pub fn discard_preview(&mut self) {
        (self.preview, self.settled) = (None, None);
    }
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
