// The parts of the server's replies that the page reads. api/openapi.yaml has the whole.

/**
 * @typedef {{name: string, numeric: boolean, first: string[]}} Column
 * @typedef {{name: string, type: "number" | "time" | "category", levels?: string[]}} Input
 * @typedef {{evaluations: number, nlml: number | null, seconds: number, queued: boolean}} Progress
 * @typedef {{status: "fitting" | "ready" | "failed", progress?: Progress, error?: {detail: string}}} Status
 */

/**
 * @typedef {object} Fitted
 * @property {string} id
 * @property {string | null} name
 * @property {number} version
 * @property {string} created_at
 * @property {number} n
 * @property {Input[]} inputs
 * @property {string} target
 * @property {string | null} method
 * @property {string | null} kernel
 * @property {number | null} noise_variance
 * @property {string | null} transform
 * @property {Status | null} pending
 * @property {{nlml: number, seconds: number} | null} fit
 * @property {{message: string}[]} warnings
 * @typedef {Fitted & Status} Model
 */

/**
 * @typedef {object} Diagnostics
 * @property {number} rmse
 * @property {number | null} r2
 * @property {number} nlpd
 * @property {number} level
 * @property {number} coverage
 * @property {{row: number, y: number, mean: number, z: number}[]} outliers
 * @property {{input: string, share: number}[]} relevance
 */

/**
 * @typedef {{mean: number[], interval_f: number[][], interval_y: number[][]}} Prediction
 * @typedef {{parameters: Record<string, string | number | boolean>, state: string, value: number | null}} Trial
 * @typedef {{id: string, name: string | null, created_at: string, goal: string, parameters: {name: string}[], trial_count: number}} StudySummary
 * @typedef {StudySummary & {best: Trial | null, trials: Trial[]}} Study
 */

export {};
