//! Makes every code block of the manual a doctest.

macro_rules! pages {
    ($($name:ident: $file:literal,)*) => {$(
        #[cfg(doctest)]
        #[doc = include_str!(concat!("../../docs/", $file))]
        mod $name {}
    )*};
}

pages! {
    coming_from: "coming-from.md",
    getting_started: "getting-started.md",
    levels: "levels.md",
    mover: "mover.md",
    limits: "limits.md",
    networking: "networking.md",
    recipes: "recipes.md",
    rules: "rules.md",
    shapes: "shapes.md",
    space: "3d.md",
    sweeps: "sweeps.md",
}
