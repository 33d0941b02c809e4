// Each term of the evaluation, by its name in the engine, in a chess player's words.

/** @type {Record<string, [title: string, meaning: string]>} */
export const TERM_WORDS = {
  material: [
    "Material",
    "The base value of the pieces and pawns. The rest of their worth lies in the other terms.",
  ],
  pawn_squares: ["Pawn placement", "How good the squares are on which the pawns stand."],
  knight_squares: ["Knight placement", "How good the squares are on which the knights stand."],
  bishop_squares: ["Bishop placement", "How good the squares are on which the bishops stand."],
  rook_squares: ["Rook placement", "How good the squares are on which the rooks stand."],
  queen_squares: ["Queen placement", "How good the squares are on which the queens stand."],
  king_squares: ["King placement", "How good the squares are on which the kings stand."],
  knight_mobility: [
    "Knight activity",
    "How many squares each knight can go to where no enemy pawn attacks it.",
  ],
  bishop_mobility: [
    "Bishop activity",
    "How many squares each bishop can go to where no enemy pawn attacks it.",
  ],
  rook_mobility: [
    "Rook activity",
    "How many squares each rook can go to where no enemy pawn attacks it.",
  ],
  queen_mobility: [
    "Queen activity",
    "How many squares each queen can go to where no enemy pawn attacks it.",
  ],
  supported: ["Protected pawns", "Pawns that another pawn defends."],
  phalanx: [
    "Connected pawns",
    "Pawns that can step to a square where another pawn will defend them.",
  ],
  lever: ["Pawn tension", "Pawns that attack an enemy pawn."],
  isolated: ["Isolated pawns", "Pawns that no other pawn can ever come to defend."],
  doubled: ["Doubled pawns", "Pawns that have another of their own side in their path."],
  blocked: [
    "Pawn freedom",
    "How many of the squares that each pawn steps to are empty. A blocked pawn has none.",
  ],
  bishop_pawns: ["Good or bad bishop", "The pawns that stand on squares of a bishop’s colour."],
  stoppers: [
    "Passed pawns",
    "How far each pawn has come, and how few enemy pawns can still stop it. With none, it is passed.",
  ],
  free_path: [
    "Clear path to queen",
    "Pawns with a route to promotion that no pawn blocks or guards.",
  ],
  runner_own_king: [
    "King escorts passer",
    "How near the king is to its own advanced passed pawns.",
  ],
  runner_enemy_king: [
    "King far from passer",
    "How far the enemy king is from an advanced passed pawn.",
  ],
  runner_step: [
    "Passer can advance",
    "Whether an advanced passed pawn has a safe square to step to.",
  ],
  runner_off_colour: [
    "Passer evades bishop",
    "An advanced passed pawn on the colour that the enemy’s only bishop cannot reach.",
  ],
  unstoppable: [
    "Unstoppable pawn",
    "A passed pawn that the enemy king cannot catch, when it has no piece to help.",
  ],
  shelter: ["King’s pawn shield", "The pawns that stand in front of their king and beside it."],
  storm: ["Pawn storm", "The enemy pawns that have come near the king."],
  king_file: ["King’s file", "Whether the king’s file is open, half open or closed."],
  king_zone_attacks: [
    "Pressure on king",
    "Each attack by a piece on a square next to the enemy king.",
  ],
  king_attackers: ["King attackers", "How many pieces join the attack on the enemy king."],
  king_weak_squares: [
    "Weak squares by king",
    "Attacked squares next to the enemy king that only the king defends.",
  ],
  king_open_lines: ["Exposed king", "The open lines to the enemy king that a queen could use."],
  checks: ["Checks available", "The squares from which a piece could give check next move."],
  pawn_threats: ["Threats by pawns", "Enemy pieces that a pawn attacks."],
  minor_threats: ["Threats by minors", "Enemy pieces that a knight or a bishop attacks."],
  rook_threats: ["Threats by rooks", "Enemy pieces that a rook attacks."],
  hanging: ["Hanging pieces", "Enemy pieces and pawns that are attacked and not defended."],
  step_threats: ["Pawn push threats", "Enemy pieces that a safe pawn move would attack."],
  rook_file: ["Rooks on open files", "Whether each rook’s file is open, half open or closed."],
  outpost: [
    "Outposts",
    "Advanced knights and bishops that a pawn defends, or that no enemy pawn can drive away.",
  ],
  bishop_pair: ["Bishop pair", "Having bishops on both colours."],
  tempo: ["Side to move", "The worth of having the move."],
};
