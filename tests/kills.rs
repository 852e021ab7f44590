//! No work is lost when the program is killed, the disk is full, or the graphics device goes.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use lightbox_app::editor::{Editor, Session};
use lightbox_core::Document;
use lightbox_io::recovery::{Autosave, orphans};
use lightbox_io::{load, save};
use serde_json::json;

use crate::editor::{arc, drag};
use crate::support::*;

/// Tells a child of the test below which folder to work in.
const VICTIM: &str = "LIGHTBOX_TEST_VICTIM";

fn strokes(document: &Document) -> usize {
    marks_of(document).len()
}

/// Draws, autosaves and saves as fast as it can, and prints how many strokes each save held.
fn work_until_killed(folder: &Path) -> ! {
    let path = folder.join("art.lightbox");
    let mut editor = Editor::new(Session::of_file(&path).unwrap());
    let autosave =
        Autosave::start(&folder.join("recovery"), Duration::ZERO, |error| panic!("{error}")).unwrap();
    loop {
        for _ in 0..3 {
            editor.pointer(drag(&arc([128.0, 128.0], 0.0, 200.0, 40)));
            autosave.keep(editor.session.unsaved_work());
        }
        editor.session.save(&path).unwrap();
        println!("saved {}", strokes(editor.document()));
    }
}

#[test]
fn after_200_kills_the_file_its_previous_save_and_the_recovery_copy_always_open() {
    if let Some(folder) = std::env::var_os(VICTIM) {
        work_until_killed(folder.as_ref());
    }
    let (name, mut recovered) = (std::thread::current().name().unwrap().to_owned(), 0);
    let start = sheet(
        (0..60).map(|y| stroke(json!({"size": 3}), crate::corpus::wave(y.into()), json!({}))).collect(),
    );
    for round in 0..200 {
        let folder = tempfile::tempdir().unwrap();
        let (path, root) = (folder.path().join("art.lightbox"), folder.path().join("recovery"));
        save(&start, &path).unwrap();
        let mut child = Command::new(std::env::current_exe().unwrap());
        child.args([&name, "--exact", "--nocapture"]).env(VICTIM, folder.path()).stdout(Stdio::piped());
        let mut child = child.spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines().map_while(Result::ok);
        let mut saves = lines.filter_map(|line| line.split_once("saved ")?.1.parse::<usize>().ok());
        let first = saves.next().unwrap();
        std::thread::sleep(Duration::from_micros(round * 7919 % 30_000));
        child.kill().and_then(|()| child.wait()).unwrap();

        let reported = saves.last().unwrap_or(first);
        assert!(strokes(&load(&path).unwrap()) >= reported);
        let previous = path.with_added_extension("bak");
        assert!(!previous.exists() || strokes(&load(&previous).unwrap()) >= reported - 3);
        for orphan in orphans(&root) {
            Autosave::start(&root, Duration::ZERO, drop).unwrap().adopt(orphan).unwrap();
            recovered += 1;
        }
    }
    assert!(recovered > 0);
}

#[test]
fn the_previous_save_is_kept_and_two_windows_on_one_file_notice_each_other() {
    let folder = tempfile::tempdir().unwrap();
    let (path, first) = (folder.path().join("猫 №1.lightbox"), sheet(json!([])));
    save(&first, &path).unwrap();
    let [mut one, other] = [(); 2].map(|()| Editor::new(Session::of_file(&path).unwrap()));
    one.pointer(drag(&arc([128.0, 128.0], 0.0, 90.0, 9)));
    (0..2).for_each(|_| one.session.save(&path).unwrap());
    assert_eq!(load(&folder.path().join("猫 №1.lightbox.bak")).unwrap(), first);
    assert_eq!(load(&path).unwrap(), **one.document());
    assert!(other.session.changed_on_disk() && !one.session.changed_on_disk());
}

#[test]
#[ignore = "needs Xorg with its dummy and inputtest drivers, xdotool, Vulkan and root"]
fn the_real_window_survives_a_lost_device_and_leaves_its_work_when_killed() {
    let mut python = Command::new("python3");
    python.arg("-B").arg(repository().join("tools/mishaps.py")).args([BINARY, "2"]);
    assert!(python.env("LIGHTBOX_CANVAS", "gpu").status().unwrap().success());
}
