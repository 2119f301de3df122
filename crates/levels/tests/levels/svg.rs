use crate::*;
use quick_xml::events::Event;
use raak::Drawing;

#[test]
fn names_from_a_level_stay_text_in_an_svg() {
    let name = "</text><script>alert('a & b')</script>]]>\"é";
    let object = serde_json::json!({"name": format!("{name}\u{0}\u{1b}"), "width": 4, "height": 4});
    let Loaded { world, level } =
        Loaded::new(&json_map(&format!(r#""layers":[{{"type":"objectgroup","objects":[{object}]}}]"#)));
    let svg = world.to_svg_with(Drawing::default(), |record| level.item_at(&world, record.id(), 0).map(Item::name));

    let (mut reader, mut labels) = (quick_xml::Reader::from_str(&svg), Vec::new());
    loop {
        match reader.read_event().unwrap() {
            Event::Start(start) if start.name().0 == "text" => {
                let written = reader.read_text(start.name()).unwrap();
                assert!(!written.contains(['<', '>']));
                labels.push(quick_xml::escape::unescape(&written).unwrap().into_owned());
            }
            Event::Start(start) => assert!(["svg", "g", "path", "title"].contains(&start.name().0)),
            Event::Eof => break,
            _ => {}
        }
    }
    assert_eq!(labels, [format!("{name}\u{fffd}\u{fffd}")]);
}
