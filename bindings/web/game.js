// A game on the page: its moves, the turn that is on the board, and the side that the player has.
// It follows engine.js.

const COLOURS = ["Black", "White"];
const BOTH = "both";
const colourAt = (turn) => turn % 2;

function transcriptOf(turns) {
  const played = turns.slice(1).filter(({ move }) => move !== PASS);
  return played.map(({ move }) => moveName(move)).join("");
}

class Game {
  /** Takes what `saved` gives, or a part of it. Throws if `moves` is not a game. */
  constructor(rules, { moves = "", side, turn }) {
    this.rules = rules;
    this.side = [...COLOURS, BOTH].includes(side) ? side : COLOURS[0];
    // From the start on, passes included. `move` led to `board`. Those past `turn` were undone.
    this.turns = [{ board: rules.start() }];
    this.turn = 0;
    for (const move of rules.readMoves(moves)) if (move !== PASS) this.play(move);
    if (Number.isInteger(turn) && this.turns[turn]) this.turn = turn;
  }

  get saved() {
    return { moves: transcriptOf(this.turns), side: this.side, turn: this.turn };
  }

  get board() {
    return this.turns[this.turn].board;
  }

  get colour() {
    return colourAt(this.turn);
  }

  /** The turns up to the one on the board. */
  get played() {
    return this.turns.slice(0, this.turn + 1);
  }

  get legalMoves() {
    return this.rules.moves(this.board);
  }

  get isOver() {
    return !this.legalMoves.length;
  }

  /** Whether there is nothing to lose: no move, or the engine's first alone. */
  get isBlank() {
    return this.turns.length <= (this.isPerson(0) ? 1 : 2);
  }

  /** The squares of Black's discs, and of White's. */
  get discs() {
    const discs = [squaresOf(this.board.mover), squaresOf(this.board.opponent)];
    return this.colour ? discs.reverse() : discs;
  }

  isPerson(colour) {
    return [COLOURS[colour], BOTH].includes(this.side);
  }

  /** Plays a legal move, and the pass that it may force. */
  play(move) {
    if (this.turns[this.turn + 1]?.move !== move) {
      this.turns = [...this.played, { board: this.rules.play(this.board, move), move }];
    }
    this.turn++;
    if (this.legalMoves[0] === PASS) this.play(PASS);
  }

  /** Whether the player, and not the engine or a pass, made the move from this turn. */
  playerMovedAt(turn) {
    const next = this.turns[turn + 1];
    return this.isPerson(colourAt(turn)) && next !== undefined && next.move !== PASS;
  }

  /** The turn of the player's last move, or -1. */
  get turnToUndo() {
    return this.turns.findLastIndex((_, turn) => turn < this.turn && this.playerMovedAt(turn));
  }

  /** The turn of the player's next move that was undone, or else the last turn, or -1. */
  get turnToRedo() {
    const last = this.turns.length - 1;
    return this.turns.findIndex((_, turn) =>
      turn > this.turn && (turn === last || this.playerMovedAt(turn)));
  }
}
