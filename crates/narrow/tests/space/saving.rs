//! Shapes and poses in JSON and in postcard.

use crate::model::{Body, Setting, for_all};
use crate::parts::assembly;
use crate::placed::Recipe;
use glam::Vec3;
use raak_narrow::d3::{D3, Pose, Shape};
use raak_narrow::internal::Geometry;

/// One of each form.
fn samples() -> Vec<Shape> {
    let (ball, corners) = (Shape::sphere(0.5).unwrap(), [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 0.0, 2.0], [0.0, 3.0, 0.0]]);
    let pair = Shape::compound(&[(ball.clone(), corners[0]), (Shape::point(), corners[1])]).unwrap();
    let shapes = [
        Ok(ball.clone()),
        Shape::cuboid(1.0, 2.0, 3.0),
        Shape::capsule([0.0, -1.0, 0.0], [0.0, 1.0, 0.0], 0.25),
        Shape::cylinder(0.4, 1.8).unwrap().offset(Pose::new([0.0, 0.9, 0.0], [0.5; 4])),
        Shape::hull(&corners),
        Shape::compound(&[(pair, corners[2]), (ball, corners[3])]),
        Shape::mesh(&corners, &[[0, 2, 1], [0, 1, 3]]),
        Shape::height_field(&[0.0, 1.0, 2.0, 3.0], 2, [5.0, 6.0]).map(|field| field.mirrored()),
    ];
    shapes.map(Result::unwrap).into()
}

const JSON: &str = include_str!("../cases/solid-shapes-v1.json");
const POSTCARD: &[u8] = include_bytes!("../cases/solid-shapes-v1.postcard");

#[test]
fn the_first_format_is_still_read_and_written() {
    assert_eq!(serde_json::from_str::<Vec<Shape>>(JSON).unwrap(), samples());
    assert_eq!(postcard::from_bytes::<Vec<Shape>>(POSTCARD).unwrap(), samples());
    assert_eq!(serde_json::to_string(&samples()).unwrap(), JSON.split_whitespace().collect::<String>());
    assert_eq!(postcard::to_allocvec(&samples()).unwrap(), POSTCARD);
}

#[test]
fn a_loaded_shape_gives_the_same_bits() {
    for_all(60, |setting, rng| {
        let (Body { shape, pose, model }, probe) = (assembly(setting, rng, 1.0).whole, setting.body(rng, 1.0));
        let turned = Pose::new([0.0, 1.0, 0.0], pose.rotation());
        let skewed = shape.offset(turned).unwrap().scaled([0.7, 1.0, -1.3]).unwrap();
        let placed = Recipe::any(&Setting { centre: Vec3::ZERO, ..*setting }, rng).shape;
        let shape = rng.choice([shape.mirrored(), shape.offset(turned).unwrap(), skewed, placed, shape]).unwrap();
        let saved = (shape.clone(), pose);
        let from_json: (Shape, Pose) = serde_json::from_str(&serde_json::to_string(&saved).unwrap()).unwrap();
        let from_postcard = postcard::from_bytes(&postcard::to_allocvec(&saved).unwrap()).unwrap();
        let answers = |(shape, pose): (Shape, Pose)| {
            let body = Body { shape, pose, model: model.clone() };
            format!("{:?}", (D3::fingerprint(&body.shape), D3::pose_bits(&pose), body.contact(&probe, f32::MAX)))
        };
        assert!(from_json == saved && from_postcard == saved);
        assert_eq!([answers(from_json), answers(from_postcard)], [answers(saved.clone()), answers(saved)]);
    });
}

#[test]
fn loading_refuses_what_a_constructor_would() {
    let leaf = |part: u32, form: &str| {
        let pose = r#"{"position": [0, 0, 0], "rotation": [0, 0, 0, 1]}"#;
        format!(r#"{{"compound": {{"leaves": [{{"part": {part}, "form": {form}, "pose": {pose}}}]}}}}"#)
    };
    let ball = r#"{"sphere": {"radius": 1}}"#;
    let stretched =
        |form: &str, z: &str| format!(r#"{{"stretched": {{"source": {form}, "axes": [[1, 0, 0], [0, 1, 0], {z}]}}}}"#);
    for (form, words) in [
        (r#"{"sphere": {"radius": -1}}"#, "radius is -1"),
        (r#"{"cone": {}}"#, "unknown variant `cone`"),
        (r#"{"mesh": {"vertices": [], "triangles": [[0, 1, 2]]}}"#, "names vertex 0"),
        (r#"{"height_field": {"heights": [0], "columns": 4294967295, "cell": [1, 1]}}"#, "rows of 4294967295"),
        (&stretched(ball, "[0, 1, 0]"), "flat"),
        (&stretched(ball, "[0, 0, 1e30]"), "far corner"),
        (&stretched(&stretched(ball, "[0, 0, 2]"), "[0, 0, 2]"), "unknown variant"),
        (&leaf(u32::MAX, ball), "out of order"),
        (&leaf(0, &leaf(0, ball)), "unknown variant"),
    ] {
        let error = serde_json::from_str::<Shape>(&format!(r#"{{"form": {form}}}"#)).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
    assert!(serde_json::from_str::<Pose>(r#"{"position": [0, 0, 0], "rotation": [0, 0, 0, 0]}"#).is_err());
}

#[test]
fn damaged_bytes_give_an_error_or_a_sound_shape() {
    assert!((0..POSTCARD.len()).all(|end| postcard::from_bytes::<Vec<Shape>>(&POSTCARD[..end]).is_err()));
    for form in 4..8 {
        assert!(postcard::from_bytes::<Shape>(&[form, 255, 255, 255, 255, 255, 255, 255, 127, 0]).is_err());
    }
    for (place, byte) in (0..POSTCARD.len()).flat_map(|place| [0, 1, 5, 78, 127, 255].map(|byte| (place, byte))) {
        let mut damaged = POSTCARD.to_vec();
        damaged[place] = byte;
        for shape in postcard::from_bytes::<Vec<Shape>>(&damaged).unwrap_or_default() {
            assert!(raak_narrow::d3::distance(&shape, [0.0; 3], &shape.mirrored(), [1.0; 3]).is_finite());
        }
    }
}
