use crate::*;
use ErrorKind::{Invalid, LimitExceeded, Unsupported};

fn ground() -> String {
    map(&format!("{TILESET}{}", layer("1,1,1,1,1,1")))
}

#[test]
fn what_is_unsupported_is_refused_by_name() {
    assert_refused(&ground().replace("orthogonal", "spherical"), Unsupported, &["\"spherical\""]);
    assert_refused(&ground().replace("csv", "hex"), Unsupported, &["layer \"Ground\"", "\"hex\""]);
    assert_refused(
        &ground().replace("csv", "base64\" compression=\"lz4"),
        Unsupported,
        &["layer \"Ground\"", "\"lz4\""],
    );
    assert_refused(
        &object_map(r#"<object id="2"><spline/></object>"#),
        Unsupported,
        &["layer \"Things\"", "object 2", "spline"],
    );
    assert_refused(TILESET, Unsupported, &["tileset"]);
    assert_refused(r#"{"name":"package"}"#, Unsupported, &["neither"]);
}

#[test]
fn faults_in_cells_name_the_layer_and_the_cause() {
    for (cells, cause) in [("1,1,1", "3 cells"), ("1,1,1,1,1,1,1", "7 cells"), ("1,x,1,1,1,1", "\"x\"")] {
        assert_refused(&map(&format!("{TILESET}{}", layer(cells))), Invalid, &["layer \"Ground\"", cause]);
    }
    let elements = map(r#"<layer name="Ground" width="2" height="1"><data><tile gid="x"/><tile/></data></layer>"#);
    assert_refused(&elements, Invalid, &["layer \"Ground\"", "\"x\""]);
    assert_refused(&map(&layer("1,0,0,0,0,0")), Invalid, &["layer \"Ground\"", "no tileset"]);
    assert_refused(&ground().replacen("tilewidth=\"16\"", "tilewidth=\"0\"", 1), Invalid, &["tilewidth is 0"]);
}

#[test]
fn faults_in_objects_name_the_object_and_leave_earlier_ones_out_of_the_world() {
    for (object, kind, cause) in [
        (r#"<object id="7" name="bow" x="NaN"/>"#, Invalid, "\"NaN\""),
        (r#"<object id="7" name="bow" x="1,5"/>"#, Invalid, "\"1,5\""),
        (r#"<object id="7" name="bow" x="1e30"/>"#, LimitExceeded, "1e30"),
        (r#"<object id="7" name="bow"><polygon points="0,0 1"/></object>"#, Invalid, "\"1\""),
        (
            r#"<object id="7" name="bow"><properties><property name="hp" type="int" value="lots"/></properties></object>"#,
            Invalid,
            "\"hp\"",
        ),
    ] {
        let file = object_map(&format!(r#"<object width="5" height="5"/>{object}"#));
        assert_refused(&file, kind, &["layer \"Things\"", "object 7 \"bow\"", cause]);
    }
}

#[test]
fn bad_settings_are_refused() {
    for (loader, cause) in [
        (in_pixels().scale(0.0), "scale is 0"),
        (in_pixels().scale(f32::NAN), "scale is NaN"),
        (in_pixels().offset([f32::INFINITY, 0.0]), "offset"),
        (in_pixels().only("Cave"), "\"Cave\""),
    ] {
        assert_refused_with(&loader, ground().as_bytes(), &[], Invalid, &[cause]);
    }
}

#[test]
fn a_file_cut_short_anywhere_is_refused() {
    for file in [ground(), json_map(r#""layers":[{"type":"tilelayer","width":1,"height":1,"data":[0]}]"#)] {
        (0..file.len()).for_each(|length| assert_refused(&file[..length], Invalid, &[]));
    }
}

#[test]
fn an_error_is_one_line_that_cannot_steer_a_terminal() {
    let file = json_map(r#""layers":[{"type":"fog","name":"हिन्दी\u001b[2J\nnext"}]"#);
    assert_refused(&file, Unsupported, &[r#"layer "हिन्दी\u{1b}[2J\nnext""#]);
}
