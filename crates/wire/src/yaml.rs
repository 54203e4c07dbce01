//! The YAML that the server writes, as `oc get -o yaml` shows it.

/// Drops `metadata.managedFields`. The server indents by two spaces, so no line of a value can pass for this key.
pub fn without_managed_fields(yaml: &str) -> String {
    let (mut in_metadata, mut dropping) = (false, false);
    let keep = |line: &&str| {
        if !line.starts_with([' ', '\n']) {
            in_metadata = *line == "metadata:\n";
        }
        let continues = line.starts_with("  - ") || line.starts_with("   ");
        dropping = in_metadata && (*line == "  managedFields:\n" || dropping && continues);
        !dropping
    };
    yaml.split_inclusive('\n').filter(keep).collect()
}
