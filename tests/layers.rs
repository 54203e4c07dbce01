//! The folders under `src/` import each other in one direction only.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// Each may import only those before it.
const LAYERS: [&str; 7] = ["platform", "store", "widgets", "route", "features", "pages", "app"];

/// A layer, or for those with independent parts, a layer and one of its parts.
fn unit(path: &[&str]) -> String {
    let depth = if matches!(path[0], "features" | "pages") { 2 } else { 1 };
    path[..depth.min(path.len())].join("::")
}

/// The paths that a file names from `crate` or `super`, each from the root of the crate.
fn imports(module: &[&str], source: &str) -> Vec<Vec<String>> {
    let mut paths = Vec::new();
    for (start, _) in source.match_indices("crate::").chain(source.match_indices("super::")) {
        let rest = &source[start..];
        let end = rest.find(|c: char| !c.is_alphanumeric() && !"_:".contains(c)).unwrap_or(rest.len());
        let mut path: Vec<String> = module.iter().map(ToString::to_string).collect();
        for segment in rest[..end].split("::").filter(|segment| !segment.is_empty()) {
            match segment {
                "crate" => path.clear(),
                "super" => _ = path.pop(),
                name => path.push(name.into()),
            }
        }
        match rest[end..].strip_prefix('{').and_then(|group| group.split_once('}')) {
            Some((group, _)) => paths.extend(group.split(',').map(|name| [&path[..], &[name.trim().into()]].concat())),
            None => paths.push(path),
        }
    }
    paths
}

fn collect(folder: &Path, edges: &mut BTreeMap<String, BTreeSet<String>>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            collect(&path, edges);
            continue;
        }
        let name = path.strip_prefix("src").unwrap().with_extension("");
        let module: Vec<&str> = name.to_str().unwrap().split('/').filter(|part| *part != "mod").collect();
        let source = fs::read_to_string(&path).unwrap();
        for import in imports(&module, source.split("#[cfg(test)]").next().unwrap()) {
            let import: Vec<&str> = import.iter().map(String::as_str).filter(|part| !part.is_empty()).collect();
            if module != ["main"] && unit(&import) != unit(&module) {
                edges.entry(unit(&module)).or_default().insert(unit(&import));
            }
        }
    }
}

fn edges() -> BTreeMap<String, BTreeSet<String>> {
    let mut edges = BTreeMap::new();
    collect(Path::new("src"), &mut edges);
    assert!(edges["pages::nodes"].contains("features::list"));
    edges
}

#[test]
fn a_layer_imports_only_those_before_it_and_no_page_imports_another() {
    let rank = |unit: &str| LAYERS.iter().position(|layer| unit.split("::").next() == Some(layer)).expect(unit);
    for (from, all) in edges() {
        for to in all {
            let is_between_features = from.starts_with("features") && to.starts_with("features");
            assert!(rank(&to) < rank(&from) || is_between_features, "{from} imports {to}");
        }
    }
}

#[test]
fn no_features_import_each_other_in_a_circle() {
    let mut left = edges();
    while let Some(leaf) = left.iter().find(|(_, all)| all.iter().all(|to| !left.contains_key(to))) {
        left.remove(&leaf.0.clone());
    }
    assert_eq!(left, BTreeMap::new());
}
