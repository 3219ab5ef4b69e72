// The page's thinking, on a thread of its own. It follows engine.js. Each request replaces the one
// before, and its answers carry its `id`.

const SCORING_SECONDS = 2.5; // for all moves of a position
const SLICE_SECONDS = 0.4; // of one search, so that a new request never waits long
const loading = load();
let latest = 0;

function letRequestsIn() {
  return new Promise((resume) => setTimeout(resume));
}

/** Reports every move's score, one ply deeper each time. */
async function scoreMoves(engine, { id, board }) {
  const deadline = performance.now() + 1000 * SCORING_SECONDS;
  for (let depth = 0; depth < MAX_DEPTH; depth++) {
    const scores = [];
    for (const move of engine.moves(board)) {
      if (id !== latest || (depth && performance.now() > deadline)) return;
      const began = performance.now();
      const limits = { depth, seconds: SLICE_SECONDS, selective: true };
      const reply = engine.search(engine.play(board, move), limits);
      const seconds = (performance.now() - began) / 1000;
      if (depth && seconds >= SLICE_SECONDS) return;
      scores.push({ move, score: -reply.score, exact: reply.exact });
      if (seconds > 0.002) await letRequestsIn();
    }
    postMessage({ id, scores, depth: depth + 1 });
    if (scores.every(({ exact }) => exact)) return;
  }
}

async function answer(request) {
  latest = request.id;
  const engine = await loading;
  await letRequestsIn();
  if (request.id !== latest) return;
  if (request.limits) {
    postMessage({ id: request.id, choice: engine.search(request.board, request.limits) });
  } else if (request.board) {
    await scoreMoves(engine, request);
  }
}

const report = (error) => postMessage({ failure: error.message });
onmessage = ({ data: request }) => answer(request).catch(report);
loading.then(() => postMessage({ ready: true }), report);
