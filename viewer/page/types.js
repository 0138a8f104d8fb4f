// The messages that the server sends, as ../messages.go defines them.

/**
 * @typedef {object} Task
 * @property {string} id
 * @property {string[] | null} maps
 * @property {boolean} levels whether it takes a level file
 *
 * @typedef {object} Batch
 * @property {number} id
 * @property {string} env
 * @property {string} peer
 * @property {number} envs
 * @property {number} steps
 *
 * @typedef {object} Features which heuristic and pixel each feature is
 * @property {string[]} heuristics
 * @property {number} width
 * @property {number} height
 * @property {number[]} heuristic
 * @property {number[]} x
 * @property {number[]} y
 *
 * @typedef {object} Subject what the page shows
 * @property {number} batch zero in play
 * @property {number} index
 * @property {string} env
 * @property {string[]} options
 * @property {string[]} actions
 * @property {Features} [features]
 * @property {{paused: boolean, rate: number}} pace
 *
 * @typedef {object} Group
 * @property {string} name
 * @property {number[] | null} features
 *
 * @typedef {object} Episode
 * @property {number | null} return
 * @property {boolean} success
 *
 * @typedef {object} Frame
 * @property {string} [camera] a PNG in base 64
 * @property {string} [top] a PNG in base 64
 * @property {[number, number][]} [trail] in the top view's pixels
 * @property {string} [features] a byte each, in base 64
 * @property {string} [observation] where there is no picture
 * @property {string} status
 * @property {number} action or -1
 * @property {number} steps
 * @property {boolean} partial
 * @property {number | null} return
 * @property {(number | null)[]} rewards of the latest steps
 * @property {Episode[]} episodes
 * @property {string} text
 * @property {number} active the group being pursued, or -1
 * @property {number[]} [scores]
 * @property {Group[]} [groups] only when they have changed
 *
 * @typedef {object} Message
 * @property {Task[]} [tasks]
 * @property {Batch[]} [batches]
 * @property {Subject} [subject]
 * @property {Frame} [frame]
 * @property {string} [error]
 */
export {};
