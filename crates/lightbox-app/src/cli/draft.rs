//! The draft command.

use std::path::PathBuf;

use clap::ValueEnum;
use lightbox_core::Id;
use lightbox_core::assist::Task;
use lightbox_io::{load, save};

use super::{Outcome, protect};
use crate::agent::{Api, Errand, Provider};

#[derive(clap::Args)]
pub(super) struct Draft {
    file: PathBuf,
    #[arg(value_enum)]
    what: What,
    /// The document with the draft in it. FILE stays as it is.
    #[arg(short, long, value_name = "OUT")]
    out: PathBuf,
    #[arg(long, value_name = "ID")]
    layer: String,
    #[arg(long, value_name = "N", default_value_t = 0)]
    frame: u32,
    /// A bone of the part to complete.
    #[arg(long, value_name = "BONE", required_if_eq("what", "part"))]
    bone: Vec<String>,
    /// The stop to draw at.
    #[arg(long, value_name = "ID", required_if_eq("what", "stop"))]
    stop: Option<String>,
    /// What else the model should know.
    #[arg(long, value_name = "TEXT", default_value = "")]
    note: String,
    #[arg(long, value_enum, help_heading = "The model")]
    api: Api,
    #[arg(long, value_name = "NAME", help_heading = "The model")]
    model: String,
    /// Such as http://localhost:11434/v1. Without it, that of the API's makers.
    #[arg(long, help_heading = "The model")]
    url: Option<String>,
    /// The seconds that one attempt may take.
    #[arg(long, value_name = "S", default_value_t = Provider::TIMEOUT, help_heading = "The model")]
    timeout: u32,
}

#[derive(Clone, Copy, ValueEnum)]
enum What {
    /// What the pose uncovers.
    Gaps,
    /// The hidden side of a part.
    Part,
    /// The drawing at a driver's stop, such as a turn.
    Stop,
    Inbetween,
    /// A whole drawing, from the skeleton and the sheet.
    Frame,
}

impl Draft {
    pub fn run(self) -> Outcome {
        protect(&self.file, &self.out)?;
        let task = match self.what {
            What::Gaps => Task::Gaps,
            What::Part => {
                Task::Completion(self.bone.into_iter().map(Id::try_from).collect::<Result<_, _>>()?)
            }
            What::Stop => Task::Extreme(self.stop.unwrap_or_default().try_into()?, Vec::new()),
            What::Inbetween => Task::Inbetween,
            What::Frame => Task::Frame,
        };
        let provider = Provider {
            api: self.api,
            url: self.url.unwrap_or(self.api.url().to_owned()),
            model: self.model,
            timeout: self.timeout,
        };
        let (document, errand) = (
            load(&self.file)?,
            Errand {
                task,
                layer: self.layer.try_into()?,
                frame: self.frame,
                stage: Default::default(),
                note: self.note,
            },
        );
        eprintln!("Asking {} at {}", provider.model, provider.host()?);
        let edits = errand
            .draft(&document, &provider, &Default::default())
            .map_err(|failure| format!("{}: {failure}", self.file.display()))?;
        Ok(save(&document.edited(&edits)?, &self.out)?)
    }
}
