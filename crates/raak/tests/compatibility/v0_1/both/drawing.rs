//! Debug drawing.

use super::*;

const fn everything(drawing: Drawing) -> Drawing {
    drawing.shapes(true).contacts(true).bounds(true).cells(true).sweeps(true).y_down(false)
}

#[test]
fn every_kind_of_line_is_drawn() -> Outcome {
    let zones = Zones::new([Zone::new(0, ball(0.5)?)])?;
    let wall = Body::fixed(ball(1.0)?);
    let (mut world, [bullet, ..]) = world_of([ball_at(-9.0).swept().zones(&zones), wall, ball_at(1.0).sensor()]);
    world.translate(bullet, xy(8.0, 0.0))?;
    world.step();
    let mut lines = Vec::<Line>::new();
    let () = world.draw(everything(Drawing::default()), |line| lines.push(line));
    for kind in [
        LineKind::Moving,
        LineKind::Fixed,
        LineKind::Sensor,
        LineKind::Zone,
        LineKind::Bounds,
        LineKind::Cell,
        LineKind::Contact,
        LineKind::Sweep,
    ] {
        assert!(lines.iter().any(|line| line.kind() == kind), "{kind:?}");
    }
    let line = lines.iter().find(|line| line.kind() == LineKind::Moving).unwrap();
    let ends: [Array; 2] = [line.start(), line.end()];
    assert!(ends[0] != ends[1] && line.body() == Some(bullet));
    const COLOURS: [[u8; 3]; 2] = [LineKind::Moving.rgb(), LineKind::Fixed.rgb()];
    assert_ne!(COLOURS[0], COLOURS[1]);
    Ok(())
}

#[test]
fn a_picture_has_labels() {
    let (world, _) = world_of([ball_at(0.0).user_data(7)]);
    let plain: String = world.to_svg(Drawing::default());
    let label = |record: Record<'_>| Some(format!("hero {}", record.user_data()));
    let labelled: String = world.to_svg_with(Drawing::default(), label);
    assert!(plain.contains("<svg") && labelled.contains("hero 7"));
}
