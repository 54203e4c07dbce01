//! Holds the proxies' allow-list to the table of resources.

use model::resource::{APPLIED_QUOTAS, PROJECT_REQUESTS, PROJECTS, Resource};
use regex_lite::Regex;

/// `watch`, `plain` or `count`, by the first line that matches.
fn use_of(method: &str, path: &str) -> Option<&'static str> {
    let rules = include_str!("../../../../deploy/allow-list.map")
        .lines()
        .filter_map(|line| line.strip_prefix('~')?.split_once(' '));
    let request = format!("{method} {path}?pretty=false");
    rules
        .into_iter()
        .find(|(pattern, _)| Regex::new(pattern).unwrap().is_match(&request))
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
