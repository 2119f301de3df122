// Follows every link of the index, and plays what it opens: node run.cjs BROWSER SITE PICTURES
const assert = require("node:assert/strict");
const { once } = require("node:events");
const { readFile } = require("node:fs/promises");
const { createServer } = require("node:http");
const path = require("node:path");
const { chromium } = require("playwright-core");
const { Player } = require("./player.cjs");
const plays = require("./plays.cjs");

const [executablePath, site, pictures] = process.argv.slice(2);

// The site must work under any path, and on a server that does not know the media type of WebAssembly.
const PREFIX = "/some/folder/";
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

async function serve(request, response) {
  const { pathname } = new URL(request.url, "http://localhost");
  const name = pathname.slice(PREFIX.length) || "index.html";
  const body = pathname.startsWith(PREFIX) && (await readFile(path.join(site, name)).catch(() => null));
  response.writeHead(body ? 200 : 404, { "content-type": TYPES[path.extname(name)] ?? "application/octet-stream" });
  response.end(body || "");
}

/** What the browser complains of. miniquad reports a panic as a plain log line, so those count too. */
function watch(page, index) {
  const complaints = [];
  page.on("console", (message) => {
    // Software rendering says this of every screenshot.
    if (!message.text().includes("GPU stall due to ReadPixels")) complaints.push(message.text());
  });
  page.on("pageerror", (error) => complaints.push(error.stack));
  page.on("request", (request) => {
    if (!request.url().startsWith(index) && !request.url().startsWith("blob:")) complaints.push(request.url());
  });
  return complaints;
}

async function checkLayout(page) {
  assert.notEqual(await page.textContent("#controls"), "", "the page names no controls");
  const [box, window] = [await page.locator("canvas").boundingBox(), page.viewportSize()];
  const [right, below] = [window.width - box.x - box.width, window.height - box.y - box.height];
  assert(Math.min(box.x, box.y, right, below) > -1 && Math.min(right, below) < 1, "the canvas does not fit the window");
}

/** Returns whether it played, with nothing on the console. */
async function visit(browser, index, name) {
  const page = await browser.newPage({ viewport: { width: 1000, height: 660 } });
  const [complaints, start] = [watch(page, index), Date.now()];
  const player = new Player(page, complaints);
  let outcome;
  try {
    await page.goto(index);
    await page.click(`a:has(b:text-is("${name}"))`);
    await player.begin();
    await checkLayout(page);
    outcome = await plays[name](player);
    await page.screenshot({ path: path.join(pictures, `${name.toLowerCase().replace(/\W+/g, "-")}.png`) });
    // Down only, as the page may be gone before the key is up.
    await page.keyboard.down("Escape");
    await page.waitForURL(`${index}index.html`);
  } catch (error) {
    complaints.push(error.message);
    await page.screenshot({ path: path.join(pictures, "failed.png") });
  }
  await page.close();
  const seconds = ((Date.now() - start) / 1000).toFixed(1);
  console.log(`${complaints.length ? "FAILED" : "ok"}: ${name}, ${seconds}s${outcome ? `: ${outcome}` : ""}`);
  new Set(complaints).forEach((complaint) => console.log(`    ${complaint}`));
  return complaints.length === 0;
}

async function main() {
  const server = createServer(serve).listen(0, "127.0.0.1").unref();
  await once(server, "listening");
  const index = `http://127.0.0.1:${server.address().port}${PREFIX}`;
  const browser = await chromium.launch({
    executablePath,
    // Chromium does not start as root with its sandbox.
    chromiumSandbox: process.getuid?.() !== 0,
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"],
  });
  try {
    const page = await browser.newPage();
    await page.goto(index);
    await page.screenshot({ path: path.join(pictures, "index.png"), fullPage: true });
    const names = await page.locator("a b").allTextContents();
    assert.deepEqual(names, Object.keys(plays), "each link of the index needs a play in plays.cjs");
    for (const name of names) if (!(await visit(browser, index, name))) process.exitCode = 1;
  } finally {
    await browser.close();
  }
}

main();
