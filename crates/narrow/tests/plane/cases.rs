//! Cases whose answers were computed in double precision by a method that shares nothing with raak.

use raak_narrow::d2::*;
use serde_json::Value;

fn number(value: &Value) -> f32 {
    value.as_f64().unwrap() as f32
}

fn point(value: &Value) -> [f32; 2] {
    [number(&value[0]), number(&value[1])]
}

fn points(value: &Value) -> Vec<[f32; 2]> {
    value.as_array().unwrap().iter().map(point).collect()
}

fn placed(value: &Value) -> (Shape, Pose) {
    let data = &value["shape"];
    let shape = match data["type"].as_str().unwrap() {
        "circle" => Shape::circle(number(&data["radius"])),
        "rect" => Shape::rect(number(&data["size"][0]), number(&data["size"][1])),
        "capsule" => Shape::capsule(point(&data["a"]), point(&data["b"]), number(&data["radius"])),
        "segment" => Shape::segment(point(&data["a"]), point(&data["b"])),
        "polygon" => Shape::polygon(&points(&data["points"])),
        "outline" => {
            let holes: Vec<_> = data["holes"].as_array().into_iter().flatten().map(points).collect();
            Shape::outline_with_holes(&points(&data["points"]), &holes)
        }
        other => panic!("unknown shape {other}"),
    };
    (shape.unwrap(), Pose::new(point(&value["at"]), number(&value["angle"])))
}

fn cases(query: &str) -> Vec<Value> {
    let files = [
        include_str!("../cases/convex.jsonl"),
        include_str!("../cases/reports.jsonl"),
        include_str!("../cases/concave.jsonl"),
    ];
    let all = files.iter().flat_map(|file| file.lines()).map(|line| serde_json::from_str::<Value>(line).unwrap());
    let cases: Vec<_> = all.filter(|case| case["query"] == query).collect();
    assert!(cases.len() > 100);
    cases
}

#[test]
fn pairs_have_the_recorded_overlap_and_gap_in_either_order() {
    for case in cases("pair") {
        for (first, second) in [("a", "b"), ("b", "a")] {
            let ((a, pose_a), (b, pose_b), id) = (placed(&case[first]), placed(&case[second]), &case["id"]);
            if let Some(overlap) = case["overlap"].as_bool() {
                assert_eq!(overlaps(&a, pose_a, &b, pose_b), overlap, "{id}");
            }
            let Some(expected) = case["gap"].as_f64() else { continue };
            let (manifold, tolerance) = (contact(&a, pose_a, &b, pose_b), number(&case["tolerance"]));
            let gap = manifold.map_or_else(|| distance(&a, pose_a, &b, pose_b), |manifold| -manifold.depth());
            assert!((gap - expected as f32).abs() <= tolerance, "{id}: {gap} for {expected}");
            if let Some(manifold) = manifold {
                // Measured from `a`, so that the move is not lost in the rounding of a far position.
                let offset = [0, 1].map(|k| pose_b.position()[k] - pose_a.position()[k]);
                let pose_a = Pose::from_cos_sin([0.0; 2], pose_a.cos_sin());
                let moved = [0, 1].map(|k| offset[k] + manifold.normal()[k] * manifold.depth());
                let parted = Pose::from_cos_sin(moved, pose_b.cos_sin());
                assert!(contact(&a, pose_a, &b, parted).is_none_or(|left| left.depth() <= tolerance), "{id}");
                assert!(distance(&a, pose_a, &b, parted) <= tolerance, "{id}");
            }
        }
    }
}

#[test]
fn rays_and_casts_have_the_recorded_time_and_stop_clear() {
    for case in cases("ray").into_iter().chain(cases("cast")) {
        let ((a, pose_a), (b, pose_b)) = match case["query"].as_str() {
            Some("ray") => ((Shape::point(), point(&case["origin"]).into()), placed(&case["target"])),
            _ => (placed(&case["a"]), placed(&case["b"])),
        };
        let (hit, id) = (cast_shape(&a, pose_a, point(&case["delta"]), &b, pose_b), &case["id"]);
        assert_eq!(hit.is_some(), !case["time"].is_null(), "{id}: {hit:?}");
        let Some(hit) = hit else { continue };
        assert!((hit.time() - number(&case["time"])).abs() <= number(&case["tolerance"]), "{id}: {hit:?}");
        let stopped = Pose::from_cos_sin(hit.position(), pose_a.cos_sin());
        assert_eq!(overlaps(&a, stopped, &b, pose_b), hit.started_inside(), "{id}");
    }
}
