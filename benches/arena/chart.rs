//! The leads of a race, as a bar chart in SVG.

use std::fmt::Write;

/// How many times faster raak was on a scene than the peer that won it.
pub struct Lead {
    pub scene: String,
    pub peer: &'static str,
    pub ratio: f64,
}

const LEFT: f64 = 130.0;
const UNIT: f64 = 62.0;
const TOP: usize = 44;
const ROW: usize = 22;

pub fn draw(leads: &[Lead]) -> Result<String, std::fmt::Error> {
    let longest = leads.iter().fold(1.0, |most, lead| lead.ratio.max(most));
    let (width, bottom) = ((LEFT + UNIT * longest) as usize + 140, TOP + ROW * leads.len());
    let mut svg = String::new();
    let size = format!(r#"width="{width}" height="{}""#, bottom + 28);
    writeln!(svg, r#"<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">"#)?;
    writeln!(svg, r#"<rect {size} fill="white"/>"#)?;
    writeln!(svg, r#"<text x="12" y="24" font-weight="bold">raak's speed over the fastest peer's, one thread</text>"#)?;
    for (row, Lead { scene, peer, ratio }) in leads.iter().enumerate() {
        let (y, length) = (TOP + ROW * row, UNIT * ratio);
        writeln!(svg, r#"<text x="{}" y="{}" text-anchor="end">{scene}</text>"#, LEFT - 8.0, y + 13)?;
        writeln!(svg, r##"<rect x="{LEFT}" y="{y}" width="{length:.0}" height="17" fill="#2a7ab9"/>"##)?;
        writeln!(svg, r#"<text x="{:.0}" y="{}">{ratio:.1}× {peer}</text>"#, LEFT + length + 6.0, y + 13)?;
    }
    writeln!(svg, r#"<path d="M{} {} V{}" stroke="black" stroke-dasharray="3"/>"#, LEFT + UNIT, TOP - 6, bottom + 2)?;
    writeln!(svg, r#"<text x="{}" y="{}" text-anchor="middle">the peer</text></svg>"#, LEFT + UNIT, bottom + 17)?;
    Ok(svg)
}
