// Runs the game that the address names. `canvas`, `importObject` and `load` come from miniquad's gl.js.

// A game with an aspect ratio stretches to its canvas. The others fit themselves to any shape.
const GAMES = new Map([
  ["playground", { controls: "1 to 6: scenes, whose controls are below the tabs · R: restart" }],
  ["horde", { aspect: 16 / 9, controls: "WASD or arrows: walk · Space: blast · R: restart · The gun aims by itself" }],
  ["shooter", { aspect: 4 / 3, controls: "WASD: walk · Mouse: aim and fire · Space: restart" }],
  ["breakout", { aspect: 4 / 3, controls: "Left, Right: move the paddle · Space: serve" }],
  ["dig", { controls: "WASD: walk · Q, E: turn · Space: jump · Left click: dig · Right click: build" }],
]);

const query = new URLSearchParams(location.search);
const notice = document.getElementById("notice");

function showFailure(message) {
  notice.textContent = message;
  notice.hidden = false;
}

function routeInput() {
  // Escape would end the game's loop, and leave a dead canvas.
  const leave = (event) => {
    if (event.code !== "Escape") return;
    event.stopPropagation();
    location.href = "index.html";
  };
  addEventListener("keydown", leave, { capture: true });
  // The loader listens on the canvas alone, so that must keep the focus, and hear of a drag that ends outside it.
  addEventListener("mousedown", (event) => event.target === canvas || event.preventDefault());
  addEventListener("mouseup", (event) => event.target === canvas || canvas.onmouseup?.(event));
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.focus();
}

function press(code) {
  for (const type of ["keydown", "keyup"]) canvas.dispatchEvent(new KeyboardEvent(type, { code }));
}

function replaceImports() {
  // The loader's clock counts whole milliseconds, which is longer than most ticks.
  importObject.env.now = () => (performance.timeOrigin + performance.now()) / 1000;
  // The playground logs its status line. It becomes the canvas's text, for screen readers and scripts.
  importObject.env.console_debug = (text) => {
    const isFirst = canvas.textContent === "";
    canvas.textContent = UTF8ToString(text);
    // Only now does the game listen to keys. It is in the middle of a frame, so the key must wait.
    if (isFirst && query.has("scene")) queueMicrotask(() => press(`Digit${query.get("scene")}`));
  };
}

async function start(name) {
  const game = GAMES.get(name);
  if (!game) throw new Error(`there is no game "${name}"; there are ${[...GAMES.keys()].join(", ")}`);
  document.title = `raak: ${name}`;
  document.getElementById("controls").textContent = game.controls;
  if (game.aspect) canvas.style.setProperty("--aspect", game.aspect);
  replaceImports();

  const response = await fetch(`${name}.wasm`);
  if (!response.ok) throw new Error(`${name}.wasm: ${response.status} ${response.statusText}`);
  const bytes = await response.arrayBuffer();
  if (!WebAssembly.validate(bytes)) throw new Error(`${name}.wasm is damaged, or this browser lacks WebAssembly SIMD`);
  // The loader insists on this media type, which not every server sends.
  load(URL.createObjectURL(new Blob([bytes], { type: "application/wasm" })));
  notice.hidden = true;
}

addEventListener("error", (event) => showFailure(`The game has stopped: ${event.message}`));
routeInput();
start(query.get("game") ?? "playground").catch((error) => showFailure(`The game cannot start: ${error.message}`));
