// What to do behind each link of the index, and what must come of it. A play may return a line for the log.

// macroquad's colours.
const [SKYBLUE, LIGHTGRAY, YELLOW, RED] = [0x66bfff, 0xc7c7c7, 0xfcfa00, 0xe62938];
// The playground's, from `LineKind::rgb`.
const [MOVING, CONTACT, SWEEP] = [0x3b9cff, 0xff454f, 0xff8a2b];
// The part of the playground that a scene has.
const STAGE = [0, 0.11, 1, 0.94];
// A tick time that is not zero.
const TIMED = String.raw`(?!0\.00)\d+\.\d\d ms a tick`;

async function playHorde(player) {
  const [HERO, ENEMY, GAUGES, FIELD] = [0x5fd3ff, 0xe8553f, [0.55, 0, 0.8, 0.18], [0, 0.2, 1, 0.94]];
  const hero = (picture) => picture.find(HERO, FIELD);
  await player.see("the hero, and a horde", (it) => hero(it).count > 100 && it.find(ENEMY).count > 10_000);
  await player.hold("s", () => player.see("the hero walk down", (it) => hero(it).y > 0.6));
  const charged = (await player.see("the blast ready", (it) => it.find(HERO, GAUGES).count > 1000)).find(HERO, GAUGES);
  await player.hold("Space", () => player.see("the blast spent", (it) => it.find(HERO, GAUGES).count < charged.count - 500));
}

module.exports = {
  Horde: playHorde,

  async Shooter(player) {
    const hero = (picture) => picture.find(SKYBLUE);
    await player.see("the hero in the middle", (it) => Math.hypot(hero(it).x - 0.5, hero(it).y - 0.5) < 0.01);
    // A little above the hero, so that the shots miss this strip if the mouse is not scaled with the canvas.
    await player.point(0.5, 0.42);
    await player.mouse.down();
    await player.see("a bullet fly up", (it) => it.find(YELLOW, [0.48, 0, 0.52, 0.4]).count > 10);
    await player.hold("d", () => player.see("the hero walk right", (it) => hero(it).x > 0.6));
  },

  async Breakout(player) {
    const paddle = (picture) => picture.find(LIGHTGRAY, [0, 0.9, 1, 1]);
    const start = await player.see("the paddle in the middle", (it) => Math.abs(paddle(it).x - 0.5) < 0.01);
    // A click beside the canvas must not take the keys from it.
    await player.page.click("#controls");
    await player.hold("ArrowLeft", () => player.see("the paddle go left", (it) => paddle(it).x < 0.4));
    await player.keys.press("Space");
    await player.see("a brick break", (it) => it.find(SKYBLUE).count < 0.95 * start.find(SKYBLUE).count);
  },

  async Dig(player) {
    const [spot, scene] = [[0.53, 0.1, 0.59, 0.2], [0, 0.06, 1, 0.94]];
    let last;
    const settle = async () => {
      last = null;
      await player.see("the hero at rest", (it) => {
        const isStill = last && it.changeFrom(last, scene) === 0;
        last = it;
        return isStill && it.find(RED).count > 500;
      });
    };
    await player.point(0.56, 0.15);
    for (const [button, what] of [["right", "a cell built"], ["left", "a cell dug"]]) {
      await settle();
      await player.click(button);
      await player.see(what, (it) => it.changeFrom(last, spot) > 0.2);
    }
    await settle();
    await player.hold("w", () => player.see("the hill come near", (it) => it.changeFrom(last, scene) > 0.3));
  },

  async "Two shapes"(player) {
    await player.read(/^Two shapes: .*boxes apart/);
    await player.see("no contact", (it) => it.find(MOVING, STAGE).count > 300 && it.find(CONTACT, STAGE).count === 0);
    await player.point(0.66, 0.51);
    await player.mouse.down();
    await player.read(/dragging capsule/);
    await player.point(0.46, 0.54);
    await player.read(/shapes overlap/);
    await player.mouse.up();
    await player.see("the contact", (it) => it.find(CONTACT, STAGE).count > 50);
    await player.press("ArrowUp", /polygon and circle \(selected/);
  },

  async "Thin wall"(player) {
    await player.read(/^Thin wall: sweeping on.* [1-9] stopped, 0 went through/);
    await player.see("the hit", (it) => it.find(CONTACT, STAGE).count > 50);
    await player.press("Space", /sweeping off.* [1-9] went through/);
  },

  async "Stress test"(player) {
    await player.read(new RegExp(`^Stress test: 1000 bodies, ${TIMED}`));
    await player.press("ArrowUp", / 3000 bodies/);
    await player.press("ArrowUp", / 10000 bodies/);
    await player.see("touching and free bodies", (it) => [MOVING, CONTACT].every((c) => it.find(c, STAGE).count > 5000));
    return player.press("g", new RegExp(` 10000 bodies, ${TIMED}.* grid hidden`));
  },

  async Platformer(player) {
    const hero = (picture) => picture.find(MOVING, STAGE);
    await player.read(/^Platformer: coins left: 9, deaths: 0, on ground/);
    const start = hero(await player.see("the hero", (it) => hero(it).count > 300));
    await player.hold("ArrowRight", async () => {
      await player.read(/coins left: 8/);
      await player.read(/on slope/);
    });
    await player.press("r", /coins left: 9, deaths: 0, on ground/);
    await player.press("Space", /on ledge/);
    await player.see("the hero on the ledge", (it) => hero(it).y < start.y - 0.05);
  },

  async "Bullet storm"(player) {
    await player.point(0.42, 0.77);
    await player.read(/^Bullet storm: .* [1-9]\d* blocked by shields, [1-9]\d* hit the ship/);
    await player.see("bullets", (it) => it.find(SWEEP, STAGE).count > 1000);
    await player.press("ArrowUp", /48 new a tick/);
  },

  async "Horde, timed"(player) {
    await player.read(/^Horde: /);
    await playHorde(player);
    await player.read(/blast charging/);
    return player.read(new RegExp(`\\d{4} enemies, ${TIMED}, [1-9]\\d* kills`));
  },
};
