//! H.264 video with AAC sound, by a pipe to ffmpeg.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::process::{Command, Stdio};

use lightbox_core::document::Sound;

use super::{Reel, Report, Staging};
use crate::Problem;
use crate::import::decode_sound;

/// Players want 4:2:0 with even sides, and guess the colours wrongly unless they are told. The pixels are sRGB.
const PICTURE: &str = "scale=out_color_matrix=bt709:flags=accurate_rnd+full_chroma_int,format=yuv420p \
    -c:v libx264 -crf 16 -preset faster -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -movflags +faststart -fflags +bitexact -f mp4";

pub(super) fn write(reel: &Reel, staging: &mut Staging) -> Result<Report, Problem> {
    let (size, [frames, seconds], log) = (reel.view.size, reel.rate(), staging.scratch("log"));
    let mut command = Command::new("ffmpeg");
    command.args(
        format!(
            "-v error -f rawvideo -pix_fmt rgba -s {}x{} -framerate {frames}/{seconds} -i -",
            size.x, size.y
        )
        .split(' '),
    );
    if let Some(sound) = &reel.document.sound {
        let rate = write_sound(sound, reel, File::create(staging.scratch("sound"))?)?;
        command
            .args(format!("-f s16le -ar {rate} -ac 2 -i").split(' '))
            .arg(staging.scratch("sound"))
            .args("-c:a aac -b:a 192k -ar 48000".split(' '));
    }
    let [red, green, blue, _] = reel.background.0;
    command
        .args(
            format!("-vf pad=ceil(iw/2)*2:ceil(ih/2)*2:color=0x{red:02x}{green:02x}{blue:02x},{PICTURE}")
                .split_whitespace(),
        )
        .arg(staging.only())
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(File::create(&log)?);
    let mut ffmpeg = command.spawn().map_err(|error| {
        Problem::Export(format!("MP4 needs the program ffmpeg, which did not start: {error}"))
    })?;
    let mut pipe = ffmpeg.stdin.take().expect("it was asked for");
    let sent = reel.each(
        &reel.all(),
        1.0,
        |_, image| Ok(image.bytes().to_vec()),
        |_, bytes| Ok(pipe.write_all(&bytes)?),
    );
    if let Err(Problem::Cancelled) = sent {
        _ = ffmpeg.kill();
    }
    drop(pipe);
    if !ffmpeg.wait()?.success() && !matches!(sent, Err(Problem::Cancelled)) {
        return Err(Problem::Export(format!(
            "ffmpeg failed: {}",
            String::from_utf8_lossy(&fs::read(log)?).trim()
        )));
    }
    let is_odd = (size % 2).max_element() > 0;
    sent.map(|()| {
        reel.report(is_odd.then(|| {
            format!(
                "An MP4's sides must be even, so it was padded to {} x {} px.",
                size.x + size.x % 2,
                size.y + size.y % 2
            )
        }))
    })
}

/// Exactly the samples of the reel's frames, with silence where the sound has none. Gives their rate.
fn write_sound(sound: &Sound, reel: &Reel, file: File) -> Result<u32, Problem> {
    let (samples, mut file) = (decode_sound(&sound.audio)?, BufWriter::new(file));
    let [from, to] = [reel.frames.start, reel.frames.end]
        .map(|frame| sound.sample_at(frame.into(), &reel.document.timing, samples.rate));
    let pairs = (from..to)
        .map(|at| usize::try_from(at).ok().and_then(|at| samples.pairs.get(at).copied()).unwrap_or_default());
    pairs
        .flatten()
        .try_for_each(|sample| file.write_all(&((f64::from(sample) * sound.volume) as i16).to_le_bytes()))?;
    file.flush().map(|()| samples.rate).map_err(|error: io::Error| error.into())
}
