// The API's records, as far as the page reads them. Only `tsc` loads this file, and its types are global.

/**
 * @typedef {[number, number]} Point
 * @typedef {{width_in: number, depth_in: number}} Mat
 * @typedef {Record<string, any>} Values Traits, or a question's arguments: whatever a game's schema declares.
 * @typedef {Record<string, any>} Schema A JSON Schema.
 * @typedef {{shape: "round", diameter_mm: number} | {shape: "rect" | "oval", width_mm: number, depth_mm: number}} Base
 * @typedef {{id: string, name: string | null, side: string | null, traits: Values}} Unit
 * @typedef {{id: string, kind: string, outline_in: Point[], height_in: number | null, traits: Values,
 *   guessed?: string[], hides_in?: Point[][]}} Terrain
 * @typedef {{name: string, label: string, correction: Values}} TapChoice
 */

/**
 * @typedef {object} Model
 * @property {string} id
 * @property {string | null} unit
 * @property {number} x_in
 * @property {number} y_in
 * @property {number} z_in
 * @property {number | null} facing_deg
 * @property {boolean} facing_guessed
 * @property {Base} base
 * @property {number | null} height_in
 * @property {Point} [seen_px]
 * @property {string[]} doubts
 * @property {Values} traits
 */

/**
 * @typedef {object} Table
 * @property {string} game
 * @property {Mat} mat
 * @property {Unit[]} units
 * @property {Model[]} models
 * @property {Model[]} doubtful
 * @property {Terrain[]} terrain
 * @property {Point[][]} [unseen_in]
 * @property {[string, string][]} contacts
 * @property {{method: string, calibration_error_in: number, notes: Advice[], edges: string[],
 *   sought_terrain?: boolean} | null} scan
 */

/**
 * @typedef {object} Camera
 * @property {Point} size_px
 * @property {number} focal_px
 * @property {Point} centre_px
 * @property {Point} bend
 * @property {number[][]} axes
 * @property {number[]} eye_in
 */

/**
 * @typedef {{turn: number, side: string | null, phase: string | null}} Clock
 * @typedef {{table: Table, knows_mat: boolean, clock: Clock, absent: {model: Model, fate: string}[],
 *   zones: Terrain[], maybe_lost: string[], sheet: Sheet, origin_in: Point}} Board
 * @typedef {{id: string, number: number, board: Board, picture: {entry: number, calibration: Camera} | null}} Game
 * @typedef {{name: string | null, mission: string | null, result: {winner: string | null} | null,
 *   players: {side: string, name: string | null, army: string | null}[],
 *   scores: {turn: number, side: string, points: number}[]}} Sheet
 * @typedef {{id: string, size_px: Point}} HeldPhoto
 * @typedef {{id: string, table: Table, corners_px: Point[] | null, calibration: Camera & {adrift: boolean}}} HeldTable
 * @typedef {{number: number, entry: number, until: number}} State
 * @typedef {{name: string, game: string | null, state: string, message: string}} CameraStatus
 * @typedef {{role: string, current: string | null, camera: CameraStatus | null,
 *   invitations: Record<string, string> | null, is_laptop: boolean}} Session
 */

/**
 * @typedef {object} Entry
 * @property {number} number
 * @property {string} time
 * @property {string} kind
 * @property {string} text
 * @property {boolean} by_hand
 * @property {boolean} undone
 * @property {number | null} of
 * @property {string[]} created
 * @property {Clock} clock
 * @property {{question: Question, answer: Answer, outcome: string | null, has_eye_photo: boolean} | null} ruling
 */

/**
 * @typedef {object} Rules
 * @property {string} id
 * @property {string} title
 * @property {string} length_unit
 * @property {Point | null} mat_in
 * @property {string[]} phases
 * @property {Record<string, {title: string, arguments: Schema, answer: Schema}>} questions
 * @property {Record<string, string>} terms
 * @property {string | null} charge
 * @property {Schema} model_traits
 * @property {Schema} unit_traits
 * @property {Schema} terrain_traits
 * @property {Record<string, Values>} terrain_kinds
 * @property {string} default_kind
 * @property {TapChoice[]} kind_choices
 * @property {string[]} zone_kinds
 */

/**
 * @typedef {{shape: string, tone?: string, text?: string, dashed?: boolean, arrow?: boolean, radius_in?: number,
 *   points_in?: number[][], outline_in?: number[][], centre_in?: number[], at_in?: number[]}} Shape
 * @typedef {{ask: string} & Values} Question
 * @typedef {{name: string, range_in?: number, count?: number, min_range_in?: number, bands_in?: number[]}} Weapon
 * @typedef {{text: string, plural: string | null, facts: Record<string, (string | number)[]>}} Clause
 * @typedef {{why: string, clauses: Clause[][], overlay: Shape[], unsure: Record<string, unknown[]>,
 *   readings: string[]} & Values} Answer
 * @typedef {{x_px: number, y_px: number, width_px: number, sizes: string[]}} LikelyBase
 * @typedef {{code: string, reason: string, facts: Values, remedies: string[]}} Advice
 * @typedef {{error: string, message: string, subject?: string, fact?: string, arguments?: string[]} & Partial<Advice>} Problem
 * @typedef {{answer: Answer | null, problem: Problem | null}} Outcome
 */

/**
 * @typedef {object} Drag
 * @property {(at: Point) => void} move
 * @property {() => void} drop
 * @property {() => void} cancel
 */

/**
 * What a finger does on the stage. Points are on the table, in inches.
 * @typedef {object} Tool
 * @property {(at: Point) => void} [tap]
 * @property {boolean} [ownsTaps] Whether a tap is for it alone, and is no sign of a missed model.
 * @property {(at: Point) => Drag | null} [grab] Gives null to let the finger pan.
 */

/**
 * @typedef {Node | string | null | undefined | false} Child
 * @typedef {{render: () => Child[], tool?: Tool, leave?: () => void}} Tab `render` also draws on the stage.
 */
