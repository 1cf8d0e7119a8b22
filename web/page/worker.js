// A worker. It is sent the compiled engine, and then one request at a time.

import start, { Engine } from "../generated/engine.js";

/** @type {Promise<{ engine: Engine, memory: WebAssembly.Memory }>} */
let ready;

Object.assign(globalThis, { reportProgress: (/** @type {string} */ progress) => postMessage({ progress }) });

onmessage = async ({ data }) => {
  if (typeof data !== "string") {
    ready = start({ module_or_path: data }).then(({ memory }) => ({ engine: new Engine(), memory }));
    return;
  }
  try {
    const { engine, memory } = await ready;
    postMessage({ answer: engine.ask(data), bytes: memory.buffer.byteLength });
  } catch (error) {
    // The engine refuses with a plain Error. Anything else has cut it short, and it cannot be trusted again.
    const hasCrashed = !(error instanceof Error) || error.name !== "Error";
    const failure = hasCrashed ? `the engine ran out of memory or failed (${error})` : error.message;
    postMessage({ failure, hasCrashed });
  }
};
