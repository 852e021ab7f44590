//! Lip-sync timing: Rhubarb's TSV and JSON, Papagayo's own .pgo, and the Moho switch data that both export as .dat.

use std::path::Path;

use lightbox_core::edit::Cues;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::disk::{read_as, without_byte_order_mark};
use crate::{FileError, Problem};

/// Papagayo's mouth closes between words that lie more than so many frames apart.
const LONGEST_GAP: f64 = 2.0;

/// The timing of one voice, or of the first.
pub fn cues(path: &Path, voice: Option<&str>) -> Result<Cues, FileError> {
    let mut voices = voices(path)?;
    let place = voices.iter().position(|own| voice.is_none_or(|voice| own.0 == voice)).ok_or_else(|| {
        let names = Vec::from_iter(voices.iter().map(|own| &own.0));
        FileError::new(
            path,
            Problem::Timing(format!(
                "it has no voice {:?}; its voices are {names:?}",
                voice.unwrap_or_default()
            )),
        )
    })?;
    Ok(voices.swap_remove(place).1)
}

/// Each voice with its name. Only a .pgo file has names, or more than one.
pub fn voices(path: &Path) -> Result<Vec<(String, Cues)>, FileError> {
    let bytes = read_as(path, Ok)?;
    // Papagayo writes the spoken words in the system's own encoding, and they are not needed.
    let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n").replace('\r', "\n");
    let text = without_byte_order_mark(&text);
    let voices = match text.trim_start() {
        start if start.starts_with("lipsync version") => papagayo(Lines::of(text)),
        start if start.starts_with('{') => rhubarb_json(text).map(|cues| vec![(String::new(), cues)]),
        start => rows(text, start.starts_with("MohoSwitch")).map(|cues| vec![(String::new(), cues)]),
    };
    voices.map_err(|problem| FileError::new(path, Problem::Timing(problem)))
}

fn push(cues: &mut Cues, line: usize, time: f64, mouth: &str) {
    cues.mouths.push((time, mouth.to_owned()));
    cues.lines.push(line);
}

fn number(line: usize, word: &str) -> Result<f64, String> {
    word.parse()
        .ok()
        .filter(|number: &f64| number.is_finite())
        .ok_or_else(|| format!("line {line}: expected a number, not {word:?}"))
}

/// A time, and then a mouth.
fn cue(line: usize, row: &str) -> Result<(f64, &str), String> {
    let (time, mouth) = row
        .split_once(char::is_whitespace)
        .ok_or_else(|| format!("line {line}: expected a time and a mouth, not {row:?}"))?;
    // A spreadsheet may have quoted the cells.
    Ok((number(line, time.trim_matches('"'))?, mouth.trim().trim_matches('"')))
}

/// Moho's switch data has a heading, and counts frames from 1. Rhubarb's rows are in seconds.
fn rows(text: &str, in_frames: bool) -> Result<Cues, String> {
    let mut cues = Cues { in_frames, ..Cues::default() };
    for (line, row) in
        (1..).zip(text.lines().map(str::trim)).filter(|(_, row)| !row.is_empty()).skip(in_frames.into())
    {
        let (time, mouth) = cue(line, row)?;
        push(&mut cues, line, time - f64::from(in_frames), mouth);
    }
    Ok(cues)
}

fn rhubarb_json(text: &str) -> Result<Cues, String> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct File<'a> {
        #[serde(borrow)]
        mouth_cues: Vec<&'a RawValue>,
    }
    #[derive(Deserialize)]
    struct Cue {
        start: f64,
        value: String,
    }
    let (mut cues, mut line, mut counted) = (Cues::default(), 1, 0);
    for raw in serde_json::from_str::<File>(text).map_err(|error| error.to_string())?.mouth_cues {
        let place = raw.get().as_ptr().addr() - text.as_ptr().addr();
        line += text[std::mem::replace(&mut counted, place)..place].matches('\n').count();
        let Cue { start, value } = serde_json::from_str(raw.get())
            .map_err(|_| format!("line {line}: a cue needs a number as `start`, and a mouth as `value`"))?;
        push(&mut cues, line, start, &value);
    }
    Ok(cues)
}

/// The lines of a file, each of which has its fixed meaning, even if it is empty.
struct Lines<'a> {
    rest: std::str::Lines<'a>,
    /// That of the last one taken.
    number: usize,
}

impl<'a> Lines<'a> {
    fn of(text: &'a str) -> Self {
        let rest = text.trim_start();
        Self { rest: rest.lines(), number: text[..text.len() - rest.len()].matches('\n').count() }
    }

    fn text(&mut self) -> Result<&'a str, String> {
        self.number += 1;
        self.rest.next().map(str::trim).ok_or_else(|| format!("it is cut off at line {}", self.number))
    }

    fn skip(&mut self, count: usize) -> Result<(), String> {
        (0..count).try_for_each(|_| self.text().map(drop))
    }

    /// The last numbers on the next line.
    fn numbers<const COUNT: usize>(&mut self) -> Result<[f64; COUNT], String> {
        let (mut words, mut numbers) = (self.text()?.split_whitespace().rev(), [0.0; COUNT]);
        numbers.iter_mut().rev().try_for_each(|own| {
            number(self.number, words.next().unwrap_or_default()).map(|number| *own = number)
        })?;
        Ok(numbers)
    }

    fn count(&mut self) -> Result<std::ops::Range<u32>, String> {
        self.numbers().map(|[count]| 0..count as u32)
    }
}

/// After a heading, the sound's path, the frame rate and the length come the voices: each a name, its text and its phrases.
/// A phrase is its text, its first and last frames and its words; a word is a line with those, and then its mouths.
fn papagayo(mut lines: Lines) -> Result<Vec<(String, Cues)>, String> {
    lines.skip(2)?;
    let [fps] = lines.numbers()?;
    if fps <= 0.0 {
        return Err(format!("line {}: the frame rate must be above 0", lines.number));
    }
    lines.skip(1)?;
    let voice = |lines: &mut Lines| {
        let (name, mut cues, mut silent_from) = (lines.text()?.to_owned(), Cues::default(), None);
        lines.skip(1)?;
        for _ in lines.count()? {
            lines.skip(3)?;
            for _ in lines.count()? {
                let [first, last, mouths] = lines.numbers()?;
                if silent_from.map_or(first > 0.0, |from| first - from >= LONGEST_GAP) {
                    push(&mut cues, lines.number, silent_from.unwrap_or(0.0) / fps, "rest");
                }
                silent_from = Some(last + 1.0);
                for _ in 0..mouths as u32 {
                    let (frame, mouth) = lines.text().and_then(|row| cue(lines.number, row))?;
                    push(&mut cues, lines.number, frame / fps, mouth);
                }
            }
        }
        silent_from.into_iter().for_each(|from| push(&mut cues, lines.number, from / fps, "rest"));
        Ok((name, cues))
    };
    lines.count()?.map(|_| voice(&mut lines)).collect()
}
