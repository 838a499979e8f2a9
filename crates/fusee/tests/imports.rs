//! Imports point down: a crate's folder says which other crates it may use.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use serde::Deserialize;

/// Each folder under `crates/`, and the folders that its crates may import from.
const LAYERS: [(&str, &[&str]); 9] = [
    ("core", &[]),
    ("syntax", &["core"]),
    ("models", &["core", "models"]),
    ("languages", &["core", "syntax", "models", "languages"]),
    ("engines", &["core", "models", "engines"]),
    ("analyses", &["core", "models", "engines", "analyses"]),
    ("outputs", &["core", "models", "outputs"]),
    ("fusee", &["core", "syntax", "models", "languages", "engines", "analyses", "outputs"]),
    ("shells", &["fusee", "outputs", "shells"]),
];

/// Libraries for terminals, which only the shells know.
const TERMINAL: [&str; 4] = ["anstream", "clap", "ctrlc", "indicatif"];

#[derive(Deserialize)]
struct Metadata {
    workspace_root: String,
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    manifest_path: String,
    dependencies: Vec<Dependency>,
}

#[derive(Deserialize)]
struct Dependency {
    name: String,
    kind: Option<String>,
}

#[test]
fn imports_point_down() {
    let arguments = ["metadata", "--format-version", "1", "--no-deps", "--offline"];
    let output = Command::new(env!("CARGO")).args(arguments).output().unwrap();
    let Metadata { workspace_root, packages } = serde_json::from_slice(&output.stdout).unwrap();
    let layer_of = |package: &Package| {
        let path = Path::new(&package.manifest_path).strip_prefix(Path::new(&workspace_root).join("crates")).ok()?;
        Some(path.iter().next()?.to_string_lossy().into_owned())
    };
    let layers: BTreeMap<&str, String> =
        packages.iter().filter_map(|package| Some((package.name.as_str(), layer_of(package)?))).collect();
    assert_eq!(layers["fusee-cli"], "shells");
    for package in &packages {
        let Some(layer) = layers.get(package.name.as_str()) else { continue };
        let (_, allowed) = LAYERS.iter().find(|(name, _)| name == layer).expect("every folder has its rule");
        // Tests may build their models from text.
        for Dependency { name, .. } in package.dependencies.iter().filter(|used| used.kind.as_deref() != Some("dev")) {
            let fits = match layers.get(name.as_str()) {
                Some(used) => allowed.contains(&used.as_str()),
                None => layer == "shells" || !TERMINAL.contains(&name.as_str()),
            };
            assert!(fits, "{}, in crates/{layer}, must not import {name}", package.name);
        }
    }
}
