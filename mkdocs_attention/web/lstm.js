// The network of models/lstm/network.py, from the form that models/lstm/portable.py packs.
import { range } from "./dom.js";
import { wordFinder } from "./word_finder.js";
import { fold } from "./words.js";

/** @typedef {{words: number, classes: number, embedding: number, hidden: number, attention: boolean}} Shape */
/** @typedef {{shape: Shape, window: number, reading: string, layers: [string, number][], shifts: number[], numbers: string}} Packed */
/** @typedef {Float64Array} State After a word, in one direction: the output, the cell, and the output's part in the attention's projection. */
/** @typedef {{ids: number[], states: State[][], scores: number[], attention: number[], logits: number[]}} Pass */
const [UNKNOWN, RESERVED] = [1, 2];
/** Once a state is this near what it was, a removed word is forgotten. */
const FORGOTTEN = 2e-5;
const sigmoid = (x) => 1 / (1 + Math.exp(-x));
const tanh = (x) => 2 / (1 + Math.exp(-2 * x)) - 1; // quicker than Math.tanh

export function softmax(/** @type {number[]} */ scores) {
  const top = scores.reduce((most, score) => Math.max(most, score), -Infinity);
  const powers = scores.map((score) => Math.exp(score - top));
  const total = powers.reduce((sum, power) => sum + power, 0);
  return powers.map((power) => power / total);
}

/**
 * Adds a matrix times the start of a vector to `sums`. Nearly all the time goes here, so it takes four rows at once.
 * @type {(sums: Float64Array, matrix: Float64Array, vector: Float64Array) => Float64Array}
 */
function addProduct(sums, matrix, vector) {
  const width = matrix.length / sums.length | 0;
  let row = 0;
  for (; row + 3 < sums.length; row += 4) {
    let a = 0, b = 0, c = 0, d = 0;
    for (let column = 0, at = row * width; column < width; column++, at++) {
      const value = vector[column];
      a += matrix[at] * value;
      b += matrix[at + width] * value;
      c += matrix[at + 2 * width] * value;
      d += matrix[at + 3 * width] * value;
    }
    sums[row] += a;
    sums[row + 1] += b;
    sums[row + 2] += c;
    sums[row + 3] += d;
  }
  for (; row < sums.length; row++) for (let column = 0; column < width; column++) sums[row] += matrix[row * width + column] * vector[column];
  return sums;
}

/** From the base 85 of `_in_base85`. */
async function inflate(/** @type {string} */ packed) {
  const digits = range(37, 127).filter((code) => !"&'<>\\".includes(String.fromCharCode(code)));
  const [values, numbers] = [Uint8Array.from(range(0, 127), (code) => digits.indexOf(code)), new Uint32Array((packed.length - 1) / 5)];
  for (let at = 0; at < numbers.length; at++) {
    for (let digit = 1; digit <= 5; digit++) numbers[at] = numbers[at] * 85 + values[packed.charCodeAt(5 * at + digit)];
  }
  const bytes = new Uint8Array(numbers.buffer, 0, numbers.byteLength - values[packed.charCodeAt(0)]);
  return new Uint8Array(await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).arrayBuffer());
}

export class Lstm {
  /** @type {Map<number, Float64Array[]>} What each word that has been met adds to the gates, in each direction. */
  inputs = new Map();

  static async unpack(/** @type {Packed} */ packed) {
    const [reading, numbers] = await Promise.all([packed.reading, packed.numbers].map(inflate));
    return new Lstm(packed, JSON.parse(new TextDecoder().decode(reading)), numbers);
  }

  constructor(/** @type {Packed} */ { shape, window, layers, shifts }, [words, classes], /** @type {Uint8Array} */ bytes) {
    this.shape = shape;
    this.window = window;
    this.shifts = shifts;
    this.findWords = wordFinder(classes);
    /** @type {Map<string, number>} */
    this.ids = new Map(words.split("\n").map((word, at) => [word, at + RESERVED]));
    const count = layers.reduce((sum, [, size]) => sum + size, 0);
    const floats = new Float32Array(new Uint8Array(4 * count).map((_, at) => bytes[(at % 4) * count + (at >> 2)]).buffer);
    this.table = new Int8Array(bytes.buffer, 4 * count);
    /** @type {Record<string, Float64Array>} */
    this.layers = {};
    let start = 0;
    for (const [name, size] of layers) {
      this.layers[name] = new Float64Array(floats.subarray(start, start + size));
      start += size;
    }
    this.sides = ["rightward", "leftward"].map((name, side) => ({
      input: this.layers[`${name}.weight_ih_l0`],
      state: this.layers[`${name}.weight_hh_l0`],
      bias: this.layers[`${name}.bias_ih_l0`].map((own, at) => own + this.layers[`${name}.bias_hh_l0`][at]),
      projection: this.layers["projection.weight"]?.filter((_, at) => Math.floor(at / shape.hidden) % 2 === side),
    }));
    this.gates = new Float64Array(4 * shape.hidden);
    this.blank = new Float64Array(4 * shape.hidden);
  }

