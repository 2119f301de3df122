//! How many times faster raak was than its rivals, and the table of that.

/// The engines that a user would pick from, and those that a user would write.
pub const LIBRARIES: &[&str] = &["parry", "parry-fat", "box2d-tree", "broccoli"];
pub const GRIDS: &[&str] = &["naive", "sorted-grid"];

/// A rival's time over raak's: for the mean tick, and for the slow one.
#[derive(Clone, Copy)]
pub struct Lead {
    pub peer: &'static str,
    pub mean: f64,
    pub slow: f64,
}

pub struct Leads {
    pub scene: String,
    /// raak's mean.
    pub ms: f64,
    pub peers: Vec<Lead>,
}

impl Leads {
    /// Over the fastest of some rivals. The slow tick is against whichever of them has the quickest.
    pub fn over(&self, counts: impl Fn(&str) -> bool) -> Option<Lead> {
        let better = |a: Lead, b: Lead| Lead { slow: a.slow.min(b.slow), ..if b.mean < a.mean { b } else { a } };
        self.peers.iter().copied().filter(|lead| counts(lead.peer)).reduce(better)
    }
}

/// In Markdown.
pub fn print(suite: &[Leads]) {
    let columns = |leads: &Leads| {
        let [library, grid] = [LIBRARIES, GRIDS].map(|names| leads.over(|peer| names.contains(&peer)));
        let all = leads.over(|_| true);
        [library.map(|it| it.mean), grid.map(|it| it.mean), all.map(|it| it.mean), all.map(|it| it.slow)]
    };
    let row = |name: &str, ms: String, cells: [Option<f64>; 4]| {
        println!(
            "| {name} | {ms} | {} |",
            cells.map(|cell| cell.map_or(String::new(), |it| format!("{it:.2}"))).join(" | ")
        );
    };
    println!("\n| Scene | raak, ms | Over libraries | Over grids | Over all | Slow tick |\n|---|---|---|---|---|---|");
    suite.iter().for_each(|leads| row(&leads.scene, format!("{:.3}", leads.ms), columns(leads)));
    let column = |k: usize| suite.iter().filter_map(move |leads| columns(leads)[k]);
    let mean = |k| column(k).map(f64::ln).reduce(|a, b| a + b).map(|sum| (sum / column(k).count() as f64).exp());
    row("geometric mean", String::new(), std::array::from_fn(mean));
    row("worst", String::new(), std::array::from_fn(|k| column(k).reduce(f64::min)));
}
