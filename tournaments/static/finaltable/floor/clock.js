// What a display shows at a given moment. The arithmetic mirrors tournaments/rules/clock.py.

const MINUTE = 60000;

export function positionAt(clock, now) {
  const { levels } = clock;
  let row = clock.row;
  let left = clock.ms_left;
  let ms = clock.running_since === null ? 0 : Math.max(now - clock.running_since, 0);
  while (!clock.hand_for_hand || levels[row].is_break) {
    if (ms < left || row === levels.length - 1) return { row, left: Math.max(left - ms, 0) };
    ms -= left;
    row += 1;
    left = levels[row].minutes * MINUTE;
  }
  return { row, left };
}

export function face(ms) {
  const seconds = Math.ceil(ms / 1000);
  const two = (n) => String(n).padStart(2, "0");
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(seconds % 60)}`;
}

// Clock time until `row` begins.
function until(levels, position, row) {
  const between = levels.slice(position.row + 1, row);
  return between.reduce((ms, level) => ms + level.minutes * MINUTE, position.left);
}

function statusOf(state, running) {
  if (state.stage) return state.stage;
  if (state.clock.hand_for_hand) return state.words.hand_for_hand;
  return running ? "" : state.words.paused;
}

export function describe(state, now) {
  const { clock } = state;
  const { levels } = clock;
  const position = positionAt(clock, now);
  const { row, left } = position;
  const level = levels[row];
  const after = (test) => levels.findIndex((other, index) => index > row && test(other));
  const next = levels[after((other) => !other.is_break)];
  const breakRow = after((other) => other.is_break);
  const blinds = level.is_break ? next : level;
  const running = clock.running_since !== null && (!clock.hand_for_hand || level.is_break);
  const playing = clock.started && !state.over && !state.bagged;
  const closing = state.closings.find((item) => item.row > row);
  const depth = (state.average_chips || 0) / (blinds.big_bet || blinds.big_blind);
  const stakesLabel = blinds.limits ? state.words.limits : state.words.blinds;
  const changes = blinds.next_game || levels.some((other) => !other.is_break && other.game !== blinds.game);
  const nextGame = next && next.game !== level.game ? `${next.game} ` : "";
  return {
    ...state.figures,
    row,
    token: state.clock.token,
    left,
    running,
    playing,
    by_the_clock: !clock.hand_for_hand,
    ticking: playing && running,
    paused: playing && !running && (!clock.hand_for_hand || level.is_break),
    over: state.over,
    live: !state.over,
    to_come: !clock.started && !state.over,
    under_way: clock.started && !state.over,
    begun: clock.started || state.over,
    status: statusOf(state, running),
    brief_status: clock.started ? statusOf(state, running) : "",
    message: state.message,
    on_break: level.is_break,
    last_minute: running && left > 0 && left <= MINUTE,
    // Before the start, "20:00" would read as the time of day at which play begins.
    time: clock.started ? face(left) : state.words.minutes.replace("%s", Math.ceil(left / MINUTE)),
    progress: 1 - Math.min(left / (level.minutes * MINUTE), 1),
    level: level.name,
    note: level.note,
    blinds_label: level.is_break ? state.words.after_break + (blinds.limits ? ` · ${stakesLabel}` : "") : stakesLabel,
    limits_label: blinds.limits ? stakesLabel : "",
    game: blinds.game,
    fixed_game: changes ? "" : blinds.game,
    changing_game: changes ? blinds.game : "",
    first_game: blinds.first_game,
    next_game: blinds.first_game ? "" : blinds.next_game,
    can_step: blinds.next_game,
    other_games: blinds.other_games,
    turn: clock.turn,
    posted: blinds.posted,
    // On a narrow clock, a line may break only between one amount and the next.
    posted_in_parts: blinds.posted && blinds.posted.replace(/([^·]) /g, "$1\u00a0").replace(/-/g, "-\u2060"),
    blinds: blinds.blinds,
    ante: blinds.ante,
    next: next && !level.is_break ? nextGame + next.blinds : "",
    next_ante: next && !level.is_break ? next.ante : "",
    next_break: breakRow < 0 || level.is_break || state.over ? "" : face(until(levels, position, breakRow)),
    closing_label: closing && playing ? closing.label : "",
    closing: closing && playing ? face(until(levels, position, closing.row)) : "",
    average_blinds: depth ? `${Math.round(depth).toLocaleString(state.locale)} ${blinds.big_bet ? state.words.big_bets : "BB"}` : "",
  };
}