  idOf(/** @type {string} */ word) {
    const folded = fold(word);
    return this.ids.get(folded) ?? this.ids.get(folded.replace(/\p{Nd}/gu, "0")) ?? UNKNOWN;
  }

  /** The share of these words that is outside the vocabulary. */
  unknownShare(/** @type {number[]} */ ids) {
    return ids.filter((id) => id === UNKNOWN).length / (ids.length || 1);
  }

  embedding(/** @type {number} */ id) {
    const { table, shape, layers: { basis } } = this;
    const found = new Float64Array(shape.embedding);
    let start = 0;
    this.shifts.forEach((shift, axis) => {
      let steps = table[start + id] << shift;
      start += shape.words;
      for (let bit = 0; bit < shift; bit++, start += Math.ceil(shape.words / 8)) steps += ((table[start + (id >> 3)] >> (id % 8)) & 1) << bit;
      for (let at = 0; at < found.length; at++) found[at] += steps * basis[axis * found.length + at];
    });
    return found;
  }

  /** @type {(side: number, id: number, before?: State) => State} */
  step(side, id, before = this.blank) {
    const { gates, inputs, shape: { hidden } } = this;
    if (!inputs.has(id)) {
      const embedding = this.embedding(id);
      inputs.set(id, this.sides.map(({ bias, input }) => addProduct(bias.slice(), input, embedding)));
    }
    const [{ state, projection }, after] = [this.sides[side], new Float64Array(4 * hidden)];
    gates.set(inputs.get(id)[side]);
    addProduct(gates, state, before);
    for (let at = 0; at < hidden; at++) {
      const cell = sigmoid(gates[hidden + at]) * before[hidden + at] + sigmoid(gates[at]) * tanh(gates[2 * hidden + at]);
      after[at] = sigmoid(gates[3 * hidden + at]) * tanh(cell);
      after[hidden + at] = cell;
    }
    if (projection) addProduct(after.subarray(2 * hidden), projection, after);
    return after;
  }

  /** @type {(right: State, left: State) => number} A word's attention, before the softmax. */
  score(right, left) {
    const { "context.weight": context, "projection.bias": bias } = this.layers;
    let sum = 0;
    for (let at = 0, width = context?.length ?? 0; at < width; at++) sum += context[at] * tanh(bias[at] + right[width + at] + left[width + at]);
    return sum;
  }

  /** @type {(states: State[][], attention: number[]) => number[]} */
  logits(states, attention) {
    const { hidden, attention: attends } = this.shape;
    const pooled = new Float64Array(2 * hidden);
    states.forEach((own, side) => {
      for (let word = 0; word < own.length; word++) {
        const [state, share] = [own[word], attends ? attention[word] : +(word === (side ? 0 : own.length - 1))];
        for (let at = 0; at < hidden; at++) pooled[side * hidden + at] += share * state[at];
      }
    });
    return [...addProduct(this.layers["output.bias"].slice(), this.layers["output.weight"], pooled)];
  }

  /** @type {(ids: number[], earlier?: Pass) => Pass} Each direction is as it was `earlier`, up to the first word that differs. */
  read(ids, earlier) {
    const [right, left] = [0, 1].map((side) => {
      const [own, place] = [[], (at) => (side ? -1 - at : at)];
      for (let at = 0, isSame = !!earlier; at < ids.length; at++) {
        isSame &&= ids.at(place(at)) === earlier.ids.at(place(at));
        own.push(isSame ? earlier.states[side].at(place(at)) : this.step(side, ids.at(place(at)), own.at(-1)));
      }
      return own;
    });
    const states = [right, left.reverse()];
    const scores = ids.map((_, at) => this.score(right[at], left[at]));
    const attention = softmax(scores);
    return { ids, states, scores, attention, logits: this.logits(states, attention) };
  }

  /**
   * The logits once one word is gone. Each direction is the same up to that word, and is read on only until it forgets.
   * @type {(pass: Pass, gone: number) => number[]}
   */
  without(pass, gone) {
    const [states, scores] = [pass.states.map((own) => [...own]), [...pass.scores]];
    const cells = range(0, 2 * this.shape.hidden);
    [1, -1].forEach((way, side) => {
      for (let at = gone + way, state = states[side][gone - way]; at >= 0 && at < scores.length; at += way) {
        const was = states[side][at];
        state = this.step(side, pass.ids[at], state);
        if (cells.every((cell) => Math.abs(state[cell] - was[cell]) < FORGOTTEN)) break;
        states[side][at] = state;
        scores[at] = this.score(states[0][at], states[1][at]);
      }
    });
    for (const own of [...states, scores]) own.splice(gone, 1);
    return this.logits(states, softmax(scores));
  }
}
