//! The server for agents.

use std::io::{BufRead, BufReader, Lines, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use lightbox_app::editor::Session;
use serde_json::{Value, json};

use crate::gaps::notched;
use crate::support::*;

struct Agent(Child, Lines<BufReader<ChildStdout>>);

impl Agent {
    fn start(folder: &Path, arguments: &str) -> Self {
        let mut command = Command::new(BINARY);
        let mut child = command
            .current_dir(folder)
            .args(arguments.split(' '))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let mut agent = Self(child, lines);
        agent.ask("initialize", json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}));
        writeln!(
            agent.0.stdin.as_ref().unwrap(),
            r#"{{"jsonrpc": "2.0", "method": "notifications/initialized"}}"#
        )
        .unwrap();
        agent
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        writeln!(
            self.0.stdin.as_ref().unwrap(),
            "{}",
            json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        )
        .unwrap();
        serde_json::from_str::<Value>(&self.1.next().unwrap().unwrap()).unwrap()["result"].take()
    }

    fn call(&mut self, name: &str, arguments: Value) -> Result<String, String> {
        let result = self.ask("tools/call", json!({"name": name, "arguments": arguments}));
        let text = result["content"][0]["text"].as_str().unwrap().to_owned();
        if result["isError"] == true { Err(text) } else { Ok(text) }
    }

    fn add_layer(&mut self, id: &str) {
        self.call("edit", json!({"edits": [{"op": "addLayer", "id": id}]})).unwrap();
    }
}

impl Drop for Agent {
    fn drop(&mut self) {
        drop(self.0.stdin.take());
        assert!(self.0.wait().unwrap().success());
    }
}

#[test]
fn an_agent_reads_and_writes_only_where_it_may() {
    let folder = tempfile::tempdir().unwrap();
    ["work", "out"].into_iter().for_each(|name| std::fs::create_dir(folder.path().join(name)).unwrap());
    lightbox_io::export::png(&picture(&notched(), 0), &folder.path().join("private.png")).unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink(folder.path(), folder.path().join("out/link")).unwrap();
    lightbox_io::save(&notched(), &folder.path().join("work/a.lightbox")).unwrap();
    let mut agent = Agent::start(folder.path(), "mcp work/a.lightbox --allow out");
    for path in ["a.gif", "../a.gif", "../out/link/a.gif", "../out/new/../../a.gif", "../outside/a.gif"] {
        assert!(
            agent.call("export", json!({"format": "gif", "path": path})).unwrap_err().contains("outside"),
            "{path}"
        );
    }
    assert!(agent.call("save", json!({"copy": "../b.lightbox"})).is_err());
    let reference = json!({"edits": [{"op": "setReference", "id": "r", "file": "../private.png"}]});
    assert!(agent.call("edit", reference).unwrap_err().contains("outside"));
    agent.call("export", json!({"format": "gif", "path": "../out/new/a.gif"})).unwrap();
    assert!(folder.path().join("out/new/a.gif").is_file() && !folder.path().join("a.gif").exists());
}

#[test]
fn an_agent_and_the_window_never_save_over_one_another() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.lightbox");
    lightbox_io::save(&notched(), &path).unwrap();
    let (mut agent, window) =
        (Agent::start(folder.path(), "mcp a.lightbox"), Session::of_file(&path).unwrap());
    agent.add_layer("agent's");
    agent.call("save", json!({})).unwrap();
    assert!(window.changed_on_disk());

    let artist_adds = |id: &str| {
        lightbox_io::save(
            &edit(&lightbox_io::load(&path).unwrap(), json!({"op": "addLayer", "id": id})),
            &path,
        )
        .unwrap()
    };
    artist_adds("first");
    assert!(agent.call("describe", json!({})).unwrap().contains("\"first\""));
    agent.add_layer("unsaved");
    artist_adds("second");
    assert!(agent.call("save", json!({})).unwrap_err().contains("another program"));
    agent.call("reload", json!({})).unwrap();
    agent.add_layer("again");
    agent.call("save", json!({})).unwrap();
    let layers = lightbox_io::load(&path).unwrap().layers;
    assert_eq!(
        Vec::from_iter(layers.iter().map(|layer| layer.name())),
        ["art", "agent's", "first", "second", "again"]
    );
}

#[test]
#[ignore = "needs the official client, which .ci/run installs"]
fn the_official_client_draws_rigs_poses_and_renders_a_figure() {
    let folder = tempfile::tempdir().unwrap();
    let mut python = Command::new(repository().join("target/python/bin/python"));
    assert!(
        python
            .current_dir(folder.path())
            .arg(repository().join("tests/agent.py"))
            .arg(BINARY)
            .status()
            .unwrap()
            .success()
    );
    let [open, filled] = ["open.png", "filled.png"].map(|name| read_png(&folder.path().join(name)));
    assert_eq!(
        [open.pixel(100, 130), filled.pixel(100, 130), filled.pixel(180, 60)],
        [[255; 4], [255, 0, 0, 255], [0, 0, 255, 255]]
    );
    assert_eq!(filled, picture(&lightbox_io::load(&folder.path().join("figure.lightbox")).unwrap(), 6));
    assert!(folder.path().join("figure.gif").is_file());
}
