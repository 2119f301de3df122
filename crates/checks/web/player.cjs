// The hands and eyes of someone at a game's page. Places are shares of the canvas, from its top left corner.
const { setTimeout: sleep } = require("node:timers/promises");
const { PNG } = require("pngjs");

const PATIENCE_MS = 30_000;
const WHOLE = [0, 0, 1, 1];

class Picture {
  constructor(png) {
    Object.assign(this, PNG.sync.read(png));
  }

  /** Yields [x, y, 0xrrggbb] for each pixel in the region. */
  *pixels([left, top, right, bottom] = WHOLE) {
    const { width, height, data } = this;
    for (let row = Math.ceil(top * height); row < bottom * height; row++) {
      for (let column = Math.ceil(left * width); column < right * width; column++) {
        yield [column / width, row / height, data.readUIntBE(4 * (row * width + column), 3)];
      }
    }
  }

  /** How many pixels have about this colour, and their middle, which is NaN if none has. */
  find(colour, region) {
    let [count, sumX, sumY] = [0, 0, 0];
    const isNear = (other, shift) => Math.abs(((colour >> shift) & 255) - ((other >> shift) & 255)) < 5;
    for (const [x, y, other] of this.pixels(region)) {
      if (isNear(other, 0) && isNear(other, 8) && isNear(other, 16)) {
        [count, sumX, sumY] = [count + 1, sumX + x, sumY + y];
      }
    }
    return { count, x: sumX / count, y: sumY / count };
  }

  /** The share of the region that differs from the other picture. */
  changeFrom(other, region) {
    const [now, before] = [[...this.pixels(region)], [...other.pixels(region)]];
    return now.filter((pixel, index) => pixel[2] !== before[index][2]).length / now.length;
  }
}

class Player {
  constructor(page, complaints) {
    Object.assign(this, { page, complaints, keys: page.keyboard, mouse: page.mouse });
  }

  /** Waits until the game runs, and records each status from then on, since some last only a frame. */
  async begin() {
    await this.page.waitForFunction(() => document.querySelector("canvas")?.onkeydown);
    this.box = await this.page.locator("canvas").boundingBox();
    await this.page.evaluate(() => {
      const canvas = document.querySelector("canvas");
      window.statuses = [canvas.textContent];
      new MutationObserver(() => statuses.push(canvas.textContent)).observe(canvas, { childList: true });
    });
  }

  /** Lets the game see what was just done. */
  frame() {
    return this.page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  }

  async point(x, y) {
    await this.mouse.move(this.box.x + x * this.box.width, this.box.y + y * this.box.height);
    await this.frame();
  }

  async click(button = "left") {
    await this.mouse.down({ button });
    await this.mouse.up({ button });
  }

  /** Holds the key for as long as `wait` takes. */
  async hold(key, wait) {
    await this.keys.down(key);
    await wait();
    await this.keys.up(key);
  }

  /** Waits for a picture of which `holds` is true, and returns it. */
  see(what, holds) {
    return this.#until(what, async () => {
      const picture = new Picture(await this.page.screenshot({ clip: this.box }));
      return holds(picture) && picture;
    });
  }

  /** Waits for a status line of the playground that matches, later than the last one read, and returns it. */
  read(pattern) {
    const take = (pattern) => statuses.splice(0, statuses.findIndex((line) => pattern.test(line)) + 1).pop();
    return this.#until(`the status ${pattern}`, () => this.page.evaluate(take, pattern));
  }

  async press(key, pattern) {
    await this.keys.press(key);
    return this.read(pattern);
  }

  async #until(what, attempt) {
    const deadline = Date.now() + PATIENCE_MS;
    while (Date.now() < deadline && this.complaints.length === 0) {
      const found = await attempt();
      if (found) return found;
      await sleep(50);
    }
    throw new Error(`never saw ${what}; the status is "${await this.page.textContent("canvas")}"`);
  }
}

module.exports = { Player };
