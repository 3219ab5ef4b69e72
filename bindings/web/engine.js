// An Othello engine, exported by flipforge: its evaluator and search as WebAssembly.
//
//     import { load } from "./engine.mjs";
//     const engine = await load();
//     const { move, score } = engine.search(engine.start(), { depth: 8 });
//
// A board is { mover, opponent }: two BigInts with a1 as bit 0, h1 as bit 7 and h8 as bit 63.
// Scores are discs of final margin for the mover. A search blocks its thread, so a page should run
// long ones in a Worker. The export puts the data, WASM and WEIGHTS, after this code.

const PASS = 64;
const NO_MOVE = 65;
const MAX_DEPTH = 64;
const WORD_BYTES = 8;
const ANSWER_BYTES = 256; // holds a game's moves, or a message

function checked({ mover, opponent }) {
  const isBitboard = (bits) => typeof bits === "bigint" && BigInt.asUintN(64, bits) === bits;
  if (!isBitboard(mover) || !isBitboard(opponent) || mover & opponent) {
    throw new TypeError("a board is { mover, opponent }: two 64-bit BigInts that do not overlap");
  }
  return [mover, opponent];
}

function squaresOf(bits) {
  return [...Array(64).keys()].filter((square) => (bits >> BigInt(square)) & 1n);
}

class Rules {
  constructor(wasm) {
    this.wasm = wasm;
  }

  /** The standard start, with Black to move. */
  start() {
    return { mover: 0x0000000810000000n, opponent: 0x0000001008000000n };
  }

  /** The squares that the mover may play: [PASS] if it must pass, and none at the end. */
  moves(board) {
    const [mover, opponent] = checked(board);
    const squares = squaresOf(this.wasm.moves(mover, opponent));
    return squares.length || !this.wasm.moves(opponent, mover) ? squares : [PASS];
  }

  /** The board after a move, seen by the other side. An illegal move throws. */
  play(board, move) {
    if (!this.moves(board).includes(move)) throw new RangeError(`${moveName(move)} is illegal`);
    const { mover, opponent } = board;
    if (move === PASS) return { mover: opponent, opponent: mover };
    const flips = BigInt.asUintN(64, this.wasm.flips(mover, opponent, move));
    return { mover: opponent ^ flips, opponent: mover ^ flips ^ (1n << BigInt(move)) };
  }

  /** The mover's margin if the game ends here. Empty squares go to the winner. */
  finalScore(board) {
    return this.wasm.finalScore(...checked(board));
  }

  /**
   * The moves of a game from the start, such as "f5d6" or "1. F5 D6", with the passes between them.
   * Any other text, or an illegal move, throws.
   */
  readMoves(text) {
    // A NUL would end the text early, and what is copied from a page has spaces of many kinds.
    const bytes = new TextEncoder().encode(`${text.normalize("NFKC").replace(/[\s\0]/g, " ")}\0`);
    return withMemory(this.wasm, ANSWER_BYTES + bytes.length, (memory, at) => {
      new Uint8Array(memory, at + ANSWER_BYTES).set(bytes);
      const length = this.wasm.readMoves(at + ANSWER_BYTES, at, ANSWER_BYTES);
      const answer = new Uint8Array(this.wasm.memory.buffer, at, Math.abs(length));
      if (length < 0) throw new SyntaxError(new TextDecoder().decode(answer));
      return [...answer];
    });
  }
}

class Engine extends Rules {
  /** The static score: after the pass where one is forced, and the result at the end. */
  evaluate(board) {
    return this.wasm.evaluate(...checked(board));
  }

  /** The same for two BigUint64Arrays, as a Float64Array. Discs that overlap give NaN. */
  evaluateBatch(movers, opponents) {
    const count = movers.length;
    if (opponents.length !== count) throw new RangeError("the two arrays differ in length");
    const bytes = count * WORD_BYTES;
    return withMemory(this.wasm, 3 * bytes, (memory, at) => {
      new BigUint64Array(memory, at, count).set(movers);
      new BigUint64Array(memory, at + bytes, count).set(opponents);
      this.wasm.evaluateBatch(at, at + bytes, count, at + 2 * bytes);
      return new Float64Array(memory, at + 2 * bytes, count).slice();
    });
  }

  /**
   * Searches until `depth` or `seconds`, whichever comes first. With `exactEmpties` empty squares
   * or fewer it solves the game. `selective` prunes: much deeper in the same time, but not minimax.
   */
  search(board, { depth, seconds = 0, exactEmpties = 0, selective = false } = {}) {
    if (depth === undefined && !seconds) throw new RangeError("give a depth or seconds");
    depth ??= MAX_DEPTH;
    if (!(depth >= 0 && depth <= MAX_DEPTH && seconds >= 0 && exactEmpties >= 0)) {
      throw new RangeError(`the depth is 0 to ${MAX_DEPTH}, and no limit is negative`);
    }
    const at = this.wasm.search(...checked(board), depth, exactEmpties, seconds, selective);
    const [move, score, reached, exact, nodes] = new Float64Array(this.wasm.memory.buffer, at, 5);
    return { move: move === NO_MOVE ? null : move, score, depth: reached, exact: !!exact, nodes };
  }
}

/** "f5", or "pass". */
function moveName(move) {
  if (move === PASS) return "pass";
  return move >= 0 && move < PASS ? "abcdefgh"[move % 8] + (1 + (move >> 3)) : String(move);
}

function withMemory(wasm, bytes, use) {
  const at = wasm.allocate(bytes + 1) >>> 0;
  if (!at) throw new Error("out of memory");
  try {
    return use(wasm.memory.buffer, at);
  } finally {
    wasm.release(at);
  }
}

async function unpack(base64) {
  const packed = await fetch(`data:application/gzip;base64,${base64}`);
  return new Response(packed.body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

async function instantiate() {
  const module = await WebAssembly.compile(await unpack(WASM));
  // Of the system, the search uses only the clock. The C library names more, and never calls them.
  const NOT_SUPPORTED = 52;
  const system = {};
  for (const { name } of WebAssembly.Module.imports(module)) system[name] = () => NOT_SUPPORTED;
  system.clock_time_get = (clock, precision, at) => {
    const nanoseconds = BigInt(Math.round(performance.now() * 1e6));
    new DataView(wasm.memory.buffer).setBigUint64(at, nanoseconds, true);
    return 0;
  };
  const wasm = (await WebAssembly.instantiate(module, { wasi_snapshot_preview1: system })).exports;
  wasm._initialize();
  return wasm;
}

/** The rules alone, which load at once. */
async function loadRules() {
  return new Rules(await instantiate());
}

async function load() {
  const [wasm, file] = await Promise.all([instantiate(), unpack(WEIGHTS)]);
  const failed = withMemory(wasm, file.byteLength, (memory, at) => {
    new Uint8Array(memory, at).set(new Uint8Array(file));
    return wasm.load(at, file.byteLength);
  });
  if (failed) throw new Error("the weights are damaged, or too large for this device's memory");
  return new Engine(wasm);
}
