//! The sound track, and lip-sync.

use std::path::Path;
use std::process::Command as Program;

use lightbox_app::editor::{Command, Editor};
use lightbox_app::speaker::Head;
use lightbox_core::Document;
use lightbox_core::animate::mouth_chart;
use lightbox_core::evaluate::Frame;
use lightbox_io::import::{decode_sound, sound_file};
use serde_json::{Value, json};

use crate::editor::editor_of;
use crate::support::*;

/// One second of mono at 48 kHz, silent but for a 500 Hz tone from 0.5 s to 0.75 s.
pub fn write_tone(path: &Path) {
    let sample = |at: u32| if (24_000..36_000).contains(&at) { (f64::from(at) / 96.0 * std::f64::consts::TAU).cos() * 16_000.0 } else { 0.0 } as i16;
    let words = |words: &[u32]| Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()));
    let data = Vec::from_iter((0..48_000).flat_map(|at| sample(at).to_le_bytes()));
    let parts = [
        b"RIFF",
        &words(&[96_036])[..],
        b"WAVEfmt ",
        &words(&[16, 0x1_0001, 48_000, 96_000, 0x10_0002]),
        b"data",
        &words(&[96_000]),
        &data,
    ];
    std::fs::write(path, parts.concat()).unwrap();
}

fn with_tone(folder: &Path, fps: f64) -> Document {
    write_tone(&folder.join("tone.wav"));
    sheet(
        json!([{"op": "setTiming", "fps": fps, "frames": 24}, {"op": "setSound", "file": folder.join("tone.wav")}]),
    )
}

#[test]
fn sound_does_not_drift_and_is_kept_in_the_document() {
    for (fps, sample) in [(24.0, 480_000), (24000.0 / 1001.0, 480_480)] {
        let document = reloaded(&with_tone(tempfile::tempdir().unwrap().path(), fps));
        let sound = document.sound.unwrap();
        assert_eq!(
            (sound.sample_at(240.0, &document.timing, 48_000), sound.name.as_str()),
            (sample, "tone.wav")
        );
        assert_eq!(decode_sound(&sound.audio).unwrap().seconds(), 1.0);
    }
    assert_refused(
        &sheet(json!([])),
        json!({"op": "setSound", "file": repository().join("LICENSE")}),
        "not a WAV, MP3",
    );
}

#[test]
#[ignore = "needs ffmpeg"]
fn every_format_decodes_to_the_same_time() {
    let folder = tempfile::tempdir().unwrap();
    write_tone(&folder.path().join("tone.wav"));
    for (name, options) in [
        ("a.mp3", "-ac 2"),
        ("a.ogg", "-ar 44100"),
        ("a.flac", "-ac 6"),
        ("a.wav", "-c:a pcm_f32le"),
        ("b.wav", "-c:a pcm_s24le"),
    ] {
        let mut ffmpeg = Program::new("ffmpeg");
        assert!(
            ffmpeg
                .current_dir(&folder)
                .args(["-v", "error", "-i", "tone.wav"])
                .args(options.split(' '))
                .arg(name)
                .status()
                .unwrap()
                .success()
        );
        let samples = decode_sound(&sound_file(&folder.path().join(name)).unwrap().0).unwrap();
        let onset = samples.pairs.iter().position(|pair| pair[0].abs() > 2000).unwrap() as f64
            / f64::from(samples.rate);
        assert!(
            (onset - 0.5).abs() < 0.003 && (samples.seconds() - 1.0).abs() < 0.03,
            "{name}: {onset}, {}",
            samples.seconds()
        );
    }
}

/// The milliseconds of the next so many in which the head gives any sound.
fn heard(head: &mut Head, milliseconds: usize) -> Vec<usize> {
    let mut out = vec![0.0; milliseconds * 64];
    head.fill(&mut out, 2, 32_000);
    out.chunks(64)
        .enumerate()
        .filter(|(_, block)| block.iter().any(|sample| sample.abs() > 0.01))
        .map(|(at, _)| at)
        .collect()
}

