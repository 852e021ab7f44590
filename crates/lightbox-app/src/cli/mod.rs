//! The commands. Results go to standard output, and messages and progress to standard error.

mod args;
mod bench;
mod bench_gestures;
mod bench_rig;
mod bench_timeline;
mod draft;
mod export;

use std::error::Error;
use std::io::{self, BufWriter, Write};
use std::ops::Range;
use std::path::Path;
use std::process::ExitCode;

use args::{Args, Backend, ClipArg, Command, FrameArg};
use clap::{CommandFactory, Parser};

use lightbox_core::evaluate::Evaluator;
use lightbox_core::{Document, Id, edit, query};
use lightbox_io::{FileError, Problem, import, load, save};
use lightbox_render::{View, cpu, gpu};
use serde::Serialize;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// Exits 0 on success, 1 on failure and 2 on wrong usage.
pub fn run() -> ExitCode {
    let Args { file, command } = Args::parse();
    let outcome = match command {
        Some(command @ (Command::Mcp { .. } | Command::Bench { gestures: true, .. })) => execute(command),
        // As one of the pool's threads, this one need not be woken after each parallel step.
        Some(command) => rayon::ThreadPoolBuilder::new()
            .use_current_thread()
            .build_global()
            .map_err(Into::into)
            .and_then(|()| execute(command)),
        None => crate::gui::run(file.as_deref()),
    };
    outcome.map_or_else(
        |error| {
            eprintln!("lightbox: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn execute(command: Command) -> Outcome {
    match command {
        Command::Edit { file, script, out } => edit(&file, &script, out.as_deref().unwrap_or(&file)),
        Command::Import { art, out, height } => {
            protect(&art, &out)?;
            let imported = import::svg(&art, height)?;
            save(&imported.document, &out)?;
            imported
                .losses
                .iter()
                .for_each(|(loss, count)| eprintln!("{}: {loss} ({count}x)", art.display()));
            Ok(())
        }
        Command::Sample { name, out } => Ok(save(&name.document(), &out)?),
        Command::Inspect { file, frame, points } => {
            let document = load(&file)?;
            let inspection = query::inspect(&document, frame_of(&document, &file, &frame)?, points);
            let frames = frames_of(&document, &file, &frame.clip)?.len() as u32;
            print(&query::Inspection { frame: frame.frame, frames, ..inspection })
        }
        Command::Timeline { file, pairs } => print(&query::timeline(&load(&file)?, pairs)),
        Command::Render { file, out, frame, scale, backend } => {
            protect(&file, &out)?;
            let document = load(&file)?;
            let view = View::whole(document.canvas.size(), scale.scale)
                .map_err(|error| FileError::new(&file, error))?;
            let frame = frame_of(&document, &file, &frame)?;
            let (list, view) =
                (Evaluator::default().evaluate(&document, frame), view.through(document.lens(frame)));
            let image = match backend {
                Backend::Cpu => cpu::render(list, view),
                Backend::Gpu => gpu::render(&gpu::Gpu::headless()?, &list, view)?,
            };
            Ok(lightbox_io::export::png(&image, &out)?)
        }
        Command::Export(export) => export.run(),
        Command::Draft(draft) => draft.run(),
        Command::Mcp { file, allow } => crate::agent::mcp::serve(&file, &allow),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Args::command(), "lightbox", &mut script);
            Ok(io::stdout().write_all(&script)?)
        }
        Command::Bench { file, gestures: true, .. } => {
            let mut report = bench_gestures::run(load(&file)?);
            report["largeRig"] = bench_rig::run()?;
            print(&report)
        }
        Command::Bench { file, backend, clip, .. } => {
            let document = load(&file)?;
            print(&bench::run(&document, frames_of(&document, &file, &clip)?, backend)?)
        }
        Command::Schema { rig: true } => print(&lightbox_io::export::rig::schema()),
        Command::Schema { .. } => print(&edit::script_schema()),
    }
}

fn frames_of(document: &Document, file: &Path, ClipArg { clip }: &ClipArg) -> Outcome<Range<u32>> {
    let id = clip.clone().map(Id::try_from).transpose()?;
    Ok(document.frames_of(id.as_ref()).map_err(|error| FileError::new(file, error))?)
}

/// Past its end, a clip starts again if it loops, and otherwise holds.
fn frame_of(document: &Document, file: &Path, FrameArg { frame, clip }: &FrameArg) -> Outcome<u32> {
    let frames = frames_of(document, file, clip)?;
    Ok(match document.pose_track.span(frames.start).clip.filter(|_| clip.clip.is_some()) {
        Some(clip) if clip.loops => clip.from + frame % frames.len() as u32,
        Some(clip) => clip.to.min(clip.from + frame),
        None => *frame,
    })
}

fn edit(file: &Path, script: &Path, out: &Path) -> Outcome {
    protect(script, out)?;
    let exists = file.try_exists().map_err(|error| FileError::new(file, Problem::Read(error)))?;
    let document = if exists { load(file)? } else { Document::default() };
    let (name, text) = if script == "-" {
        let name = Path::new("standard input");
        (name, io::read_to_string(io::stdin()).map_err(|error| FileError::new(name, Problem::Read(error)))?)
    } else {
        (script, lightbox_io::read_text(script)?)
    };
    let edited = lightbox_io::read_script(&text, script.parent().unwrap_or(Path::new("")))
        .and_then(|edits| Ok(document.edited(&edits)?))
        .map_err(|problem| format!("{}\n{} was not changed", FileError::new(name, problem), out.display()))?;
    Ok(save(&edited, out)?)
}

/// Refuses to write one kind of file over the input that it is made from.
fn protect(input: &Path, output: &Path) -> Outcome {
    if input.canonicalize().is_ok_and(|input| output.canonicalize().is_ok_and(|output| output == input)) {
        return Err(format!(
            "{}: this is an input, and would be overwritten; name another output",
            output.display()
        )
        .into());
    }
    Ok(())
}

fn print(value: &impl Serialize) -> Outcome {
    let mut out = BufWriter::new(io::stdout().lock());
    let written =
        serde_json::to_writer(&mut out, value).map_err(io::Error::from).and_then(|()| writeln!(out));
    match written.and_then(|()| out.flush()) {
        // A reader such as `head` has all that it wants.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => Ok(other?),
    }
}
