// What the player can do. It follows game.js, storage.js and view.js, and leaves all thinking to
// worker.js.

const LEVELS = {
  beginner: { depth: 1 },
  casual: { depth: 2, exactEmpties: 6 },
  club: { depth: 4, exactEmpties: 10 },
  expert: { depth: 10, exactEmpties: 16, seconds: 1, selective: true },
  full: { seconds: 2, selective: true },
};
const LEAST_REPLY_MS = 450; // so that the eye can follow the player's own move first
const PASS_MS = 1500; // so that the player sees the board on which they had no move
const SHORTCUTS = { u: "undo", r: "redo", n: "new", s: "hints" };

let rules;
let game;
let replaced = null; // the game before this one, as saved: Undo returns to it from the start
const report = { notice: "", failure: "", isReady: false }; // for the status line

let worker;
let request = 0; // answers to any earlier one are stale
let replyAt = 0; // the engine moves no sooner
let scores = []; // of the moves on the board, as far as they are known
let estimate = null; // of the position on the board, and of no other

let cursor = 19; // the square that has the keyboard: d3
let typedColumn = -1;

// ---- Showing and saving ----

function draw() {
  drawStatus(game, report);
  drawPlayers(game);
  drawLead(game, estimate);
  drawBoard(game, scores, cursor);
  setText("record", transcriptOf(game.played));
  element("side").value = game.side;
  element("undo").disabled = game.turnToUndo < 0 && !replaced;
  element("redo").disabled = game.turnToRedo < 0;
  element("gauge").classList.toggle("unseen", !element("hints").checked);
  element("unsaved").hidden = !unsaved.size;
}

function listGames() {
  const { moves } = game.saved;
  drawGames(keptGames().filter((kept) => kept.moves !== moves), reopen);
}

/** Every change to the game or the settings ends here. */
function changed(notice = "") {
  const settings = { level: element("level").value, hints: element("hints").checked };
  keep("state", { game: game.saved, replaced, ...settings });
  if (!game.isBlank) keepGame(game.saved);
  report.notice = notice;
  think();
  draw();
  listGames();
}

/** The saved game, or null if it is damaged. */
function openSaved(saved) {
  try {
    return new Game(rules, saved);
  } catch {
    return null;
  }
}

function restore() {
  const state = recall("state") ?? {};
  game = openSaved(state.game) ?? new Game(rules, {});
  replaced = openSaved(state.replaced)?.saved ?? null;
  if (Object.hasOwn(LEVELS, state.level)) element("level").value = state.level;
  element("hints").checked = state.hints !== false;
  element("moves").value = recall("draft") ?? "";
}

// ---- The game ----

function play(move) {
  const isByEngine = !game.isPerson(game.colour);
  game.play(move);
  changed(isByEngine ? report.notice : ""); // a notice stays until the player acts again
}

function replaceGame(next, notice) {
  if (!game.isBlank) replaced = game.saved;
  game = next;
  changed(notice);
}

function newGame() {
  const notice = game.isBlank && !replaced ? "" : "Undo brings back the last game.";
  replaceGame(new Game(rules, { side: game.side }), notice);
}

function reopen(kept) {
  const next = openSaved(kept);
  if (next) replaceGame(next);
  else tell("That game is damaged.");
}

function undo() {
  if (game.turnToUndo >= 0) {
    game.turn = game.turnToUndo;
    return changed();
  }
  const notice = game.isBlank ? "" : "This is the game before. The other is under Earlier games.";
  [game, replaced] = [new Game(rules, replaced), null];
  changed(notice);
}

function redo() {
  game.turn = game.turnToRedo;
  changed();
}

function changeSide() {
  game.side = element("side").value;
  changed();
}

/** Throws if the text is not a game. The next move is the player's, whichever side has it. */
function loadGame(text) {
  const next = new Game(rules, { moves: text, side: game.side });
  const count = next.saved.moves.length / 2;
  if (!count) throw new SyntaxError("paste or type moves first, such as f5d6c3");
  let notice = `Loaded ${counted(count, "move")}.`;
  if (!next.isOver && !next.isPerson(next.colour)) {
    next.side = COLOURS[next.colour];
    notice += ` You now play ${next.side}.`;
  }
  replaceGame(next, notice);
}

// ---- Thinking ----

function think() {
  const question = { id: ++request };
  if (!game.isOver && !game.isPerson(game.colour)) {
    Object.assign(question, { board: game.board, limits: LEVELS[element("level").value] });
  } else if (!game.isOver && element("hints").checked) {
    question.board = game.board;
  }
  scores = [];
  estimate = game.isOver ? { score: rules.finalScore(game.board), basis: "final" } : null;
  replyAt = performance.now() + (game.played.at(-1).move === PASS ? PASS_MS : LEAST_REPLY_MS);
  worker.postMessage(question);
}

