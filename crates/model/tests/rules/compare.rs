use std::sync::Arc;

use model::compare::{Comparison, Side, Topic};
use model::footprint::Grouping;
use model::impact::Cluster;
use model::project::Coverage;
use proptest::prelude::*;
use serde_json::json;

use crate::support::{project, quota, seeded, sized_node};

/// Each project that is there has a team and a region, and each node a region.
type Shape = (Vec<Option<(u8, u8)>>, Vec<Option<u8>>);

fn side((projects, nodes): &Shape) -> Side {
    let one_project = |(at, it): (usize, &Option<(u8, u8)>)| {
        let (team, region) = (*it)?;
        Some(project(
            &format!("p{at}"),
            json!({ "team": team.to_string() }),
            json!({ "openshift.io/node-selector": format!("region={region}") }),
        ))
    };
    let one_node = |(at, region): (usize, &Option<u8>)| {
        Some(sized_node(&format!("n{at}"), 1, json!({ "region": (*region)?.to_string() }), json!({})))
    };
    let cluster = Cluster {
        projects: Some(Arc::new(projects.iter().enumerate().filter_map(one_project).collect())),
        nodes: Some(Arc::new(nodes.iter().enumerate().filter_map(one_node).collect())),
        quotas: Some(Arc::new(vec![quota(
            "q",
            json!({ "labels": { "matchLabels": { "team": "0" } } }),
            json!({}),
            json!({}),
        )])),
        default_node_selector: Some("".into()),
        ..Cluster::default()
    };
    Side { cluster, ..Side::default() }
}

fn any_side() -> impl Strategy<Value = Shape> {
    use prop::{collection::vec, option::of};
    (vec(of((0..2u8, 0..2u8)), 3), vec(of(0..2u8), 3))
}

fn differences(before: &Side, after: &Side) -> Vec<(Topic, String)> {
    let all = Comparison::new(before, after, &Grouping::Quota).differences;
    all.iter().map(|each| (each.topic, each.name.to_string())).collect()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn sides_differ_if_they_are_not_equal_and_equally_either_way(a in any_side(), b in any_side()) {
        let (mut forth, back) = (differences(&side(&a), &side(&b)), differences(&side(&b), &side(&a)));
        prop_assert_eq!(forth.is_empty(), a == b);
        for (topic, _) in &mut forth {
            *topic = match *topic { Topic::Came => Topic::Went, Topic::Went => Topic::Came, other => other };
        }
        forth.sort_by_key(|(topic, _)| *topic);
        prop_assert_eq!(forth, back);
    }

    #[test]
    fn nothing_went_from_a_side_that_saw_only_some(a in any_side(), b in any_side()) {
        let mut partial = side(&b);
        (partial.cluster.coverage, partial.cluster.nodes) = (Coverage::Partial, None);
        prop_assert!(differences(&side(&a), &partial).iter().all(|(topic, name)| *topic != Topic::Went && name.starts_with('p')));
    }
}
