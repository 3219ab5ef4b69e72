// The game on the page. It follows engine.js, and leaves all thinking to worker.js.

const LEVELS = {
  beginner: { depth: 1 },
  casual: { depth: 2, exactEmpties: 6 },
  club: { depth: 4, exactEmpties: 10 },
  expert: { depth: 10, exactEmpties: 16, seconds: 1, selective: true },
  full: { seconds: 2, selective: true },
};
const COLOURS = ["Black", "White"];
const LEAST_REPLY_MS = 450; // so that the eye can follow the player's own move first
const BAR_DISCS = 12; // the lead at which the bar is three quarters full
const element = (id) => document.getElementById(id);

let rules;
let worker;
let ready = false;
let request = 0; // answers to any earlier one are stale
let askedAt = 0;
let turns = []; // { board, move } from the start on, passes included; `move` led to `board`
let scores = []; // of the moves on the board, as far as they are known
let cursor = 19; // the square that has the keyboard: d3
let typedColumn = -1;
const squares = [];

// ---- The game ----

const board = () => turns.at(-1).board;
const colourAt = (turn) => turn % 2;
const colourToMove = () => colourAt(turns.length - 1);
const isPerson = (colour) => [COLOURS[colour], "both"].includes(element("side").value);
const isOver = () => !rules.moves(board()).length;

function playOn(line, move) {
  const next = rules.play(line.at(-1).board, move);
  line.push({ board: next, move });
  if (rules.moves(next)[0] === PASS) playOn(line, PASS);
}

function play(move) {
  playOn(turns, move);
  think();
}

function newGame() {
  turns = [{ board: rules.start() }];
  think();
}

/** The last earlier turn at which the player had a choice, or -1. */
function turnToUndo() {
  return turns.findLastIndex((_, turn) =>
    turn < turns.length - 1 && isPerson(colourAt(turn)) && turns[turn + 1].move !== PASS);
}

function undo() {
  if (turnToUndo() < 0) return;
  turns.length = turnToUndo() + 1;
  think();
}

function loadMoves(text) {
  const line = [{ board: rules.start() }];
  const names = text.toLowerCase().replace(/pass|pa/g, "").match(/[a-z]\d/g) ?? [];
  if (!names.length && text.trim()) return "Write moves such as f5d6c3.";
  for (const [number, name] of names.entries()) {
    const move = rules.moves(line.at(-1).board).find((legal) => moveName(legal) === name);
    if (move === undefined) return `Move ${number + 1}, ${name}, is not legal.`;
    playOn(line, move);
  }
  turns = line;
  think();
  return "";
}

// ---- Thinking ----

function think() {
  const question = { id: ++request };
  if (!isOver() && !isPerson(colourToMove())) {
    Object.assign(question, { board: board(), limits: LEVELS[element("level").value] });
  } else if (!isOver() && element("hints").checked) {
    question.board = board();
  }
  scores = [];
  askedAt = performance.now();
  worker.postMessage(question);
  element("moves").value =
    turns.slice(1).filter(({ move }) => move !== PASS).map(({ move }) => moveName(move)).join("");
  element("problem").textContent = "";
  if (isOver()) showEstimate(rules.finalScore(board()), "final");
  draw();
}

function receive({ data: answer }) {
  if (answer.failure) return fail(answer.failure);
  ready = true;
  if (answer.id === request && answer.scores) {
    scores = answer.scores;
    const exact = scores.every((one) => one.exact);
    showEstimate(bestScore(), exact ? "with perfect play" : `at depth ${answer.depth}`);
  } else if (answer.id === request) {
    const { move, score, depth, exact } = answer.choice;
    showEstimate(score, exact ? "with perfect play" : `at depth ${depth}`);
    const wait = askedAt + LEAST_REPLY_MS - performance.now();
    setTimeout(() => answer.id === request && play(move), wait);
  }
  draw();
}

function fail(cause) {
  element("status").textContent = `The engine could not start: ${cause}`;
}

// ---- Drawing ----

const bestScore = () => Math.max(...scores.map(({ score }) => score));

function signed(score, decimals) {
  const digits = Math.abs(score).toFixed(decimals);
  if (Number(digits) === 0) return "0";
  return (score < 0 ? "−" : "+") + digits;
}

/** `score` is for the side to move. */
function showEstimate(score, basis) {
  const black = colourToMove() ? -score : score;
  const lead = signed(Math.abs(black), Number.isInteger(black) ? 0 : 1);
  element("bar").style.width = `${50 + (50 * black) / (BAR_DISCS + Math.abs(black))}%`;
  element("estimate").textContent =
    `${lead === "0" ? "Even" : `${COLOURS[black > 0 ? 0 : 1]} ${lead}`} ${basis}`;
}

