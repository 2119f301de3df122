//! Debug drawing, against lengths and places worked out by hand.

use raak::*;

fn lines(world: &World, drawing: Drawing, kind: LineKind) -> Vec<[[f32; 2]; 2]> {
    let mut lines = Vec::new();
    world.draw(drawing, |line| lines.extend((line.kind() == kind).then(|| [line.start(), line.end()])));
    lines
}

fn length(lines: &[[[f32; 2]; 2]]) -> f32 {
    lines.iter().map(|[from, to]| (to[0] - from[0]).hypot(to[1] - from[1])).sum()
}

fn square(side: f32) -> Shape {
    Shape::rect(side, side).unwrap()
}

fn everything() -> Drawing {
    Drawing::default().bounds(true).cells(true).sweeps(true)
}

#[test]
fn a_shape_is_drawn_as_its_boundary_and_nothing_inside() -> Result<(), Error> {
    let corner = [[0.0, 0.0], [4.0, 0.0], [4.0, 1.0], [1.0, 1.0], [1.0, 3.0], [0.0, 3.0]];
    let tiles = [Tile::new(0), Tile::new(0), Tile::new(0), Tile::EMPTY];
    for (shape, perimeter) in [
        (Shape::rect(2.0, 3.0)?, 10.0),
        (Shape::circle(1.0)?, std::f32::consts::TAU),
        (Shape::capsule([0.0, 0.0], [3.0, 0.0], 1.0)?, 6.0 + std::f32::consts::TAU),
        (Shape::segment([0.0, 0.0], [3.0, 4.0])?, 5.0),
        (Shape::outline(&corner)?, 14.0),
        (Shape::chain(&corner)?, 11.0),
        (Shape::compound(&[(square(1.0), [0.0, 0.0]), (square(2.0), [5.0, 0.0])])?, 12.0),
        (Shape::tile_map([2, 2], [1.0, 1.0], &[TileKind::full()], &tiles)?, 8.0),
    ] {
        let (mut world, pose) = (World::new(), Pose::new([7.0, -2.0], 0.5));
        world.insert(Body::new(shape.clone()).pose(pose))?;
        let lines = lines(&world, Drawing::default(), LineKind::Moving);
        assert!((length(&lines) - perimeter).abs() < 0.002 * perimeter, "{shape:?}: {}", length(&lines));
        assert!(lines.iter().flatten().all(|&end| distance(&shape, pose, &Shape::point(), end) < 1e-5), "{shape:?}");
    }
    Ok(())
}

#[test]
fn each_line_names_its_kind_and_body_and_disabled_bodies_have_none() -> Result<(), Error> {
    let (mut world, zones) = (World::new(), Zones::new([Zone::new(1, square(1.0))])?);
    let moving = world.insert(Body::new(square(1.0)).zones(&zones))?;
    let fixed = world.insert(Body::fixed(square(1.0)))?;
    let sensor = world.insert(Body::fixed(square(1.0)).sensor())?;
    world.insert(Body::new(square(1.0)).disabled())?;
    let mut drawn = Vec::new();
    world.draw(Drawing::default(), |line| drawn.push((line.kind(), line.body().unwrap())));
    drawn.dedup();
    let kinds = [LineKind::Moving, LineKind::Zone, LineKind::Fixed, LineKind::Sensor];
    assert!(drawn.into_iter().eq(kinds.into_iter().zip([moving, moving, fixed, sensor])));
    Ok(())
}

#[test]
fn bounds_cells_contacts_and_sweeps_are_drawn_only_when_asked() -> Result<(), Error> {
    let mut world = World::new();
    world.insert(Body::fixed(square(2.0)).at([10.0, 0.0]))?;
    let ball = world.insert(Body::new(Shape::circle(0.5)?).swept())?;
    world.set_position(ball, [20.0, 0.0])?;
    let way = [[[0.0, 0.0], [20.0, 0.0]]];
    assert_eq!(lines(&world, everything(), LineKind::Sweep), way);
    world.step();
    assert_eq!(lines(&world, everything(), LineKind::Sweep), way);
    // The normal leads from the wall to the ball.
    assert_eq!(lines(&world, everything(), LineKind::Contact)[0], [[9.0, 0.0], [8.75, 0.0]]);
    world.step();
    assert!(lines(&world, everything(), LineKind::Sweep).is_empty());
    assert!((length(&lines(&world, everything(), LineKind::Bounds)) - 12.0).abs() < 1e-3);
    assert!(!lines(&world, everything(), LineKind::Cell).is_empty());
    world.draw(Drawing::default().shapes(false).contacts(false), |line| panic!("{line:?}"));
    Ok(())
}

#[test]
fn every_body_has_its_lower_corner_in_a_drawn_cell_and_no_cell_is_empty() -> Result<(), Error> {
    let (mut world, mut rng) = (World::new(), fastrand::Rng::with_seed(1));
    let corners: Vec<_> = (0..200).map(|_| [rng.f32() * 80.0 - 40.0, rng.f32() * 80.0 - 40.0]).collect();
    for [x, y] in &corners {
        world.insert(Body::new(square(1.0)).at([x + 0.5, y + 0.5]))?;
    }
    world.step();
    let cells: Vec<_> =
        lines(&world, everything(), LineKind::Cell).chunks(4).map(|edges| [edges[0][0], edges[3][1]]).collect();
    let holds =
        |[min, max]: &[[f32; 2]; 2], at: &[f32; 2]| (0..2).all(|k| (min[k] - 1e-3..max[k] + 1e-3).contains(&at[k]));
    assert!(corners.iter().all(|corner| cells.iter().any(|cell| holds(cell, corner))));
    assert!(cells.iter().all(|cell| corners.iter().any(|corner| holds(cell, corner))));
    Ok(())
}

#[test]
fn the_mark_of_a_point_or_a_removed_body_does_not_cover_the_level() -> Result<(), Error> {
    let mut world = World::new();
    world.insert(Body::fixed(square(1000.0)))?;
    let bullet = world.insert(Body::new(Shape::point()).at([499.0, 0.0]))?;
    world.step();
    for _ in 0..2 {
        assert!((1.0..50.0).contains(&length(&lines(&world, Drawing::default(), LineKind::Contact))));
        world.remove(bullet);
    }
    Ok(())
}

#[test]
fn a_box_in_space_has_twelve_edges() -> Result<(), Error> {
    let (mut world, mut lengths) = (d3::World::new(), [0.0; 2]);
    world.insert(d3::Body::new(d3::Shape::cuboid(1.0, 2.0, 4.0)?))?;
    world.draw(Drawing::default().bounds(true), |line| {
        let length: f32 = line.start().iter().zip(line.end()).map(|(from, to)| (to - from).abs()).sum();
        lengths[usize::from(line.kind() == LineKind::Bounds)] += length;
    });
    assert!(lengths.iter().all(|length| (length - 28.0).abs() < 1e-3), "{lengths:?}");
    Ok(())
}

#[test]
fn an_svg_fits_the_world_to_its_page_either_way_up() -> Result<(), Error> {
    for scale in [1e-6, 1.0, 1e8] {
        let mut world = World::new();
        world.insert(Body::new(Shape::segment([0.0, 0.0], [2.0 * scale, scale])?))?;
        assert!(world.to_svg(Drawing::default()).contains("M24.00 624.00L1224.00 24.00"));
        assert!(world.to_svg(Drawing::default().y_down(true)).contains("M24.00 24.00L1224.00 624.00"));
    }
    assert!(World::new().to_svg(everything()).contains(r#"viewBox="0 0 48 48""#));
    Ok(())
}
