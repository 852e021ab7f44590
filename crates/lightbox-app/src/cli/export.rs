//! The export command.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use lightbox_core::{Color, Id, Progress};
use lightbox_io::export::{self, Format, Options, Source};
use lightbox_io::{FileError, load};

use super::args::{ClipArg, ScaleArg};
use super::{Outcome, protect};

#[derive(clap::Args)]
pub(super) struct Export {
    /// The document. A sheet takes several.
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[arg(long, value_enum)]
    format: Format,
    /// The file of a GIF, APNG or MP4. For the other formats, the folder to write into.
    #[arg(short, long, value_name = "PATH")]
    out: PathBuf,
    #[command(flatten)]
    scale: ScaleArg,
    #[command(flatten)]
    clip: ClipArg,
    /// The first frame.
    #[arg(long, value_name = "N")]
    from: Option<u32>,
    /// The last frame.
    #[arg(long, value_name = "N")]
    to: Option<u32>,
    /// Show the canvas, and not what the camera sees.
    #[arg(long)]
    no_camera: bool,
    /// `transparent`, or a colour, in place of the canvas's. A sheet is transparent unless this is given.
    #[arg(long, value_name = "#RRGGBB", value_parser = background)]
    background: Option<Color>,
    /// Lay frames out in equal cells, in place of packing them.
    #[arg(long, help_heading = "Sheets")]
    grid: bool,
    /// Keep the empty margins of frames.
    #[arg(long, help_heading = "Sheets")]
    no_trim: bool,
    /// Store equal frames again.
    #[arg(long, help_heading = "Sheets")]
    no_merge: bool,
    /// Empty pixels round each frame.
    #[arg(long, value_name = "PX", help_heading = "Sheets", default_value_t = Options::new(Format::Sheet).padding)]
    padding: u32,
    /// The longest side of a page, or of a rig's atlas.
    #[arg(long, value_name = "PX", help_heading = "Sheets", default_value_t = Options::new(Format::Sheet).page)]
    page: u32,
}

fn background(text: &str) -> Result<Color, String> {
    if text == "transparent" { Ok(Color::CLEAR) } else { text.to_owned().try_into() }
}

impl Export {
    fn options(&self) -> Outcome<Options> {
        Ok(Options {
            format: self.format,
            clip: self.clip.clip.clone().map(Id::try_from).transpose()?,
            from: self.from,
            to: self.to,
            scale: self.scale.scale,
            camera: !self.no_camera,
            background: self.background,
            layout: if self.grid { export::Layout::Grid } else { export::Layout::Packed },
            trim: !self.no_trim,
            merge: !self.no_merge,
            padding: self.padding,
            page: self.page,
        })
    }

    pub fn run(&self) -> Outcome {
        let (options, mut documents) = (self.options()?, Vec::new());
        for file in &self.files {
            protect(file, &self.out)?;
            let document = load(file)?;
            options.frames(&document).map_err(|error| FileError::new(file, error))?;
            documents.push((file.file_stem().unwrap_or_default().to_string_lossy(), document));
        }
        let sources = Vec::from_iter(documents.iter().map(|(name, document)| Source { name, document }));
        let (progress, bar) = (
            Arc::new(Progress::default()),
            ProgressBar::new(1000).with_style(ProgressStyle::with_template("{wide_bar} {percent}%  {eta}")?),
        );
        let interrupted = progress.clone();
        ctrlc::set_handler(move || interrupted.cancel())?;
        let written = std::thread::scope(|scope| {
            let ((running, ended), (bar, progress)) = (std::sync::mpsc::channel::<()>(), (&bar, &progress));
            scope.spawn(move || {
                while ended.recv_timeout(Duration::from_millis(100))
                    == Err(std::sync::mpsc::RecvTimeoutError::Timeout)
                {
                    bar.set_position((progress.done() * 1000.0) as u64);
                }
            });
            (export::export(&sources, &options, &self.out, progress), drop(running)).0
        });
        bar.finish_and_clear();
        let report = written?;
        eprintln!("{}: wrote {}", self.out.display(), report.summary);
        report.notes.iter().for_each(|note| eprintln!("  {note}"));
        Ok(())
    }
}
