//! Sound files.

use std::io::Cursor;
use std::path::Path;

use lightbox_core::document::EmbeddedFile;
use symphonia::core::errors::Error;
use symphonia::core::formats::TrackType;
use symphonia::core::io::MediaSourceStream;

use crate::disk::read_as;
use crate::{FileError, Problem};

/// The most samples in a sound: over 45 minutes at 48 kHz, in 512 MB.
const LONGEST: usize = 1 << 27;

/// A decoded sound.
#[derive(Debug, Default)]
pub struct Samples {
    /// Samples a second.
    pub rate: u32,
    /// Left and right.
    pub pairs: Vec<[i16; 2]>,
}

impl Samples {
    pub fn seconds(&self) -> f64 {
        self.pairs.len() as f64 / f64::from(self.rate)
    }
}

/// The bytes of a file that is known to decode, and its length in seconds.
pub fn sound_file(path: &Path) -> Result<(EmbeddedFile, f64), FileError> {
    read_as(path, |bytes| {
        let file = EmbeddedFile(bytes.into());
        decode_sound(&file).map(|samples| (file, samples.seconds()))
    })
}

/// Channels beyond two are mixed into both sides. A file that is cut off gives what it has, and a damaged stretch is silent.
pub fn decode_sound(file: &EmbeddedFile) -> Result<Samples, Problem> {
    let failed = |error: Error| Problem::Sound(error.to_string());
    let source = MediaSourceStream::new(Box::new(Cursor::new(file.0.clone())), Default::default());
    let mut format = symphonia::default::get_probe()
        .probe(&Default::default(), source, Default::default(), Default::default())
        .map_err(failed)?;
    let track = format
        .default_track(TrackType::Audio)
        .and_then(|track| Some((track.id, track.codec_params.as_ref()?.audio()?)));
    let (track, codec) = track.ok_or_else(|| Problem::Sound("it has no sound in it".to_owned()))?;
    let mut decoder =
        symphonia::default::get_codecs().make_audio_decoder(codec, &Default::default()).map_err(failed)?;
    let (mut samples, mut block) = (Samples::default(), Vec::<i16>::new());
    while let Ok(Some(packet)) = format.next_packet() {
        match (packet.track_id == track).then(|| decoder.decode(&packet)) {
            Some(Ok(decoded)) => {
                samples.rate = decoded.spec().rate();
                decoded.copy_to_vec_interleaved(&mut block);
                samples.pairs.extend(block.chunks(decoded.spec().channels().count().max(1)).map(|all| {
                    let (sides, rest) = all.split_at(all.len().min(2));
                    let middle: i32 = rest.iter().map(|&sample| i32::from(sample)).sum();
                    [sides[0], sides[sides.len() - 1]]
                        .map(|side| ((i32::from(side) + middle) / (1 + rest.len() as i32)) as i16)
                }));
            }
            Some(Err(Error::DecodeError(_))) => {
                samples.pairs.resize(samples.pairs.len() + packet.dur.get().min(1 << 16) as usize, [0; 2])
            }
            Some(Err(error)) => return Err(failed(error)),
            None => {}
        }
        if samples.pairs.len() > LONGEST {
            return Err(Problem::Sound(format!(
                "it is longer than {} minutes",
                LONGEST / samples.rate.max(1) as usize / 60
            )));
        }
    }
    if samples.rate == 0 { Err(Problem::Sound("it has no sound in it".to_owned())) } else { Ok(samples) }
}
