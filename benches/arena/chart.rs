//! The leads of some suites, as a bar chart in SVG.

use crate::leads::{Lead, Leads};
use std::fmt::Write;

const LEFT: f64 = 150.0;
const UNIT: f64 = 62.0;
const ROW: usize = 22;

pub fn draw(suites: &[(&str, &[Leads])]) -> Result<String, std::fmt::Error> {
    let (mut bars, mut y, mut longest) = (String::new(), 2 * ROW, 1f64);
    for (title, suite) in suites {
        writeln!(bars, r#"<text x="12" y="{}" font-weight="bold">{title}</text>"#, y + 13)?;
        let top = y + ROW;
        for (scene, Lead { peer, mean, slow }) in suite.iter().filter_map(|it| Some((&it.scene, it.over(|_| true)?))) {
            (y, longest) = (y + ROW, longest.max(mean).max(slow));
            writeln!(bars, r#"<text x="{}" y="{}" text-anchor="end">{scene}</text>"#, LEFT - 8.0, y + 13)?;
            writeln!(bars, r##"<rect x="{LEFT}" y="{y}" width="{:.0}" height="17" fill="#2a7ab9"/>"##, UNIT * mean)?;
            writeln!(bars, r##"<path d="M{:.0} {y} v17" stroke="#f28e2b" stroke-width="3"/>"##, LEFT + UNIT * slow)?;
            writeln!(
                bars,
                r#"<text x="{:.0}" y="{}">{mean:.1}× {peer}</text>"#,
                LEFT + UNIT * mean.max(slow) + 6.0,
                y + 13
            )?;
        }
        writeln!(bars, r#"<path d="M{} {} V{}" stroke="black" stroke-dasharray="3"/>"#, LEFT + UNIT, top - 2, y + ROW)?;
        y += 2 * ROW;
    }
    let size = format!(r#"width="{}" height="{}""#, ((LEFT + UNIT * longest) as usize + 140).max(620), y - ROW / 2);
    let title = "raak's speed over the fastest rival's (dashed), on one thread. Orange marks the slow tick.";
    Ok(format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">
<rect {size} fill="white"/>
<text x="12" y="24">{title}</text>
{bars}</svg>
"#
    ))
}
