//! The sound track, decoded on a thread of its own.

use std::sync::Arc;
use std::thread::JoinHandle;

use lightbox_core::document::EmbeddedFile;
use lightbox_io::Problem;
use lightbox_io::import::{Samples, decode_sound};

use super::Editor;

/// The samples that one peak stands for.
const BLOCK: usize = 128;

pub struct Tape {
    pub samples: Samples,
    peaks: Vec<u16>,
    loudest: u16,
}

impl Tape {
    pub fn new(samples: Samples) -> Self {
        let peaks =
            Vec::from_iter(samples.pairs.chunks(BLOCK).map(|block| {
                block.as_flattened().iter().map(|sample| sample.unsigned_abs()).max().unwrap_or(0)
            }));
        Self { loudest: peaks.iter().copied().fold(1, u16::max), peaks, samples }
    }

    /// How loud it gets between two samples, as a share of its loudest. Nothing outside the sound.
    pub fn peak(&self, from: i64, to: i64) -> Option<f32> {
        let [first, end] =
            [from, to + BLOCK as i64].map(|sample| (sample.max(0) as usize / BLOCK).min(self.peaks.len()));
        self.peaks[first..end.max(first)]
            .iter()
            .max()
            .filter(|_| to > 0)
            .map(|&peak| f32::from(peak) / f32::from(self.loudest))
    }
}

#[derive(Default)]
pub(super) struct Deck {
    file: Option<EmbeddedFile>,
    decoding: Option<JoinHandle<Result<Tape, Problem>>>,
    tape: Option<Arc<Tape>>,
}

impl Editor {
    pub fn tape(&self) -> Option<&Arc<Tape>> {
        self.deck.tape.as_ref()
    }

    pub fn is_decoding(&self) -> bool {
        self.deck.decoding.is_some()
    }

    pub(super) fn load_tape(&mut self) {
        let file = self.document().sound.as_ref().map(|sound| sound.audio.clone());
        let address = |file: &Option<EmbeddedFile>| file.as_ref().map(|file| file.0.as_ptr());
        if address(&file) != address(&self.deck.file) {
            let decoding =
                file.clone().map(|file| std::thread::spawn(move || decode_sound(&file).map(Tape::new)));
            self.deck = Deck { file, decoding, tape: None };
        }
        match self.deck.decoding.take_if(|thread| thread.is_finished()).map(JoinHandle::join) {
            Some(Ok(Ok(tape))) => self.deck.tape = Some(Arc::new(tape)),
            Some(Ok(Err(problem))) => self.refuse(format!("The sound track is {problem}")),
            Some(Err(_)) => self.refuse("The sound track cannot be decoded.".to_owned()),
            None => {}
        }
    }
}
