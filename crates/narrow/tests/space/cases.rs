//! Cases whose answers were computed with Qhull.

use crate::model::wide;
use raak_narrow::d3::{self, Pose, Shape};
use serde_json::{Value, from_value};

fn number(value: &Value) -> f32 {
    value.as_f64().unwrap() as f32
}

fn numbers<const N: usize>(value: &Value) -> [f32; N] {
    std::array::from_fn(|i| number(&value[i]))
}

fn placed(value: &Value) -> (Shape, Pose) {
    let given = &value["shape"];
    let shape = match given["type"].as_str().unwrap() {
        "sphere" => Shape::sphere(number(&given["radius"])),
        "cuboid" => Shape::cuboid(number(&given["size"][0]), number(&given["size"][1]), number(&given["size"][2])),
        "capsule" => Shape::capsule(numbers::<3>(&given["a"]), numbers::<3>(&given["b"]), number(&given["radius"])),
        "cylinder" => Shape::cylinder(number(&given["radius"]), number(&given["height"])),
        _ => Shape::hull(&from_value::<Vec<[f32; 3]>>(given["points"].clone()).unwrap()),
    };
    (shape.unwrap(), Pose::new(numbers::<3>(&value["at"]), numbers::<4>(&value["rotation"])))
}

fn cases(query: &str) -> Vec<Value> {
    let all = include_str!("../cases/solid.jsonl").lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    all.filter(|case| case["query"] == query).collect()
}

#[test]
fn every_pair_has_its_known_gap() {
    let cases = cases("pair");
    assert_eq!(cases.len(), 400);
    for case in cases {
        let (id, tolerance) = (&case["id"], number(&case["tolerance"]));
        for [(a, pose_a), (b, pose_b)] in [["a", "b"], ["b", "a"]].map(|names| names.map(|name| placed(&case[name]))) {
            let contact = d3::contact(&a, pose_a, &b, pose_b);
            let gap = contact.map_or(d3::distance(&a, pose_a, &b, pose_b), |manifold| -manifold.depth());
            assert!((gap - number(&case["gap"])).abs() <= tolerance, "{id}: {gap}");
            assert!(case["overlap"].as_bool().is_none_or(|overlap| overlap == contact.is_some()), "{id}");
            let Some(manifold) = contact else { continue };
            let position = wide(pose_b.position()) + wide(manifold.normal()) * f64::from(manifold.depth());
            // Around the origin, where f32 can hold the new position.
            let parted = Pose::new((position - wide(pose_a.position())).as_vec3(), pose_b.rotation());
            let pose_a = Pose::new([0.0; 3], pose_a.rotation());
            assert!(d3::distance(&a, pose_a, &b, parted) <= tolerance, "{id}");
            assert!(d3::contact(&a, pose_a, &b, parted).is_none_or(|left| left.depth() <= tolerance), "{id}");
        }
    }
}

#[test]
fn every_cast_has_its_known_time() {
    let cases = cases("cast");
    assert_eq!(cases.len(), 99);
    for case in cases {
        let (id, (a, pose_a), (b, pose_b)) = (&case["id"], placed(&case["a"]), placed(&case["b"]));
        let hit = d3::cast_shape(&a, pose_a, numbers::<3>(&case["delta"]), &b, pose_b);
        assert_eq!(hit.is_none(), case["time"].is_null(), "{id}");
        let Some(hit) = hit else { continue };
        assert!((hit.time() - number(&case["time"])).abs() <= number(&case["tolerance"]), "{id}: {hit:?}");
        assert_eq!(d3::overlaps(&a, Pose::new(hit.position(), pose_a.rotation()), &b, pose_b), hit.started_inside());
    }
}
