// Drawing the page. It follows game.js, and changes no game.

const BAR_DISCS = 12; // the lead at which the bar is three quarters full
const element = (id) => document.getElementById(id);
const squareButton = (square) => element(moveName(square));
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** Leaves equal text alone, so that it stays selected and a screen reader does not repeat it. */
function setText(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

function signed(score, decimals) {
  const digits = Math.abs(score).toFixed(decimals);
  if (Number(digits) === 0) return "0";
  return (score < 0 ? "−" : "+") + digits;
}

// ---- The status ----

/** What has happened since the player last chose a move: { squares, passes }, all by one side. */
function news(game) {
  const since = game.played.slice(game.turnToUndo + 1 || 1).map(({ move }) => move);
  const wasAnswered = game.turnToUndo >= 0 && since.length > 1 && since[1] !== PASS;
  const moves = wasAnswered ? since.slice(1) : since;
  const squares = moves.filter((move) => move !== PASS);
  return { squares, passes: moves.length - squares.length };
}

/** A pass stays in it until the player moves again, however soon the engine plays on. */
function newsText(game) {
  const { squares, passes } = news(game);
  if (!squares.length) return "";
  const mover = colourAt(game.played.findLastIndex(({ move }) => move !== PASS) - 1);
  const played = `${COLOURS[mover]} played ${squares.map(moveName).join(", then ")}`;
  if (!passes) return game.isOver ? "" : `${played}.`;
  const times = passes > 1 ? ` ${passes} times` : "";
  return `${played}: ${COLOURS[1 - mover]} had to pass${times}.`;
}

function resultText(game) {
  const counts = game.discs.map((own) => own.length);
  const [most, fewest] = [Math.max(...counts), Math.min(...counts)];
  if (most === fewest) return `Game over: a draw, ${most}–${fewest}.`;
  const result = `Game over: ${COLOURS[counts.indexOf(most)]} wins ${most}–${fewest}.`;
  const empties = 64 - most - fewest;
  if (!empties) return result;
  const margin = Math.abs(game.rules.finalScore(game.board));
  return `${result} The winner also gets the ${counted(empties, "empty square")}: +${margin}.`;
}

function promptText(game, isReady) {
  if (game.isOver) return resultText(game);
  if (!game.isPerson(game.colour)) return isReady ? "Thinking…" : "Loading the engine…";
  return game.side === BOTH ? `${COLOURS[game.colour]} to move.` : "Your move.";
}

/** `notice` answers what the player last did. */
function drawStatus(game, { notice, failure, isReady }) {
  const prompt = failure && !game.isOver ? failure : promptText(game, isReady);
  setText("status", [notice, newsText(game), prompt].filter(Boolean).join(" "));
}

// ---- The players and the lead ----

function drawPlayers(game) {
  for (const [colour, name] of COLOURS.entries()) {
    const panel = element(name);
    panel.querySelector(".count").textContent = game.discs[colour].length;
    panel.querySelector(".who").textContent = game.isPerson(colour) ? "You" : "Engine";
    panel.classList.toggle("to-move", colour === game.colour && !game.isOver);
  }
}

/** `estimate` is { score, basis } for the side to move, or null while there is none. */
function drawLead(game, estimate) {
  element("gauge").classList.toggle("unknown", !estimate);
  if (!estimate) return setText("estimate", "…");
  const black = game.colour ? -estimate.score : estimate.score;
  const lead = signed(Math.abs(black), Number.isInteger(black) ? 0 : 1);
  const leader = lead === "0" ? "Even" : `${COLOURS[black > 0 ? 0 : 1]} ${lead}`;
  element("bar").style.width = `${50 + (50 * black) / (BAR_DISCS + Math.abs(black))}%`;
  setText("estimate", `${leader} ${estimate.basis}`);
}

// ---- The board ----

function buildBoard(onChoice) {
  for (let square = 0; square < 64; square++) {
    const button = document.createElement("button");
    button.id = moveName(square);
    button.append(document.createElement("span"));
    button.onclick = () => onChoice(square);
    element("board").append(button);
  }
}

const bestScore = (scores) => Math.max(...scores.map(({ score }) => score));
const scoreText = ({ score, exact }) => signed(score, exact || Math.abs(score) >= 10 ? 0 : 1);

function drawBoard(game, scores, cursor) {
  const { discs } = game;
  const legal = game.isPerson(game.colour) ? game.legalMoves : [];
  const latest = news(game).squares;
  for (let square = 0; square < 64; square++) {
    const button = squareButton(square);
    const owner = COLOURS[discs.findIndex((own) => own.includes(square))];
    const known = scores.find(({ move }) => move === square);
    const text = known ? scoreText(known) : "";
    button.dataset.disc = owner ?? "";
    button.classList.toggle("legal", legal.includes(square));
    button.classList.toggle("best", known?.score === bestScore(scores));
    button.classList.toggle("last", latest.includes(square));
    button.firstChild.textContent = text;
    button.tabIndex = square === cursor ? 0 : -1;
    const content = owner ?? (legal.includes(square) ? `legal move ${text}` : "empty");
    button.setAttribute("aria-label", `${moveName(square)}, ${content}`);
  }
}

// ---- Earlier games ----

let listedGames = "";

function gameButton(kept, onChoice) {
  const when = new Date(kept.time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const moves = document.createElement("small");
  moves.textContent = kept.moves;
  const button = document.createElement("button");
  button.append(`${when}, ${counted(kept.moves.length / 2, "move")}`, moves);
  button.onclick = () => onChoice(kept);
  return button;
}

function drawGames(games, onChoice) {
  if (JSON.stringify(games) === listedGames) return; // or the list would lose the keyboard
  listedGames = JSON.stringify(games);
  element("earlier").hidden = !games.length;
  element("games").replaceChildren(...games.map((kept) => gameButton(kept, onChoice)));
}
