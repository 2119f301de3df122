//! The character mover, in metres and pixels, near and far from the origin, with a box, a circle and a capsule.

mod choices;
mod contacts;
mod ground;
mod ledges;
mod one_way;
mod platforms;
mod riders;
mod scenarios;
mod seams;
mod sliding;
mod soak;
mod space;
mod stage;
mod steep;
