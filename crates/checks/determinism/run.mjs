// Prints the line that the native program does, for the WebAssembly file named on the command line.
import { readFileSync } from "node:fs";

const { exports } = (await WebAssembly.instantiate(readFileSync(process.argv[2]))).instance;
const hashes = [];
for (let hash; (hash = exports.scene_hash(hashes.length)); ) {
  hashes.push(BigInt.asUintN(64, hash).toString(16).padStart(16, "0"));
}
console.log(...hashes, "wasm32", exports.has_simd128() ? "simd128" : "scalar");
