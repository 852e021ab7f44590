//! Saving and loading, and the layering of the crates.

use std::fs;
use std::io::{self, Write};

use lightbox_app::editor::{Command, Editor, Session};
use lightbox_io::{format, load, save, write_atomically};
use serde_json::{Value, json};

use crate::corpus::marks;
use crate::support::*;

#[test]
fn a_save_that_fails_after_any_number_of_bytes_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let (path, old, new) = (folder.path().join("a.lightbox"), sheet(arm()), saved(&sheet(marks(json!({})))));
    save(&old, &path).unwrap();
    for written in (0..new.len()).step_by(97) {
        let failing = |file: &mut dyn Write| {
            file.write_all(&new.as_bytes()[..written]).and_then(|()| file.flush())?;
            Err(io::ErrorKind::StorageFull.into())
        };
        assert!(
            write_atomically(&path, failing)
                .unwrap_err()
                .to_string()
                .contains("a.lightbox: cannot be written")
        );
        assert_eq!(load(&path).unwrap(), old);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}

#[test]
fn edits_after_an_undo_are_saved_and_a_failed_save_counts_for_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut editor) = (
        folder.path().join("a.lightbox"),
        Editor::new(Session::untitled(sheet(json!([arm(), marks(json!({}))])))),
    );
    editor.run(Command::AddLayer);
    editor.session.save(&path).unwrap();
    editor.run(Command::Undo);
    assert!(editor.session.has_unsaved_work());
    editor.run(Command::LockLayer);
    assert!(editor.session.save(&folder.path().join("missing/a.lightbox")).is_err());
    assert!(editor.session.has_unsaved_work());
    editor.session.save(&path).unwrap();
    assert!(!editor.session.has_unsaved_work());
    assert_eq!(load(&path).unwrap(), **editor.document());
}

#[cfg(unix)]
#[test]
fn a_save_follows_a_link_and_spares_a_read_only_file() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let (real, link) = (folder.path().join("real"), folder.path().join("link"));
    fs::write(&real, "").unwrap();
    symlink(&real, &link).unwrap();
    save(&sheet(arm()), &link).unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o444)).unwrap();
    assert!(save(&sheet(json!([])), &link).unwrap_err().to_string().contains("read-only"));
    assert_eq!(load(&real).unwrap(), sheet(arm()));
}

#[test]
fn a_damaged_document_is_refused_with_the_place_of_the_damage() {
    let good: Value =
        serde_json::from_str(&saved(&sheet(json!([arm(), marks(json!({"upper": 1}))])))).unwrap();
    let mark = "/layers/0/drawings/0/marks/3";
    let cases = [
        ("/version".to_owned(), json!(2), "format version 2"),
        ("/format".to_owned(), json!("other"), "not a Lightbox document"),
        ("/canvas/width".to_owned(), json!("wide"), "`canvas.width`"),
        (
            "/armature/bones/0".to_owned(),
            json!({"id": "upper", "parent": "lower", "head": [0, 0], "tip": [0, 0]}),
            "`armature.bones[0].parent`",
        ),
        (format!("{mark}/stroke/seed"), json!(99), "`layers[0].drawings[0].marks[3].stroke.seed`"),
        (format!("{mark}/weights"), json!({"tail": [1]}), "there is no bone \"tail\""),
        (format!("{mark}/weights"), json!({"upper": [0.5]}), "do not sum to 1"),
        (format!("{mark}/id"), json!("f1"), "is used twice"),
        ("/seeds/0/points".to_owned(), json!([]), "needs at least one point"),
    ];
    for (pointer, value, expected) in cases {
        let mut bad = good.clone();
        *bad.pointer_mut(&pointer).unwrap() = value;
        let message = format::read(&bad.to_string()).unwrap_err().to_string();
        assert!(message.contains(expected), "{pointer}: {message}");
    }
}

#[test]
fn imports_point_up_the_list_of_crates() {
    let crates = repository().join("crates");
    let forbidden = [
        (
            "lightbox-core",
            &["lightbox_render", "lightbox_io", "wgpu", "egui", "kurbo", "std::fs", "std::time", "std::env"]
                [..],
        ),
        ("lightbox-render", &["lightbox_io", "egui", "Document", "::edit", "std::fs"]),
        ("lightbox-io", &["lightbox_app", "egui"]),
        ("lightbox-app/src/editor", &["egui", "winit", "crate::gui", "crate::cli"]),
        ("lightbox-app/src/screen", &["egui", "crate::gui", "crate::cli"]),
        ("lightbox-app/src/pen", &["egui::", "crate::gui", "crate::editor"]),
    ];
    for (root, words) in forbidden {
        let (mut pending, mut read) = (vec![crates.join(root)], 0);
        while let Some(path) = pending.pop() {
            if path.is_dir() {
                pending.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
            } else if path.extension().is_some_and(|ending| ending == "rs") {
                let text = fs::read_to_string(&path).unwrap();
                let mut code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
                assert_eq!(
                    code.find(|line| words.iter().any(|word| line.contains(word))),
                    None,
                    "{}",
                    path.display()
                );
                read += 1;
            }
        }
        assert!(read > 0, "{root}");
    }
}

#[test]
fn a_change_by_another_program_is_noticed_and_reloading_can_be_undone() {
    let folder = tempfile::tempdir().unwrap();
    let (path, ours, theirs) = (folder.path().join("a.lightbox"), sheet(json!([])), sheet(arm()));
    save(&ours, &path).unwrap();
    let (mut session, _) = Session::open(&path).unwrap();
    assert!(!session.changed_on_disk());
    save(&theirs, &path).unwrap();
    assert!(session.changed_on_disk());
    session.reload().unwrap();
    assert!(**session.shown() == theirs && !session.changed_on_disk() && !session.has_unsaved_work());
    session.history.undo();
    assert!(**session.shown() == ours && session.has_unsaved_work());
}
