//! What is kept beside a document or inside it: recovery copies, preferences, references and tips.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use lightbox_app::editor::presets::BUILT_IN;
use lightbox_app::editor::tools::Tool;
use lightbox_app::editor::{Command, Preferences, Session};
use lightbox_core::brush::Texture;
use lightbox_io::import;
use lightbox_io::recovery::{Autosave, Origin, orphans};
use serde_json::json;

use crate::editor::{arc, drag, editor_of};
use crate::support::*;

fn autosave(root: &Path, delay: Duration) -> Autosave {
    Autosave::start(root, delay, |error| panic!("{error}")).unwrap()
}

/// Leaves the work as a window does that ends without being closed.
pub fn crash_with(root: &Path, session: &Session) {
    autosave(root, Duration::from_secs(3600)).keep(session.unsaved_work());
}

#[test]
fn untitled_work_is_offered_after_a_crash_and_not_after_a_clean_exit() {
    let (root, mut editor) = (tempfile::tempdir().unwrap(), editor_of(sheet(json!([]))));
    editor.pointer(drag(&arc([128.0, 128.0], 0.0, 90.0, 9)));
    crash_with(root.path(), &editor.session);

    let (mut found, next) = (orphans(root.path()), autosave(root.path(), Duration::ZERO));
    assert!(found.len() == 1 && orphans(root.path()).is_empty(), "only one window is offered it");
    let (document, origin) = next.adopt(found.remove(0)).unwrap();
    assert_eq!(
        (&document, &origin),
        (&**editor.document(), &Origin { name: "Untitled".to_owned(), path: None })
    );
    let file = tempfile::NamedTempFile::new().unwrap();
    let stale = Session::recovered(
        document,
        Origin { path: Some(file.path().to_owned()), ..origin },
        std::time::UNIX_EPOCH,
    );
    assert!(
        stale.has_unsaved_work() && stale.changed_on_disk(),
        "a file that is newer than the copy is not just overwritten"
    );
    assert!(orphans(root.path()).is_empty(), "a living window's copy is no orphan");
    next.keep(None);
    drop(next);
    assert_eq!(fs::read_dir(root.path()).unwrap().count(), 0);
}

#[test]
fn an_autosave_in_the_middle_of_a_stroke_does_not_disturb_it() {
    let (root, events) = (tempfile::tempdir().unwrap(), drag(&arc([128.0, 128.0], 0.0, 200.0, 40)));
    let [mut plain, mut saving] = [(); 2].map(|()| editor_of(sheet(json!([]))));
    for editor in [&mut plain, &mut saving] {
        editor.run(Command::AddLayer);
        editor.pointer(events[..20].to_vec());
    }
    let autosave = autosave(root.path(), Duration::ZERO);
    autosave.keep(saving.session.unsaved_work());
    let copy = fs::read_dir(root.path()).unwrap().next().unwrap().unwrap().path().join("work.lightbox");
    assert!((0..6000).any(|_| copy.exists() || {
        std::thread::sleep(Duration::from_millis(10));
        false
    }));
    assert_eq!(lightbox_io::load(&copy).unwrap(), **saving.session.history.document());
    [&mut plain, &mut saving].into_iter().for_each(|editor| editor.pointer(events[20..].to_vec()));
    assert_eq!(saving.document(), plain.document());
}

#[test]
fn preferences_last_and_a_remapped_key_leaves_its_old_command() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut preferences) = (folder.path().join("new/preferences.json"), Preferences::default());
    assert_eq!(preferences.remap(Command::Undo, Some("B")), Some(Command::Use(Tool::Brush)));
    preferences.presets.extend(BUILT_IN.iter().find(|preset| preset.tip.is_some()).cloned());
    preferences.note_recent(&path);
    preferences.save(&path).unwrap();
    let loaded = Preferences::load(&path).unwrap();
    assert_eq!(
        (&loaded, loaded.keys(Command::Undo), loaded.keys(Command::Use(Tool::Brush))),
        (&preferences, vec!["B"], vec![])
    );
    fs::write(&path, r#"{"scale": 0}"#).unwrap();
    assert!(Preferences::load(&path).unwrap_err().to_string().contains("`scale`"));
}

#[test]
fn a_reference_is_saved_moved_by_the_pen_and_left_out_of_the_picture() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("photo.jpg");
    image::RgbImage::from_pixel(40, 20, [200, 30, 30].into()).save(&path).unwrap();
    let mut editor = editor_of(reloaded(&sheet(json!({"op": "setReference", "id": "photo", "file": path}))));
    (editor.picked_reference, editor.tool) = (Some("photo".into()), Tool::Select);
    editor.pointer(drag(&[[10.0, 10.0, 1.0], [30.0, 5.0, 1.0]]));
    let reference = &editor.document().references[0];
    assert_near(reference.center, [148.0, 123.0]);
    assert_eq!(import::pixels(&reference.image, 10).unwrap().size.to_array(), [10, 5]);
    assert_eq!(ink(&picture(editor.document(), 0)), 0.0);
    assert!(edit(editor.document(), json!({"op": "removeReference", "id": "photo"})).references.is_empty());
    assert!(
        try_edit(editor.document(), json!({"op": "setReference", "id": "x", "image": "AAAA"}))
            .unwrap_err()
            .contains("field `image`")
    );
}

#[test]
fn a_gimp_brush_becomes_a_tip() {
    let folder = tempfile::tempdir().unwrap();
    let read = |depth: u32, pixels: &[u8]| {
        let header = [30, 2, 2, 1, depth].map(u32::to_be_bytes).concat();
        fs::write(folder.path().join("a.GBR"), [&header, &b"GIMP\0\0\0\x19a\0"[..], pixels].concat())
            .unwrap();
        import::texture(&folder.path().join("a.GBR")).map(Arc::new)
    };
    assert_eq!(*read(1, &[255, 40]).unwrap(), Texture::new(2, 1, vec![255, 40]).unwrap());
    assert_eq!(
        *read(4, &[0, 0, 0, 128, 255, 255, 255, 255]).unwrap(),
        Texture::new(2, 1, vec![128, 0]).unwrap()
    );
    assert!(read(1, &[255]).unwrap_err().to_string().contains("cut short"));
}
