//! What is set up to be exported, and the export that is running.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::JoinHandle;

use lightbox_core::Progress;
use lightbox_io::FileError;
use lightbox_io::export::{Format, Options, Report, Source, export};

use super::Editor;

#[derive(Clone)]
pub struct ExportPlan {
    pub options: Options,
    /// Further documents for a sheet. They are read as they are saved.
    pub others: Vec<PathBuf>,
}

impl Default for ExportPlan {
    fn default() -> Self {
        Self { options: Options::new(Format::Png), others: Vec::new() }
    }
}

pub struct Export {
    pub path: PathBuf,
    pub progress: Arc<Progress>,
    pub thread: JoinHandle<Result<Report, FileError>>,
}

impl Editor {
    /// The name that a new export would have.
    pub fn export_name(&self) -> String {
        let (name, format) = (self.session.name(), self.export_plan.options.format);
        match format.ending() {
            Some(ending) => format!("{name}.{ending}"),
            None if format == Format::Png => format!("{name} frames"),
            None => format!("{name} {}", format!("{format:?}").to_lowercase()),
        }
    }

    /// Exports the committed document on a thread of its own, and keeps the plan so that it can be repeated.
    pub fn start_export(&mut self, plan: ExportPlan, path: &Path) -> Export {
        self.last_export = Some((plan.clone(), path.to_owned()));
        let (name, document, progress) = (
            self.session.name().to_owned(),
            self.session.history.document().clone(),
            Arc::<Progress>::default(),
        );
        let (target, watched) = (path.to_owned(), progress.clone());
        let thread = std::thread::spawn(move || {
            let others = plan.others.iter().filter(|_| plan.options.format == Format::Sheet);
            let loaded = others.map(|file| {
                Ok((file.file_stem().unwrap_or_default().to_string_lossy(), lightbox_io::load(file)?))
            });
            let loaded = loaded.collect::<Result<Vec<_>, FileError>>()?;
            let sources = [Source { name: &name, document: &document }]
                .into_iter()
                .chain(loaded.iter().map(|(name, document)| Source { name, document }));
            export(&Vec::from_iter(sources), &plan.options, &target, &watched)
        });
        Export { path: path.to_owned(), progress, thread }
    }
}
