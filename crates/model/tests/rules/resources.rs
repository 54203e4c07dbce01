//! Holds the proxies' allow-list to the table of resources.

use model::resource::{APPLIED_QUOTAS, PROJECT_REQUESTS, PROJECTS, Resource};
use regex_lite::Regex;

/// `watch`, `plain` or `count`, by the first line that matches.
fn use_of(method: &str, path: &str) -> Option<&'static str> {
    use_of_request(&format!("{method} {path}?pretty=false"))
}

fn use_of_request(request: &str) -> Option<&'static str> {
    let rules = include_str!("../../../../deploy/allow-list.map")
        .lines()
        .filter_map(|line| line.strip_prefix('~')?.split_once(' '));

    rules
        .into_iter()
        .find(|(pattern, _)| Regex::new(pattern).unwrap().is_match(request))
        .map(|(_, used)| used.trim_end_matches(';'))
}

fn collection(resource: Resource, in_namespace: bool) -> String {
    let root = if resource.group().is_empty() { "api" } else { "apis" };
    format!("/{root}/{}/{}{}", resource.api_version, if in_namespace { "namespaces/p/" } else { "" }, resource.plural())
}

#[test]
fn each_resource_can_be_watched_in_each_scope() {
    for resource in model::resource::all().chain([PROJECTS]) {
        // What is read only for its selectors is read only for the whole cluster.
        let is_read_by_project = !resource.is_auxiliary()
            || model::resource::WORKLOADS.contains(&resource)
            || model::workload::ROLLING.contains(&resource)
            || resource == model::resource::BUDGETS;
        for in_namespace in [false, resource.is_namespaced && is_read_by_project] {
            assert_eq!(use_of("GET", &collection(resource, in_namespace)), Some("watch"), "{}", resource.name);
        }
    }
}

#[test]
fn single_objects_can_be_reached_with_the_verbs_in_the_table_and_no_others() {
    for resource in model::resource::all().chain([PROJECTS, PROJECT_REQUESTS, APPLIED_QUOTAS]) {
        for (verb, method) in
            [("get", "GET"), ("patch", "PATCH"), ("create", "POST"), ("delete", "DELETE"), ("update", "PUT")]
        {
            let path = collection(resource, resource.is_namespaced) + if verb == "create" { "" } else { "/cluster" };
            assert_eq!(
                use_of(method, &path),
                resource.verbs.contains(&verb).then_some("plain"),
                "{verb} {}",
                resource.name
            );
        }
    }
}

#[test]
fn a_probe_passes_only_as_a_dry_run() {
    for plural in model::enforcement::PROBED_KINDS {
        let with = |query| use_of_request(&format!("POST /api/v1/namespaces/p/{plural}{query}"));
        assert_eq!(["?pretty=false&dryRun=All", "?pretty=false", ""].map(with), [Some("plain"), None, None]);
    }
}