#[test]
fn playing_loops_with_the_picture_and_stepping_plays_the_frame() {
    let (mut editor, mut head): (Editor, _) =
        (editor_of(with_tone(tempfile::tempdir().unwrap().path(), 24.0)), Head::default());
    while editor.tape().is_none() {
        editor.tick(0.0);
    }
    assert!(!head.follow(&editor, 0.0) && heard(&mut head, 1000).is_empty());
    editor.go_to(6);
    editor.run(Command::Play);
    editor.tick(5.0);
    assert!(head.follow(&editor, 5.0));
    assert_eq!(heard(&mut head, 1600), Vec::from_iter((250..500).chain(1250..1500)));
    // A device that has run ahead is put back.
    head.follow(&editor, 5.25);
    assert_eq!(heard(&mut head, 500), Vec::from_iter(0..250));
    editor.run(Command::Play);
    head.follow(&editor, 6.0);
    assert!(heard(&mut head, 1000).is_empty());
    editor.go_to(13);
    assert!(head.follow(&editor, 6.0));
    assert_eq!(heard(&mut head, 500), Vec::from_iter(0..80));
}

fn synced(symbols: Value, file: &str, more: Value) -> Result<Vec<String>, String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("timing"), file).unwrap();
    let script = json!([{"op": "addSwap", "id": "mouth", "symbols": symbols}, merged(json!({"op": "lipSync", "swap": "mouth", "file": folder.path().join("timing")}), more)]);
    let document = reloaded(&try_edit(&sheet(json!({"op": "setStep", "interval": 5})), script)?);
    Ok([0, 11, 12, 23, 24]
        .map(|frame| Frame::new(&document, frame).showing.symbols[&"mouth".into()].to_string())
        .into())
}

#[test]
fn a_cue_at_half_a_second_is_frame_twelve_in_every_format_and_on_either_chart() {
    let files = [
        "1.00\tX\n0.00\tX\n0.50\tE\n",
        r#"{"metadata": {"duration": 1.1}, "mouthCues": [{"start": 0.5, "end": 1, "value": "E"}, {"start": 1.0, "end": 1.1, "value": "X"}]}"#,
        "MohoSwitch1\n1 rest\n13 O\n25 rest\n",
        "lipsync version 1\noh.wav\n12\n14\n1\n\tAnna\n\tOh\n\t1\n\t\tOh\n\t\t6\n\t\t11\n\t\t1\n\t\t\tOh 6 11 1\n\t\t\t\t6 O\n",
    ];
    for file in files
        .into_iter()
        .flat_map(|file| [file.to_owned(), format!("\u{feff}{}", file.replace('\n', "\r\n"))])
    {
        assert_eq!(
            synced(json!(Vec::from_iter(mouth_chart())), &file, json!({})).unwrap(),
            ["rest", "rest", "O", "O", "rest"]
        );
        assert_eq!(
            synced(json!(["A", "B", "C", "D", "E", "F"]), &file, json!({})).unwrap(),
            ["A", "A", "E", "E", "A"]
        );
    }
    assert_eq!(
        synced(json!(["shut", "open"]), "0.5 open", json!({"start": 12})).unwrap(),
        ["shut", "shut", "shut", "shut", "open"]
    );
}

#[test]
fn bad_timing_is_named_with_its_line() {
    for (file, reason) in [
        ("0.0\tX\n\n0.5\tQ\n", r#"line 3: "mouth" has no symbol for the mouth "Q""#),
        (
            "{\"mouthCues\": [\n{\"start\": 0, \"value\": \"X\"},\n{\"start\": 1, \"value\": \"Q\"}]}",
            "line 3",
        ),
        ("0.0\tX\nsoon\tA\n", r#"line 2: expected a number, not "soon""#),
        ("lipsync version 1\na.wav\n24\n9\n1\nAnna\n", "cut off at line 7"),
        ("1e12\tX\n", "off the timeline"),
        ("", "no mouth"),
    ] {
        let error = synced(json!(["X", "A"]), file, json!({})).unwrap_err();
        assert!(error.contains(reason), "{error}");
    }
}
