//! The command line, as `--help` describes it.

use std::path::PathBuf;

use clap::{Parser, Subcommand, ValueEnum, value_parser};
use lightbox_core::limits;

/// Draw and rig 2D characters whose strokes are re-drawn in every pose.
#[derive(Parser)]
#[command(name = "lightbox", version, args_conflicts_with_subcommands = true)]
pub(super) struct Args {
    /// A document or an SVG to open in the window.
    pub file: Option<PathBuf>,
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Apply a script of edits to a document: all of it, or none.
    Edit {
        /// The document. If it does not exist, the script starts from an empty one.
        file: PathBuf,
        /// A JSON array of edits, or `-` for standard input. `lightbox schema` describes it.
        script: PathBuf,
        /// Write the result here, and leave FILE as it is.
        #[arg(short, long)]
        out: Option<PathBuf>,
    },
    /// Make a document of an SVG, and list what could not be carried exactly.
    Import {
        art: PathBuf,
        /// The document to write.
        #[arg(short, long, value_name = "FILE")]
        out: PathBuf,
        /// Scale the art and the canvas to this height.
        #[arg(long, value_name = "PX", value_parser = value_parser!(u32).range(1..=i64::from(limits::CANVAS_SIDE)))]
        height: Option<u32>,
    },
    /// Write one of the sample documents.
    Sample {
        name: crate::samples::Sample,
        #[arg(short, long, value_name = "FILE")]
        out: PathBuf,
    },
    /// Print a frame, as posed, in JSON.
    Inspect {
        file: PathBuf,
        #[command(flatten)]
        frame: FrameArg,
        /// Include each mark's points and weights.
        #[arg(long)]
        points: bool,
    },
    /// Print the clips, the keys and each layer's drawings in JSON.
    Timeline {
        file: PathBuf,
        /// Include how the inbetweener pairs the marks of each drawing with those of the next.
        #[arg(long)]
        pairs: bool,
    },
    /// Draw one frame to a PNG with straight alpha.
    Render {
        file: PathBuf,
        #[arg(short, long, value_name = "OUT.png")]
        out: PathBuf,
        #[command(flatten)]
        frame: FrameArg,
        #[command(flatten)]
        scale: ScaleArg,
        #[arg(long, value_enum, default_value_t)]
        backend: Backend,
    },
    /// Write frames, a video, a sprite sheet or a live rig.
    Export(super::export::Export),
    /// Ask a model to draft marks, and write the result as another document.
    Draft(super::draft::Draft),
    /// Serve a document to an agent, by the Model Context Protocol on standard input and output.
    Mcp {
        /// The document. If it does not exist, it starts empty.
        file: PathBuf,
        /// A folder that the agent may read from, and export or save copies into.
        #[arg(long, value_name = "FOLDER")]
        allow: Vec<PathBuf>,
    },
    /// Print the script that completes commands in a shell.
    Completions { shell: clap_complete::Shell },
    /// Play every frame afresh, and print the median times in JSON.
    Bench {
        file: PathBuf,
        #[arg(long, value_enum, default_value_t)]
        backend: Backend,
        /// Time drawing, rigging and animating on the CPU, in place of playing.
        #[arg(long, conflicts_with = "backend")]
        gestures: bool,
        #[command(flatten)]
        clip: ClipArg,
    },
    /// Print the JSON Schema of a script.
    Schema {
        /// Print that of an exported rig instead.
        #[arg(long)]
        rig: bool,
    },
}

#[derive(clap::Args)]
pub(super) struct FrameArg {
    /// The frame, counted from 0.
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = value_parser!(u32).range(..i64::from(limits::FRAMES)))]
    pub frame: u32,
    #[command(flatten)]
    pub clip: ClipArg,
}

#[derive(clap::Args)]
pub(super) struct ClipArg {
    /// Work on this clip alone. Its frames count from 0.
    #[arg(long, value_name = "NAME")]
    pub clip: Option<String>,
}

#[derive(clap::Args)]
pub(super) struct ScaleArg {
    /// Pixels in the picture to a pixel of the canvas. Strokes are re-stamped at that size.
    #[arg(long, value_name = "S", default_value_t = 1.0, value_parser = positive)]
    pub scale: f64,
}

fn positive(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|number: &f64| number.is_finite() && *number > 0.0)
        .ok_or("must be a number above 0")
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub(super) enum Backend {
    /// The exact reference.
    #[default]
    Cpu,
    /// Compute shaders on any adapter, software too.
    Gpu,
}