const basisOf = (exact, depth) => (exact ? "with perfect play" : `at depth ${depth}`);

function receive({ data: answer }) {
  if (answer.failure) return fail(answer.failure);
  report.isReady = true;
  if (answer.id === request && answer.scores) {
    scores = answer.scores;
    const exact = scores.every((one) => one.exact);
    estimate = { score: bestScore(scores), basis: basisOf(exact, answer.depth) };
  } else if (answer.id === request) {
    const { move, score, depth, exact } = answer.choice;
    estimate = { score, basis: basisOf(exact, depth) };
    setTimeout(() => answer.id === request && play(move), replyAt - performance.now());
  }
  draw();
}

function fail(cause) {
  report.failure = `The engine failed: ${cause}`;
  setText("status", report.failure);
}

// ---- Input ----

function tell(notice) {
  report.notice = notice;
  draw();
}

function moveCursor(square) {
  cursor = square;
  squareButton(square).focus({ preventScroll: true });
}

const canPlay = (square) => game.isPerson(game.colour) && game.legalMoves.includes(square);

function choose(square) {
  moveCursor(square);
  if (canPlay(square)) play(square);
  else draw();
}

/** One who types may not be looking at the board, so a move that is not played is named. */
function typeMove(square) {
  if (!canPlay(square) && !game.isOver) {
    const fault = game.isPerson(game.colour) ? "is not legal" : "came before your turn";
    report.notice = `${moveName(square)} ${fault}.`;
  }
  choose(square);
}

function onBoardKey(event) {
  const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
  if (!step[event.key] || event.altKey || event.metaKey) return; // those are Back and Forward
  const [right, down] = step[event.key];
  const wrapped = (place) => (place + 8) % 8;
  event.preventDefault();
  moveCursor(8 * wrapped((cursor >> 3) + down) + wrapped((cursor % 8) + right));
  squareButton(cursor).scrollIntoView({ block: "nearest" });
  draw();
}

function onPageKey(event) {
  const isChord = event.ctrlKey || event.metaKey || event.altKey;
  if (event.target === element("moves") || isChord || !/^[a-z\d]$/i.test(event.key)) return;
  event.preventDefault(); // or a dropdown that has the keyboard would pick an option by it
  const key = event.key.toLowerCase();
  const row = "12345678".indexOf(key);
  if (row >= 0 && typedColumn >= 0) typeMove(8 * row + typedColumn);
  typedColumn = "abcdefgh".indexOf(key);
  if (SHORTCUTS[key]) element(SHORTCUTS[key]).click();
}

function onDraft() {
  keep("draft", element("moves").value);
  setText("problem", "");
  draw();
}

/** The page empties the box only here, once all that it held has become the game. */
function onLoad(event) {
  event.preventDefault();
  try {
    loadGame(element("moves").value);
  } catch (error) {
    return setText("problem", `Not loaded: ${error.message}.`);
  }
  element("moves").value = "";
  onDraft();
  moveCursor(cursor);
  element("state").scrollIntoView({ block: "nearest" }); // on a phone, the box is far below
}

function saveModule(event) {
  const code = [element("engine").textContent, element("module-exports").textContent];
  event.target.href = URL.createObjectURL(new Blob(code, { type: "text/javascript" }));
}

function listen() {
  element("board").onkeydown = onBoardKey;
  document.onkeydown = onPageKey;
  element("new").onclick = newGame;
  element("undo").onclick = undo;
  element("redo").onclick = redo;
  element("side").onchange = changeSide;
  for (const id of ["level", "hints"]) element(id).onchange = () => changed();
  element("moves").oninput = onDraft;
  element("loading").onsubmit = onLoad;
  element("module").onclick = saveModule;
  window.onstorage = listGames;
  window.onbeforeunload = (event) => {
    const hasWork = !game.isBlank || replaced || element("moves").value;
    if (unsaved.size && hasWork) event.preventDefault();
  };
}

async function begin() {
  rules = await loadRules();
  const code = [element("engine").textContent, element("worker").textContent];
  worker = new Worker(URL.createObjectURL(new Blob(code, { type: "text/javascript" })));
  worker.onerror = (event) => fail(event.message);
  worker.onmessage = receive;
  buildBoard(choose);
  restore();
  listen();
  changed();
  element("controls").inert = false; // until now, restore() would have overwritten any input
}

begin().catch((error) => fail(error.message));
