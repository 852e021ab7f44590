//! What is set up to be exported, and the export that is running.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::JoinHandle;

use lightbox_core::Progress;
use lightbox_core::evaluate::Evaluator;
use lightbox_io::FileError;
use lightbox_io::export::{Format, Options, Report, Source, export, png};
use lightbox_render::{View, cpu};

use super::{Editor, Notice};

#[derive(Clone, PartialEq)]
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
    pub plan: ExportPlan,
    pub path: PathBuf,
    pub started: std::time::Instant,
    pub progress: Arc<Progress>,
    pub thread: JoinHandle<Result<Report, FileError>>,
}

impl Editor {
    /// An export starts with the clip that is being worked on. With none, it has all frames if they run on past the last clip.
    pub(super) fn plan_clip(&mut self) {
        let (picked, document) = (self.clip().map(|clip| clip.id.clone()), self.document().clone());
        let options = &mut self.export_plan.options;
        if picked != options.clip {
            (options.clip, options.from, options.to) = (picked, None, None);
        }
        let runs_on =
            document.pose_track.clips.last().is_some_and(|last| last.to + 1 < document.frame_count());
        options.from = options.from.or((runs_on && options.clip.is_none()).then_some(0));
    }

    /// The name that a new export would have.
    pub fn export_name(&self) -> String {
        let (name, format) = (self.session.name(), self.export_plan.options.format);
        match format.ending() {
            Some(ending) => format!("{name}.{ending}"),
            None if format == Format::Png => format!("{name} frames"),
            None => format!("{name} {}", format!("{format:?}").to_lowercase()),
        }
    }

    /// Writes this frame in the pose that shows, which may be a test pose.
    pub fn export_picture(&mut self, path: &Path) -> Result<(), FileError> {
        let (frame, document) = (self.posed(), self.document());
        let view = View::whole(document.canvas.size(), 1.0).map_err(|error| FileError::new(path, error))?;
        png(
            &cpu::render(
                Evaluator::default().evaluate_frame(&frame),
                view.through(document.lens(self.frame())),
            ),
            path,
        )?;
        self.notice = Some(Notice::Info(format!("Exported {}", path.display())));
        Ok(())
    }

    /// Exports the committed document on a thread of its own.
    pub fn start_export(&self, plan: ExportPlan, path: &Path) -> Export {
        let (options, target) = (plan.options.clone(), path.to_owned());
        let (progress, thread) =
            self.with_sources(&plan, move |sources, progress| export(sources, &options, &target, progress));
        Export { plan, path: path.to_owned(), started: std::time::Instant::now(), progress, thread }
    }

    /// Does some work with the documents of a plan, on a thread of its own.
    pub fn with_sources<T: Send + 'static>(
        &self,
        plan: &ExportPlan,
        work: impl FnOnce(&[Source], &Progress) -> Result<T, FileError> + Send + 'static,
    ) -> (Arc<Progress>, JoinHandle<Result<T, FileError>>) {
        let (name, document, progress) = (
            self.session.name().to_owned(),
            self.session.history.document().clone(),
            Arc::<Progress>::default(),
        );
        let (others, watched) = (
            Vec::from_iter(plan.others.iter().filter(|_| plan.options.format == Format::Sheet).cloned()),
            progress.clone(),
        );
        let thread = std::thread::spawn(move || {
            let loaded = others.iter().map(|file| {
                Ok((file.file_stem().unwrap_or_default().to_string_lossy(), lightbox_io::load(file)?))
            });
            let loaded = loaded.collect::<Result<Vec<_>, FileError>>()?;
            let sources = [Source { name: &name, document: &document }]
                .into_iter()
                .chain(loaded.iter().map(|(name, document)| Source { name, document }));
            work(&Vec::from_iter(sources), &watched)
        });
        (progress, thread)
    }
}