function statusText(counts) {
  if (isOver()) {
    const [most, fewest] = [Math.max(...counts), Math.min(...counts)];
    if (most === fewest) return `Game over: a draw, ${most}–${fewest}.`;
    return `Game over: ${COLOURS[counts.indexOf(most)]} wins ${most}–${fewest}.`;
  }
  const colour = colourToMove();
  const last = turns.at(-1).move;
  let before = "";
  if (last === PASS) before = `${COLOURS[1 - colour]} had to pass. `;
  else if (last !== undefined) before = `${COLOURS[1 - colour]} played ${moveName(last)}. `;
  if (!isPerson(colour)) return before + (ready ? "Thinking…" : "Loading the engine…");
  return before + (isPerson(1 - colour) ? `${COLOURS[colour]} to move.` : "Your move.");
}

function drawSquare(square, owner, legal, isLast) {
  const button = squares[square];
  const known = scores.find(({ move }) => move === square);
  const text = known ? signed(known.score, known.exact || Math.abs(known.score) >= 10 ? 0 : 1) : "";
  button.dataset.disc = COLOURS[owner] ?? "";
  button.classList.toggle("legal", legal);
  button.classList.toggle("best", !!known && known.score === bestScore());
  button.classList.toggle("last", isLast);
  button.firstChild.textContent = text;
  button.tabIndex = square === cursor ? 0 : -1;
  const content = COLOURS[owner] ?? (legal ? `legal move ${text}` : "empty");
  button.setAttribute("aria-label", `${moveName(square)}, ${content}`);
}

function draw() {
  const discs = [squaresOf(board().mover), squaresOf(board().opponent)];
  if (colourToMove()) discs.reverse();
  const legal = isPerson(colourToMove()) ? rules.moves(board()) : [];
  const last = turns.findLast(({ move }) => move !== PASS).move;
  for (const square of squares.keys()) {
    const owner = discs.findIndex((own) => own.includes(square));
    drawSquare(square, owner, legal.includes(square), square === last);
  }
  for (const [colour, name] of COLOURS.entries()) {
    const panel = element(name);
    panel.querySelector(".count").textContent = discs[colour].length;
    panel.querySelector(".who").textContent = isPerson(colour) ? "You" : "Engine";
    panel.classList.toggle("to-move", colour === colourToMove() && !isOver());
  }
  const status = statusText(discs.map((own) => own.length));
  if (element("status").textContent !== status) element("status").textContent = status;
  element("undo").disabled = turnToUndo() < 0;
  element("gauge").classList.toggle("unseen", !element("hints").checked);
}

// ---- Input ----

function choose(square) {
  cursor = square;
  squares[square].focus({ preventScroll: true });
  if (isPerson(colourToMove()) && rules.moves(board()).includes(square)) play(square);
  else draw();
}

function onBoardKey(event) {
  const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
  if (!step[event.key]) return;
  const [right, down] = step[event.key];
  const wrapped = (place) => (place + 8) % 8;
  cursor = 8 * wrapped((cursor >> 3) + down) + wrapped((cursor % 8) + right);
  event.preventDefault();
  draw();
  squares[cursor].focus();
}

function onPageKey(event) {
  const typing = event.target.matches("select, input[type=text]");
  if (typing || event.ctrlKey || event.metaKey || event.altKey || event.key.length !== 1) return;
  const key = event.key.toLowerCase();
  const row = "12345678".indexOf(key);
  if (row >= 0 && typedColumn >= 0) choose(8 * row + typedColumn);
  typedColumn = "abcdefgh".indexOf(key);
  const control = { u: "undo", n: "new", s: "hints" }[key];
  if (control) element(control).click();
}

function saveModule(event) {
  const code = [element("engine").textContent, element("module-exports").textContent];
  event.target.href = URL.createObjectURL(new Blob(code, { type: "text/javascript" }));
}

function buildBoard() {
  for (let square = 0; square < 64; square++) {
    const button = document.createElement("button");
    button.id = moveName(square);
    button.append(document.createElement("span"));
    button.onclick = () => choose(square);
    squares.push(button);
  }
  element("board").append(...squares);
}

async function begin() {
  buildBoard();
  rules = await loadRules();
  const code = [element("engine").textContent, element("worker").textContent];
  worker = new Worker(URL.createObjectURL(new Blob(code, { type: "text/javascript" })));
  worker.onerror = (event) => fail(event.message);
  worker.onmessage = receive;
  element("board").onkeydown = onBoardKey;
  document.onkeydown = onPageKey;
  element("new").onclick = newGame;
  element("undo").onclick = undo;
  element("module").onclick = saveModule;
  for (const id of ["side", "level", "hints"]) element(id).onchange = think;
  element("record").onsubmit = (event) => {
    event.preventDefault();
    element("problem").textContent = loadMoves(element("moves").value);
  };
  newGame();
}

begin().catch((error) => fail(error.message));
